"""The study "Sweep"."""

from dataclasses import replace
from typing import Any

import numpy as np
from dash import html

from lvqdash.figures.plot import Plot
from lvqdash.figures.sweep_axes import best_point, key_name, measure_wording
from lvqdash.figures.sweeps import MOST_CURVES
from lvqdash.prices.limit import affordable
from lvqdash.rules import RULES_WITH_THEORY, Rule
from lvqdash.scenario.axis import Axis
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.priors import scheduled
from lvqdash.scenario.edits.steps import drawing_of, reach_of
from lvqdash.scenario.keys import Fields, lookup
from lvqdash.scenario.sweeps import Sweep, task_and_measure
from lvqdash.schema.errors import Guess, ScenarioError
from lvqdash.schema.parameters import Parameter, parameter_at
from lvqdash.status import Status
from lvqdash.tasks.columns import Column
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.measuring import check_measure
from lvqdash.tasks.sweep import SweepResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.limits import PAGE_WORK
from lvqdash.web.framework.screen import Importance, Screen, Slot
from lvqdash.web.pages.spacing import short
from lvqdash.web.pages.studies.axes import shown_axes, sweepable
from lvqdash.web.pages.studies.measures import Menu, measure_menu
from lvqdash.web.pages.studies.study import opener, show_plots
from lvqdash.web.pages.studies.sweep_headline import sweep_headline
from lvqdash.web.pages.studies.view import MOST_VALUES, AxisView, StudiesView
from lvqdash.web.pages.studies.words import setting_words

_NEEDS = {
    "delta_q": "The distance is measured only for two prototypes.",
    "angle": "The angle needs two prototypes and two classes.",
    "plateau_length": "No like prototypes specialised in this time: try VQ, three prototypes, or longer training.",
}
"""The reason why a sweep of each measure can be without any value."""


def _like_rules(rule: Rule, with_metric: bool) -> list[Rule]:
    """Return this rule as it is set, and the built-in ones that use labels as it does, with their usual settings.

    Where a metric is learned, they are only those that can learn one.
    """
    kinds = [kind for kind in RULES_WITH_THEORY.values() if kind.supervised == rule.supervised]
    kinds = [kind for kind in kinds if kind.is_balanced or not with_metric]
    return [rule if kind is type(rule) else kind.usual() for kind in kinds if kind is type(rule) or not kind.is_own]


def _parameter(scenario: Dynamics, key: str) -> Parameter | None:
    """Return a key's declaration, or None for `rule`. The slider of a drawn rule's edge ends near its neighbours."""
    parameter, rule = parameter_at(Dynamics, key), scenario.rule
    if parameter is None or not key.startswith("rule.edges."):
        return parameter
    reach = reach_of(drawing_of(rule), float(scenario.mixture.v.max()))
    bounds = [-reach, *rule.edges, reach]
    index = int(key.rpartition(".")[2])
    low, high = bounds[index], bounds[index + 2]
    margin = 0.02 * (high - low)
    return replace(parameter, slider=(short(low + margin, 9), short(high - margin, 9)))


def _ends(view: AxisView, parameter: Parameter) -> tuple[float, float]:
    """Return the two ends of an axis as they were typed, which may be downwards."""
    if view.values:
        return min(view.values), max(view.values)
    low, high = parameter.slider
    return low if view.low is None else view.low, high if view.high is None else view.high


def _axis(scenario: Dynamics, view: AxisView, count: int, with_metric: bool) -> Axis:
    """Return the axis of the sweep for one of the view. It has `count` values unless the view says otherwise."""
    key = view.key
    parameter = _parameter(scenario, key)
    if parameter is None:
        return Axis(key=key, values=view.rules or tuple(_like_rules(scenario.rule, with_metric)))
    if view.values:
        return Axis(key=key, values=tuple(np.unique(np.round(view.values) if parameter.whole else view.values)))
    low, high = sorted(_ends(view, parameter))
    return Axis(key=key, low=low, high=high, count=view.count or count)


def _has_metric(scenario: Dynamics, view: StudiesView) -> bool:
    """Return whether a metric is learned at any point of the sweep."""
    return bool(scenario.metric_rate) or any(axis.key == "metric_rate" for axis in shown_axes(scenario, view).values())


def _axes(scenario: Dynamics, view: StudiesView) -> list[Axis]:
    shown = shown_axes(scenario, view).values()
    return [_axis(scenario, axis, 40 if len(shown) == 1 else 24, _has_metric(scenario, view)) for axis in shown]


def view_of_sweep(sweep: Sweep, learner: Dynamics) -> Fields | None:
    """Return the view in which this study shows a sweep, or None if it cannot."""
    view: Fields = {"measure": sweep.measure_on_page, "at": [time for time in sweep.times if time is not None]}
    for name, given, (key, values) in zip(("across", "up"), sweep.scenario.sweep or (), sweep.axes, strict=False):
        key = "init.asymmetry" if key == "asymmetry" else key
        if key not in sweepable(learner) or None in values or len(values) > MOST_VALUES:
            return None
        listed = {"rules" if key == "rule" else "values": values} if given.values or given.spacing else given.to_dict()
        view[name] = listed | {"key": key}
    return view


def _option(scenario: Dynamics, key: str) -> str:
    """Return a key's entry in the menus, which is its name and then its symbol, if it has one of its own."""
    name, symbol = key_name(scenario, key)
    return f"{name} {symbol}".replace("_", " ") if name else setting_words(key).removeprefix("the ")


