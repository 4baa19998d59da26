"""Keys that are written as text, which is drawn far faster than a legend and takes less room.

Each function adds the key to a canvas, and returns the margins that the figure needs with it.
"""

from collections.abc import Sequence

from lvqdash.figures.paper import filled_lines
from lvqdash.figures.parts import Canvas
from lvqdash.figures.theme import translucent

Margin = dict[str, float]

_LINE = 1.25
"""The height of a line, in units of the type size."""
_PHONE_WIDTH = 15.5
"""The width of a key beside a second plot on a phone, in units of its own type size and with room for a wide font."""
_BETWEEN = "  "


def in_lines(entries: Sequence[str]) -> list[str]:
    """Return the entries in lines that fit a plot on a phone."""
    return filled_lines(entries, _BETWEEN, _PHONE_WIDTH, 1)


def _outside(canvas: Canvas, lines: Sequence[str], margin: Margin, y: float, yanchor: str, yshift: float) -> float:
    """Add a key in the margin, and return its height."""
    # The key keeps to the right of the vertical axis' title.
    xshift = -0.62 * margin["l"]
    # A page would wrap a low note of the "paper" to the width of the axes, but this one has the margin too.
    across = {"xref": "x domain" if y == 0 else "paper", "xanchor": "left", "xshift": xshift, "align": "left"}
    canvas.note("<br>".join(lines), 0, y, yanchor=yanchor, yshift=yshift, name="key", **across)
    return _LINE * canvas.theme.type_size * len(lines)


def key_above(canvas: Canvas, lines: Sequence[str], margin: Margin) -> Margin:
    """Add a key above the plot, whose margins are otherwise `margin`."""
    return margin | {"t": margin["t"] + _outside(canvas, lines, margin, 1, "bottom", 4) + 4}


def plane_key(canvas: Canvas, entries: Sequence[str]) -> Margin:
    """Add a key along the lower edge of a plane. On a phone it would hide the data, and stands below the axis."""
    theme, margin = canvas.theme, canvas.theme.margin
    if theme.compact:
        height = _outside(canvas, in_lines(entries), margin, 0, "top", 0.3 * theme.type_size - margin["b"])
        return margin | {"b": margin["b"] + height}
    look = {"font": theme.font(theme.colours.muted, 0.85), "bgcolor": translucent(theme.colours.paper, 0.8)}
    canvas.note(_BETWEEN.join(entries), 0.005, 0.005, xanchor="left", yanchor="bottom", name="key", **look)
    return margin
