"""Learning a matrix for the distance along with the prototypes (GMLVQ; Schneider, Biehl and Hammer 2009).

The squared distance is d_S = x_Sᵀ Λ x_S, with x_S = ξ − w_S and Λ = ΩᵀΩ. The state has the shape [K + N, N]. Its
rows are the K prototypes and then those of Ω. The matrix learns at ρ = `Training.metric_rate` times the learning rate.
"""

import numpy as np

from lvqdash.kernels import Floats, Ints, kernel, summing_kernel
from lvqdash.simulation.trainer import Method
from lvqdash.simulation.training import Modulate, Training, moment_of
from lvqdash.simulation.update import set_moves

MOST_COLUMNS = 200
"""The most columns for which a matrix is learned, since its N² numbers travel with each request of a page."""


def matrix_in(states: Floats) -> Floats:
    """Return the rows that follow the prototypes in states […, row, coordinate], with the shape […, N, N]."""
    return states[..., -states.shape[-1] :, :]


def square_matrices(states: Floats) -> None:
    """Put Λ = ΩᵀΩ in the place of Ω in each of the states [time, row, coordinate], for measuring them."""
    for omega in matrix_in(states):
        omega[:] = omega.T @ omega


@summing_kernel
def _measure(omega: Floats, x: Floats, y: Floats, d: Floats) -> None:
    """Set y_S = Ω x_S and d_S = y_S².

    It takes two prototypes and two rows of Ω at a time, so that each number that is read serves twice. Of an odd count,
    the last is paired with itself.
    """
    K, N = x.shape
    for S in range(0, K, 2):
        T = min(S + 1, K - 1)
        for i in range(0, N, 2):
            k = min(i + 1, N - 1)
            S_i = S_k = T_i = T_k = 0.0
            for j in range(N):
                S_i += omega[i, j] * x[S, j]
                S_k += omega[k, j] * x[S, j]
                T_i += omega[i, j] * x[T, j]
                T_k += omega[k, j] * x[T, j]
            y[S, i], y[S, k], y[T, i], y[T, k] = S_i, S_k, T_i, T_k
    for S in range(K):
        total = 0.0
        for i in range(N):
            total += y[S, i] * y[S, i]
        d[S] = total


@summing_kernel
def _move(w: Floats, omega: Floats, x: Floats, y: Floats, moves: Floats, rho: float) -> None:
    """Carry out Δw_S = m_S Ωᵀ y_S and then ΔΩ = −ρ Σ_S m_S y_S x_Sᵀ, for the `moves` m."""
    K, N = w.shape
    for S in range(K):
        for i in range(N if moves[S] else 0):
            pull = moves[S] * y[S, i]
            for j in range(N):
                w[S, j] += pull * omega[i, j]
    for S in range(K):
        for i in range(N if moves[S] else 0):
            pull = rho * moves[S] * y[S, i]
            for j in range(N):
                omega[i, j] -= pull * x[S, j]


@summing_kernel
def _rescale(entries: Floats, N: int) -> None:
    """Scale the flat entries of Ω so that their squares sum to N. If that sum overflows, they all become NaN."""
    trace = 0.0
    for index in range(len(entries)):
        trace += entries[index] * entries[index]
    scale = np.sqrt(N / trace) if trace < np.inf else np.nan
    for index in range(len(entries)):
        entries[index] *= scale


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
    w, omega, entries = state[:K], state[K:], state.ravel()[K * N :]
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
            _rescale(entries, N)
        if training.weight_decay:
            for S in range(K):
                for j in range(N):
                    w[S, j] *= shrink


def _with_unit_matrix(w: Floats) -> Floats:
    return np.vstack([w, np.eye(w.shape[1])])


WITH_MATRIX = Method(_with_unit_matrix, move_with_matrix)
