"""The frame of a ROC curve, whether that is exact or measured.

The second class is the positive one. A threshold on the score says how readily an example is given to it, and each
threshold is one point (false positive rate, true positive rate) of the curve.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.figures.parts import SILENT, Canvas, Figure, axis, filled, ticks_at
from lvqdash.figures.text import format_fixed, tinted, worded
from lvqdash.kernels import Floats

ROC_TITLE = "ROC curve: hits against false alarms"
_BOUNDS = (-0.02, 1.02)
_RATES = "%{y:.3~f} found, %{x:.3~f} taken wrongly"
_HOVER = f"%{{fullData.name}}<br>{_RATES}<extra></extra>"


class RocTraces(NamedTuple):
    """The indices of the traces of one classifier."""

    curve: int
    working_point: int


def add_roc(canvas: Canvas, curve: Floats, working_point: ArrayLike, name: str, **more: Any) -> RocTraces:
    """Add the diagonal of guessing, and the chief curve [point, 2] with the area under it and its working point.

    The working point is the pair of rates at the threshold 0, where the nearest prototype decides. `name` is markup.
    """
    theme, colours = canvas.theme, canvas.theme.colours
    canvas.line([0, 1], [0, 1], "guessing", theme.stroke(colours.muted, 1.2, "dot"), showlegend=False, **SILENT)
    look = filled(colours.accent, 0.08) | {"hovertemplate": _HOVER} | more
    line = canvas.line(curve[:, 0], curve[:, 1], name, theme.stroke(colours.accent, 2.8), **look)
    x, y = np.reshape(working_point, (2, 1))
    marker = theme.marker(colours.ink, 11)
    dot = canvas.dots(x, y, "the nearest prototype decides", marker, showlegend=False, hovertemplate=_HOVER)
    return RocTraces(line, dot)


def add_pinned_roc(canvas: Canvas, curve: Floats, name: str, number: int, **more: Any) -> int:
    """Add the curve [point, 2] of the pin with this number. `name` is markup."""
    return canvas.line(curve[:, 0], curve[:, 1], name, canvas.theme.pin_stroke(number), hovertemplate=_HOVER, **more)


def area_words(area: float) -> str:
    """Return the words for the area under a curve."""
    return f"area under the curve {format_fixed(area, 3)}"


def roc_figure(canvas: Canvas, classes: Sequence[str], area: str, title: str = ROC_TITLE, **more: Any) -> Figure:
    """Return what has been added as a figure, with a key in the corner that a useful classifier leaves empty.

    Args:
        classes: The markup that names the first class and the second.
        area: The words on the area, such as those of `area_words`.
        more: Further arguments of `Canvas.figure`.
    """
    theme, colours = canvas.theme, canvas.theme.colours
    first, second = classes
    decides = "nearest prototype" if theme.is_cramped else "the nearest prototype decides"
    place: dict[str, Any] = {"x": 0.97, "y": 0.04, "xanchor": "right", "yanchor": "bottom", "align": "right"}
    canvas.note(f"guessing ···<br>{decides} {tinted('●', colours.ink)}", yshift=1.5 * theme.type_size, **place)
    # The area has a note of its own, so that the key stays when a lesson hides the numbers.
    canvas.note(area, font=theme.font(colours.ink), **place)
    ticks = ticks_at([0, 0.5, 1] if theme.is_cramped else [0, 0.25, 0.5, 0.75, 1])
    x = axis(theme, worded(f"share of {first} taken for {second}", "false positive rate"), _BOUNDS, **ticks)
    y = axis(theme, worded(f"share of {second} found", "true positive rate"), _BOUNDS, **ticks)
    return canvas.figure(title, x, y, **more)
