"""The task `asymptotics`."""

import math
from functools import partial
from typing import Any

from lvqdash.jobs.journal import Journal, JournalledJob, Outcome, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.scenario.asymptotics import Asymptotics
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.solvers.online.asymptotics import Limit, find_limit
from lvqdash.solvers.online.stationary import critical_rate, critical_window
from lvqdash.solvers.online.stepwise import reported_run
from lvqdash.status import Status
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.result import Measure, Reading, Result, cells, plain

_BEHAVIOURS = {Status.OK: "stationary", Status.DIVERGED: "divergent"}


class AsymptoticsResult(Result):
    """`error` is the limit of the generalisation error; the true one lies within `uncertainty` of it."""

    reported = ("behaviour", "error", "uncertainty", "quantisation_error", "delta_q", "critical_delta", "critical_eta")
    scenario: Asymptotics
    critical_delta: float | None = None
    critical_eta: float | None = None

    def __init__(self, scenario: Asymptotics, journal: Journal) -> None:
        found = journal.read("limit")
        self.scenario, self.trajectory, self.complete = scenario, reported_run(journal, scenario), found is not None
        numbers, self.ending, self._reason = found or Outcome([math.nan] * 4, Status.UNDECIDED)
        limit = Limit(*map(float, numbers))
        self.error, self.uncertainty = limit.error, limit.uncertainty
        self.quantisation_error: float | None = plain(limit.quantisation_error)
        self.delta_q: float | None = plain(limit.delta_q)

    @property
    def behaviour(self) -> str:
        return _BEHAVIOURS.get(self.ending, self.ending.value)

    @property
    def message(self) -> str | None:
        return self._reason or None

    @property
    def run(self) -> DynamicsResult:
        """The run that was followed, over all its decades."""
        return DynamicsResult(self.scenario.as_task(Dynamics, {"alpha_max": 1}), self.trajectory)

    def rows(self) -> list[dict[str, Any]]:
        return [cells(**{name: getattr(self, name) for name in self.reported})]

    def reading(self, measure: Measure) -> Reading:
        return Reading(self.ending, (None if self.ending == Status.UNDECIDED else getattr(self, measure.loss),))


def compute_limit(scenario: Asymptotics, runner: Runner) -> AsymptoticsResult:
    """Without the critical values, which can cost more than the limit."""
    find = partial(find_limit, learner=scenario)
    job = JournalledJob(["limit", scenario.to_dict()], "Following the run", find, quick=scenario.seconds < 0.2)
    return AsymptoticsResult(scenario, runner.run(job))


def compute(scenario: Asymptotics, runner: Runner) -> AsymptoticsResult:
    def find(replay: Replay) -> None:
        replay.report(critical=[critical_window(scenario), critical_rate(replay, scenario)])

    result = compute_limit(scenario, runner)
    job = JournalledJob(["critical", scenario.to_dict()], "Finding critical values", find, quick=scenario.seconds < 0.2)
    if critical := runner.run(job).read("critical"):
        result.critical_delta, result.critical_eta = plain(critical.numbers.tolist())
    return result
