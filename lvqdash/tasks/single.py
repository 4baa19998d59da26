"""Which module computes a scenario that has no sweep."""

from collections.abc import Callable
from typing import Any

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.common import Scenario
from lvqdash.tasks import (
    asymptotics,
    batch,
    branches,
    comparison,
    data,
    dynamics,
    equilibrium,
    landscape,
    langevin,
    profile,
    ranking,
    rule_search,
    sample,
    schedule,
    simulation,
    training_set,
    transitions,
    walkthrough,
)
from lvqdash.tasks.result import Result

_TASKS: dict[str, Callable[[Any, Runner], Result]] = {
    "dynamics": dynamics.compute,
    "simulation": simulation.compute,
    "asymptotics": asymptotics.compute,
    "schedule": schedule.compute,
    "rule_search": rule_search.compute,
    "comparison": comparison.compute,
    "sample": sample.compute,
    "walkthrough": walkthrough.compute,
    "equilibrium": equilibrium.compute,
    "landscape": landscape.compute,
    "profile": profile.compute,
    "branches": branches.compute,
    "transitions": transitions.compute,
    "langevin": langevin.compute,
    "training_set": training_set.compute,
    "batch": batch.compute,
    "data": data.compute,
    "ranking": ranking.compute,
}


def compute_single(scenario: Scenario, runner: Runner) -> Result:
    return _TASKS[scenario.task](scenario, runner)
