"""The texts that stand beside the lessons: the student's answers, the glossary, and the notes for teachers."""

from collections.abc import Iterable, Mapping
from typing import Any

from dash import html

from lvqdash.content.lesson import Course, Lesson, Step
from lvqdash.content.loader import CONTENT, Content
from lvqdash.web.framework import controls
from lvqdash.web.framework.markup import markdown
from lvqdash.web.pages.lessons.place import (
    Place,
    anchor_aside,
    anchor_to,
    line,
    listing_questions,
    place_in_course,
    question_id,
)
from lvqdash.web.panels.terms import Term, terms

TEXTS = {"answers": "Your answers", "glossary": "Glossary", "teachers": "For teachers"}
"""The title of each text, by the `reading` that a place names it with."""
KEPT = (
    "Your answers are in this browser alone, and it may delete them: Safari does after seven days without a visit, and "
    "a private window when it closes."
)
_HOW = "Download them to hand them in and to keep them safe. Load brings them back."


def _item(question: str, number: int, step: Step, lesson: Lesson) -> html.Li:
    """Return the entry of one question. It hides the choices with their formulas set, for the browser to copy."""
    choices = [html.Span(line(choice), **controls.attributes(data_choice=choice)) for choice in step.choices]
    parts = [html.H4([f"{number}. ", line(step.title)]), markdown(step.question), html.Div(className="given")]
    marks = controls.attributes(
        data_question=question, data_lesson=lesson.title, data_step=str(number), data_words=step.question
    )
    return html.Li([*parts, html.Div(choices, hidden=True)], **marks)


def _questions_of(name: str, content: Content) -> html.Section:
    lesson = content.lessons[name]
    steps = enumerate(lesson.steps, 1)
    items = [_item(question_id(name, lesson, n), n, step, lesson) for n, step in steps if step.question]
    parts = [html.P(place_in_course(name, content), className="of-course"), html.H3(line(lesson.title)), html.Ol(items)]
    return html.Section(parts, className="answers", **listing_questions(name, lesson))


def _answers(names: Iterable[str], content: Content) -> list[Any]:
    """Return the student's name, the buttons, and the questions of the lessons with these names.

    `assets/scripts/lessons/answers.js` fills in the answers that the browser has kept.
    """
    box = controls.Input(type="text", id="student", autoComplete="name", maxLength=100)
    student = html.Label([html.Span("Name"), box], className="entry")
    tools = [
        html.Button("Print", id="print", className="primary"),
        html.Button("Download", id="download-answers"),
        html.Button("Load", id="load-answers"),
        controls.Input(type="file", id="answers-file", accept=".csv,.txt", hidden=True, aria_label="A file of answers"),
        html.Button("Clear", id="clear-answers"),
    ]
    return [
        html.P(f"{KEPT} {_HOW}", className="aside sheet-tools"),
        html.Div([student, html.Div(tools, className="row sheet-tools")], className="row student"),
        *(_questions_of(name, content) for name in names),
    ]


def _term(term: Term) -> html.Div:
    symbol = html.Span(controls.rich(term.symbol), className="symbol")
    return html.Div([html.Dt([symbol, " ", html.Span(term.name)]), html.Dd(controls.rich(term.meaning))])


def _glossary_section(title: str, group: Iterable[Term]) -> html.Section:
    return html.Section([html.H3(title), html.Dl([_term(term) for term in group], className="glossary")])


def _sheets(course: Course, lessons: Mapping[str, Lesson]) -> html.Div:
    """Return the list of a course's lessons, with the links to each one's sheet and key."""
    items = [
        html.Li([
            line(lessons[name].title), ": ", anchor_to("sheet", lesson=name, reading="sheet"), ", ",
            anchor_to("key", lesson=name, reading="key"),
        ])
        for name in course.lessons
    ]  # fmt: skip
    return html.Div([html.H4(course.title), html.Ol(items)], className="markdown")


def _for_teachers(content: Content) -> list[Any]:
    sheets = html.Div([_sheets(course, content.lessons) for course in content.courses], className="sheets")
    notes = markdown((CONTENT / "teachers.md").read_text("utf-8"))
    return [html.Div([html.H3("Sheets to print"), sheets], className="sheet-tools"), notes]


def text_page(place: Place, content: Content) -> html.Div:
    """Return one of the `TEXTS`, with a way back to the step or the list that it was opened from."""
    if place.reading == "answers":
        body = _answers([place.lesson] if place.lesson else content.lessons, content)
    elif place.reading == "glossary":
        body = [_glossary_section(title, group) for title, group in terms().items()]
    else:
        body = _for_teachers(content)
    back = anchor_aside("← Back to the step", "") if place.lesson else anchor_to("← All lessons")
    head = [html.P(back, className="sheet-tools"), html.H2(TEXTS[place.reading])]
    return html.Div([*head, html.Div(body, className=f"text-{place.reading}")], className="reading narrow")
