"""The states from which the search for minima starts. No start is random, and each scales with the data's units."""

import math
from collections.abc import Callable
from functools import partial
from itertools import chain, combinations_with_replacement

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.theory.equilibrium.effort import MOST_EXTRA_STARTS, MOST_STARTS
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import Configuration

Spots = tuple[int, ...]
"""The spot of each prototype that is not far: 0 for the data's mean, or σ + 1 for the centre of cluster σ."""
LIFTS = (0.7, 1.0)
"""The amounts by which a prototype's ρ is raised, to leave one minimum for another."""


def _spots(ensemble: Ensemble) -> Floats:
    centres = ensemble.mixture.centres
    return np.concatenate([[ensemble.p @ centres], centres])


def placements(ensemble: Ensemble) -> list[Spots]:
    """Return the ways to put prototypes on the mean, on centres or far out.

    Where there are too many, it keeps those that cover the data best.
    """
    if ensemble.K == 1:
        return [(0,)]
    spots = _spots(ensemble)
    distances = np.sum((spots[:, None] - spots) ** 2, axis=2)
    distinct = np.flatnonzero(~np.tril(distances < 1e-18 * ensemble.mixture.v.max(), -1).any(axis=1)).tolist()
    found: list[Spots] = []
    counts = [ensemble.K] if ensemble.can_run_away else range(ensemble.K, 0, -1)
    for near in counts:
        ways = np.fromiter(chain.from_iterable(combinations_with_replacement(distinct, near)), int).reshape(-1, near)
        if len(ways) > MOST_STARTS:
            misses = distances[ways[1:], 1:].min(axis=1) @ ensemble.p
            ways = ways[[0, *1 + np.argsort(misses, kind="stable")[: MOST_STARTS - 1]]]
        found += map(tuple, ways.tolist())
    return found


def start_vectors(ensemble: Ensemble, alpha: float, chosen: Spots) -> Floats:
    """Return the prototypes as rows, each with r coordinates in span(B) and then K outside it.

    Prototypes on one spot form a regular simplex outside span(B).
    """
    K, near = ensemble.K, len(chosen)
    together = np.equal.outer(chosen, chosen)
    simplex = np.eye(near) - together / together.sum(axis=1)
    outside = np.diag(
        [(alpha * weight) ** -0.5 if rank >= near else 0.0 for rank, weight in enumerate(ensemble.weights)]
    )
    contrast = ensemble.weights[0] - ensemble.weights[near - 1]
    thermal = np.sqrt(near / alpha / sum(ensemble.weights[:near]))
    outside[:near, :near] = thermal * np.eye(near) + 0.6 * contrast * np.sqrt(ensemble.p @ ensemble.mixture.v) * simplex
    return np.column_stack([_spots(ensemble)[[*chosen, *[0] * (K - near)]], outside])


def plain_start(ensemble: Ensemble, alpha: float, chosen: Spots) -> Floats:
    """Return a state in the basin below the `start_vectors`."""
    W = start_vectors(ensemble, alpha, chosen)
    # A lone prototype has one basin, so there is none to find.
    return ensemble.from_vectors(W) if ensemble.K == 1 else ensemble.descend(alpha, W)


def wide_start(ensemble: Ensemble, alpha: float, chosen: Spots) -> Floats:
    """Return a state in which the first prototype lives on the tails of the widest cluster.

    It lies on that cluster's centre, and as far out of span(B) as the cluster is wide.
    """
    mixture, r = ensemble.mixture, ensemble.r
    W = start_vectors(ensemble, alpha, chosen)
    W[0, :r] = mixture.centres[mixture.v.argmax()]
    W[0, r:] *= math.sqrt(mixture.v.max() + ensemble.K / alpha) / np.linalg.norm(W[0, r:])
    return ensemble.from_vectors(W)


def cold_start(ensemble: Ensemble, alpha: float, chosen: Spots) -> Floats:
    """Return a state that has settled at twice the α̃, and has been brought back by steps.

    That finds a well which has only just appeared, and whose basin is still small.
    """
    x = plain_start(ensemble, 2 * alpha, chosen)
    for factor in (2, 1.55, 1.2):
        x = ensemble.settle(factor * alpha, x, 20, 1e-2, ceiling=ensemble.ceiling(alpha)).x
    return x


def pooling_start(ensemble: Ensemble, alpha: float, chosen: Spots) -> Floats:
    """Return a state in which the first prototype takes all clusters that have no prototype of their own.

    Each prototype has the thermal spread that goes with its share of the examples.
    """
    p, own = ensemble.p, np.array(chosen[1:]) - 1
    members = np.eye(len(p))[own]
    members = np.vstack([1 - members.sum(axis=0), members]) * np.maximum(p, 1e-3)
    shares = members.sum(axis=1)
    return ensemble.encode(members @ ensemble.mixture.centres / shares[:, None], np.diag(1 / (alpha * shares)))


def starts(ensemble: Ensemble, alpha: float) -> list[Callable[[], Floats]]:
    """Return all starts, each as a function that makes its state x."""
    plain, v = placements(ensemble), ensemble.mixture.v
    several = [chosen for chosen in plain if len(chosen) > 1]
    wide = [chosen for chosen in several if not chosen[0] and v.max() > 1.5 * v.min()]
    apart = [chosen for chosen in several if len(set(chosen) - {0}) == ensemble.K]
    pooling = [chosen for chosen in several if not chosen[0] and len(set(chosen)) == ensemble.K < len(v)]
    kinds = (wide_start, wide), (cold_start, apart), (pooling_start, pooling)
    extra = [partial(start, ensemble, alpha, chosen) for start, some in kinds for chosen in some[:MOST_EXTRA_STARTS]]
    return [*(partial(plain_start, ensemble, alpha, chosen) for chosen in plain), *extra]


def lifted(state: Configuration, k: int, lift: float) -> Floats:
    """Return the state with prototype k held further from span(B), and the rest relaxed.

    Many a minimum lies just beyond another in this way.
    """
    ensemble = state.ensemble
    row = np.eye(ensemble.size)[ensemble.rho[k]]
    return ensemble.settle(state.alpha, state.x, 20, 1e-2, held=(row, row @ state.x + lift)).x
