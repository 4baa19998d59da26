"""Schedules, and the learning curves that they give."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from lvqdash.figures.grips import Travel, grip
from lvqdash.figures.online.curves import time_axis
from lvqdash.figures.online.several_runs import compared_errors, run_stroke
from lvqdash.figures.parts import Figure, axis, blank, figure, line, opens, round_range
from lvqdash.figures.text import symbols
from lvqdash.figures.theme import Theme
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


def outcomes_figure(runs: Mapping[str, DynamicsResult], theme: Theme) -> Figure:
    if not runs:
        return blank(theme, "Their learning curves", "Searching…")
    return compared_errors(theme, "Their learning curves", runs, SCHEDULE_NAMES, log=False, late=0.04)


def _knots(schedule: Schedule, parameter: Parameter, end: float, colour: str) -> list[dict[str, Any]]:
    """The grips of the user's schedule. Two knots at one time make a jump."""
    times, (low, high) = [0.0, *schedule.times, max(end, schedule.times[-1])], parameter.limits
    value_step = 10.0 ** math.floor(math.log10(max(schedule.values) / 10 or 0.01))
    return [
        grip(
            f"view.knot.{index}", f"Point {index + 1} of your schedule", (time, value), colour, "knot",
            ("view.knot.remove", index), y=Travel(low=low, high=high, step=value_step),
            x=Travel(low=times[index], high=times[index + 2], step=end / 50, snaps=[0, end]),
        )
        for index, (time, value) in enumerate(zip(schedule.times, schedule.values, strict=True))
    ]  # fmt: skip


def changes_eta(runs: Mapping[str, DynamicsResult]) -> bool:
    """Return whether the user's own schedule is one of η, and not of the rule's parameter."""
    return "own" in runs and "given" in runs and runs["own"].scenario.rule == runs["given"].scenario.rule


def schedules_figure(
    runs: Mapping[str, DynamicsResult], theme: Theme, of_eta: bool, kinds: Collection[str], heading: str = "Schedules"
) -> Figure:
    """Draw η or the rule's parameter along the runs of these `kinds`, each in the colour that it has among all."""
    if not runs.keys() & set(kinds):
        return blank(theme, heading, "Searching…")
    scenario, traces, values, meta = next(iter(runs.values())).scenario, [], [], {}
    parameter = RATE if of_eta else scenario.rule.declaration or RATE
    for index, (kind, run) in enumerate(runs.items()):
        if kind not in kinds:
            continue
        times, stroke = run.scenario.times_until(scenario.end), run_stroke(theme, index)
        values.append(run.scenario.settings(times)[:, ETA if parameter is RATE else PARAMETER])
        setting = run.scenario.eta if parameter is RATE else run.scenario.rule.parameter
        is_drawn = kind == "own" and isinstance(setting, Schedule)
        traces.append(line(times, values[-1], SCHEDULE_NAMES[kind], stroke, **({} if is_drawn else opens(kind))))
        if is_drawn and isinstance(setting, Schedule) and len(setting.times) <= MOST_DRAWN:
            meta = {"grips": _knots(setting, parameter, scenario.end, stroke["color"]), "adds": "view.knot.add"}
    title = symbols(f"{parameter.name.lower()} {parameter.symbol}")
    every = np.concatenate(values)
    every = every[np.isfinite(every)] if np.isfinite(every).any() else np.ones(1)
    # A grip needs room beyond the curves, and an axis that keeps its kind while it moves.
    log, room = every.min() > 0 and (bool(meta) or every.max() > 8 * every.min()), 2 if meta else 1.3
    bounds = [every.min() / room, every.max() * room] if log else round_range([every * (1 + bool(meta) / 4), [0]], 0)
    x = time_axis(theme, scenario, 0, scenario.end, log=False)
    return figure(theme, heading, traces, x, axis(theme, title, bounds, log), legend=True, meta=meta)
