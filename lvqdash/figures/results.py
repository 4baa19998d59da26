"""The figures that show a result on its own, away from any page."""

from functools import singledispatch

from lvqdash.figures.curves import Curves
from lvqdash.figures.parts import Figure, markup
from lvqdash.figures.plane import Trajectories
from lvqdash.figures.theme import Theme
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.result import Result

_THEME = Theme()


@singledispatch
def figures_for(result: Result) -> dict[str, Figure]:
    return {}


@figures_for.register
def _dynamics(result: DynamicsResult) -> dict[str, Figure]:
    if not len(result.times):
        return {}
    curves, plane = Curves(result, _THEME), (0, 1 % len(result.scenario.clusters))
    return {
        "curve": curves.learning_curve(),
        "plane": Trajectories(result, _THEME, plane).figure(),
        "R": curves.overlaps(plane),
        "Q": curves.lengths(),
    }


def stand_alone(figure: Figure) -> Figure:
    """With the title drawn, and without what only a page can use."""
    layout = dict(figure["layout"])
    title, size = layout.pop("meta")["title"], layout["font"]["size"]
    layout["title"] = {"text": markup(title), "x": 0.01, "y": 0.985, "yanchor": "top", "font": {"size": 1.15 * size}}
    layout["margin"] = layout["margin"] | {"t": layout["margin"]["t"] + size * (4.4 if layout["showlegend"] else 2.4)}
    return {"data": figure["data"], "layout": layout}
