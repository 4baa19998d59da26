"""The mode that shows one run at any dimension, and what it shares with the mode of single examples."""

import math
import textwrap
from abc import abstractmethod
from functools import cached_property, partial
from typing import ClassVar

from lvqdash.figures.plot import Plot
from lvqdash.figures.text import LOSSES, format_number, symbols
from lvqdash.prices.limit import affordable
from lvqdash.prices.training import measuring_price, walkthrough_price
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link
from lvqdash.scenario.simulation import Simulation, least_dimension
from lvqdash.scenario.walkthrough import Walkthrough
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.walkthrough import WalkthroughResult
from lvqdash.web.framework.context import Plots
from lvqdash.web.framework.messages import Importance
from lvqdash.web.framework.screen import Screen
from lvqdash.web.pages.learner import shown_learner
from lvqdash.web.pages.mode import Cards, Mode
from lvqdash.web.panels.curve import LOG_TIME
from lvqdash.web.panels.data import plane_picker
from lvqdash.web.panels.pins import pinned
from lvqdash.web.panels.simulation import PAGE_SECONDS, refusal

RUN_DIMENSION = Parameter(
    "Dimension", "N", "An example has N coordinates, a step goes η/N of the way, and there are αN examples.",
    limits=(2, 1e9), slider=(2, 1e4), whole=True,
)  # fmt: skip
_MOST_WORK = 90_000
"""The microseconds that a run may take, which is a little less than a page takes on in one piece."""
_MEASURED_TIMES = 200


def walkthrough(scenario: Dynamics, N: int, seed: int, most: float = math.inf) -> Walkthrough:
    """Return a run on actual examples in N dimensions: at `most` so many, and no more than a request has time for."""
    count = int(min(most, _MOST_WORK / walkthrough_price(scenario)))
    return scenario.as_task(Walkthrough, {"N": N, "seed": seed, "alpha_max": min(scenario.end, count / N)})


def one_run(scenario: Dynamics, N: int, seed: int) -> Walkthrough | Simulation:
    """Return one simulated run, or a walkthrough if N is less than a simulation needs for clusters and prototypes."""
    if least_dimension(scenario) > N and not scenario.drift:
        return walkthrough(scenario, N, seed)
    changes = {"N": N, "runs": 1, "seed": seed, "points": _MEASURED_TIMES}
    run = affordable(scenario.as_task(Simulation, changes), PAGE_SECONDS)
    fewer = {"points": max(int(_MEASURED_TIMES * _MOST_WORK / measuring_price(run)) - len(run.knots), 2)}
    return run if measuring_price(run) <= _MOST_WORK else run.as_task(Simulation, fewer)


class SingleRun(Mode):
    """A mode with two plots of a single run.

    It always offers them, since a lesson may name them. It takes the headline and the remark while one of them shows.
    """

    name: ClassVar[str]
    """The value of `view.main` that makes its plots the main ones."""
    titles: ClassVar[dict[str, str]]
    """The titles of its plots, by their names."""
    view_keys: ClassVar[tuple[str, ...]]
    """The keys of the view that its run depends on."""

    @abstractmethod
    def plot(self, name: str) -> Plot:
        """Return one of its plots, or raise `ScenarioError` if there can be no such run."""

    def _plot_or_refusal(self, name: str) -> Plot:
        try:
            return self.plot(name)
        except ScenarioError as error:
            # A note on a plot does not wrap by itself.
            lines = "<br>".join(map(symbols, textwrap.wrap(refusal(error), 28)))
            return Plot(name, self.scenario, title=self.titles[name], refusal=lines)

    @cached_property
    def shown(self) -> Plot | None:
        """Return the first of its plots that shows, or None if none shows or the run is refused."""
        wanted = self.context.only or (self.titles if self.view.main == self.name else ())
        plot = next((self._plot_or_refusal(name) for name in self.titles if name in wanted), None)
        return None if plot is None or plot.refusal else plot

    @property
    def run(self) -> WalkthroughResult | SimulationResult:
        """Return the run of the plot that is `shown`."""
        assert self.shown
        return self.context.result(self.shown.beside.get("run", self.shown.scenario))

    def show_controls(self, screen: Screen) -> None:
        if self.view.main == self.name or any(name in self.titles for name in self.context.only):
            screen.show_view(self.view, *self.view_keys)

    def plots(self, plots: Plots) -> Plots:
        return {**plots, **{name: partial(self._plot_or_refusal, name) for name in self.titles}}

    def arrange(self, cards: Cards) -> None:
        if self.view.main == self.name:
            cards.main = list(self.titles)
            cards.spare = []
            cards.add_tool(cards.main[1], plane_picker(self.scenario))

    def first_parts(self, where: str) -> list[str]:
        """Return the parts of the headline that name the rule and count the run's examples."""
        if not len(self.run.times):
            return [self.scenario.rule.title, f"one run {where}"]
        count = round(self.run.times[-1] * self.run.scenario.N)
        return [self.scenario.rule.title, f"{count:,} {'example' if count == 1 else 'examples'} {where}"]

    def warn(self, screen: Screen, otherwise: str | None) -> None:
        """Replace the messages about other runs by a warning: this run's own if it has one, and `otherwise` if not."""
        screen.drop_messages(below=Importance.REFUSAL)
        screen.say(Importance.WARNING, otherwise)
        if isinstance(self.run, WalkthroughResult) and self.run.scenario.alpha_max < self.scenario.end:
            screen.say(Importance.WARNING, "A page shows no more examples than these, so the run ends early.")
        screen.say(Importance.WARNING, self.run.message)


class OneRun(SingleRun):
    """One run at the dimension that the user chooses, laid over the theory."""

    name = "run"
    titles: ClassVar[dict[str, str]] = {"run_curve": "Error of one run", "run_plane": "Path of one run"}
    view_keys = ("seed", "dimension")

    def plot(self, name: str) -> Plot:
        run = one_run(self.scenario, self.view.dimension, self.view.seed)
        return Plot(name, self.scenario, {**pinned(self.state), "run": run}, self.view.options())

    def arrange(self, cards: Cards) -> None:
        super().arrange(cards)
        cards.add_tool("run_curve", LOG_TIME)

    def headline(self, parts: list[str]) -> list[str]:
        if not self.shown:
            return parts
        run, theory, N = self.run, self.theory, self.view.dimension
        parts = self.first_parts(f"at N = {N:,}")
        if len(run.times) and theory.complete and math.isclose(theory.times[-1], run.times[-1], abs_tol=1 / N):
            own, expected = (format_number(getattr(each, self.scenario.loss)[-1]) for each in (run, theory))
            parts += [f"{LOSSES[self.scenario.loss].symbol} = {own}", f"theory {expected}"]
        return parts

    def show_results(self, screen: Screen) -> None:
        if self.shown:
            self.warn(screen, otherwise=self.theory.message)
            self.name_theory_in_player(screen)

    @staticmethod
    def link_for(scenario: Scenario) -> Link | None:
        if not isinstance(scenario, Walkthrough) or scenario.N == 2:
            return None
        return Link(shown_learner(scenario).to_dict(), {"main": "run", "dimension": scenario.N, "seed": scenario.seed})
