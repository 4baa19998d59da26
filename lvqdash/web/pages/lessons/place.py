"""The place in the lessons that a link points to, the names of their questions, and the anchors that lead there."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

from dash import html

from lvqdash.content.lesson import MOST_CHOICES, Bound, Lesson
from lvqdash.content.loader import Content
from lvqdash.scenario.links import Link, write_link
from lvqdash.schema.model import Model
from lvqdash.schema.values import one_of, text, whole
from lvqdash.web.framework import controls
from lvqdash.web.framework.markup import with_formulas

PATH = "/lessons"
ANSWER_KEYS = ("guess", "typed")
"""The keys of the edits by which the browser sends a student's answer."""


class Place(Model):
    """The keys of a link that say where in the lessons it points, and what has been answered there.

    The rest of a link is the state of the step's figure, once that has been changed.
    """

    lesson: Annotated[str, text(60)] = ""
    step: Annotated[int, whole(1, 1000)] = 1
    asked: Annotated[str, text(30)] = ""
    """The identity of the step's question, by which the step is found when it has moved."""
    guess: Annotated[int, whole(0, MOST_CHOICES)] = 0
    """The choice that was made; 1 once any other kind of question has been answered."""
    typed: Bound | None = None
    """The number that was given as the answer."""
    reading: Annotated[str, one_of("lessons", "glossary", "teachers", "answers", "sheet", "key")] = "lessons"
    """The kind of page: "lessons" is a step or the list of lessons, and "key" is a sheet with its answers."""


def anchor_to(words: Any, kind: str | None = None, marks: Mapping[str, Any] = {}, **place: Any) -> html.A:
    """Return an anchor to the `Place` with these keys. `kind` is its CSS class, and `marks` are further attributes."""
    return controls.anchor(words, PATH, write_link(Link(view=place)), kind, **marks)


def anchor_aside(words: str, reading: str) -> html.A:
    """Return an anchor from a step to a text, or back if `reading` is empty.

    The browser puts the step's state into the address.
    """
    return anchor_to(words, marks=controls.attributes(data_reading=reading))


def question_id(name: str, lesson: Lesson, number: int) -> str:
    """Return the name under which the browser keeps the answer to the step with this number."""
    return f"{name}:{lesson.identities[number - 1]}"


def listing_questions(name: str, lesson: Lesson) -> dict[str, Any]:
    """Return the attribute that tells the browser a lesson's questions, with null for a step that has none."""
    ids = [question_id(name, lesson, number) if step.question else None for number, step in enumerate(lesson.steps, 1)]
    return controls.attributes(data_questions=json.dumps(ids))


def step_anchor(words: Any, kind: str | None, name: str, lesson: Lesson, number: int = 1, **more: Any) -> html.A:
    """Return an anchor to a step of the lesson with this name. `kind` is its CSS class.

    It names the step's question, by which the browser finds an earlier answer.
    """
    marks = controls.attributes(data_question=question_id(name, lesson, number), **more)
    return anchor_to(words, kind, marks, lesson=name, step=number, asked=lesson.identities[number - 1])


def place_in_course(name: str, content: Content) -> str:
    """Return the course and the number of the lesson with this name, as in "Statistical physics, lesson 2".

    A lecturer's lesson gets an empty text, since its number changes whenever a file is added before it.
    """
    course = content.course_of(name)
    return f"{course.title}, lesson {course.number_of(name)}" if course in content.our_courses else ""


def line(words: str) -> Any:
    """Return a lecturer's title or choice, with its formulas and subscripts set."""
    return with_formulas(words) if "$" in words else html.Span(controls.rich(words))
