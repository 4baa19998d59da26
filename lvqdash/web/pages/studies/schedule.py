"""The study "Schedules"."""

from typing import Any

import numpy as np
from dash import html

from lvqdash.figures.online.curves import measure
from lvqdash.figures.online.long_run import SCHEDULE_NAMES, outcomes_figure, schedules_figure
from lvqdash.figures.text import format_number
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.studies import ScheduleSearch
from lvqdash.schema.errors import ScenarioError
from lvqdash.tasks.schedule import replays, schedule_job
from lvqdash.theory.state import ETA, PARAMETER
from lvqdash.web.framework import controls
from lvqdash.web.framework.reply import Drawing, Slot
from lvqdash.web.pages.learning.runs import run_for_page
from lvqdash.web.pages.studies.view import STUDY_SECONDS, StudiesView, Study

_KNOTS = 5


def own_key(scenario: Dynamics, view: StudiesView) -> str | None:
    parameter = scenario.rule.parameter_key
    return "eta" if view.own == "eta" else f"rule.{parameter}" if view.own == "parameter" and parameter else None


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


def _form(symbol: str | None, knots: int) -> list[Any]:
    options = {"none": "none"} | ({"parameter": f"for {symbol}".replace("_", " ")} if symbol else {}) | {"eta": "for η"}
    rows = [
        (name, [controls.cell(f"view.course.{part}.{i}", f"{name} {i + 1} of your schedule") for i in range(knots)])
        for part, name in (("times", "Time"), ("values", "Value"))
    ]
    return [
        html.Div([
            controls.field("view.low", "Search from", "The least value that a schedule may take."),
            controls.field("view.high", "to", "The largest value that a schedule may take.", "Search to"),
            controls.select("view.own", "Your schedule", options, "A few values, and linear between them."),
            controls.grid("", [], rows) if knots else None,
        ], className="form")
    ]  # fmt: skip


def schedule_study(scenario: Dynamics, view: StudiesView, drawing: Drawing) -> Study:
    parameter, key = scenario.rule.declaration, own_key(scenario, view)
    study = Study("", "The best found is never worse than the other two, but is not proven best.")
    scenarios: dict[str, Dynamics] = {}
    drawing.values["view.own"] = view.own if key else "none"
    if parameter:
        bounds = [parameter.slider[0] if view.low is None else view.low, view.high or parameter.slider[1]]
        drawing.values |= {"view.low": bounds[0], "view.high": bounds[1]}
        try:
            search = ScheduleSearch.read(
                scenario.to_dict() | {"task": "schedule", "bounds": bounds}, seconds=STUDY_SECONDS
            )
        except ScenarioError as error:
            study.remark = f"Not searched: {'the range ' * (error.key == 'bounds')}{error.problem}."
        else:
            scenarios, study.scenarios = (
                replays(search, drawing.work.run("search", schedule_job(search), "Searching")),
                [search],
            )
    else:
        study.remark = f"{scenario.rule.title} has no window to schedule. Try a schedule of your own for η."
    scenarios |= {"given": scenario} if not study.scenarios or key == "eta" else {}
    course = own_course(scenario, view) if key else {"times": []}
    if key:
        drawing.values |= {f"view.course.{part}.{i}": value for part in course for i, value in enumerate(course[part])}
        try:
            if key == "eta" and scenario.small_eta:
                raise ScenarioError("a schedule for η needs a rate above 0 to compare with")
            scenarios["own"] = Dynamics.read(assigned(scenario.to_dict(), key, course))
            study.scenarios.append(scenarios["own"])
        except ScenarioError as error:
            study.remark = f"Your schedule is not shown: {'each value ' * bool(error.key)}{error.problem}."
    shape = (parameter.symbol if parameter else None), len(course["times"])
    study.form = Slot(["schedule", *shape], lambda: _form(*shape))

    runs = {kind: run_for_page(each, drawing.work, f"schedule {kind}")[0] for kind, each in scenarios.items()}
    attribute, _, symbol = measure(scenario)
    ends = [
        f"{SCHEDULE_NAMES[kind]} {format_number(getattr(run, attribute)[-1], 5) if run.status == 'ok' else run.status}"
        for kind, run in runs.items()
    ]
    study.headline = f"{symbol} at the end: {' · '.join(ends) or 'searching'}"
    column = ETA if key == "eta" or not parameter else PARAMETER
    study.plots = {
        "schedules": lambda: schedules_figure(runs, drawing.theme, column),
        "outcomes": lambda: outcomes_figure(runs, drawing.theme),
    }
    return study
