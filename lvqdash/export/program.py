"""A few lines of Python that compute some scenarios again."""

from collections.abc import Sequence
from pprint import pformat
from textwrap import indent

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.learner import Learner
from lvqdash.version import __version__

_SHOWN = {
    "dynamics": "{0}.status, {0}.times[-1:], {0}.{1}[-1:]",
    "simulation": "{0}.times[-1:], {0}.{1}[-1:], {0}.{1}_std[-1:]",
    "asymptotics": "{0}.behaviour, {0}.{1}, {0}.uncertainty",
    "schedule": "{0}.fixed.{1}, {0}.local.{1}, {0}.optimised.{1}",
    "equilibrium": "[[state.f for state in minima] for minima in {0}.minima], {0}.transitions",
}


def _entry(key: str, value: object) -> str:
    lead = f"    {key!r}: "
    return f"{lead}{indent(pformat(value, width=76, compact=True, sort_dicts=False), ' ' * len(lead)).lstrip()},\n"


def _lines(scenario: Scenario, name: str) -> str:
    error = "error" if isinstance(scenario, Learner) and scenario.rule.definition.supervised else "quantisation_error"
    fields = "".join(_entry(key, value) for key, value in scenario.brief().items())
    shown = f"print({_SHOWN[scenario.task].format(name, error)})"
    if scenario.sweep:
        shown = (
            f"for values, point in {name}.points:\n    print(values, {_SHOWN[scenario.task].format('point', error)})"
        )
    return f"{name} = lvqdash.run({{\n{fields}}})\n{shown}\n"


def as_python(scenarios: Sequence[Scenario]) -> str:
    names = ["result", *(f"result_{number}" for number in range(2, len(scenarios) + 1))]
    return "\n".join([f"import lvqdash  # version {__version__}\n", *map(_lines, scenarios, names)])
