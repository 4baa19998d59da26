"""The mode that shows the theory's curves. It is always on, and the other modes build on it."""

from lvqdash.figures.parts import packed
from lvqdash.figures.text import LOSSES, subscript
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link
from lvqdash.scenario.simulation import Sample, Simulation
from lvqdash.solvers.online.roc import has_roc
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.web.framework.screen import Importance, Timeline
from lvqdash.web.pages.learner import shown_learner
from lvqdash.web.pages.mode import Cards, Headline, Mode
from lvqdash.web.panels.curve import LOG_TIME, at_the_end
from lvqdash.web.panels.data import plane_picker, show_plane
from lvqdash.web.panels.theory_plots import OF_THE_SAMPLE, theory_plots

_DEAD = 1e-3
"""A prototype that is nearest to a smaller share of the examples than this is called a dead unit."""


def _about_dead_units(result: DynamicsResult) -> str:
    dead = [f"w{subscript(S)}" for S, share in enumerate(result.win_share[-1]) if share < _DEAD]
    ending = "is nearest to hardly any example: a dead unit" if len(dead) == 1 else "are nearest to hardly any example"
    return f"At the end {' and '.join(dead)} {ending}." if dead else ""


class Theory(Mode):
    """The learning curve, the prototypes' paths and the further plots, for N → ∞."""

    def show_controls(self) -> None:
        self.screen.show_view(self.view, "main", "log_time")
        if self.view.tab == "dimensions":
            self.screen.show_view(self.view, "N")

    def arrange(self, cards: Cards) -> None:
        # Jobs advance in the order in which they are asked for, and the theory is to come first.
        self.context.result(self.scenario)
        rule = self.scenario.rule
        is_pair = len(self.scenario.labels) == 2
        pins, view = self.state.pins_by_role, self.view
        self.screen.plots |= theory_plots(self.scenario, lambda: pins, view.options(), view.N, view.seed)
        cards.main = ["curve", "plane"]
        cards.spare = ["plane"]
        cards.tabs = {
            "order": ["R", "Q"],
            "window": ["window", "gaps"] if is_pair else ["window"],
            "cost": ["cost", "classes" if rule.supervised else "wins"],
            "geometry": ["distance", "angle" if is_pair and rule.supervised else "wins"],
            "dimensions": list(OF_THE_SAMPLE),
        }
        if rule.soft:
            cards.tabs["window"].append("penalty")
        if has_roc(self.scenario):
            cards.tabs["cost"].append("roc")
        cards.add_tool("curve", LOG_TIME)
        cards.add_tool("plane", plane_picker(self.scenario, brief=self.context.theme.compact))

    def show_results(self, headline: Headline) -> None:
        result = self.theory
        headline.subject, headline.finding = self.scenario.rule.title, at_the_end(result)

        if message := result.message:
            self.screen.say(Importance.WARNING, message)
        else:
            self.screen.say(Importance.READING, _about_dead_units(result))
        show_plane(self.scenario, self.view, self.screen)
        self.screen.show_view(self.view, "tab")
        self.screen.values["player"] = True
        times, values = packed(result.times, "f8"), packed(getattr(result, self.scenario.loss))
        names = f"time {self.scenario.time_symbol}", f"error {LOSSES[self.scenario.loss].symbol}"
        self.screen.timeline = Timeline(times, values, *names, self.view.log_time)

    @staticmethod
    def link_for(scenario: Scenario) -> Link | None:
        """Show a simulation and a sample too, each of which stands beside its theory."""
        if not isinstance(scenario, (Dynamics, Simulation, Sample)):
            return None
        view = {key: value for key, value in scenario.to_dict().items() if key in ("N", "runs", "seed", "training_set")}
        view["simulate"] = isinstance(scenario, Simulation)
        if isinstance(scenario, Sample):
            view["tab"] = "dimensions"
        return Link(shown_learner(scenario).to_dict(), view)
