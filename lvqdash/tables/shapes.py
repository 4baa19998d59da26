"""Labelled points in the plane, in shapes that show what prototypes can and cannot do."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from lvqdash.kernels import Floats, Ints

Points = tuple[Floats, Ints]
"""The points, with the shape [row, 2], and the index of each one's class."""


class Shape(NamedTuple):
    """A way to make points. With the usual blur they lie between about −3.5 and 3.5 on both axes."""

    title: str
    classes: int
    """The number of classes."""
    make: Callable[[int, float, RandomState], Points]
    """This takes the number of points, a factor on the usual blur, and the source of random numbers."""


def _scattered(
    centres: Sequence[tuple[float, float]], shares: Sequence[float], spreads: Floats, rows: int, random: RandomState
) -> Points:
    """Return round Gaussian blobs, each of which has its share of the rows and its standard deviation."""
    from sklearn.datasets import make_blobs

    counts = np.diff(np.round(np.cumsum([0, *shares]) * rows)).astype(int)
    return tuple(make_blobs(counts, centers=np.array(centres), cluster_std=spreads, shuffle=False, random_state=random))


def _blobs(rows: int, noise: float, random: RandomState) -> Points:
    centres = [(-1.9, 1.7), (1.9, -1.7), (1.7, 2.2), (-2.0, -2.0), (0.0, -0.1)]
    spreads = noise * np.array([0.55, 0.5, 0.42, 0.38, 0.3])
    return _scattered(centres, [0.3, 0.25, 0.2, 0.15, 0.1], spreads, rows, random)


def _ring(rows: int, noise: float, random: RandomState) -> Points:
    from sklearn.datasets import make_circles

    inner = rows // 3
    X, classes = make_circles((rows - inner, inner), shuffle=False, noise=0.1 * noise, factor=0.22, random_state=random)
    return 2.6 * X, classes


def _moons(rows: int, noise: float, random: RandomState) -> Points:
    from sklearn.datasets import make_moons

    X, classes = make_moons(rows, shuffle=False, noise=0.1 * noise, random_state=random)
    return (X - [0.5, 0.25]) * 2.0, classes


def _spirals(rows: int, noise: float, random: RandomState) -> Points:
    """Return two arms, each of which winds one and a quarter times round the origin."""
    classes = np.arange(rows) % 2
    # The root spreads the points evenly along an arm, whose outer turns are the longer ones.
    outwards = np.sqrt(np.linspace(0.015, 1, rows))
    angles = 2.5 * np.pi * outwards + np.pi * classes
    arms = 3.2 * outwards[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return arms + 0.13 * noise * random.standard_normal((rows, 2)), classes


def _xor(rows: int, noise: float, random: RandomState) -> Points:
    corners = [(1.7, 1.7), (-1.7, 1.7), (-1.7, -1.7), (1.7, -1.7)]
    X, corner = _scattered(corners, [0.25] * 4, np.full(4, 0.6 * noise), rows, random)
    return X, corner % 2


SHAPES = {
    "blobs": Shape("Blobs", 5, _blobs),
    "ring": Shape("Ring", 2, _ring),
    "moons": Shape("Moons", 2, _moons),
    "spirals": Shape("Spirals", 2, _spirals),
    "xor": Shape("XOR", 2, _xor),
}


def shape_points(name: str, rows: int, noise: float, seed: int) -> Points:
    """Return so many points of a shape, in random order. With one seed, each point moves smoothly with the `noise`."""
    random = RandomState(np.random.PCG64(seed))
    X, classes = SHAPES[name].make(rows, noise, random)
    order = random.permutation(rows)
    return X[order], classes[order]
