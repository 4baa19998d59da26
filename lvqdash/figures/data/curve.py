"""The errors of real training, beside the theory's."""

from collections.abc import Mapping, Sequence

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.online.curves import TRAINING_COLOUR, deviation_bars, own_name, time_axis, without_time_zero
from lvqdash.figures.online.moment import times_beside
from lvqdash.figures.online.plane import tinted
from lvqdash.figures.parts import RUNS, Figure, Trace, axis, figure, line, note, round_range
from lvqdash.figures.text import LOSSES, symbols
from lvqdash.figures.theme import Theme
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.simulation import spaced


def _of_pins(theme: Theme, result: DataResult, pins: Sequence[Pin], trained: Mapping[int, DataResult]) -> list[Trace]:
    """Each one's theory, and its held-out error where it is trained on the same rows."""
    traces, loss = [], result.scenario.loss
    for pin in pins:
        name, times = symbols(pin.name), times_beside(pin.result, result.learner)
        traces.append(line(times, getattr(pin.result, loss), name, theme.pin_stroke(pin.number), legendgroup=RUNS))
        if real := trained.get(pin.number):
            stroke = theme.pin_stroke(pin.number, theme.colours.ink)
            traces.append(line(real.times, getattr(real, f"test_{loss}"), f"{name}, held-out rows", stroke))
    return traces


def data_curve(
    result: DataResult, theme: Theme, pins: Sequence[Pin], trained: Mapping[int, DataResult], log_time: bool
) -> Figure:
    loss, theory, end, colours = result.scenario.loss, result.theory, result.scenario.end or 1.0, theme.colours
    traces, key = _of_pins(theme, result, pins, trained), list[str]()
    if theory:
        stroke = theme.stroke(colours.accent, 2.8)
        name = own_name(theory.scenario, pins, "theory")
        traces.insert(0, line(theory.times, getattr(theory, loss), name, stroke, legendgroup=RUNS))
        key.append(f"{tinted('━', colours.accent)} theory")
    ends = []
    for rows, words, colour in ("train", "training", theme.neutral(TRAINING_COLOUR)), ("test", "held-out", colours.ink):
        key.append(f"{tinted('━', colour)} {words} rows")
        if len(times := result.times):
            mean = getattr(result, f"{rows}_{loss}")
            if rows == "test":
                spread = getattr(result, f"test_{loss}_uncertainty")
            else:
                spread = getattr(result, f"train_{loss}_std") / result.runs**0.5
            at = spaced(times, 6 if theme.compact else 12, log_time)
            bars = deviation_bars(theme, times[at], mean[at], spread[at], f"mean, {words} rows", colour, "uncertainty")
            traces += [line(times, mean, f"{words} rows", theme.stroke(colour, 1.8)), bars]
            ends += [mean[at] - spread[at], mean[at] + spread[at]]
    first = min(0.1, end / 10)
    # The first instant's plunge would flatten all the rest.
    values = [trace["y"].exact[trace["x"].exact >= (first if log_time else 0.02 * end)] for trace in traces] + ends
    bounds = round_range(values, least_span=0.01)
    if loss == "error":
        # Coarse, so that the axis seldom moves when real training arrives.
        bounds = [0, min(np.ceil(10 * max((each.max(initial=0) for each in values), default=0.4) + 0.2) / 10, 1.02)]
    name, symbol = LOSSES[loss]
    x, y = time_axis(theme, result.learner, first, end, log_time), f"{name.removeprefix('generalisation ')} {symbol}"
    notes = [note(theme, "<br>".join(key), 0.99, 0.99, xanchor="right", yanchor="top", align="left", name="key")]
    traces = without_time_zero(traces) if log_time else traces
    return figure(theme, "Learning curve", traces, x, axis(theme, y, bounds), meta={"cursor": True}, annotations=notes)
