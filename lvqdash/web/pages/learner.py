"""What the pages that show a learner have in common."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from dash import html

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics, Timed
from lvqdash.scenario.edits import learner as edits
from lvqdash.scenario.learner import Learner
from lvqdash.web.framework import controls
from lvqdash.web.framework.scenario_page import Places, ScenarioPage
from lvqdash.web.framework.screen import Screen
from lvqdash.web.framework.state import PageState
from lvqdash.web.panels.data import DataView, show_data
from lvqdash.web.panels.learner import change_controls, learner_controls, show_learner, start_controls
from lvqdash.web.panels.steps import OtherPage, show_steps

V = TypeVar("V", bound=DataView)
_LONG_ENOUGH = 100.0
"""The training time shown for a scenario that has none."""


def shown_learner(scenario: Learner) -> Dynamics:
    """A page chooses its own times, up to the last one wanted."""
    end = scenario.end if isinstance(scenario, Timed) else getattr(scenario, "alpha_max", _LONG_ENOUGH)
    return scenario.as_task(Dynamics, {"alpha_max": max(end, TRAINING_TIME.limits[0])})


class LearnerPage(ScenarioPage[Dynamics, V]):
    scenario_type = Dynamics
    other_page: OtherPage

    def panel(self, presets: html.Div, slot: Places, *further: Any, source: Any = None) -> list[Any]:
        time = controls.slider("alpha_max", TRAINING_TIME, rescales=True, symbol_text="time")
        return [
            presets,
            controls.group("Data", source, slot("data")),
            controls.group(
                "Learner", *learner_controls(slot("labels"), slot("typed-steps")), time, slot("study-panel")
            ),
            *further,
            controls.more("Changing data", *change_controls()),
            controls.more(
                "More",
                controls.group("Clusters", slot("clusters")),
                html.Div(
                    controls.group("Start", *start_controls(slot("start"))), **controls.attributes(data_control="init")
                ),
            ),
        ]

    def show_panel(self, state: PageState[Dynamics, V], screen: Screen) -> None:
        show_data(state.scenario, state.view, screen)
        show_learner(state.scenario, screen)
        show_steps(state.scenario, state.view.kept, self.other_page, screen)
        screen.values |= {"alpha_max": state.scenario.alpha_max, "init": True}

    def admit(self, scenario: Dynamics) -> Dynamics:
        return shown_learner(scenario) if scenario.times or scenario.sweep else scenario

    def edit_scenario(self, state: PageState[Dynamics, V], key: str, value: Any) -> PageState[Dynamics, V]:
        plane = state.view.options().plane(len(state.scenario.clusters))
        return state.with_scenario(*edits.edited(state.scenario, state.view.kept, key, value, plane))

    def edit_cells(self, state: PageState[Dynamics, V], cells: Mapping[str, Any]) -> PageState[Dynamics, V]:
        return replace(state, scenario=edits.with_cells(state.scenario, cells))

    def with_data(self, state: PageState[Dynamics, V], data: Scenario) -> PageState[Dynamics, V]:
        return state.with_scenario(*edits.with_data(state.scenario, state.view.kept, data))
