"""Which classes are got wrong: the error of each, and the confusion matrix."""

import numpy as np

from lvqdash.figures.data.common import (
    blended,
    brief_names,
    judged_rows,
    named_ticks,
    rows_words,
    share_range,
    shortened,
    time_scale,
    timed_figure,
)
from lvqdash.figures.keys import in_lines, key_above
from lvqdash.figures.online.moment import Moment, frames
from lvqdash.figures.parts import Canvas, Figure, PlotAxis, axis, packed
from lvqdash.figures.text import markup, tinted, worded
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.tasks.data import DataResult

CLASS_ERRORS_TITLE = "Error by class"
CONFUSION_TITLE = "Confusion matrix"
_MOST_CURVES = 5
"""More classes than this are shown as bars."""
_MOST_IN_FULL_TYPE = 12
"""The names of more classes than this are set in smaller type."""


def _class_axis(theme: Theme, title: str, names: list[str], is_reversed: bool = False) -> PlotAxis:
    """Return an axis on which the classes stand at 0, 1 and so on."""
    bounds = [-0.5, len(names) - 0.5]
    drawn = axis(theme, title, bounds[::-1] if is_reversed else bounds, **named_ticks(names))
    size = min(1, (_MOST_IN_FULL_TYPE / len(names)) ** 0.5)
    if theme.compact and len(names) > 16:
        drawn |= {key: drawn[key][::2] for key in ("tickvals", "ticktext")}
    return drawn | {"tickfont": theme.font(theme.colours.muted, 0.92 * size)}


def _late_highest(result: DataResult) -> float:
    """Return the highest error of a class after the first instant, whose plunge would flatten the rest."""
    return float(np.nan_to_num(result.class_error[result.times >= 0.05 * result.times[-1]]).max())


def _as_curves(result: DataResult, canvas: Canvas, title: str) -> Figure:
    theme, times = canvas.theme, result.times * time_scale(result, result)
    key = []
    for index, name in enumerate(result.setup.fit.class_titles):
        colour = theme.class_colour(index)
        canvas.line(
            times, result.class_error[:, index], worded(shortened(name, 24), markup(name)), theme.stroke(colour)
        )
        key.append(f"{tinted('━', colour)} {shortened(name)}")
    y = axis(theme, "share misclassified", share_range(1.05 * _late_highest(result)))
    if theme.compact:
        return timed_figure(result, canvas, title, y, margin=key_above(canvas, in_lines(key), theme.margin))
    return timed_figure(result, canvas, title, y, legend=True)


def _as_bars(result: DataResult, canvas: Canvas, title: str) -> Figure:
    """Draw a bar for each class at the `cursor`."""
    theme, names = canvas.theme, result.setup.fit.class_titles
    noun, ticks = brief_names(names, 10)
    in_full, places = list(map(markup, names)), np.arange(len(names))
    now = Moment(result.times, canvas.options.cursor).of(result.class_error)
    canvas.add({
        "type": "bar", "name": "error", "x": packed(places), "y": packed(now), "text": in_full, "textposition": "none",
        "marker": {"color": [theme.class_colour(index) for index in range(len(names))], "cornerradius": 2},
        "hovertemplate": "%{text}<br>%{y:.3~f} misclassified<extra></extra>", "meta": {"names": {"x": in_full}},
    })  # fmt: skip
    y = axis(theme, "share misclassified", [0, share_range(1.05 * _late_highest(result))[1]])
    meta = frames(result.times, [(0, "y", result.class_error)]) | {"named_axes": "x"}
    return canvas.figure(title, _class_axis(theme, worded(noun, "class"), ticks), y, meta=meta, bargap=0.3)


def class_errors(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the share of each class that is misclassified: over time for a few classes, and else at the `cursor`."""
    title = f"{CLASS_ERRORS_TITLE}, on {rows_words(result.scenario, judged_rows(result))}"
    draw = _as_curves if len(result.setup.classes) <= _MOST_CURVES else _as_bars
    return draw(result, canvas, title)


def _shades(counts: Floats) -> Floats:
    """Return a shade from 0 to 1 for the rows that get their own class, and from 0 to −1 for mistakes.

    It grows with their share of the true class, at first quickly, so that a single mistake is seen.
    """
    strengths = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    return np.where(np.eye(len(counts)), strengths, -strengths)


def confusion_matrix(result: DataResult, canvas: Canvas) -> Figure:
    """Draw how many rows of each class are given each class by the first run at its end."""
    theme, counts, names = canvas.theme, result.confusion, result.setup.fit.class_titles
    assert counts is not None
    count, in_full, colours = len(names), list(map(markup, names)), theme.colours
    shades = packed(_shades(counts.astype(float)))
    shades.stands_for = counts.astype(float)
    # On dark paper the cells stay dark enough for light figures.
    fullest = 0.58 if theme.dark else 0.92
    scale = [
        [0, blended(theme.neutral(1), fullest, theme)],
        [0.5, blended(colours.muted, 0.06, theme)],
        [1, blended(colours.accent, fullest, theme)],
    ]
    is_small = count <= _MOST_CURVES
    cells = [[f"{number:,}" if number or is_small else "" for number in row] for row in counts.tolist()]
    said = [[f"{number:,} of {sum(row):,}" for number in row] for row in counts.tolist()]
    gap = 3 if is_small else 1
    canvas.add({
        "type": "heatmap", "name": "rows", "x": packed(np.arange(count)), "y": packed(np.arange(count)), "z": shades,
        "zmin": -1, "zmax": 1, "colorscale": scale, "showscale": False, "xgap": gap, "ygap": gap, "text": cells,
        "texttemplate": "%{text}", "textfont": {"size": 1.25 * theme.type_size} if count <= 3 else {},
        "hovertext": said, "hovertemplate": "true: %{y}<br>given: %{x}<br>%{hovertext} rows<extra></extra>",
        "meta": {"names": {"x": in_full, "y": in_full}},
    })  # fmt: skip
    noun, ticks = brief_names(names, 10 if theme.is_cramped or not is_small else 18)
    x = _class_axis(theme, worded(f"given {noun}", "given class"), ticks) | {"showline": False}
    y = _class_axis(theme, worded(f"true {noun}", "true class"), ticks, is_reversed=True) | {"showline": False}
    title = f"{CONFUSION_TITLE}, {rows_words(result.scenario, judged_rows(result))}"
    return canvas.figure(title, x, y, meta={"named_axes": "xy"}, dragmode=False)
