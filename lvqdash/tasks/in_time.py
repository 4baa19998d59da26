"""The bases of the results whose quantities are curves over time."""

from typing import Any, ClassVar

from lvqdash.kernels import Floats
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.solvers.tally import mean_and_spread, runs_in
from lvqdash.status import Status
from lvqdash.tasks.result import MeanResult, Measure, Reading, Result, rows_of


class TimedResult(Result):
    """A result that has a value of each of its `series` at each of its `times`."""

    series: ClassVar[tuple[str, ...]]
    """The attributes that `rows` gives. Each is an array with time as its first axis, or None."""
    scenario: Any
    times: Floats
    time_unit = "alpha"
    stopped_at: float | None = None

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each time."""
        return rows_of(**{self.time_unit: self.times}, **{name: getattr(self, name) for name in self.series})

    def reading(self, measure: Measure) -> Reading:
        """Return a quantity at the measure's times, with None for those that the run did not reach."""
        values = getattr(self, measure.loss if measure.name == "error" else measure.name)
        found = {} if values is None else dict(zip(self.times.tolist(), values.tolist(), strict=True))
        last = self.times[-1] if self.status == Status.OK else None
        times = [last if time in (None, self.scenario.end) else time for time in measure.times]
        return Reading(self.status, tuple(map(found.get, times)))


class TalliedResult(TimedResult, MeanResult):
    """A result whose curves are means over runs of real training, and which is laid beside its `theory`."""

    made_of = ("theory",)

    def _read_tally(self, tally: Floats, layout: RowLayout, wanted: Floats) -> dict[str, tuple[Any, Any]]:
        """Return the mean and the standard deviation of each quantity, by its name in the layout.

        It also sets `runs` and `times`. They are those of the `wanted` times that every run has reached, and if some
        are missing, the result has diverged.
        """
        mean, spread = map(layout.rows, mean_and_spread(tally))
        self.runs = runs_in(tally)
        self.times = wanted[: len(mean)]
        if self.runs and len(mean) < len(wanted):
            self.status = Status.DIVERGED
            self.stopped_at = float(self.times.max(initial=0))
        return {name: (mean[name], spread[name]) for name in mean.dtype.names}
