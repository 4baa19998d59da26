"""The library's entry."""

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any, overload

from lvqdash.jobs.executors import Workers
from lvqdash.jobs.runner import Runner
from lvqdash.scenario import read_scenario
from lvqdash.scenario.common import AnyResult, Scenario, Task
from lvqdash.scenario.data import OnTable
from lvqdash.scenario.files import load
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.reading import TableSource, load_table
from lvqdash.tables.table import Table
from lvqdash.tasks.result import Result
from lvqdash.tasks.sweep import compute

Source = Scenario | Mapping[str, Any] | str | os.PathLike[str]


def own_table(scenario: Scenario, source: TableSource | None) -> Table | None:
    """Return the user's own table, if one is given. It raises `ScenarioError` if the scenario cannot use one."""
    if source is None:
        return None
    if not isinstance(scenario, OnTable):
        raise ScenarioError(f"must be data or ranking to use a table, not {scenario.task}", "task")
    if scenario.dataset.name:
        raise ScenarioError("names other data; leave it out to use your own table", "dataset.name")
    return load_table(source)


@overload
def run(
    scenario: Task[AnyResult], executor: Executor | None = None, *, data: TableSource | None = None
) -> AnyResult: ...
@overload
def run(scenario: Source, executor: Executor | None = None, *, data: TableSource | None = None) -> Result: ...
def run(scenario: Source | Task[Any], executor: Executor | None = None, *, data: TableSource | None = None) -> Any:
    """Compute a scenario, and return its result.

    The result has the type of the task, such as `DynamicsResult`, or is a `SweepResult` if the scenario has a sweep. It
    raises `ScenarioError` if the scenario is invalid, or would take more than about an hour on one core.

    Args:
        scenario: A typed scenario such as `Dynamics(...)`, a dict with the same keys, the path of a file, or a share
            link.
        executor: An executor of threads or processes, which shares out a sweep's points or a simulation's runs. The
            result is the same without one.
        data: A table of your own for the tasks `data` and `ranking`. It is the path of a file, a pair (X, y) with
            the shapes [row, column] and [row], or X alone for rows without labels.
    """
    given = load(scenario).scenario if isinstance(scenario, (str, os.PathLike)) else read_scenario(scenario)
    return compute(given, Runner(Workers(executor), own_table(given, data)))
