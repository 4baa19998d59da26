"""The controls for the clusters, which all pages share. A parameter that `Cluster` declares gets its own here."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, Self

from dash import html

from lvqdash.figures.inputs import Options
from lvqdash.figures.text import subscript
from lvqdash.scenario.common import ClusterIndex, Scenario
from lvqdash.scenario.edits.priors import scheduled, starting_priors
from lvqdash.scenario.keys import Fields, lookup
from lvqdash.scenario.matrices import MOST_CLUSTERS
from lvqdash.schema.parameters import Parameter, parameters_of
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.framework.state import View

_WITH_OWN_SLIDERS = ("p", "ell")
"""One slider sets both priors of two clusters, and one sets all separations. Other parameters have one per cluster."""


class DataView(View):
    """The view of a page that shows clusters."""

    cluster: ClusterIndex = 0
    """The cluster whose sliders show, where there are more than two."""
    x: ClusterIndex = 0
    y: ClusterIndex = 1
    """The directions of the clusters `x` and `y` span the plane of the plots."""

    def without_cluster(self, gone: int) -> Self:
        """Return the view after a cluster is removed. Whatever pointed to a later cluster goes on pointing to it."""
        # The default plane names no cluster in particular: it is that of the first two.
        keys = ["cluster"] if (self.x, self.y) == (0, 1) else ["cluster", "x", "y"]
        return self.model_copy(update={key: getattr(self, key) - 1 for key in keys if getattr(self, key) > gone})

    def options(self) -> Options:
        """Return the options that this view gives to a figure."""
        return Options(x=self.x, y=self.y)


def show_fields(screen: Screen, fields: Fields, keys: Iterable[str]) -> None:
    """Show the controls of these dotted keys of a scenario's fields. A schedule shows as the word "schedule"."""
    for key in keys:
        value = lookup(fields, key)
        screen.values[key] = "schedule" if isinstance(value, dict) else value


def _declared(scenario: Scenario) -> dict[str, Parameter]:
    """Return the parameters that a cluster declares, by their key."""
    return parameters_of(type(scenario.clusters[0]))


def cluster_keys(scenario: Scenario) -> list[str]:
    """Return the keys of the parameters that have a slider for each cluster, such as the variance `v`."""
    return [key for key in _declared(scenario) if key not in _WITH_OWN_SLIDERS]


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}".lower()


def _sliders(scenario: Scenario, chosen: int) -> list[Any]:
    """Return the sliders of all clusters if there are one or two, and otherwise a menu and those of the chosen one."""
    M, declared, keys = len(scenario.clusters), _declared(scenario), cluster_keys(scenario)

    def slider(sigma: int, key: str) -> html.Div:
        return controls.slider(f"clusters.{sigma}.{key}", declared[key], subscript(sigma))

    separation = controls.slider("clusters.*.ell", declared["ell"])
    if M <= 2:
        prior = [slider(0, "p")] if M == 2 else []
        return [*prior, *(slider(sigma, key) for key in keys for sigma in range(M)), separation]
    keys = ["p", *keys]
    options = {sigma: f"{sigma + 1} of {M}" for sigma in range(M)}
    help_text = f"The cluster whose {_listed([declared[key].name for key in keys])} the sliders set."
    picker = controls.select("view.cluster", "Cluster", options, help_text)
    return [picker, *(slider(chosen, key) for key in keys), separation]


def _cluster_grid(scenario: Scenario, priors_change: bool) -> html.Div:
    """Return the grid with a row for each cluster, and a column for each declared parameter and for the label."""
    M, declared = len(scenario.clusters), _declared(scenario)
    names = {key: parameter.name for key, parameter in declared.items()}
    rows = []
    for sigma in range(M):
        cells = [
            controls.cell(f"clusters.{sigma}.{key}", f"{name} of cluster {sigma + 1}")
            for key, name in (names | {"label": "Label"}).items()
        ]
        remove = controls.button("clusters.remove", "×", sigma, f"Remove cluster {sigma + 1}", "quiet", disabled=M == 1)
        rows.append((str(sigma + 1), [*cells, remove]))
    heads = {key: f"{parameter.name.lower()} {parameter.symbol}" for key, parameter in declared.items()}
    if priors_change:
        heads["p"] += "(0)"
    grid = controls.grid("Each cluster", [*heads.values(), "class", ""], rows)
    return html.Div(grid, className="clusters")


def _grids(scenario: Scenario, priors_change: bool) -> list[Any]:
    M = len(scenario.clusters)

    def overlap(i: int, j: int) -> Any:
        return controls.cell(f"overlaps.{j}.{i}", f"Overlap of clusters {j + 1} and {i + 1}") if j < i else ""

    directions = [f"B{subscript(j)}" for j in range(M)]
    rows = [(directions[i], [overlap(i, j) for j in range(M - 1)]) for i in range(1, M)]
    overlaps = controls.grid("Overlaps T of their directions, −1 to 1", directions[:-1], rows) if M > 1 else None
    help_text = "One more, in a direction of its own."
    add = controls.button("clusters.add", "Add a cluster", title=help_text, disabled=M == MOST_CLUSTERS)
    return [_cluster_grid(scenario, priors_change), add, overlaps]


def show_data(scenario: Scenario, view: DataView, screen: Screen) -> None:
    """Fill the slots `data` and `clusters`, and show the values of their controls and of K."""
    M, fields = len(scenario.clusters), scenario.to_dict()
    chosen = min(view.cluster, M - 1)
    priors_change = scheduled(fields["clusters"]) is not None
    screen.slots["data"] = Slot([M, chosen], lambda: _sliders(scenario, chosen))
    screen.slots["clusters"] = Slot([M, priors_change], lambda: _grids(scenario, priors_change))
    show_fields(screen, fields, (f"clusters.{sigma}.{key}" for sigma in range(M) for key in _declared(scenario)))
    screen.values |= {f"clusters.{sigma}.p": p for sigma, p in enumerate(starting_priors(fields["clusters"]))}
    screen.values |= {f"clusters.{sigma}.label": str(label) for sigma, label in enumerate(scenario.cluster_labels)}
    screen.values |= {f"overlaps.{i}.{j}": scenario.mixture.T[i, j] for i, j in combinations(range(M), 2)}
    screen.values["clusters.*.ell"] = scenario.clusters[0].ell if len(set(scenario.mixture.ell)) == 1 else "mixed"
    screen.values |= {"K": len(scenario.labels), "view.cluster": chosen}


def plane_picker(scenario: Scenario, brief: bool = False) -> Slot:
    """Return the two menus that choose the plane of the plots. With one or two clusters there is no choice.

    Menus that are `brief` hold only the directions' symbols, and so fit above a plot on a phone.
    """
    M = len(scenario.clusters)
    entries = {"x": "First direction of the plane", "y": "Second direction of the plane"}
    options = {sigma: f"B{subscript(sigma)}" if brief else f"cluster {sigma + 1}" for sigma in range(M)}
    help_text = "The two clusters whose directions span the plane shown."
    return Slot(
        [M, brief], lambda: controls.select_row("view", "Plane", entries, options, help_text) if M > 2 else None
    )


def show_plane(scenario: Scenario, view: DataView, screen: Screen) -> None:
    """Show the values of the menus that choose the plane."""
    x, y = view.options().plane(len(scenario.clusters))
    screen.values |= {"view": True, "view.x": x, "view.y": y}
