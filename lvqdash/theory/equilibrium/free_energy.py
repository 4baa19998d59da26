"""The free energy f = α̃ e − s of VQ and Neural Gas, and its gradient.

A state x lists, for each prototype k in turn: its position in span(B); k tangents t; and ρ = ½ ln C_kk. Its part
outside span(B) is e^ρ (t, 1)/√(1 + t²), a row of C's Cholesky factor. Every x is a valid state, and the coordinates
of the landscapes are linear in it.
"""

import math
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints, compact_kernel
from lvqdash.theory.averages.gaussian import cdf, pdf
from lvqdash.theory.averages.moments import rank_energy
from lvqdash.theory.averages.regions import step_averages

EVALUATE, FACTOR, EXPAND = range(3)
"""The places of the three counted operations in `System.evaluations` and `System.prices`."""


class System(NamedTuple):
    """All that the kernels need to know of an ensemble, apart from α̃."""

    beta: float
    """The inverse temperature. It is 0 in the hot limit, and above 0 in the annealed approximation."""
    winner_weight: float
    loser_weight: float
    """The weight of the second rank in the cost."""
    p: Floats
    v: Floats
    centres: Floats
    """The clusters' centres in span(B), with the shape [cluster, r]. `p` has their priors, and `v` their variances."""
    edges: Ints
    values: Floats
    """The values of one cluster's rank table, whose regions `edges` gives."""
    baseline: float
    """The part of the energy that no prototype changes, −Σ p ℓ²/2."""
    evaluations: Ints
    """The kernels count here how often they evaluate f, factorise a Hessian and expand the energy."""
    prices: Floats
    """The price of each of those three, by which a kernel knows when to pause."""


@compact_kernel
def work_since(system: System, evaluations: Ints) -> float:
    """Return the work since the counts were `evaluations`, which is Σ price · count."""
    work = 0.0
    for i in range(len(evaluations)):
        work += system.prices[i] * (system.evaluations[i] - evaluations[i])
    return work


@compact_kernel
def offset(k: int, r: int) -> int:
    """Return the index in x at which prototype k begins, if span(B) has r dimensions."""
    return k * (r + 1) + k * (k - 1) // 2


@compact_kernel
def vectors(x: Floats, K: int, r: int) -> Floats:
    """Return the prototypes as the rows of a matrix W: r coordinates in span(B), and then K outside it."""
    W = np.zeros((K, r + K))
    for k in range(K):
        at, square = offset(k, r), 1.0
        for j in range(k):
            square += x[at + r + j] ** 2
        W[k, r + k] = math.exp(x[at + r + k]) / math.sqrt(square)
        for j in range(r + k):
            W[k, j] = x[at + j] * (W[k, r + k] if j >= r else 1.0)
    return W


@compact_kernel
def mean_energy(system: System, W: Floats, slope: Floats, pulls: Floats) -> float:
    """Return the mean energy ⟨e⟩ of the prototypes W, and add to two sums.

    It adds ∂⟨e⟩/∂w_S = Σ p [A_S (w_S − ℓB) − v Σ_U G_SU (w_U − w_S)] to `slope`, which has the shape of W, and Σ p A_S
    to `pulls`. Distances are taken from each centre, so that their differences keep their digits at a large ℓ.
    """
    K, r = len(W), system.centres.shape[1]
    work = np.zeros((3 * K + 2, K))
    m, A, D, G, N = work[0], work[1], work[2 : K + 2], work[K + 2 : 2 * K + 2], work[2 * K + 2 :]
    for S in range(K):
        for T in range(S):
            for j in range(r + K):
                D[S, T] += (W[S, j] - W[T, j]) ** 2
            D[T, S] = D[S, T]
    energy = 0.0
    for sigma in range(len(system.p)):
        p, v = system.p[sigma], system.v[sigma]
        for S in range(K):
            m[S] = A[S] = 0.0
            for j in range(r + K):
                m[S] += (W[S, j] - (system.centres[sigma, j] if j < r else 0.0)) ** 2
            for U in range(K):
                G[S, U] = 0.0
        step_averages(system.edges, system.values, math.inf, v, m, D, A, G, N)
        energy += p * rank_energy(v, m, D, A, G)
        for S in range(K):
            pulls[S] += p * A[S]
            for j in range(r + K):
                pull = A[S] * (W[S, j] - (system.centres[sigma, j] if j < r else 0.0))
                for U in range(K):
                    pull -= v * G[S, U] * (W[U, j] - W[S, j])
                slope[S, j] += p * pull
    return energy + system.baseline


