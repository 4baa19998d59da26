"""The limit of an error curve, extrapolated from its end.

A limit is a pair of the value and an uncertainty that covers the extrapolation. It is None if the curve does not behave
as the function assumes.
"""

import numpy as np
from scipy.interpolate import PchipInterpolator

from lvqdash.kernels import Floats

ACCURACY = 1e-6
"""The accuracy that is assumed of a computed error."""


def _aitken(samples: Floats) -> tuple[float, float] | None:
    """Return the limit of four values whose steps shrink by a steady factor, by Aitken's method."""
    steps = np.diff(samples)
    if np.abs(steps[1:]).max() < 2 * ACCURACY:
        return float(samples[-1]), 4 * ACCURACY
    ratios = steps[1:] / np.where(steps[:-1] == 0, 1e-300, steps[:-1])
    if np.abs(ratios).max() > 0.9:
        return None
    earlier, limit = samples[2:] + steps[1:] * ratios / (1 - ratios)
    return float(np.clip(limit, 0, 1)), float(abs(limit - samples[-1]) + abs(limit - earlier) + ACCURACY)


def limit_in_size(sizes: Floats, errors: Floats) -> tuple[float, float] | None:
    """Return the limit of an error that approaches it as a power of the prototypes' size."""
    rising = len(sizes) - int(np.argmin(np.append(np.diff(sizes)[::-1] > 0, False))) - 1
    logs, errors = np.log(sizes[rising:]), errors[rising:]
    return _aitken(np.interp(logs[-1] - min((logs[-1] - logs[0]) / 4, 1.0) * np.arange(3, -1, -1), logs, errors))


def limit_in_time(times: Floats, errors: Floats) -> tuple[float, float] | None:
    """Return the limit of an error that has stood still for two decades, or moved one way and ever less for three."""
    spread = float(np.ptp(errors[times >= times[-1] / 100]))
    if spread < 5 * ACCURACY:
        return float(errors[-1]), 3 * spread + ACCURACY
    logs, first = np.unique(np.log10(times[times > 0]), return_index=True)
    samples = PchipInterpolator(logs, errors[times > 0][first])(logs[-1] - np.arange(3, -1, -1))
    steps = np.diff(samples)
    return _aitken(samples) if np.all(steps * steps[0] > 0) and spread < 1.1 * abs(steps[1:].sum()) else None


def swings(times: Floats, errors: Floats) -> tuple[float, float] | None:
    """Return the least and the largest late value of an error that goes up and down to the end, or else None."""
    late = errors[times >= times[-1] / 5]
    turns = np.count_nonzero(np.diff(np.sign(np.diff(late))))
    return (float(late.min()), float(late.max())) if turns >= 5 and np.ptp(late) > 1e-3 else None
