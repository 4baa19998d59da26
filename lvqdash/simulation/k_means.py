"""Batch k-means, to set beside on-line training on the same few examples."""

import numpy as np

from lvqdash.kernels import Floats

_MOST_ROUNDS = 300


def squared_distances(xi: Floats, w: Floats) -> Floats:
    """Return |ξ − w_S|² with the shape […, prototype], for examples of the shape […, coordinate]."""
    return np.sum((xi[..., None, :] - w) ** 2, axis=-1)


def k_means(xi: Floats, start: Floats) -> Floats:
    """Return the centres of Lloyd's algorithm at the start and after each round that moved them.

    They have the shape [round, centre, coordinate]. A centre that is nearest to no example stays where it is.
    """
    path = [start]
    while len(path) <= _MOST_ROUNDS:
        nearest = squared_distances(xi, path[-1]).argmin(axis=1)
        means = np.array([xi[nearest == S].mean(axis=0) if S in nearest else w for S, w in enumerate(path[-1])])
        if np.array_equal(means, path[-1]):
            break
        path.append(means)
    return np.array(path)
