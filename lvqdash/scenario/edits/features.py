"""Edits of the groups of features.

Three sliders set the second of two groups, which is called the noisy one. Any other groups come from a file or a
fitted table, and are only ever kept, put aside or made to follow the clusters.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.edits.fields import rounded
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.features import FeatureGroup
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.matrices import ROUNDING
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.values import number

Groups = Sequence[FeatureGroup]

NOISY = "features.1"
"""The key of the noisy group."""
_USUAL = (FeatureGroup(share=0.5, signal=1), FeatureGroup(share=0.5, variance=4, signal=0))
"""The groups from which the first move of a slider starts."""
_LARGEST_SHARE = 0.999


def has_sliders(groups: Groups) -> bool:
    """Return whether the three sliders can state the noisy group of these."""
    return len(groups) == 2 and isinstance(groups[1].variance, float) and all(g.overlaps is None for g in groups)


def on_sliders(scenario: Scenario, kept: Kept) -> Groups:
    """Return the scenario's groups. For round clusters, return those that a move of a slider would start from."""
    return scenario.features or (kept.noisy if kept.noisy and has_sliders(kept.noisy) else _USUAL)


def put_aside(groups: Groups | None, kept: Kept) -> Kept:
    """Return `kept` with these groups, if there are any."""
    if not groups:
        return kept
    return kept.but(noisy=None if groups == _USUAL else groups) if has_sliders(groups) else kept.but(features=groups)


def made_round(scenario: Scenario, kept: Kept) -> tuple[Fields, Kept]:
    """Return the fields without groups, and `kept` with them."""
    return with_groups(scenario.to_dict(), None), put_aside(scenario.features, kept)


def restored(scenario: Scenario, kept: Kept) -> tuple[Fields, Kept]:
    """Return the fields with the groups that were put aside. Any that they replace are put aside in turn."""
    if not kept.features:
        raise ScenarioError("no groups of features have been put aside")
    return with_groups(scenario.to_dict(), kept.features), put_aside(scenario.features, kept.but(features=None))


def with_noisy(scenario: Scenario, kept: Kept, name: str, value: Any) -> tuple[Fields, Kept]:
    """Return the fields and `kept` with the noisy group's `share`, `variance` or `signal` set.

    A share of 0 makes the clusters round. Any other edit of round clusters gives them two groups.
    """
    groups = on_sliders(scenario, kept)
    if not has_sliders(groups):
        raise invalid("has no slider for these groups of features; make the clusters round first")
    if name == "share" and not number(value, 0, _LARGEST_SHARE):
        return made_round(scenario, kept)
    return assigned(with_groups(scenario.to_dict(), groups), f"{NOISY}.{name}", value), kept.but(noisy=None)


def renumbered(groups: Groups, origins: Sequence[int | None]) -> tuple[FeatureGroup, ...]:
    """Return the groups for a new list of clusters, in which each had the index in `origins`, or None if it is new.

    A new cluster gets the mean of a group's variances. It has no part in own overlaps until `with_groups` gives it one.
    """

    def known(count: int) -> list[int | None]:
        return [origin if origin is not None and origin < count else None for origin in origins]

    changed = []
    for group in groups:
        fields = group.to_dict()
        if isinstance(factors := group.variance, tuple):
            fields["variance"] = [rounded(np.mean(factors)) if i is None else factors[i] for i in known(len(factors))]
        if T := group.overlaps:
            places = known(min(len(T), *map(len, T)))
            fields["overlaps"] = [[0.0 if i is None or j is None else T[i][j] for j in places] for i in places]
        changed.append(FeatureGroup.read(fields))
    return tuple(changed)


def _power(matrix: Floats, exponent: float) -> Floats:
    """Return a power of a symmetric matrix. Eigenvalues that are negative, or as small as rounding, count as 0."""
    sizes, axes = np.linalg.eigh((matrix + matrix.T) / 2)
    is_kept = sizes > ROUNDING / 100
    return axes[:, is_kept] * sizes[is_kept] ** exponent @ axes[:, is_kept].T


def _summing_to(total: Floats, parts: Floats, shares: Floats) -> Floats:
    """Return overlaps [group, cluster, cluster] that are like the `parts`, and sum to the `total`.

    One linear map takes all of them along. Directions that none of them holds are spread by the `shares`.
    """
    parts = np.array([_power(part, 1) for part in parts])
    turn = _power(total, 0.5) @ _power(parts.sum(axis=0), -0.5)
    parts = turn @ parts @ turn.T
    return parts + (shares / shares.sum())[:, None, None] * (total - parts.sum(axis=0))


def with_groups(fields: Fields, groups: Groups | None) -> Fields:
    """Return the fields with these groups, or without any for None. Own overlaps are made to fit the clusters."""
    if not groups:
        return assigned(fields, "features", None)
    clusters = Scenario.read({"task": "dynamics", "clusters": fields["clusters"], "overlaps": fields.get("overlaps")})
    groups = renumbered(groups, range(len(clusters.clusters)))
    features = [group.to_dict() for group in groups]
    own = [index for index, group in enumerate(groups) if group.overlaps]
    left = 1 - sum(group.signal_or_share for group in groups if not group.overlaps)
    total, parts = left * clusters.mixture.T, np.array([groups[index].overlaps for index in own])
    if own and np.abs(parts.sum(axis=0) - total).max() > ROUNDING * len(groups):
        shares = np.array([groups[index].share for index in own])
        for index, part in zip(own, _summing_to(total, parts, shares), strict=True):
            features[index]["overlaps"] = ((part + part.T) / 2).round(10).tolist()
    return fields | {"features": features}
