"""The study "Schedules"."""

from typing import Any

import numpy as np
from dash import html

from lvqdash.figures.online.schedules import SCHEDULE_NAMES
from lvqdash.figures.plot import Plot
from lvqdash.prices.limit import affordable
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits import knots
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.learner import RATE
from lvqdash.scenario.searches import ScheduleSearch
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter, Schedule
from lvqdash.solvers.online.schedules import KINDS
from lvqdash.theory.state import ETA, PARAMETER
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.limits import PAGE_WORK
from lvqdash.web.framework.screen import Importance, Screen, Slot
from lvqdash.web.pages.spacing import short
from lvqdash.web.pages.studies.schedule_headline import ending, schedule_headline
from lvqdash.web.pages.studies.searches import declaration, own_key, searched_key
from lvqdash.web.pages.studies.study import opener, show_plots
from lvqdash.web.pages.studies.view import StudiesView

_KNOTS = 5
_READING = "The best found is never worse than the best constant or the locally optimal, but is not proven best."


def own_course(scenario: Dynamics, view: StudiesView) -> Fields:
    """Return the user's schedule. Until it is edited, it falls from twice the learner's value to a tenth of it."""
    if view.course:
        return view.course.to_dict()
    now = float(scenario.settings(np.zeros(1))[0, ETA if view.own == "eta" else PARAMETER])
    values = (now if 0 < now < np.inf else 1) * np.geomspace(2, 0.1, _KNOTS)
    return {
        "times": np.linspace(0, scenario.end, _KNOTS).round(9).tolist(),
        "values": [short(value, 2) for value in values],
    }


def edited_course(scenario: Dynamics, view: StudiesView, part: str, value: Any) -> Schedule:
    """Return the user's schedule after an edit. `part` is `add`, `remove`, or the number of the point that moves."""
    key = own_key(scenario, view)
    if not key:
        raise ScenarioError("choose first what your schedule is for")
    course = Schedule.read(own_course(scenario, view))
    if part == "add":
        return knots.added(course, value, declaration(key), scenario.end)
    if part == "remove":
        return knots.removed(course, value, scenario.end)
    return knots.moved(course, part, value, declaration(key))


def _own_controls(count: int) -> list[Any]:
    """Return the controls of a schedule with so many points."""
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


def _option(parameter: Parameter) -> str:
    return f"for {parameter.name.lower()} {parameter.symbol}".replace("_", " ")


def _form(options: dict[str, str], count: int, kinds: list[str]) -> list[Any]:
    """Return the settings, given what a schedule can be for, the count of the user's points and the runs to open."""
    openers = [
        html.Span([opener(SCHEDULE_NAMES[kind], "outcomes", kind), " ", controls.text(f"ending-{kind}")])
        for kind in kinds
    ]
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
    """Return the values of this study's controls."""
    key = searched_key(scenario, view)
    low, high = declaration(key).slider
    values: Fields = {
        "view.searched": "eta" if key == "eta" else "parameter",
        "view.low": low if view.low is None else view.low,
        "view.high": high if view.high is None else view.high,
        "view.own": "none",
    }
    if own_key(scenario, view):
        course = own_course(scenario, view)
        values["view.own"] = view.own
        values |= {f"view.course.{part}.{i}": value for part in course for i, value in enumerate(course[part])}
    return values


def _search(scenario: Dynamics, key: str, bounds: list[float]) -> ScheduleSearch:
    """Return the search for the best schedule of a key, or raise `ScenarioError` if there can be none."""
    changes: Fields = {"bounds": bounds}
    if key == "eta":
        changes["key"] = key
        if scenario.eta is None:
            changes["eta"] = scenario.eta_ratio
    return affordable(scenario.as_task(ScheduleSearch, changes), PAGE_WORK)


def schedule_study(scenario: Dynamics, view: StudiesView, context: Context, screen: Screen) -> None:
    """Show the study of the best schedule for one setting, beside the user's own schedule if there is one."""
    screen.values |= search_values(scenario, view)
    screen.say(Importance.READING, _READING)
    searched, own = searched_key(scenario, view), own_key(scenario, view)
    search = None
    with screen.refusing("Not searched"):
        search = _search(scenario, searched, [screen.values["view.low"], screen.values["view.high"]])
    course = own_course(scenario, view) if own else {"times": []}
    beside = {"given": scenario} if search and own not in (None, searched) else {}
    if own:
        with screen.refusing("Your schedule is not shown"):
            if own == "eta" and scenario.small_eta:
                raise ScenarioError("a schedule for the learning rate needs a rate above 0 to compare with")
            beside["own"] = Dynamics.read(assigned(scenario.to_dict(), own, course))

    runs = context.result(search).runs if search else {"given": context.result(scenario)}
    runs = runs | {kind: context.result(each) for kind, each in beside.items()}
    screen.headline = schedule_headline(runs, scenario.loss, searched if search else None)
    screen.values |= {f"open.{kind}": True for kind in runs}

    kinds = [*(KINDS if search else ["given"]), *beside]
    screen.numbers |= {f"ending-{kind}": ending(runs[kind]) if kind in runs else "" for kind in kinds}
    options = {"eta": _option(RATE)}
    if declared := scenario.rule.declaration:
        options = {"parameter": _option(declared)} | options
    shape = options, len(course["times"]), kinds
    screen.slots["study-form"] = Slot(["schedule", *shape], lambda: _form(*shape))
    names = ("schedules", "own_schedule", "outcomes") if "given" in beside else ("schedules", "outcomes")
    show_plots([Plot(name, search or scenario, beside) for name in names], context, screen)
