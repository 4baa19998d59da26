"""Points that are drawn once from a scenario's Gaussian clusters."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.scenario.common import Cluster
from lvqdash.scenario.data import Data, OnTable
from lvqdash.scenario.matrices import Matrix
from lvqdash.simulation.sources import draw_sequence
from lvqdash.solvers.online.setup import training_of
from lvqdash.tables.arrays import table_of_points
from lvqdash.tables.dataset import DEFAULT_ROWS
from lvqdash.tables.table import Table
from lvqdash.theory.mixture import Mixture


def upright(points: Floats, mixture: Mixture) -> Floats:
    """Return points whose first coordinates are those of span(B), turned so that B₁ lies along the first axis.

    B₂ then lies in the plane of the first two axes, on the positive side of the second.
    """
    axes, sizes = np.linalg.qr(mixture.B.T)
    axes = axes * np.where(np.diag(sizes) < 0, -1, 1)
    spanned = len(axes)
    return np.concatenate([points[..., :spanned] @ axes, points[..., spanned:]], axis=-1)


class _Draw(NamedTuple):
    """All that the points depend on."""

    clusters: tuple[Cluster, ...]
    overlaps: Matrix | None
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
    data = {"dataset": "clusters", "clusters": draw.clusters, "overlaps": draw.overlaps, **dict(draw.alterations)}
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
        alterations=alterations,
        uses_labels=bool(alterations) and scenario.rule.supervised,
        N=scenario.dimension,
        rows=scenario.dataset.rows or DEFAULT_ROWS,
        seed=scenario.seed,
    )
    return _table_of(draw)
