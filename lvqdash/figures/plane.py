"""The data in a plane of span(B), on which on-line learning and the equilibrium draw their prototypes.

span(B) is the space of the directions B_σ in which the clusters' centres lie.
"""

import math
from collections.abc import Sequence
from functools import singledispatch
from typing import Any

import numpy as np

from lvqdash.figures.parts import SILENT, Canvas, PlotAxis, axis
from lvqdash.figures.text import class_name, prototype_name, subscript, worded
from lvqdash.figures.theme import Style, Theme, class_marker, translucent
from lvqdash.kernels import Floats
from lvqdash.scenario.common import Scenario
from lvqdash.theory.plane import Plane

PLANE_TITLE = "Prototypes among the data"
_CLOUD_POINTS = 220
# The same draws every time, so that a slider stretches the cloud and does not reshuffle it.
_NOISE = np.random.default_rng(7).standard_normal((12, _CLOUD_POINTS, 2))


def cloud_size(theme: Theme) -> int:
    """Return how many examples are drawn of a cluster whose prior is 1."""
    return _CLOUD_POINTS // 2 if theme.compact else _CLOUD_POINTS


@singledispatch
def covariances(plane: Plane) -> Floats:
    """Return each cluster's covariance along the plane's axes, with the shape [cluster, 2, 2].

    A second axis that is 0 stands for a random direction, along which a cluster has its mean variance.
    """
    mixture = plane.mixture
    excess = mixture.variances_along - mixture.v[:, None]
    return mixture.v[:, None, None] * np.eye(2) + (plane.axes * excess[:, None]) @ plane.axes.T


def spreads(plane: Plane) -> Floats:
    """Return the symmetric root of each cluster's covariance in the plane, with the shape [cluster, 2, 2]."""
    if plane.mixture.is_round:
        return np.sqrt(plane.mixture.v)[:, None, None] * np.eye(2)
    sizes, axes = np.linalg.eigh(covariances(plane))
    return axes * np.sqrt(np.maximum(sizes, 0))[:, None] @ axes.swapaxes(1, 2)


def cluster_cloud(plane: Plane, sigma: int, prior: float, theme: Theme) -> Floats:
    """Return examples of the cluster σ, as many as its prior asks for, in the shape [example, axis]."""
    count = math.ceil(prior * cloud_size(theme) - 1e-9)
    return plane.centres[sigma] + _NOISE[sigma, :count] @ spreads(plane)[sigma]


def _members(scenario: Scenario, label: object) -> list[int]:
    """Return the clusters of a class."""
    return [sigma for sigma, own in enumerate(scenario.cluster_labels) if own == label]


def add_classes(canvas: Canvas, scenario: Scenario, plane: Plane, examples: Sequence[Floats]) -> None:
    """Add a cloud for each class, and then their centres. `examples` has an array [example, axis] for each."""
    theme = canvas.theme
    for index, (label, cloud) in enumerate(zip(scenario.classes, examples, strict=True)):
        marker = theme.marker(translucent(theme.class_colour(index), 0.33), 5, class_marker(index), rim=0)
        canvas.dots(cloud[:, 0], cloud[:, 1], class_name(label), marker, **SILENT)
    for index, label in enumerate(scenario.classes):
        x, y = plane.centres[_members(scenario, label)].T
        marker = theme.marker(theme.class_colour(index), 13, "cross-thin", 2.2)
        canvas.dots(x, y, f"centre, {class_name(label)}", marker, showlegend=False)


def add_data(canvas: Canvas, scenario: Scenario, plane: Plane, priors: Floats) -> None:
    """Add the clouds and centres of the classes, with examples drawn from the model under these priors."""
    theme = canvas.theme
    examples = [
        np.concatenate([cluster_cloud(plane, sigma, priors[sigma], theme) for sigma in _members(scenario, label)])
        for label in scenario.classes
    ]
    add_classes(canvas, scenario, plane, examples)


def plane_bounds(plane: Plane, always: Floats, if_near: Floats) -> Floats:
    """Return the ranges of both axes, in the shape [axis, end].

    They hold the data and the points `always`, and the points `if_near` as far as these do not dwarf the data.
    """
    spread = 1.7 * np.sqrt(np.diagonal(covariances(plane), axis1=1, axis2=2))
    core = np.concatenate([plane.centres - spread, plane.centres + spread, np.zeros((1, 2)), always])
    low, high = core.min(axis=0), core.max(axis=0)
    size = float((high - low).max())
    shown = np.concatenate([core, np.clip(if_near, low - size, high + size)])
    step = 2 ** math.floor(math.log2(size / 7))
    return np.column_stack([np.floor(shown.min(axis=0) / step - 0.4), np.ceil(shown.max(axis=0) / step + 0.4)]) * step


def axis_titles(plane: Plane) -> tuple[str, str]:
    """Return the names of a plane's two axes."""
    one, other = (f"towards cluster {sigma + 1}" for sigma in plane.clusters)
    first, second = (f"B{subscript(sigma)}" for sigma in plane.clusters)
    along = worded(f"{one} ({first})", f"along {first}")
    if not plane.axes[1].any():
        return along, worded("sideways", f"across {first}")
    if abs(plane.cosine) < 1e-9:
        return along, worded(f"{other} ({second})", f"along {second}")
    return along, worded(f"sideways, {other}", f"across {first}, towards {second}")


def plane_axes(
    theme: Theme, plane: Plane, bounds: Floats, titles: tuple[str, str] | None = None
) -> tuple[PlotAxis, PlotAxis]:
    """Return the axes of a plane, which have the same scale and the `bounds` [axis, end]."""
    zero: dict[str, Any] = {"zeroline": True, "zerolinecolor": translucent(theme.colours.muted, 0.3), "showgrid": False}
    titles = titles or axis_titles(plane)
    x, y = (axis(theme, name, ends.tolist(), **zero) for name, ends in zip(titles, bounds, strict=True))
    return x, y | {"scaleanchor": "x"}


def prototype_dot(canvas: Canvas, point: Floats, S: int, marker: Style, side: str) -> int:
    """Add the marker of the prototype S with its name on that `side`, and return the trace's index."""
    name = prototype_name(S)
    font = canvas.theme.font(canvas.theme.colours.ink, 1.05)
    label = {"mode": "markers+text", "text": [name], "textposition": side, "textfont": font}
    return canvas.dots(point[:1], point[1:], name, marker, cliponaxis=False, showlegend=False, **label)


def outside(points: Floats, bounds: Floats) -> list[int]:
    """Return the indices of the `points` [point, axis] that lie outside the `bounds` [axis, end]."""
    return np.flatnonzero(np.any((points < bounds[:, 0]) | (points > bounds[:, 1]), axis=1)).tolist()
