"""The page "Your answers". It lists the questions; `assets/answers.js` fills in what the browser has kept."""

from collections.abc import Mapping

from dash import html

from lvqdash.content.lesson import Lesson, Step
from lvqdash.web.framework import controls
from lvqdash.web.framework.markup import markdown
from lvqdash.web.pages.lessons.place import line
from lvqdash.web.pages.lessons.question import listing_questions, question_id

KEPT = (
    "Your answers are in this browser alone, and it may delete them: Safari does after seven days without a visit, and "
    "a private window when it closes."
)
_HOW = "Download them to hand them in and to keep them safe. Load brings them back."


def _row(question: str, number: int, step: Step, lesson: Lesson) -> html.Li:
    """Return the entry of one question. It hides the choices with their formulas set, for the browser to copy."""
    choices = [html.Span(line(choice), **controls.attributes(data_choice=choice)) for choice in step.choices]
    parts = [html.H4([f"{number}. ", line(step.title)]), markdown(step.question), html.Div(className="given")]
    marks = controls.attributes(
        data_question=question, data_lesson=lesson.title, data_step=str(number), data_words=step.question
    )
    return html.Li([*parts, html.Div(choices, hidden=True)], **marks)


def _section(name: str, lesson: Lesson) -> html.Section:
    steps = enumerate(lesson.steps, 1)
    rows = [_row(question_id(name, lesson, number), number, step, lesson) for number, step in steps if step.question]
    parts = [html.H3(line(lesson.title)), html.Ol(rows)]
    return html.Section(parts, className="answers", **listing_questions(name, lesson))


def answers(lessons: Mapping[str, Lesson]) -> list[html.Div | html.P | html.Section]:
    """Return the body of the page: the student's name, the buttons, and a section for each of these lessons."""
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
        *(_section(name, lesson) for name, lesson in lessons.items()),
    ]
