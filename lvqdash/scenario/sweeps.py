"""The points of a sweep."""

import math
from itertools import product
from typing import TypeVar

from lvqdash.scenario.common import MOST_POINTS, Scenario
from lvqdash.scenario.keys import assigned_together
from lvqdash.schema.errors import ScenarioError

AnyScenario = TypeVar("AnyScenario", bound=Scenario)
Values = tuple[float | None, ...]
MOST_ROWS = 2_000_000
"""Points times the times reported for each."""


def sweep_values(scenario: Scenario) -> list[Values]:
    """The axes' values at each point, with the last axis varying fastest."""
    axes = scenario.sweep or ()
    count = math.prod(len(axis.values) for axis in axes)
    if count > MOST_POINTS:
        raise ScenarioError(f"may have at most {MOST_POINTS:,} points, not {count:,}", "sweep")
    if count * len(getattr(scenario, "times", None) or ()) > MOST_ROWS:
        raise ScenarioError(f"its points times the `times` of each may come to at most {MOST_ROWS:,}", "sweep")
    if len({axis.key for axis in axes}) < len(axes):
        raise ScenarioError("the two axes must have different keys", "sweep.1.key")
    for index, axis in enumerate(axes):
        if axis.key.split(".")[0] in ("sweep", "task", "version"):
            raise ScenarioError(f"{axis.key} cannot be swept", f"sweep.{index}.key")
        if axis.key in ("eta", "eta_ratio") and 0 in axis.values and any(axis.values):
            problem = "may not mix 0, the limit of small rates, with other rates: their units of time differ"
            raise ScenarioError(problem, f"sweep.{index}.values")
    return list(product(*(axis.values for axis in axes)))


def sweep_point(scenario: AnyScenario, values: Values) -> AnyScenario:
    fields = scenario.to_dict()
    axes = fields.pop("sweep")
    try:
        keys = ["init.asymmetry" if axis["key"] == "asymmetry" else axis["key"] for axis in axes]
        return scenario.read(assigned_together(fields, dict(zip(keys, values, strict=True))))
    except ScenarioError as error:
        where = ", ".join(f"{axis['key']} = {value}" for axis, value in zip(axes, values, strict=True))
        raise ScenarioError(f"at {where}: {error}", "sweep") from None
