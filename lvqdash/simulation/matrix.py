"""Learning a matrix for the distance along with the prototypes (GMLVQ; Schneider, Biehl and Hammer 2009).

The squared distance is d_S = x_Sᵀ Λ x_S, with x_S = ξ − w_S and Λ = ΩᵀΩ. The state has the shape [K + N, N]. Its
rows are the K prototypes and then those of Ω. The matrix learns at ρ = `Training.metric_rate` times the learning rate.
"""

from functools import partial

import numpy as np

from lvqdash.kernels import Floats, Ints, kernel
from lvqdash.simulation.trainer import Method
from lvqdash.simulation.training import Modulate, Training, moment_of
from lvqdash.simulation.update import set_moves

MOST_COLUMNS = 256
"""The most columns for which a matrix is learned, since its N² numbers travel with each request of a page."""

_summing_kernel = partial(kernel, _nrt=False, fastmath={"reassoc", "contract"})
"""This marks a lean kernel that may add in any order, which lets it add several numbers at once."""


def omega_in(states: Floats) -> Floats:
    """Return the Ω of states […, row, coordinate], with the shape […, N, N]."""
    return states[..., -states.shape[-1] :, :]


def metric_in(states: Floats) -> Floats:
    """Return the Λ = ΩᵀΩ of states […, row, coordinate], with the shape […, N, N]."""
    omega = omega_in(states)
    return omega.swapaxes(-1, -2) @ omega


def relevances_in(states: Floats) -> Floats:
    """Return the diagonal of Λ for states […, row, coordinate], with the shape […, N]."""
    omega = omega_in(states)
    return np.einsum("...ij,...ij->...j", omega, omega)


@_summing_kernel
def _measure(omega: Floats, x: Floats, y: Floats, d: Floats) -> None:
    """Set y_S = Ω x_S and d_S = y_S²."""
    for S in range(len(x)):
        d[S] = 0.0
        for i in range(len(omega)):
            total = 0.0
            for j in range(len(omega)):
                total += omega[i, j] * x[S, j]
            y[S, i] = total
            d[S] += total * total


@_summing_kernel
def _move(w: Floats, omega: Floats, x: Floats, y: Floats, moves: Floats, rho: float) -> None:
    """Carry out Δw_S = m_S Ωᵀ y_S and ΔΩ = −ρ Σ_S m_S y_S x_Sᵀ for the `moves` m, and rescale Ω to tr ΩᵀΩ = N."""
    N, trace = len(omega), 0.0
    for i in range(N):
        for S in range(len(w)):
            if moves[S]:
                pull = moves[S] * y[S, i]
                for j in range(N):
                    w[S, j] += pull * omega[i, j]
        for S in range(len(w)):
            if moves[S]:
                pull = rho * moves[S] * y[S, i]
                for j in range(N):
                    omega[i, j] -= pull * x[S, j]
        for j in range(N):
            trace += omega[i, j] * omega[i, j]
    scale = np.sqrt(N / trace) if trace < np.inf else np.nan
    for i in range(N):
        for j in range(N):
            omega[i, j] *= scale


@kernel
def move_with_matrix(
    modulate: Modulate, training: Training, xi: Floats, clusters: Ints, chosen: Ints, first: int, state: Floats,
    d: Floats, moves: Floats,
) -> None:  # fmt: skip
    """Carry out Δw_S = (η/N) f_S Λ x_S and ΔΩ = −(ρη/N) Ω Σ_S f_S x_S x_Sᵀ for the `chosen` rows of xi.

    Both use the state before the example. Then Ω is rescaled to tr Λ = N, and weight decay shrinks the prototypes. The
    arguments are those of `move_prototypes`.
    """
    K, N = len(d), training.N
    w, omega = state[:K], state[K:]
    x, y = np.empty((K, N)), np.empty((K, N))
    stage, shrink = 0, 1.0 - training.weight_decay / N
    for count in range(len(chosen)):
        stage, elapsed = moment_of(training, first + count, stage)
        for S in range(K):
            for j in range(N):
                x[S, j] = xi[chosen[count], j] - w[S, j]
        _measure(omega, x, y, d)
        set_moves(modulate, training, stage, elapsed, clusters[chosen[count]], d, 0.0, moves)
        if moves.any():
            _move(w, omega, x, y, moves, training.metric_rate)
        if training.weight_decay:
            for S in range(K):
                for j in range(N):
                    w[S, j] *= shrink


def _with_unit_matrix(w: Floats) -> Floats:
    return np.vstack([w, np.eye(w.shape[1])])


WITH_MATRIX = Method(_with_unit_matrix, move_with_matrix)
