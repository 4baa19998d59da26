"""The parts that the tasks on a table share."""

from collections.abc import Callable
from typing import Any

from lvqdash.jobs.journal import JournalledJob, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.prices.limit import check_training
from lvqdash.scenario.data import OnTable, Trainee
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.built_in import built_in_table
from lvqdash.tables.fit import Fit, fit_to
from lvqdash.tables.table import Table
from lvqdash.tasks.result import Result


class TableResult(Result):
    """The result of a task on a table."""

    label: str
    """The name of the column that the labels were taken from."""
    model_fits: bool | None
    """It is true if the theory describes the training rows, and None if that cannot be told."""

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON, which has `model_fits` even if that is null."""
        return super().to_dict() | {"model_fits": self.model_fits}


def prepared(scenario: OnTable, runner: Runner) -> tuple[Table, Fit, Trainee]:
    """Return the scenario's table, the clusters fitted to it, and the scenario's learner on those clusters.

    It raises `ScenarioError` if there is no table, if the learner does not suit it, or if training would take too long.
    """
    table = built_in_table(scenario.dataset.name) if scenario.dataset.name else runner.table
    if table is None:
        ways = "give yours with --data TABLE or as data=(X, y), or name a built-in one: digits, breast_cancer or wine"
        raise ScenarioError(f"there is no table; {ways}", "dataset")
    fit = fit_to(table, scenario.dataset, scenario.seed)
    learner = scenario.learner(fit, Trainee, rule=scenario.rule.to_dict())
    check_training(scenario, fit, len(learner.labels))
    return table, fit, learner


class TableJob(JournalledJob):
    """A job that trains on a table. On a user's own table it is `private`, and so is never cached."""

    def __init__(self, scenario: OnTable, table: Table, label: str, function: Callable[[Replay], object]) -> None:
        super().__init__([scenario.to_dict(), table.digest], label, function)
        self.private = scenario.dataset.name is None
