"""The context, through which a page gets its results and its figures while it answers one request."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lvqdash.content.loader import Content, built_in
from lvqdash.figures.parts import Figure, blank
from lvqdash.figures.plot import USUAL_DETAILS, Plot
from lvqdash.figures.theme import Theme
from lvqdash.jobs.runner import Idle
from lvqdash.scenario.common import Scenario
from lvqdash.tasks.sweep import compute
from lvqdash.web.framework.jobs import RequestRunner

Plots = Mapping[str, Callable[[], Plot]]
"""A page's plots by name. Each is stated only when it is needed."""


@dataclass(frozen=True)
class Context:
    """This holds all that a page may use besides its link, and computes each result only once."""

    theme: Theme
    runner: RequestRunner
    content: Callable[[], Content] = built_in
    """It returns the presets and the lessons."""
    in_view: Mapping[str, bool] = field(default_factory=dict)
    """This says of each plot whether its figure is wanted. A plot that is not named here is wanted."""
    only: Sequence[str] = ()
    """The plots that a lesson or an iframe shows in place of the page's own. It is empty for the whole page."""
    _results: dict[tuple[Scenario, tuple[str, ...]], Any] = field(default_factory=dict, init=False)

    def result(self, scenario: Scenario, details: tuple[str, ...] = USUAL_DETAILS) -> Any:
        """Return what `lvqdash.run` gives, as far as it has come. This is a page's only way to a number.

        `details` names what will be read of it that may take long; see `Result.detailed`. A scenario that is beyond a
        page's limits gets a result in which no work is done.
        """
        if (scenario, details) not in self._results:
            runner = self.runner if self.runner.limits.admit(scenario) else Idle(table=self.runner.table)
            result = self.result(scenario, ()).detailed(details, runner) if details else compute(scenario, runner)
            self._results[scenario, details] = result
        return self._results[scenario, details]

    def showing(self, plots: Sequence[str]) -> "Context":
        """Return a context in which a page shows only these plots."""
        return replace(self, only=plots)

    def undrawn(self, plots: Sequence[str]) -> "Context":
        """Return a context in which a page states these plots as if it showed only them, but draws none."""
        return replace(self, only=plots, in_view=dict.fromkeys(plots, False))

    def _drawn(self, plots: Plots, name: str) -> Figure:
        """Return the figure of a plot, or a blank one that says why there is none."""
        if name not in plots:
            return blank(self.theme, name, "There is no such plot for these settings.")
        plot = plots[name]()
        drawn = plot.draw(self.result, self.theme)
        if plot.refusal or self.runner.limits.admit(plot.scenario):
            return drawn
        return blank(self.theme, drawn["layout"]["meta"]["title"], "Not computed: the line above says why.")

    def figures(self, plots: Plots, names: Iterable[str]) -> dict[str, Figure]:
        """Return the figures of those named plots that are in view. If `only` is set, it replaces the names."""
        return {name: self._drawn(plots, name) for name in self.only or names if self.in_view.get(name, True)}
