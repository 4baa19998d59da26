"""The elbow: the loss at the end of training against the number of prototypes."""

import numpy as np

from lvqdash.figures.data.common import rows_words, share_range, size_range
from lvqdash.figures.marks import TRAINING_COLOUR, settings_ring
from lvqdash.figures.parts import Canvas, Figure, PlotAxis, axis, blank, round_range
from lvqdash.figures.sweep_axes import places, sweep_axis
from lvqdash.figures.text import distortion_title, loss_title, markup, seen_loss_title, tinted
from lvqdash.scenario.data import Data
from lvqdash.status import Status
from lvqdash.tasks.sweep import SweepResult

_TITLE = "How many prototypes?"


def has_elbow(result: SweepResult) -> bool:
    """Return whether a sweep is one of training on actual points over numbers of prototypes alone."""
    first, *others = result.axes
    return isinstance(result.scenario, Data) and first.key == "K" and None not in first.values and not others


def _vertical_axis(result: SweepResult, canvas: Canvas) -> PlotAxis:
    """Return the axis of the measure. The first point is usually the highest, so it holds still as others arrive."""
    theme, highest = canvas.theme, 1.04 * float(np.nan_to_num(result.values[:, -1]).max())
    if result.sweep.measure == "distortion":
        return axis(theme, distortion_title(theme.is_cramped), size_range(highest or 1))
    if result.sweep.loss == "error":
        return axis(theme, seen_loss_title("error"), share_range(highest))
    return axis(theme, loss_title(result.sweep.loss, theme.compact), round_range([result.values[:, -1]]))


def elbow_figure(result: SweepResult, canvas: Canvas) -> Figure:
    """Draw the points that have arrived. The one whose K is the first number of the option `marker` has a ring."""
    theme, scenario, marker = canvas.theme, result.scenario, canvas.options.marker
    assert isinstance(scenario, Data)
    order = np.argsort(places(result.axes[0]))
    counts, values = places(result.axes[0])[order], result.values[order, -1]
    statuses = {reading.status for reading in result.readings}
    if result.complete and not np.isfinite(values).any():
        failures = (reading.message for reading in result.readings if reading.status == Status.FAILED)
        return blank(theme, _TITLE, markup(next(failures, "Every run diverges.")))
    rows = "test" if result.sweep.measure != "distortion" and scenario.dataset.test_share else "train"
    colour = theme.colours.ink if rows == "test" else theme.neutral(TRAINING_COLOUR)
    name, known = rows_words(scenario, rows), np.isfinite(values)
    hover = "%{y:.4~g} with K = %{x}<extra></extra>"
    look = {"mode": "lines+markers", "marker": theme.marker(colour, 7, rim=0), "hovertemplate": hover}
    canvas.line(counts[known], values[known], name, theme.stroke(colour, 2.2), cliponaxis=False, **look)
    key = [f"{name} {tinted('━', colour)}"]
    if marker and marker[0] in counts[known]:
        settings_ring(canvas, (marker[0], values[counts == marker[0]][0]), 17)
    if Status.DIVERGED in statuses:
        key.append("runs that diverge are left out")
    canvas.corner_note("<br>".join(key), align="right", name="key")
    x = sweep_axis(theme, scenario, result.axes[0], linear=True)
    return canvas.figure(_TITLE, x, _vertical_axis(result, canvas))
