"""The plane that a learned matrix spans: its two leading eigenvectors, scaled by the roots of their eigenvalues."""

from typing import Any

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.simulation.matrix import metric_in
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.tables.fit import Fit, Rows

_TIE = 1e-9
"""Eigenvalues that differ by less than this count as equal."""


def plane_layout(K: int, N: int) -> RowLayout:
    """Return what is kept of a moment: Λ's falling `eigenvalues`, the `axes`, and the prototypes on them."""
    return RowLayout(eigenvalues=(N,), axes=(2, N), w=(K, 2))


def planes_of(states: Floats, K: int, fit: Fit) -> Floats:
    """Return a row of the `plane_layout` for each of the states [time, row, coordinate].

    Among equal eigenvalues, as at the start, the direction in which the classes are the widest leads. With a single
    coordinate, the second axis is 0.
    """
    count, _, N = states.shape
    within = fit.train.xi - fit.means[fit.train.classes]
    spread, metrics = within.T @ within, metric_in(states)
    vectors = np.linalg.eigh(metrics + _TIE * spread / (spread.trace() or 1))[1][..., ::-1]
    sizes = np.einsum("tij,tij->tj", metrics @ vectors, vectors).clip(0)
    leading = vectors.swapaxes(1, 2)[:, :2]
    axes = np.zeros((count, 2, N))
    axes[:, :N] = leading * np.sqrt(sizes[:, :2, None])
    w = states[:, :K] @ axes.swapaxes(1, 2)
    return np.column_stack([sizes, axes.reshape(count, -1), w.reshape(count, -1)])


def steadied(planes: Any, rows: Rows) -> Any:
    """Return `planes` in the `plane_layout`, each turned within itself so that the `rows` move least.

    An eigenvector has no sign, and two of nearly one eigenvalue have hardly a direction. So only the last axes are the
    eigenvectors themselves, with the first class to the left and below. Each earlier pair is turned or mirrored to
    match the pair after it, which changes no distance.
    """
    planes, centred = planes.copy(), rows.xi - rows.xi.mean(axis=0)
    axes, w = planes["axes"], planes["w"]
    of_first_class = axes[-1] @ centred[rows.classes == rows.classes.min()].mean(axis=0)
    turn = np.diag(np.where(of_first_class > 0, -1.0, 1.0))
    for time in reversed(range(len(planes))):
        if time < len(planes) - 1:
            left, _, right = np.linalg.svd((axes[time + 1] @ centred.T) @ (centred @ axes[time].T))
            turn = left @ right
        axes[time], w[time] = turn @ axes[time], w[time] @ turn.T
    return planes
