"""What the figures of a scene share: its axes, its points, the cells, and the words around them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.keys import Margin, plane_key
from lvqdash.figures.paper import text_width
from lvqdash.figures.parts import SILENT, Canvas, Figure, Meta, axis, filled
from lvqdash.figures.points.cells import Cells, Square
from lvqdash.figures.points.looks import Group, are_named, short_name
from lvqdash.figures.text import markup, tinted, without_shared_word
from lvqdash.figures.theme import Style, class_marker, class_sign, translucent
from lvqdash.kernels import Flags, Floats
from lvqdash.tasks.scene import Scene

NOTHING = np.empty((0, 2))
_EASEL = 4.0
"""Painted points have axes that reach at least so far from the origin."""
_FARTHEST = 1e15
_KEY_WIDTH, _CRAMPED_KEY_WIDTH = 56, 26
"""The room for the classes in a key, in units of the type size."""


def finite(w: Floats) -> Floats:
    """Return prototypes with any coordinate that has overflowed put far out instead."""
    return np.nan_to_num(w, nan=_FARTHEST).clip(-_FARTHEST, _FARTHEST)


def bounds_of(scene: Scene) -> Floats:
    """Return the ranges of both axes as [axis, end]. They hold the points and nearby starts, but ignore the run."""
    if scene.can_paint or not len(scene.points):
        return np.outer(np.abs(scene.points).max(axis=0, initial=_EASEL), [-1, 1])
    return bounds_around(scene.points, scene.w[0])


def bounds_around(points: Floats, w: Floats) -> Floats:
    """Return the ranges of both axes as [axis, end], which hold the points, and the prototypes if they are near."""
    low, high = points.min(axis=0), points.max(axis=0)
    size = float((high - low).max()) or 1.0
    shown = np.concatenate([points, np.clip(w, low - size, high + size)])
    step = 2 ** math.floor(math.log2(size / 20))
    # The key stands along the lower edge.
    low, high = shown.min(axis=0) - size * np.array([0.03, 0.08]), shown.max(axis=0) + 0.03 * size
    bounds: Floats = step * np.column_stack([np.floor(low / step), np.ceil(high / step)])
    return bounds


class Sheet:
    """A canvas with the axes of a scene. Each method that adds a trace returns its index, for the browser.

    A trace with nothing to show holds one gap, since a browser can sketch a figure only while no trace comes or goes.
    """

    def __init__(self, scene: Scene, canvas: Canvas, bounds: Floats | None = None) -> None:
        self.scene, self.canvas, self.theme = scene, canvas, canvas.theme
        self.bounds = bounds_of(scene) if bounds is None else bounds
        x, y = self.bounds.mean(axis=1).tolist()
        self.square = Square(x, y, 4 * float(np.ptp(self.bounds, axis=1).max()))

    def add_line(self, points: Floats, name: str, stroke: Style, **more: Any) -> int:
        """Add lines through points [point, axis], which break at each row of NaN."""
        x, y = points.T if len(points) else np.full((2, 1), np.nan)
        return self.canvas.line(x, y, name, stroke, **{"mode": "lines", "showlegend": False} | SILENT | more)

    def add_dots(self, points: Floats, name: str, marker: Style, **more: Any) -> int:
        """Add a marker at each of the points [point, axis]."""
        x, y = points.T if len(points) else np.full((2, 1), np.nan)
        return self.canvas.dots(x, y, name, marker, showlegend=False, **more)

    def add_tints(self, cells: Cells, groups: Sequence[Group], opacity: float) -> list[dict[str, Any]]:
        """Tint the cells of each group of prototypes."""
        tints = []
        for name, members, colour, _ in groups:
            trace = self.add_line(cells.areas(members), name, {"width": 0}, **filled(colour, opacity, "toself"))
            tints.append({"trace": trace, "members": members})
        return tints

    def thin_edge(self, opacity: float = 0.3) -> Style:
        """Return the style of an edge between two cells that is no boundary between classes."""
        return self.theme.stroke(translucent(self.theme.colours.muted, opacity), 0.8)

    def class_look(self, index: int) -> tuple[str, str]:
        """Return the colour and the symbol of a class's points. Points without labels are grey."""
        if not self.scene.class_names:
            return self.theme.colours.muted, "circle"
        return self.theme.class_colour(index), class_marker(index)

    def add_each_kind(self, count: int | None = None, held_out: bool = True) -> list[tuple[int, Flags]]:
        """Add all points or the first `count`, and if asked those that are held out, which are hollow.

        Return each trace with the points that it holds. Of each class, those that are held out come first.
        """
        scene, theme, traces = self.scene, self.theme, []
        size = float(np.interp(len(scene.points), [100, 1000], [6, 3.6] if theme.is_cramped else [7, 4.5]))
        opacity = 0.65 if theme.dark else 0.5
        points, classes, are_held = scene.points[:count], scene.classes[:count], scene.held_out[:count]
        for index, name in enumerate(map(markup, scene.class_names or ["points"])):
            colour, symbol = self.class_look(index)
            if held_out and scene.held_out.any():
                hollow = theme.marker(translucent(colour, opacity), size - 1, f"{symbol}-open", 0.9)
                chosen = (classes == index) & are_held
                traces.append((self.add_dots(points[chosen], f"{name}, held out", hollow), chosen))
            marker = theme.marker(translucent(colour, opacity if scene.class_names else 0.8 * opacity), size, symbol, 0)
            chosen = (classes == index) & ~are_held
            traces.append((self.add_dots(points[chosen], name, marker), chosen))
        return traces

    def add_points(self, count: int | None = None, held_out: bool = True) -> list[int]:
        """Do as `add_each_kind`, and return for each class the trace of its points that are trained on."""
        traces = [trace for trace, _ in self.add_each_kind(count, held_out)]
        return traces[1::2] if held_out and self.scene.held_out.any() else traces

    def class_key(self) -> list[str]:
        """Return the key's entries for as many classes as it has room for."""
        heading, names = without_shared_word(self.scene.class_names)
        entries = [short_name(heading)] if heading else []
        room: float = _CRAMPED_KEY_WIDTH if self.theme.is_cramped else _KEY_WIDTH
        for index, name in enumerate(names):
            entry = f"{tinted(class_sign(index), self.theme.class_colour(index))}\N{NO-BREAK SPACE}{short_name(name)}"
            room -= text_width(entry, 1)
            if room < 0 and index < len(names) - 1:
                return [*entries, f"and {len(names) - index} more"]
            entries.append(entry)
        return entries

    def add_words(self, caption: str, key: list[str]) -> Margin:
        """Add the `caption` above the plot, which a page shows as HTML, and the key. Return margins that hold both."""
        theme = self.theme
        place = {"xanchor": "left", "xshift": -3.5 * theme.type_size, "yanchor": "bottom", "yshift": 4, "align": "left"}
        self.canvas.note(caption, 0, 1, font=theme.font(theme.colours.ink, 1.1), name="caption", **place)
        margin = plane_key(self.canvas, key) if key else theme.margin
        return margin | {"t": theme.type_size * (4.6 if theme.compact else 3.4)}

    def handles(self, starts: Floats, colours: Sequence[str]) -> Meta:
        """Return the meta for the handles of the starts. Many show only while the player is at the start."""
        if not self.scene.can_drag:
            return {}
        handles = [{"at": at, "colour": colour} for at, colour in zip(starts.tolist(), colours, strict=True)]
        return {"starts": handles, "starts_stay": are_named(self.scene) or self.canvas.options.handles}

    def brush(self) -> Meta:
        """Return the meta by which the points can be painted. The eraser has no colour."""
        if not self.scene.can_paint:
            return {}
        brush = self.canvas.options.brush
        colour = self.class_look(brush - 1)[0] if len(self.scene.points) else self.theme.class_colour(brush - 1)
        return {"paints": {"colour": colour if brush else None}}

    def figure(self, title: str, meta: Meta, margin: Margin) -> Figure:
        """Return what has been added, between axes of the same scale."""
        x, y = (
            axis(self.theme, markup(name), ends.tolist(), showgrid=False)
            for name, ends in zip(self.scene.axes, self.bounds, strict=True)
        )
        return self.canvas.figure(title, x, y | {"scaleanchor": "x"}, meta=meta, margin=margin)
