"""The library's entry."""

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any, overload

from lvqdash.jobs.executors import Workers
from lvqdash.jobs.runner import Runner
from lvqdash.scenario import read_scenario
from lvqdash.scenario.asymptotics import Asymptotics
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data, OnTable, Ranking
from lvqdash.scenario.dynamics import Comparison, Dynamics
from lvqdash.scenario.equilibrium import Branches, Equilibrium, Landscape, Langevin, Profile, Transitions
from lvqdash.scenario.files import load
from lvqdash.scenario.rule_search import RuleSearch
from lvqdash.scenario.schedule import ScheduleSearch
from lvqdash.scenario.simulation import Sample, Simulation
from lvqdash.scenario.training_set import Batch, TrainingSet
from lvqdash.scenario.walkthrough import Walkthrough
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.reading import TableSource, load_table
from lvqdash.tables.table import Table
from lvqdash.tasks.asymptotics import AsymptoticsResult
from lvqdash.tasks.batch import BatchResult
from lvqdash.tasks.branches import BranchesResult
from lvqdash.tasks.comparison import ComparisonResult
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.tasks.landscape import LandscapeResult
from lvqdash.tasks.langevin import LangevinResult
from lvqdash.tasks.profile import ProfileResult
from lvqdash.tasks.ranking import RankingResult
from lvqdash.tasks.result import Result
from lvqdash.tasks.rule_search import RuleSearchResult
from lvqdash.tasks.sample import SampleResult
from lvqdash.tasks.schedule import ScheduleResult
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.sweep import compute
from lvqdash.tasks.training_set import TrainingSetResult
from lvqdash.tasks.transitions import TransitionsResult
from lvqdash.tasks.walkthrough import WalkthroughResult

Source = Scenario | Mapping[str, Any] | str | os.PathLike[str]


def own_table(scenario: Scenario, source: TableSource | None) -> Table | None:
    if source is None:
        return None
    if not isinstance(scenario, OnTable):
        raise ScenarioError(f"must be data or ranking to use a table, not {scenario.task}", "task")
    if scenario.dataset.name:
        raise ScenarioError("names a built-in table; leave it out to use your own", "dataset.name")
    return load_table(source)


@overload
def run(scenario: Dynamics, executor: Executor | None = None) -> DynamicsResult: ...
@overload
def run(scenario: Simulation, executor: Executor | None = None) -> SimulationResult: ...
@overload
def run(scenario: Asymptotics, executor: Executor | None = None) -> AsymptoticsResult: ...
@overload
def run(scenario: ScheduleSearch, executor: Executor | None = None) -> ScheduleResult: ...
@overload
def run(scenario: RuleSearch, executor: Executor | None = None) -> RuleSearchResult: ...
@overload
def run(scenario: Comparison, executor: Executor | None = None) -> ComparisonResult: ...
@overload
def run(scenario: Sample, executor: Executor | None = None) -> SampleResult: ...
@overload
def run(scenario: Walkthrough, executor: Executor | None = None) -> WalkthroughResult: ...
@overload
def run(scenario: Equilibrium, executor: Executor | None = None) -> EquilibriumResult: ...
@overload
def run(scenario: Landscape, executor: Executor | None = None) -> LandscapeResult: ...
@overload
def run(scenario: Profile, executor: Executor | None = None) -> ProfileResult: ...
@overload
def run(scenario: Branches, executor: Executor | None = None) -> BranchesResult: ...
@overload
def run(scenario: Transitions, executor: Executor | None = None) -> TransitionsResult: ...
@overload
def run(scenario: Langevin, executor: Executor | None = None) -> LangevinResult: ...
@overload
def run(scenario: TrainingSet, executor: Executor | None = None) -> TrainingSetResult: ...
@overload
def run(scenario: Batch, executor: Executor | None = None) -> BatchResult: ...
@overload
def run(scenario: Data, executor: Executor | None = None, *, data: TableSource | None = None) -> DataResult: ...
@overload
def run(scenario: Ranking, executor: Executor | None = None, *, data: TableSource | None = None) -> RankingResult: ...
@overload
def run(scenario: Source, executor: Executor | None = None, *, data: TableSource | None = None) -> Result: ...
def run(scenario: Source, executor: Executor | None = None, *, data: TableSource | None = None) -> Result:
    """Compute a scenario: a typed one, a dict, the path of a file, or a share link. Raises `ScenarioError`.

    The result has the type of the task, or is a `SweepResult` if the scenario has a sweep.
    An `executor` shares out a sweep's points or a simulation's runs, and leaves the result as it is.
    `data` is a table of your own for the tasks `data` and `ranking`: a pair (X, y), or the path of a file.
    """
    given = load(scenario).scenario if isinstance(scenario, (str, os.PathLike)) else read_scenario(scenario)
    return compute(given, Runner(Workers(executor), own_table(given, data)))
