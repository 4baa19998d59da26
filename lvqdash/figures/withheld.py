"""A figure that waits for the student's prediction."""

from lvqdash.figures.parts import Canvas, Figure, blank
from lvqdash.figures.theme import Theme

_WAITING = "Predict first"


def without_curves(drawn: Figure, theme: Theme) -> Figure:
    """Return the figure with only its title and its axes, so that it is clear what to predict."""
    layout = drawn["layout"]
    if "scene" in layout or not layout["xaxis"] or layout["xaxis"].get("visible") is False:
        return blank(theme, layout["meta"]["title"], _WAITING)
    x, y = layout["xaxis"], layout["yaxis"] | {"showticklabels": False}
    canvas = Canvas(theme)
    canvas.note(_WAITING)
    return canvas.figure(layout["meta"]["title"], x, y)
