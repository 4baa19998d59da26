"""A whole lesson on one page, to print: with room for the answers, or with its key."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from dash import html

from lvqdash.content.lesson import Lesson, Step
from lvqdash.figures.plot import Plot
from lvqdash.scenario.links import Address, Link
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.markup import markdown
from lvqdash.web.framework.screen import Answer, Slot
from lvqdash.web.framework.stills import screen_of_stills
from lvqdash.web.pages.lessons.exercise import Exercise
from lvqdash.web.pages.lessons.place import Place, anchor_to, line, place_in_course
from lvqdash.web.pages.lessons.question import goal_words, heading, right_words, tolerance_words


def _blank(label: str) -> html.P:
    """Return a line to write on."""
    return html.P([label, html.Span()], className="blank")


def _room_to_answer(step: Step, number: int, with_key: bool) -> list[Any]:
    """Return the boxes or blank lines under a question. The key has the right choice or number in their place."""
    if step.choices:
        marks = ["ticked" if with_key and guess == step.correct else "" for guess in range(1, len(step.choices) + 1)]
        boxes = [html.Li(line(choice), className=mark) for choice, mark in zip(step.choices, marks, strict=True)]
        return [html.Ul(boxes, className="boxes")]
    if step.number:
        label = f"The number, {tolerance_words(step.number)}: "
        return [html.P([label, html.B(controls.text(f"right{number}"))]) if with_key else _blank(label)]
    if step.goal:
        return [] if with_key else [_blank("Your settings: "), _blank(f"The value, {goal_words(step.goal)}: ")]
    return [] if with_key else [_blank("Your prediction: "), _blank("")]


def _cards(number: int, step: Step, with_key: bool) -> dict[str, str]:
    """Return the names of a step's plots, each under the name of its card, which is unique on the sheet."""
    return {f"step{number}-{name}": name for name in (step.plots + step.reveals if with_key else step.plots)}


def _section(name: str, number: int, step: Step, with_key: bool) -> html.Section:
    asked = [html.H4(heading(step)), markdown(step.question), *_room_to_answer(step, number, with_key)]
    return html.Section([
        html.H3([f"{number}. ", line(step.title)]),
        markdown(step.words),
        html.Div([controls.plot(card) for card in _cards(number, step, with_key)], className="sheet-plots"),
        html.P(anchor_to("With its sliders", "address", lesson=name, step=number), className="aside"),
        html.Div(asked, className="question") if step.question else None,
        html.Div(markdown(step.answer), className="answer right") if with_key and step.answer else None,
    ], className="sheet-step")  # fmt: skip


def _plot(exercise: Exercise, name: str, context: Context) -> Plot:
    """Return one of a step's plots as it is when the step opens."""
    plot = exercise.undrawn(exercise.first, context).plots[name]()
    return replace(plot, options=plot.options._replace(cursor=exercise.first.view.cursor))


def sheet_answer(place: Place, lesson: Lesson, exercises: Sequence[Exercise], context: Context) -> Answer:
    """Return the page's answer for a lesson's sheet, which has the key if the place says so."""
    with_key = place.reading == "key"
    plots, owners = {}, {}
    for number, exercise in enumerate(exercises, 1):
        for card, name in _cards(number, exercise.step, with_key).items():
            plots[card] = partial(_plot, exercise, name)
            owners[card] = exercise
    screen = screen_of_stills(plots, context)
    for number, exercise in enumerate(exercises, 1):
        if with_key and (asked := exercise.step.number):
            screen.texts[f"right{number}"] = right_words(asked, exercise.right_value(asked, context))

    def address_of(card: str) -> Address:
        return owners[card].page.address(owners[card].first)

    def frame() -> html.Div:
        words, other = ("Without the key", "sheet") if with_key else ("With the key", "key")
        tools = [
            anchor_to("← All lessons"),
            anchor_to(words, "button", lesson=place.lesson, reading=other),
            html.Button("Print", id="print", className="primary"),
        ]
        return html.Div([
            html.Div(tools, className="row sheet-tools"),
            html.P(place_in_course(place.lesson, context.content()), className="of-course"),
            html.H2([line(lesson.title), ": key" if with_key else ""]),
            html.P(line(lesson.summary), className="aside"),
            None if with_key else _blank("Name: "),
            *(_section(place.lesson, number, step, with_key) for number, step in enumerate(lesson.steps, 1)),
            controls.progress(),
        ], className="reading narrow sheet")  # fmt: skip

    return Answer(Link(), Slot([place.lesson, with_key, repr(lesson)], frame), screen, address_of=address_of)
