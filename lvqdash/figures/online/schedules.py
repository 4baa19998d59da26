"""Schedules, and the learning curves that they give."""

from collections.abc import Mapping

import numpy as np

from lvqdash.figures.online.curves import time_axis
from lvqdash.figures.online.several_runs import compared_errors, run_stroke
from lvqdash.figures.parts import Figure, axis, blank, figure, line, opens, round_range
from lvqdash.figures.text import symbols
from lvqdash.figures.theme import Theme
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


def schedules_figure(runs: Mapping[str, DynamicsResult], theme: Theme) -> Figure:
    """The rule's parameter along each run; or η, where there is none or the user's schedule changes only η."""
    if not runs:
        return blank(theme, "Schedules", "Searching…")
    scenario, traces, values = next(iter(runs.values())).scenario, [], []
    parameter = scenario.rule.declaration
    if "own" in runs and "given" in runs and runs["own"].scenario.rule == runs["given"].scenario.rule:
        parameter = None
    for index, (kind, run) in enumerate(runs.items()):
        times = run.scenario.times_until(scenario.end)
        values.append(run.scenario.settings(times)[:, PARAMETER if parameter else ETA])
        traces.append(line(times, values[-1], SCHEDULE_NAMES[kind], run_stroke(theme, index), **opens(kind)))
    title = symbols(f"{parameter.name.lower()} {parameter.symbol}") if parameter else "learning rate η"
    every = np.concatenate(values)
    every = every[np.isfinite(every)] if np.isfinite(every).any() else np.ones(1)
    log = every.min() > 0 and every.max() > 8 * every.min()
    y = axis(theme, title, [every.min() / 1.3, every.max() * 1.3] if log else round_range([every, [0]], floor=0), log)
    return figure(theme, "Schedules", traces, time_axis(theme, scenario, 0, scenario.end, log=False), y, legend=True)
