"""The lessons: their list, and the way to a step, a sheet or a text."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.content.lesson import Lesson
from lvqdash.content.loader import CONTENT, Content
from lvqdash.scenario.links import Link, repaired
from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.markup import formula_faults, markdown
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.scenario_page import ScenarioPage
from lvqdash.web.framework.screen import Answer, Slot
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.lessons.answers import answers
from lvqdash.web.pages.lessons.exercise import Exercise
from lvqdash.web.pages.lessons.glossary import glossary
from lvqdash.web.pages.lessons.place import ANSWER_KEYS, PATH, Place, anchor_aside, anchor_to, line
from lvqdash.web.pages.lessons.question import question_id, step_anchor
from lvqdash.web.pages.lessons.sheet import sheet_answer
from lvqdash.web.pages.lessons.step import step_answer

_TEXTS = {"answers": "Your answers", "glossary": "Glossary", "teachers": "For teachers"}


def _tile(number: int, name: str, lesson: Lesson) -> html.A:
    asked = [question_id(name, n, step) for n, step in enumerate(lesson.steps, 1) if step.question]
    done = html.Span(**controls.attributes(data_questions=json.dumps(asked)))
    return step_anchor([
        html.Span(str(number), className="number"), html.H3(line(lesson.title)), html.P(line(lesson.summary)),
        html.Small([f"{len(lesson.steps)} step{'s' * (len(lesson.steps) > 1)}", done]),
    ], "card tile", name, lesson)  # fmt: skip


def _list(content: Content) -> html.Div:
    faults = [html.Li(fault) for fault in content.faults]
    return html.Div([
        html.H2("Lessons"),
        html.P("Each takes about ten minutes and builds on the one before. Your answers are kept in this browser."),
        html.Div([_tile(number, *named) for number, named in enumerate(content.lessons.items())], className="tiles"),
        html.P([anchor_to(title, "button", reading=key) for key, title in _TEXTS.items()], className="row"),
        html.Div([html.H3("Mistakes in the teacher's files"), html.Ul(faults)], className="faults") if faults else None,
    ], className="reading lessons")  # fmt: skip


def _for_teachers(lessons: Mapping[str, Lesson]) -> list[Any]:
    sheets = [
        html.Li([
            line(lesson.title), ": ", anchor_to("sheet", lesson=name, reading="sheet"), ", ",
            anchor_to("with its key", lesson=name, reading="key"),
        ])
        for name, lesson in lessons.items()
    ]  # fmt: skip
    notes = markdown((CONTENT / "teachers.md").read_text("utf-8"))
    return [html.H3("Sheets to print"), html.Div(html.Ul(sheets), className="markdown"), notes]


def _text(place: Place, lessons: Mapping[str, Lesson]) -> html.Div:
    if place.reading == "answers":
        body: list[Any] = answers({place.lesson: lessons[place.lesson]} if place.lesson else lessons)
    else:
        body = glossary() if place.reading == "glossary" else _for_teachers(lessons)
    back = anchor_aside("← Back to the step", "") if place.lesson else anchor_to("← All lessons")
    head = [html.P(back, className="sheet-tools"), html.H2(_TEXTS[place.reading])]
    return html.Div([*head, html.Div(body)], className="reading narrow")


class Lessons(Page):
    path, title = PATH, "Lessons"

    def __init__(self, pages: Mapping[str, ScenarioPage[Any, Any]]) -> None:
        self.pages = pages

    def exercises(self, lesson: Lesson) -> list[Exercise]:
        return [Exercise(step, self.pages[step.page]) for step in lesson.steps]

    def check(self, lesson: Lesson) -> Iterator[ScenarioError]:
        """As a `Check`. A formula with a mistake is shown as it was typed, and does not cost the lesson."""
        for index, exercise in enumerate(self.exercises(lesson)):
            try:
                exercise.check()
            except ScenarioError as error:
                raise error.within("steps", index) from None
            step = exercise.step
            for key, words in (("text", step.words), ("question", step.question), ("answer", step.answer)):
                yield from (ScenarioError(fault).within("steps", index, key) for fault in formula_faults(words))

    def _answer(self, place: Place, link: Link, edits: Edits, context: Context) -> Answer:
        content = context.content()
        lesson, listed = content.lessons.get(place.lesson), content.lessons
        if place.reading in _TEXTS:
            # The step's state waits in the link, unread, for the reader to return.
            shape = [place.reading, place.lesson, repr(listed) if place.reading == "answers" else list(listed)]
            return Answer(link if lesson else Link(), Slot(shape, lambda: _text(place, listed)))
        if not lesson:
            return Answer(Link(), Slot([repr(listed), content.faults], lambda: _list(content)))
        if place.reading in ("sheet", "key"):
            return sheet_answer(place, lesson, self.exercises(lesson), context)
        own = [edit for edit in edits if edit[0] not in (*ANSWER_KEYS, "data")]
        return step_answer(self.exercises(lesson)[place.step - 1], place, link, own, context)

    def respond(self, link: Link, edits: Edits, context: Context) -> Answer:
        given = {key: link.view.pop(key) for key in Place.known_keys() if key in link.view}
        place, errors = repaired(Place, given | {key: value for key, value in edits if key in ANSWER_KEYS}, {})
        lessons, faults, link.faults = context.content().lessons, [*link.faults, *map(in_words, errors)], []
        if place.lesson and place.step > len(getattr(lessons.get(place.lesson), "steps", ())):
            faults.append(f"there is no step {place.step} of a lesson {quoted(place.lesson)}")
            place, link = Place(lesson=place.lesson) if place.lesson in lessons else Place(), Link()
        answer = self._answer(place, link, edits, context)
        return replace(answer, link=replace(place.written_into(answer.link), faults=answer.link.faults + faults))
