"""What the tasks on a table share."""

from collections.abc import Callable
from typing import Any

from lvqdash.jobs.journal import JournalledJob, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.prices.limit import check_training
from lvqdash.scenario.data import OnTable, Trainee
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.built_in import built_in_table
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import Fit, fit_to
from lvqdash.tables.table import Table
from lvqdash.tasks.result import Result


class TableResult(Result):
    """The result of a task on a table."""

    label: str
    """The name of the column that the labels were taken from."""
    model_fits: bool | None
    """Whether the theory describes the training rows; None where that cannot be told."""

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"model_fits": self.model_fits}


def table_for(dataset: Dataset, own: Table | None) -> Table:
    if dataset.name:
        return built_in_table(dataset.name)
    if own is None:
        ways = "give yours with --data TABLE or as data=(X, y), or name a built-in one: digits, breast_cancer or wine"
        raise ScenarioError(f"there is no table; {ways}", "dataset")
    return own


def prepared(scenario: OnTable, runner: Runner) -> tuple[Table, Fit, Trainee]:
    table = table_for(scenario.dataset, runner.table)
    fit = fit_to(table, scenario.dataset, scenario.seed)
    learner = scenario.learner(fit, Trainee, rule=scenario.rule.to_dict())
    check_training(scenario, fit, len(learner.labels))
    return table, fit, learner


def job_on(scenario: OnTable, table: Table, label: str, function: Callable[[Replay], object]) -> JournalledJob:
    job = JournalledJob([scenario.to_dict(), table.digest], label, function)
    job.private = scenario.dataset.name is None
    return job
