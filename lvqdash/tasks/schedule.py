"""The task `schedule`, and the result that it shares with the task `rule_search`."""

from functools import partial
from typing import Any

from lvqdash.jobs.journal import JournalledJob
from lvqdash.jobs.runner import Idle, Runner
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.searches import ScheduleSearch
from lvqdash.solvers.online.schedules import KINDS, best_schedules, scheduled
from lvqdash.status import Status
from lvqdash.tasks import dynamics
from lvqdash.tasks.columns import Offer
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.result import Record, Result


class FoundRun(Record):
    """The end of a run that a search has found."""

    status: Status
    error: float
    quantisation_error: float
    scenario: dict[str, Any]
    """A scenario of the task `dynamics` that replays the run."""


class SearchResult(Result):
    """The result of a search. Each of its `reported` names is a `FoundRun`, or None until the search has found it."""

    made_of = ("runs",)
    measured_row_words = "the end of the best run"
    optimised: FoundRun

    def __init__(self, scenario: Scenario, runs: dict[str, DynamicsResult], searched: bool) -> None:
        self.scenario, self.runs = scenario, runs
        self.complete = searched and all(run.complete for run in runs.values())
        for name in self.reported:
            setattr(self, name, _summary(runs[name]) if name in runs else None)
        self.status = self.optimised.status if self.complete else Status.OK

    def number(self, name: str, time: float | None = None) -> float | None:
        """Return a number of the best run found, at its end."""
        return self.runs["optimised"].number(name) if "optimised" in self.runs else None

    def offer(self) -> Offer:
        return self.runs["optimised"].offer()


def _summary(run: DynamicsResult) -> FoundRun:
    errors = {"error": float(run.error[-1]), "quantisation_error": float(run.quantisation_error[-1])}
    return FoundRun(status=run.status, **errors, scenario=run.scenario.filled())


class ScheduleResult(SearchResult):
    """Three schedules of the learning rate or of the rule's parameter, each chosen for a low error.

    Attributes:
        fixed: The run with the best constant value. It has its `status`, its last `error` and `quantisation_error`, and
            a `scenario` that replays it, as a dict.
        local: The run with the value that lowers the error fastest at each moment, in the same form.
        optimised: The run with the least error at the end that was found, in the same form.
        runs: A dict with the `DynamicsResult` of each of those three, by its name.
    """

    reported = KINDS
    scenario: ScheduleSearch
    fixed: FoundRun
    local: FoundRun

    @property
    def message(self) -> str | None:
        if self.status != Status.OK:
            return f"No schedule that was tried reaches the end. {self.runs['optimised'].message}"
        doubt = self.runs["optimised"].doubt if self.complete else ""
        return doubt or None

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each time of each schedule, with the value that the schedule has then."""
        key, column = self.scenario.searched_key, self.scenario.column
        return [
            {"schedule": kind, key: value} | row
            for kind, run in self.runs.items()
            for value, row in zip(run.settings[:, column].tolist(), run.rows(), strict=True)
        ]

    def number(self, name: str, time: float | None = None) -> float | None:
        if name == self.scenario.searched_key and self.complete and self.status == Status.OK:
            return float(self.runs["optimised"].settings[-1, self.scenario.column])
        return super().number(name)

    def offer(self) -> Offer:
        """Add the setting that is searched. Before any run is found, one without any work tells the other names."""
        run = self.runs.get("optimised") or dynamics.compute(self.scenario.as_task(Dynamics), Idle())
        offer = run.offer()
        return offer._replace(numbers=[self.scenario.searched_key, *offer.numbers], others={"schedule", *offer.others})


def compute(scenario: ScheduleSearch, runner: Runner) -> ScheduleResult:
    """Search for the schedules, as far as the runner allows, and solve the curve of each that has been found."""
    job = JournalledJob(["schedule", scenario.to_dict()], "Searching", partial(best_schedules, search=scenario))
    journal = runner.run(job)
    runs = {
        kind: dynamics.compute(scheduled(scenario, *found.numbers.reshape(2, -1).tolist()), runner)
        for kind in KINDS
        if (found := journal.read(kind))
    }
    return ScheduleResult(scenario, runs, job.is_done(journal))
