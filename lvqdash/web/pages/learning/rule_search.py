""" "Find the best rule". While it works the link holds the start, and the page shows the best so far.

When it ends, is stopped or meets another edit, that rule becomes the page's own.
"""

from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.prices.limit import affordable
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.steps import within_one
from lvqdash.scenario.links import MOST_PINS
from lvqdash.scenario.rule_search import RuleSearch
from lvqdash.schema.errors import ScenarioError
from lvqdash.tasks.rule_search import RuleSearchResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.limits import PAGE_WORK
from lvqdash.web.framework.state import PageState

KEY = "view.search"
SEARCHING = "The heights move so that the error at the end of training falls. Stop keeps the best so far."
FOUND = "The best rule found for these settings and edges, with heights within ±1. It is not proven best."
AnyState = PageState[Dynamics, Any]


def button() -> html.Button:
    help_text = "Moves the heights, within ±1, for the least error at the end of training. Your rule is pinned."
    marks = controls.attributes(data_control=KEY, data_name="Find the best rule")
    return controls.button(KEY, "Find the best rule", "true", title=help_text, **marks)


def ends_search(key: str) -> bool:
    return key == KEY or not key.startswith("view.")


def _search(scenario: Dynamics) -> RuleSearch:
    return affordable(scenario.as_task(RuleSearch), PAGE_WORK)


def begun(state: AnyState) -> AnyState:
    """The rule as it was drawn is pinned, to compare with and to return to."""
    start = state.scenario.as_task(Dynamics, within_one(state.scenario)) if state.scenario.rule.is_drawn else None
    if start is None:
        raise ScenarioError("choose your own rule first; the search moves the heights of its steps")
    _search(start)
    try:
        pinned = state.with_pin_edit("pin.add", "")
    except ScenarioError:
        raise ScenarioError(f"your drawing must be pinned first, and there are {MOST_PINS} pins; remove one") from None
    return replace(pinned, scenario=start).with_view({"search": True, "found": None})


def result_of(state: AnyState, context: Context) -> RuleSearchResult | None:
    """None if no search is asked for, or a link asks for one that cannot be done."""
    try:
        return context.result(_search(state.scenario)) if state.view.search else None
    except ScenarioError:
        return None


def at_best(state: AnyState, result: RuleSearchResult) -> AnyState:
    return replace(state, scenario=result.runs["optimised"].scenario.as_task(Dynamics))


def ended(state: AnyState, context: Context) -> AnyState:
    """With the best rule so far. The work that is left is not asked for again."""
    with context.runner.aside():
        result = result_of(state, replace(context))
    best = at_best(state, result) if result else state
    return best.with_view({"search": None, "found": result is not None and result.complete})
