"""The controls for the clusters and the number of prototypes, which all pages share."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any, Self

from dash import html

from lvqdash.figures.inputs import Options
from lvqdash.figures.text import subscript
from lvqdash.scenario.common import MOST_CLUSTERS, ClusterIndex, Scenario
from lvqdash.scenario.edits.priors import scheduled, starting_priors
from lvqdash.scenario.equilibrium import StoredSet
from lvqdash.scenario.keys import Fields, lookup
from lvqdash.schema.parameters import parameters_of
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.framework.state import View

PARAMETERS = parameters_of(Scenario)


class DataView(View):
    cluster: ClusterIndex = 0
    """The one whose sliders show, where there are more than two."""
    x: ClusterIndex = 0
    y: ClusterIndex = 1

    def without_cluster(self, gone: int) -> Self:
        # The defaults name no cluster in particular: they are the first two.
        keys = ["cluster", *["x", "y"] * ((self.x, self.y) != (0, 1))]
        return self.model_copy(update={key: getattr(self, key) - 1 for key in keys if getattr(self, key) > gone})

    def options(self) -> Options:
        return Options(x=self.x, y=self.y)


def shown(value: Any) -> Any:
    """A field's value as a control shows it."""
    return "schedule" if isinstance(value, dict) else value


def show_fields(screen: Screen, fields: Fields, keys: Iterable[str]) -> None:
    screen.values |= {key: shown(lookup(fields, key)) for key in keys}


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


def _tables(M: int, changing: bool) -> list[Any]:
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
        controls.grid("Prior, variance, separation and class", ["p" + "(0)" * changing, "v", "ℓ", "label", ""], rows),
        controls.button(
            "clusters.add", "Add a cluster", title="One more, in a direction of its own.", disabled=M == MOST_CLUSTERS
        ),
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


def show_data(scenario: Scenario, view: DataView, screen: Screen) -> None:
    """Fills the slots `data` and `clusters`."""
    M, T = len(scenario.clusters), scenario.mixture.T
    chosen, fields = min(view.cluster, M - 1), scenario.to_dict()
    changing = scheduled(fields["clusters"]) is not None
    screen.slots |= {
        "data": Slot([M, chosen], lambda: _sliders(M, chosen)),
        "clusters": Slot([M, changing], lambda: _tables(M, changing)),
    }
    show_fields(screen, fields, (f"clusters.{s}.{name}" for s in range(M) for name in ("v", "ell")))
    screen.values |= {f"clusters.{sigma}.p": p for sigma, p in enumerate(starting_priors(fields["clusters"]))}
    screen.values |= {f"clusters.{sigma}.label": str(label) for sigma, label in enumerate(scenario.cluster_labels)}
    screen.values |= {f"overlaps.{i}.{j}": T[i, j] for i, j in combinations(range(M), 2)}
    alike = len(set(scenario.mixture.ell)) == 1
    screen.values |= {"clusters.*.ell": scenario.clusters[0].ell if alike else "mixed", "K": len(scenario.labels)}
    screen.values |= {"view.cluster": chosen}
    # `assets/terms.js` needs to know which α̃ and which f are meant.
    screen.texts["vocabulary"] = "equilibrium" if isinstance(scenario, StoredSet) else "learning"


def show_plane_picker(scenario: Scenario, view: DataView, screen: Screen) -> None:
    M = len(scenario.clusters)
    x, y = view.options().plane(M)
    screen.slots["plane-picker"] = Slot(M, lambda: _plane_picker(M))
    screen.values |= {"view": True, "view.x": x, "view.y": y}
