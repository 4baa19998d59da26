"""The canvas on which a figure is put together, and its parts.

An axis, a trace or a note is a dict in Plotly's format. Further keyword arguments become keys of that dict.
"""

import base64
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.figures.inputs import Options, Pin
from lvqdash.figures.names import pin_names
from lvqdash.figures.text import format_number
from lvqdash.figures.theme import FONT, Style, Theme, translucent
from lvqdash.kernels import Floats
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.links import MOST_PINS
from lvqdash.theory.plane import Plane

Figure = dict[str, Any]
Trace = dict[str, Any]
PlotAxis = dict[str, Any]
Meta = dict[str, Any]
SILENT: Trace = {"hoverinfo": "skip", "hovertemplate": None}
"""These keys leave a trace without a hover label."""
RUNS = "runs"
"""The legend group of the traces that each stand for one of the runs compared."""


class Packed(dict[str, str]):
    """An array in Plotly's binary form. `exact` keeps all its digits, for an export."""

    exact: Floats
    stands_for: Floats | None = None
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


def filled(colour: str, opacity: float, fill: str = "tozeroy") -> Trace:
    """Return the keys that fill a curve down to zero, or with the `fill` "toself" the area that it encloses."""
    return {"fill": fill, "fillcolor": translucent(colour, opacity)}


def opens(series: str) -> Trace:
    """Return the keys that make a click on a trace open that point on the learning page.

    `web/dialogs/points.py` is told the name `series` and the point.
    """
    return {"meta": {"open": series}}


@dataclass
class Canvas:
    """A figure is drawn on this. It holds all that the figure depends on, apart from its chief result.

    A drawing function takes a result and a canvas. It adds traces, from the back to the front, and notes. Then it calls
    `figure`, which leaves the canvas empty for the next. A method that adds a trace returns the trace's index.

    Attributes:
        beside: Further results, by their role. The roles are `pin1` to `pin6`, `simulation`, the simulation at the
            `chosen` size of a training set, a single `run`, the schedules `given` and `own`, and the theories `hot`,
            `annealed` and `exact`.
        notes: The texts at fixed places on the plot, which Plotly calls annotations.
    """

    theme: Theme = field(default_factory=Theme)
    beside: Mapping[str, Any] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    traces: list[Trace] = field(default_factory=list, init=False)
    notes: list[dict[str, Any]] = field(default_factory=list, init=False)

    def with_beside(self, **results: Any) -> "Canvas":
        """Return an empty canvas like this one, on which these results have these roles."""
        return replace(self, beside={**self.beside, **results})

    def pins(self, scenario: Scenario) -> list[Pin]:
        """Return the pinned results, each named by how it differs from this scenario and from the other pins."""
        pinned = {number: result for number in range(1, MOST_PINS + 1) if (result := self.beside.get(f"pin{number}"))}
        names = pin_names({number: result.scenario for number, result in pinned.items()}, scenario)
        return [Pin(number, names[number], result) for number, result in pinned.items()]

    def plane(self, scenario: Scenario) -> Plane:
        """Return the plane that the options choose among the directions of the scenario's clusters."""
        return Plane(scenario.mixture, self.options.plane(len(scenario.clusters)))

    def add(self, trace: Trace) -> int:
        """Add a trace of any type."""
        self.traces.append(trace)
        return len(self.traces) - 1

    def line(self, x: ArrayLike, y: ArrayLike, name: str, stroke: Style, **more: Any) -> int:
        """Add a curve, whose `name` is markup. A single point would not show as a line, and becomes a dot."""
        return self.add({
            "type": "scatter", "mode": "lines" if np.size(x) != 1 else "markers", "x": packed(x), "y": packed(y),
            "name": name, "line": stroke | {"simplify": False},
            "hovertemplate": "%{fullData.name}<br>%{y:.4~g} at %{x:.4~g}<extra></extra>",
        } | more)  # fmt: skip

    def dots(self, x: ArrayLike, y: ArrayLike, name: str, marker: Style, **more: Any) -> int:
        """Add separate points, whose `name` is markup."""
        return self.add({
            "type": "scatter", "mode": "markers", "x": packed(x), "y": packed(y), "name": name, "marker": marker,
            "hovertemplate": "%{fullData.name}<br>(%{x:.3~f}, %{y:.3~f})<extra></extra>",
        } | more)  # fmt: skip

    def values(self, start: float = -math.inf) -> list[Floats]:
        """Return the y of each trace so far, wherever its x is at least `start`."""
        return [trace["y"].exact[trace["x"].exact >= start] for trace in self.traces]

    def note(self, text: str, x: float = 0.5, y: float = 0.5, **more: Any) -> None:
        """Add a text. By default `x` and `y` are fractions of the plot's area."""
        font = self.theme.font(self.theme.colours.muted, 0.92)
        note = {"text": text, "x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False, "font": font}
        self.notes.append(note | more)

    def corner_note(self, text: str, x: float = 0.99, y: float = 0.99, **more: Any) -> None:
        """Add a text in the top right corner."""
        self.note(text, x, y, xanchor="right", yanchor="top", **more)

    def figure(
        self, title: str, x: PlotAxis, y: PlotAxis, legend: bool = False, meta: Meta | None = None, **more: Any
    ) -> Figure:
        """Return what has been added as a figure between two axes. `meta` holds what the page's scripts need to know.

        The title goes in `meta` too: a page shows it as a heading, and an export draws it. A figure without notes has
        no `annotations`, unless it passes an empty list.
        """
        size, colours = self.theme.type_size, self.theme.colours
        layout = {
            "xaxis": x,
            "yaxis": y,
            "font": {"family": FONT, "size": size, "color": colours.ink},
            "paper_bgcolor": colours.paper,
            "plot_bgcolor": colours.paper,
            "margin": self.theme.margin,
            "showlegend": legend,
            "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "font": {"size": size * 0.92}},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": colours.paper, "font": {"color": colours.ink, "family": FONT}},
            "dragmode": False if self.theme.compact else "zoom",
            "meta": {"title": title} | (meta or {}),
        }
        drawn: Figure = {"data": self.traces, "layout": layout | more}
        if self.notes:
            drawn["layout"]["annotations"] = self.notes
        self.traces, self.notes = [], []
        return drawn


def table_figure(
    canvas: Canvas, title: str, heads: Sequence[str], rows: Sequence[Sequence[str]], widths: Sequence[float]
) -> Figure:
    """Return a table of markup, whose columns have these relative `widths`.

    A page shows it as an HTML table. Plotly's own drawing of it serves an image and a notebook.
    """
    colours, size = canvas.theme.colours, canvas.theme.type_size
    columns = [list(column) for column in zip(*rows, strict=True)]
    look = {"align": "left", "fill": {"color": colours.paper}, "line": {"color": colours.grid}, "height": 3.2 * size}
    header = look | {"values": list(heads), "font": canvas.theme.font(colours.muted, 0.95)}
    cells = look | {"values": columns, "font": {"size": size}}
    canvas.add({"type": "table", "columnwidth": list(widths), "header": header, "cells": cells})
    return canvas.figure(title, {}, {}, margin={"l": 8, "r": 8, "t": 4, "b": 4})


def blank(theme: Theme, title: str, reason: str) -> Figure:
    """Return a figure that stands in for a plot which does not apply, and gives the reason."""
    hidden = {"visible": False, "range": [0, 1]}
    canvas = Canvas(theme)
    canvas.note(reason)
    return canvas.figure(title, hidden, dict(hidden))
