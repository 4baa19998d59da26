"""Moments in a run. Its own times bracket a moment, and only that short piece is solved again, in finer steps."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Timed
from lvqdash.solvers.online.stepwise import errors_of, zoomed
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.state import summed

_FINER = 16
"""The number of steps into which a zoom cuts one step."""


def parted_gap(scenario: Timed) -> float:
    """Return the difference in some R at which like prototypes have parted, which is a fifth of the largest ℓ."""
    return 0.2 * float(scenario.mixture.ell.max())


def plateau_length(replay: Replay, scenario: Timed, run: Trajectory) -> float | None:
    """Return the time at which two like prototypes first differ by a fifth of ℓ in some R, or None if none do."""
    enough = parted_gap(scenario)

    def excess(run: Trajectory) -> Floats:
        R = summed(run.states, len(scenario.labels), len(scenario.clusters)).R
        return np.max([np.abs(R[:, S] - R[:, T]).max(axis=1) for S, T in scenario.like_prototypes], axis=0) - enough

    def first_beyond(run: Trajectory) -> int:
        return int(np.argmax(excess(run) >= 0)) or len(run.times) - 1

    if not enough or excess(run).max() < 0:
        return None
    if excess(run)[0] >= 0:
        return 0.0
    for _ in range(3):
        after = first_beyond(run)
        run = zoomed(replay, scenario, run, after - 1, after, _FINER)
    step = run.at(first_beyond(run) + np.array([-1, 0]))
    return float(np.interp(0, excess(step), step.times))


def _least_value(times: Floats, values: Floats, kinks: Sequence[float]) -> tuple[float, float]:
    """Return the time and the value of a curve's lowest point, by a spline unless the curve has a kink nearby."""
    best = int(np.argmin(values))
    around = slice(max(best - 3, 1), best + 4)
    near = times[around]
    if best < 2 or len(near) < 4 or any(near[0] < kink < near[-1] for kink in kinks):
        return float(times[best]), float(values[best])
    spline, left, right = CubicSpline(near, values[around]), times[best - 1], times[min(best + 1, len(times) - 1)]
    turns = [time for time in spline.derivative().roots(extrapolate=False) if left < time < right]
    time = min([times[best], *turns], key=spline)
    return float(time), float(spline(time))


def least_over_time(replay: Replay, scenario: Timed, run: Trajectory, loss: str) -> tuple[float, float]:
    """Return the time at which the error named `loss` is least, and its value then."""
    for _ in range(2):
        best = int(np.argmin(getattr(errors_of(run, scenario), loss)))
        run = zoomed(replay, scenario, run, max(best - 1, 0), min(best + 1, len(run.times) - 1), _FINER)
    return _least_value(run.times, getattr(errors_of(run, scenario), loss), scenario.knots)
