"""The mode that plays a run in two dimensions, one example at a time."""

from contextlib import suppress
from typing import ClassVar

from lvqdash.figures.plot import Plot
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link
from lvqdash.scenario.walkthrough import Walkthrough
from lvqdash.schema.errors import ScenarioError
from lvqdash.tasks.walkthrough import WalkthroughResult
from lvqdash.web.framework.screen import Screen
from lvqdash.web.pages.learner import shown_learner
from lvqdash.web.pages.learning.single_run import SingleRun, walkthrough
from lvqdash.web.panels.pins import pinned

_MOST_PLAYED = 500
"""The most examples that are played. Each travels to the browser with its sentences."""
_PIN_LEFT_OUT = "A pin that cannot be simulated in two dimensions is left out."


class SingleExamples(SingleRun):
    """The examples and the prototypes in the plane, and k-means on the same examples beside them."""

    name = "walkthrough"
    titles: ClassVar[dict[str, str]] = {"walkthrough": "One example at a time", "kmeans": "k-means"}
    view_keys = ("seed",)

    def _played(self, scenario: Dynamics) -> Walkthrough:
        return walkthrough(scenario, 2, self.view.seed, _MOST_PLAYED)

    def plot(self, name: str) -> Plot:
        beside = {}
        if name == "walkthrough":
            for role, pin in pinned(self.state).items():
                with suppress(ScenarioError):
                    beside[role] = self._played(pin.as_task(Dynamics))
        return Plot(name, self._played(self.scenario), beside, self.view.options())

    def headline(self, parts: list[str]) -> list[str]:
        return self.first_parts("in two dimensions") if self.shown else parts

    def show_results(self, screen: Screen) -> None:
        if not self.shown:
            return
        is_played = self.shown.figure == "walkthrough"
        self.warn(screen, _PIN_LEFT_OUT if is_played and len(self.shown.beside) < len(self.state.pins) else None)
        if is_played:
            run: WalkthroughResult = self.context.result(self.shown.scenario)
            screen.values.pop("offer", None)
            screen.values["player"] = {"examples": len(run.examples), "end": float(run.times[-1])}

    @staticmethod
    def link_for(scenario: Scenario) -> Link | None:
        if not isinstance(scenario, Walkthrough) or scenario.N != 2:
            return None
        return Link(shown_learner(scenario).to_dict(), {"main": "walkthrough", "dimension": 2, "seed": scenario.seed})
