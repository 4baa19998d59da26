"""The side of its marker on which each prototype's name stands, so that it covers no other marker or name.

A name keeps its side while the player moves the prototypes, so the sides are chosen for the whole path. Only the
browser knows a plot's size, so they are chosen for several sizes at once. Lengths here are in units of the type size.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats

SIDES = {
    "top right": (1, 1), "top left": (-1, 1), "bottom right": (1, -1), "bottom left": (-1, -1),
    "middle right": (1, 0), "middle left": (-1, 0), "top center": (0, 1), "bottom center": (0, -1),
}  # fmt: skip
"""Plotly's name for each side, and its direction."""
USUAL_SIDES = ("bottom right", "top left", "top right", "bottom left", "middle right")
"""The side of each prototype that has room."""
_NAME = np.array([1.35, 1.05])
"""The width and the height of a name."""
_PLOT_SIZES, _PHONE_SIZES = (15, 20, 26, 34), (10, 13, 17, 23)
"""The lengths that the longer axis of a plane may have."""
_MOMENTS = 16
"""The number of moments at which a path is looked at."""
_WEIGHT_OF_PATH, _WEIGHT_OF_HABIT = 0.01, 1e-7
"""How much the whole path, and a name on an unusual side, count against the moment that is shown."""


def _covered(apart: Floats, weights: Floats, step: Floats, size: Floats) -> Floats:
    """Return how much a name covers of a box of this `size`, summed over the cases, as [prototype, other, across, up].

    `apart` [case, prototype, other, axis] leads from the other's box to the prototype. The name is moved from there by
    −2 to 2 times the `step` along each axis, and those numbers are the last two indices.
    """
    steps = np.array([0, 1, 2, -2, -1])
    shared = []
    for axis in range(2):
        distance = np.abs(np.add.outer(step[axis] * steps, apart[..., axis]))
        shared.append(np.clip((_NAME[axis] + size[axis]) / 2 - distance, 0, min(_NAME[axis], size[axis])))
    across, up = shared
    areas: Floats = (weights * across.transpose(2, 3, 0, 1)) @ up.transpose(2, 3, 1, 0)
    return areas


def _along(costs: Floats, K: int, *prototypes: int) -> Floats:
    """Return the costs of these prototypes' sides, in a shape that has an axis for the side of each of K."""
    return costs.reshape([len(SIDES) if S in prototypes else 1 for S in range(K)])


def name_sides(
    theme: Theme,
    shown: Floats,
    paths: Floats,
    bounds: Floats,
    diameter: float,
    usual: Sequence[str] = USUAL_SIDES,
    others: ArrayLike = (),
) -> list[str]:
    """Return the side of each prototype's name. Of all choices it is the one that covers least.

    Args:
        theme: The theme of the plot.
        shown: The prototypes at the moment that is drawn, as [prototype, axis].
        paths: The prototypes at all moments, as [time, prototype, axis].
        bounds: The ranges of the axes, which have the same scale, as [axis, end].
        diameter: The size of a prototype's marker, in pixels.
        usual: The side that each prototype takes if nothing is in the way.
        others: Further markers to keep clear of, such as the prototypes of pins, as [marker, axis].
    """
    K, marker = len(shown), np.full(2, diameter / theme.type_size)
    # Plotly leaves a quarter of the marker's radius, and a pixel, between it and the name.
    step = 0.625 * marker + 1 / theme.type_size + _NAME / 2
    passed = paths[np.linspace(0, len(paths) - 1, _MOMENTS).astype(int)]
    scales = np.array(_PHONE_SIZES if theme.compact else _PLOT_SIZES) / np.ptp(bounds, axis=1).max()
    # A case is one moment at one size.
    fixed = np.tile(np.reshape(others, (-1, 2)), (_MOMENTS + 1, 1, 1))
    moments = np.nan_to_num(np.concatenate([np.array([shown, *passed]), fixed], axis=1))
    cases = np.concatenate(np.multiply.outer(scales, moments))
    weights = np.tile([1, *[_WEIGHT_OF_PATH / _MOMENTS] * _MOMENTS], len(scales))
    apart = cases[:, :K, None] - cases[:, None]
    across, up = np.array(list(SIDES.values())).T
    on_markers = _covered(apart, weights, step, marker)[:, :, across, up].sum(axis=1)
    on_names = _covered(apart[:, :, :K], weights, step, _NAME)[:, :, across[:, None] - across, up[:, None] - up]
    unusual = np.where(np.array(list(SIDES)) == np.array(usual[:K])[:, None], 0, _WEIGHT_OF_HABIT)
    total = np.zeros([1] * K)
    for T in range(K):
        with_earlier = sum(_along(on_names[S, T], K, S, T) for S in range(T))
        total = total + (_along(on_markers[T] + unusual[T], K, T) + with_earlier)
    return [list(SIDES)[index] for index in np.unravel_index(total.argmin(), total.shape)]
