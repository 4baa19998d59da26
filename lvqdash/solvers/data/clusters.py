"""Points that are drawn once from a scenario's Gaussian clusters."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from lvqdash.kernels import Floats, Ints
from lvqdash.scenario.common import Cluster
from lvqdash.scenario.data import Data, OnTable
from lvqdash.scenario.features import FeatureGroup
from lvqdash.scenario.matrices import Matrix
from lvqdash.simulation.coordinates import coordinate_groups, group_sizes
from lvqdash.simulation.sources import draw_sequence
from lvqdash.solvers.online.setup import training_of
from lvqdash.tables.arrays import table_of_points
from lvqdash.tables.dataset import DEFAULT_ROWS
from lvqdash.tables.table import Table
from lvqdash.theory.mixture import Mixture


def _upright_basis(B: Floats) -> Floats:
    """Return axes as columns, of which the first lies along B₁, and the second points to B₂'s side of it."""
    axes, sizes = np.linalg.qr(B.T)
    return axes * np.where(np.diag(sizes) < 0, -1, 1)


def _column_order(mixture: Mixture, basis: Floats, N: int) -> Ints:
    """Return the two coordinates along which the centres lie furthest apart, and then the others group by group.

    Their distances count in units of the clusters' own spread. The `basis` turns the signal space.
    """
    groups = coordinate_groups(mixture.group_of_dimension, group_sizes(mixture.shares, N))
    separations = np.zeros(N)
    separations[: len(basis)] = (mixture.centres @ basis).var(axis=0) / mixture.variances_along.mean(axis=0)
    shown = np.sort(np.argsort(-np.round(separations / (separations.max() or 1), 9), kind="stable")[:2])
    others = np.argsort(groups, kind="stable")
    return np.concatenate([shown, others[~np.isin(others, shown)]])


def upright(points: Floats, mixture: Mixture) -> Floats:
    """Return points whose first coordinates are those of span(B), turned so that B₁ lies along the first axis.

    B₂ then lies in the plane of the first two axes, on the positive side of the second. Groups of features are each
    turned in that way, so that every column stays in one group, and the two most telling columns are put first.
    """
    basis = block_diag(*(_upright_basis(B) for B in mixture.parts_of_B if B.size))
    turned = np.concatenate([points[..., : len(basis)] @ basis, points[..., len(basis) :]], axis=-1)
    return turned if mixture.is_round else turned[..., _column_order(mixture, basis, points.shape[-1])]


class _Draw(NamedTuple):
    """All that the points depend on."""

    clusters: tuple[Cluster, ...]
    overlaps: Matrix | None
    features: tuple[FeatureGroup, ...] | None
    alterations: tuple[tuple[str, float], ...]
    """The keys that alter the examples, such as `label_noise`, with their values."""
    uses_labels: bool
    """It is true if the rule uses labels, and the examples are altered. Label noise acts only then."""
    N: int
    rows: int
    seed: int


@lru_cache(4)
def _table_of(draw: _Draw) -> Table:
    """Return the points as a table. It is kept, and with it the fits that it remembers."""
    model = {"clusters": draw.clusters, "overlaps": draw.overlaps, "features": draw.features}
    data = {"dataset": "clusters", **model, **dict(draw.alterations)}
    learner = Data.read(data | {"rule": "lvq1" if draw.uses_labels else "vq", "eta": 1, "alpha_max": 1})
    source = draw_sequence(training_of(learner, draw.N, draw.rows / draw.N), draw.rows, draw.seed)
    class_of_kind = np.array([learner.classes.index(label) for label in learner.shown_labels])
    return table_of_points(upright(source.xi, learner.mixture), class_of_kind[source.clusters], learner.classes)


def table_of_clusters(scenario: OnTable) -> Table:
    """Return the first examples of a run on the scenario's clusters as a table. They are those of a `Walkthrough`."""
    alterations = tuple((key, getattr(scenario, key)) for key in scenario.alterations)
    draw = _Draw(
        clusters=scenario.clusters,
        overlaps=scenario.overlaps,
        features=scenario.features,
        alterations=alterations,
        uses_labels=bool(alterations) and scenario.rule.supervised,
        N=scenario.dimension,
        rows=scenario.dataset.rows or DEFAULT_ROWS,
        seed=scenario.seed,
    )
    return _table_of(draw)
