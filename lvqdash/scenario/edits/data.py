"""Edits of the clusters, which all tasks share."""

from itertools import combinations
from typing import Any

from lvqdash.scenario.common import MOST_CLUSTERS, Scenario
from lvqdash.scenario.edits.priors import rescaled, scheduled
from lvqdash.scenario.keys import Fields
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import whole_number

Origins = list[int | None]
"""For each cluster, the index that it had before."""


def _labelled(scenario: Scenario) -> list[Fields]:
    clusters = scenario.to_dict()["clusters"]
    return [cluster | {"label": label} for cluster, label in zip(clusters, scenario.cluster_labels, strict=True)]


def _newcomer(scenario: Scenario, clusters: list[Fields]) -> Fields:
    """It joins the class with the fewest clusters, or founds the second class, with about an even share."""
    M = len(clusters)
    label = min(scenario.classes, key=scenario.cluster_labels.count) if M > 1 else 1 + (scenario.classes[0] == 1)
    weights = [cluster["p"] for sigma, cluster in enumerate(clusters) if sigma != scheduled(clusters)]
    share = round(1 / (len(weights) + 1), 2)
    return {"p": sum(weights) * share / (1 - share), "ell": clusters[-1]["ell"], "label": label}


def with_clusters(scenario: Scenario, key: str, value: Any) -> tuple[Fields, Origins]:
    """The fields after `clusters.add` or `clusters.remove`."""
    fields, clusters, M = scenario.to_dict(), _labelled(scenario), len(scenario.clusters)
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
    return fields | {"clusters": rescaled(clusters)}, origins


def likely_origins(before: Scenario, after: Scenario) -> Origins:
    """For clusters that were edited on another page: new ones come last, and those that went are the least alike."""
    old, new = _labelled(before), _labelled(after)
    if len(new) >= len(old):
        return [sigma if sigma < len(old) else None for sigma in range(len(new))]
    alike = [[sum(was[key] == now[key] for key in ("v", "ell", "label")) for was in old] for now in new]
    choices = combinations(range(len(old)), len(new))
    return list(max(choices, key=lambda left: sum(row[sigma] for row, sigma in zip(alike, left, strict=True))))
