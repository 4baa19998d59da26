"""The plane that a learned matrix spans: its two leading eigenvectors, scaled by the roots of their eigenvalues."""

from typing import Any

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.simulation.matrix import matrix_in
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.tables.fit import Fit, Rows

_TIE = 0.05
"""Eigenvalues that differ by less than this share tie, so that chance decides which of them leads."""
_WIDEST = 4
"""So many of the directions in which the classes are the widest may settle a tie."""


def plane_layout(K: int, N: int) -> RowLayout:
    """Return what is kept of a moment.

    That is whether the second axis `is_tied`, Λ's falling `eigenvalues`, the `axes`, and the prototypes `w` on them.
    """
    return RowLayout("is_tied", eigenvalues=(N,), axes=(2, N), w=(K, 2))


def _leading(sizes: Floats, vectors: Floats, widest: Floats) -> Floats:
    """Return two orthonormal directions [axis, coordinate], from falling eigenvalues and their eigenvectors as rows.

    They are the leading eigenvectors, unless further ones tie with them. So it is at the start, and for the second
    axis with two classes. The leader is then often a direction in which no row varies. So the first of the `widest`
    directions that lies mostly among those that tie is projected on them, and takes its place.
    """
    found = vectors[:0]
    for rank in range(2):
        tied = vectors[sizes >= (1 - _TIE) * sizes[rank]]
        candidates = np.vstack([widest @ tied.T @ tied, vectors[:2]])
        candidates -= candidates @ found.T @ found
        lengths = np.linalg.norm(candidates, axis=1)
        chosen = np.argmax(lengths > 0.7)
        found = np.vstack([found, candidates[chosen] / lengths[chosen]])
    return found


def planes_of(states: Floats, K: int, fit: Fit) -> Floats:
    """Return a row of the `plane_layout` for each of the states [time, row, coordinate].

    With a single coordinate, the second axis is 0.
    """
    layout, widest, rows = plane_layout(K, fit.N), fit.spectrum.axes[::-1][:_WIDEST], []
    for w, metric in zip(states[:, :K], matrix_in(states), strict=True):
        sizes, vectors = np.linalg.eigh(metric)
        sizes, vectors, axes = sizes[::-1].clip(0), vectors.T[::-1], np.zeros((2, fit.N))
        leading = _leading(sizes, vectors, widest) if fit.N > 2 else vectors
        axes[: fit.N] = leading * np.sqrt(np.sum(leading @ metric * leading, axis=1, keepdims=True).clip(0))
        is_tied = fit.N > 2 and abs(leading[1] @ vectors[1]) < 1 - 1e-9
        rows.append(layout.pack(is_tied=is_tied, eigenvalues=sizes, axes=axes, w=w @ axes.T))
    return np.array(rows)


def steadied(planes: Any, rows: Rows) -> Any:
    """Return `planes` in the `plane_layout`, each turned within itself so that the `rows` move least.

    An eigenvector has no sign, and the two may change places. So only the last axes stay as they are, but for their
    signs, which put the first class to the left and below. Each earlier pair is turned or mirrored to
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
