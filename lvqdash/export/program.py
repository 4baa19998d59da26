"""A few lines of Python that compute some scenarios again."""

from collections.abc import Sequence
from pprint import pformat
from textwrap import indent

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.learner import Learner
from lvqdash.version import __version__

_PRINTING = {
    "dynamics": "print({0}.times, {0}.{1})  # also: R, Q, class_error, cost, delta_q, angle",
    "simulation": "print({0}.times, {0}.{1}, {0}.{1}_std)  # also: R, Q, R_std, Q_std",
    "asymptotics": "print({0}.behaviour, {0}.{1}, {0}.uncertainty)",
    "schedule": "print({0}.fixed.{1}, {0}.local.{1}, {0}.optimised.{1})  # each .scenario holds its schedule",
    "equilibrium": "for alpha, minima in zip({0}.alphas, {0}.minima):\n"
    "    print(alpha, minima)  # each with f, energy, quantisation_error, R and Q\nprint({0}.transitions)",
}


def _entry(key: str, value: object) -> str:
    lead = f"    {key!r}: "
    return f"{lead}{indent(pformat(value, width=76, compact=True, sort_dicts=False), ' ' * len(lead)).lstrip()},\n"


def _lines(scenario: Scenario, name: str) -> str:
    error = "error" if isinstance(scenario, Learner) and scenario.rule.supervised else "quantisation_error"
    fields = "".join(_entry(key, value) for key, value in scenario.brief().items())
    printing = _PRINTING[scenario.task].format("point" if scenario.sweep else name, error)
    if scenario.sweep:
        printing = f"for values, point in {name}.points:\n    print(values)\n{indent(printing, '    ')}"
    return f"{name} = lvqdash.run({{\n{fields}}})\n{printing}\n"


def as_python(scenarios: Sequence[Scenario]) -> str:
    names = ["result", *(f"result_{number}" for number in range(2, len(scenarios) + 1))]
    return "\n".join([f"import lvqdash  # version {__version__}\n", *map(_lines, scenarios, names)])
