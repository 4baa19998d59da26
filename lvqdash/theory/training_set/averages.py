"""Averages over the stored examples of one cluster.

Had they been trained without an example, the prototypes would give it the margin x₀ = mean + spread · z, with z
standard normal. Trained with it, they give it a margin x with the weight

    exp(−β[V(x) + kx + (x − x₀)²/(2 give)]),    give = vχ,    k = −aD/c

ψ(x₀) is the logarithm of that weight's integral, divided by β. Its derivative g = ψ′ is the example's pull on the
prototypes. The kernels put their averages into `out`, which has `COUNT` entries and must hold 0 at first.
"""

import math

import numpy as np

from lvqdash.kernels import Floats, lean_kernel
from lvqdash.theory.averages.gaussian import cdf, pdf

PSI, G, G1, G2, G3, GG, GG1, GG2, GG_GIVE, G1G1, COST, WRONG = range(12)
"""The places of the averages in `out`.

PSI: ⟨ψ⟩.
G, G1, G2, G3: ⟨g⟩, and the averages of its first three derivatives by x₀.
GG, GG1, GG2: ⟨g²⟩, and the averages of its first two derivatives by x₀.
GG_GIVE: The derivative of ⟨g²⟩ by `give`.
G1G1: ⟨g′²⟩, which is infinite if g jumps.
COST: ⟨V⟩.
WRONG: The share of the examples that are misclassified, for a supervised cost.
"""
COUNT = 12
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(6)
_REACH, _MOST_PANELS = 8.0, 400
_CRITICAL = math.sqrt(2 * math.pi * math.e)
"""The `give` above which x + give · V′(x) does not rise everywhere for V = Φ(−x), so that x jumps as x₀ varies."""


@lean_kernel
def _add_slope(out: Floats, mass: float, z: float, spread: float, g: float) -> None:
    """Add a `mass` of g′ at z, where the pull is g, to the averages of the derivatives of g and of g².

    The higher derivatives follow from integration by parts, as ⟨g″⟩ = ⟨z g′⟩/spread. That also holds across a jump.
    """
    out[G1] += mass
    out[G2] += mass * z / spread
    out[G3] += mass * (z * z - 1.0) / spread**2
    out[GG1] += 2.0 * g * mass
    out[GG2] += 2.0 * g * mass * z / spread


@lean_kernel
def _margin_cost(probit: bool, x: float) -> tuple[float, float]:
    """Return −V′(x) and V″(x), for V = Φ(−x) if `probit`, and else for V = ln(1 + exp(−x))."""
    if probit:
        return pdf(x), x * pdf(x)
    small = math.exp(-abs(x))
    return (small if x > 0.0 else 1.0) / (1.0 + small), small / (1.0 + small) ** 2


@lean_kernel
def _jump(give: float) -> tuple[float, float]:
    """Return the two x that tie as minima of Φ(−x) + (x − x₀)²/(2 give), the lower first.

    They are found by Newton's method on the rule of equal areas. `give` must be above `_CRITICAL`.
    """
    excess = give / _CRITICAL - 1.0
    low, high = -1.0 - math.sqrt(3.0 * excess), -1.0 + math.sqrt(3.0 * excess)
    if excess < 1e-4:
        return low, high
    if excess > 0.3:
        high = math.sqrt(math.log(1.0 + give / (4.0 * math.pi))) - 0.45 / math.sqrt(excess)
        low = high - math.sqrt(2.0 * give * cdf(high))
    for _ in range(30):
        width, a, b = high - low, pdf(low), pdf(high)
        same_x0, area = width - give * (b - a), cdf(high) - cdf(low) - 0.5 * width * (a + b)
        p, q = -1.0 - give * low * a, 1.0 + give * high * b
        r, s = 0.5 * (b - a + width * low * a), 0.5 * (b - a + width * high * b)
        down, up = (same_x0 * s - area * q) / (p * s - q * r), (area * p - same_x0 * r) / (p * s - q * r)
        low, high = low - down, high - up
        if abs(down) + abs(up) < 1e-9 * width:
            break
    return low, high


