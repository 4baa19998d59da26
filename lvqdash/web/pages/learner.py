"""What the pages that show a learner have in common."""

from typing import Any, TypeVar

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.links import Link
from lvqdash.web.framework import controls
from lvqdash.web.framework.page import Page, Places, State
from lvqdash.web.framework.reply import Drawing
from lvqdash.web.pages.learner_edits import edit_learner, with_data
from lvqdash.web.panels.data import DataView, show_data
from lvqdash.web.panels.learner import change_controls, learner_controls, show_learner, start_controls

V = TypeVar("V", bound=DataView)


class LearnerPage(Page[Dynamics, V]):
    scenario_type = Dynamics

    def panel(self, slot: Places, *further: Any) -> list[Any]:
        time = controls.slider("alpha_max", TRAINING_TIME, rescales=True)
        return [
            self.preset_picker(),
            controls.group("Data", slot("data")),
            controls.group("Learner", *learner_controls(slot("labels")), time),
            *further,
            controls.more("Changing data", *change_controls()),
            controls.more(
                "More",
                controls.group("Clusters", slot("clusters")),
                controls.group("Start", *start_controls(slot("start"))),
            ),
        ]

    def show_panel(self, state: State[Dynamics, V], drawing: Drawing) -> None:
        show_data(state.scenario, state.view, drawing)
        show_learner(state.scenario, drawing)
        drawing.values["alpha_max"] = state.scenario.alpha_max

    def admit(self, scenario: Dynamics) -> Dynamics:
        """The page chooses its own times, up to the last one wanted."""
        scenario = super().admit(scenario)
        if scenario.times:
            return Dynamics.read(assigned(scenario.to_dict(), "alpha_max", max(scenario.end, TRAINING_TIME.limits[0])))
        return scenario

    def edit_scenario(self, link: Link, key: str, value: Any) -> Fields:
        plane = self.view_type.read(link.view).plane(len(link.scenario["clusters"]))
        return edit_learner(link.scenario, key, value, plane)

    def with_data(self, fields: Fields, data: Scenario) -> Fields:
        return with_data(fields, data)
