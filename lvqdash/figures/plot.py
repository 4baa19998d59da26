"""A plot, stated as scenarios. The screen, each export and each link to another page all start from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from lvqdash.figures.catalogue import figures_for
from lvqdash.figures.inputs import Inputs, Options
from lvqdash.figures.parts import Figure, blank
from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import retitled
from lvqdash.scenario.common import Scenario
from lvqdash.tasks.result import Result

Compute = Callable[[Scenario, tuple[str, ...]], Result]
"""A function that gives a scenario's result, with the named details: see `Result.detailed`."""

USUAL_DETAILS = ("approximation_error", "best_planes")
"""The details behind a result's message and its benchmarks."""
_OF_THE_MAIN_RUN = {"editor": ("gap_frames",)}
_OF_ALL_RUNS = {"cost": ("cost",), "angle": ("best_planes",)}


@dataclass(frozen=True)
class Plot:
    figure: str
    """Its name in the catalogue."""
    scenario: Scenario
    beside: Mapping[str, Scenario] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    title: str = ""
    """In place of the figure's own."""
    refusal: str = ""
    """Why there is nothing to draw, if so."""

    def results(self, compute: Compute, further: tuple[str, ...] = ()) -> tuple[Result, dict[str, Result]]:
        """Return the main result and those beside it, with the figure's details and some `further` ones."""
        of_all = _OF_ALL_RUNS.get(self.figure, ()) + further
        main = compute(self.scenario, USUAL_DETAILS + _OF_THE_MAIN_RUN.get(self.figure, ()) + of_all)
        return main, {role: compute(scenario, of_all) for role, scenario in self.beside.items()}

    def draw(self, compute: Compute, theme: Theme) -> Figure:
        if self.refusal:
            return blank(theme, self.title, self.refusal)
        result, beside = self.results(compute)
        drawn = figures_for(result, Inputs(theme, beside, self.options))[self.figure]()
        return retitled(drawn, self.title) if self.title else drawn
