"""The normal distribution in one and two dimensions."""

import math

import numpy as np

from lvqdash.kernels import kernel

# Owen's integrand is even, so the positive half of a 20-point rule gives full precision.
OWEN_NODES, OWEN_WEIGHTS = (half[10:].copy() for half in np.polynomial.legendre.leggauss(20))
CERTAIN = 9.0
"""The number of standard deviations beyond which Φ is 0 or 1, to within 1e-19."""


@kernel
def cdf(x: float) -> float:
    """Return Φ(x), the probability that a standard normal number is below x."""
    return 0.5 * math.erfc(-x / math.sqrt(2.0))


@kernel
def pdf(x: float) -> float:
    """Return the standard normal density φ(x) = exp(−x²/2)/√(2π)."""
    return math.exp(-0.5 * x * x) / math.sqrt(2.0 * math.pi)


@kernel
def _owen(h: float, a: float) -> float:
    """Return Owen's T(h, a) = (1/2π) ∫_0^a exp(−h² (1 + x²)/2) / (1 + x²) dx, for |a| ≤ 1."""
    if abs(h) > CERTAIN:
        return 0.0
    total = 0.0
    for i in range(len(OWEN_NODES)):
        stretch = 1.0 + (a * OWEN_NODES[i]) ** 2
        total += OWEN_WEIGHTS[i] * math.exp(-0.5 * h * h * stretch) / stretch
    return total * a / (2.0 * math.pi)


@kernel
def _wedge(h: float, y: float, cdf_y: float) -> float:
    """Return Φ(h)/2 − T(h, y/h), given `cdf_y` = Φ(y).

    Where a = y/h has |a| > 1, it uses T(h, a) + T(ah, 1/a) = ±1/4 − (Φ(h) − 1/2)(Φ(ah) − 1/2).
    """
    cdf_h = cdf(h)
    if abs(y) <= abs(h):
        return 0.5 * cdf_h - _owen(h, y / h)
    quarter = 0.25 if (h < 0.0) == (y < 0.0) else -0.25
    return 0.5 * cdf_h - quarter + (cdf_h - 0.5) * (cdf_y - 0.5) + _owen(y, h / y)


@kernel
def bivariate(h: float, k: float, rho: float) -> tuple[float, float, float]:
    """Return Φ₂(h, k; ρ) and its derivatives by h and by k.

    Φ₂ is the probability that two standard normal numbers with the correlation ρ are below h and k. By Owen (1956),

        Φ₂ = Φ(h)/2 − T(h, y_h/h) + Φ(k)/2 − T(k, y_k/k) − [hk < 0]/2,    y_h = (k − ρh)/√(1 − ρ²)
    """
    # Exact in the tails, where a probability multiplies the huge Q of a far prototype.
    if min(h, k) < -CERTAIN:
        return 0.0, 0.0, 0.0
    if h > CERTAIN:
        return cdf(k), 0.0, pdf(k)
    if k > CERTAIN:
        return cdf(h), pdf(h), 0.0
    rho = min(max(rho, -1.0 + 1e-15), 1.0 - 1e-15)
    spread = math.sqrt((1.0 - rho) * (1.0 + rho))
    y_h, y_k = (k - rho * h) / spread, (h - rho * k) / spread
    given_h, given_k = cdf(y_h), cdf(y_k)
    if abs(h) + abs(k) < 1e-100:
        probability = 0.25 + math.asin(rho) / (2.0 * math.pi)
    else:
        probability = _wedge(h, y_h, given_h) + _wedge(k, y_k, given_k) - (0.5 if (h < 0.0) != (k < 0.0) else 0.0)
    return max(probability, 0.0), pdf(h) * given_h, pdf(k) * given_k
