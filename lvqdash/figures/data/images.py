"""Prototypes as images, for a table whose rows are images."""

import math
from collections import defaultdict

import numpy as np

from lvqdash.figures.data.looks import DEAD_KEY, PROTOTYPES_TITLE, Prototypes
from lvqdash.figures.online.moment import frames
from lvqdash.figures.parts import SILENT, Canvas, Figure, PlotAxis, axis, packed
from lvqdash.figures.text import MOST_NAMED, markup
from lvqdash.figures.theme import translucent

_CARD_SHAPE = 1.6
"""The usual ratio of a plot's width to its height."""
_FULL_ROWS_BONUS = 1.2
"""Images may be smaller by this factor, if they then leave no place in the last row empty."""
_MOST_CAPTIONED = 12
_CAPTION = 3
"""The height of a caption, in pixels of an image."""


def images_across(K: int, width: float, height: float) -> int:
    """Return how many of K images of this size stand in a row, so that they are as large as a plot allows."""

    def merit(across: int) -> float:
        size = min(_CARD_SHAPE / (across * width), 1 / (math.ceil(K / across) * height))
        return size if K % across else _FULL_ROWS_BONUS * size

    return max(range(1, K + 1), key=merit)


class Images:
    """This draws the prototypes as framed images, sorted by class or in the grid of their map.

    They are laid out on one heat map, the `sheet`, whose gaps are NaN.

    Attributes:
        has_captions: It is true if each has its name above it. Many have only their label, in a corner.
        corners: The top and the left of each prototype's image on the sheet.
    """

    def __init__(self, prototypes: Prototypes, canvas: Canvas, height: int, width: int) -> None:
        self.prototypes, self.canvas, self.theme = prototypes, canvas, canvas.theme
        self.height, self.width = height, width
        K, most = prototypes.K, _MOST_CAPTIONED if prototypes.classes and not canvas.theme.compact else MOST_NAMED
        self.has_captions = most >= K
        down = height + 1 + (_CAPTION if self.has_captions else 0)
        grid_rows = prototypes.setup.rule.rows or 1
        across = K // grid_rows if grid_rows > 1 else images_across(K, width + 1, down)
        self.corners = {
            S: (place // across * down, place % across * (width + 1)) for place, S in enumerate(prototypes.order)
        }
        self.size = np.add(np.max(list(self.corners.values()), axis=0), (height, width))

    def _add_sheet(self) -> dict[str, object]:
        """Add the pixels at the cursor, and return their frames for the player."""
        prototypes, height, width, colours = self.prototypes, self.height, self.width, self.theme.colours
        count, (rows, columns) = len(prototypes.times), self.size
        pixels = np.full((count, prototypes.K, height * width), np.nan)
        pixels[:, :, prototypes.fit.used] = prototypes.fit.values(prototypes.path)
        sheet = np.full((count, rows, columns), np.nan)
        for S, (top, left) in self.corners.items():
            sheet[:, top : top + height, left : left + width] = pixels[:, S].reshape(count, height, width)
        # An average of images is blurred, and reads better with more contrast.
        scale = [[0, colours.paper], [0.1, colours.paper], [0.85, colours.ink], [1, colours.ink]]
        index = self.canvas.add({
            "type": "heatmap", "name": "pixels", "x": packed(np.arange(columns)), "y": packed(-np.arange(rows)),
            "z": packed(prototypes.now.of(sheet)), "zmin": 0, "zmax": 16, "showscale": False, "hoverongaps": False,
            "colorscale": scale, "hovertemplate": "ink: %{z:.1f} of 16<extra></extra>",
        })  # fmt: skip
        return frames(prototypes.times, [(index, "z", sheet)])

    def _add_borders(self) -> None:
        """Add a border around each image. Those of many prototypes that look alike share a trace."""
        prototypes, theme = self.prototypes, self.theme
        is_named = prototypes.K <= MOST_NAMED
        square = np.array([[0, 1, 1, 0, 0, np.nan], [0, 0, 1, 1, 0, np.nan]]) * [[self.width], [self.height]]
        outlines = defaultdict(list)
        for S, (top, left) in sorted(self.corners.items()):
            name = prototypes.name(S) if is_named else prototypes.class_name(S) or "prototypes"
            colour = prototypes.colour(S) if is_named or prototypes.classes else translucent(theme.colours.muted, 0.45)
            outlines[name, colour, "dot" if prototypes.dead[S] else "solid"].append(
                square + np.array([[left], [top]]) - 0.5
            )
        for (name, colour, dash), parts in outlines.items():
            x, y = np.hstack(parts)
            self.canvas.line(x, -y, name, theme.stroke(colour, 2 if self.has_captions else 1.2, dash), **SILENT)

    def _add_labels(self) -> None:
        """Add each prototype's caption, or else its label in the corner."""
        prototypes, theme = self.prototypes, self.theme
        for S, (top, left) in self.corners.items():
            place = {"xref": "x", "yref": "y", "xanchor": "left", "name": "key", "borderpad": 0}
            if self.has_captions:
                is_named = prototypes.K <= MOST_NAMED and not (theme.compact and prototypes.classes)
                words = prototypes.name(S) if is_named else prototypes.class_name(S)
                self.canvas.note(words, left - 0.5, 0.5 - top, yanchor="bottom", yshift=2, **place)
            elif prototypes.classes and (prototypes.classes.index(prototypes.classes[S]) == S):
                font = theme.font(prototypes.colour(S), 0.85) | {"weight": 600}
                look = {"font": font, "bgcolor": theme.colours.paper, "xshift": 1, "yshift": -1}
                label = markup(prototypes.setup.labels[S])
                self.canvas.note(label, left - 0.5, 0.5 - top, yanchor="top", **look, **place)

    def _add_crosses(self) -> None:
        """Add a cross in the corner of each dead prototype, and the key to it."""
        top, left = np.transpose([self.corners[S] for S in np.flatnonzero(self.prototypes.dead).tolist()])
        marker = self.theme.marker(self.theme.neutral(1), 9, "x-thin", 2)
        self.canvas.dots(left + self.width - 1.5, -top - 0.5, "dead", marker, **SILENT)
        self.canvas.note("✕ dead" if self.theme.is_cramped else DEAD_KEY, 0.5, 0, yanchor="top", name="key")

    def figure(self) -> Figure:
        """Draw the images at the cursor."""
        theme, (rows, columns) = self.theme, self.size.tolist()
        meta, margin = self._add_sheet(), dict.fromkeys("lrtb", 4.0)
        self._add_borders()
        self._add_labels()
        if self.prototypes.dead.any():
            self._add_crosses()
            margin["b"] += 1.3 * theme.type_size
        if self.has_captions:
            margin["t"] += 0.6 * theme.type_size
        hidden: PlotAxis = {"visible": False, "fixedrange": True}
        x = axis(theme, "x", [-0.8, columns - 0.2], **hidden)
        y = axis(theme, "y", [0.2 - rows, 0.8 + (1 if self.has_captions else 0)], scaleanchor="x", **hidden)
        return self.canvas.figure(PROTOTYPES_TITLE, x, y, meta=meta, margin=margin)
