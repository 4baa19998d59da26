"""The mode in which the user draws a rule, and has the best one searched for.

While the search works, the link holds its start, and the page shows the best rule so far. When the search ends, is
stopped or meets an edit of the scenario, that rule becomes the page's own.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from dash import html

from lvqdash.figures.plot import Plot
from lvqdash.prices.limit import affordable
from lvqdash.rules.steps import Steps
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.steps import as_steps, is_exact, within_one
from lvqdash.scenario.links import MOST_PINS, Link
from lvqdash.scenario.searches import RuleSearch
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Schedule
from lvqdash.tasks.rule_search import RuleSearchResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.limits import PAGE_WORK
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.screen import Importance, Slot
from lvqdash.web.pages.learner import LearnerState, shown_learner
from lvqdash.web.pages.mode import Cards, Headline, Mode
from lvqdash.web.panels.curve import loss_in_words
from lvqdash.web.panels.steps import step_buttons

_KEY = "view.search"
_HOW = "Drag the dots up and down, and the edges sideways."
_SEARCHING = "The heights move so that the error at the end of training falls. Stop keeps the best so far."
_FOUND = "The best rule found for these settings and edges, with heights within ±1. It is not proven best."


def has_drawing(scenario: Dynamics) -> bool:
    """Return whether the scenario's rule is one that the user draws."""
    return isinstance(scenario.rule, Steps)


def search_button() -> html.Button:
    """Return the button that begins the search."""
    name = "Find the best rule"
    help_text = "Moves the heights, within ±1, for the least error at the end of training. Your rule is pinned."
    return controls.button(_KEY, name, "true", control=_KEY, title=help_text, data_name=name)


def _search(scenario: Dynamics) -> RuleSearch:
    return affordable(scenario.as_task(RuleSearch), PAGE_WORK)


def _begun(state: LearnerState) -> LearnerState:
    """Return the state in which a search begins. The rule as it was drawn is pinned, to compare with and return to."""
    if not has_drawing(state.scenario):
        raise ScenarioError("choose your own rule first; the search moves the heights of its steps")
    start = state.scenario.as_task(Dynamics, within_one(state.scenario))
    _search(start)  # This refuses a search that is too long.
    try:
        state = state.with_pin_edit("pin.add", "")
    except ScenarioError:
        raise ScenarioError(f"your drawing must be pinned first, and there are {MOST_PINS} pins; remove one") from None
    return replace(state, scenario=start).with_view_fields(found=False, point=None)


def _result(state: LearnerState, context: Context) -> RuleSearchResult | None:
    """Return the search as far as it has come, or None if a link asks for one that cannot be done."""
    try:
        return context.result(_search(state.scenario))
    except ScenarioError:
        return None


def _at_best(state: LearnerState, result: RuleSearchResult | None) -> LearnerState:
    if result is None:
        return state.with_view_fields(search=False)
    return replace(state, scenario=result.runs["optimised"].scenario.as_task(Dynamics))


def _ended(state: LearnerState, context: Context) -> LearnerState:
    """Return the state with the best rule so far. The work that is left is not asked for again."""
    with context.runner.aside():
        result = _result(state, replace(context))
    return _at_best(state, result).with_view_fields(search=False, found=result is not None and result.complete)


class Drawing(Mode):
    """The editor of a drawn rule, which takes the place of the plane, and the search for the best heights."""

    def show_controls(self) -> None:
        self.screen.values[_KEY] = True

    def arrange(self, cards: Cards) -> None:
        pins = self.state.pins_by_role
        self.screen.plots["editor"] = partial(Plot, "editor", self.scenario, pins, self.view.options())
        cards.main[-1] = cards.tabs["window"][0] = "editor"
        cards.instead["editor"] = "window"
        cards.add_tool("editor", Slot(None, step_buttons))

    def _about_origin(self) -> str:
        """Return how near the steps are to the rule that they were made from, or nothing once they are changed."""
        source = self.view.kept.source
        if not source or not source.has_theory or as_steps(source) != self.scenario.rule:
            return ""
        if is_exact(source, self.scenario):
            return f"These steps are {source.title}, exactly. {_HOW}"
        if isinstance(source.parameter, Schedule):
            return f"These steps only approximate {source.title}: they are its window as the schedule begins. {_HOW}"
        why = "whose window is smooth" if source.soft else "as it treats two prototypes"
        return f"These steps only approximate {source.title}, {why}. {_HOW}"

    def show_results(self, headline: Headline) -> None:
        least = self.theory.least_error
        if least is not None:
            headline.addition = f"The least possible is {loss_in_words(self.scenario, least[-1])}."
        if self.view.search:
            headline.subject = "The best rule so far"
            self.screen.values["stop"] = _KEY
            self.screen.say(Importance.FINDING, _SEARCHING)
        elif self.view.found:
            headline.subject = "The best rule found"
            self.screen.say(Importance.FINDING, _FOUND)
        else:
            self.screen.say(Importance.HINT, _HOW)
            self.screen.say(Importance.READING, self._about_origin())

    @staticmethod
    def link_for(scenario: Scenario) -> Link | None:
        return Link(shown_learner(scenario).to_dict(), {"search": True}) if isinstance(scenario, RuleSearch) else None

    @staticmethod
    def before_edits(state: LearnerState, edits: Edits, context: Context) -> LearnerState:
        if state.view.search and any(key == _KEY or not key.startswith("view.") for key, _ in edits):
            return _ended(state, context)
        return state

    @staticmethod
    def edit(state: LearnerState, key: str, value: Any, context: Context) -> LearnerState | None:
        if key != _KEY:
            return None
        state = state.with_view({"search": value})
        return _begun(state) if state.view.search else state

    @staticmethod
    def side_effects(before: LearnerState, after: LearnerState, key: str) -> Iterator[str]:
        if key == _KEY and before.scenario.eta != after.scenario.eta:
            scale = before.scenario.rule.strength
            yield f"The heights are divided by {scale:g} and η is multiplied by it, which is the same run."

    @staticmethod
    def after_all_edits(before: LearnerState, after: LearnerState, context: Context) -> LearnerState:
        if after.view.search:
            result = _result(after, context)
            if result is None or result.complete:
                return _ended(after, context)
        if after.view.found and after.scenario != before.scenario:
            return after.with_view_fields(found=False)
        return after

    @staticmethod
    def state_shown(state: LearnerState, context: Context) -> LearnerState:
        return _at_best(state, _result(state, context)) if state.view.search else state