@lean_kernel
def _add_margins(
    out: Floats, probit: bool, mean: float, spread: float, give: float, begin: float, end: float
) -> int:  # fmt: skip
    """Add the examples with begin < x < end to `out`, and return roughly how many points that took.

    On this stretch x₀ = x + give · V′(x) must rise. The integral is taken over x in panels of six points, so that only
    its starting point needs a root. If the panels run out, ⟨g⟩ becomes NaN.
    """
    least, most = mean - _REACH * spread, mean + _REACH * spread
    x, above = max(begin, least), min(end, least + give)
    for _ in range(80):
        if above <= x or x - give * _margin_cost(probit, x)[0] > least - 0.2 * spread:
            break
        middle = 0.5 * (x + above)
        if middle - give * _margin_cost(probit, middle)[0] < least:
            x = middle
        else:
            above = middle
    bend = math.sqrt(2.0 * math.log1p(give) + 16.0) if probit else math.log1p(give) + 3.0
    for panel in range(_MOST_PANELS):
        g, curvature = _margin_cost(probit, x)
        x0 = x - give * g
        if x >= end or not x0 < most:
            return 6 * panel + 10
        width = (0.8 if probit else 1.6) + (0.35 if x < 0.0 else 0.6) * max(abs(x) - bend, 0.0)
        width = min(width, 1.6 * spread / max(1.0 + give * curvature, 1e-3))
        while x + width < end and x + width - give * _margin_cost(probit, x + width)[0] - x0 > 2.0 * spread:
            width *= 0.7
        width = min(width, end - x)
        for i in range(6):
            at = x + 0.5 * width * (1.0 + _NODES[i])
            g, curvature = _margin_cost(probit, at)
            z, stretch = (at - give * g - mean) / spread, 1.0 + give * curvature
            density = 0.5 * width * _WEIGHTS[i] * pdf(z) / spread
            cost = cdf(-at) if probit else max(-at, 0.0) + math.log1p(math.exp(-abs(at)))
            out[PSI] -= density * stretch * (cost + 0.5 * give * g * g)
            out[G] += density * stretch * g
            out[GG] += density * stretch * g * g
            out[GG_GIVE] -= 2.0 * density * curvature * g * g
            out[G1G1] += density * curvature**2 / stretch
            out[COST] += density * stretch * cost
            _add_slope(out, -density * curvature, z, spread, g)
        x = end if width == end - x else x + width
    out[G] = math.nan
    return 6 * _MOST_PANELS


@lean_kernel
def of_margins(out: Floats, probit: bool, mean: float, spread: float, give: float) -> int:
    """Write the averages of a supervised cost at β = ∞ into `out`, and return roughly how many points that took.

    The cost is V = Φ(−x) if `probit`, and else V = ln(1 + exp(−x)). An example's x minimises V(x) + (x − x₀)²/(2 give),
    and its pull is g = −V′(x).
    """
    boundary = -give * _margin_cost(probit, 0.0)[0]
    if probit and give > _CRITICAL:
        low, high = _jump(give)
        points = _add_margins(out, probit, mean, spread, give, -math.inf, low)
        points += _add_margins(out, probit, mean, spread, give, high, math.inf)
        x0, rise, g = low - give * pdf(low), pdf(high) - pdf(low), 0.5 * (pdf(high) + pdf(low))
        z = (x0 - mean) / spread
        _add_slope(out, rise * pdf(z) / spread, z, spread, g)
        out[GG_GIVE] += 2.0 * g * g * rise * pdf(z) / spread
        out[G1G1] = math.inf
        boundary = x0 if high > 0.0 else boundary
    else:
        points = _add_margins(out, probit, mean, spread, give, -math.inf, math.inf)
    out[WRONG] = cdf((boundary - mean) / spread)
    return points


