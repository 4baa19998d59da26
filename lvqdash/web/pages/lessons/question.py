"""A step's question and its answer.

`assets/scripts/lessons/judging.js` judges what the student gives, so that a saved file can too.
"""

import math
from typing import Any

from dash import html

from lvqdash.content.lesson import Goal, Number, Step
from lvqdash.figures.text import format_number
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.markup import markdown
from lvqdash.web.framework.screen import Question
from lvqdash.web.pages.lessons.exercise import AnyState, Exercise
from lvqdash.web.pages.lessons.place import line
from lvqdash.web.pages.lessons.quantities import QuantityValue
from lvqdash.web.panels.phrases import percent

_UNKNOWN = "cannot be computed with these settings"


def heading(step: Step) -> str:
    """Return the heading of a step's question, which says what kind of answer is wanted."""
    if step.number:
        return "Find the number"
    return "Reach the goal" if step.goal else "Predict"


def tolerance_words(asked: Number) -> str:
    """Return how near an answer must be, as in "within 5%"."""
    return f"within {100 * asked.tolerance:g}%" if asked.relative else f"within ±{asked.tolerance:g}"


def goal_words(goal: Goal) -> str:
    """Return the range of a goal, as in "above 1 and below 2"."""
    bounds = (("above", goal.above), ("below", goal.below))
    return " and ".join(f"{word} {format_number(bound, 12)}" for word, bound in bounds if bound is not None)


def right_words(asked: Number, right: QuantityValue) -> str:
    """Return the right number, written down to the first digit of the tolerance, or what stands in for it."""
    if right.number is None:
        return _UNKNOWN if right.complete else "…"
    places = max(-math.floor(math.log10(asked.margin(right.number) or 1)), 0)
    return f"{right.number:,.{places}f}".replace("-", "−")


def _progress_words(goal: Goal, value: QuantityValue) -> str:
    """Return the sentences on where the student stands, with enough digits to tell the value from the bounds."""
    subject = f"the {value.wording.title}"
    if value.number is None:
        return f"Now {subject} {'has no value' if value.complete else 'is being computed'}."
    number = value.number
    digits = next((n for n in range(4, 12) if float(f"{number:.{n}g}") not in (goal.above, goal.below)), 4)
    written = format_number(number, digits)
    if value.wording.is_share:
        written += f", or {percent(number, digits)}"
    return f"Now {subject} is {written}. The goal: {goal_words(goal)}."


def _button(words: Any, guess: int, kind: str) -> html.Button:
    return html.Button(words, id=f"guess-{guess}", className=kind, **controls.attributes(data_guess=str(guess)))


def _entry(step: Step) -> list[Any]:
    """Return the controls by which the student answers."""
    if step.number:
        box = controls.Input(type="text", id="typed", autoComplete="off", maxLength=30, aria_label="Your number")
        row = [box, html.Button("Check", id="check", className="primary"), html.Span(tolerance_words(step.number))]
        return [html.Div(row, className="row"), html.P(id="typed-problem", className="problem", role="alert")]
    if step.goal:
        return [html.P(controls.text("goal"), id="goal"), _button("Give up, and show how", 1, "quiet")]
    choices = step.choices or ["I have made my prediction"]
    return [_button(line(choice), guess, "choice") for guess, choice in enumerate(choices, 1)]


def question_form(step: Step) -> html.Div | None:
    """Return a step's question with the controls for its answer, or None if it asks nothing."""
    if not step.question:
        return None
    return html.Div([html.H3(heading(step)), markdown(step.question), *_entry(step)], className="question")


def answer_block(step: Step) -> html.Div:
    """Return what is shown once a step has been answered.

    The browser writes the verdict, and shows the right choice only beside a wrong one.
    """
    right = None
    if step.number:
        right = html.B([" The number: ", controls.text("right"), "."])
    elif step.choices and step.correct:
        right = html.B([" The answer: ", line(step.choices[step.correct - 1])], className="correction")
    return html.Div([html.P([html.B(id="verdict"), right]), markdown(step.answer)], className="answer")


def asked_by(
    exercise: Exercise, name: str, state: AnyState, answered: bool, context: Context
) -> tuple[Question, dict[str, str]]:
    """Return what the browser needs to judge an answer, and the texts that go with it, by their keys.

    `name` is the `question_id`. The right choice or number is sent only once the step has been `answered`.
    """
    step = exercise.step
    if step.goal:
        value = exercise.value(step.goal.of, state, context)
        reached = value.number is not None and step.goal.is_met_by(value.number)
        symbol = value.wording.symbol or f"the {value.wording.name}"
        shown = "no value" if value.number is None else f"{symbol} = {format_number(value.number, 5)}"
        question = Question(id=name, kind="goal", settled=value.complete, reached=reached, value=shown)
        return question, {"goal": _progress_words(step.goal, value)}
    if step.number and answered:
        right = exercise.right_value(step.number, context)
        question = Question(id=name, kind="number", settled=right.complete)
        if right.number is not None:
            question |= Question(right=right.number, tolerance=step.number.margin(right.number))
        return question, {"right": right_words(step.number, right)}
    question = Question(id=name, kind="number" if step.number else "choice", settled=True)
    if answered and step.choices and step.correct:
        question |= Question(right=step.correct, choices=list(step.choices))
    return question, {}
