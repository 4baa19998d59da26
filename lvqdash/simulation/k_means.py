"""Batch k-means, to set beside on-line training on the same examples."""

import numpy as np
from scipy.cluster.vq import vq

from lvqdash.kernels import Floats

MOST_ROUNDS = 300


def squared_distances(xi: Floats, w: Floats, weights: Floats | None = None) -> Floats:
    """Return |ξ − w_S|² with the shape […, prototype], for examples of the shape […, coordinate].

    Any `weights` multiply the squares of the coordinates.
    """
    squares = (xi[..., None, :] - w) ** 2
    return np.sum(squares if weights is None else weights * squares, axis=-1)


def lloyd_round(xi: Floats, centres: Floats) -> Floats:
    """Return the centres, each moved to the mean of the examples that are nearest to it. One without any stays."""
    members = vq(xi, centres, check_finite=False)[0] == np.arange(len(centres))[:, None]
    counts = members.sum(axis=1, keepdims=True)
    return np.where(counts > 0, members @ xi / np.maximum(counts, 1), centres)


def k_means(xi: Floats, start: Floats) -> Floats:
    """Return the centres at the start and after each round that moved them, as [round, centre, coordinate]."""
    path = [start]
    while len(path) <= MOST_ROUNDS and not np.array_equal(means := lloyd_round(xi, path[-1]), path[-1]):
        path.append(means)
    return np.array(path)
