"""Axes and traces, from which the figures are put together.

Each is a dict in Plotly's format. Further keyword arguments of these functions become keys of that dict.
"""

import base64
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lvqdash.figures.notes import note
from lvqdash.figures.text import format_number
from lvqdash.figures.theme import FONT, Style, Theme, translucent

Figure = dict[str, Any]
Trace = dict[str, Any]
PlotAxis = dict[str, Any]
SILENT: Trace = {"hoverinfo": "skip", "hovertemplate": None}
"""These keys leave a trace without a hover label."""
RUNS = "runs"
"""The legend group of the traces that each stand for one of the runs compared."""


class Packed(dict[str, str]):
    """An array in Plotly's binary form. `exact` keeps all its digits, for an export."""

    exact: NDArray[np.float64]
    stands_for: NDArray[np.float64] | None = None
    """The true values, if the array is drawn on a scale of its own."""


def packed(values: ArrayLike, dtype: str = "f4") -> Packed:
    """Return numbers in Plotly's binary form, by default in single precision."""
    exact = np.asarray(values, dtype=float)
    spec = Packed(dtype=dtype, bdata=base64.b64encode(exact.clip(-1e38, 1e38).astype("<" + dtype).tobytes()).decode())
    spec.exact = exact
    if exact.ndim > 1:
        spec["shape"] = ",".join(map(str, exact.shape))
    return spec


def round_range(series: Iterable[ArrayLike], floor: float | None = None, least_span: float = 1e-6) -> list[float]:
    """Return a range with round ends around all the values, so that small changes leave an axis where it is.

    The range is at least `least_span` wide before it is cut off below at `floor`.
    """
    values = np.concatenate([np.ravel(part) for part in series] or [np.zeros(1)])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    span = max(high - low, least_span, 1e-6 * abs(high))
    decade = 10 ** math.floor(math.log10(span / 6))
    step = next(size * decade for size in (1, 2, 5, 10) if size * decade >= span / 8)
    middle, reach = (low + high) / 2, 0.54 * span
    low = math.floor((middle - reach) / step) * step
    high = math.ceil((middle + reach) / step) * step
    return [low if floor is None else max(low, floor), high]


def values_from(start: float, traces: Sequence[Trace]) -> list[NDArray[np.float64]]:
    """Return the y of each trace, wherever its x is at least `start`."""
    return [trace["y"].exact[trace["x"].exact >= start] for trace in traces]


def ticks_at(values: list[float]) -> PlotAxis:
    """Return the keys that give an axis its ticks at these values."""
    return {"tickvals": values, "ticktext": list(map(format_number, values))}


def _log_ticks(theme: Theme, low: float, high: float) -> PlotAxis:
    """Return ticks at powers of ten for a long logarithmic axis, and between them too for a short one."""
    decades = math.log10(high / low)
    if decades > 2.3:
        return {"dtick": math.ceil(decades / (3 if theme.compact else 7))}
    digits = [1, 3] if theme.compact else [1, 2, 5]
    if decades < 0.9:
        digits = [1, 2, 3, 4, 6, 8]
    powers = 10.0 ** (math.floor(math.log10(low)) + np.arange(4))
    return ticks_at(np.outer(powers, digits).ravel().tolist())


def axis(theme: Theme, title: str, bounds: Sequence[float], log: bool = False, **more: Any) -> PlotAxis:
    """Return an axis between two `bounds`, which are plain values even if it is logarithmic."""
    colours = theme.colours
    spec = {
        "title": {"text": title, "standoff": 4 if theme.compact else 8, "font": {"size": theme.type_size}},
        "type": "log" if log else "linear",
        "range": [math.log10(end) for end in bounds] if log else list(bounds),
        "gridcolor": colours.grid,
        "linecolor": translucent(colours.muted, 0.5),
        "showline": True,
        "zeroline": False,
        "tickfont": theme.font(colours.muted, 0.92),
        "exponentformat": "power",
        "minexponent": 4,
        "ticklabelstandoff": 3,
    }
    if log:
        spec |= _log_ticks(theme, *bounds)
    return spec | more


