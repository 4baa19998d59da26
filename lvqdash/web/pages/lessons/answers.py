"""The page "Your answers". It lists the questions; `assets/answers.js` fills in what the browser has kept."""

from collections.abc import Mapping

from dash import html

from lvqdash.content.lesson import Lesson
from lvqdash.web.framework import controls
from lvqdash.web.framework.markup import markdown
from lvqdash.web.pages.lessons.place import line
from lvqdash.web.pages.lessons.question import question_id

_KEPT = "They are kept in this browser alone. To hand them in, print or download them."


def _section(name: str, lesson: Lesson) -> html.Section:
    rows = [
        html.Li(
            [html.H4([f"{number}. ", line(step.title)]), markdown(step.question), html.Div(className="given")],
            **controls.attributes(
                data_question=question_id(name, number, step), data_lesson=lesson.title, data_step=str(number),
                data_words=step.question,
            ),
        )
        for number, step in enumerate(lesson.steps, 1)
        if step.question
    ]  # fmt: skip
    return html.Section([html.H3(line(lesson.title)), html.Ol(rows)], className="answers")


def answers(lessons: Mapping[str, Lesson]) -> list[html.Div | html.P | html.Section]:
    name = controls.Input(type="text", id="student", autoComplete="name", maxLength=100)
    tools = [
        html.Button("Print", id="print", className="primary"),
        html.Button("Download", id="download-answers"),
        html.Button("Clear", id="clear-answers"),
    ]
    return [
        html.P(_KEPT, className="aside sheet-tools"),
        html.Div([
            html.Label([html.Span("Name"), name], className="entry"), html.Div(tools, className="row sheet-tools")
        ], className="row student"),
        *(_section(name, lesson) for name, lesson in lessons.items()),
    ]  # fmt: skip
