"""The task `schedule`."""

from functools import partial
from typing import Any

from lvqdash.jobs.journal import JournalledJob
from lvqdash.jobs.runner import Runner
from lvqdash.scenario.schedule import ScheduleSearch
from lvqdash.solvers.online.schedules import KINDS, best_schedules, scheduled
from lvqdash.status import Status
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.result import Measure, Reading, Record, Result


class FoundRun(Record):
    status: Status
    error: float
    quantisation_error: float
    scenario: dict[str, Any]
    """Replays the run."""


def summary(run: DynamicsResult | None) -> Any:
    return run and FoundRun(
        status=run.status,
        error=float(run.error[-1]),
        quantisation_error=float(run.quantisation_error[-1]),
        scenario=run.scenario.filled(),
    )


class ScheduleResult(Result):
    """`runs` has the learning curve of each of `fixed`, `local` and `optimised`."""

    reported = KINDS
    made_of = ("runs",)
    scenario: ScheduleSearch
    fixed: FoundRun
    local: FoundRun
    optimised: FoundRun

    def __init__(self, scenario: ScheduleSearch, runs: dict[str, DynamicsResult], searched: bool) -> None:
        self.scenario, self.runs = scenario, runs
        self.complete = searched and all(run.complete for run in runs.values())
        self.fixed, self.local, self.optimised = (summary(runs.get(kind)) for kind in KINDS)
        self.status = self.optimised.status if self.complete else Status.OK

    @property
    def message(self) -> str | None:
        if self.status == Status.OK:
            return (self.complete and self.runs["optimised"].doubt) or None
        return f"No schedule that was tried reaches the end. {self.runs['optimised'].message}"

    def rows(self) -> list[dict[str, Any]]:
        key, column = self.scenario.searched_key, self.scenario.column
        return [
            {"schedule": kind, key: value} | row
            for kind, run in self.runs.items()
            for value, row in zip(run.settings[:, column].tolist(), run.rows(), strict=True)
        ]

    def reading(self, measure: Measure) -> Reading:
        return Reading(self.status, (self.optimised[measure.loss] if self.status == Status.OK else None,))


def compute(scenario: ScheduleSearch, runner: Runner) -> ScheduleResult:
    job = JournalledJob(["schedule", scenario.to_dict()], "Searching", partial(best_schedules, search=scenario))
    journal = runner.run(job)
    runs = {
        kind: dynamics.compute(scheduled(scenario, *found.numbers.reshape(2, -1).tolist()), runner)
        for kind in KINDS
        if (found := journal.read(kind))
    }
    return ScheduleResult(scenario, runs, job.is_done(journal))
