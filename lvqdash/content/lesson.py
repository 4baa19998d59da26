"""The schema of a lesson's file, which holds its steps and what each asks of the student, and that of a course."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lvqdash.content.identity import checked_identity, identity_of
from lvqdash.content.schema import Controls, Plots, Setting, ShortText, Title, by_dotted_key
from lvqdash.schema.errors import ScenarioError, quoted, suggestion
from lvqdash.schema.model import Model
from lvqdash.schema.values import counted, number, text, whole, within

MOST_CHOICES = 6
MOST_STEPS = 30
Markdown = Annotated[str, Field(max_length=5000)]
Bound = Annotated[float, within(-1e12, 1e12)]


class Number(Model):
    """A number that the student is to find. The file does not state the right one, which is computed."""

    of: ShortText
    """The name of the quantity, such as "error". `docs/lessons.md` lists them."""
    changes: dict[str, Any] = Field(default_factory=dict, alias="with")
    """The values that the student is to set first, by the controls' keys."""
    tolerance: Annotated[float, within(1e-9, 1e9)]
    relative: bool = False
    """If this is true, the tolerance is a share of the right number. A tolerance such as "5%" sets it."""

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        written = str(fields.get("tolerance")).strip()
        if not written.endswith("%"):
            return fields
        try:
            return fields | {"tolerance": number(written[:-1], 1e-6, 100) / 100, "relative": True}
        except ScenarioError as error:
            raise error.within("tolerance") from None

    @property
    def edits(self) -> list[tuple[str, Any]]:
        """Return the `changes` as the edits that a page takes."""
        return list(by_dotted_key(self.changes).items())

    def margin(self, right: float) -> float:
        """Return how far an answer may lie from the `right` number and still count."""
        return self.tolerance * (abs(right) if self.relative else 1)


class Goal(Model):
    """A range into which the sliders are to bring a quantity."""

    of: ShortText
    above: Bound | None = None
    below: Bound | None = None

    def _check(self) -> None:
        if self.above is None and self.below is None:
            raise ScenarioError("needs a bound: `below`, `above` or both")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ScenarioError(f"no number is both above {self.above:g} and below {self.below:g}", "below")

    def is_met_by(self, value: float) -> bool:
        """Return whether the value lies strictly within the bounds."""
        return (self.above is None or value > self.above) and (self.below is None or value < self.below)


class Step(Setting):
    """One step of a lesson: a text beside a state of a page, and at most one question. See `docs/lessons.md`."""

    title: Title
    words: Markdown = Field(alias="text")
    plots: Annotated[Plots, counted(1, 4)]
    reveals: Annotated[Plots, counted(0, 2)] = ()
    """Further plots, which would give the answer away and so wait for the prediction."""
    sliders: Controls = ()
    """The keys of the controls that the student gets. The key "player" stands for the control of time."""
    headline: bool = True
    """If this is true, the line with the result is shown above the plots."""
    question: Markdown = ""
    choices: Annotated[tuple[Annotated[str, text(200)], ...], counted(0, MOST_CHOICES)] = ()
    correct: Annotated[int, whole(1, MOST_CHOICES)] | None = None
    """The number of the right one among the `choices`, counted from 1."""
    number: Number | None = None
    goal: Goal | None = None
    answer: Markdown = ""
    given_identity: Annotated[str, BeforeValidator(checked_identity)] | None = Field(default=None, alias="identity")
    """The identity under which the answers are kept, in place of the one that follows from the step."""

    def _check(self) -> None:
        kinds = [key for key in ("choices", "number", "goal") if getattr(self, key)]
        if len(kinds) > 1:
            raise ScenarioError(f"cannot stand beside `{kinds[0]}`; a step asks for one thing", kinds[1])
        if (self.number or self.goal) and not self.question:
            raise ScenarioError("needs a `question`", kinds[0])
        if self.question and not (self.answer or self.number or self.goal):
            raise ScenarioError("needs an `answer`", "question")
        if self.goal and not set(self.sliders) - {"player"}:
            raise ScenarioError("needs `sliders` to reach it with", "goal")
        if self.choices and not 1 <= (self.correct or 0) <= len(self.choices):
            raise ScenarioError(f"must be the number of the right choice, from 1 to {len(self.choices)}", "correct")

    @property
    def identity(self) -> str:
        """Return the name under which a student's answer is kept. A step without a question is known by its title."""
        if self.given_identity:
            return self.given_identity
        rules = [each.to_dict() for each in (self.number, self.goal) if each]
        return identity_of([self.question, self.choices, self.correct, *rules] if self.question else self.title, self)


class Picture(Model):
    """The picture on a lesson's card, which is computed from a plot of one of its steps."""

    step: Annotated[int, whole(1, MOST_STEPS)] = 1
    """The number of the step, counted from 1."""
    plot: ShortText = ""
    """The name of one of the step's plots, or an empty text for its first."""
    changes: dict[str, Any] = Field(default_factory=dict, alias="with")
    """The values to which the step's sliders are set, by their keys."""

    @property
    def edits(self) -> list[tuple[str, Any]]:
        """Return the `changes` as the edits that a page takes."""
        return list(by_dotted_key(self.changes).items())


class Lesson(Model):
    """The contents of one lesson's file."""

    title: Title
    summary: Annotated[str, text(300)] = ""
    steps: Annotated[tuple[Step, ...], counted(1, MOST_STEPS)]
    picture: Picture = Field(default_factory=Picture)

    def _check(self) -> None:
        picture = self.picture
        if picture.step > len(self.steps):
            raise ScenarioError(f"must be the number of a step, from 1 to {len(self.steps)}", "picture.step")
        step = self.steps[picture.step - 1]
        plots = step.plots + step.reveals
        if picture.plot and picture.plot not in plots:
            problem = f"step {picture.step} has no {quoted(picture.plot)}; {suggestion(picture.plot, plots)}"
            raise ScenarioError(problem, "picture.plot")
        for key, _ in picture.edits:
            if key not in step.sliders:
                raise ScenarioError(f"step {picture.step} has no slider {quoted(key)}", f"picture.with.{key}")

    @cached_property
    def identities(self) -> list[str]:
        """Return the identity of each step. One that repeats an earlier step's ends in -2, -3 and so on."""
        names: list[str] = []
        for identity in (step.identity for step in self.steps):
            name, copy = identity, 1
            while name in names:
                copy += 1
                name = f"{identity}-{copy}"
            names.append(name)
        return names


class Course(Model):
    """Some lessons that are taken in turn."""

    title: Title
    summary: Annotated[str, text(300)]
    lessons: tuple[str, ...]
    """The names of its lessons' files, in the order in which they are taken."""

    def number_of(self, name: str) -> int:
        """Return the place in the course of the lesson with this name, counted from 1."""
        return self.lessons.index(name) + 1

    def after(self, name: str) -> str | None:
        """Return the name of the lesson that follows the one with this name, or None for the last."""
        return next(iter(self.lessons[self.number_of(name) :]), None)
