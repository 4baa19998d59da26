"""Labels that keep clear of curves.

Only the browser knows a plot's size, zoom and font, so `assets/labels.js` gives each its place, in the order in which
they are listed. Where room is short it drops what follows a colon. In a notebook they stay where they are put here.
"""

import math
from typing import Any

from lvqdash.figures.notes import Annotation, note
from lvqdash.figures.parts import PlotAxis
from lvqdash.figures.theme import Theme


def position(axis: PlotAxis, value: float) -> float:
    """Return a value in the units of an axis' range, which are also those of a label's place."""
    return math.log10(value) if axis["type"] == "log" else float(value)


def upright(theme: Theme, text: str, x: float, on_the_right: bool = False) -> Annotation:
    """Return a label along the upright line that marks a result."""
    side = "left" if on_the_right else "right"
    return note(theme, text, x, 0.96, xref="x", textangle=-90, xanchor=side, yanchor="top", name="upright")


def next_to(theme: Theme, text: str, x: float, y: float, **more: Any) -> Annotation:
    """Return a label next to the marker at a point."""
    place = {"xref": "x", "yref": "y", "yshift": -theme.type_size}
    return note(theme, text, float(x), float(y), **place, font=theme.font(theme.colours.ink), name="beside") | more


def within(theme: Theme, text: str, x: float, y: float) -> Annotation:
    """Return a label for the region that is filled by the trace whose name is `text`."""
    return note(theme, text, x, y, xref="x", yref="y", font=theme.font(theme.colours.ink, 0.92), name="within")
