"""The normal distribution at many points at once, in loops that the compiler turns into vector instructions.

A call of the C library or a branch would prevent that, so exp and Φ are polynomials here, and where there are two cases
both are computed. They are as accurate as those of `gaussian`, in absolute terms.
"""

import math
from typing import Any

import numpy as np
from numba import float64, int64
from numba.core.cgutils import ir
from numba.extending import intrinsic
from numpy.polynomial import chebyshev
from scipy.special import erfcx

from lvqdash.kernels import Floats, lean_kernel
from lvqdash.theory.averages.gaussian import CERTAIN, OWEN_NODES, OWEN_WEIGHTS

_POWER_OF_TWO = np.array([math.log(2) ** n / math.factorial(n) for n in range(12, -1, -1)])
"""The coefficients of the Taylor series of 2^x, highest power first. They suffice for |x| ≤ 1/2."""
_ROUNDER = 1.5 * 2.0**52 + 1023
"""Adding this to x leaves round(x) in the lowest bits of the sum, with the bias of a float's exponent."""
_MOST_SQUARE = 400.0
"""This cap on the argument of `bell` keeps products of bells clear of the subnormal numbers, which are slow."""
_BEND = 4.0
_STRETCH = 2 * (CERTAIN + _BEND) / CERTAIN


def _tail_polynomial() -> Floats:
    """Return the coefficients of the polynomial P that gives the tail of Φ, highest power first.

    It is fitted so that Φ(−x) exp(x²/2) = 1/2 + w P(_STRETCH · w − 1), with w = x/(x + _BEND), for 0 ≤ x ≤ CERTAIN.
    """
    u = chebyshev.chebpts1(200)
    w = (u + 1) / _STRETCH
    rest = (erfcx(_BEND * w / (1 - w) / math.sqrt(2)) - 1) / 2
    return chebyshev.cheb2poly(chebyshev.chebfit(u, rest / w, 16, w=w))[::-1].astype(np.float64)


_TAIL = _tail_polynomial()


@intrinsic
def _multiply_add(_: object, a: Any, b: Any, c: Any) -> Any:
    """Return a · b + c, in one instruction where the processor has it."""

    def generate(_context: object, builder: Any, _: object, arguments: Any) -> Any:
        double = arguments[0].type
        fused = builder.module.declare_intrinsic("llvm.fmuladd", [double], ir.FunctionType(double, [double] * 3))
        return builder.call(fused, arguments)

    return float64(float64, float64, float64), generate


@intrinsic
def _as_exponent(_: object, x: Any) -> Any:
    """Return the power of two whose exponent field is the lowest bits of x."""

    def generate(context: Any, builder: Any, _: object, arguments: Any) -> Any:
        bits = builder.bitcast(arguments[0], context.get_value_type(int64))
        return builder.bitcast(builder.shl(bits, bits.type(52)), arguments[0].type)

    return float64(float64), generate


@lean_kernel
def bell(square: float) -> float:
    """Return exp(−square/2). It is computed as 2^n · 2^x, with a whole n and |x| ≤ 1/2."""
    power = min(square, _MOST_SQUARE) * (-0.5 / math.log(2.0))
    rounded = power + _ROUNDER
    x, value = power - (rounded - _ROUNDER), _POWER_OF_TWO[0]
    for n in range(1, len(_POWER_OF_TWO)):
        value = _multiply_add(value, x, _POWER_OF_TWO[n])
    return value * _as_exponent(rounded)


@lean_kernel
def cdfs(x: Floats, cdf_x: Floats) -> None:
    """Write Φ(x) into `cdf_x`, from Φ(−|x|) = exp(−x²/2) (1/2 + w P). Both arrays have the shape [point]."""
    for i in range(len(x)):
        size = min(abs(x[i]), CERTAIN)
        w = size / (size + _BEND)
        u, tail = _STRETCH * w - 1.0, _TAIL[0]
        for n in range(1, len(_TAIL)):
            tail = _multiply_add(tail, u, _TAIL[n])
        tail = (0.5 + w * tail) * bell(size * size) * (size < CERTAIN)
        cdf_x[i] = tail if x[i] < 0.0 else 1.0 - tail


@lean_kernel
def add_wedges(h: Floats, k: Floats, rho: Floats, cdf_h: Floats, total: Floats, work: Floats) -> None:
    """Add to `total` one of the two terms of the bivariate distribution function Φ₂(h, k; ρ), at each point.

    The term is Φ(h)/2 − T(h, y/h) − [h < 0 < k]/2, with y = (k − ρh)/√(1 − ρ²) and Owen's T. The other term has h and k
    exchanged, as in `gaussian.bivariate`. It needs h ≠ 0 and |ρ| < 1.

    `cdf_h` holds Φ(h). `work` has the shape [4, point] and is overwritten. All other arrays have the shape [point].
    """
    y, cdf_y, square, slope = work[0], work[1], work[2], work[3]
    for i in range(len(h)):
        y[i] = (k[i] - rho[i] * h[i]) / math.sqrt((1.0 - rho[i]) * (1.0 + rho[i]))
    cdfs(y, cdf_y)
    for i in range(len(h)):
        steep, below = abs(y[i]) > abs(h[i]), h[i] < 0.0
        larger = y[i] if steep else h[i]
        square[i], slope[i] = larger * larger, (-h[i] if steep else y[i]) / larger
        turned = (cdf_h[i] - 0.5) * (cdf_y[i] - 0.5) - (0.25 if below == (y[i] < 0.0) else -0.25)
        total[i] += 0.5 * (cdf_h[i] - (below & (k[i] > 0.0))) + steep * turned
    for n in range(len(OWEN_NODES)):
        node, weight = OWEN_NODES[n], OWEN_WEIGHTS[n] / (2.0 * math.pi)
        for i in range(len(h)):
            stretch = 1.0 + (slope[i] * node) ** 2
            total[i] -= weight * slope[i] / stretch * bell(square[i] * stretch)
