"""Scenarios: typed, frozen and validated input."""

from collections.abc import Mapping

from lvqdash.scenario.asymptotics import Asymptotics
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data, Ranking
from lvqdash.scenario.dynamics import Comparison, Dynamics
from lvqdash.scenario.equilibrium import Branches, Equilibrium, Landscape, Langevin, Profile, Transitions
from lvqdash.scenario.rule_search import RuleSearch
from lvqdash.scenario.schedule import ScheduleSearch
from lvqdash.scenario.simulation import Sample, Simulation
from lvqdash.scenario.training_set import Batch, TrainingSet
from lvqdash.scenario.walkthrough import Walkthrough
from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.schema.values import choose

TASKS: dict[str, type[Scenario]] = {
    model.model_fields["task"].default: model
    for model in (
        Dynamics, Simulation, Asymptotics, ScheduleSearch, RuleSearch, Comparison, Sample, Walkthrough,
        Equilibrium, Landscape, Profile, Branches, Transitions, Langevin, TrainingSet, Batch, Data, Ranking,
    )
}  # fmt: skip


def read_scenario(fields: object) -> Scenario:
    """The typed scenario for a dict, of the class that its `task` names."""
    if isinstance(fields, Scenario):
        # It may come from `model_copy`, which checks nothing.
        fields = fields.model_dump(by_alias=True, warnings=False)
    if not isinstance(fields, Mapping):
        raise ScenarioError(f"a scenario must be a table of keys, such as clusters and rule, not {quoted(fields)}")
    task = next((value for key, value in fields.items() if str(key).strip().lower() == "task"), None)
    try:
        model = TASKS[choose("dynamics" if task is None else task, TASKS)]
    except ScenarioError as error:
        raise error.within("task") from None
    return model.read(fields)
