"""Edits of a schedule, point by point."""

from typing import Any

import numpy as np

from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.parameters import LONGEST_TIME, Parameter, Schedule
from lvqdash.schema.values import number, whole_number

MOST_DRAWN = 40
"""The most points that can be dragged. A schedule from a file may have more."""


def _through(times: Any, values: Any) -> Schedule:
    return Schedule.read({"times": times, "values": values})


def _point(given: Any, parameter: Parameter) -> tuple[float, float]:
    if not isinstance(given, (list, tuple)):
        raise invalid("must be a time and a value")
    return number(given[0], 0, LONGEST_TIME), number(given[1], *parameter.limits)


def moved(schedule: Schedule, which: Any, to: Any, parameter: Parameter) -> Schedule:
    """Return the schedule with the point of the index `which` moved `to` a pair of a time and a value."""
    index = whole_number(which, 0, len(schedule.times) - 1)
    times, values = list(schedule.times), list(schedule.values)
    times[index], values[index] = _point(to, parameter)
    return _through(times, values)


def added(schedule: Schedule, where: Any, parameter: Parameter, end: float) -> Schedule:
    """Return the schedule with a further point at `where`, a time and a value.

    If that is empty, the point lies on the line, in the middle of the longest stretch without one, up to the time
    `end`.
    """
    if len(schedule.times) >= MOST_DRAWN:
        raise ScenarioError(f"a drawn schedule can have at most {MOST_DRAWN} points")
    if where in ("", None):
        bounds = np.clip([0, *schedule.times, end], 0, end)
        longest = np.diff(bounds).argmax()
        time = float(f"{bounds[longest : longest + 2].mean():.4g}")
        value = float(f"{schedule.at(np.array([time]))[0]:.4g}")
    else:
        time, value = _point(where, parameter)
    index = int(np.searchsorted(schedule.times, time, side="right"))
    return _through(np.insert(schedule.times, index, time), np.insert(schedule.values, index, value))


def removed(schedule: Schedule, which: Any, end: float) -> Schedule:
    """Return the schedule without the point of the index `which`, or else the one that the line would miss least."""
    if len(schedule.times) == 1:
        raise ScenarioError("only one point is left")
    times = np.union1d(np.linspace(0, end, 100), schedule.times)
    count = len(schedule.times)
    candidates = range(count) if which in ("", None) else [whole_number(which, 0, count - 1)]
    shorter = [_through(np.delete(schedule.times, index), np.delete(schedule.values, index)) for index in candidates]
    return min(shorter, key=lambda each: float(np.abs(each.at(times) - schedule.at(times)).sum()))
