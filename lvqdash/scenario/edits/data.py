"""Edits of the clusters, which all tasks share."""

from itertools import combinations
from typing import Any

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.edits.features import Groups, renumbered, with_groups
from lvqdash.scenario.edits.priors import rescaled, scheduled
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.matrices import MOST_CLUSTERS
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import whole_number

Origins = list[int | None]
"""The index that each cluster had before an edit, or None for a new one."""


def _newcomer(scenario: Scenario, clusters: list[Fields]) -> Fields:
    """Return a further cluster, with about an even share of the examples and the last one's separation.

    It joins the class with the fewest clusters, or founds the second class. Its other fields have their defaults.
    """
    label = min(scenario.classes, key=scenario.cluster_labels.count)
    if len(clusters) == 1:
        label = 2 if label == 1 else 1
    weights = [cluster["p"] for sigma, cluster in enumerate(clusters) if sigma != scheduled(clusters)]
    share = round(1 / (len(weights) + 1), 2)
    return {"p": sum(weights) * share / (1 - share), "ell": clusters[-1]["ell"], "label": label}


def with_clusters(scenario: Scenario, key: str, value: Any) -> tuple[Fields, Origins]:
    """Return the fields after `clusters.add`, or after `clusters.remove` with an index, and the clusters' origins."""
    fields = scenario.to_dict()
    clusters = scenario.filled()["clusters"]  # Their labels are spelt out, so that each keeps its own when it moves.
    M = len(clusters)
    origins: Origins = list(range(M))
    if key == "clusters.add":
        if M == MOST_CLUSTERS:
            raise ScenarioError(f"there can be at most {MOST_CLUSTERS} clusters", key)
        clusters.append(_newcomer(scenario, clusters))
        origins.append(None)
    elif M == 1:
        raise ScenarioError("the last cluster must stay", key)
    else:
        gone = whole_number(value, 0, M - 1)
        del clusters[gone], origins[gone]
    if "overlaps" in fields:
        T = fields["overlaps"]
        fields["overlaps"] = [[float(i == j) if i is None or j is None else T[i][j] for j in origins] for i in origins]
    fields["clusters"] = rescaled(clusters)
    return with_groups(fields, renumbered(scenario.features or (), origins)), origins


def returning_groups(waiting: Groups | None, own: Groups | None, before: Scenario, after: Scenario) -> Groups | None:
    """Return the groups of features for clusters that come from a page which has not made them round by choice.

    They are those `waiting` on that page, or else the `own` ones that the clusters had `before` they were edited there.
    """
    return waiting or renumbered(own or (), likely_origins(before, after)) or None


def likely_origins(before: Scenario, after: Scenario) -> Origins:
    """Guess the origins of clusters that were edited on another page.

    New ones come last, and those that went are the ones least like any that are left.
    """
    old, new = before.filled()["clusters"], after.filled()["clusters"]
    if len(new) >= len(old):
        return [sigma if sigma < len(old) else None for sigma in range(len(new))]
    traits = before.clusters[0].known_keys() - {"p"}  # The priors are rescaled when a cluster goes.
    alike = [[sum(was.get(key) == now.get(key) for key in traits) for was in old] for now in new]
    choices = combinations(range(len(old)), len(new))
    return list(max(choices, key=lambda left: sum(row[sigma] for row, sigma in zip(alike, left, strict=True))))
