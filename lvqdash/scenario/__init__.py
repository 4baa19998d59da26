"""Scenarios: typed, frozen and validated input."""

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules

from lvqdash.scenario.common import Scenario, Task
from lvqdash.schema.errors import Form, ScenarioError, quoted
from lvqdash.schema.values import choose


def read_scenario(fields: object) -> Scenario:
    """Return the checked scenario for a dict or a typed scenario, of the class that its `task` names."""
    if isinstance(fields, Scenario):
        # It may come from `model_copy`, which checks nothing.
        fields = fields.model_dump(by_alias=True, warnings=False)
    if not isinstance(fields, Mapping):
        raise ScenarioError(f"a scenario must be a table of keys, such as clusters and rule, not {quoted(fields)}")
    task = next((value for key, value in fields.items() if str(key).strip().lower() == "task"), None)
    task = choose("dynamics" if task is None else task, TASKS, key="task")
    try:
        return TASKS[task].read(fields)
    except ScenarioError as error:
        owners = [name for name, model in TASKS.items() if error.key.lower() in map(str.lower, model.known_keys())]
        if error.form != Form.UNKNOWN_KEY or not owners or task in owners:
            raise
        problem = f"unknown key for the task {task}; leave it out, or set `task` to one that takes it: "
        raise ScenarioError(problem + ", ".join(owners), error.key, error.form) from None


# The modules are imported last, since some of them use `read_scenario`.
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

TASKS: dict[str, type[Scenario]] = {
    model.model_fields["task"].default: model for model in Task.__subclasses__() if issubclass(model, Scenario)
}
"""The class of each task, by its name."""
