"""A sweep, as curves or as a map."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lvqdash.figures.parts import Figure, Trace, axis, dots, figure, line, opens, packed, round_range
from lvqdash.figures.sweep_axes import in_shown_units, key_name, measure_name, places, sweep_axis, value_words
from lvqdash.figures.text import format_number, symbols
from lvqdash.figures.theme import DASHES, Theme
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
_INERT: dict[str, Any] = {"hoverinfo": "skip", "hovertemplate": None, "cliponaxis": False}


class _SweepFigure:
    """Its arrays are [across, up, time]. A clicked trace is named by its place in the last two."""

    def __init__(self, result: SweepResult, theme: Theme) -> None:
        self.sweep, self.theme, self.across = result.sweep, theme, result.axes[0]
        self.up = result.axes[1] if len(result.axes) > 1 else None
        self.values = in_shown_units(self.sweep.measure, result.values)
        self.values = self.values.reshape(len(self.across.values), -1, len(self.sweep.times))
        self.statuses = np.full(self.values.shape[:2], Status.OK, dtype=object)
        self.statuses.flat[: len(result.readings)] = [reading.status for reading in result.readings]
        self.name = measure_name(self.sweep.measure, self.sweep.loss)
        self.result = result

    def _time_words(self, time: float | None) -> str:
        """The unit of time is the points' own."""
        return self.name if time is None else f"{self.sweep.first.time_symbol} = {format_number(time)}"

    def _signs(self, x: Floats, y: Floats, statuses: NDArray[Any], colour: str, size: float) -> list[Trace]:
        return [
            dots(x[chosen], y[chosen], status.verb, self.theme.marker(colour, size, sign, 1), **_INERT)
            for status, sign in _SIGNS.items()
            if (chosen := statuses == status).any()
        ]

    def _star(self, x: float, y: float, name: str, **more: Any) -> Trace:
        return dots([x], [y], name, self.theme.marker(self.theme.class_colour(1), 17, "star", 1), **_INERT, **more)

    def _least_words(self, value: float, *at: Any) -> str:
        return symbols(f"least: {format_number(value, 4)} at {', '.join(map(value_words, at))}")

    def map(self) -> Figure:
        assert self.up
        theme, times, values = self.theme, self.sweep.times, self.values[:, :, -1]
        name = self.name if len(times) == 1 else f"{self.name} at {self._time_words(times[-1])}"
        x, y = np.meshgrid(places(self.across), places(self.up), indexing="ij")
        bar = {
            "thickness": 0.8 * theme.type_size,
            "outlinewidth": 0,
            "ypad": 0,
            "title": {"text": name, "side": "right"},
        }
        ground = {
            "type": "heatmap", "x": packed(x[:, 0]), "y": packed(y[0]), "z": packed(values.T), "name": name,
            "colorscale": "Viridis", "colorbar": bar,
            "hovertemplate": "%{z:.4~g} at (%{x:.3~g}, %{y:.3~g})<extra></extra>",
        } | opens(f"0 {len(times) - 1}")  # fmt: skip
        traces = [ground, *self._signs(x, y, self.statuses, "#8b93a1", 9)]
        if np.isfinite(values).any():
            i, j = np.unravel_index(np.nanargmin(values), values.shape)
            words = self._least_words(values[i, j], self.across.values[i], self.up.values[j])
            traces.append(self._star(x[i, j], y[i, j], words))
        x_axis, y_axis = (
            sweep_axis(theme, self.sweep.scenario, along, tight=True) | {"showgrid": False} for along in self.sweep.axes
        )
        return figure(theme, "Sweep", traces, x_axis, y_axis, legend=True)

    def _curve_name(self, level: int, column: int) -> str:
        words = [self._time_words(self.sweep.times[column])] * (len(self.sweep.times) > 1 or not self.up)
        if self.up:
            symbol = "" if self.up.key == "rule" else f"{key_name(self.sweep.scenario, self.up.key)[1]} = "
            words.insert(0, symbol + value_words(self.up.values[level]))
        return symbols(", ".join(words))

    def _stars(self, curves: list[Floats]) -> list[Trace]:
        x, stars = places(self.across), list[Trace]()
        for values in filter(lambda values: np.isfinite(values).any(), curves):
            at = np.nanargmin(values)
            if len(curves) == 1:
                stars.append(self._star(x[at], values[at], self._least_words(values[at], self.across.values[at])))
            # Among several curves, a star on a flat stretch would say nothing.
            elif np.sum(values < values[at] + 2e-6) < 4:
                stars.append(self._star(x[at], values[at], "least", showlegend=not stars))
        return stars

    def curves(self) -> Figure:
        theme, x, traces = self.theme, places(self.across), []
        series = list(product(*map(range, self.values.shape[1:])))
        curves = [self.values[:, level, column] for level, column in series]
        for (level, column), values in zip(series, curves, strict=True):
            # With a second axis and several times, the colour tells the one and the dashes the other.
            colour = theme.neutral(level if self.up else column)
            dash = DASHES[(len(self.sweep.times) - 1 - column) % len(DASHES)] if self.up else "solid"
            # Nothing lies between two rules.
            mode, size = ("markers", 9) if self.across.key == "rule" else ("lines+markers", 5)
            look = {"mode": mode, "marker": theme.marker(colour, size, rim=0)} | opens(f"{level} {column}")
            traces.append(line(x, values, self._curve_name(level, column), theme.stroke(colour, 2.2, dash), **look))
        values, statuses = np.concatenate(curves), np.concatenate([self.statuses[:, level] for level, _ in series])
        if (best := self.result.best_linear_errors) is not None:
            traces.append(line(x, best, "best linear decision", theme.stroke(theme.colours.muted, 1.5, "dot")))
        shown = [values] if best is None else [values, best]
        y = axis(theme, self.name, round_range(shown, None if np.any(values < 0) else 0, least_span=2e-3))
        # A point without a value has its sign on the floor.
        heights = np.where(np.isfinite(values), values, np.interp(0.02, [0, 1], y["range"]))
        traces += self._signs(np.tile(x, len(curves)), heights, statuses, theme.colours.muted, 10)
        # Nobody chooses the data, so their best value means nothing.
        traces += [] if self.up and self.across.key.startswith("clusters") else self._stars(curves)
        return figure(theme, "Sweep", traces, sweep_axis(theme, self.sweep.scenario, self.across), y, legend=True)


def sweep_figure(result: SweepResult, theme: Theme) -> Figure:
    drawn = _SweepFigure(result, theme)
    return drawn.map() if drawn.up and len(drawn.up.values) > MOST_CURVES else drawn.curves()
