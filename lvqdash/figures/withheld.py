"""A figure that waits for the student's prediction."""

from typing import Any

from lvqdash.figures.parts import Canvas, Figure, blank
from lvqdash.figures.theme import Theme

_WAITING = "Predict first"


def without_scale(layout: dict[str, Any]) -> dict[str, Any]:
    """Return a layout's two axes, with no numbers on the one that measures the result, which is usually upright.

    The `named_axes` in a figure's meta, such as "y", hold the names of classes or columns, and keep them.
    """
    axes = {name: layout[name] for name in ("xaxis", "yaxis")}
    measuring = [name for name in "yx" if name not in layout["meta"].get("named_axes", "")]
    for name in measuring[:1]:
        axes[f"{name}axis"] = axes[f"{name}axis"] | {"showticklabels": False}
    return axes


def without_curves(drawn: Figure, theme: Theme) -> Figure:
    """Return the figure with only its title and its axes, so that it is clear what to predict."""
    layout = drawn["layout"]
    if "scene" in layout or not layout["xaxis"] or layout["xaxis"].get("visible") is False:
        return blank(theme, layout["meta"]["title"], _WAITING)
    x, y = without_scale(layout).values()
    canvas = Canvas(theme)
    canvas.note(_WAITING)
    return canvas.figure(layout["meta"]["title"], x, y)
