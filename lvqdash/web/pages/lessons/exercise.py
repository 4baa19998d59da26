"""A step on its page: its states, its plots, and the numbers that it asks for."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from typing import Any

from dash import html

from lvqdash.content.lesson import Number, Step
from lvqdash.figures.theme import Theme
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Timed
from lvqdash.scenario.sweeps import Sweep
from lvqdash.schema.errors import ScenarioError, quoted, suggestion
from lvqdash.tasks.columns import Column
from lvqdash.tasks.measuring import check_measure
from lvqdash.web.framework.components import attributes_of, settable_controls, within
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.revision import Revision
from lvqdash.web.framework.scenario_page import ScenarioPage
from lvqdash.web.framework.screen import Screen
from lvqdash.web.framework.state import PageState
from lvqdash.web.pages.lessons.quantities import QuantitySource, QuantityValue
from lvqdash.web.server.cache import Cache

AnyState = PageState[Any, Any]


def _duration(scenario: Timed) -> dict[str, float]:
    """Return the key and the value that say how long a scenario is trained."""
    if isinstance(scenario, Data) and scenario.epochs:
        return {"epochs": scenario.epochs}
    return {"alpha_max": scenario.end}


def _trained_as_long(before: AnyState, after: AnyState) -> AnyState:
    """Return the state `after` an edit, in which the pins that were trained as long as the run still are.

    A step's pins are there to be compared with its run.
    """
    if not isinstance(after.scenario, Timed) or _duration(after.scenario) == _duration(before.scenario):
        return after
    was, now = _duration(before.scenario), _duration(after.scenario)
    pins = {number: pin.as_task(type(pin), now) if _duration(pin) == was else pin for number, pin in after.pins.items()}
    return replace(after, pins=pins)


def quick_context() -> Context:
    """Return a context that does only quick work, for a look at a step while a request waits."""
    return Context(Theme(), RequestRunner(Cache.none(), {}, advance=False))


@dataclass(frozen=True)
class Exercise:
    """A lesson's step, together with the page that draws its plots and takes its edits."""

    step: Step
    page: ScenarioPage[Any, Any]

    @cached_property
    def first(self) -> AnyState:
        """Return the state in which the step opens."""
        return self.page.read(self.step.as_link())

    def revised(self, state: AnyState, edits: Edits, context: Context) -> Revision[Any, Any]:
        """Apply edits as the page does, and carry a change of the training time over to the pins."""
        revision = self.page.revised(state, edits, context)
        revision.state = _trained_as_long(state, revision.state)
        return revision

    def undrawn(self, state: AnyState, context: Context) -> Screen:
        """Return the screen of a state with the step's plots stated, but without drawing any."""
        return self.page.show(state, context.undrawn(self.step.plots))

    def _source(self, state: AnyState, context: Context) -> QuantitySource:
        return QuantitySource(state.scenario, cache(lambda: self.undrawn(state, context).plots), context)

    def value(self, name: str, state: AnyState, context: Context) -> QuantityValue:
        """Return the value in this state of the quantity with this name, which `quantities.py` defines."""
        return self._source(state, context).value(name)

    def _as_asked(self, asked: Number, context: Context) -> AnyState:
        """Return the state after the edits that a question for a number asks of the student."""
        revision = self.revised(self.first, asked.edits, context)
        for key, problem in revision.refused.items():
            raise ScenarioError(problem, f"with.{key}")
        return revision.state

    def right_value(self, asked: Number, context: Context) -> QuantityValue:
        """Return the answer to a question for a number."""
        return self.value(asked.of, self._as_asked(asked, context), context)

    def _check_number(self, asked: Number, context: Context) -> None:
        """Raise `ScenarioError` if a question for a number has no answer."""
        source = self._source(self._as_asked(asked, context), context)
        try:
            source.check(asked.of)
        except ScenarioError as error:
            raise error.within("of") from None
        right = source.value(asked.of)
        if right.complete and right.number is None:
            raise ScenarioError("these settings give no such number", "of")

    def _other_settings(self, screen: Screen) -> Iterator[tuple[str, Any]]:
        """Yield edits that take each of the step's controls to its ends, or through its options."""
        controls = settable_controls(self.page.frame(html.Div(), screen.slot))
        for key in (key for key in self.step.sliders if key in controls):
            given = attributes_of(controls[key])
            if given.get("type") == "range":
                yield from ((key, end) for end in json.loads(given["data-scale"])["slider"])
            elif given.get("type") == "checkbox":
                yield key, not screen.values[key]
            else:
                options = (each for each in within(controls[key]) if isinstance(each, html.Option))
                values = (attributes_of(option)["value"] for option in options)
                yield from ((key, value) for value in values if value)

    def _reachable(self, screen: Screen) -> Iterator[QuantitySource]:
        """Yield the state at the start, and that at each of the other settings."""
        for edits in chain([[]], ([edit] for edit in self._other_settings(screen))):
            context = quick_context()
            yield self._source(self.revised(self.first, edits, context).state, context)

    def _check_goal(self, name: str, screen: Screen) -> Iterator[ScenarioError]:
        """Raise `ScenarioError` if no setting has a quantity of this name, and yield one if none gives it a value."""
        unknown, is_known = [], False
        for source in self._reachable(screen):
            try:
                source.check(name)
            except ScenarioError as error:
                unknown.append(error.within("goal.of"))
                continue
            is_known, value = True, source.value(name)
            if value.number is not None or not value.complete:
                return
        if is_known:
            problem = f"{quoted(name)} has no value with these settings, nor at the ends of the sliders"
            yield ScenarioError(problem, "goal.of")
        elif isinstance(self.first.scenario, Data) and Column.named(name).entry:
            # A student can still paint a further class.
            yield unknown[0]
        else:
            raise unknown[0]

    def check(self) -> Iterator[ScenarioError]:
        """Raise a `ScenarioError` if the step cannot be shown, and yield the faults that keep it from being solved."""
        step, context = self.step, quick_context()
        screen = self.undrawn(self.first, context)
        to_set = [key for key, _ in step.number.edits] if step.number else []
        for key, wanted, known in (
            ("plots", step.plots, screen.plots),
            ("reveals", step.reveals, screen.plots),
            ("sliders", step.sliders, screen.values),
            ("number.with", to_set, screen.values),
        ):
            for name in set(wanted) - set(known):
                raise ScenarioError(f"this step has no {quoted(name)}; {suggestion(name, known)}", key)
        if "sweep" in screen.plots and (swept := screen.plots["sweep"]().scenario).sweep:
            try:
                check_measure(Sweep(swept), context.result)
            except ScenarioError as error:
                raise error.within("view") from None
        if step.number:
            try:
                self._check_number(step.number, context)
            except ScenarioError as error:
                raise error.within("number") from None
        for key in to_set:
            if key not in step.sliders:
                problem = f"the student is to set {quoted(key)}, but has no slider for it; add it to `sliders`"
                yield ScenarioError(problem, f"number.with.{key}")
        if step.goal:
            yield from self._check_goal(step.goal.of, screen)
