"""What a page may use while it answers one request."""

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
    theme: Theme
    runner: RequestRunner
    content: Callable[[], Content] = built_in
    in_view: Mapping[str, bool] = field(default_factory=dict)
    """For each plot that the browser has a card for, whether it wants the figure now."""
    only: Sequence[str] = ()
    """The plots of an excerpt, in place of those of the page's view."""
    _results: dict[tuple[Scenario, tuple[str, ...]], Any] = field(default_factory=dict, init=False)

    def result(self, scenario: Scenario, details: tuple[str, ...] = USUAL_DETAILS) -> Any:
        """Return what `lvqdash.run` gives, as far as it has come. This is a page's only way to a number.

        `details` names what will be read of it that may take long; see `Result.detailed`.
        """
        if (scenario, details) not in self._results:
            runner = self.runner if self.runner.limits.admit(scenario) else Idle(table=self.runner.table)
            result = self.result(scenario, ()).detailed(details, runner) if details else compute(scenario, runner)
            self._results[scenario, details] = result
        return self._results[scenario, details]

    def showing(self, plots: Sequence[str]) -> "Context":
        return replace(self, only=plots)

    def _drawn(self, plot: Plot) -> Figure:
        drawn = plot.draw(self.result, self.theme)
        if self.runner.limits.admit(plot.scenario):
            return drawn
        return blank(self.theme, drawn["layout"]["meta"]["title"], "Not computed: the line above says why.")

    def figures(self, plots: Plots, names: Iterable[str]) -> dict[str, Figure]:
        """Those of the named plots that are in view."""
        return {
            name: self._drawn(plots[name]())
            if name in plots
            else blank(self.theme, name, "There is no such plot for these settings.")
            for name in self.only or names
            if self.in_view.get(name, True)
        }