def _form(scenario: Dynamics, measures: Menu) -> list[html.Div]:
    options = {key: _option(scenario, key) for key in sweepable(scenario)}

    def axis_row(name: str, title: str, choices: dict[str, str], help_text: str) -> list[Any]:
        return [
            controls.select(f"view.{name}.key", title, choices, help_text),
            controls.field(f"view.{name}.low", "from", "The least value.", f"{title}, from"),
            controls.field(f"view.{name}.high", "to", "The largest value.", f"{title}, to"),
            controls.field(f"view.{name}.count", "points", "How many values, from 2 to 100.", f"{title}, points"),
        ]

    second = f"A second parameter: up to {MOST_CURVES} values give a curve each, and more give a map."
    rows = [
        axis_row("across", "Vary", options, "The parameter along the horizontal axis."),
        axis_row("up", "And", {"none": "nothing else"} | options, second),
        [
            controls.select(
                "view.measure", "Measure", measures.first, "What is measured in each run.", measures.groups
            ),
            controls.field(
                "view.at", "times", "Up to five times, with spaces between them. Empty is the training time."
            ),
            opener("Open the best point", "sweep", "best"),
        ],
    ]
    return [html.Div(row, className="form") for row in rows]


def axis_values(scenario: Dynamics, view: StudiesView) -> Fields:
    """Return the values of the axes' controls."""
    values: Fields = {"view.up.key": "none"}
    for (name, typed), axis in zip(shown_axes(scenario, view).items(), _axes(scenario, view), strict=True):
        values[f"view.{name}.key"] = axis.key
        if parameter := _parameter(scenario, axis.key):
            low, high = _ends(typed, parameter)
            count = typed.count or len(axis.listed(parameter))
            values |= {f"view.{name}.low": low, f"view.{name}.high": high, f"view.{name}.count": count}
    return values


def _replaced_schedules(scenario: Dynamics, axes: list[Axis]) -> str:
    """Return a further sentence if the sweep replaces a schedule. A sweep of one prior sets all priors."""
    fields, names = scenario.to_dict(), []
    for axis in axes:
        if axis.key.endswith(".p") and scheduled(fields["clusters"]) is not None:
            names.append("the priors")
        elif axis.key != "rule" and isinstance(lookup(fields, axis.key), dict):
            names.append(setting_words(axis.key))
    return f" The sweep's constant values take the place of the schedule of {' and '.join(names)}." if names else ""


def _remark(result: SweepResult) -> tuple[Importance, str]:
    failed = [reading.message for reading in result.readings if reading.status == Status.FAILED]
    if failed:
        return Importance.WARNING, f"{len(failed)} of {result.sweep.count} points failed. {failed[0]}."
    if result.complete and not np.isfinite(result.values).any():
        is_of_outcome = result.sweep.measures_column and not result.sweep.is_of_curve
        usual = (
            f"No run has a value of the {measure_wording(result).title}." if is_of_outcome else "No run got that far."
        )
        return Importance.WARNING, _NEEDS.get(str(result.sweep.measure), usual)
    hint = "Click a point to open it on the learning page."
    message = result.message
    return (Importance.WARNING, f"{message} {hint}") if message else (Importance.HINT, hint)


def _swept(scenario: Dynamics, view: StudiesView, axes: list[Axis], screen: Screen) -> Scenario:
    """Return the scenario of the sweep. If its measure is read at the user's times, show their box."""
    task, measure = task_and_measure(view.measure)
    changes: Fields = {"sweep": axes, "measure": measure}
    is_curve = task is Dynamics and Column.named(measure).quantity in DynamicsResult.series
    if is_curve and all(axis.key != "alpha_max" for axis in axes):
        changes["times"] = [scenario.end]
        if measure not in ("delta_q", "angle"):
            chosen = sorted(set(view.at))
            changes["times"] = chosen or [scenario.end]
            screen.values["view.at"] = " ".join(f"{time:g}" for time in chosen)
    return scenario.as_task(task, changes)


def _check_measure(swept: Scenario, context: Context) -> None:
    """Refuse a measure that no point can have. The menu takes the place of the library's list of all names."""
    try:
        check_measure(Sweep(swept), context.result)
    except ScenarioError as error:
        problem = str(error.parts[0]).removesuffix("; ")
        guesses = [part for part in error.parts if isinstance(part, Guess)]
        advice = f"{guesses[0]} Or choose" if guesses else "choose"
        raise ScenarioError(f"{problem}; {advice} a measure from the menu") from None


def sweep_study(scenario: Dynamics, view: StudiesView, context: Context, screen: Screen) -> None:
    """Show the study of one measure against one or two parameters."""
    axes = _axes(scenario, view)
    screen.values |= axis_values(scenario, view) | {"view.measure": view.measure}
    swept = _swept(scenario, view, axes, screen)
    screen.headline = f"{scenario.rule.title} cannot be swept with these settings."
    plot = Plot("sweep", scenario, title="Sweep", refusal="Not computed: the line above says why.")
    with screen.refusing("Not computed"):
        # If only the measure is refused, the plot keeps its sweep, in which the check of a lesson finds the fault.
        plot = replace(plot, scenario=affordable(swept, PAGE_WORK))
        _check_measure(swept, context)
        plot = Plot("sweep", swept)
    if not plot.refusal:
        result: SweepResult = context.result(swept)
        screen.headline = sweep_headline(result, scenario.rule.title)
        importance, remark = _remark(result)
        if _has_metric(scenario, view) and any(axis.key == "rule" for axis in axes):
            remark += " Rules that cannot learn a metric are left out."
        screen.say(importance, remark + _replaced_schedules(scenario, axes))
        if best_point(result.values[:, -1], measure_wording(result).best) is not None:
            screen.values["open.best"] = True
    measures = measure_menu(scenario, view.measure)
    screen.slots["study-form"] = Slot(["sweep", sweepable(scenario), *measures], lambda: _form(scenario, measures))
    show_plots([plot], context, screen)
