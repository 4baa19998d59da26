"""The brushes with which points are painted, and their edits."""

from typing import Any

from dash import html

from lvqdash.figures.theme import Theme, class_sign
from lvqdash.scenario.data import Data
from lvqdash.scenario.edits import painting
from lvqdash.schema.errors import ScenarioError
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.pages.playground.source import put_aside, source_of, suited, with_dataset
from lvqdash.web.pages.playground.view import PlaygroundState

PAINT_KEYS = ("paint", "paint.clear", "paint.restore")
_MOST_OFFERED = 6
"""A brush for a further class is offered until there are so many."""


def _is_labelled(scenario: Data) -> bool:
    points = scenario.dataset.points
    return scenario.dataset.labelled is not False and (not points or len(points[0]) > 2)


def _brushes(scenario: Data) -> list[str]:
    """Return the words on each brush: one for each class, and one that begins a further class."""
    if not _is_labelled(scenario):
        return ["Brush"]
    labels = painting.labels_of(scenario.dataset.points or ())
    words = [f"{class_sign(index)} {label}" for index, label in enumerate(labels)]
    return [*words, f"{class_sign(len(words))} new"] if len(words) < _MOST_OFFERED else words


def brush_of(state: PlaygroundState) -> int:
    """Return the brush in use. It is the view's, unless there is no such class."""
    return min(state.view.brush, len(_brushes(state.scenario)))


def _tools(brushes: list[str], colours: list[str]) -> list[Any]:
    options = {str(number): words for number, words in enumerate(brushes, 1)} | {"0": "Eraser"}
    choice = controls.tabs("view.brush", "Brush", options, "segments brushes")
    # A control with a name can be chosen for an embedded page.
    setattr(choice, "data-name", "Brush")
    for label, colour in zip(choice.children, colours, strict=False):
        label.style = {"--brush": colour}
    restore = "Returns to the points that you painted before."
    buttons = [
        controls.text("painted", "facts"),
        controls.button("paint.restore", "Restore yours", kind="quiet", control="paint.restore", title=restore),
        controls.button("paint.clear", "Clear", kind="quiet", control="paint.clear", title="Removes all points."),
    ]
    return [choice, html.Div(buttons, className="row paint-tools")]


def show_brushes(state: PlaygroundState, theme: Theme, screen: Screen) -> None:
    """Fill the slot `data` with the brushes, and show their values."""
    brushes, count = _brushes(state.scenario), len(state.scenario.dataset.points or ())
    colours = [theme.class_colour(index) for index in range(len(brushes))] if _is_labelled(state.scenario) else []
    screen.slots["data"] = Slot([brushes, colours], lambda: _tools(brushes, colours))
    screen.values |= {"view.brush": brush_of(state), "paint.clear": True}
    screen.values["dataset.labelled"] = _is_labelled(state.scenario)
    screen.texts["painted"] = f"{count} of {painting.MOST_DRAWN} points"
    if state.view.painted:
        screen.values["paint.restore"] = True


def edited(state: PlaygroundState, key: str, value: Any, context: Context) -> PlaygroundState:
    """Return the state after an edit with one of the `PAINT_KEYS`. Points that are cleared away can be restored."""
    dataset, view = state.scenario.dataset, state.view
    if not dataset.is_drawn:
        raise ScenarioError("choose Paint your own first")
    points, aside, brush = dataset.points or (), view.painted, brush_of(state)
    if key == "paint":
        points = painting.painted(points, painting.stroke_of(value), brush)
    elif key == "paint.clear":
        points, aside, brush = (), put_aside(state)["painted"], 1
    elif aside:
        points, aside = aside, () if view.copied else points
    after = with_dataset(state, dataset.read(dataset.to_dict() | {"points": points}))
    after = after.with_view_fields(painted=aside, copied=False, brush=brush)
    return suited(after, source_of(state, context).fit, context)
