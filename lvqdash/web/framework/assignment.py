"""The task that a share link sets: its title and question, the hiding of the numbers, and the state it began with."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import without_numbers
from lvqdash.figures.withheld import without_curves
from lvqdash.scenario.links import write_link
from lvqdash.web.framework import controls
from lvqdash.web.framework.markup import with_formulas
from lvqdash.web.framework.screen import Assignment, Screen, Slot
from lvqdash.web.framework.state import PageState, S, V


def with_task(state: PageState[S, V], task: Mapping[str, Any]) -> PageState[S, V]:
    return replace(state, view=state.view.model_copy(update=task))


def _as_start(state: PageState[S, V]) -> str:
    """Of the task's own keys only those that hide are in it, which lets Share hide again."""
    return write_link(with_task(state, {"title": "", "question": "", "plots": (), "sliders": (), "start": ""}).link())


def with_start(state: PageState[S, V]) -> PageState[S, V]:
    """Before a task is edited."""
    sets_task = any(state.view.task.values())
    return with_task(state, {"start": _as_start(state)}) if sets_task and not state.view.start else state


def without_needless_start(state: PageState[S, V]) -> PageState[S, V]:
    return with_task(state, {"start": ""}) if state.view.start and state.view.start == _as_start(state) else state


def banner(task: Assignment) -> html.Section:
    words = [html.H2(with_formulas(task.title or "Your task")), html.P(with_formulas(task.question))]
    label = "I have predicted: show me" if task.curves_hidden else "Show the numbers"
    ask = controls.button("view.hide", label, "false", kind="primary", **{"data-control": "reveal"})
    marks = controls.attributes(data_control="banner", aria_label="Your task")
    return html.Section([html.Div(words, className="plain"), ask], className="banner", **marks)


def with_assignment(assignment: Assignment, screen: Screen, theme: Theme) -> Screen:
    if not assignment.hidden:
        return replace(screen, assignment=assignment) if assignment.title or assignment.question else screen
    withheld = without_curves if assignment.curves_hidden else without_numbers
    return replace(
        screen,
        assignment=assignment,
        headline=f"The {'curves and ' * assignment.curves_hidden}numbers are hidden",
        remark="Make your prediction, then show them.",
        numbers=dict.fromkeys(screen.numbers, "?"),
        slots={name: Slot() if slot.holds_results else slot for name, slot in screen.slots.items()},
        figures={name: withheld(figure, theme) for name, figure in screen.figures.items()},
        timeline=screen.timeline and screen.timeline._replace(value_symbol=""),
    )
