"""The task `simulation`."""

from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats, Ints
from lvqdash.prices.limit import whole_estimate
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.simulation import Simulation
from lvqdash.solvers.online.runs import RunAverages, SimulatedRuns
from lvqdash.solvers.online.stored_runs import StoredRuns
from lvqdash.status import Status
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult, reading_in_time, rows_in_time
from lvqdash.tasks.result import MeanResult, Measure, Reading
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.state import pack

_MEASURES = ("error", "class_error", "quantisation_error", "R", "Q", "train_error", "train_quantisation_error")


def spaced(times: Floats, count: int, log: bool = False) -> Ints:
    """The indices of some times that are evenly spread along an axis."""
    places = np.log(times + times[times > 0].min(initial=1)) if log else times
    wanted = np.linspace(places[0], places[-1], count + 1)[1:]
    return np.unique(np.abs(places - wanted[:, None]).argmin(axis=1))


class SimulationResult(MeanResult):
    """Means over the runs, and standard deviations under the same names with `_std`."""

    reported = (
        "stopped_at",
        "time_unit",
        "times",
        "classes",
        *(name + end for name in _MEASURES for end in ("", "_std")),
    )
    made_of = ("theory",)
    scenario: Simulation
    time_unit = "alpha"

    def __init__(self, job: SimulatedRuns, averages: RunAverages, theory: DynamicsResult | None) -> None:
        self.scenario, self.runs, self._job, self._tally = job.scenario, averages.runs, job, averages
        self.theory: Any = theory
        """The same scenario's `DynamicsResult`; None for a rule that is a function."""
        self.times, self.classes = job.times[: len(averages.mean)], job.scenario.classes
        self.stopped_at: float | None = None
        self.complete = job.is_done(averages)
        if averages.runs and len(self.times) < len(job.times):
            self.status, self.stopped_at = Status.DIVERGED, float(self.times[-1]) if len(self.times) else 0.0
        mean = job.named(np.array(averages.mean))
        spread = job.named(np.sqrt(np.maximum(averages.squares, 0) / max(averages.runs - 1, 1)))
        self.R, self.Q, self.error, self.R_std, self.Q_std, self.error_std = (
            table[name] for table in (mean, spread) for name in ("R", "Q", "error")
        )
        self.class_error, self.class_error_std = mean["class_error"], spread["class_error"]
        self.quantisation_error, self.quantisation_error_std = mean["quantisation_error"], spread["quantisation_error"]
        self.train_error, self.train_quantisation_error, self.train_error_std, self.train_quantisation_error_std = (
            table.get(name) for table in (mean, spread) for name in ("train_error", "train_quantisation_error")
        )
        """On the stored set, if there is one."""

    @property
    def message(self) -> str | None:
        if self.stopped_at is None:
            return None
        missed = self._job.times[len(self.times)]
        return f"The simulated prototypes diverge between α = {self.stopped_at:.3g} and {missed:.4g}."

    @cached_property
    def singles(self) -> list[dict[str, Floats]]:
        """The first few runs."""
        return [self._job.named(np.array(table[: len(self.times)])) for table in self._tally.singles]

    @cached_property
    def mean_run(self) -> DynamicsResult:
        """The means as one run, to be drawn where there is no theory."""
        states = pack(self.R, self.Q)
        errors = self.scenario.errors(self.times, states)
        measured = np.column_stack(errors._replace(error=self.error, quantisation_error=self.quantisation_error))
        run = Trajectory(self.times, states, self.status, self.stopped_at, errors=measured)
        return DynamicsResult(self.scenario, run)

    @property
    def early_stop(self) -> tuple[float, float] | None:
        """The time of the least mean error and that error, if the end is worse by two standard errors."""
        mean, spread = (getattr(self, self.scenario.loss + end) for end in ("", "_std"))
        if not len(mean) or mean[-1] - mean.min() <= 2 * spread[-1] / self.runs**0.5 or self.runs < 2:
            return None
        return float(self.times[mean.argmin()]), float(mean.min())

    def spaced(self, count: int, log: bool = False) -> Ints:
        return spaced(self.times, count, log)

    def rows(self) -> list[dict[str, Any]]:
        return rows_in_time(self, self.reported[4:])

    def reading(self, measure: Measure) -> Reading:
        return reading_in_time(self, measure)


def compute(scenario: Simulation, runner: Runner) -> SimulationResult:
    runs = StoredRuns if scenario.stored else SimulatedRuns
    if not scenario.rule.has_theory:
        job = runs(scenario, 0 * scenario.start[0], 0 * scenario.start[1])
        return SimulationResult(job, runner.run(job), None)
    # Given `points`, the theory keeps its own finer grid.
    theory = dynamics.compute(scenario.as_task(Dynamics) if scenario.points else scenario, runner)
    job = runs(scenario, *((theory.R[-1], theory.Q[-1]) if len(theory.times) else scenario.start))
    # A short single run follows a slider at once.
    job.quick = scenario.runs == 1 and 1e6 * whole_estimate(scenario).seconds < PART
    return SimulationResult(job, runner.run(job) if theory.complete else job.begin(), theory)
