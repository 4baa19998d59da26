"""The parts that the figures of on-line learning share: their axes, and the look of prototypes and runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.marks import best_linear
from lvqdash.figures.names import difference
from lvqdash.figures.parts import Canvas, Figure, PlotAxis, axis, opens, packed, round_range
from lvqdash.figures.section import Cut, boundary_cuts
from lvqdash.figures.text import loss_title, symbols, worded
from lvqdash.figures.theme import DASHES, Theme, class_marker
from lvqdash.scenario.learner import Learner
from lvqdash.tasks.dynamics import DynamicsResult


def time_axis(theme: Theme, learner: Learner, first: float, last: float, log: bool) -> PlotAxis:
    """Return the axis of the learner's time. It begins at `first` if it is logarithmic, and else at 0."""
    title = worded("examples per dimension α", "time α = examples / N")
    if learner.small_eta:
        words = "time × learning rate α̃" if theme.compact else "time × learning rate, α̃ = ηα"
        title = worded(words, "rescaled time α̃ = ηα")
    return axis(theme, title, [first if log else 0, last], log)


def played_figure(canvas: Canvas, title: str, x: PlotAxis, y: PlotAxis, **more: Any) -> Figure:
    """Return a figure against time, in which the player shows its cursor.

    A logarithmic axis has no time 0. Plotly would draw a line from infinitely far left, so those points are left out.
    """
    if x["type"] == "log":
        for trace in canvas.traces:
            trace["x"] = packed(np.where(trace["x"].exact > 0, trace["x"].exact, np.nan))
    return canvas.figure(title, x, y, meta={"cursor": True}, **more)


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


def note_left_out(canvas: Canvas, pins: Sequence[Pin], why: str) -> None:
    """Add a note that names the rules of the pins that a plot cannot show, if there are any."""
    if titles := " and ".join(dict.fromkeys(pin.result.scenario.rule.title for pin in pins)):
        canvas.corner_note(f"Pinned {titles} left out:<br>{why}", align="right")


def run_stroke(theme: Theme, index: int) -> dict[str, Any]:
    """Return the style of one of several runs, which differ in both colour and dashes."""
    return theme.stroke(theme.neutral(index), 2.2, DASHES[index % len(DASHES)])


def add_best_linear_error(canvas: Canvas, result: DynamicsResult) -> None:
    """Add the curve of the best linear decision's error, if the run classifies and that error is known."""
    if result.best_linear_error is not None and result.scenario.rule.supervised:
        best_linear(canvas, result.times, result.best_linear_error)


def errors_axis(canvas: Canvas, learner: Learner, start: float = 0.0) -> PlotAxis:
    """Return an axis for the learner's error, which holds the canvas' traces from the time `start` on."""
    title = loss_title(learner.loss, canvas.theme.compact)
    return axis(canvas.theme, title, round_range(canvas.values(start), least_span=0.01))


def compared_errors(
    canvas: Canvas, title: str, runs: Mapping[str, DynamicsResult], names: Mapping[str, str], log: bool, late: float
) -> Figure:
    """Draw the errors of several runs, whose `names` have the same keys. A click on a curve opens its run.

    The vertical axis takes no account of the first share `late` of the time.
    """
    theme, first = canvas.theme, next(iter(runs.values())).scenario
    for index, (key, run) in enumerate(runs.items()):
        canvas.line(run.times, getattr(run, first.loss), symbols(names[key]), run_stroke(theme, index), **opens(key))
    add_best_linear_error(canvas, max(runs.values(), key=lambda run: run.times.max(initial=0)))
    end = first.end or 1.0
    x = time_axis(theme, first, min(0.1, end / 100), end, log)
    return canvas.figure(title, x, errors_axis(canvas, first, late * end), legend=True)
