"""Curves and markers that mean the same in every figure, and so have one look."""

from typing import Any

from numpy.typing import ArrayLike

from lvqdash.figures.parts import Trace, dots, filled, line, packed
from lvqdash.figures.theme import Theme, translucent
from lvqdash.kernels import Floats

TRAINING_COLOUR = 2
"""The index of the neutral colour of whatever is measured on the stored examples."""


def best_linear(theme: Theme, x: ArrayLike, y: ArrayLike, name: str = "best linear decision") -> Trace:
    """Return the dotted line of the best linear decision, for its error or its boundary."""
    return line(x, y, name, theme.stroke(theme.colours.muted, 1.5, "dot"))


def least_possible(theme: Theme, x: Floats, least: Floats, name: str = "least possible error") -> Trace:
    """Return the line of the least possible error, shaded below since no error on new examples can get there."""
    colour = theme.colours.muted
    return line(x, least, name, theme.stroke(translucent(colour, 0.8), 1.1), **filled(colour, 0.09))


def deviation_bars(
    theme: Theme, x: Floats, mean: Floats, spread: Floats, name: str, colour: str, kind: str = "std"
) -> Trace:
    """Return dots with bars, whose `kind` is "std" for the spread of runs or "uncertainty" for a standard error."""
    bars = {"array": packed(spread), "color": translucent(colour, 0.7), "thickness": 1.2 * theme.scale, "width": 2}
    meaning = {"std": "the spread of single runs", "uncertainty": "one standard error"}[kind]
    hover = f"%{{fullData.name}}<br>%{{y:.3~f}} at %{{x:.3~g}}<br>The bar is {meaning}.<extra></extra>"
    marker = theme.marker(colour, 6, "circle-open", 1.3)
    return dots(x, mean, name, marker, error_y=bars, showlegend=False, hovertemplate=hover, meta={"bars": kind})


def star(theme: Theme, x: float, y: float, name: str, **more: Any) -> Trace:
    """Return the star that marks the best point of a curve or a map."""
    return dots([x], [y], name, theme.marker(theme.class_colour(1), 17, "star", 1), **more)


def settings_ring(theme: Theme, at: tuple[float, float], size: float = 11, **more: Any) -> Trace:
    """Return the ring that marks the user's settings. It is `live`, so it shows only on a page."""
    ring = theme.marker(theme.colours.ink, size, "circle-open")
    return dots(at[:1], at[1:], "your settings", ring, cliponaxis=False, meta={"live": True}, **more)
