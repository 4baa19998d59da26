"""The controls for the clusters and the number of prototypes, which all pages share."""

from collections.abc import Iterable
from itertools import combinations
from typing import Annotated, Any

from dash import html

from lvqdash.figures.text import subscript
from lvqdash.scenario.common import MOST_CLUSTERS, Scenario
from lvqdash.scenario.keys import Fields, lookup, rescale_priors
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import parameters_of
from lvqdash.schema.values import whole, whole_number
from lvqdash.web.framework import controls
from lvqdash.web.framework.page import View
from lvqdash.web.framework.reply import Drawing, Slot

PARAMETERS = parameters_of(Scenario)
ClusterIndex = Annotated[int, whole(0, MOST_CLUSTERS - 1)]


class DataView(View):
    cluster: ClusterIndex = 0
    """The one whose sliders show, where there are more than two."""
    x: ClusterIndex = 0
    y: ClusterIndex = 1

    def plane(self, M: int) -> tuple[int, int]:
        """The two clusters whose directions span the plane that is drawn."""
        x = self.x if self.x < M else 0
        return x, self.y if self.y < M and self.y != x else (x + 1) % M


def shown(value: Any) -> Any:
    """A field's value as a control shows it."""
    return "schedule" if isinstance(value, dict) else value


def show_fields(drawing: Drawing, fields: Fields, keys: Iterable[str]) -> None:
    drawing.values |= {key: shown(lookup(fields, key)) for key in keys}


def _sliders(M: int, chosen: int) -> list[Any]:
    def of_cluster(sigma: int, name: str) -> html.Div:
        return controls.slider(f"clusters.{sigma}.{name}", PARAMETERS[f"clusters.*.{name}"], subscript(sigma))

    separation = controls.slider("clusters.*.ell", PARAMETERS["clusters.*.ell"])
    if M <= 2:
        return [*[of_cluster(0, "p")][: M - 1], *(of_cluster(sigma, "v") for sigma in range(M)), separation]
    options = {sigma: f"{sigma + 1} of {M}" for sigma in range(M)}
    picker = controls.select(
        "view.cluster", "Cluster", options, "The cluster whose prior and variance the sliders set."
    )
    return [picker, of_cluster(chosen, "p"), of_cluster(chosen, "v"), separation]


def _tables(M: int) -> list[Any]:
    names = {"p": "Prior", "v": "Variance", "ell": "Separation", "label": "Label"}
    rows = [
        (str(sigma + 1), [
            *(controls.cell(f"clusters.{sigma}.{key}", f"{n} of cluster {sigma + 1}") for key, n in names.items()),
            controls.button("clusters.remove", "×", sigma, f"Remove cluster {sigma + 1}", "quiet", disabled=M == 1),
        ])
        for sigma in range(M)
    ]  # fmt: skip
    overlaps = [
        (f"B{subscript(i)}", [
            controls.cell(f"overlaps.{j}.{i}", f"Overlap of clusters {j + 1} and {i + 1}") if j < i else ""
            for j in range(M - 1)
        ])
        for i in range(1, M)
    ]  # fmt: skip
    directions = [f"B{subscript(j)}" for j in range(M - 1)]
    return [
        controls.grid("Prior, variance, separation and class", ["p", "v", "ℓ", "label", ""], rows),
        controls.button("clusters.add", "Add a cluster", disabled=M == MOST_CLUSTERS),
        controls.grid("Overlaps T of their directions, from −1 to 1", directions, overlaps) if M > 1 else None,
    ]


def _plane_picker(M: int) -> Any:
    if M <= 2:
        return None
    entries = {"x": "First direction of the plane", "y": "Second direction of the plane"}
    options = {sigma: f"B{subscript(sigma)}" for sigma in range(M)}
    return controls.select_row(
        "view", "Plane", entries, options, "The two cluster directions that span the plane shown."
    )


def show_data(scenario: Scenario, view: DataView, drawing: Drawing) -> None:
    """Fills the slots `data`, `clusters` and `plane-picker`."""
    M, T = len(scenario.clusters), scenario.mixture.T
    chosen = min(view.cluster, M - 1)
    drawing.slots |= {
        "data": Slot([M, chosen], lambda: _sliders(M, chosen)),
        "clusters": Slot(M, lambda: _tables(M)),
        "plane-picker": Slot(M, lambda: _plane_picker(M)),
    }
    show_fields(drawing, scenario.to_dict(), (f"clusters.{s}.{name}" for s in range(M) for name in ("p", "v", "ell")))
    drawing.values |= {f"clusters.{sigma}.label": str(label) for sigma, label in enumerate(scenario.cluster_labels)}
    drawing.values |= {f"overlaps.{i}.{j}": T[i, j] for i, j in combinations(range(M), 2)}
    alike = len(set(scenario.mixture.ell)) == 1
    x, y = view.plane(M)
    drawing.values |= {"clusters.*.ell": scenario.clusters[0].ell if alike else "mixed", "K": len(scenario.labels)}
    drawing.values |= {"view.cluster": chosen, "view": True, "view.x": x, "view.y": y}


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
