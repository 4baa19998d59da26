"""The parts that the tasks on a table share."""

from collections.abc import Callable
from typing import Any

from lvqdash.jobs.journal import JournalledJob, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.prices.limit import MOST_SECONDS, check_seconds, training_estimate
from lvqdash.prices.listing import check_listing
from lvqdash.scenario.data import OnTable
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.data.clusters import table_of_clusters
from lvqdash.solvers.data.setup import AnyOnTable, Setup
from lvqdash.tables.built_in import named_table
from lvqdash.tables.fit import fit_to
from lvqdash.tables.table import Table
from lvqdash.tasks.result import Result
from lvqdash.threads import on_one_thread


class TableResult(Result):
    """The result of a task on a table."""

    label: str | None
    """The name of the column that the labels were taken from, or None for rows without labels."""
    model_fits: bool | None
    """It is true if the theory describes the training rows, and None if that cannot be told."""

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON, which has `model_fits` even if that is null."""
        return super().to_dict() | {"model_fits": self.model_fits}


def table_for(scenario: OnTable, runner: Runner) -> Table:
    """Return the table that a scenario names, or else the user's own. It raises `ScenarioError` if there is none."""
    if scenario.is_on_clusters:
        return table_of_clusters(scenario)
    if scenario.dataset.name:
        return named_table(scenario.dataset, scenario.seed)
    if runner.table is None:
        ways = "give yours with --data TABLE or as data=(X, y), or name a built-in one, such as digits, iris or moons"
        raise ScenarioError(f"there is no table; {ways}", "dataset")
    return runner.table


def prepared(scenario: AnyOnTable, runner: Runner) -> tuple[Table, Setup[AnyOnTable]]:
    """Return the scenario's table, and the scenario put on it.

    It raises `ScenarioError` if there is no table, if the learner does not suit it, or if training would take too long.
    """
    table = table_for(scenario, runner)
    setup = Setup(scenario, fit_to(table, scenario.dataset, scenario.seed))
    if not runner.in_parts:
        check_listing(scenario, setup.fit)
        check_seconds(training_estimate(scenario, setup.fit, setup.K), MOST_SECONDS)
    return table, setup


class TableJob(JournalledJob):
    """A job that trains on a table. On a user's own table it is `private`, and so is never cached."""

    def __init__(
        self, scenario: OnTable, table: Table, label: str, function: Callable[[Replay], object], quick: bool = False
    ) -> None:
        # The products of a learned matrix are just large enough for BLAS to share them out, at a loss.
        function = on_one_thread()(function) if scenario.metric_rate else function
        super().__init__([label, scenario.to_dict(), table.digest], label, function, quick)
        self.private = scenario.dataset.name is None
