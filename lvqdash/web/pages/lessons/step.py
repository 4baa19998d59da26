"""The page for one step of a lesson, with its text and question beside its plots and sliders."""

from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.content.lesson import Lesson, Step
from lvqdash.content.loader import Content
from lvqdash.scenario.links import Link
from lvqdash.scenario.moved import moved_to
from lvqdash.scenario.moved_names import has_moved
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.excerpt import excerpt, with_only
from lvqdash.web.framework.markup import markdown
from lvqdash.web.framework.moved import usual_learner
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.scenario_page import preset_picker
from lvqdash.web.framework.screen import Answer, Slot
from lvqdash.web.pages.lessons.exercise import Exercise
from lvqdash.web.pages.lessons.place import (
    Place,
    anchor_aside,
    anchor_to,
    line,
    listing_questions,
    question_id,
    step_anchor,
)
from lvqdash.web.pages.lessons.question import answer_block, asked_by, question_form


def _dots(place: Place, lesson: Lesson) -> html.Nav:
    """Return the row of numbered links to the lesson's steps."""
    dots = [
        step_anchor(n, None, place.lesson, lesson, n, aria_current="step" if n == place.step else None)
        for n in range(1, len(lesson.steps) + 1)
    ]
    return html.Nav(
        dots, className="steps", **controls.attributes(aria_label="Steps"), **listing_questions(place.lesson, lesson)
    )


def _onward(place: Place, content: Content) -> html.Div:
    """Return the buttons that lead back and on. The last step leads to the next lesson of the course."""
    name, lesson = place.lesson, content.lessons[place.lesson]
    if place.step < len(lesson.steps):
        onward = step_anchor("Next step", "button primary", name, lesson, place.step + 1, id="next")
    elif following := content.course_of(name).after(name):
        onward = step_anchor("Next lesson", "button primary online", following, content.lessons[following], id="next")
    else:
        onward = anchor_to("All lessons", "button primary online", {"id": "next"})
    back = step_anchor("Back", "button", name, lesson, place.step - 1, id="back") if place.step > 1 else html.Span()
    return html.Div([back, onward], className="onward")


def _guide(place: Place, content: Content, answer: Any) -> html.Section:
    """Return the column beside the plots, with the step's text, its question and the slot for its `answer`."""
    lesson = content.lessons[place.lesson]
    step = lesson.steps[place.step - 1]
    course = anchor_to(content.course_of(place.lesson).title)
    texts = html.P([anchor_aside("Glossary", "glossary"), anchor_aside("Your answers", "answers")])
    return html.Section([
        html.P([html.Span([course, " › "], className="online"), line(lesson.title)], className="aside"),
        html.Div([_dots(place, lesson), texts], className="ways"),
        html.H2(line(step.title)),
        markdown(step.words),
        question_form(step),
        html.Div(answer, role="status"),
        _onward(place, content),
    ], className="guide", **controls.attributes(aria_label="The lesson"))  # fmt: skip


def _for_its_page(link: Link, step: Step) -> Link:
    """Return a student's link in the form that the step's page reads, if it has that of the learning page.

    It is empty if the page cannot show the student's learner.
    """
    if not link.has_scenario or "task" in link.scenario:
        return link
    if step.page == "playground" or (step.page == "learning" and has_moved(link.view)):
        return moved_to(step.page, link, usual_learner(), step.plots + step.reveals) or Link()
    return link


def step_answer(exercise: Exercise, place: Place, link: Link, edits: Edits, context: Context) -> Answer:
    """Return the page's answer for one step, which is an excerpt of the step's own page beside the guide.

    The link holds the figure's state only while that differs from the one in which the step opens.
    """
    step, page = exercise.step, exercise.page
    content = context.content()
    answered = bool(place.guess)
    plots = step.plots + step.reveals if answered else step.plots
    link = _for_its_page(link, step)
    if not link.has_scenario or any(key == "reset" for key, _ in edits):
        link, edits = step.as_link(), [edit for edit in edits if edit[0] != "reset"]
    state, faults = page.open(link)
    revision = exercise.revised(state, edits, context)
    state = revision.state
    changed = state != exercise.revised(exercise.first, [], context).state
    shown = with_only(step.sliders, page.show(state, context.showing(plots)))
    lesson = content.lessons[place.lesson]
    name = question_id(place.lesson, lesson, place.step)
    question, texts = asked_by(exercise, name, state, answered, context) if step.question else (None, {})
    answer = Slot([name, step.answer], lambda: answer_block(step)) if answered and question else Slot()
    screen = replace(
        shown,
        headline=shown.headline if step.headline or (answered and step.reveals) else "",
        messages=[],
        texts=shown.texts | texts,
        slots=shown.slots | {"answer": answer},
        cursor=state.view.cursor if shown.timeline else shown.cursor,
        links={"whole": page.address(state)},
        question=question,
    )
    if changed:
        screen.values["reset"] = True

    def frame() -> html.Div:
        reset = controls.button("reset", "Reset the sliders", kind="quiet", control="reset")
        tools = html.Div([reset, controls.button("whole", "Open with all controls", kind="quiet")], className="row")
        whole = page.frame(preset_picker(content.presets[page.name]), screen.slot)
        figure = html.Div([excerpt(whole, plots, step.sliders), tools], className="lesson-plots")
        return html.Div([_guide(place, content, screen.slot("answer")), figure], className="lesson")

    return Answer(
        replace(state.link(), faults=faults) if changed else Link(),
        Slot([place.lesson, place.step, repr(step), lesson.identities, plots, list(screen.slots)], frame),
        screen,
        revision.refused,
        lambda _: page.address(state),
        revision.notes,
        state.subject,
    )
