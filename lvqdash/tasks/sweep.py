"""A task run at every point of one or two axes."""

from functools import cached_property, partial
from itertools import compress, product
from typing import Any, NamedTuple

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.prices.limit import affordable
from lvqdash.prices.listing import check_listing
from lvqdash.rules import Rule
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import OnTable
from lvqdash.scenario.dynamics import Asymptotics
from lvqdash.scenario.sweeps import Sweep, Values
from lvqdash.schema.errors import AtPoint, Key, Part, ScenarioError
from lvqdash.solvers.online.decisions import best_decision
from lvqdash.status import Status
from lvqdash.tables.fit import fit_to
from lvqdash.tables.table import Table
from lvqdash.tasks.asymptotics import AsymptoticsResult, compute_limit
from lvqdash.tasks.dynamics import unchecked_approximation
from lvqdash.tasks.measuring import check_measure, compute_single, measure_of, sweep_of
from lvqdash.tasks.on_table import prepared, table_for
from lvqdash.tasks.readings import NUMERICAL_FAULTS, ReadingsJob, failure
from lvqdash.tasks.result import Measure, Reading, Result, cells, plain, rule_cells
from lvqdash.tasks.transitions import as_records

ERRORS = ("error", "limit", "early_stopping", "limit_or_least")
"""The measures that give an error."""
_SIZES = ("K", "rule.rows")
"""The keys that say how many prototypes there are, and in what grid."""


class FailedResult(Result):
    """The stand-in for a point that failed, so that the others are not lost."""

    status = Status.FAILED

    def __init__(self, scenario: Scenario, reason: str) -> None:
        self.scenario, self._reason = scenario, reason

    @property
    def message(self) -> str:
        return self._reason

    def rows(self) -> list[dict[str, Any]]:
        return []

    def reading(self, measure: Measure) -> Reading:
        return Reading(self.status, message=self._reason)


class Point(NamedTuple):
    """One point of a sweep, with its value on each axis."""

    values: Values
    result: Any
    """The result there, which has the type of the task or is a `FailedResult`."""

    def to_dict(self) -> dict[str, Any]:
        return {"values": plain(self.values), "result": self.result.to_dict()}


class SweepResult(Result):
    """The results of a task at every point of one or two axes.

    Attributes:
        points: A list of pairs (values, result), with the last axis varying fastest. `values` has the value on each
            axis. A result that failed has the status "failed" and a `message`.
        measured: The scenario's `measure`, with the shape [point, time], and NaN where a point has none. It is None
            unless the scenario names a measure that gives numbers.
        axes: The axes, each with its `key` and its `values`.
    """

    reported = ("points", "measured")

    def __init__(self, sweep: Sweep, points: list[Point], readings: list[Reading] | None = None) -> None:
        """A page gives only `readings` and no points, since all that it keeps travels with each request."""
        self.sweep, self.points, self._given = sweep, points, readings
        self.scenario, self.axes = sweep.scenario, sweep.axes
        self.complete = readings is None or len(readings) == sweep.count
        self.notes = list(dict.fromkeys(note for _, point in points for note in point.notes))

    def __repr__(self) -> str:
        keys = " and ".join(axis.key for axis in self.axes)
        return f"<lvqdash sweep of {self.scenario.task} over {keys}, {self.sweep.count} points: points, measured>"

    @property
    def progress(self) -> str:
        return f"{len(self.readings):,} of {self.sweep.count:,} points"

    @property
    def message(self) -> str | None:
        of_theory = (point for point, _ in self.sweep.groups(["K"]) if getattr(point, "needs_theory", False))
        sentences = [next(filter(None, map(unchecked_approximation, of_theory)), None)]
        if self.sweep.measures_column and self.complete and not np.isfinite(self.values).any():
            sentences.append(f"No point of this sweep has a value of {self.sweep.measure}.")
        return " ".join(filter(None, sentences)) or None

    @cached_property
    def readings(self) -> list[Reading]:
        """Return each point's result reduced to the measure."""
        measure = measure_of(self.sweep)
        return [point.reading(measure) for _, point in self.points] if self._given is None else self._given

    @cached_property
    def values(self) -> Floats:
        """Return the measure as [point, time], with NaN where a point has none."""
        values = np.full((self.sweep.count, len(self.sweep.times)), np.nan)
        for index, reading in enumerate(self.readings):
            values[index, : len(reading.values)] = reading.values
        return values

    @property
    def measured(self) -> Floats | None:
        """Return the `values` if the scenario names a measure that gives numbers."""
        return self.values if self.scenario.measure not in (None, "transitions", "phases") else None

    @cached_property
    def best_linear_errors(self) -> Floats | None:
        """Return the error of the best linear decision along the first axis of a sweep of limits.

        It is None unless there are two classes of one cluster each, which a second axis leaves as they are.
        """
        sweep = self.sweep
        of_data = [axis.key.startswith(("clusters", "overlaps")) for axis in self.axes]
        if not sweep.is_of_limits or sweep.loss != "error" or any(of_data[1:]):
            return None
        rest, across = sweep.values(0)[1:], self.axes[0].values
        try:
            points: list[Any] = [sweep.point((value, *rest)) for value in (across if of_data[0] else across[:1])]
        except ScenarioError:
            return None
        if not all(len(point.clusters) == len(point.classes) == 2 for point in points):
            return None
        return np.resize([best_decision(point).error for point in points], len(across))

    def _axis_cells(self, values: Values) -> dict[str, Any]:
        named: dict[str, Any] = {}
        for axis, value in zip(self.scenario.sweep or (), values, strict=True):
            if isinstance(value, Rule):
                named = {"rule": value.name} | rule_cells(value.to_dict()) | named
            else:
                named[axis.key] = value
        return named

    def _measured_rows(self, reading: Reading) -> list[dict[str, Any]]:
        if self.sweep.measure == "transitions":
            return list(as_records(reading.transitions))
        if self.sweep.measure == "phases":
            return [
                {"phase": plain(kind.phase), "exact": kind.exact, "alpha_from": begin, "alpha_to": end}
                for begin, end, kind in reading.stretches
            ]
        name = self.sweep.loss if self.sweep.measure in ERRORS else str(self.sweep.measure)
        return [
            cells(time=reading.time if time is None else time) | {name: value}
            for time, value in zip(self.sweep.times, reading.values, strict=False)
        ]

    def rows(self) -> list[dict[str, Any]]:
        """Return the values of the `measure`, or without one the rows of each result, after the point's own values."""
        if self.scenario.measure:
            listed = [(reading.status, self._measured_rows(reading)) for reading in self.readings]
        else:
            listed = [(point.status, point.rows()) for _, point in self.points]
        table = []
        for index, (status, rows) in enumerate(listed):
            lead = self._axis_cells(self.sweep.values(index)) | {"status": plain(status)}
            table += [lead | row for row in rows or [{}]]
        return table

    def rows_of_runs(self) -> list[dict[str, Any]]:
        return [self._axis_cells(values) | row for values, point in self.points for row in point.rows_of_runs()]


