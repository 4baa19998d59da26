"""Each column's relevance under a learned matrix, beside the approximate theory's: as bars, or as images."""

from typing import Any

import numpy as np

from lvqdash.figures.data.common import blended, brief_columns, fitted_to, named_ticks
from lvqdash.figures.online.moment import Moment, frames
from lvqdash.figures.parts import SILENT, Canvas, Figure, PlotAxis, axis, packed, round_range
from lvqdash.figures.text import markup, symbols, tinted, worded
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Floats, Ints
from lvqdash.solvers.online.details import rounded_up
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.verdict import MATRIX_THEORY

RELEVANCES_TITLE = "Relevances"
_MOST_BARS, _MOST_BARS_IF_CRAMPED = 13, 8
_MOST_FRAMES = 40
"""The player gets at most so many moments, since all of them travel with each request."""
_TRAINING = "training"


class _Relevances:
    """This draws the relevances at the `cursor`, and gives the player their other moments.

    Attributes:
        series: The relevances of training and of the theory, if there is one, by their names, as [time, column].
        last: All their values at the end.
    """

    def __init__(self, result: DataResult, canvas: Canvas) -> None:
        self.result, self.canvas, self.theme, self.fit = result, canvas, canvas.theme, result.setup.fit
        kept = np.unique(np.linspace(0, len(result.times) - 1, _MOST_FRAMES).round().astype(int))
        self.times, self.series = result.times[kept], {_TRAINING: result.relevances[kept]}
        if result.theory_relevances is not None:
            self.series[MATRIX_THEORY] = result.theory_relevances[kept]
        self.now = Moment(self.times, canvas.options.cursor)
        self.last = np.nan_to_num([values[-1] for values in self.series.values()], nan=1)

    def _add_pins(self, shown: Ints, key: list[str], **look: Any) -> float:
        """Mark each pin's last relevances of the columns `shown`, add it to the `key`, and return the largest.

        A pin that learns no matrix has the relevance 1 throughout. One on other columns gets only a note.
        """
        canvas, theme, largest, signs, foreign = self.canvas, self.theme, 0.0, "", []
        for pin in canvas.pins(self.result.scenario):
            fit, relevances = pin.result.setup.fit, pin.result.relevances
            if (fit.columns, fit.is_whitened) != (self.fit.columns, self.fit.is_whitened):
                foreign.append(str(pin.number))
            elif pin.result.runs and pin.result.stopped_at is None:
                last = np.ones(len(shown)) if relevances is None else relevances[-1, shown]
                marker = theme.marker(theme.neutral(pin.number), 11, "line-ns-open", 2)
                canvas.dots(last, np.arange(len(shown)), symbols(pin.name), marker, **look)
                signs += tinted("┃", theme.neutral(pin.number))
                largest = max(largest, last.max())
        if signs:
            key.append(f"{signs} pinned")
        if foreign:
            canvas.note(f"No marks for pin {', '.join(foreign)}", 0.99, 0.01, xanchor="right", yanchor="bottom")
        return largest

    def as_bars(self) -> Figure:
        """Draw a bar for each of the columns that end as the most relevant, with the most relevant at the top."""
        canvas, theme, colours = self.canvas, self.theme, self.theme.colours
        most = _MOST_BARS_IF_CRAMPED if theme.is_cramped else _MOST_BARS
        shown = np.argsort(-self.series[_TRAINING][-1], kind="stable")[:most][::-1]
        names, places = [self.fit.columns[index] for index in shown], np.arange(len(shown))
        in_full, values = list(map(markup, names)), [each[:, shown] for each in self.series.values()]
        named = {"hovertext": in_full, "meta": {"names": {"y": in_full}}}
        hover = "%{fullData.name}<br>%{hovertext}: %{x:.3~g}<extra></extra>"
        fill = blended(colours.muted, 0.55, theme)
        canvas.add({
            "type": "bar", "orientation": "h", "name": _TRAINING, "x": packed(self.now.of(values[0])),
            "y": packed(places), "marker": {"color": fill, "cornerradius": 2}, "hovertemplate": hover, **named,
        })  # fmt: skip
        key = [f"{tinted('■', fill)} {_TRAINING}"]
        if len(values) > 1:
            marker = theme.marker(colours.accent, 9, "diamond", 1)
            canvas.dots(self.now.of(values[1]), places, MATRIX_THEORY, marker, hovertemplate=hover, **named)
            key.append(f"{tinted('◆', colours.accent)} {fitted_to(theme, MATRIX_THEORY)}")
        largest = max(self.last.max(), self._add_pins(shown, key, hovertemplate=hover, **named), 1.5)
        canvas.note("  ".join(key), 1, 1, xanchor="right", xshift=0, yanchor="bottom", borderpad=0, name="key")
        margin = theme.margin | {"t": 1.3 * theme.type_size, "b": 3.3 * theme.type_size}
        brief = brief_columns(self.fit.columns, 13 if theme.is_cramped else 18)
        ticks = named_ticks([brief[index] for index in shown])
        ticks["tickfont"] = theme.font(colours.muted, 0.8 if len(names) > 6 else 0.92)
        y = axis(theme, worded(" ", "column"), [-0.6, len(names) - 0.4], **ticks)
        words = "relevance, whitened" if self.fit.is_whitened else "relevance"
        x = axis(theme, worded(words, "relevance"), [0, 1.04 * rounded_up(largest)])
        at_start = {"type": "line", "x0": 1, "x1": 1, "yref": "paper", "y0": 0, "y1": 1}
        shapes = [at_start | {"line": theme.stroke(translucent(colours.ink, 0.5), 1, "dot")}]
        meta = frames(self.times, [(index, "x", each) for index, each in enumerate(values)]) | {"named_axes": "y"}
        title = RELEVANCES_TITLE + (f": top {len(shown)} of {self.fit.N} columns" if len(shown) < self.fit.N else "")
        return canvas.figure(title, x, y, meta=meta, bargap=0.3, shapes=shapes, margin=margin)

    def _pixels(self, values: Floats, height: int, width: int) -> Floats:
        """Return relevances [time, column] as images [time, row, pixel], with NaN for a pixel that is not used."""
        pixels = np.full((len(values), height * width), np.nan)
        pixels[:, self.fit.used] = values
        return pixels.reshape(-1, height, width)

    def as_images(self, height: int, width: int) -> Figure:
        """Draw an image of the pixels' relevances, and beside it the theory's."""
        canvas, theme, colours, changes = self.canvas, self.theme, self.theme.colours, []
        scale = [[0, blended(colours.accent, 0.03, theme)], [1, colours.accent]]
        low, high = round_range([self.last], floor=0, least_span=0.2)
        bar = {"thickness": 0.6 * theme.type_size, "outlinewidth": 0, "xpad": 4, "len": 0.85, "nticks": 4}
        for place, (name, values) in enumerate(self.series.items()):
            left, pixels = place * (width + 1), self._pixels(values, height, width)
            index = canvas.add({
                "type": "heatmap", "name": name, "x": packed(left + np.arange(width)), "y": packed(-np.arange(height)),
                "z": packed(self.now.of(pixels)), "zmin": low, "zmax": high, "colorscale": scale, "colorbar": bar,
                "showscale": not place and not theme.compact, "hoverongaps": False,
                "hovertemplate": "%{fullData.name}<br>relevance: %{z:.3~g}<extra></extra>",
            })  # fmt: skip
            changes.append((index, "z", pixels))
            x, y = np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]]) * [[width], [height]] - 0.5
            canvas.line(left + x, -y, f"frame, {name}", theme.stroke(translucent(colours.muted, 0.45), 1), **SILENT)
            at = {"xref": "x", "yref": "y", "xanchor": "left", "yanchor": "bottom", "yshift": 2, "borderpad": 0}
            canvas.note(fitted_to(theme, name), left - 0.5, 0.5, name="key", **at)
        hidden: PlotAxis = {"visible": False, "fixedrange": True}
        across = axis(theme, "x", [-0.8, len(changes) * (width + 1) - 1.2], **hidden)
        down = axis(theme, "y", [0.2 - height, 1.6], scaleanchor="x", **hidden)
        margin = dict.fromkeys("lrb", 4.0) | {"t": 0.6 * theme.type_size}
        title = f"{RELEVANCES_TITLE} of the {'whitened ' if self.fit.is_whitened else ''}pixels"
        return canvas.figure(title, across, down, meta=frames(self.times, changes), margin=margin)


def relevances_figure(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the diagonal of Λ at the `cursor` as a mean over the runs, as an image if the table's rows are images."""
    relevances = _Relevances(result, canvas)
    return relevances.as_images(*result.image) if result.image else relevances.as_bars()