@compact_kernel
def _annealed_energy(system: System, W: Floats, slope: Floats) -> tuple[float, float]:
    """Return G_A/β and e_train = ∂G_A/∂β for one or two prototypes. `slope`, zero at first, receives the gradient.

    G_A = −ln Σ_σ p Σ_(i,j) exp(E) Φ(z), with μ_k = Q_kk/2 − ℓR_kσ, y = g_1 w_i + g_2 w_j,
    E = −β (g_1 μ_i + g_2 μ_j) + β² v y²/2 and z = [μ_j − μ_i − β v (w_j − w_i)·y] / (√v |w_1 − w_2|).
    exp(E) φ(z) is the same for both orders, whose z sum to β √v (g_1 − g_2) |w_1 − w_2|; only that sum is derived.
    """
    K, r, M = len(W), system.centres.shape[1], len(system.p)
    beta, first, second = system.beta, system.winner_weight, system.loser_weight
    exponent, z, rate = np.empty((M, K)), np.empty((M, K)), np.empty((M, K))
    gap, top = 0.0, -math.inf
    for n in range(r + K):
        gap += (W[0, n] - W[K - 1, n]) ** 2
    gap = math.sqrt(gap) if K > 1 else 1.0
    for sigma in range(M):
        v = system.v[sigma]
        for i in range(K):
            j, mu_i, mu_j, y_square, tilt = K - 1 - i, 0.0, 0.0, 0.0, 0.0
            for n in range(r + K):
                centre, y = system.centres[sigma, n] if n < r else 0.0, first * W[i, n] + second * W[j, n]
                mu_i += W[i, n] * (0.5 * W[i, n] - centre)
                mu_j += W[j, n] * (0.5 * W[j, n] - centre)
                y_square += y * y
                tilt += (W[j, n] - W[i, n]) * y
            rate[sigma, i] = first * mu_i + second * mu_j - beta * v * y_square
            exponent[sigma, i] = -beta * (rate[sigma, i] + 0.5 * beta * v * y_square) + math.log(system.p[sigma])
            z[sigma, i] = (mu_j - mu_i - beta * v * tilt) / (math.sqrt(v) * gap) if K > 1 else math.inf
            top = max(top, exponent[sigma, i])
    total = train = 0.0
    for sigma in range(M):
        v = system.v[sigma]
        for i in range(K):
            j, size = K - 1 - i, math.exp(exponent[sigma, i] - top)
            weight, edge = size * cdf(z[sigma, i]), size * pdf(z[sigma, i]) * math.sqrt(v) * (first - second)
            total += weight
            train += weight * rate[sigma, i] - 0.5 * edge * gap
            for n in range(r + K):
                centre = (system.centres[sigma, n] if n < r else 0.0) + beta * v * (first * W[i, n] + second * W[j, n])
                slope[i, n] += weight * first * (W[i, n] - centre) - edge * (W[i, n] - W[j, n]) / gap
                slope[j, n] += weight * second * (W[j, n] - centre)
    for k in range(K):
        for n in range(r + K):
            slope[k, n] /= total
    return -(top + math.log(total)) / beta, train / total


@compact_kernel
def energy_of(system: System, W: Floats, slope: Floats) -> tuple[float, float]:
    """Return the energy, which is ⟨e⟩ or G_A/β, and the training error. `slope` receives ∂energy/∂W."""
    system.evaluations[EVALUATE] += 1
    slope.fill(0.0)
    if system.beta > 0.0:
        return _annealed_energy(system, W, slope)
    energy = mean_energy(system, W, slope, np.zeros(len(W)))
    return energy, energy


@compact_kernel
def chain_rule(alpha: float, x: Floats, W: Floats, slope: Floats, gradient: Floats) -> None:
    """Write ∂f/∂x into `gradient`, given ∂energy/∂W in `slope`. The entropy is Σ (ρ − ½ ln(1 + t²))."""
    K, r = len(W), W.shape[1] - len(W)
    for k in range(K):
        at, outwards, square = offset(k, r), -1.0, 1.0
        for j in range(k + 1):
            outwards += alpha * slope[k, r + j] * W[k, r + j]
            square += x[at + r + j] ** 2 if j < k else 0.0
        for j in range(r):
            gradient[at + j] = alpha * slope[k, j]
        for j in range(r, r + k):
            gradient[at + j] = alpha * slope[k, j] * W[k, r + k] - outwards * x[at + j] / square
        gradient[at + r + k] = outwards


@compact_kernel
def free_energy(system: System, alpha: float, x: Floats, gradient: Floats) -> tuple[float, float, float]:
    """Return f = α̃ · energy − entropy, the energy and the training error. `gradient` receives ∂f/∂x."""
    K, r = system.values.shape[1], system.centres.shape[1]
    W, slope = vectors(x, K, r), np.empty((K, r + K))
    energy, train = energy_of(system, W, slope)
    chain_rule(alpha, x, W, slope, gradient)
    f = alpha * energy
    for k in range(K):
        f -= math.log(W[k, r + k])
    return f, energy, train


@compact_kernel
def scales(x: Floats, K: int, r: int) -> tuple[Floats, Floats]:
    """Return two scales for each coordinate, its spread and its nudge.

    The spread is the size of its thermal motion. A far prototype may have C_kk = 1e16 or more, and in units of the
    spread all curvatures are of order 1. The nudge is the change that moves the prototype as far as one spread moves
    the prototype with the least C_kk.
    """
    spread, nudge, least = np.ones(len(x)), np.ones(len(x)), math.inf
    for k in range(K):
        least = min(least, x[offset(k, r) + r + k])
    for k in range(K):
        at, square = offset(k, r), 1.0
        rho = x[at + r + k]
        for j in range(k):
            square += x[at + r + j] ** 2
        for j in range(r + k):
            spread[at + j] = math.exp(rho) if j < r else math.sqrt(square)
            nudge[at + j] = spread[at + j] * math.exp(least - rho)
    return spread, nudge
