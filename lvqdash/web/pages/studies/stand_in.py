"""The rule that stands in for the user's in the study "Training set", if theirs has no theory there.

Nothing but the rule is changed, since the clusters and the number of prototypes go along to the other pages.
"""

from lvqdash.rules import Rule
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.learner import edited
from lvqdash.schema.errors import ScenarioError
from lvqdash.web.framework.state import PageState
from lvqdash.web.pages.studies.set_view import SetScenarios
from lvqdash.web.pages.studies.view import StudiesView

StudiesState = PageState[Dynamics, StudiesView]


def _with_rule(state: StudiesState, name: str) -> StudiesState:
    return state.with_scenario(*edited(state.scenario, state.view.kept, "rule.name", name, (0, 1)))


def with_rule_aside(state: StudiesState, rule: Rule | None) -> StudiesState:
    """Return the state in which this rule waits for the study to be left."""
    return state.with_view_fields(set=state.view.set.model_copy(update={"rule_aside": rule}))


def with_stand_in(state: StudiesState) -> StudiesState:
    """Return the state with RSLVQ or VQ in place of its rule, if that is all that the theory needs."""
    rule = state.scenario.rule
    if SetScenarios(state.scenario, state.view.set).has_theory:
        return state
    other = _with_rule(state, "rslvq" if rule.supervised else "vq")
    return with_rule_aside(other, rule) if SetScenarios(other.scenario, other.view.set).has_theory else state


def without_stand_in(state: StudiesState) -> StudiesState:
    """Return the state with the user's rule back, if one waits and can learn the data as they are."""
    rule = state.view.set.rule_aside
    if rule is None:
        return state
    state = with_rule_aside(state, None)
    try:
        back = _with_rule(state, rule.name)
        scenario = back.scenario.as_task(Dynamics, {"rule": rule.to_dict()})
    except ScenarioError:
        return state
    kept = back.view.kept
    return back.with_scenario(scenario, kept.but(source=None, drawing=None if kept.drawing == rule else kept.drawing))


def stand_in_words(shown: Rule, aside: Rule) -> str:
    """Return the sentence that says why the study does not show the user's rule."""
    settings = " with these settings" if aside.has_pair_cost() else ""
    return f"{aside.title} has no theory on a stored set{settings}, so {shown.title} stands in."
