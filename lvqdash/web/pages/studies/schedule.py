"""The study "Schedules"."""

from typing import Any

import numpy as np
from dash import html

from lvqdash.figures.online.schedules import SCHEDULE_NAMES
from lvqdash.figures.plot import Plot
from lvqdash.figures.text import LOSSES, format_number
from lvqdash.prices.limit import affordable
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits import knots
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.schedule import ScheduleSearch
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Schedule
from lvqdash.solvers.online.schedules import KINDS
from lvqdash.status import Status
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.theory.state import ETA, PARAMETER
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.limits import PAGE_WORK
from lvqdash.web.framework.screen import Slot
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.studies.searches import declaration, own_key, searched_key
from lvqdash.web.pages.studies.view import StudiesView, Study

_KNOTS = 5


def own_course(scenario: Dynamics, view: StudiesView) -> Fields:
    """The user's schedule. Until it is edited, it falls from twice the learner's value to a tenth of it."""
    if view.course:
        return view.course.to_dict()
    now = float(scenario.settings(np.zeros(1))[0, ETA if view.own == "eta" else PARAMETER])
    values = (now if 0 < now < np.inf else 1) * np.geomspace(2, 0.1, _KNOTS)
    return {
        "times": np.linspace(0, scenario.end, _KNOTS).round(9).tolist(),
        "values": [float(f"{v:.2g}") for v in values],
    }


def edited_course(scenario: Dynamics, view: StudiesView, part: str, value: Any) -> Schedule:
    """After `add`, `remove`, or a move of the point with the number `part`."""
    if not (key := own_key(scenario, view)):
        raise ScenarioError("choose first what your schedule is for")
    course = Schedule.read(own_course(scenario, view))
    if part == "add":
        return knots.added(course, value, declaration(key), scenario.end)
    if part == "remove":
        return knots.removed(course, value, scenario.end)
    return knots.moved(course, part, value, declaration(key))


def _own_controls(count: int) -> list[Any]:
    rows = [
        (name, [controls.cell(f"view.course.{part}.{i}", f"{name} {i + 1} of your schedule") for i in range(count)])
        for part, name in (("times", "Time"), ("values", "Value"))
    ]
    add = "Adds one in the longest stretch. A double click on the plot adds one where you point."
    remove = "Removes the one that matters least. A double click on a point, or Delete, removes that one."
    return [
        controls.button("view.knot.add", "Add a point", kind="quiet", title=add),
        controls.button("view.knot.remove", "Remove one", label="Remove one point", kind="quiet", title=remove),
        controls.more("Type the points", controls.grid("", [], rows)),
    ]


def _form(symbol: str | None, count: int, kinds: list[str]) -> list[Any]:
    options = ({"parameter": f"for {symbol}".replace("_", " ")} if symbol else {}) | {"eta": "for η"}
    openers = [controls.opener(SCHEDULE_NAMES[kind], "outcomes", kind) for kind in kinds]
    own = controls.select(
        "view.own", "Your schedule", {"none": "none"} | options, "A few points to drag, and linear between them."
    )
    return [
        html.Div([
            controls.select("view.searched", "Best schedule", options, "The setting whose best course is sought."),
            controls.field("view.low", "from", "The least value that a schedule may take.", "Search from"),
            controls.field("view.high", "to", "The largest value that a schedule may take.", "Search to"),
        ], className="form"),
        html.Div([own, *(_own_controls(count) if count else ())], className="form"),
        html.Div([html.Span("Open on the learning page"), *openers], className="chips") if kinds else None,
    ]  # fmt: skip


def search_values(scenario: Dynamics, view: StudiesView) -> Fields:
    """What this study's controls show."""
    key = searched_key(scenario, view)
    low, high = declaration(key).slider
    values: Fields = {
        "view.searched": "eta" if key == "eta" else "parameter",
        "view.low": low if view.low is None else view.low,
        "view.high": high if view.high is None else view.high,
        "view.own": "none",
    }
    if own_key(scenario, view):
        course, values["view.own"] = own_course(scenario, view), view.own
        values |= {f"view.course.{part}.{i}": value for part in course for i, value in enumerate(course[part])}
    return values


def _search(scenario: Dynamics, key: str, study: Study) -> ScheduleSearch | None:
    changes: Fields = {"bounds": [study.values["view.low"], study.values["view.high"]]}
    if key == "eta":
        changes |= {"key": key} | ({"eta": scenario.eta_ratio} if scenario.eta is None else {})
    try:
        return affordable(scenario.as_task(ScheduleSearch, changes), PAGE_WORK)
    except ScenarioError as error:
        study.remark = f"Not searched: {in_words(error)}."
        return None


def _own(scenario: Dynamics, key: str, course: Fields, study: Study) -> dict[str, Dynamics]:
    try:
        if key == "eta" and scenario.small_eta:
            raise ScenarioError("a schedule for η needs a rate above 0 to compare with")
        return {"own": Dynamics.read(assigned(scenario.to_dict(), key, course))}
    except ScenarioError as error:
        study.remark = f"Your schedule is not shown: {in_words(error)}."
        return {}


def _ending(run: DynamicsResult) -> str:
    if not run.complete or run.status != Status.OK:
        return run.status if run.complete else "…"
    return format_number(getattr(run, run.scenario.loss)[-1], 5)


def schedule_study(scenario: Dynamics, view: StudiesView, context: Context) -> Study:
    key, declared = own_key(scenario, view), scenario.rule.declaration
    study = Study("", "The best found is never worse than the other two, but is not proven best.")
    study.values |= search_values(scenario, view)
    searched = searched_key(scenario, view)
    search, course = _search(scenario, searched, study), own_course(scenario, view) if key else {"times": []}
    beside = {"given": scenario} if search and key not in (None, searched) else {}
    beside |= _own(scenario, key, course, study) if key else {}
    names = ("schedules", "own_schedule", "outcomes") if "given" in beside else ("schedules", "outcomes")
    study.plots = [Plot(name, search or scenario, beside) for name in names]

    runs = context.result(search).runs if search else {"given": context.result(scenario)}
    runs = runs | {kind: context.result(each) for kind, each in beside.items()}
    ends = [f"{SCHEDULE_NAMES[kind]} {_ending(run)}" for kind, run in runs.items()]
    study.headline = f"{LOSSES[scenario.loss].symbol} at the end: {' · '.join(ends) or 'searching'}"
    kinds = [*(KINDS if search else ()), *["own"] * ("own" in beside)]
    study.values |= {f"open.{kind}": True for kind in runs}
    shape = (declared.symbol if declared else None), len(course["times"]), kinds
    study.form = Slot(["schedule", *shape], lambda: _form(*shape))
    return study
