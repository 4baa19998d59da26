"""Edits of an equilibrium."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.edits.data import with_clusters
from lvqdash.scenario.equilibrium import Equilibrium
from lvqdash.scenario.keys import assigned, assigned_in_turn
from lvqdash.schema.values import number


def edited(scenario: Equilibrium, key: str, value: Any) -> Equilibrium:
    """More than two prototypes set β to 0, as they must."""
    if key in ("clusters.add", "clusters.remove"):
        return Equilibrium.read(with_clusters(scenario, key, value)[0])
    hot = {"beta": 0} if key == "K" and number(value, -1e9, 1e9) > 2 else {}
    return Equilibrium.read(assigned(scenario.to_dict() | hot, key, value))


def with_cells(scenario: Equilibrium, cells: Mapping[str, Any]) -> Equilibrium:
    return Equilibrium.read(assigned_in_turn(scenario.to_dict(), cells))


def with_data(mine: Equilibrium, data: Scenario) -> Equilibrium:
    """With the clusters and the K of another scenario. A prior that follows a schedule counts by its first value."""
    theirs, priors = data.to_dict(), data.priors(np.zeros(1))[0].round(12).tolist()
    clusters = [cluster | {"p": p} for cluster, p in zip(theirs["clusters"], priors, strict=True)]
    changes = {"K": len(data.labels), "clusters": clusters, "overlaps": theirs.get("overlaps")}
    hot = {"beta": 0} if len(data.labels) > 2 or mine.beta * data.mixture.v.max() >= 1 else {}
    return mine.as_task(Equilibrium, changes | hot)
