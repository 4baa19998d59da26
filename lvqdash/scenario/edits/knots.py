"""Edits of a schedule, point by point."""

from typing import Any

import numpy as np

from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.parameters import LONGEST_TIME, Parameter, Schedule
from lvqdash.schema.values import number, whole_number

MOST_DRAWN = 40
"""Points that can be dragged. A file may have more."""


def _through(times: Any, values: Any) -> Schedule:
    return Schedule.read({"times": times, "values": values})


def _point(given: Any, parameter: Parameter) -> tuple[float, float]:
    if not isinstance(given, (list, tuple)):
        raise invalid("must be a time and a value")
    return number(given[0], 0, LONGEST_TIME), number(given[1], *parameter.limits)


def moved(schedule: Schedule, which: Any, to: Any, parameter: Parameter) -> Schedule:
    index, times, values = whole_number(which, 0, len(schedule.times) - 1), list(schedule.times), list(schedule.values)
    times[index], values[index] = _point(to, parameter)
    return _through(times, values)


def added(schedule: Schedule, where: Any, parameter: Parameter, end: float) -> Schedule:
    """At a point of the plot, or else on the line, in the middle of the longest stretch without one."""
    if len(schedule.times) >= MOST_DRAWN:
        raise ScenarioError(f"a drawn schedule can have at most {MOST_DRAWN} points")
    if where in ("", None):
        bounds = np.clip([0, *schedule.times, end], 0, end)
        time = float(f"{bounds[np.diff(bounds).argmax() :][:2].mean():.4g}")
        value = float(f"{schedule.at(np.array([time]))[0]:.4g}")
    else:
        time, value = _point(where, parameter)
    index = int(np.searchsorted(schedule.times, time, side="right"))
    return _through(np.insert(schedule.times, index, time), np.insert(schedule.values, index, value))


def removed(schedule: Schedule, which: Any, end: float) -> Schedule:
    """By default the point that the line would miss least."""
    if len(schedule.times) == 1:
        raise ScenarioError("only one point is left")
    times = np.union1d(np.linspace(0, end, 100), schedule.times)
    shorter = [
        _through(np.delete(schedule.times, index), np.delete(schedule.values, index))
        for index in (
            range(len(schedule.times)) if which in ("", None) else [whole_number(which, 0, len(schedule.times) - 1)]
        )
    ]
    return min(shorter, key=lambda each: float(np.abs(each.at(times) - schedule.at(times)).sum()))
