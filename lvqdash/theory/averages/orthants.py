"""Probabilities of Gaussian orthants in up to four dimensions, and the densities on their faces.

An orthant is the event z > 0, that every coordinate of a Gaussian vector is positive. The derivative of its probability
by the mean of z is called its slope. Φ_n(h; ρ) is the probability that n standard normal numbers with the correlations
ρ are all below their h.

Only the first n entries of each axis are used: `mean`, `h` and the slopes have the shape [coordinate], and `cov` and
`rho` have the shape [coordinate, coordinate].
"""

import math

import numpy as np
from numba import carray

from lvqdash.kernels import Floats, compact_kernel, kernel, lean_kernel, scratch
from lvqdash.theory.averages.batches import add_wedges, bell, cdfs
from lvqdash.theory.averages.gaussian import CERTAIN, bivariate, cdf, pdf


def plackett_rule(count: int) -> Floats:
    """Return the nodes and the weights of a quadrature over 0 < t < 1, with the shape [2, count].

    The nodes are t = 1 − u³ for Gauss's nodes u. So they crowd near t = 1, where a singular covariance makes an edge.
    """
    u, weights = np.polynomial.legendre.leggauss(count)
    return np.array([1 - ((u + 1) / 2) ** 3, 1.5 * ((u + 1) / 2) ** 2 * weights])


_RULE = plackett_rule(16)
_TINY = 1e-15


@lean_kernel
def _off_zero(x: float) -> float:
    """Return x, or a tiny number if x is 0, since `add_wedges` divides by it."""
    return x if abs(x) > 1e-100 else 1e-100


@lean_kernel
def _along_path(n: int, i: int, j: int, h: Floats, rho: Floats, rule: Floats, at: int, work: Floats) -> None:
    """Prepare the term of the pair (i, j) in the integral of `plackett`, at each node t of the `rule`.

    It writes the first four rows of `work`, from the column `at` on. Row 0 gets the node's weight times 2π ρ_ij φ₂(h_i,
    h_j; tρ_ij). The others describe the remaining coordinates, given these two: row 1 gets the h of the first, and for
    n = 4, rows 2 and 3 get the h of the second and the correlation of both.
    """
    k = 0 if j else 1 if i > 1 else 2
    other = 6 - i - j - k if n == 4 else k
    h_i, h_j, h_k, h_other, rho_ij, rho_others = h[i], h[j], h[k], h[other], rho[i, j], rho[k, other]
    rho_ki, rho_kj, rho_other_i, rho_other_j = rho[k, i], rho[k, j], rho[other, i], rho[other, j]
    weight, first, second, shared = work[0][at:], work[1][at:], work[2][at:], work[3][at:]
    for node in range(rule.shape[1]):
        t = rule[0, node]
        r, a, b = t * rho_ij, t * rho_ki, t * rho_kj
        inverse = 1.0 / (1.0 - r * r)
        lean_i, lean_j = (h_i - r * h_j) * inverse, (h_j - r * h_i) * inverse
        weight[node] = rule[1, node] * rho_ij * math.sqrt(inverse) * bell(h_i * lean_i + h_j * lean_j)
        narrow = 1.0 / math.sqrt(max(1.0 - (a * a - 2.0 * r * a * b + b * b) * inverse, _TINY))
        first[node] = _off_zero((h_k - a * lean_i - b * lean_j) * narrow)
        if n == 4:
            c, d = t * rho_other_i, t * rho_other_j
            narrow_other = 1.0 / math.sqrt(max(1.0 - (c * c - 2.0 * r * c * d + d * d) * inverse, _TINY))
            second[node] = _off_zero((h_other - c * lean_i - d * lean_j) * narrow_other)
            covariance = t * rho_others - (a * c + b * d - r * (a * d + b * c)) * inverse
            shared[node] = min(max(covariance * narrow * narrow_other, -1.0 + _TINY), 1.0 - _TINY)


