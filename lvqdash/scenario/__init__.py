"""Scenarios: typed, frozen and validated input."""

from collections.abc import Mapping

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.equilibrium import Equilibrium
from lvqdash.scenario.simulation import Simulation
from lvqdash.scenario.studies import Asymptotics, ScheduleSearch
from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.schema.values import choose

TASKS: dict[str, type[Scenario]] = {
    "dynamics": Dynamics,
    "simulation": Simulation,
    "asymptotics": Asymptotics,
    "schedule": ScheduleSearch,
    "equilibrium": Equilibrium,
}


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
