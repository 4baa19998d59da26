"""The lessons: their list, and the way to a step, a sheet or a text."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.content.identity import nearest_step
from lvqdash.content.lesson import Lesson
from lvqdash.scenario.links import Link, repaired
from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.markup import markdown_faults
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.scenario_page import ScenarioPage
from lvqdash.web.framework.screen import Answer, Slot
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.lessons.cards import list_answer
from lvqdash.web.pages.lessons.exercise import Exercise
from lvqdash.web.pages.lessons.pictures import picture_of
from lvqdash.web.pages.lessons.place import ANSWER_KEYS, PATH, Place, anchor_to
from lvqdash.web.pages.lessons.sheet import sheet_answer
from lvqdash.web.pages.lessons.step import step_answer
from lvqdash.web.pages.lessons.texts import TEXTS, text_page

_CHANGED = (
    "The question in this link has been changed or removed since, so its answer and settings are not shown. "
    "This is the step as it is now."
)


def _unavailable(name: str, has_mistake: bool) -> html.Div:
    """Return the page that stands in for a lesson which this server lacks, or whose file has a mistake."""
    why = (
        "Its file has a mistake, which your teacher can put right." if has_mistake else "This server does not have it."
    )
    return html.Div([
        html.H2("This lesson cannot be shown now"),
        html.P(f"The link is for the lesson {quoted(name)}. {why}", className="plain"),
        html.P("Nothing is wrong with your link, and your answers are untouched. Reload this page to try again."),
        html.P(anchor_to("← All lessons")),
    ], className="reading narrow markdown")  # fmt: skip


def _found_again(place: Place, link: Link, lesson: Lesson) -> tuple[Place, Link, list[str]]:
    """Return the place and the state that a link means in a lesson that may have been edited since, and any notes.

    The step is found by the identity of its question. If that has changed, the link's answer and state are dropped.
    """
    names = lesson.identities
    moved_to = nearest_step(names, place.asked, place.step) if place.asked else None
    number = moved_to or place.step
    if number > len(names):
        note = f"This lesson has no step {place.step} now, so it opens at its first."
        return Place(lesson=place.lesson, asked=names[0], reading=place.reading), Link(), [note]
    if place.asked in ("", names[number - 1]):
        return place.model_copy(update={"step": number, "asked": names[number - 1]}), link, []
    notes = [_CHANGED] if place.guess or link.has_scenario else []
    return Place(lesson=place.lesson, step=number, asked=names[number - 1], reading=place.reading), Link(), notes


class Lessons(Page):
    """The page that shows whatever a `Place` names. It draws each step through one of the other `pages`."""

    path, title = PATH, "Lessons"

    def __init__(self, pages: Mapping[str, ScenarioPage[Any, Any]]) -> None:
        self.pages = pages

    def exercises(self, lesson: Lesson) -> list[Exercise]:
        """Return each step of a lesson together with its page."""
        return [Exercise(step, self.pages[step.page]) for step in lesson.steps]

    def check(self, lesson: Lesson) -> Iterator[ScenarioError]:
        """Raise `ScenarioError` for a lesson that cannot be shown, and yield the faults with which it still can.

        This is the `Check` that the loader of a teacher's files calls.
        """
        for index, exercise in enumerate(self.exercises(lesson)):
            try:
                yield from (doubt.within("steps", index) for doubt in exercise.check())
            except ScenarioError as error:
                raise error.within("steps", index) from None
            step = exercise.step
            for key, words in (("text", step.words), ("question", step.question), ("answer", step.answer)):
                yield from (ScenarioError(fault).within("steps", index, key) for fault in markdown_faults(words))
        if lesson.picture.changes:
            try:
                picture_of(lesson, self.pages).plot()
            except ScenarioError as error:
                yield error.within("picture")

    def _answer(self, place: Place, link: Link, edits: Edits, context: Context) -> Answer:
        """Answer with a text, the list of lessons, a sheet or a step, whichever the place names."""
        content = context.content()
        listed = content.lessons
        lesson = listed.get(place.lesson)
        if place.reading in TEXTS:
            # The step's state waits in the link, unread, for the reader to return.
            shape = [place.reading, place.lesson, repr(listed) if place.reading == "answers" else list(listed)]
            return Answer(link if lesson else Link(), Slot(shape, lambda: text_page(place, content)))
        if not lesson:
            return list_answer(self.pages, context)
        if place.reading in ("sheet", "key"):
            return sheet_answer(place, lesson, self.exercises(lesson), context)
        own = [edit for edit in edits if edit[0] not in (*ANSWER_KEYS, "data")]
        return step_answer(self.exercises(lesson)[place.step - 1], place, link, own, context)

    def respond(self, link: Link, edits: Edits, context: Context) -> Answer:
        """Take the place out of the link, answer for it, and write it back into the link of the answer."""
        given = {key: link.view.pop(key) for key in Place.known_keys() if key in link.view}
        place, errors = repaired(Place, given | {key: value for key, value in edits if key in ANSWER_KEYS}, {})
        faults = [*link.faults, *map(in_words, errors)]
        link.faults = []
        content = context.content()
        lesson = content.lessons.get(place.lesson)
        notes: list[str] = []
        if lesson and (place.asked or place.reading == "lessons"):
            place, link, notes = _found_again(place, link, lesson)
        if place.lesson and not lesson:
            # The link stays as it is, so that it works again when the lesson does.
            shape = (place.lesson, place.lesson in content.left_out)
            answer = Answer(link, Slot(shape, lambda: _unavailable(*shape)))
        else:
            answer = self._answer(place, link, [] if notes else edits, context)
        view = answer.link.view | place.model_dump(exclude_defaults=True)
        link = replace(answer.link, view=view, faults=answer.link.faults + faults)
        return replace(answer, link=link, notes=[*notes, *answer.notes])
