"""Edits of the clusters, which all tasks share."""

from typing import Any

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.keys import Fields, rescale_priors
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import whole_number


def _set_prior(clusters: list[Fields], index: int, prior: float) -> None:
    """Another cluster's schedule stays, if any cluster is left to make up the rest."""
    others = [cluster["p"] for position, cluster in enumerate(clusters) if position != index]
    if any(isinstance(p, dict) for p in others) and any(p for p in others if not isinstance(p, dict)):
        clusters[index]["p"] = prior
    else:
        rescale_priors(clusters, index, prior)


def with_clusters(scenario: Scenario, key: str, value: Any) -> tuple[Fields, list[int | None]]:
    """The fields after `clusters.add` or `clusters.remove`, and for each cluster the index that it had before."""
    fields, M = scenario.to_dict(), len(scenario.clusters)
    clusters = [
        cluster | {"label": label} for cluster, label in zip(fields["clusters"], scenario.cluster_labels, strict=True)
    ]
    origins: list[int | None] = list(range(M))
    if key == "clusters.add":
        # It joins the class with the fewest clusters, or founds the second class.
        label = min(scenario.classes, key=scenario.cluster_labels.count) if M > 1 else 1 + (scenario.classes[0] == 1)
        clusters.append({"p": 0, "ell": clusters[-1]["ell"], "label": label})
        _set_prior(clusters, M, round(1 / (M + 1), 2))
        origins.append(None)
    elif M == 1:
        raise ScenarioError("the last cluster must stay", key)
    else:
        gone = whole_number(value, 0, M - 1)
        _set_prior(clusters, gone, 0)
        del clusters[gone], origins[gone]
    if "overlaps" in fields:
        T = fields["overlaps"]
        fields["overlaps"] = [[float(i == j) if i is None or j is None else T[i][j] for j in origins] for i in origins]
    return fields | {"clusters": clusters}, origins
