"""The two modes that show a single run: at any dimension over the theory, and example by example in the plane."""

import math
import textwrap
from abc import abstractmethod
from contextlib import suppress
from functools import cached_property, partial
from typing import ClassVar

from lvqdash.figures.plot import Plot
from lvqdash.figures.text import symbols
from lvqdash.prices.limit import affordable
from lvqdash.prices.training import measuring_price, walkthrough_price
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link
from lvqdash.scenario.simulation import Simulation, Walkthrough, least_dimension
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.walkthrough import WalkthroughResult
from lvqdash.web.framework.screen import Importance
from lvqdash.web.pages.learner import shown_learner
from lvqdash.web.pages.mode import Cards, Headline, Mode
from lvqdash.web.panels.curve import LOG_TIME, how_well, loss_in_words
from lvqdash.web.panels.data import plane_picker
from lvqdash.web.panels.phrases import counted
from lvqdash.web.panels.simulation import PAGE_SECONDS, refusal

RUN_DIMENSION = Parameter(
    "Dimension", "N", "An example has N coordinates, a step goes η/N of the way, and there are αN examples.",
    limits=(2, 1e9), slider=(2, 1e4), whole=True,
)  # fmt: skip
_MOST_WORK = 90_000
"""The microseconds that a run may take, which is a little less than a page takes on in one piece."""
_MEASURED_TIMES = 200
_MOST_PLAYED = 500
"""The most examples that are played. Each travels to the browser with its sentences."""
_PIN_LEFT_OUT = "A pin that cannot be simulated in two dimensions is left out."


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

    @property
    def examples(self) -> str:
        """Return how many examples the `run` has seen, as in "80 examples"."""
        run = self.run
        return counted(round(run.times[-1] * run.scenario.N) if len(run.times) else 0, "example")

    def show_controls(self) -> None:
        if self.view.main == self.name or any(name in self.titles for name in self.context.only):
            self.screen.show_view(self.view, *self.view_keys)

    def arrange(self, cards: Cards) -> None:
        self.screen.plots |= {name: partial(self._plot_or_refusal, name) for name in self.titles}
        if self.view.main == self.name:
            cards.main = list(self.titles)
            cards.spare = []
            cards.add_tool(cards.main[1], plane_picker(self.scenario, brief=self.context.theme.compact))

    def take_over(self, headline: Headline, finding: str, warning: str | None) -> None:
        """Replace the headline and the messages about other runs. The `warning` shows if this run has none."""
        run = self.run
        headline.finding, headline.addition = finding, ""
        self.screen.drop_messages(below=Importance.REFUSAL)
        self.screen.say(Importance.WARNING, warning)
        if isinstance(run, WalkthroughResult) and run.scenario.alpha_max < self.scenario.end:
            self.screen.say(Importance.WARNING, "A page shows no more examples than these, so the run ends early.")
        self.screen.say(Importance.WARNING, run.message)

    @staticmethod
    def link_for(scenario: Scenario) -> Link | None:
        if not isinstance(scenario, Walkthrough):
            return None
        main = "walkthrough" if scenario.N == 2 else "run"
        return Link(shown_learner(scenario).to_dict(), {"main": main, "dimension": scenario.N, "seed": scenario.seed})


class OneRun(SingleRun):
    """One run at the dimension that the user chooses, laid over the theory."""

    name = "run"
    titles: ClassVar[dict[str, str]] = {"run_curve": "Error of one run", "run_plane": "Path of one run"}
    view_keys = ("seed", "dimension")

    def plot(self, name: str) -> Plot:
        run = one_run(self.scenario, self.view.dimension, self.view.seed)
        return Plot(name, self.scenario, {**self.state.pins_by_role, "run": run}, self.view.options())

    def arrange(self, cards: Cards) -> None:
        super().arrange(cards)
        cards.add_tool("run_curve", LOG_TIME)

    def show_results(self, headline: Headline) -> None:
        if not self.shown:
            return
        run, theory, N = self.run, self.theory, self.view.dimension
        loss, dimensions = self.scenario.loss, counted(N, "dimension")
        finding = f"makes one run in {dimensions}"
        if len(run.times):
            finding = f"{how_well(self.scenario, getattr(run, loss)[-1])} after {self.examples} in {dimensions}"
        self.take_over(headline, finding, theory.message)
        self.name_theory_in_player()
        if len(run.times) and theory.complete and math.isclose(theory.times[-1], run.times[-1], abs_tol=1 / N):
            headline.addition = f"The theory says {loss_in_words(self.scenario, getattr(theory, loss)[-1])}."


class SingleExamples(SingleRun):
    """The examples and the prototypes in the plane, and k-means on the same examples beside them."""

    name = "walkthrough"
    titles: ClassVar[dict[str, str]] = {"walkthrough": "One example at a time", "kmeans": "k-means"}
    view_keys = ("seed",)

    def plot(self, name: str) -> Plot:
        played = partial(walkthrough, N=2, seed=self.view.seed, most=_MOST_PLAYED)
        beside = {}
        if name == "walkthrough":
            for role, pin in self.state.pins_by_role.items():
                with suppress(ScenarioError):
                    beside[role] = played(pin)
        return Plot(name, played(self.scenario), beside, self.view.options())

    def show_results(self, headline: Headline) -> None:
        if not self.shown:
            return
        is_played = self.shown.figure == "walkthrough"
        lacks_pins = is_played and len(self.shown.beside) < len(self.state.pins)
        finding = f"learns from {self.examples} in two dimensions, one at a time"
        self.take_over(headline, finding, _PIN_LEFT_OUT if lacks_pins else None)
        if is_played:
            run: WalkthroughResult = self.context.result(self.shown.scenario)
            self.screen.values.pop("offer", None)
            self.screen.values["player"] = {"examples": len(run.examples), "end": float(run.times[-1])}
