"""A title and a question that a share link carries, and the hiding of the numbers that would answer it."""

from dataclasses import replace

from dash import html

from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import without_numbers
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Assignment, Screen, Slot


def banner() -> html.Section:
    words = html.Div([html.H2(controls.text("title", "plain")), html.P(controls.text("question", "plain"))])
    ask = controls.button("view.hide", "Show the numbers", "false", kind="primary", **{"data-control": "reveal"})
    marks = controls.attributes(data_control="banner", aria_label="Your task")
    return html.Section([words, ask], className="banner", **marks)


def with_assignment(assignment: Assignment, screen: Screen, theme: Theme) -> Screen:
    if not assignment.hidden:
        return replace(screen, assignment=assignment) if any(assignment) else screen
    return replace(
        screen,
        assignment=assignment,
        headline="The numbers are hidden",
        remark="Make your prediction, then show them.",
        numbers=dict.fromkeys(screen.numbers, "?"),
        slots={name: Slot() if slot.holds_results else slot for name, slot in screen.slots.items()},
        figures={name: without_numbers(figure, theme) for name, figure in screen.figures.items()},
        timeline=screen.timeline and screen.timeline._replace(value_symbol=""),
    )
