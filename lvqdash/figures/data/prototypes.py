"""The prototypes of one real run in the table's own terms: as images, or as values of its columns."""

import math

import numpy as np

from lvqdash.figures.data.common import brief_names, named_ticks
from lvqdash.figures.data.images import Images
from lvqdash.figures.data.looks import PROTOTYPES_TITLE, Prototypes
from lvqdash.figures.online.moment import frames
from lvqdash.figures.parts import SILENT, Canvas, Figure, PlotAxis, axis, packed, round_range
from lvqdash.figures.text import MOST_NAMED, markup, prototype_name, shortened, worded
from lvqdash.figures.theme import class_marker
from lvqdash.solvers.online.details import rounded_up
from lvqdash.tasks.data import DataResult

_MOST_COLUMNS = 13
_MOST_FRAMES = 25
"""The player gets at most so many moments of a heat map, since all of them travel with each request."""


class _Columns:
    """This draws the prototypes in the columns in which they end furthest apart, in the table's order.

    `scores` and `values` have the shape [time, prototype, column], in standard deviations from the column's mean and
    in its own units.
    """

    def __init__(self, prototypes: Prototypes, canvas: Canvas) -> None:
        self.prototypes, self.canvas, self.theme, fit = prototypes, canvas, canvas.theme, prototypes.fit
        scores = fit.standard_scores(prototypes.path)
        shown = sorted(np.argsort(-np.ptp(scores[-1], axis=0), kind="stable")[:_MOST_COLUMNS].tolist())
        self.scores, self.values = scores[:, :, shown], fit.values(prototypes.path)[:, :, shown]
        self.names, self.heights = [fit.columns[index] for index in shown], np.arange(len(shown))[::-1]
        self.title = PROTOTYPES_TITLE
        if len(shown) < fit.N:
            self.title += f": {len(shown)} of {fit.N:,} columns"

    def _column_axis(self) -> PlotAxis:
        names = [shortened(name, 14 if self.theme.is_cramped else 20) for name in self.names]
        ticks: PlotAxis = {"tickvals": self.heights.tolist(), "ticktext": names, "ticks": "", "automargin": True}
        if self.theme.is_cramped and len(names) > 8:
            ticks["tickfont"] = self.theme.font(self.theme.colours.muted, 0.8)
        return axis(self.theme, "", [-0.5, len(self.names) - 0.5], **ticks)

    def as_dots(self) -> Figure:
        """Draw a few prototypes as dots along a scale of standard scores."""
        prototypes, theme, now = self.prototypes, self.theme, self.prototypes.now
        moving = []
        for S in range(prototypes.K):
            x, values = self.scores[:, S], self.values[:, S]
            symbol = class_marker(prototypes.classes[S]) if prototypes.classes else "hexagon"
            marker = theme.marker(prototypes.colour(S), 10, f"{symbol}-open" if prototypes.dead[S] else symbol, 1)
            hover = {"customdata": packed(now.of(values)), "hovertext": list(map(markup, self.names))}
            template = "%{fullData.name}<br>%{hovertext} = %{customdata:.4~g}<extra></extra>"
            self.canvas.dots(now.of(x), self.heights, prototypes.name(S), marker, hovertemplate=template, **hover)
            moving += [(S, "x", x), (S, "customdata", values)]
        reach = round_range([np.abs(self.scores), [0]], least_span=0.1)[1]
        look: PlotAxis = {"zeroline": True, "zerolinecolor": theme.colours.muted, "tickangle": 0, "showgrid": False}
        # The columns' names may leave little width, so the full title takes two lines.
        words = "deviations<br>from mean" if theme.compact else "standard deviations<br>from the mean"
        x_axis = axis(theme, worded(words, "standard score"), [-reach, reach], automargin=True, **look)
        meta = frames(prototypes.times, moving) | {"named_axes": "y"}
        return self.canvas.figure(self.title, x_axis, self._column_axis(), legend=True, meta=meta)

    def _prototype_axis(self) -> PlotAxis:
        """Return the axis along which many prototypes stand, with the names of their classes or some of their own."""
        prototypes, K = self.prototypes, self.prototypes.K
        if prototypes.classes:
            counts = np.bincount(prototypes.classes)
            noun, names = brief_names(prototypes.fit.class_titles, 10)
            title, ticks = f"prototypes by {noun}", named_ticks(names, (np.cumsum(counts) - counts / 2 - 0.5).tolist())
        else:
            places = range(0, K, math.ceil(K / (4 if self.theme.is_cramped else 8)))
            title, ticks = "prototypes", named_ticks(list(map(prototype_name, places)), places)
        if prototypes.dead.any():
            title += " (✕ dead)"
        return axis(self.theme, worded(title, "prototype"), [-0.5, K - 0.5], showline=False, **ticks)

    def as_map(self) -> Figure:
        """Draw many prototypes side by side, each as a strip of cells whose colours are its standard scores."""
        prototypes, theme, order, now = self.prototypes, self.theme, self.prototypes.order, self.prototypes.now
        # The rows of a heat map run upwards.
        scores, values = (each[:, order, ::-1].transpose(0, 2, 1) for each in (self.scores, self.values))
        names, columns = list(map(prototypes.name, order)), list(map(markup, self.names[::-1]))
        reach = rounded_up(float(np.clip(np.abs(scores[-1]).max(), 0.1, 3)))
        words = "" if theme.compact else "deviations from mean"
        title = {"text": words, "side": "right", "font": {"size": 0.92 * theme.type_size}}
        self.canvas.add({
            "type": "heatmap", "name": "standard score", "x": packed(np.arange(len(order))),
            "y": packed(self.heights[::-1]), "z": packed(now.of(scores)), "zmin": -reach, "zmax": reach,
            "colorscale": [[0, theme.neutral(2)], [0.5, theme.colours.grid], [1, theme.neutral(1)]],
            "colorbar": {"thickness": 0.6 * theme.type_size, "outlinewidth": 0, "ypad": 0, "xpad": 4, "title": title},
            "xgap": 1, "ygap": 1, "customdata": packed(now.of(values)),
            "hovertext": [[worded(f"{name}<br>{column}", column) for name in names] for column in columns],
            "hovertemplate": "%{hovertext} = %{customdata:.4~g}<extra></extra>", "meta": {"names": {"x": names}},
        })  # fmt: skip
        if len(dead := np.flatnonzero(prototypes.dead[order])):
            marker = theme.marker(theme.colours.ink, 7, "x-thin", 1.4)
            self.canvas.dots(dead, np.zeros(len(dead)), "dead", marker, meta={"names": {"x": names}}, **SILENT)
        kept = np.unique(np.linspace(0, len(scores) - 1, _MOST_FRAMES).round().astype(int))
        changes = [(0, "z", scores[kept]), (0, "customdata", values[kept])]
        meta = frames(prototypes.times[kept], changes) | {"named_axes": "xy"}
        y = self._column_axis() | {"showgrid": False, "showline": False}
        return self.canvas.figure(self.title, self._prototype_axis(), y, meta=meta)


def data_prototypes(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the prototypes of the first run at the `cursor`, as images if the table's rows are images."""
    assert result.first_run
    prototypes = Prototypes(result.first_run, canvas)
    if result.image:
        return Images(prototypes, canvas, *result.image).figure()
    columns = _Columns(prototypes, canvas)
    return columns.as_dots() if prototypes.K <= MOST_NAMED else columns.as_map()
