"""The lowest point of a curve that is known on a grid."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline

from lvqdash.kernels import Floats


def least_value(times: Floats, values: Floats, kinks: Sequence[float]) -> tuple[float, float]:
    """The time and the value. Between the grid's times a spline finds them, unless the curve has a kink nearby."""
    best = int(np.argmin(values))
    around = slice(max(best - 3, 1), best + 4)
    near = times[around]
    if best < 2 or len(near) < 4 or any(near[0] < kink < near[-1] for kink in kinks):
        return float(times[best]), float(values[best])
    spline, left, right = CubicSpline(near, values[around]), times[best - 1], times[min(best + 1, len(times) - 1)]
    turns = [time for time in spline.derivative().roots(extrapolate=False) if left < time < right]
    time = min([times[best], *turns], key=spline)
    return float(time), float(spline(time))
