"""Training with all coordinates written out, for the few dimensions in which each example can be looked at."""

from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.rules import Rule

_MOST_ROUNDS = 300


class Examples(NamedTuple):
    xi: Floats
    clusters: Ints


def draw_examples(centres: Floats, v: Floats, priors: Floats, seed: int) -> Examples:
    """One for each row of priors. More of them extend the sample, and other clusters deform it."""
    lots = np.random.default_rng([seed, 0]).random(len(priors))
    noise = np.random.default_rng([seed, 1]).standard_normal((len(priors), centres.shape[1]))
    clusters = np.sum(np.cumsum(priors, axis=1)[:, :-1] <= lots[:, None], axis=1)
    return Examples(centres[clusters] + np.sqrt(v)[clusters, None] * noise, clusters)


def modulation(rule: Rule, d: Floats, right: Flags, parameter: float, usual_distance: float) -> Floats:
    """f for one example. Sato and Yamada's form measures d_J + d_W against the usual distance N Σ p v."""
    f = np.zeros(len(d))
    if not rule.normalised:
        rule.modulate(d, right, parameter, f)
        return f
    J, W = np.where(right, d, np.inf).argmin(), np.where(right, np.inf, d).argmin()
    mean = (d[J] + d[W]) / 2
    rule.modulate(d, right, parameter * mean / usual_distance, f)
    f[J], f[W] = f[J] * d[W] / mean, f[W] * d[J] / mean
    return f


def squared_distances(xi: Floats, w: Floats) -> Floats:
    """[…, prototype] for examples […, coordinate]."""
    return np.sum((xi[..., None, :] - w) ** 2, axis=-1)


def k_means(xi: Floats, start: Floats) -> Floats:
    """Lloyd's algorithm: the centres at the start and after each round that moved them. One without examples stays."""
    path = [start]
    while len(path) <= _MOST_ROUNDS:
        nearest = squared_distances(xi, path[-1]).argmin(axis=1)
        means = np.array([xi[nearest == S].mean(axis=0) if S in nearest else w for S, w in enumerate(path[-1])])
        if np.array_equal(means, path[-1]):
            break
        path.append(means)
    return np.array(path)
