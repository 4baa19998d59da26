"""From a scenario to its result."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from typing import Any

from lvqdash.jobs.executors import Workers
from lvqdash.scenario import read_scenario
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.simulation import MOST_SECONDS, check_work
from lvqdash.scenario.sweeps import sweep_point, sweep_values
from lvqdash.tasks import asymptotics, dynamics, schedule, simulation
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.tasks.result import Result
from lvqdash.tasks.sweep import NUMERICAL_FAULTS, Gap, Point, SweepResult

_RUNNERS: dict[str, Callable[[Any, Workers], Result]] = {
    "dynamics": lambda scenario, _: dynamics.run(scenario),
    "simulation": simulation.run,
    "asymptotics": asymptotics.run,
    "schedule": schedule.run,
    "equilibrium": EquilibriumResult,
}


def _alone(scenario: Scenario) -> Result:
    try:
        return _RUNNERS[scenario.task](scenario, Workers())
    except NUMERICAL_FAULTS as error:
        return Gap(scenario, f"This point could not be computed: {error}")


def compute(scenario: Scenario, workers: Workers) -> Result:
    if not scenario.sweep:
        return _RUNNERS[scenario.task](scenario, workers)
    values = sweep_values(scenario)
    points = [sweep_point(scenario, each) for each in values]
    check_work(sum(getattr(point, "seconds", 0) for point in points), MOST_SECONDS, "sweep", "use fewer points or runs")
    return SweepResult(scenario, list(map(Point, values, list(workers.map(_alone, points)))))


def run(scenario: Scenario | Mapping[str, Any], executor: Executor | None = None) -> Any:
    """Compute a scenario, given as a dict or typed. Raises `ScenarioError` if it is not valid.

    An `executor` shares out a sweep's points or a simulation's runs, and leaves the result as it is.
    """
    return compute(read_scenario(scenario), Workers(executor))
