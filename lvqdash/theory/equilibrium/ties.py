"""The second derivatives of ⟨e⟩ that come from the ties, where two prototypes exchange their ranks.

They need Gaussian integrals in K − 2 dimensions, one fewer than ⟨e⟩ itself.
"""

import math

import numpy as np

from lvqdash.kernels import Floats, compact_kernel, lean_kernel
from lvqdash.theory.averages.gaussian import CERTAIN, cdf, pdf
from lvqdash.theory.averages.orthants import orthant

_TINY = 1e-15


@compact_kernel
def _discount(q: float, h: Floats, rho: Floats, slope: Floats) -> float:
    """Return Ψ = ⟨Π_T (q + (1 − q)[y_T > 0])⟩ for y ~ N(h, ρ), as a sum of orthants. `slope` receives ∂Ψ/∂h."""
    n, total = len(h), 0.0
    members, work = np.empty(n, dtype=np.int64), np.empty((n + 2, n))
    mean, part, cov = work[0], work[1], work[2:]
    slope.fill(0.0)
    for subset in range(1 << n):
        count, weight = n - n, 1.0  # for a literal 0, Numba would compile `orthant` a second time
        for T in range(n):
            chosen = subset >> T & 1
            members[count], weight = T, weight * (1.0 - q if chosen else q)
            count += chosen
        if weight:
            for i in range(count):
                mean[i] = h[members[i]]
                for j in range(count):
                    cov[i, j] = rho[members[i], members[j]]
            total += weight * orthant(count, mean, cov, part)
            for i in range(count):
                slope[members[i]] += weight * part[i]
    return total


@lean_kernel
def _discount_bend(q: float, h: Floats, rho: Floats, slope: Floats, bend: Floats) -> None:
    """Write ∂²Ψ/∂h² into `bend`, in up to three dimensions.

    Ψ_ij = (1 − q)² φ₂(h_i, h_j; ρ_ij) (q + (1 − q) Φ(the third, given these two)),  Ψ_ii = −h_i Ψ_i − Σ_j ρ_ij Ψ_ij.
    """
    for i in range(len(h)):
        bend[i, i] = -h[i] * slope[i]
        for j in range(i):
            spread = math.sqrt(max(1.0 - rho[i, j] ** 2, _TINY))
            given_i = (h[j] - rho[i, j] * h[i]) / spread
            mixed = (1.0 - q) ** 2 * pdf(h[i]) * pdf(given_i) / spread
            if len(h) == 3:
                k = 3 - i - j
                lean = (rho[k, j] - rho[i, j] * rho[k, i]) / spread
                rest = math.sqrt(max(1.0 - rho[k, i] ** 2 - lean**2, _TINY))
                mixed *= q + (1.0 - q) * cdf((h[k] - rho[k, i] * h[i] - lean * given_i) / rest)
            bend[i, j] = bend[j, i] = mixed
            bend[i, i] -= rho[i, j] * mixed
            bend[j, j] -= rho[i, j] * mixed


@lean_kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@lean_kernel
def _direction(start: Floats, end: Floats, across: Floats, unit: Floats) -> float:
    """Return the length of end − start without its part along the unit vector `across`. `unit` gets its direction."""
    for i in range(len(unit)):
        unit[i] = end[i] - start[i]
    along = _dot(unit, across)
    for i in range(len(unit)):
        unit[i] -= along * across[i]
    length = math.sqrt(max(_dot(unit, unit), (_TINY * along) ** 2))
    for i in range(len(unit)):
        unit[i] /= length
    return length


@compact_kernel
def add_tie(S: int, U: int, W: Floats, centre: Floats, v: float, q: float, weight: float, H: Floats) -> None:
    """Add to H the term of the tie between the prototypes S and U, in one cluster.

    It is H[X, :, Y, :] ∓= weight ⟨δ((d_U − d_S)/2) q^rank (w_X − ξ)(w_Y − ξ)ᵀ⟩, where X and Y are each S or U.

    On the tie, whose normal is n, ξ = its foot + √v ζ. Another prototype T is further if h_T − b_T·ζ > 0, for a unit
    vector b_T. With Ψ = ⟨q^rank⟩, Stein's lemma gives
    ⟨q^rank ζ⟩ = −Σ Ψ_T b_T  and  ⟨q^rank ζ ζᵀ⟩ = Ψ (1 − n nᵀ) + Σ Ψ_TT′ b_T b_T′ᵀ.
    """
    K, size, others, width = len(W), W.shape[1], len(W) - 2, math.sqrt(v)
    arrows, numbers = np.zeros((2 * K + 1, size)), np.empty((2 * others + 2, others))
    normal, first, bent, away, b = arrows[0], arrows[1], arrows[2], arrows[3 : K + 3], arrows[K + 3 :]
    h, slope, rho, bend = numbers[0], numbers[1], numbers[2 : others + 2], numbers[others + 2 :]
    gap, foot = _direction(W[S], W[U], first, normal), 0.0
    for i in range(size):
        foot += normal[i] * (0.5 * (W[S, i] + W[U, i]) - centre[i])
    if abs(foot) > CERTAIN * width:
        return
    count = 0
    for T in range(K):
        for i in range(size):
            away[T, i] = W[T, i] - centre[i] - foot * normal[i]
    for T in range(K):
        if T != S and T != U:
            length, lead = _direction(W[S], W[T], normal, b[count]), 0.0
            for i in range(size):
                lead += 0.5 * (W[T, i] - W[S, i]) * (away[T, i] + away[S, i])
            h[count] = lead / (length * width)
            count += 1
    for T in range(others):
        for other in range(others):
            rho[T, other] = _dot(b[T], b[other])
    discount = _discount(q, h, rho, slope)
    _discount_bend(q, h, rho, slope, bend)
    for T in range(others):
        for i in range(size):
            first[i] -= width * slope[T] * b[T, i]
    weight *= pdf(foot / width) / (width * gap)
    for i in range(size):
        for T in range(others):
            bent[T] = 0.0
            for other in range(others):
                bent[T] += bend[T, other] * b[other, i]
        for j in range(size):
            second = discount * ((i == j) - normal[i] * normal[j])
            for T in range(others):
                second += bent[T] * b[T, j]
            for X in (S, U):
                for Y in (S, U):
                    moment = away[X, i] * (discount * away[Y, j] - first[j]) - first[i] * away[Y, j] + v * second
                    H[X, i, Y, j] -= weight * moment if X == Y else -weight * moment
