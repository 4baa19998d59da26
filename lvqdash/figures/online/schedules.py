"""Schedules, and the learning curves that they give."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from lvqdash.figures.grips import Travel, grip
from lvqdash.figures.online.common import compared_errors, run_stroke, time_axis
from lvqdash.figures.parts import Canvas, Figure, PlotAxis, axis, blank, opens, round_range
from lvqdash.figures.text import symbols
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.scenario.edits.knots import MOST_DRAWN
from lvqdash.scenario.learner import RATE
from lvqdash.schema.parameters import Parameter, Schedule
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.theory.state import ETA, PARAMETER

SCHEDULE_NAMES = {
    "fixed": "best constant",
    "local": "locally optimal",
    "optimised": "best found",
    "own": "yours",
    "given": "as set",
}


def outcomes_figure(runs: Mapping[str, DynamicsResult], canvas: Canvas) -> Figure:
    """Draw the learning curve of each schedule. The keys of `runs` are among those of `SCHEDULE_NAMES`."""
    if not runs:
        return blank(canvas.theme, "Their learning curves", "Searching…")
    return compared_errors(canvas, "Their learning curves", runs, SCHEDULE_NAMES, log=False, late=0.04)


def _knots(schedule: Schedule, parameter: Parameter, end: float, colour: str) -> list[dict[str, Any]]:
    """Return a grip for each knot of the user's schedule. It moves between its neighbours, and makes a jump at one."""
    times = [0.0, *schedule.times, max(end, schedule.times[-1])]
    low, high = parameter.limits
    y = Travel(low=low, high=high, step=10.0 ** math.floor(math.log10(max(schedule.values) / 10 or 0.01)))
    grips = []
    for index, at in enumerate(zip(schedule.times, schedule.values, strict=True)):
        x = Travel(low=times[index], high=times[index + 2], step=end / 50, snaps=[0, end])
        name = f"Point {index + 1} of your schedule"
        grips.append(grip(f"view.knot.{index}", name, at, colour, "knot", ("view.knot.remove", index), x=x, y=y))
    return grips


def _setting_axis(theme: Theme, parameter: Parameter, values: Floats, has_grips: bool) -> PlotAxis:
    """Return the vertical axis. Grips need room beyond the curves, and an axis that keeps its kind while they move."""
    title = symbols(f"{parameter.name.lower()} {parameter.symbol}")
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.ones(1)
    low, high = values.min(), values.max()
    if low > 0 and (has_grips or high > 8 * low):
        room = 2 if has_grips else 1.3
        return axis(theme, title, [low / room, high * room], log=True)
    return axis(theme, title, round_range([1.25 * values if has_grips else values, [0]], floor=0))


def changes_eta(runs: Mapping[str, DynamicsResult]) -> bool:
    """Return whether the user's own schedule is one of η, and not of the rule's parameter."""
    return "own" in runs and "given" in runs and runs["own"].scenario.rule == runs["given"].scenario.rule


def schedules_figure(
    runs: Mapping[str, DynamicsResult], canvas: Canvas, of_eta: bool, kinds: Collection[str], heading: str = "Schedules"
) -> Figure:
    """Draw η or the rule's parameter along the runs of these `kinds`, each in the colour that it has among all."""
    theme = canvas.theme
    if not runs.keys() & set(kinds):
        return blank(theme, heading, "Searching…")
    scenario = next(iter(runs.values())).scenario
    parameter = RATE if of_eta else scenario.rule.declaration or RATE
    meta = {}
    for index, (kind, run) in enumerate(runs.items()):
        if kind not in kinds:
            continue
        times, stroke = run.scenario.times_until(scenario.end), run_stroke(theme, index)
        values = run.scenario.settings(times)[:, ETA if parameter is RATE else PARAMETER]
        canvas.line(times, values, SCHEDULE_NAMES[kind], stroke)
        setting = run.scenario.eta if parameter is RATE else run.scenario.rule.parameter
        # The user edits their own schedule in the plot. A click on any other opens its run.
        if kind != "own" or not isinstance(setting, Schedule):
            canvas.traces[-1] |= opens(kind)
        elif len(setting.times) <= MOST_DRAWN:
            meta = {"grips": _knots(setting, parameter, scenario.end, stroke["color"]), "adds": "view.knot.add"}
    x = time_axis(theme, scenario, 0, scenario.end, log=False)
    y = _setting_axis(theme, parameter, np.concatenate(canvas.values()), bool(meta))
    return canvas.figure(heading, x, y, legend=True, meta=meta)
