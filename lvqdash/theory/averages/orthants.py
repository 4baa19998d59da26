"""Probabilities of Gaussian orthants in up to four dimensions, and the densities on their faces."""

import math

import numpy as np
from numba import carray

from lvqdash.kernels import Floats, kernel, lean_kernel, scratch
from lvqdash.theory.averages.gaussian import CERTAIN, bivariate, cdf, pdf


def plackett_rule(count: int) -> Floats:
    """Nodes t = 1 − u³ and their weights, for Gauss nodes u: they crowd where a singular covariance makes an edge."""
    u, weights = np.polynomial.legendre.leggauss(count)
    return np.array([1 - ((u + 1) / 2) ** 3, 1.5 * ((u + 1) / 2) ** 2 * weights])


_RULE = plackett_rule(16)
_TINY = 1e-15


@lean_kernel
def plackett(n: int, h: Floats, rho: Floats, rule: Floats) -> float:
    """Φ_n(h; ρ) for n = 3 or 4, by Plackett's (1954) identity along the path tρ from independence:

    Φ_n = Π Φ(h_i) + ∫_0^1 Σ_(i<j) ρ_ij φ₂(h_i, h_j; tρ_ij) Φ_(n−2)(the others, given these two) dt.
    Every pair is treated alike, so the error of the quadrature favours no prototype.
    """
    total = 1.0
    for i in range(n):
        total *= cdf(h[i])
    for i in range(n):
        for j in range(i):
            k = 0 if j else 1 if i > 1 else 2
            other = 6 - i - j - k
            for node in range(rule.shape[1]):
                t = rule[0, node]
                r = t * rho[i, j]
                det = 1.0 - r * r
                lean_i, lean_j = (h[i] - r * h[j]) / det, (h[j] - r * h[i]) / det
                exponent = 0.5 * (h[i] * lean_i + h[j] * lean_j)
                if exponent > 36.0:
                    continue
                a, b = t * rho[k, i], t * rho[k, j]
                spread = math.sqrt(max(1.0 - (a * a - 2.0 * r * a * b + b * b) / det, _TINY))
                first = (h[k] - a * lean_i - b * lean_j) / spread
                if n == 3:
                    given = cdf(first)
                else:
                    c, d = t * rho[other, i], t * rho[other, j]
                    spread_other = math.sqrt(max(1.0 - (c * c - 2.0 * r * c * d + d * d) / det, _TINY))
                    shared = t * rho[k, other] - (a * c + b * d - r * (a * d + b * c)) / det
                    second = (h[other] - c * lean_i - d * lean_j) / spread_other
                    given = bivariate(first, second, shared / (spread * spread_other))[0]
                total += rule[1, node] * rho[i, j] * math.exp(-exponent) / (2.0 * math.pi * math.sqrt(det)) * given
    return total


@lean_kernel
def _standard(n: int, h: Floats, rho: Floats) -> float:
    """Φ_n(h; ρ), less the conditions that are certain. Overwrites h and ρ."""
    for i in range(n - 1, -1, -1):
        if h[i] < -CERTAIN:
            return 0.0
        if h[i] > CERTAIN:
            n -= 1
            h[i] = h[n]
            for j in range(n):
                rho[i, j] = rho[j, i] = rho[n, j]
    if n > 2:
        return max(plackett(n, h, rho, _RULE), 0.0)
    return bivariate(h[0], h[1], rho[0, 1])[0] if n == 2 else cdf(h[0]) if n else 1.0


@kernel
def _wide_orthant(n: int, mean: Floats, cov: Floats, slope: Floats) -> float:
    """∂P/∂mean_i is the density of z_i at 0 times the orthant of the others, given that."""
    work = carray(scratch((2 * n + 3) * n), (2 * n + 3, n))
    h, given_h, spreads, rho, given_rho = work[0], work[1], work[2], work[3 : n + 3], work[n + 3 :]
    for i in range(n):
        h[i] = mean[i] / math.sqrt(cov[i, i])
        for j in range(n):
            rho[i, j] = min(max(cov[i, j] / math.sqrt(cov[i, i]) / math.sqrt(cov[j, j]), -1.0 + _TINY), 1.0 - _TINY)
    for i in range(n):
        slope[i] = 0.0
        if abs(h[i]) > CERTAIN:
            continue
        for a in range(n - 1):
            j = a + (a >= i)
            spreads[a] = math.sqrt(1.0 - rho[i, j] ** 2)
            given_h[a] = (h[j] - rho[i, j] * h[i]) / spreads[a]
            for b in range(a):
                k = b + (b >= i)
                partial = (rho[j, k] - rho[i, j] * rho[i, k]) / (spreads[a] * spreads[b])
                given_rho[a, b] = given_rho[b, a] = min(max(partial, -1.0), 1.0)
        slope[i] = pdf(h[i]) / math.sqrt(cov[i, i]) * _standard(n - 1, given_h, given_rho)
    return _standard(n, h, rho)


@lean_kernel
def orthant(n: int, mean: Floats, cov: Floats, slope: Floats) -> float:
    """P(z > 0) for the first n ≤ 4 coordinates of z ~ N(mean, cov); `slope` receives ∂P/∂mean."""
    if n == 0:
        return 1.0
    first = math.sqrt(cov[0, 0])
    if n == 1:
        slope[0] = pdf(mean[0] / first) / first
        return cdf(mean[0] / first)
    if n > 2:
        return _wide_orthant(n, mean, cov, slope)
    second = math.sqrt(cov[1, 1])
    probability, by_h, by_k = bivariate(mean[0] / first, mean[1] / second, cov[0, 1] / (first * second))
    slope[0], slope[1] = by_h / first, by_k / second
    return probability
