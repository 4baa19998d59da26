"""The settings that the study "Schedules" keeps. A range and a schedule go and return with their parameter."""

from collections.abc import Sequence

from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.learner import RATE
from lvqdash.schema.parameters import Parameter, Schedule, parameter_at
from lvqdash.web.pages.studies.view import MOST_KEPT, SearchView, StudiesView


def _parameter_key(scenario: Dynamics) -> str | None:
    return f"rule.{scenario.rule.parameter_key}" if scenario.rule.parameter_key else None


def searched_key(scenario: Dynamics, view: StudiesView) -> str:
    """Return the key of the setting whose best schedule is sought."""
    key = _parameter_key(scenario)
    return key if key and view.searched == "parameter" else "eta"


def declaration(key: str | None) -> Parameter:
    """Return the declaration of a learner's key, or that of η if the key has none."""
    return parameter_at(Dynamics, key or "") or RATE


def own_key(scenario: Dynamics, view: StudiesView) -> str | None:
    """Return the key of the setting that the user's schedule is for, or None if there is no such schedule."""
    return {"eta": "eta", "parameter": _parameter_key(scenario)}.get(view.own)


def with_own_searches(view: StudiesView, before: tuple[Dynamics, StudiesView], scenario: Dynamics) -> StudiesView:
    """Return the view after an edit that may have changed the rule, or what a schedule is for.

    A range or a schedule whose parameter has gone is put aside, and the one kept for the new parameter comes back.
    """
    searched = searched_key(*before), searched_key(scenario, view)
    owners = {"low": searched, "high": searched, "course": (own_key(*before), own_key(scenario, view))}
    moved = {part: (old, new) for part, (old, new) in owners.items() if old != new}
    if not moved:
        return view
    kept = {search.key: search.to_dict() for search in view.searches}
    shown = view.to_dict()
    for part, (old, new) in moved.items():
        if old:
            kept.setdefault(old, {"key": old})[part] = shown.pop(part, None)
        if new and part in kept.get(new, {}):
            shown[part] = kept[new].pop(part)
    searches = [search for search in map(SearchView.read, kept.values()) if search != SearchView(key=search.key)]
    return view.read(shown | {"searches": searches[-MOST_KEPT:]})


def with_own_courses(
    view: StudiesView, before: tuple[Dynamics, StudiesView], not_own: Sequence[Schedule | None]
) -> StudiesView:
    """Return the view of a preset or of Reset, with the schedules that the user had drawn `before` put aside in it."""
    courses = {search.key: search.course for search in before[1].searches}
    if key := own_key(*before):
        courses[key] = before[1].course
    own = {key: SearchView(key=key, course=each) for key, each in courses.items() if each and each not in not_own}
    searches = {search.key: search for search in view.searches} | own
    return view.model_copy(update={"searches": tuple(searches.values())[-MOST_KEPT:]})
