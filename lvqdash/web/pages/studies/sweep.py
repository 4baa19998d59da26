"""The study "Sweep"."""

import math
import re
from typing import Any

import numpy as np
from dash import html

from lvqdash.figures.online.curves import measure
from lvqdash.figures.sweeps import MOST_CURVES, key_name, sweep_figure
from lvqdash.figures.text import format_number
from lvqdash.kernels import Floats
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link, write_link
from lvqdash.scenario.simulation import check_work
from lvqdash.scenario.studies import Asymptotics
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import parameters_of
from lvqdash.tasks.comparison import MEASURES, SweepAxis, point_fields, sweep_job
from lvqdash.tasks.dynamics import time_symbol
from lvqdash.web.framework import controls
from lvqdash.web.framework.reply import Drawing, Slot
from lvqdash.web.pages.studies.view import STUDY_SECONDS, AxisView, StudiesView, Study
from lvqdash.web.panels.learner import FURTHER

PARAMETERS = parameters_of(Dynamics)
_SYMBOLS = {"delta_q": "Δq", "angle": "angle φ in degrees", "plateau_length": "length of the plateau"}
_NEEDS = {
    "delta_q": "Δq needs two prototypes.",
    "angle": "The angle needs two prototypes and two classes.",
    "plateau_length": "No like prototypes specialised in this time: try VQ, or K = 3, or a longer training time.",
}


def sweepable(scenario: Dynamics) -> list[str]:
    rule, clusters = scenario.rule, range(len(scenario.clusters))
    keys = [f"rule.{rule.parameter_key}"] * bool(rule.parameter_key) + ["eta"] + ["eta_ratio"] * rule.soft
    keys += [f"clusters.{sigma}.p" for sigma in clusters if len(clusters) > 1] + [
        f"clusters.{sigma}.v" for sigma in clusters
    ]
    return [*keys, "clusters.*.ell", "K", "alpha_max", *FURTHER, "init.asymmetry", "init.off_plane"]


def _axis(key: str, view: AxisView, count: int) -> SweepAxis:
    parameter = PARAMETERS[re.sub(r"\.\d+\.", ".*.", key)]
    view = view if view.key in (key, "") else AxisView()
    low, high = (
        (parameter.slider[0] if view.low is None else view.low),
        (parameter.slider[1] if view.high is None else view.high),
    )
    spread = np.geomspace if parameter.step is None and min(low, high) > 0 else np.linspace
    values = view.values or [float(f"{value:.6g}") for value in spread(low, high, view.count or count)]
    return SweepAxis(key, np.unique(np.round(values) if parameter.whole else values))


def axes_of(scenario: Dynamics, view: StudiesView) -> list[SweepAxis]:
    keys = sweepable(scenario)
    across = view.across.key if view.across.key in keys else keys[0]
    if view.up.key not in keys or view.up.key == across:
        return [_axis(across, view.across, 40)]
    return [_axis(across, view.across, 24), _axis(view.up.key, view.up, 24)]


def _form(scenario: Dynamics) -> list[html.Div]:
    options = {key: " ".join(key_name(scenario, key)).replace("_", " ") for key in sweepable(scenario)}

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
            controls.select("view.measure", "Measure", MEASURES, "What is measured in each run."),
            controls.field(
                "view.at", "times", "Up to five times, with spaces between them. Empty is the training time."
            ),
            controls.button("best", "Open the best point", **controls.attributes(data_control="best")),
        ],
    ]
    return [html.Div(row, className="form") for row in rows]


def _as_scenario(scenario: Dynamics, axes: list[SweepAxis], view: StudiesView, times: list[float]) -> Scenario:
    fields = scenario.to_dict() | {"sweep": [{"key": key, "values": values.tolist()} for key, values in axes]}
    if view.measure == "limit":
        return Asymptotics.read({key: value for key, value in fields.items() if key not in ("task", "alpha_max")})
    return Dynamics.read(fields | ({"alpha_max": None, "times": times} if times else {}))


def _best_link(scenario: Dynamics, axes: list[SweepAxis], values: Floats) -> str:
    at = np.unravel_index(np.nanargmin(values), [len(axis.values) for axis in axes])
    best = [float(axis.values[index]) for axis, index in zip(axes, at, strict=True)]
    return write_link(Link(point_fields(scenario.to_dict(), axes, best)))


def sweep_study(scenario: Dynamics, view: StudiesView, drawing: Drawing) -> Study:
    axes, (_, name, symbol) = axes_of(scenario, view), measure(scenario)
    timed = view.measure == "error" and all(axis.key != "alpha_max" for axis in axes)
    times = sorted(set(view.at)) if timed else []
    drawing.values |= {"view.measure": view.measure, "view.up.key": "none"}
    drawing.values |= {"view.at": " ".join(f"{time:g}" for time in times)} if timed else {}
    for prefix, (key, values) in zip(("view.across.", "view.up."), axes, strict=False):
        drawing.values |= {
            prefix + "key": key,
            prefix + "low": values[0],
            prefix + "high": values[-1],
            prefix + "count": len(values),
        }

    y_title = _SYMBOLS.get(view.measure) or f"{name} {symbol}" + "(∞)" * (view.measure == "limit")
    names = (
        [f"{time_symbol(scenario)} = {format_number(time)}" for time in times or [scenario.end]] if timed else [y_title]
    )
    varied = " and ".join(key_name(scenario, axis.key)[1] for axis in axes)
    study = Study(
        f"{scenario.rule.title} · {y_title} against {varied}", "Click a point to open it on the learning page."
    )
    study.form = Slot(["sweep", sweepable(scenario)], lambda: _form(scenario))
    job = sweep_job(scenario, axes, view.measure, times)
    rows = np.full((job.count, job.width), math.nan)
    try:
        point_fields(scenario.to_dict(), axes, [float(axis.values[0]) for axis in axes])
        if any(axis.key.startswith("eta") and axis.values[0] == 0 for axis in axes):
            raise ScenarioError("η may not start from 0, the limit of small rates, which has another unit of time")
        check_work(
            job.count * scenario.seconds * (5 if view.measure == "limit" else 1), STUDY_SECONDS, "", "use fewer points"
        )
    except ScenarioError as error:
        study.remark = f"Not computed: {error}."
    else:
        rows = job.rows(drawing.work.run("sweep", job, "Sweeping"))
        study.scenarios = [_as_scenario(scenario, axes, view, times)]
    if np.isfinite(rows[:, -1]).any():
        drawing.values["best"] = True
        drawing.openings["best"] = "/", _best_link(scenario, axes, rows[:, -1])
    elif not np.isnan(rows[:, 0]).any():
        study.remark = _NEEDS.get(view.measure, "No run got that far.")
    link = write_link(Link(scenario.to_dict()))
    study.plots = {"sweep": lambda: sweep_figure(scenario, axes, names, y_title, rows, drawing.theme, link)}
    return study
