"""The study "Schedules"."""

from typing import Any

import numpy as np
from dash import html

from lvqdash.figures.online.schedules import SCHEDULE_NAMES
from lvqdash.figures.plot import Plot
from lvqdash.figures.text import LOSSES, format_number
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.schedule import ScheduleSearch
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.online.schedules import KINDS
from lvqdash.status import Status
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.theory.state import ETA, PARAMETER
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.limits import PAGE_WORK
from lvqdash.web.framework.screen import Slot
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.studies.searches import own_key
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


def _form(symbol: str | None, knots: int, kinds: list[str]) -> list[Any]:
    options = {"none": "none"} | ({"parameter": f"for {symbol}".replace("_", " ")} if symbol else {}) | {"eta": "for η"}
    rows = [
        (name, [controls.cell(f"view.course.{part}.{i}", f"{name} {i + 1} of your schedule") for i in range(knots)])
        for part, name in (("times", "Time"), ("values", "Value"))
    ]
    openers = [controls.opener(SCHEDULE_NAMES[kind], "outcomes", kind) for kind in kinds]
    return [
        html.Div([
            controls.field("view.low", "Search from", "The least value that a schedule may take."),
            controls.field("view.high", "to", "The largest value that a schedule may take.", "Search to"),
            controls.select("view.own", "Your schedule", options, "A few values, and linear between them."),
            controls.grid("", [], rows) if knots else None,
        ], className="form"),
        html.Div([html.Span("Open on the learning page"), *openers], className="chips") if kinds else None,
    ]  # fmt: skip


def search_values(scenario: Dynamics, view: StudiesView) -> Fields:
    """What this study's controls show."""
    values: Fields = {"view.own": "none"}
    if parameter := scenario.rule.declaration:
        low, high = parameter.slider
        values["view.low"] = low if view.low is None else view.low
        values["view.high"] = high if view.high is None else view.high
    if own_key(scenario, view):
        course, values["view.own"] = own_course(scenario, view), view.own
        values |= {f"view.course.{part}.{i}": value for part in course for i, value in enumerate(course[part])}
    return values


def _search(scenario: Dynamics, study: Study) -> ScheduleSearch | None:
    if scenario.rule.declaration is None:
        study.remark = f"{scenario.rule.title} has no window to schedule. Try a schedule of your own for η."
        return None
    bounds = [study.values["view.low"], study.values["view.high"]]
    try:
        return scenario.as_task(ScheduleSearch, {"bounds": bounds}, seconds=PAGE_WORK)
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
    search, course = _search(scenario, study), own_course(scenario, view) if key else {"times": []}
    beside = {"given": scenario} if search and key == "eta" else {}
    beside |= _own(scenario, key, course, study) if key else {}
    study.plots = [Plot(name, search or scenario, beside) for name in ("schedules", "outcomes")]

    runs = context.result(search).runs if search else {"given": context.result(scenario)}
    runs = runs | {kind: context.result(each) for kind, each in beside.items()}
    ends = [f"{SCHEDULE_NAMES[kind]} {_ending(run)}" for kind, run in runs.items()]
    study.headline = f"{LOSSES[scenario.loss].symbol} at the end: {' · '.join(ends) or 'searching'}"
    kinds = [*(KINDS if search else ()), *["own"] * ("own" in beside)]
    study.values |= {f"open.{kind}": True for kind in runs}
    shape = (declared.symbol if declared else None), len(course["times"]), kinds
    study.form = Slot(["schedule", *shape], lambda: _form(*shape))
    return study
