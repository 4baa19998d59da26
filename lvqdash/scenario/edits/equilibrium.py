"""Edits of an equilibrium."""

import contextlib
from collections.abc import Mapping
from typing import Any

from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.scenario.common import Cluster, Scenario
from lvqdash.scenario.edits.data import with_clusters
from lvqdash.scenario.edits.features import Groups, renumbered
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.priors import replacing_priors, starting_priors, with_prior
from lvqdash.scenario.equilibrium import Equilibrium
from lvqdash.scenario.keys import Fields, assigned, assigned_in_turn
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.parameters import parameters_of
from lvqdash.schema.values import number, whole_number

_VARIANCE = parameters_of(Cluster)["v"]
_WHY_BOUNDED = "; the annealed approximation needs β·v < 1"


def _with_count(scenario: Equilibrium, K: int) -> Fields:
    fields = scenario.to_dict()
    return fields if len(scenario.labels) == K else assigned(fields, "K", None if K == 2 else K)


def _as_cold_as_allowed(fields: Fields, kept: Kept) -> tuple[Equilibrium, Kept]:
    """Return the scenario and `kept`, with β at 0 while K or the variances demand it, and else back at its value."""
    beta = fields["beta"] or kept.beta or 0.0
    with contextlib.suppress(ScenarioError):
        return Equilibrium.read(fields | {"beta": beta}), kept.but(beta=None)
    return Equilibrium.read(fields | {"beta": 0}), kept.but(beta=beta)


def _typed_beta(scenario: Equilibrium, value: Any) -> float:
    """Return a typed β if the variances allow it, or raise an error that gives the limit and its reason."""
    try:
        return number(value, 0, 1 / scenario.mixture.v.max())
    except ScenarioError as error:
        raise ScenarioError([*error.parts, _WHY_BOUNDED], form=error.form) from None


def edited(scenario: Equilibrium, kept: Kept, key: str, value: Any) -> tuple[Equilibrium, Kept]:
    """Return the scenario and `kept` after the control with this key has been given a value."""
    match key.split("."):
        case ["K"]:
            return _as_cold_as_allowed(_with_count(scenario, whole_number(value, 2, MOST_PROTOTYPES)), kept)
        case ["clusters", "add" | "remove"]:
            fields, origins = with_clusters(scenario, key, value)
            groups = renumbered(kept.features or (), origins) or None
            return _as_cold_as_allowed(fields, kept.but(features=groups, typed=()))
        case ["clusters", index, "p"] if index != "*":
            fields, kept = with_prior(scenario.to_dict(), kept, index, value)
            return Equilibrium.read(fields), kept
        case ["clusters", _, "v"] if scenario.beta * number(value, *_VARIANCE.limits) >= 1:
            raise invalid(f"must be below {1 / scenario.beta:.4g} while β = {scenario.beta:g}{_WHY_BOUNDED}")
        case ["clusters", _, "v"]:
            return _as_cold_as_allowed(assigned(scenario.to_dict(), key, value), kept)
        case ["beta"]:
            value = _typed_beta(scenario, value)
            kept = kept.but(beta=None)
    return Equilibrium.read(assigned(scenario.to_dict(), key, value)), kept


def with_cells(scenario: Equilibrium, cells: Mapping[str, Any]) -> Equilibrium:
    """Return the scenario with several of its overlaps set at once, as they may be valid only together."""
    return Equilibrium.read(assigned_in_turn(scenario.to_dict(), cells))


def with_data(mine: Equilibrium, kept: Kept, data: Scenario, groups: Groups | None = None) -> tuple[Equilibrium, Kept]:
    """Return `mine` and `kept` with the clusters and the K of `data`.

    Priors that follow a schedule count as they start. The clusters become round, and `kept` holds their groups of
    features, or else the given `groups`.
    """
    theirs = data.to_dict()
    clusters = replacing_priors(theirs["clusters"], starting_priors(theirs["clusters"]))
    changes = {"clusters": clusters, "overlaps": theirs.get("overlaps")}
    return _as_cold_as_allowed(
        _with_count(mine, len(data.labels)) | changes, kept.but(features=data.features or groups)
    )
