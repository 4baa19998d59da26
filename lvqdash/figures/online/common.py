"""The parts that the figures of on-line learning share: their axes, and the look of prototypes and runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.marks import best_linear
from lvqdash.figures.names import difference
from lvqdash.figures.notes import Annotation, corner_note
from lvqdash.figures.parts import Figure, PlotAxis, Trace, axis, figure, line, opens, packed, round_range, values_from
from lvqdash.figures.section import Cut, boundary_cuts
from lvqdash.figures.text import LOSSES, symbols
from lvqdash.figures.theme import DASHES, Theme, class_marker
from lvqdash.scenario.learner import Learner
from lvqdash.tasks.dynamics import DynamicsResult


def time_axis(theme: Theme, learner: Learner, first: float, last: float, log: bool) -> PlotAxis:
    """Return the axis of the learner's time. It begins at `first` if it is logarithmic, and else at 0."""
    title = "rescaled time α̃ = ηα" if learner.small_eta else "time α = examples / N"
    return axis(theme, title, [first if log else 0, last], log)


def without_time_zero(traces: Sequence[Trace]) -> list[Trace]:
    """Return the traces without their points at time 0, for a logarithmic axis.

    Plotly would draw a line from infinitely far left, through values that were never computed.
    """
    return [trace | {"x": packed(np.where(trace["x"].exact > 0, trace["x"].exact, np.nan))} for trace in traces]


def prototype_colours(theme: Theme, learner: Learner) -> list[str]:
    """Return a colour for each prototype, which is a shade of its class's colour if the rule uses labels."""
    labels = learner.labels
    if not learner.rule.supervised:
        return [theme.neutral(S) for S in range(len(labels))]
    return [theme.class_colour(learner.classes.index(label), labels[:S].count(label)) for S, label in enumerate(labels)]


def prototype_symbol(learner: Learner, S: int) -> str:
    """Return the symbol of a prototype's marker, which is that of its class if the rule uses labels."""
    return class_marker(learner.classes.index(learner.labels[S])) if learner.rule.supervised else "hexagon"


def boundaries(learner: Learner) -> list[Cut]:
    """Return the boundaries between the classes, or between all the prototypes if the rule uses no labels."""
    return boundary_cuts(learner.labels if learner.rule.supervised else range(len(learner.labels)))


def own_name(learner: Learner, pins: Sequence[Pin], alone: str) -> str:
    """Return the markup that names a run by how it differs from the pins, or `alone` if there are none."""
    return symbols(difference(learner, *(pin.result.scenario for pin in pins))) if pins else alone


def left_out(theme: Theme, pins: Sequence[Pin], why: str) -> list[Annotation]:
    """Return a note that names the rules of the pins that a plot cannot show, if there are any."""
    titles = " and ".join(dict.fromkeys(pin.result.scenario.rule.title for pin in pins))
    return [corner_note(theme, f"Pinned {titles} left out:<br>{why}", align="right")] if pins else []


def run_stroke(theme: Theme, index: int) -> dict[str, Any]:
    """Return the style of one of several runs, which differ in both colour and dashes."""
    return theme.stroke(theme.neutral(index), 2.2, DASHES[index % len(DASHES)])


def best_linear_traces(theme: Theme, result: DynamicsResult) -> list[Trace]:
    """Return the curve of the best linear decision's error, if the run classifies and that error is known."""
    if result.best_linear_error is None or not result.scenario.rule.supervised:
        return []
    return [best_linear(theme, result.times, result.best_linear_error)]


def errors_axis(theme: Theme, learner: Learner, traces: Sequence[Trace], start: float = 0.0) -> PlotAxis:
    """Return an axis for the learner's error, which holds the traces from the time `start` on."""
    return axis(theme, " ".join(LOSSES[learner.loss]), round_range(values_from(start, traces), least_span=0.01))


def compared_errors(
    theme: Theme, title: str, runs: Mapping[str, DynamicsResult], names: Mapping[str, str], log: bool, late: float
) -> Figure:
    """Draw the errors of several runs, whose `names` have the same keys. A click on a curve opens its run.

    The vertical axis takes no account of the first share `late` of the time.
    """
    first = next(iter(runs.values())).scenario
    traces = [
        line(run.times, getattr(run, first.loss), symbols(names[key]), run_stroke(theme, index), **opens(key))
        for index, (key, run) in enumerate(runs.items())
    ]
    traces += best_linear_traces(theme, max(runs.values(), key=lambda run: run.times.max(initial=0)))
    end = first.end or 1.0
    x = time_axis(theme, first, min(0.1, end / 100), end, log)
    return figure(theme, title, traces, x, errors_axis(theme, first, traces, late * end), legend=True)
