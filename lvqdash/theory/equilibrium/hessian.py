"""The Hessian of the free energy."""

import numpy as np

from lvqdash.kernels import Floats, compact_kernel
from lvqdash.theory.equilibrium.free_energy import EXPAND, System, chain_rule, energy_of, mean_energy, scales, vectors
from lvqdash.theory.equilibrium.ties import add_tie


@compact_kernel
def _expand(system: System, W: Floats, slope: Floats, bend: Floats) -> None:
    """Add ∂⟨e⟩/∂W to `slope`, and ∂²⟨e⟩/∂w_S ∂w_U = δ_SU Σ p A_S + the terms of the ties to `bend`.

    At a tie of the ranks n and n + 1, the weights jump by (g_0 − g_1) qⁿ, with q = g_1/g_0.
    """
    K, size = W.shape
    system.evaluations[EXPAND] += 1
    pulls, centre = np.zeros(K), np.zeros(size)
    mean_energy(system, W, slope, pulls)
    q, jump = system.loser_weight / system.winner_weight, system.winner_weight - system.loser_weight
    for sigma in range(len(system.p)):
        for i in range(size - K):
            centre[i] = system.centres[sigma, i]
        for S in range(K):
            for U in range(S):
                add_tie(S, U, W, centre, system.v[sigma], q, system.p[sigma] * jump, bend)
    for S in range(K):
        for i in range(size):
            bend[S, i, S, i] += pulls[S]


@compact_kernel
def _extrapolate(W: Floats, slope: Floats, bend: Floats, moved_W: Floats, moved_slope: Floats) -> None:
    """Set moved_slope = slope + bend · (moved_W − W)."""
    K, size = W.shape
    for S in range(K):
        for i in range(size):
            moved_slope[S, i] = slope[S, i]
    for U in range(K):
        for j in range(size):
            change = moved_W[U, j] - W[U, j]
            if change:
                for S in range(K):
                    for i in range(size):
                        moved_slope[S, i] += bend[U, j, S, i] * change


@compact_kernel
def curvature(system: System, alpha: float, x: Floats) -> Floats:
    """Return the Hessian of f, by central differences of the gradient.

    At β = 0 the energy's expansion to second order stands in for it, so the averages are taken only once.
    """
    n, K, r = len(x), system.values.shape[1], system.centres.shape[1]
    spread, nudge = scales(x, K, r)
    W, slope, bend = vectors(x, K, r), np.zeros((K, r + K)), np.zeros((K, r + K, K, r + K))
    if not system.beta:
        _expand(system, W, slope, bend)
    H, moved, moved_slope, gradients = np.empty((n, n)), x.copy(), np.empty((K, r + K)), np.empty((2, n))
    for j in range(n):
        step = max(1e-5 * nudge[j], 1e-12 * abs(x[j]))  # a far prototype's position may swallow the first
        for side in range(2):
            moved[j] = x[j] - step if side else x[j] + step
            moved_W = vectors(moved, K, r)
            if system.beta:
                energy_of(system, moved_W, moved_slope)
            else:
                _extrapolate(W, slope, bend, moved_W, moved_slope)
            chain_rule(alpha, moved, moved_W, moved_slope, gradients[side])
        moved[j], width = x[j], (x[j] + step) - (x[j] - step)
        for i in range(n):
            H[i, j] = (gradients[0, i] - gradients[1, i]) / width
    # A far prototype's effect on the others is lost in rounding, but not theirs on it, which is the same number.
    for i in range(n):
        for j in range(i):
            trust_i, trust_j = (nudge[i] / spread[i]) ** 2, (nudge[j] / spread[j]) ** 2
            H[i, j] = H[j, i] = (trust_j * H[i, j] + trust_i * H[j, i]) / (trust_i + trust_j)
    return H
