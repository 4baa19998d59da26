"""The list of lessons, course by course, with a card for each."""

import base64
from collections.abc import Mapping
from functools import partial
from typing import Any

from dash import html

from lvqdash.content.lesson import Course
from lvqdash.content.loader import Content
from lvqdash.scenario.links import Link
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.scenario_page import ScenarioPage
from lvqdash.web.framework.screen import Answer, Screen, Slot
from lvqdash.web.framework.thumbnails import Drawn, thumbnails_of
from lvqdash.web.pages.lessons.pictures import picture_of
from lvqdash.web.pages.lessons.place import anchor_to, line, listing_questions, step_anchor
from lvqdash.web.pages.lessons.texts import KEPT, TEXTS


def _image(svg: str, kind: str) -> html.Img:
    """Return a picture that is marked as decoration, since the card's words say what the lesson is about."""
    return html.Img(src=f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}", alt="", className=kind)


def _picture(drawn: Drawn, dark: bool) -> html.Div:
    """Return the place of a card's picture. The dark theme needs the light picture too, for paper."""
    if not drawn.light:
        return html.Div(className="picture none" if drawn.done else "picture")
    images = [_image(drawn.light, "for-paper"), _image(drawn.dark, "for-screen")] if dark else _image(drawn.light, "")
    return html.Div(images, className="picture")


def _slot_of(name: str, content: Content) -> str:
    """Return the name of the slot for a lesson's picture. A file's own name may hold what an element's id may not."""
    return f"picture-{list(content.lessons).index(name)}"


def _card(number: int, name: str, content: Content, screen: Screen) -> html.A:
    lesson = content.lessons[name]
    done = html.Span(className="answered", **listing_questions(name, lesson))
    steps = "1 step" if len(lesson.steps) == 1 else f"{len(lesson.steps)} steps"
    words = [html.H4(line(lesson.title)), html.P(line(lesson.summary)), html.Small([steps, done])]
    badge = html.Span(str(number), className="number")
    parts = [screen.slot(_slot_of(name, content)), badge, html.Div(words, className="about")]
    return step_anchor(parts, "card tile", name, lesson)


def _course(course: Course, content: Content, screen: Screen) -> html.Section:
    cards = [_card(course.number_of(name), name, content, screen) for name in course.lessons]
    head = html.Div([html.H3(course.title), html.P(course.summary)])
    return html.Section([head, html.Div(cards, className="tiles")], className="course")


def _list(content: Content, screen: Screen) -> html.Div:
    faults = [html.Li(fault) for fault in content.faults]
    return html.Div([
        html.Div([
            html.H2("Lessons"),
            html.P("Begin with either course, and take its lessons in order. Each takes about ten minutes."),
            html.Div([anchor_to(title, "button", reading=key) for key, title in TEXTS.items()], className="row"),
        ], className="opening"),
        html.Div([_course(course, content, screen) for course in content.courses], className="courses"),
        html.P(KEPT, className="aside"),
        html.Div([html.H3("Mistakes in the teacher's files"), html.Ul(faults)], className="faults") if faults else None,
    ], className="reading lessons")  # fmt: skip


def list_answer(pages: Mapping[str, ScenarioPage[Any, Any]], context: Context) -> Answer:
    """Return the page's answer for the list. Each picture is a slot, which is filled once it has been drawn."""
    content, dark = context.content(), context.theme.dark
    wanted = {name: picture_of(lesson, pages) for name, lesson in content.lessons.items()}
    pictures, waiting = thumbnails_of(wanted, context.runner)
    slots = {
        _slot_of(name, content): Slot([drawn.done, drawn.light, dark], partial(_picture, drawn, dark))
        for name, drawn in pictures.items()
    }
    screen = Screen(slots=slots, waiting=waiting)
    return Answer(Link(), Slot([repr(content.lessons), content.faults], lambda: _list(content, screen)), screen)