@kernel
def plackett(n: int, h: Floats, rho: Floats, rule: Floats) -> tuple[float, float]:
    """Return Φ_n(h; ρ) and Φ_n(−h; ρ) for n = 3 or 4, with a `rule` from `plackett_rule`.

    It integrates Plackett's (1954) identity along the path tρ from independence:

        Φ_n = Π Φ(h_i) + ∫_0^1 Σ_(i<j) ρ_ij φ₂(h_i, h_j; tρ_ij) Φ_(n−2)(the others, given these two) dt

    Every pair is treated alike, so the error of the quadrature favours no prototype. The second result comes free, as
    Φ₂(−a, −b) = 1 − Φ(a) − Φ(b) + Φ₂(a, b).
    """
    nodes = rule.shape[1]
    work = np.empty((11, n * (n - 1) // 2 * nodes))
    weight, first, second, shared = work[0], work[1], work[2], work[3]
    cdf_first, cdf_second, given = work[4], work[5], work[6]
    independent = opposite_independent = 1.0
    for i in range(n):
        tail = cdf(-abs(h[i]))
        independent *= tail if h[i] < 0.0 else 1.0 - tail
        opposite_independent *= 1.0 - tail if h[i] < 0.0 else tail
        for j in range(i):
            _along_path(n, i, j, h, rho, rule, (i * (i - 1) // 2 + j) * nodes, work)
    cdfs(first, cdf_first)
    if n == 4:
        cdfs(second, cdf_second)
        given.fill(0.0)
        add_wedges(first, second, shared, cdf_first, given, work[7:])
        add_wedges(second, first, shared, cdf_second, given, work[7:])
    total = opposite = 0.0
    for i in range(len(weight)):
        total += weight[i] * (given[i] if n == 4 else cdf_first[i])
        opposite += weight[i] * (1.0 - cdf_first[i] + (given[i] - cdf_second[i] if n == 4 else 0.0))
    return independent + total / (2.0 * math.pi), opposite_independent + opposite / (2.0 * math.pi)


@lean_kernel
def _standard(n: int, h: Floats, rho: Floats, both: bool) -> tuple[float, float]:
    """Return Φ_n(h; ρ) and, if `both`, Φ_n(−h; ρ). Otherwise the second result is 0.

    A coordinate whose sign is certain is dropped first, which overwrites h and ρ.
    """
    own, opposite = 1.0, 1.0 if both else 0.0
    for i in range(n - 1, -1, -1):
        if abs(h[i]) > CERTAIN:
            own, opposite = (own, 0.0) if h[i] > 0.0 else (0.0, opposite)
            n -= 1
            h[i] = h[n]
            for j in range(n):
                rho[i, j] = rho[j, i] = rho[n, j]
    if n > 2 and own + opposite:
        plus, minus = plackett(n, h, rho, _RULE)
        return own * max(plus, 0.0), opposite * max(minus, 0.0)
    if n and own:
        own = bivariate(h[0], h[1], rho[0, 1])[0] if n == 2 else cdf(h[0])
    if n and opposite:
        opposite = bivariate(-h[0], -h[1], rho[0, 1])[0] if n == 2 else cdf(-h[0])
    return own, opposite


@compact_kernel
def _wide_orthants(n: int, mean: Floats, cov: Floats, slope: Floats, opposite_slope: Floats) -> tuple[float, float]:
    """Return P(z > 0) and P(z < 0) in three or four dimensions, and write their slopes.

    If `opposite_slope` is empty, P(z < 0) is left out and returned as 0. ∂P/∂mean_i is ± the density of z_i at 0, times
    the orthant of the others given z_i = 0.
    """
    work, both = carray(scratch((2 * n + 4) * n), (2 * n + 4, n)), len(opposite_slope) > 0
    h, widths, given_h, spreads, rho, given_rho = work[0], work[1], work[2], work[3], work[4 : n + 4], work[n + 4 :]
    for i in range(n):
        widths[i] = math.sqrt(cov[i, i])
        h[i], rho[i, i] = mean[i] / widths[i], 1.0
        for j in range(i):
            rho[i, j] = rho[j, i] = min(max(cov[i, j] / widths[i] / widths[j], -1.0 + _TINY), 1.0 - _TINY)
    for i in range(n):
        face = opposite_face = 0.0
        if abs(h[i]) <= CERTAIN:
            for a in range(n - 1):
                j = a + (a >= i)
                spreads[a] = math.sqrt(1.0 - rho[i, j] ** 2)
                given_h[a] = (h[j] - rho[i, j] * h[i]) / spreads[a]
                for b in range(a):
                    k = b + (b >= i)
                    partial = (rho[j, k] - rho[i, j] * rho[i, k]) / (spreads[a] * spreads[b])
                    given_rho[a, b] = given_rho[b, a] = min(max(partial, -1.0), 1.0)
            face, opposite_face = _standard(n - 1, given_h, given_rho, both)
        density = pdf(h[i]) / widths[i]
        slope[i] = density * face
        if both:
            opposite_slope[i] = -density * opposite_face
    return _standard(n, h, rho, both)


@lean_kernel
def orthant(n: int, mean: Floats, cov: Floats, slope: Floats) -> float:
    """Return P(z > 0) for the first n ≤ 4 coordinates of z ~ N(mean, cov), and write ∂P/∂mean into `slope`."""
    if n == 0:
        return 1.0
    first = math.sqrt(cov[0, 0])
    if n == 1:
        slope[0] = pdf(mean[0] / first) / first
        return cdf(mean[0] / first)
    if n > 2:
        return _wide_orthants(n, mean, cov, slope, slope[:0])[0]
    second = math.sqrt(cov[1, 1])
    probability, by_h, by_k = bivariate(mean[0] / first, mean[1] / second, cov[0, 1] / (first * second))
    slope[0], slope[1] = by_h / first, by_k / second
    return probability


@lean_kernel
def opposite_orthants(n: int, mean: Floats, cov: Floats, slope: Floats, opposite_slope: Floats) -> tuple[float, float]:
    """Return P(z > 0) and P(z < 0), and write the ∂P/∂mean of each into `slope` and `opposite_slope`.

    In three or four dimensions the two cost as much as one.
    """
    if n > 2:
        return _wide_orthants(n, mean, cov, slope, opposite_slope)
    for i in range(n):
        slope[i] = -mean[i]
    opposite = orthant(n, slope, cov, opposite_slope)
    for i in range(n):
        opposite_slope[i] = -opposite_slope[i]
    return orthant(n, mean, cov, slope), opposite
