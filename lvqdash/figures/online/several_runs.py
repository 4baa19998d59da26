"""What the plots of several runs' errors share."""

from collections.abc import Mapping, Sequence
from typing import Any

from lvqdash.figures.online.curves import time_axis
from lvqdash.figures.parts import Figure, Trace, axis, figure, line, opens, round_range
from lvqdash.figures.text import LOSSES, symbols
from lvqdash.figures.theme import DASHES, Theme
from lvqdash.scenario.learner import Learner
from lvqdash.tasks.dynamics import DynamicsResult


def run_stroke(theme: Theme, index: int) -> dict[str, Any]:
    return theme.stroke(theme.neutral(index), 2.2, DASHES[index % len(DASHES)])


def best_linear_traces(theme: Theme, result: DynamicsResult) -> list[Trace]:
    if result.best_linear_error is None or not result.scenario.rule.supervised:
        return []
    stroke = theme.stroke(theme.colours.muted, 1.5, "dot")
    return [line(result.times, result.best_linear_error, "best linear decision", stroke)]


def errors_axis(theme: Theme, learner: Learner, traces: Sequence[Trace], late: float = 0.0) -> dict[str, Any]:
    """Around the traces' values from a time on."""
    values = [trace["y"].exact[trace["x"].exact >= late] for trace in traces]
    return axis(theme, " ".join(LOSSES[learner.loss]), round_range(values, least_span=0.01))


def compared_errors(
    theme: Theme, title: str, runs: Mapping[str, DynamicsResult], names: Mapping[str, str], log: bool, late: float
) -> Figure:
    """A click on a curve opens the run of that key."""
    first = next(iter(runs.values())).scenario
    traces = [
        line(run.times, getattr(run, first.loss), symbols(names[key]), run_stroke(theme, index), **opens(key))
        for index, (key, run) in enumerate(runs.items())
    ]
    traces += best_linear_traces(theme, max(runs.values(), key=lambda run: run.times.max(initial=0)))
    end = first.end or 1.0
    x = time_axis(theme, first, min(0.1, end / 100), end, log)
    return figure(theme, title, traces, x, errors_axis(theme, first, traces, late * end), legend=True)