def _or_stopped_early(result: Result, run: Scenario | None, runner: Runner) -> Result:
    """Return the result, or in place of a limit that diverges, the finite `run` if that has a lower error somewhere."""
    if not run or not isinstance(result, AsymptoticsResult) or result.ending != Status.DIVERGED:
        return result
    measure, stopped = Measure("limit_or_least", run.loss), compute_single(run, runner)
    stopped = stopped.detailed(measure.details, runner)
    (least,), (limit,) = stopped.reading(measure).values, result.reading(measure).values
    return stopped if limit is None or (least is not None and least < limit) else result


def _whole_result(scenarios: tuple[Scenario, Scenario | None], table: Table | None) -> Result:
    scenario, stopped_early = scenarios
    try:
        return _or_stopped_early(compute_single(scenario, Runner(table=table)), stopped_early, Runner())
    except NUMERICAL_FAULTS as error:
        return FailedResult(scenario, failure(error))


def _in_parts(sweep: Sweep, runner: Runner) -> SweepResult:
    measure = measure_of(sweep)

    def read(index: int, runner: Runner) -> Reading:
        point: Any = sweep.computed(sweep.values(index))
        runner.spend(100 * len(point.clusters) + 5 * len(getattr(point, "knots", ())))
        is_limit = isinstance(point, Asymptotics) and sweep.is_of_limits
        result = compute_limit(point, runner) if is_limit else compute_single(point, runner)
        result = result.detailed(measure.details, runner)
        return _or_stopped_early(result, sweep.stopped_early(sweep.values(index)), runner).reading(measure)

    scenario = sweep.scenario
    table = table_for(scenario, runner) if isinstance(scenario, OnTable) and scenario.dataset.is_own else None
    job = ReadingsJob(["sweep", scenario.to_dict()], "Sweeping", sweep.count, read, table)
    return SweepResult(sweep, [], runner.run(job).done)


def _whole(sweep: Sweep, runner: Runner) -> SweepResult:
    """Return the result of every point. One that the check of the measure has solved is not solved again."""
    solve = partial(_whole_result, table=runner.table)
    solved: dict[Scenario, Result] = {}
    check_measure(sweep, lambda point: solved.setdefault(point, solve((point, None))), runner.table)
    values = list(map(sweep.values, range(sweep.count)))
    points = [(sweep.computed(each), sweep.stopped_early(each)) for each in values]
    known = [solved.get(point) if solved else None for point, _ in points]
    rest = iter(list(runner.workers.map(solve, list(compress(points, (result is None for result in known))))))
    return SweepResult(sweep, list(map(Point, values, (result or next(rest) for result in known))))


def _check_on_table(sweep: Sweep, runner: Runner) -> None:
    """Refuse a sweep before any work if its table cannot be used, or if one of its `_SIZES` does not suit the table."""
    first: Any = sweep.first
    check_listing(sweep.scenario, fit_to(table_for(first, runner), first.dataset, first.seed))
    sized = [axis.key in _SIZES for axis in sweep.axes]
    if not any(sized):
        prepared(first, runner)
        return
    tried = [axis.values if is_size else axis.values[:1] for axis, is_size in zip(sweep.axes, sized, strict=True)]
    for values in product(*tried):
        point: Any = sweep.point(values)
        try:
            prepared(point, runner)
        except ScenarioError as error:
            where: list[Part] = []
            for axis, value in compress(zip(sweep.axes, values, strict=True), sized):
                where += [", ", Key(axis.key), " = ", f"{value:g}" if isinstance(value, float) else "None"]
            raise ScenarioError([AtPoint(where[1:], error)], "sweep") from None


def compute(scenario: Scenario, runner: Runner) -> Result:
    """Return the result of any scenario, with a sweep or without."""
    if not runner.in_parts:
        affordable(scenario)
    if not scenario.sweep:
        return compute_single(scenario, runner)
    if runner.in_parts:
        return _in_parts(sweep_of(scenario, runner.table), runner)
    if isinstance(scenario, OnTable):
        _check_on_table(Sweep(scenario), runner)
    return _whole(sweep_of(scenario, runner.table), runner)
