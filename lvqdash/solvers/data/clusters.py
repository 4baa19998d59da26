"""Points that are drawn once from a scenario's Gaussian clusters."""

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.scenario.data import OnTable
from lvqdash.simulation.sources import draw_sequence
from lvqdash.solvers.online.setup import training_of
from lvqdash.tables.arrays import table_of_points
from lvqdash.tables.dataset import DEFAULT_ROWS
from lvqdash.tables.table import Table
from lvqdash.theory.mixture import Mixture


def dimension_of(scenario: OnTable) -> int:
    """Return the number of coordinates of the points. By default they are just enough to hold the clusters."""
    return scenario.dataset.dimension or max(scenario.mixture.B.shape[1], 2)


def upright(points: Floats, mixture: Mixture) -> Floats:
    """Return points whose first coordinates are those of span(B), turned so that B₁ lies along the first axis.

    B₂ then lies in the plane of the first two axes, on the positive side of the second.
    """
    axes, sizes = np.linalg.qr(mixture.B.T)
    axes = axes * np.where(np.diag(sizes) < 0, -1, 1)
    spanned = len(axes)
    return np.concatenate([points[..., :spanned] @ axes, points[..., spanned:]], axis=-1)


def table_of_clusters(scenario: OnTable) -> Table:
    """Return the first examples of a run on the scenario's clusters as a table. They are those of a `Walkthrough`."""
    N, count = dimension_of(scenario), scenario.dataset.rows or DEFAULT_ROWS
    source = draw_sequence(training_of(scenario, N, count / N), count, scenario.seed)
    class_of_kind = np.array([scenario.classes.index(label) for label in scenario.shown_labels])
    return table_of_points(upright(source.xi, scenario.mixture), class_of_kind[source.clusters], scenario.classes)
