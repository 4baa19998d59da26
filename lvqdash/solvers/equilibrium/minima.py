"""Finding the local minima of the free energy at one α̃, from fixed starts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, islice
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Job, Numbers, Progress
from lvqdash.kernels import Floats
from lvqdash.theory.equilibrium.ensemble import LEAST_WEIGHT, Ensemble, State

MOST_STARTS = 60
"""For each number of far prototypes. Two clusters never reach it."""
_STEP_OFF = 0.15
Spots = tuple[int, ...]
"""For each prototype that is not far: 0 for the data's mean, or σ + 1 for the centre of cluster σ."""


def _spots(ensemble: Ensemble) -> Floats:
    centres = ensemble.mixture.centres
    return np.concatenate([[ensemble.p @ centres], centres])


def starts(ensemble: Ensemble) -> list[Spots]:
    """Every way to put prototypes on the mean, on centres or far out; of too many, those that cover the data best."""
    if ensemble.K == 1:
        return [(0,)]
    spots = _spots(ensemble)
    distances = np.sum((spots[:, None] - spots[1:]) ** 2, axis=2)
    distinct = [i for i in range(len(spots)) if not np.any(np.all(np.abs(spots[:i] - spots[i]) < 1e-9, axis=1))]
    found: list[Spots] = []
    for near in range(ensemble.K, 0, -1):
        if near < ensemble.K and ensemble.weights[-1] < LEAST_WEIGHT:
            break
        on_mean, *others = combinations_with_replacement(distinct, near)
        if len(others) >= MOST_STARTS:
            others.sort(key=lambda chosen: ensemble.p @ distances[list(chosen)].min(axis=0))
        found += [on_mean, *islice(others, MOST_STARTS - 1)]
    return found


def start_vectors(ensemble: Ensemble, alpha: float, chosen: Spots) -> tuple[Floats, Floats]:
    """Positions in span(B) and parts outside it. Prototypes on one spot form a regular simplex outside."""
    K, near = ensemble.K, len(chosen)
    together = np.equal.outer(chosen, chosen)
    simplex = np.eye(near) - together / together.sum(axis=1)
    outside = np.diag(
        [(alpha * weight) ** -0.5 if rank >= near else 0.0 for rank, weight in enumerate(ensemble.weights)]
    )
    contrast = ensemble.weights[0] - ensemble.weights[near - 1]
    thermal = np.sqrt(near / alpha / sum(ensemble.weights[:near]))
    outside[:near, :near] = thermal * np.eye(near) + 0.6 * contrast * np.sqrt(ensemble.p @ ensemble.mixture.v) * simplex
    return _spots(ensemble)[[*chosen, *[0] * (K - near)]], outside


def in_order(state: State) -> State:
    """With the prototypes ordered along the line from the first centre to the last, and far ones at the end."""
    centres, sizes = state.ensemble.mixture.centres, np.diag(state.C)
    along = np.round(state.positions @ (centres[-1] - centres[0]), 6)
    order = np.lexsort([np.round(sizes, 6), along, np.where(sizes > 20 * sizes.min(), sizes, 0)])
    return State(state.ensemble, state.alpha, state.ensemble.permuted(state.x, order.tolist()))


def stepped_off(state: State) -> list[Floats]:
    """The points on either side of a state, along its softest mode."""
    step = _STEP_OFF * state.modes[1][0] * state.ensemble.spread(state.x)
    return [state.x + step, state.x - step]


def minima_below(ensemble: Ensemble, alpha: float, x: Floats, seen: list[State], depth: int = 3) -> Iterator[State]:
    """The minima that lie downhill, except those reached by way of `seen`, which gains each stationary point met."""
    bottom = ensemble.polish(alpha, x)
    if bottom is None:
        return
    state = State(ensemble, alpha, bottom)
    if any(state.resembles(other) for other in seen):
        return
    seen.append(state)
    if state.is_minimum:
        yield in_order(state)
    elif depth:
        for side in stepped_off(state):
            yield from minima_below(ensemble, alpha, side, seen, depth - 1)


def minima_from(ensemble: Ensemble, alpha: float, chosen: Spots, seen: list[State]) -> Iterator[State]:
    positions, outside = start_vectors(ensemble, alpha, chosen)
    # A lone prototype has one basin, so there is none to find.
    x = ensemble.descend(alpha, positions, outside) if ensemble.K > 1 else ensemble.encode(positions, outside**2)
    return minima_below(ensemble, alpha, x, seen)


def distinct(states: Iterable[State]) -> list[State]:
    """Lowest first."""
    kept: list[State] = []
    for state in sorted(states, key=lambda state: state.f):
        if not any(state.resembles(other) for other in kept):
            kept.append(state)
    return kept


def staying(ensemble: Ensemble) -> list[Ensemble]:
    """The ensembles of the prototypes that remain when others run away, largest first."""
    return [ensemble.with_count(K) for K in range(ensemble.K - 1, 0, -1) if ensemble.weights[K] < LEAST_WEIGHT]


def describe(ensemble: Ensemble) -> list[Any]:
    """As JSON, for the question of a job."""
    mixture = ensemble.mixture
    return [array.tolist() for array in (mixture.v, mixture.ell, mixture.T, ensemble.p)] + [
        ensemble.K,
        ensemble.cost.lam,
        ensemble.beta,
    ]


class FoundMinima(Progress):
    tried: int = Field(default=0, ge=0)
    states: Annotated[list[Numbers], Field(max_length=400)] = []


class MinimaSearch(Job[FoundMinima]):
    """The minima at one α̃."""

    label = "Finding the minima"

    def __init__(self, ensemble: Ensemble, alpha: float) -> None:
        self.ensemble, self.alpha, self.starts = ensemble, alpha, starts(ensemble)
        self.question, self.quick = ["minima", describe(ensemble), alpha], ensemble.K < 4

    def begin(self) -> FoundMinima:
        return FoundMinima()

    def advance(self, progress: FoundMinima) -> float:
        seen, before = self.minima(progress), self.ensemble.work
        while progress.tried < len(self.starts) and self.ensemble.work - before < PART:
            found = minima_from(self.ensemble, self.alpha, self.starts[progress.tried], seen)
            progress.states += [state.x.tolist() for state in found]
            progress.tried += 1
        return self.ensemble.work - before

    def share_done(self, progress: FoundMinima) -> float:
        return min(progress.tried / len(self.starts), 1.0)

    def minima(self, progress: FoundMinima, more: Sequence[State] = ()) -> list[State]:
        return distinct([*(State(self.ensemble, self.alpha, self.ensemble.checked(x)) for x in progress.states), *more])