def line(x: ArrayLike, y: ArrayLike, name: str, stroke: Style, **more: Any) -> Trace:
    """Return a curve, whose `name` is markup. A single point would not show as a line, and becomes a dot."""
    return {
        "type": "scatter", "mode": "lines" if np.size(x) != 1 else "markers", "x": packed(x), "y": packed(y),
        "name": name, "line": stroke | {"simplify": False},
        "hovertemplate": "%{fullData.name}<br>%{y:.4~g} at %{x:.4~g}<extra></extra>",
    } | more  # fmt: skip


def dots(x: ArrayLike, y: ArrayLike, name: str, marker: Style, **more: Any) -> Trace:
    """Return separate points, whose `name` is markup."""
    return {
        "type": "scatter", "mode": "markers", "x": packed(x), "y": packed(y), "name": name, "marker": marker,
        "hovertemplate": "%{fullData.name}<br>(%{x:.3~f}, %{y:.3~f})<extra></extra>",
    } | more  # fmt: skip


def filled(colour: str, opacity: float, fill: str = "tozeroy") -> Trace:
    """Return the keys that fill a curve down to zero, or with the `fill` "toself" the area that it encloses."""
    return {"fill": fill, "fillcolor": translucent(colour, opacity)}


def opens(series: str) -> Trace:
    """Return the keys that make a click on a trace open that point on the learning page.

    `web/dialogs/points.py` is told the name `series` and the point.
    """
    return {"meta": {"open": series}}


def figure(
    theme: Theme, title: str, traces: Sequence[Trace], x: PlotAxis, y: PlotAxis, *,
    legend: bool = False, meta: dict[str, Any] | None = None, **more: Any,
) -> Figure:  # fmt: skip
    """Return a figure of these traces between two axes. `meta` holds what the page's scripts need to know of it.

    The title goes in `meta` too: a page shows it as a heading, and an export draws it.
    """
    size, colours = theme.type_size, theme.colours
    layout = {
        "xaxis": x,
        "yaxis": y,
        "font": {"family": FONT, "size": size, "color": colours.ink},
        "paper_bgcolor": colours.paper,
        "plot_bgcolor": colours.paper,
        "margin": {"l": size * 4.6, "r": size * 1.2, "t": size * 0.6, "b": size * 3.6},
        "showlegend": legend,
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "font": {"size": size * 0.92}},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": colours.paper, "font": {"color": colours.ink, "family": FONT}},
        "dragmode": False if theme.compact else "zoom",
        "meta": {"title": title} | (meta or {}),
    }
    return {"data": list(traces), "layout": layout | more}


def table_figure(
    theme: Theme, title: str, heads: Sequence[str], rows: Sequence[Sequence[str]], widths: Sequence[float]
) -> Figure:
    """Return a table of markup, whose columns have these relative `widths`.

    A page shows it as an HTML table. Plotly's own drawing of it serves an image and a notebook.
    """
    colours, size = theme.colours, theme.type_size
    columns = [list(column) for column in zip(*rows, strict=True)]
    look = {"align": "left", "fill": {"color": colours.paper}, "line": {"color": colours.grid}, "height": 3.2 * size}
    header = look | {"values": list(heads), "font": theme.font(colours.muted, 0.95)}
    cells = look | {"values": columns, "font": {"size": size}}
    trace = {"type": "table", "columnwidth": list(widths), "header": header, "cells": cells}
    return figure(theme, title, [trace], {}, {}, margin={"l": 8, "r": 8, "t": 4, "b": 4})


def blank(theme: Theme, title: str, reason: str) -> Figure:
    """Return a figure that stands in for a plot which does not apply, and gives the reason."""
    hidden = {"visible": False, "range": [0, 1]}
    return figure(theme, title, [], hidden, dict(hidden), annotations=[note(theme, reason)])