@lean_kernel
def _add_wedge(
    out: Floats, weight: float, z: float, spread: float, x: float, t: float, k: float, give: float, beta: float
) -> None:  # fmt: skip
    """Add one point of the quadrature for V = −t|x| at a finite β to `out`, with this `weight`.

    The argument `x` is x₀ − give · k there. With σ² = give/β and Z± = exp(±βtx) Φ((give · t ± x)/σ), the pull is
    g = tS − k, where

        S = (Z₊ − Z₋)/(Z₊ + Z₋),    S′ = βt(1 − S²) + 2J,    J′ = −J (x/σ² + βtS)
        J = exp(−x²/(2σ²) − β give t²/2) / (σ √(2π) (Z₊ + Z₋))

    If `spread` is 0, the higher derivatives come from these formulas, and otherwise from `_add_slope`. The first way is
    better unless S is narrower than the Gaussian.
    """
    variance, far = give / beta, abs(x)
    sigma, rate = math.sqrt(variance), beta * t
    near, ratio, J, spare = 1.0, 0.0, 0.0, 0.0
    if rate * far < 20.0 and far < give * t + 9.0 * sigma:
        near = cdf((give * t + far) / sigma)
        ratio = math.exp(-2.0 * rate * far) * cdf((give * t - far) / sigma) / near
        J, spare = pdf((give * t + far) / sigma) / (sigma * near * (1.0 + ratio)), math.log(near * (1.0 + ratio))
    S = math.copysign((1.0 - ratio) / (1.0 + ratio), x)
    S1, fall = 4.0 * rate * ratio / (1.0 + ratio) ** 2 + 2.0 * J, x / variance + rate * S
    S2, g = -2.0 * (rate * S * S1 + J * fall), t * S - k
    out[PSI] += weight * (0.5 * give * (t * t - k * k) + t * far - k * x + spare / beta)
    out[G] += weight * g
    out[GG] += weight * g * g
    out[GG_GIVE] += weight * g * t * (S2 / beta + 2.0 * g * S1)
    out[G1G1] += weight * (t * S1) ** 2
    out[COST] -= weight * t * (S * x + give * t + 2.0 * variance * J)
    if spread:
        _add_slope(out, weight * t * S1, z, spread, g)
        return
    out[G1] += weight * t * S1
    out[G2] += weight * t * S2
    out[G3] += weight * 2.0 * t * (J * (fall * fall - 1.0 / variance - rate * S1) - rate * (S1 * S1 + S * S2))
    out[GG1] += weight * 2.0 * g * t * S1
    out[GG2] += weight * 2.0 * t * (t * S1 * S1 + g * S2)


@lean_kernel
def of_wedge(out: Floats, mean: float, spread: float, t: float, k: float, give: float, beta: float) -> int:
    """Write the averages of VQ or Neural Gas into `out`, and return roughly how many points that took.

    Their cost is the wedge V = −t|x|. At β = ∞ the pull is g = t sign(x₀ − give · k) − k, and the averages have closed
    forms. Otherwise they are integrated over z in panels of six points. If the panels run out, ⟨g⟩ becomes NaN.
    """
    mean -= give * k
    if beta == math.inf:
        z = -mean / spread
        right, left = cdf(-z), cdf(z)
        size = mean * (right - left) + 2.0 * spread * pdf(z)
        out[PSI], out[COST] = 0.5 * give * (t * t - k * k) + t * size - k * mean, -t * (size + give * t)
        out[G], out[GG] = t * (right - left) - k, right * (t - k) ** 2 + left * (t + k) ** 2
        _add_slope(out, 2.0 * t * pdf(z) / spread, z, spread, -k)
        out[GG_GIVE], out[G1G1] = 2.0 * k * k * out[G1], math.inf
        return 4
    bend = 1.0 / (beta * t + math.sqrt(beta / give))
    if spread < 1e-7 * bend:
        _add_wedge(out, 1.0, 0.0, 0.0, mean, t, k, give, beta)
        out[GG] += spread**2 * out[G1G1]
        return 2
    z, narrow = -_REACH, spread if spread > bend else 0.0
    for panel in range(_MOST_PANELS):
        if not z < _REACH:
            return 6 * panel
        x = mean + spread * z
        width = min(1.6, (0.9 * bend + (0.3 if x < 0.0 else 0.45) * abs(x)) / spread)
        for i in range(6):
            at = z + 0.5 * width * (1.0 + _NODES[i])
            _add_wedge(out, 0.5 * width * _WEIGHTS[i] * pdf(at), at, narrow, mean + spread * at, t, k, give, beta)
        z += width
    out[G] = math.nan
    return 6 * _MOST_PANELS
