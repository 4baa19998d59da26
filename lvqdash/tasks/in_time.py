"""The bases of the results whose quantities are curves over time."""

from typing import Any, ClassVar

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.solvers.tally import mean_and_spread, runs_in
from lvqdash.status import Status
from lvqdash.tasks.columns import Column, Offer, finite
from lvqdash.tasks.result import MeanResult, Record, Result, cells, plain, rows_of

_SINGLE_VALUES = ("status", "stopped_at", "plateau_length")
"""The keys of a `RunRecord` that are no curves."""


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

    def _curve(self, quantity: str) -> Floats | None:
        return self.times if quantity == self.time_unit else getattr(self, quantity)

    def is_curve(self, name: str) -> bool:
        return Column.named(name).quantity in (self.time_unit, *self.series)

    def number(self, name: str, time: float | None = None) -> float | None:
        """Return the number without making the rows, since some series take long."""
        if not self.is_curve(name):
            return finite(getattr(self, name)) if name in self.reported else None
        quantity, entry = Column.named(name)
        times = self.times.tolist()
        if time is None or time == self.scenario.end:
            time = times[-1] if times and self.status == Status.OK else None
        if time not in times or (values := self._curve(quantity)) is None:
            return None
        return finite(values[times.index(time), *entry]) if entry in np.ndindex(values.shape[1:]) else None

    def offer(self) -> Offer:
        curves = {name: self._curve(name) for name in (*self.series, self.time_unit)}
        row = cells(**{name: np.zeros(values.shape[1:]) for name, values in curves.items() if values is not None})
        lacking = [name for name, values in curves.items() if values is None]
        return self._offer_with(row, lacking)._replace(lacking=lacking)


class RunRecord(Record):
    """One run of the list `each_run`: its `status`, `stopped_at` and `times`, and its own curves by their usual names.

    A curve is an array with those times as its first axis, or None if it does not apply.
    """

    def to_dict(self) -> dict[str, Any]:
        """Return the run as JSON. It lacks the curves that the JSON of the means lacks."""
        known = {name: value for name, value in self.items() if value is not None or name in _SINGLE_VALUES}
        return {name: plain(value) for name, value in known.items() if name not in ("group_R", "group_Q")}


def run_record(wanted: Floats, reached: int, **quantities: Any) -> RunRecord:
    """Return the record of a run that has `reached` so many of the `wanted` times, and has diverged if not all."""
    times, has_diverged = wanted[:reached].copy(), reached < len(wanted)
    status, stopped_at = (Status.DIVERGED, float(times.max(initial=0))) if has_diverged else (Status.OK, None)
    return RunRecord(status=status, stopped_at=stopped_at, times=times, **quantities)


class TalliedResult(TimedResult, MeanResult):
    """A result whose curves are means over runs of real training, and which is laid beside its `theory`."""

    made_of = ("theory",)
    each_run: Any = None
    """A `RunRecord` for each run, if the scenario asks for them."""

    def rows_of_runs(self) -> list[dict[str, Any]]:
        table = []
        for number, run in enumerate(self.each_run or (), 1):
            facts = {name: plain(run[name]) for name in _SINGLE_VALUES if name in run}
            rows = rows_of(**{self.time_unit: run.times}, **{name: run.get(name) for name in self.series})
            table += [{"run": number} | row | facts for row in rows or [{}]]
        return table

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
