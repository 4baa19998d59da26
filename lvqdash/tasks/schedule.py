"""The task `schedule`."""

from functools import partial
from typing import Any

from lvqdash.jobs.executors import Workers
from lvqdash.jobs.journal import Journal, JournalledJob
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.studies import ScheduleSearch
from lvqdash.solvers.online.schedules import KINDS, best_schedules, replay
from lvqdash.tasks import dynamics
from lvqdash.tasks.result import Record, Result
from lvqdash.theory.state import PARAMETER


def schedule_job(search: ScheduleSearch) -> JournalledJob:
    return JournalledJob(["schedule", search.to_dict()], partial(best_schedules, search=search))


def replays(search: ScheduleSearch, journal: Journal) -> dict[str, Dynamics]:
    """The schedules found so far, as scenarios."""
    return {
        kind: replay(search, *journal.read(kind).reshape(2, -1).tolist()) for kind in KINDS if kind in journal.outcome
    }


class ScheduleResult(Result):
    """`fixed`, `local` and `optimised` each hold the `error` at the end and a `scenario` that replays the schedule."""

    reported = KINDS
    scenario: ScheduleSearch

    def __init__(self, scenario: ScheduleSearch, journal: Journal) -> None:
        self.scenario = scenario
        self.runs = {kind: dynamics.run(each) for kind, each in replays(scenario, journal).items()}
        self.fixed, self.local, self.optimised = (
            Record(
                status=run.status, error=float(run.error[-1]), quantisation_error=float(run.quantisation_error[-1]),
                scenario=run.scenario.filled(),
            )
            for run in self.runs.values()
        )  # fmt: skip
        self.status = self.optimised.status

    @property
    def message(self) -> str | None:
        ending = self.runs["optimised"].message
        return ending and f"No schedule that was tried reaches the end. {ending}"

    def rows(self) -> list[dict[str, Any]]:
        key = str(self.scenario.rule.parameter_key)
        return [
            {"schedule": kind, key: value} | row
            for kind, run in self.runs.items()
            for value, row in zip(run.scenario.settings(run.times)[:, PARAMETER].tolist(), run.rows(), strict=True)
        ]


def run(scenario: ScheduleSearch, workers: Workers) -> ScheduleResult:
    return ScheduleResult(scenario, schedule_job(scenario).finish(workers.report))
