"""Curves and markers that mean the same in every figure, and so have one look."""

from typing import Any

from numpy.typing import ArrayLike

from lvqdash.figures.parts import Canvas, filled, packed
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Floats

TRAINING_COLOUR = 2
"""The index of the neutral colour of whatever is measured on the stored examples."""


def best_linear(canvas: Canvas, x: ArrayLike, y: ArrayLike, name: str = "best linear decision", **more: Any) -> int:
    """Add the dotted line of the best linear decision, for its error or its boundary."""
    return canvas.line(x, y, name, canvas.theme.stroke(canvas.theme.colours.muted, 1.5, "dot"), **more)


def least_possible(canvas: Canvas, x: Floats, least: Floats, name: str = "least possible error", **more: Any) -> None:
    """Add the line of the least possible error, shaded below since no error on new examples can get there."""
    colour = canvas.theme.colours.muted
    canvas.line(x, least, name, canvas.theme.stroke(translucent(colour, 0.8), 1.1), **filled(colour, 0.09) | more)


def deviation_bars(
    canvas: Canvas, x: Floats, mean: Floats, spread: Floats, name: str, colour: str, kind: str = "std"
) -> list[Floats]:
    """Add dots with bars, and return the bars' ends, which the vertical axis must hold.

    `kind` is "std" for the spread of runs, or "uncertainty" for a standard error.
    """
    theme = canvas.theme
    bars = {"array": packed(spread), "color": translucent(colour, 0.7), "thickness": 1.2 * theme.scale, "width": 2}
    meaning = {"std": "the spread of single runs", "uncertainty": "one standard error"}[kind]
    hover = f"%{{fullData.name}}<br>%{{y:.3~f}} at %{{x:.3~g}}<br>The bar is {meaning}.<extra></extra>"
    marker = theme.marker(colour, 6, "circle-open", 1.3)
    canvas.dots(x, mean, name, marker, error_y=bars, showlegend=False, hovertemplate=hover, meta={"bars": kind})
    return [mean - spread, mean + spread]


def star(canvas: Canvas, x: float, y: float, name: str, **more: Any) -> None:
    """Add the star that marks the best point of a curve or a map."""
    canvas.dots([x], [y], name, canvas.theme.marker(canvas.theme.class_colour(1), 17, "star", 1), **more)


def settings_ring(canvas: Canvas, at: tuple[float, float], size: float = 11, **more: Any) -> None:
    """Add the ring that marks the user's settings. It is `live`, so it shows only on a page."""
    ring = canvas.theme.marker(canvas.theme.colours.ink, size, "circle-open")
    canvas.dots(at[:1], at[1:], "your settings", ring, cliponaxis=False, meta={"live": True}, **more)
