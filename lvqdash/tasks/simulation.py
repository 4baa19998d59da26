"""The task `simulation`: on-line training that is really carried out, in N dimensions."""

from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats, Ints
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.simulation import Simulation
from lvqdash.solvers.online.runs import SINGLES, RunAverages, SimulatedRuns
from lvqdash.solvers.online.stored_runs import StoredRuns
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.in_time import RunRecord, TalliedResult, run_record
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.state import pack

_MEASURES = (
    "error",
    "class_error",
    "quantisation_error",
    "R",
    "Q",
    "train_error",
    "train_quantisation_error",
    "relevances",
)


def spaced(times: Floats, count: int, log: bool = False) -> Ints:
    """Return the indices of up to `count` times that are evenly spread along a linear or logarithmic axis."""
    places = np.log(times + times[times > 0].min(initial=1)) if log else times
    wanted = np.linspace(places[0], places[-1], count + 1)[1:]
    return np.unique(np.abs(places - wanted[:, None]).argmin(axis=1))


def _as_one_group(run: Any) -> Any:
    """Return a single run on round clusters with the further fields that a run with groups of features has."""
    fields = {name: run[name] for name in run.dtype.names}
    fields |= {"group_R": run["R"][:, None], "group_Q": run["Q"][:, None], "relevances": np.ones((len(run), 1))}
    widened = np.empty(len(run), [(name, float, values.shape[1:]) for name, values in fields.items()])
    for name, values in fields.items():
        widened[name] = values
    return widened


