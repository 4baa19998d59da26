"""From a scenario to its result."""

from collections.abc import Callable, Mapping
from typing import Any

from lvqdash.scenario import read_scenario
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.sweeps import sweep_point, sweep_values
from lvqdash.tasks import dynamics
from lvqdash.tasks.result import Result
from lvqdash.tasks.sweep import Point, SweepResult

_RUNNERS: dict[str, Callable[[Any], Result]] = {"dynamics": dynamics.run}


def run(scenario: Scenario | Mapping[str, Any]) -> Any:
    """Compute a scenario, given as a dict or typed. Raises `ScenarioError` if it is not valid."""
    typed = read_scenario(scenario)
    runner = _RUNNERS[typed.task]
    if not typed.sweep:
        return runner(typed)
    points = [(values, sweep_point(typed, values)) for values in sweep_values(typed)]
    return SweepResult(typed, [Point(values, runner(point)) for values, point in points])
