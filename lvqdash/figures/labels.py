"""Labels that keep clear of curves.

Only the browser knows a plot's size, zoom and font, so `assets/scripts/fitting/labels.js` gives each its place, in
the order in which they are listed. Where room is short it drops what follows a colon. In a notebook they stay where
they are put here.
"""

import math
from typing import Any

from lvqdash.figures.parts import Canvas, PlotAxis


def position(axis: PlotAxis, value: float) -> float:
    """Return a value in the units of an axis' range, which are also those of a label's place."""
    return math.log10(value) if axis["type"] == "log" else float(value)


def upright(canvas: Canvas, text: str, x: float, on_the_right: bool = False, **more: Any) -> None:
    """Add a label along the upright line that marks a result."""
    side = "left" if on_the_right else "right"
    canvas.note(text, x, 0.96, xref="x", textangle=-90, xanchor=side, yanchor="top", name="upright", **more)


def next_to(canvas: Canvas, text: str, x: float, y: float, **more: Any) -> None:
    """Add a label next to the marker at a point."""
    place = {"xref": "x", "yref": "y", "yshift": -canvas.theme.type_size} | more
    canvas.note(text, float(x), float(y), **place, font=canvas.theme.font(canvas.theme.colours.ink), name="beside")


def within(canvas: Canvas, text: str, x: float, y: float) -> None:
    """Add a label for the region that is filled by the trace whose name is `text`."""
    canvas.note(text, x, y, xref="x", yref="y", font=canvas.theme.font(canvas.theme.colours.ink, 0.92), name="within")
