"""An assignment is an exercise that a teacher puts into a shared link.

It has a title and a question, it may hide the results, and it remembers the state with which it began.
"""

from dataclasses import replace

from dash import html

from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import without_numbers
from lvqdash.figures.withheld import without_curves
from lvqdash.scenario.links import write_link
from lvqdash.web.framework import controls
from lvqdash.web.framework.markup import with_formulas
from lvqdash.web.framework.screen import Importance, Message, Screen, Slot
from lvqdash.web.framework.state import PageState, S, V, View


def _as_start(state: PageState[S, V]) -> str:
    """Return the link that Reset leads back to.

    It leaves out the assignment's keys, except those that hide, so that Share can hide the results again.
    """
    return write_link(state.with_view_fields(title="", question="", plots=(), sliders=(), start="").link())


def with_start(state: PageState[S, V]) -> PageState[S, V]:
    """Return a state that is about to be edited, with the start of its assignment noted if it has one."""
    if any(state.view.assignment_fields.values()) and not state.view.start:
        return state.with_view_fields(start=_as_start(state))
    return state


def without_needless_start(state: PageState[S, V]) -> PageState[S, V]:
    """Return the state without its note of the start, if it is at the start anyway."""
    if state.view.start and state.view.start == _as_start(state):
        return state.with_view_fields(start="")
    return state


def banner(view: View) -> html.Section:
    """Return the box with the assignment's words, and with the button that shows what is hidden."""
    words = [html.H2(with_formulas(view.title or "Your task")), html.P(with_formulas(view.question))]
    label = "I have predicted: show me" if view.hide_curves else "Show the numbers"
    ask = controls.button("view.hide", label, "false", kind="primary", control="reveal")
    marks = controls.attributes(data_control="banner", aria_label="Your task")
    return html.Section([html.Div(words, className="plain"), ask], className="banner", **marks)


def with_assignment(view: View, screen: Screen, theme: Theme) -> Screen:
    """Return the screen with the assignment's banner, and without the results that the assignment hides."""
    if view.title or view.question or view.hide:
        screen = replace(screen, values=screen.values | {"banner": True})
    if not view.hide:
        return screen
    withheld = without_curves if view.hide_curves else without_numbers
    return replace(
        screen,
        headline="The curves and numbers are hidden." if view.hide_curves else "The numbers are hidden.",
        messages=[Message(Importance.HINT, "Make your prediction, then show them.")],
        values=screen.values | {"reveal": True},
        numbers=dict.fromkeys(screen.numbers, "?"),
        slots={name: Slot() if slot.holds_results else slot for name, slot in screen.slots.items()},
        figures={name: withheld(figure, theme) for name, figure in screen.figures.items()},
        timeline=screen.timeline and screen.timeline._replace(value_symbol=""),
    )
