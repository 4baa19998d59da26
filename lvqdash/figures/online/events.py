"""Upright lines in a learning curve, at the times when the data begin or cease to drift, or change suddenly."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lvqdash.figures.labels import position, upright
from lvqdash.figures.parts import Canvas, PlotAxis
from lvqdash.figures.theme import translucent
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import Schedule

_MOST_EVENTS = 4
"""More lines than this would hide the curves, so then none is drawn."""


def _of_drift(drift: Schedule) -> Iterator[tuple[float, str]]:
    """Yield each time at which the drift leaves 0, reaches 0 or jumps, with the words for that."""
    knots = np.unique(drift.times)
    before, after = drift.at(knots, after=False), drift.at(knots)
    # The drift is linear between two knots, so it is 0 there only if it is 0 at both ends.
    drifts = [before[0] > 0, *(after[:-1] + before[1:] > 0), after[-1] > 0]
    for index, time in enumerate(knots.tolist()):
        if drifts[index] != drifts[index + 1]:
            yield time, "drift stops" if drifts[index] else "drift sets in"
        elif before[index] != after[index]:
            yield time, "drift changes"


def events_of(learner: Learner) -> dict[float, str]:
    """Return the words for what happens to the data, by the time at which it happens."""
    events = dict(_of_drift(learner.drift)) if isinstance(learner.drift, Schedule) else {}
    if learner.priors_change:
        knots = np.array(learner.knots)
        jumps = np.abs(learner.priors(knots) - learner.priors(knots, after=False)).max(axis=1) > 1e-9
        for time in knots[jumps].tolist():
            events[time] = f"{events[time]}, priors switch" if time in events else "priors switch"
    return events


def marked_events(canvas: Canvas, learner: Learner, x: PlotAxis) -> list[dict[str, Any]]:
    """Add a label for each event within the axis of time `x`, and return the lines as shapes for the layout."""
    first, last = x["range"]
    events = {time: words for time, words in events_of(learner).items() if time and first < position(x, time) < last}
    if len(events) > _MOST_EVENTS:
        return []
    for time, words in events.items():
        upright(canvas, words, position(x, time))
    stroke = canvas.theme.stroke(translucent(canvas.theme.colours.muted, 0.6), 1)
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": stroke}
    return [line | {"x0": time, "x1": time} for time in events]
