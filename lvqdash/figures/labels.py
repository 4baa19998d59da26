"""Labels that keep clear of curves.

Only the browser knows a plot's size, zoom and font, so `assets/labels.js` gives each its place, in the order in which
they are listed. Where room is short it drops what follows a colon. In a notebook they stay where they are put here.
"""

import math
from typing import Any

from lvqdash.figures.parts import note
from lvqdash.figures.theme import Theme

Label = dict[str, Any]


def position(axis: dict[str, Any], value: float) -> float:
    """A value in the units of an axis' range, which are also those of a label."""
    return math.log10(value) if axis["type"] == "log" else float(value)


def upright(theme: Theme, text: str, x: float, on_the_right: bool = False) -> Label:
    """Along the upright line that marks a result."""
    side = "left" if on_the_right else "right"
    return note(theme, text, x, 0.96, xref="x", textangle=-90, xanchor=side, yanchor="top", name="upright")


def beside(theme: Theme, text: str, x: float, y: float, **more: Any) -> Label:
    """Next to a marker."""
    font = {"color": theme.colours.ink, "size": theme.type_size}
    place = {"xref": "x", "yref": "y", "yshift": -theme.type_size}
    return note(theme, text, float(x), float(y), **place, font=font, name="beside") | more


def within(theme: Theme, text: str, x: float, y: float) -> Label:
    """In the region that is filled by the trace of the same name."""
    font = {"color": theme.colours.ink, "size": 0.92 * theme.type_size}
    return note(theme, text, x, y, xref="x", yref="y", font=font, name="within")


def marks_a_result(label: Label) -> bool:
    return label.get("name") == "upright"
