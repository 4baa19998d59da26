"""The prototypes of one real run in the table's own terms: as images, or as values of its columns."""

from typing import Any

import numpy as np

from lvqdash.figures.online.curves import prototype_colour
from lvqdash.figures.online.moment import Moment, frames
from lvqdash.figures.online.plane import prototype_symbol
from lvqdash.figures.parts import Figure, axis, blank, dots, figure, line, note, packed, round_range
from lvqdash.figures.plane import SILENT
from lvqdash.figures.text import markup, subscript
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.tasks.data import DataResult

_TITLE = "The prototypes"
_MOST_COLUMNS = 13
_GAP = 2
"""Between images, in pixels."""


def _name(result: DataResult, S: int) -> str:
    learner = result.learner
    return f"w{subscript(S)}" + f": {markup(learner.labels[S])}" * learner.rule.supervised


def _images(result: DataResult, theme: Theme, now: Moment, height: int, width: int) -> Figure:
    """In one heat map, whose gaps are NaN."""
    (count, K, _), colours = result.values.shape, theme.colours
    across, pixels = 1 if K < 4 else 2, np.full((count, K, height * width), np.nan)
    pixels[:, :, result.used] = result.values
    corners = [(S // across * (height + _GAP), S % across * (width + 1)) for S in range(K)]
    sheet = np.full((count, corners[-1][0] + height, across * (width + 1) - 1), np.nan)
    traces, notes = [], []
    for S, (top, left) in enumerate(corners):
        sheet[:, top : top + height, left : left + width] = pixels[:, S].reshape(count, height, width)
        x, y = left - 0.5 + width * np.array([0, 1, 1, 0, 0]), top - 0.5 + height * np.array([0, 0, 1, 1, 0])
        stroke = theme.stroke(prototype_colour(theme, result.learner, S), 2.2)
        traces.append(line(x, -y, _name(result, S), stroke, **SILENT))
        place = {"xref": "x", "yref": "y", "xanchor": "left", "yanchor": "bottom", "name": "key"}
        notes.append(note(theme, _name(result, S), left - 0.5, 0.5 - top, **place))
    rows, columns = sheet.shape[1:]
    image = {
        "type": "heatmap", "name": "pixels", "x": packed(np.arange(columns)), "y": packed(-np.arange(rows)),
        "z": packed(now.of(sheet)), "zmin": 0, "zmax": 16, "colorscale": [[0, colours.paper], [1, colours.ink]],
        "showscale": False, "hoverongaps": False, "hovertemplate": "ink: %{z:.1f} of 16<extra></extra>",
    }  # fmt: skip
    hidden: dict[str, Any] = {"visible": False, "fixedrange": True}
    x_axis = axis(theme, "x", [-0.8, columns - 0.2], **hidden)
    y_axis = axis(theme, "y", [0.2 - rows, 0.5 + _GAP], scaleanchor="x", **hidden)
    meta, margin = frames(result.path_times, [(0, "z", sheet)]), dict.fromkeys("lrtb", 4)
    return figure(theme, _TITLE, [image, *traces], x_axis, y_axis, meta=meta, margin=margin, annotations=notes)


def _telling(values: Floats, most: int) -> list[int]:
    """The columns in which the prototypes end furthest apart, in the table's order."""
    return sorted(np.argsort(-np.ptp(values[-1], axis=0), kind="stable")[:most].tolist())


def _columns(result: DataResult, theme: Theme, now: Moment) -> Figure:
    shown = _telling(result.standardised, _MOST_COLUMNS)
    names, places, learner = [result.columns[index] for index in shown], np.arange(len(shown))[::-1], result.learner
    traces, moving = [], list[tuple[int, str, Floats]]()
    for S in range(len(learner.labels)):
        x, values = result.standardised[:, S, shown], result.values[:, S, shown]
        marker = theme.marker(prototype_colour(theme, learner, S), 10, prototype_symbol(learner, S), 1)
        hover = {"customdata": packed(now.of(values)), "hovertext": list(map(markup, names))}
        template = "%{fullData.name}<br>%{hovertext} = %{customdata:.4~g}<extra></extra>"
        traces.append(dots(now.of(x), places, _name(result, S), marker, hovertemplate=template, **hover))
        moving += [(S, "x", x), (S, "customdata", values)]
    reach = round_range([np.abs(result.standardised[:, :, shown]), [0]], least_span=0.1)[1]
    x_axis = axis(
        theme, "standard score", [-reach, reach], zeroline=True, zerolinecolor=theme.colours.muted, tickangle=0
    )
    ticks = [markup(name if len(name) <= 16 else f"{name[:9]}…{name[-6:]}") for name in names]
    y_axis = axis(theme, "", [-0.5, len(shown) - 0.5], tickvals=places.tolist(), ticktext=ticks, automargin=True)
    title = _TITLE + f": {len(shown)} of {result.N:,} columns" * (len(shown) < result.N)
    meta = frames(result.path_times, moving)
    return figure(theme, title, traces, x_axis | {"showgrid": False}, y_axis, legend=True, meta=meta)


def data_prototypes(result: DataResult, theme: Theme, cursor: float | None) -> Figure:
    if not len(result.path_times):
        return blank(theme, _TITLE, "Diverged" if result.complete else "Training…")
    now = Moment(result.path_times, cursor)
    return _images(result, theme, now, *result.image) if result.image else _columns(result, theme, now)
