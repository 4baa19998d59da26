"""Naming a rule, and a scenario by how it differs from another."""

from functools import lru_cache
from typing import Any

from lvqdash.figures.text import format_number, subscript
from lvqdash.rules import Rule
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.equilibrium import StoredSet
from lvqdash.scenario.keys import lookup
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import parameters_of

_MOST_NAMED = 3


def _equation(symbol: str, value: Any) -> str:
    if isinstance(value, dict):
        return f"{symbol} from {format_number(value['values'][0])} to {format_number(value['values'][-1])}"
    if value == 0 and symbol.startswith("η"):
        return f"{symbol} → 0"
    return f"{symbol} = {format_number(value, 4)}"


def rule_words(rule: Rule) -> str:
    """Its title and its parameter."""
    parts, declared = [rule.title, *["normalised"] * bool(rule.normalised)], rule.declaration
    if declared and rule.parameter is not None:
        parts.append(_equation(declared.symbol, rule.to_dict()[str(rule.parameter_key)]))
    return ", ".join(parts)


def _facts(scenario: Scenario) -> dict[str, tuple[Any, str]]:
    """For each thing that can differ, its value and how to say it, the most telling first."""
    fields, M, facts = scenario.to_dict(), len(scenario.clusters), dict[str, tuple[Any, str]]()
    if isinstance(scenario, Learner):
        facts["rule"] = scenario.rule.name, scenario.rule.title
        facts["normalised"] = bool(scenario.rule.normalised), "normalised" if scenario.rule.normalised else ""
        facts["init"] = (
            (scenario.init.R, scenario.init.Q),
            "another start" if scenario.init.R or scenario.init.Q else "start at the origin",
        )
    if isinstance(scenario, StoredSet):
        facts["alphas"] = scenario.alphas, _equation("α̃", scenario.alphas[0])
    facts["K"] = len(scenario.labels), f"K = {len(scenario.labels)}"
    facts["M"] = M, f"{M} cluster{'s' * (M > 1)}"
    for key, parameter in parameters_of(type(scenario)).items():
        values = [lookup(fields, key.replace("*", str(sigma))) for sigma in range(M if "*" in key else 1)]
        if key == "clusters.*.p":
            values = values[:1] if M == 2 and not isinstance(values[1], dict) else values
        if key == "clusters.*.ell" and len(set(values)) == 1:
            facts[key] = values[0], _equation(parameter.symbol, values[0])
        elif "*" in key:
            facts |= {f"{key}{s}": (v, _equation(parameter.symbol + subscript(s), v)) for s, v in enumerate(values)}
        elif values[0] is not None and key != "K":
            facts[key] = values[0], _equation(parameter.symbol, values[0])
        elif parameter.unlimited and isinstance(scenario, Learner) and key == f"rule.{scenario.rule.parameter_key}":
            facts[key] = "none", f"no {parameter.name.lower()}"
    return facts


@lru_cache(maxsize=64)
def difference(scenario: Scenario, other: Scenario) -> str:
    """What is true of `scenario` and not of `other`, in a few words; `v_G` stands for a subscript."""
    theirs = _facts(other)
    said = [words for key, (value, words) in _facts(scenario).items() if words and theirs.get(key, (None,))[0] != value]
    if len(scenario.clusters) == len(other.clusters):
        said += ["other overlaps"] * bool((scenario.mixture.T != other.mixture.T).any())
        said += ["other classes"] * (scenario.cluster_labels != other.cluster_labels)
    if len(scenario.labels) == len(other.labels) and scenario.labels != other.labels:
        said.append("labels " + ", ".join(map(str, scenario.labels)))
    if not said:
        return "as shown" if scenario.filled() == other.filled() else "other settings"
    return ", ".join(said[:_MOST_NAMED]) + (f" and {len(said) - _MOST_NAMED} more" if len(said) > _MOST_NAMED else "")
