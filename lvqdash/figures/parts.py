"""Axes, traces and notes, from which the figures are put together."""

import base64
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lvqdash.figures.text import format_number
from lvqdash.figures.theme import FONT, Theme, translucent

Figure = dict[str, Any]
Trace = dict[str, Any]
RUNS = "runs"
"""The legend group of the traces that each stand for one of the runs compared."""


class Packed(dict[str, str]):
    """An array in Plotly's binary form. `exact` keeps all its digits, for an export."""

    exact: NDArray[np.float64]
    stands_for: NDArray[np.float64] | None = None
    """Where the array is drawn on a scale of its own, the true values."""


def packed(values: ArrayLike, dtype: str = "f4") -> Packed:
    exact = np.asarray(values, dtype=float)
    spec = Packed(dtype=dtype, bdata=base64.b64encode(exact.clip(-1e38, 1e38).astype("<" + dtype).tobytes()).decode())
    spec.exact = exact
    if exact.ndim > 1:
        spec["shape"] = ",".join(map(str, exact.shape))
    return spec


def round_range(series: Iterable[ArrayLike], floor: float | None = None, least_span: float = 1e-6) -> list[float]:
    """A range with round ends around all the values, so that small changes leave an axis where it is."""
    values = np.concatenate([np.ravel(part) for part in series] or [np.zeros(1)])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    span = max(high - low, least_span, 1e-6 * abs(high))
    decade = 10 ** math.floor(math.log10(span / 6))
    step = next(size * decade for size in (1, 2, 5, 10) if size * decade >= span / 8)
    middle, reach = (low + high) / 2, 0.54 * span
    low, high = math.floor((middle - reach) / step) * step, math.ceil((middle + reach) / step) * step
    return [low if floor is None else max(low, floor), high]


def axis(theme: Theme, title: str, bounds: Sequence[float], log: bool = False, **more: Any) -> dict[str, Any]:
    colours = theme.colours
    spec: dict[str, Any] = {
        "title": {"text": title, "standoff": 4 if theme.compact else 8, "font": {"size": theme.type_size}},
        "type": "log" if log else "linear",
        "range": [math.log10(end) for end in bounds] if log else list(bounds),
        "gridcolor": colours.grid,
        "linecolor": translucent(colours.muted, 0.5),
        "showline": True,
        "zeroline": False,
        "tickfont": {"color": colours.muted, "size": theme.type_size * 0.92},
        "exponentformat": "power",
        "minexponent": 4,
        "ticklabelstandoff": 3,
    }
    if log:
        decades = math.log10(bounds[1] / bounds[0])
        if decades > 2.3:
            spec["dtick"] = math.ceil(decades / (3 if theme.compact else 7))
        else:
            digits = (1, 2, 3, 4, 6, 8) if decades < 0.9 else (1, 3) if theme.compact else (1, 2, 5)
            ticks = np.outer(10.0 ** (math.floor(spec["range"][0]) + np.arange(4)), digits).ravel().tolist()
            spec |= {"tickvals": ticks, "ticktext": list(map(format_number, ticks))}
    return spec | more


def line(x: ArrayLike, y: ArrayLike, name: str, stroke: dict[str, Any], **more: Any) -> Trace:
    """A curve; `name` is markup. A single point would not show as a line, and becomes a dot."""
    return {
        "type": "scatter", "mode": "lines" if np.size(x) != 1 else "markers", "x": packed(x), "y": packed(y),
        "name": name, "line": stroke | {"simplify": False},
        "hovertemplate": "%{fullData.name}<br>%{y:.4~g} at %{x:.4~g}<extra></extra>",
    } | more  # fmt: skip


def dots(x: ArrayLike, y: ArrayLike, name: str, marker: dict[str, Any], **more: Any) -> Trace:
    return {
        "type": "scatter", "mode": "markers", "x": packed(x), "y": packed(y), "name": name, "marker": marker,
        "hovertemplate": "%{fullData.name}<br>(%{x:.3~f}, %{y:.3~f})<extra></extra>",
    } | more  # fmt: skip


def opens(series: str) -> Trace:
    """For a trace whose points open on the learning page. `web/dialogs/points.py` is told the name and the point."""
    return {"meta": {"open": series}}


def note(theme: Theme, text: str, x: float = 0.5, y: float = 0.5, **more: Any) -> dict[str, Any]:
    """Text on a plot; by default placed as a fraction of the plot's area."""
    font = {"color": theme.colours.muted, "size": theme.type_size * 0.92}
    return {"text": text, "x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False, "font": font} | more


def figure(
    theme: Theme, title: str, traces: Sequence[Trace], x: dict[str, Any], y: dict[str, Any], *,
    legend: bool = False, meta: dict[str, Any] | None = None, **more: Any,
) -> Figure:  # fmt: skip
    """The title goes in `meta`: a page shows it as a heading, and an export draws it."""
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
    """A page shows this as an HTML table; Plotly's own serves an image and a notebook."""
    colours, size, columns = theme.colours, theme.type_size, [list(column) for column in zip(*rows, strict=True)]
    look = {"align": "left", "fill": {"color": colours.paper}, "line": {"color": colours.grid}, "height": 3.2 * size}
    trace = {
        "type": "table", "columnwidth": list(widths),
        "header": look | {"values": list(heads), "font": {"color": colours.muted, "size": 0.95 * size}},
        "cells": look | {"values": columns, "font": {"size": size}},
    }  # fmt: skip
    return figure(theme, title, [trace], {}, {}, margin={"l": 8, "r": 8, "t": 4, "b": 4})


def blank(theme: Theme, title: str, reason: str) -> Figure:
    """In place of a plot that does not apply, a sentence that says why."""
    hidden = {"visible": False, "range": [0, 1]}
    return figure(theme, title, [], hidden, dict(hidden), annotations=[note(theme, reason)])