class SimulationResult(TalliedResult):
    """The means over simulated runs. Prototypes that are interchangeable are matched before they are averaged.

    Attributes:
        times: The times α, in examples per dimension, with the shape [time]. They end where a run diverges.
        time_unit: It is always "alpha".
        stopped_at: The last of the times if a run diverges after it, or else None.
        R: The overlaps w_S·B_σ, with the shape [time, prototype, cluster].
        Q: The overlaps w_S·w_T, with the shape [time, prototype, prototype].
        group_R, group_Q: The parts of R and Q in each group of features, with a further axis: [time, group, …].
        relevances: The weight λ of each group in the distance, with the shape [time, group]. It is None if the scenario
            has neither `features` nor a `metric_rate`.
        error: The probability that a new example is misclassified, with the shape [time].
        classes: The labels of the classes.
        class_error: The error among the examples of each class, with the shape [time, class].
        quantisation_error: The mean ⟨min_S d_S − ξ²⟩/2 over new examples, with the shape [time].
        train_error, train_quantisation_error: The two errors on the stored set, with the shape [time], or None if there
            is none.
        R_std, Q_std, error_std, class_error_std, quantisation_error_std, train_error_std, train_quantisation_error_std:
            The standard deviations of those over the runs, in the same shapes.
        group_R_std, relevances_std: The same for `group_R` and `relevances`.
        runs: The number of runs that have been made.
        each_run: If the scenario's `each_run` is true, a list with a record for each run, and else None. A record's
            keys are attributes too. It has the run's own `status`, `stopped_at` and `times`, which go on where another
            run has diverged, and its own value of each mean above, such as `error` and `R`. Its `plateau_length` is the
            time at which two like prototypes part by a fifth of ℓ in some R, and by more than chance. That does not
            depend on which times are reported, and is None if none part. `rows_of_runs()` gives the list as a table.
        theory: The `DynamicsResult` of the same settings, or None for a rule that is a function.
    """

    series = tuple(name + end for name in _MEASURES for end in ("", "_std"))
    reported = ("stopped_at", "time_unit", "times", "classes", *series, "each_run")
    scenario: Simulation

    def __init__(self, job: SimulatedRuns, averages: RunAverages, theory: DynamicsResult | None) -> None:
        self._job, self._averages = job, averages
        self.scenario, self.classes = job.scenario, job.scenario.classes
        self.theory: Any = theory
        self.complete = job.is_done(averages)
        found = self._read_tally(averages.tally, job.layout, job.times)
        self.R, self.R_std = found["R"]
        self.Q, self.Q_std = found["Q"]
        self.group_R, self.group_R_std = found.get("group_R", (self.R[:, None], self.R_std[:, None]))
        self.group_Q = found["group_Q"][0] if "group_Q" in found else self.Q[:, None]
        self.error, self.error_std = found["error"]
        self.class_error, self.class_error_std = found["class_error"]
        self.quantisation_error, self.quantisation_error_std = found["quantisation_error"]
        absent, ones = (None, None), np.ones((len(self.times), 1))
        has_relevances = self.scenario.features or self.scenario.metric_rate
        self.relevances, self.relevances_std = found.get("relevances", (ones, 0 * ones) if has_relevances else absent)
        self.train_error, self.train_error_std = found.get("train_error", absent)
        self.train_quantisation_error, self.train_quantisation_error_std = found.get("train_quantisation_error", absent)
        if self.scenario.each_run:
            self.each_run = list(map(self._record, averages.singles, averages.plateau_lengths))

    def _record(self, measured: Floats, plateau_length: float | None) -> RunRecord:
        run = self._with_groups(self._job.layout.rows(measured))
        curves = {
            name: None if getattr(self, name) is None else run[name].copy()
            for name in (*_MEASURES, "group_R", "group_Q")
        }
        return run_record(self._job.times, len(run), plateau_length=plateau_length, **curves)

    def _with_groups(self, run: Any) -> Any:
        return _as_one_group(run) if self.scenario.mixture.is_round else run

    @property
    def message(self) -> str | None:
        if self.stopped_at is None:
            return None
        missed = self._job.times[len(self.times)]
        return f"The simulated prototypes diverge between α = {self.stopped_at:.3g} and {missed:.4g}."

    @cached_property
    def singles(self) -> list[Any]:
        """Return the first few runs. Each is an array in which `run["R"]` is its R, and so for the other means.

        It has `group_R`, `group_Q` and `relevances` for round clusters too.
        """
        runs = map(self._job.layout.rows, self._averages.singles[:SINGLES])
        return [self._with_groups(run[: len(self.times)]) for run in runs]

    @cached_property
    def mean_run(self) -> DynamicsResult:
        """Return the means as one run, to be drawn where there is no theory."""
        states = pack(self.group_R, self.group_Q, self.relevances)
        errors = self.scenario.errors(self.times, states)
        measured = np.column_stack(errors._replace(error=self.error, quantisation_error=self.quantisation_error))
        run = Trajectory(self.times, states, self.status, self.stopped_at, errors=measured)
        return DynamicsResult(self.scenario, run)

    @property
    def early_stop(self) -> tuple[float, float] | None:
        """Return the time of the least mean error and that error, if the end is worse by two standard errors."""
        mean, spread = (getattr(self, self.scenario.loss + end) for end in ("", "_std"))
        if not len(mean) or mean[-1] - mean.min() <= 2 * spread[-1] / self.runs**0.5 or self.runs < 2:
            return None
        return float(self.times[mean.argmin()]), float(mean.min())

    def spaced(self, count: int, log: bool = False) -> Ints:
        """Return the indices of up to `count` of the `times`, evenly spread along an axis."""
        return spaced(self.times, count, log)


def compute(scenario: Simulation, runner: Runner) -> SimulationResult:
    """Solve the theory if the rule has one, and then train the runs, as far as the runner allows."""
    runs = StoredRuns if scenario.stored else SimulatedRuns
    if not scenario.rule.has_theory:
        job = runs(scenario, 0 * scenario.start[0], 0 * scenario.start[1])
        return SimulationResult(job, runner.run(job), None)
    # Given `points`, the theory keeps its own finer grid.
    theory = dynamics.compute(scenario.as_task(Dynamics) if scenario.points else scenario, runner)
    job = runs(scenario, *((theory.R[-1], theory.Q[-1]) if len(theory.times) else scenario.start))
    return SimulationResult(job, runner.run(job) if theory.complete else job.begin(), theory)
