"""The mode that lays a single run, at any dimension, over the theory."""

import math
import textwrap
from functools import partial

from lvqdash.figures.plot import Plot
from lvqdash.figures.text import symbols
from lvqdash.prices.limit import affordable
from lvqdash.prices.training import measuring_price, walkthrough_price
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dimensions import least_for_points
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link
from lvqdash.scenario.simulation import MOST_DIMENSIONS, Simulation, Walkthrough, least_dimension
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.walkthrough import WalkthroughResult
from lvqdash.web.framework.screen import Importance
from lvqdash.web.pages.learner import shown_learner
from lvqdash.web.pages.mode import Cards, Headline, Mode
from lvqdash.web.panels.curve import LOG_TIME, how_well, loss_in_words
from lvqdash.web.panels.data import plane_picker
from lvqdash.web.panels.features import about_metric
from lvqdash.web.panels.phrases import counted
from lvqdash.web.panels.simulation import PAGE_SECONDS, about_raised_dimension, refusal

RUN_DIMENSION = Parameter(
    "Dimension", "N", "An example has N coordinates, a step goes η/N of the way, and there are αN examples.",
    limits=(2, 1e9), slider=(2, 1e4), whole=True,
)  # fmt: skip
_MOST_WORK = 90_000
"""The microseconds that a run may take, which is a little less than a page takes on in one piece."""
_MEASURED_TIMES = 200
_TITLES = {"run_curve": "Error of one run", "run_plane": "Path of one run"}


def _walkthrough(scenario: Dynamics, N: int, seed: int) -> Walkthrough:
    """Return a run on actual examples in N dimensions, which are no more than a request has time for."""
    count = int(_MOST_WORK / walkthrough_price(scenario))
    return scenario.as_task(Walkthrough, {"N": N, "seed": seed, "alpha_max": min(scenario.end, count / N)})


def one_run(scenario: Dynamics, N: int, seed: int) -> Walkthrough | Simulation:
    """Return one simulated run, or a walkthrough if N is less than a simulation needs for clusters and prototypes.

    N is raised where a group of features would have too few dimensions for either.
    """
    least, has_groups = least_dimension(scenario), not scenario.mixture.is_round
    if has_groups:
        N = max(N, least_for_points(scenario.mixture))
    if least > N and N <= MOST_DIMENSIONS and not scenario.fastest_drift:
        return _walkthrough(scenario, N, seed)
    if has_groups:
        N = max(N, least)
    changes = {"N": N, "runs": 1, "seed": seed, "points": _MEASURED_TIMES}
    run = affordable(scenario.as_task(Simulation, changes), PAGE_SECONDS)
    fewer = {"points": max(int(_MEASURED_TIMES * _MOST_WORK / measuring_price(run)) - len(run.knots), 2)}
    return run if measuring_price(run) <= _MOST_WORK else run.as_task(Simulation, fewer)


class OneRun(Mode):
    """One run at the dimension that the user chooses, laid over the theory.

    It always offers its two plots, since a lesson may name them. It takes the headline and the remark while one shows.
    """

    def _plot(self, name: str) -> Plot:
        try:
            run = one_run(self.scenario, self.view.dimension, self.view.seed)
        except ScenarioError as error:
            # A note on a plot does not wrap by itself.
            lines = "<br>".join(map(symbols, textwrap.wrap(refusal(error), 28)))
            return Plot(name, self.scenario, title=_TITLES[name], refusal=lines)
        return Plot(name, self.scenario, {**self.state.pins_by_role, "run": run}, self.view.options())

    def _run_shown(self) -> WalkthroughResult | SimulationResult | None:
        """Return the run, or None if none of its plots shows or it is refused."""
        is_shown = any(name in _TITLES for name in self.context.only) if self.context.only else self.view.main == "run"
        run = self._plot("run_curve").beside.get("run") if is_shown else None
        return self.context.result(run) if run else None

    def show_controls(self) -> None:
        if self.view.main == "run" or any(name in _TITLES for name in self.context.only):
            self.screen.show_view(self.view, "seed", "dimension")

    def arrange(self, cards: Cards) -> None:
        self.screen.plots |= {name: partial(self._plot, name) for name in _TITLES}
        if self.view.main == "run":
            cards.main = list(_TITLES)
            cards.spare = []
            cards.add_tool("run_curve", LOG_TIME)
            cards.add_tool("run_plane", plane_picker(self.scenario, brief=self.context.theme.compact))

    def _replace_messages(self, run: WalkthroughResult | SimulationResult) -> None:
        """Replace the messages about other runs. The theory's warning shows if this run has none."""
        self.screen.drop_messages(below=Importance.REFUSAL)
        self.screen.say(Importance.FINDING, about_raised_dimension(self.view.dimension, run.scenario.N))
        self.screen.say(Importance.FINDING, about_metric(self.scenario, self.view.kept))
        self.screen.say(Importance.WARNING, self.theory.message)
        if isinstance(run, WalkthroughResult) and run.scenario.alpha_max < self.scenario.end:
            self.screen.say(Importance.WARNING, "A page shows no more examples than these, so the run ends early.")
        self.screen.say(Importance.WARNING, run.message)

    def show_results(self, headline: Headline) -> None:
        run = self._run_shown()
        if run is None:
            return
        self._replace_messages(run)
        self.name_theory_in_player()
        theory, N, loss = self.theory, run.scenario.N, self.scenario.loss
        dimensions = counted(N, "dimension")
        headline.finding, headline.addition = f"makes one run in {dimensions}", ""
        if not len(run.times):
            return
        examples = counted(round(run.times[-1] * N), "example")
        headline.finding = f"{how_well(self.scenario, getattr(run, loss)[-1])} after {examples} in {dimensions}"
        if theory.complete and math.isclose(theory.times[-1], run.times[-1], abs_tol=1 / N):
            headline.addition = f"The theory says {loss_in_words(self.scenario, getattr(theory, loss)[-1])}."

    @staticmethod
    def link_for(scenario: Scenario) -> Link | None:
        """Leave a walkthrough in the plane to the playground, which shows its examples.

        One with a metric stays here, since the playground would learn a matrix in place of the groups' relevances.
        """
        if not isinstance(scenario, Walkthrough) or (scenario.N == 2 and not scenario.metric_rate):
            return None
        return Link(shown_learner(scenario).to_dict(), {"main": "run", "dimension": scenario.N, "seed": scenario.seed})
