"""A plot, stated as scenarios. The screen, each export and each link to another page all start from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from lvqdash.figures.catalogue import figures_for
from lvqdash.figures.inputs import Options
from lvqdash.figures.parts import Canvas, Figure, blank
from lvqdash.figures.theme import Theme
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import OnTable
from lvqdash.tasks.result import Result

Compute = Callable[[Scenario, tuple[str, ...]], Result]
"""A function that gives a scenario's result, with the named details: see `Result.detailed`."""

USUAL_DETAILS = ("approximation_error", "best_planes")
"""The details behind a result's message and its benchmarks."""
_OF_THE_MAIN_RUN = {"editor": ("gap_frames",), "roc": ("roc_frames",)}
"""The further details that a figure, by its name, needs of its chief result."""
_OF_ALL_RUNS = {"cost": ("cost",), "angle": ("best_planes",), "roc": ("roc",)}
"""The details that a figure needs of the results beside it too."""


@dataclass(frozen=True)
class Plot:
    """This says what a plot shows, without computing it.

    Attributes:
        figure: The figure's name in `catalogue.py`.
        scenario: The scenario of the chief result.
        beside: Further scenarios, by the roles that `Canvas.beside` lists.
        title: A title that replaces the figure's own, unless it is empty.
        refusal: The reason why there is nothing to draw, or else empty.
    """

    figure: str
    scenario: Scenario
    beside: Mapping[str, Scenario] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    title: str = ""
    refusal: str = ""

    def results(self, compute: Compute, further: tuple[str, ...] = ()) -> tuple[Result, dict[str, Result]]:
        """Return the main result and those beside it, with the figure's details and some `further` ones."""
        of_all = _OF_ALL_RUNS.get(self.figure, ()) + further
        # Beside real training, a theory is shown only at its end.
        frames = () if isinstance(self.scenario, OnTable) else _OF_THE_MAIN_RUN.get(self.figure, ())
        main = compute(self.scenario, USUAL_DETAILS + of_all + frames)
        return main, {role: compute(scenario, of_all) for role, scenario in self.beside.items()}

    def draw(self, compute: Compute, theme: Theme) -> Figure:
        """Return the figure, or a blank one that gives the refusal."""
        if self.refusal:
            return blank(theme, self.title, self.refusal)
        result, beside = self.results(compute)
        drawn = figures_for(result, Canvas(theme, beside, self.options))[self.figure]()
        if self.title:
            drawn["layout"]["meta"]["title"] = self.title
        return drawn
