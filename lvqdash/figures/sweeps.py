"""A sweep, as curves or as a map."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lvqdash.figures.marks import best_linear, star
from lvqdash.figures.parts import SILENT, Canvas, Figure, axis, opens, packed, round_range
from lvqdash.figures.sweep_axes import (
    best_point,
    in_shown_units,
    key_name,
    measure_title,
    measure_wording,
    places,
    sweep_axis,
    value_words,
)
from lvqdash.figures.text import format_number, symbols, worded
from lvqdash.figures.theme import DASHES
from lvqdash.kernels import Floats
from lvqdash.status import Status
from lvqdash.tasks.sweep import SweepResult

MOST_CURVES = 6
"""A second axis with more values makes a map."""
_SIGNS = {
    Status.DIVERGED: "triangle-up-open",
    Status.COLLAPSED: "circle-open",
    Status.STOPPED: "square-open",
    Status.UNDECIDED: "diamond-open",
    Status.FAILED: "x-thin",
}
_INERT = SILENT | {"cliponaxis": False}


class _SweepFigure:
    """This draws a sweep, whose first axis runs `across` and whose second, if it has one, is called `up`.

    `values` has the shape [across, up, time], and `statuses` [across, up]. A trace that can be clicked is named by its
    indices along the second axis and the times, which are its `level` and its `column`.
    """

    def __init__(self, result: SweepResult, canvas: Canvas) -> None:
        self.result, self.sweep, self.canvas, self.theme = result, result.sweep, canvas, canvas.theme
        self.across = result.axes[0]
        self.up = result.axes[1] if len(result.axes) > 1 else None
        values = in_shown_units(self.sweep.measure, result.values)
        self.values = values.reshape(len(self.across.values), -1, len(self.sweep.times))
        self.statuses = np.full(self.values.shape[:2], Status.OK, dtype=object)
        self.statuses.flat[: len(result.readings)] = [reading.status for reading in result.readings]
        self.title = measure_title(result, self.theme.compact)
        self.name, self.best = self.title.in_csv, measure_wording(result).best

    def _time_words(self, time: float | None) -> str:
        """Return the words for a time in the unit of the sweep's points."""
        assert time is not None
        return f"{self.sweep.first.time_symbol} = {format_number(time)}"

    def _add_signs(self, x: Floats, y: Floats, statuses: NDArray[Any], colour: str, size: float) -> None:
        """Add a sign at each point whose run did not end well."""
        for status, sign in _SIGNS.items():
            if (chosen := statuses == status).any():
                self.canvas.dots(x[chosen], y[chosen], status.verb, self.theme.marker(colour, size, sign, 1), **_INERT)

    def _best_words(self, value: float, *at: Any) -> str:
        return symbols(f"{self.best}: {format_number(value, 4)} at {', '.join(map(value_words, at))}")

    def map(self) -> Figure:
        assert self.up
        theme, times = self.theme, self.sweep.times
        values = self.values[:, :, -1]
        name = worded(self.title, self.name)
        if len(times) > 1:
            when = self._time_words(times[-1])
            name = worded(f"{self.title} at time {when}", f"{self.name} at {when}")
        x, y = np.meshgrid(places(self.across), places(self.up), indexing="ij")
        title = {"text": name, "side": "right"}
        bar = {"thickness": 0.8 * theme.type_size, "outlinewidth": 0, "ypad": 0, "title": title}
        self.canvas.add({
            "type": "heatmap", "x": packed(x[:, 0]), "y": packed(y[0]), "z": packed(values.T), "name": name,
            "colorscale": "Viridis", "colorbar": bar,
            "hovertemplate": "%{z:.4~g} at (%{x:.3~g}, %{y:.3~g})<extra></extra>",
        } | opens(f"0 {len(times) - 1}"))  # fmt: skip
        self._add_signs(x, y, self.statuses, "#8b93a1", 9)
        if (best := best_point(values, self.best)) is not None:
            i, j = np.unravel_index(best, values.shape)
            words = self._best_words(values[i, j], self.across.values[i], self.up.values[j])
            star(self.canvas, x[i, j], y[i, j], words, **_INERT)
        x_axis, y_axis = (
            sweep_axis(theme, self.sweep.scenario, along, tight=True) | {"showgrid": False} for along in self.sweep.axes
        )
        return self.canvas.figure("Sweep", x_axis, y_axis, legend=True)

    def _curve_name(self, level: int, column: int) -> str:
        if not self.up and self.sweep.times[column] is None:
            return self.title
        words = []
        if self.up:
            symbol = "" if self.up.key == "rule" else f"{key_name(self.sweep.scenario, self.up.key)[1]} = "
            words.append(symbol + value_words(self.up.values[level]))
        if len(self.sweep.times) > 1 or not self.up:
            words.append(self._time_words(self.sweep.times[column]))
        name = symbols(", ".join(words))
        # In a long legend only the first entry says what its symbol stands for.
        is_short = self.values[0].size <= (3 if self.theme.compact else MOST_CURVES)
        if is_short or level == column == 0:
            meaning = key_name(self.sweep.scenario, self.up.key)[0] if self.up else "time"
            return worded(f"{meaning} {name}".strip(), name)
        return name

    def _add_curve(self, level: int, column: int) -> None:
        theme = self.theme
        # With a second axis and several times, the colour tells the one and the dashes the other.
        colour = theme.neutral(level if self.up else column)
        dash = DASHES[(len(self.sweep.times) - 1 - column) % len(DASHES)] if self.up else "solid"
        # Nothing lies between two rules.
        mode, size = ("markers", 9) if self.across.key == "rule" else ("lines+markers", 5)
        look = {"mode": mode, "marker": theme.marker(colour, size, rim=0)} | opens(f"{level} {column}")
        name, stroke = self._curve_name(level, column), theme.stroke(colour, 2.2, dash)
        self.canvas.line(places(self.across), self.values[:, level, column], name, stroke, **look)

    def _add_stars(self, curves: list[Floats]) -> None:
        """Add a star at the best value of each curve, if one value of the measure is better than another."""
        x = places(self.across)
        in_legend = True
        for values in curves:
            if (at := best_point(values, self.best)) is None:
                continue
            is_inside = self.across.key == "rule" or x.min() < x[at] < x.max()
            if len(curves) == 1:
                words = self._best_words(values[at], self.across.values[at])
                star(self.canvas, x[at], values[at], words, **_INERT)
            # Among several curves, a star on a flat stretch would say nothing, and nor would one where the range ends.
            elif is_inside and np.sum(np.abs(values - values[at]) < 2e-6) < 4:
                star(self.canvas, x[at], values[at], self.best, showlegend=in_legend, **_INERT)
                in_legend = False

    def curves(self) -> Figure:
        theme, x = self.theme, places(self.across)
        series = list(np.ndindex(self.values.shape[1:]))
        for level, column in series:
            self._add_curve(level, column)
        curves = [self.values[:, level, column] for level, column in series]
        values = np.concatenate(curves)
        statuses = np.concatenate([self.statuses[:, level] for level, _ in series])
        shown = [values]
        if (best := self.result.best_linear_errors) is not None:
            best_linear(self.canvas, x, best)
            shown.append(best)
        y = axis(theme, self.title, round_range(shown, None if np.any(values < 0) else 0, least_span=2e-3))
        # A point without a value has its sign on the floor.
        heights = np.where(np.isfinite(values), values, np.interp(0.02, [0, 1], y["range"]))
        self._add_signs(np.tile(x, len(curves)), heights, statuses, theme.colours.muted, 10)
        # Nobody chooses the data, so their best value means nothing.
        if not (self.up and self.across.key.startswith(("clusters", "dataset"))):
            self._add_stars(curves)
        return self.canvas.figure("Sweep", sweep_axis(theme, self.sweep.scenario, self.across), y, legend=True)


def sweep_figure(result: SweepResult, canvas: Canvas) -> Figure:
    """Draw a sweep as curves, or as a map if its second axis has more than `MOST_CURVES` values."""
    drawn = _SweepFigure(result, canvas)
    return drawn.map() if drawn.up and len(drawn.up.values) > MOST_CURVES else drawn.curves()
