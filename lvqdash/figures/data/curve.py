"""The errors of real training, beside the theory's."""

from collections.abc import Mapping

import numpy as np

from lvqdash.figures.marks import TRAINING_COLOUR, deviation_bars
from lvqdash.figures.online.common import own_name, played_figure, time_axis
from lvqdash.figures.online.moment import times_beside
from lvqdash.figures.parts import RUNS, Canvas, Figure, axis, round_range
from lvqdash.figures.text import seen_loss_title, symbols, tinted
from lvqdash.kernels import Floats
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.simulation import spaced


def _measured(result: DataResult, rows: str) -> tuple[Floats, Floats]:
    """Return the mean error on the "train" or the "test" rows at each time, and its standard error."""
    name = f"{rows}_{result.scenario.loss}"
    if rows == "test":
        return getattr(result, name), getattr(result, f"{name}_uncertainty")
    return getattr(result, name), getattr(result, f"{name}_std") / result.runs**0.5


def data_curve(result: DataResult, canvas: Canvas, trained: Mapping[str, DataResult]) -> Figure:
    """Draw the errors on the training rows and the held-out rows, beside the theory of this run and of each pin.

    `trained` holds, by their roles, the pins that were trained on the same rows. These show their held-out error too.
    """
    theme, pins, log_time = canvas.theme, canvas.pins(result.learner), canvas.options.log_time
    loss, times, colours = result.scenario.loss, result.times, theme.colours
    key, bar_ends = [], []
    if theory := result.theory:
        name, stroke = own_name(theory.scenario, pins, "theory"), theme.stroke(colours.accent, 2.8)
        canvas.line(theory.times, getattr(theory, loss), name, stroke, legendgroup=RUNS)
        key.append(f"{tinted('━', colours.accent)} theory")
    for pin in pins:
        name, stroke = symbols(pin.name), theme.pin_stroke(pin.number)
        canvas.line(times_beside(pin.result, result.learner), getattr(pin.result, loss), name, stroke, legendgroup=RUNS)
        if real := trained.get(f"pin{pin.number}"):
            stroke = theme.pin_stroke(pin.number, colours.ink)
            canvas.line(real.times, getattr(real, f"test_{loss}"), f"{name}, held-out rows", stroke)
    for rows, name, colour in (
        ("train", "training rows", theme.neutral(TRAINING_COLOUR)),
        ("test", "held-out rows", colours.ink),
    ):
        key.append(f"{tinted('━', colour)} {name}")
        if len(times):
            mean, spread = _measured(result, rows)
            at = spaced(times, 6 if theme.compact else 12, log_time)
            canvas.line(times, mean, name, theme.stroke(colour, 1.8))
            bar_ends += deviation_bars(canvas, times[at], mean[at], spread[at], f"mean, {name}", colour, "uncertainty")
    end = result.scenario.end or 1.0
    first = min(0.1, end / 10)
    # The first instant's plunge would flatten all the rest.
    values = canvas.values(first if log_time else 0.02 * end) + bar_ends
    bounds = round_range(values, least_span=0.01)
    if loss == "error":
        # The steps are coarse, so that the axis seldom moves when real training arrives.
        highest = max((each.max(initial=0) for each in values), default=0.4)
        bounds = [0, min(np.ceil(10 * highest + 0.2) / 10, 1.02)]
    x = time_axis(theme, result.learner, first, end, log_time)
    y = axis(theme, seen_loss_title(loss, theme.compact), bounds)
    canvas.corner_note("<br>".join(key), align="left", name="key")
    return played_figure(canvas, "Learning curve", x, y)
