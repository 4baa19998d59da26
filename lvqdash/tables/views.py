"""The plane in which the rows of a table are shown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.tables.whitening import spectrum_of

_UNIT = re.compile(r" [(\[]\D[^()\[\]]*[)\]]$")
"""This matches the unit at the end of a column's name, such as " (cm)"."""


class View(NamedTuple):
    """A plane through the coordinates of a fit. An example ξ is shown at `xi @ axes.T`."""

    axes: Floats
    """Two orthonormal vectors, with the shape [2, coordinate]. The second is 0 if there is only one coordinate."""
    names: tuple[str, str]
    """The name of each axis, as plain text."""
    is_whole: bool
    """The plane holds all coordinates, so that it shows distances as they are."""


def view_of_columns(columns: Sequence[str], treatment: str) -> View:
    """Return the plane of the first two of these columns. A `treatment`, such as "whitened", replaces their units."""
    names = list(columns[:2])
    if treatment:
        bare = [_UNIT.sub("", name) for name in names]
        names = [f"{name}, {treatment}" for name in (bare if len(set(bare)) == len(names) else names)]
    second = names[1] if len(names) > 1 else ""
    return View(np.eye(2, len(columns)), (names[0], second), len(columns) <= 2)


def _signed(axis: Floats) -> Floats:
    """Return the axis or its opposite, whichever has its largest entry positive."""
    return axis if axis[np.abs(axis).round(9).argmax()] > 0 else -axis


def _widest(points: Floats, taken: Floats, count: int, least: float) -> Floats:
    """Return up to `count` axes along which the points spread most, at right angles to those that are `taken`.

    An axis along which their variance is at most `least` does not count.
    """
    deviations = points - points.mean(axis=0)
    sizes, axes = spectrum_of(deviations - deviations @ taken.T @ taken)
    found = [_signed(axis) for axis in axes[sizes > least][::-1][:count]]
    return np.reshape(found, (-1, points.shape[1]))


def _filled(axes: Floats) -> Floats:
    """Return two orthonormal axes that begin with these. The coordinates' own axes stand in for any that is missing."""
    while len(axes) < 2:
        spare = np.eye(2, axes.shape[1]) - axes[:, :2].T @ axes
        lengths = np.linalg.norm(spare, axis=1)
        axes = np.vstack([axes, spare[lengths.argmax()] / lengths.max()])
    return axes


def view_of_spread(xi: Floats, means: Floats) -> View:
    """Return the plane in which the class `means` spread most, for examples `xi` of more than two coordinates.

    Where the means do not span a plane, the widest spread of the examples completes it. So a single mean gives the
    first two principal components.
    """
    least = 1e-14 * float(xi.var(axis=0).sum())
    of_means = _widest(means, np.zeros((0, xi.shape[1])), 2, least)
    if len(of_means) and (means[0] - means.mean(axis=0)) @ of_means[0] > 0:
        of_means[0] *= -1  # The first class lies on the left.
    if len(of_means) == 2:
        return View(of_means, ("widest spread of the class means", "their second widest spread"), False)
    axes = _filled(np.vstack([of_means, _widest(xi, of_means, 2 - len(of_means), least)]))
    if len(of_means) == 1:
        return View(axes, ("along the class means", "widest spread across them"), False)
    return View(axes, ("first principal component", "second principal component"), False)
