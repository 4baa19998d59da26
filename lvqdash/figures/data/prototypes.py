"""The prototypes of one real run in the table's own terms: as images, or as values of its columns."""

import numpy as np

from lvqdash.figures.online.common import prototype_colours, prototype_symbol
from lvqdash.figures.online.moment import Moment, frames
from lvqdash.figures.parts import SILENT, Canvas, Figure, PlotAxis, axis, blank, packed, round_range
from lvqdash.figures.text import markup, prototype_name, worded
from lvqdash.scenario.learner import Learner
from lvqdash.tasks.data import DataResult

_TITLE = "The prototypes"
_MOST_COLUMNS = 13
_GAP = 2
"""The number of pixels between two rows of images."""


def _name(learner: Learner, S: int) -> str:
    return f"{prototype_name(S)}: {markup(learner.labels[S])}" if learner.rule.supervised else prototype_name(S)


def _images(result: DataResult, canvas: Canvas, now: Moment, height: int, width: int) -> Figure:
    """Draw the prototypes as framed images. They are laid out on one heat map, the `sheet`, whose gaps are NaN."""
    theme = canvas.theme
    count, K, _ = result.values.shape
    pixels = np.full((count, K, height * width), np.nan)
    pixels[:, :, result.used] = result.values
    across = 1 if K < 4 else 2
    corners = [(S // across * (height + _GAP), S % across * (width + 1)) for S in range(K)]
    sheet = np.full((count, corners[-1][0] + height, across * (width + 1) - 1), np.nan)
    for S, colour in enumerate(prototype_colours(theme, result.learner)):
        top, left = corners[S]
        sheet[:, top : top + height, left : left + width] = pixels[:, S].reshape(count, height, width)
        x = left - 0.5 + width * np.array([0, 1, 1, 0, 0])
        y = top - 0.5 + height * np.array([0, 0, 1, 1, 0])
        name = _name(result.learner, S)
        canvas.line(x, -y, name, theme.stroke(colour, 2.2), **SILENT)
        place = {"xref": "x", "yref": "y", "xanchor": "left", "yanchor": "bottom", "name": "key"}
        canvas.note(name, left - 0.5, 0.5 - top, **place)
    rows, columns = sheet.shape[1:]
    colours = theme.colours
    canvas.traces.insert(0, {
        "type": "heatmap", "name": "pixels", "x": packed(np.arange(columns)), "y": packed(-np.arange(rows)),
        "z": packed(now.of(sheet)), "zmin": 0, "zmax": 16, "colorscale": [[0, colours.paper], [1, colours.ink]],
        "showscale": False, "hoverongaps": False, "hovertemplate": "ink: %{z:.1f} of 16<extra></extra>",
    })  # fmt: skip
    hidden: PlotAxis = {"visible": False, "fixedrange": True}
    x_axis = axis(theme, "x", [-0.8, columns - 0.2], **hidden)
    y_axis = axis(theme, "y", [0.2 - rows, 0.5 + _GAP], scaleanchor="x", **hidden)
    meta, margin = frames(result.path_times, [(0, "z", sheet)]), dict.fromkeys("lrtb", 4)
    return canvas.figure(_TITLE, x_axis, y_axis, meta=meta, margin=margin)


def _columns(result: DataResult, canvas: Canvas, now: Moment) -> Figure:
    """Draw the prototypes' standard scores in the columns in which they end furthest apart, in the table's order."""
    theme = canvas.theme
    learner = result.learner
    spreads = np.ptp(result.standardised[-1], axis=0)
    shown = sorted(np.argsort(-spreads, kind="stable")[:_MOST_COLUMNS].tolist())
    names = [result.columns[index] for index in shown]
    heights = np.arange(len(shown))[::-1]
    moving = []
    for S, colour in enumerate(prototype_colours(theme, learner)):
        x, values = result.standardised[:, S, shown], result.values[:, S, shown]
        marker = theme.marker(colour, 10, prototype_symbol(learner, S), 1)
        hover = {"customdata": packed(now.of(values)), "hovertext": list(map(markup, names))}
        template = "%{fullData.name}<br>%{hovertext} = %{customdata:.4~g}<extra></extra>"
        canvas.dots(now.of(x), heights, _name(learner, S), marker, hovertemplate=template, **hover)
        moving += [(S, "x", x), (S, "customdata", values)]
    reach = round_range([np.abs(result.standardised[:, :, shown]), [0]], least_span=0.1)[1]
    look: PlotAxis = {"zeroline": True, "zerolinecolor": theme.colours.muted, "tickangle": 0, "showgrid": False}
    # The columns' names may leave little width, so the full title takes two lines.
    words = "deviations from mean" if theme.compact else "standard deviations<br>from the mean"
    x_axis = axis(theme, worded(words, "standard score"), [-reach, reach], automargin=True, **look)
    ticks = [markup(name if len(name) <= 16 else f"{name[:9]}…{name[-6:]}") for name in names]
    y_axis = axis(theme, "", [-0.5, len(shown) - 0.5], tickvals=heights.tolist(), ticktext=ticks, automargin=True)
    title = f"{_TITLE}: {len(shown)} of {result.N:,} columns" if len(shown) < result.N else _TITLE
    return canvas.figure(title, x_axis, y_axis, legend=True, meta=frames(result.path_times, moving))


def data_prototypes(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the prototypes at the `cursor`, as images if the table's rows are images."""
    if not len(result.path_times):
        return blank(canvas.theme, _TITLE, "Diverged" if result.complete else "Training…")
    now = Moment(result.path_times, canvas.options.cursor)
    return _images(result, canvas, now, *result.image) if result.image else _columns(result, canvas, now)
