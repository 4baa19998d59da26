"""The studies page: conclusions from many runs."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from dash import html

from lvqdash.content.schema import Preset
from lvqdash.scenario.asymptotics import Asymptotics
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Comparison, Dynamics
from lvqdash.scenario.links import Link
from lvqdash.scenario.schedule import ScheduleSearch
from lvqdash.scenario.sweeps import Sweep
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.scenario_page import Places
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.framework.state import State
from lvqdash.web.pages.learner import LearnerPage, shown_learner
from lvqdash.web.pages.studies.limits import asymptotics_study, rules_study
from lvqdash.web.pages.studies.schedule import own_course, schedule_study
from lvqdash.web.pages.studies.sweep import sweep_study, sweepable, view_of_sweep
from lvqdash.web.pages.studies.view import STUDIES, AxisView, StudiesView

StudiesState = State[Dynamics, StudiesView]
_STUDIES = {"sweep": sweep_study, "asymptotics": asymptotics_study, "rules": rules_study, "schedule": schedule_study}


def _as_range(axis: AxisView) -> dict[str, Any]:
    """An axis that lists its values becomes the range that its boxes show."""
    if not axis.values:
        return axis.to_dict()
    return {"key": axis.key, "low": min(axis.values), "high": max(axis.values), "count": max(len(axis.values), 2)}


class StudiesPage(LearnerPage[StudiesView]):
    name, path, title = "studies", "/studies", "Studies"
    view_type = StudiesView

    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        tabs, panel = controls.tabs("view.study", "Study", STUDIES), self.panel(presets, slot)
        return controls.two_columns(panel, [slot("study-plots")], [slot("study-form")], [], above=tabs)

    def link_for(self, scenario: Scenario) -> Link | None:
        if not isinstance(scenario, (Dynamics, Asymptotics, ScheduleSearch, Comparison)):
            return None
        learner = shown_learner(scenario)
        view: dict[str, Any] | None = {"asymptotics": {"study": "asymptotics"}, "comparison": {"study": "rules"}}.get(
            scenario.task
        )
        if scenario.sweep:
            view = view_of_sweep(Sweep(scenario), learner) if isinstance(scenario, (Dynamics, Asymptotics)) else None
        elif isinstance(scenario, ScheduleSearch):
            view = {"study": "schedule", "low": scenario.bounds[0], "high": scenario.bounds[1]}
        return None if view is None else Link(learner.to_dict(), view)

    def edit_view(self, state: StudiesState, key: str, value: Any) -> StudiesState:
        """A range or a schedule belongs to its parameter, and goes when that changes."""
        name, _, part = key.partition(".")
        before: dict[str, Any] = {"course": None} if key == "own" else {}
        if name in ("across", "up") and part:
            axis = {} if part == "key" else _as_range(getattr(state.view, name))
            default = {"key": sweepable(state.scenario)[0]} if name == "across" and not axis.get("key") else {}
            before[name] = axis | default
        return state.with_view(before | {key: value})

    def edit_cells(self, state: StudiesState, cells: Mapping[str, Any]) -> StudiesState:
        if not next(iter(cells)).startswith("view."):
            return super().edit_cells(state, cells)
        typed = {key.removeprefix("view."): value for key, value in cells.items()}
        return state.with_view({"course": own_course(state.scenario, state.view)} | typed)

    def edit_scenario(self, state: StudiesState, key: str, value: Any) -> StudiesState:
        state = super().edit_scenario(state, key, value)
        return state.with_view(dict.fromkeys(("course", "low", "high"))) if key == "rule.name" else state

    def show(self, state: StudiesState, context: Context) -> Screen:
        study = _STUDIES[state.view.study](state.scenario, state.view, context)
        plots = {plot.figure: partial(replace, plot) for plot in study.plots}
        screen = Screen(study.headline, values=study.values | {"view.study": state.view.study}, plots=plots)
        self.show_panel(state, screen)
        screen.remark = self.show_preset(state, context, screen) or study.remark
        screen.slots |= {
            "study-plots": Slot(list(plots), lambda: list(map(controls.plot, plots))),
            "study-form": study.form,
        }
        screen.figures = context.figures(plots, plots)
        return screen

    def is_preset(self, state: StudiesState, preset: Preset) -> bool:
        return super().is_preset(state, preset) and state.view == StudiesView.read(preset.view)
