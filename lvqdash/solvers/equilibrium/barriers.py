"""The saddles of the free energy between its minima."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations_with_replacement
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.copies import Symmetries
from lvqdash.solvers.equilibrium.minima import stepped_off
from lvqdash.solvers.equilibrium.resumable import EnsembleJob, Resumable
from lvqdash.solvers.equilibrium.saddles import saddles_towards
from lvqdash.theory.equilibrium.effort import MOST_WITH_BARRIERS, routes_between
from lvqdash.theory.equilibrium.newton import CONVERGED, ESCAPED
from lvqdash.theory.equilibrium.state import Configuration

RUNAWAY = -1
_UNKNOWN = -2
_MOST_RIDGES = 4
_ROUNDING = 1e-10
"""By this much a detour must be lower than the direct way, as it may cross a copy of the same saddle."""


class Pass(NamedTuple):
    height: float
    """The rise in f to the highest saddle on the way."""
    via: int | None
    """The first other minimum on the way, if there is one."""


_NO_PASS = Pass(math.inf, None)


class Saddles(Resumable):
    tried: int = Field(default=0, ge=0)
    found: Annotated[list[tuple[int, int, float]], Field(max_length=1000)] = []
    """(one minimum, another, f at the saddle): those that the saddle's two sides really descend to."""
    forks: Annotated[list[tuple[int, int, float]], Field(max_length=2000)] = []
    """Those of them by which the first minimum reaches its mirror image, by way of the second."""


class Barriers(EnsembleJob[Saddles]):
    """Drags each minimum towards its nearest neighbours, and each of its prototypes away from span(B)."""

    label = "Finding the barriers"

    def __init__(self, minima: Sequence[Configuration]) -> None:
        ensemble, self.minima, self.alpha = minima[0].ensemble, minima, minima[0].alpha
        super().__init__(ensemble, "barriers", self.alpha, [state.f for state in minima])
        self.symmetries, considered = Symmetries(ensemble), range(min(len(minima), MOST_WITH_BARRIERS))
        pairs = combinations_with_replacement(considered, 2)
        self.routes = [(i, j, nth) for i, j in pairs for nth in range(routes_between(ensemble))]
        if ensemble.can_run_away or any(state.far for state in minima):
            self.routes += [(i, RUNAWAY, k) for i in considered for k in range(ensemble.K) if k not in minima[i].far]

    def begin(self) -> Saddles:
        return Saddles()

    def share_done(self, progress: Saddles) -> float:
        return min(progress.tried / len(self.routes), 1.0)

    def _fresh(self, index: int) -> Configuration:
        return Configuration.from_row(self.ensemble, self.minima[index].row)

    def _ends(self, i: int, j: int, nth: int) -> tuple[int, Floats] | None:
        """The minimum where a route starts, and the change that takes it to its end."""
        ensemble = self.ensemble
        if j == RUNAWAY:
            rise = max(ensemble.ceiling(self.alpha) - self.minima[i].x[ensemble.rho[nth]], 3.0)
            return i, rise * np.eye(ensemble.size)[ensemble.rho[nth]]
        i, j = sorted((i, j), key=lambda index: len(self.minima[index].far))
        copies = self.symmetries.nearest(self.minima[i], self.minima[j])
        return (i, self.symmetries.copy(self.minima[j], copies[nth]) - self.minima[i].x) if copies[nth:] else None

    def _bottom(self, x: Floats) -> Floats:
        """The index of the minimum below x, followed by the copy of it that is reached."""
        for _ in range(_MOST_RIDGES):
            descent = self.ensemble.fall(self.alpha, x, 400, None if self.ensemble.can_run_away else math.inf)
            if descent.ending != CONVERGED:
                return np.array([RUNAWAY if descent.ending == ESCAPED else _UNKNOWN])
            state = Configuration(self.ensemble, self.alpha, descent.x)
            alike = (index for index, minimum in enumerate(self.minima) if abs(minimum.f - state.f) < 1e-3)
            if (index := next((i for i in alike if self._fresh(i).resembles(state, 1e-3)), None)) is not None:
                return np.append(index, state.x)
            if state.is_minimum:
                break
            # A symmetric descent ends on the saddle between two mirror images, and either will do.
            x = stepped_off(state)[0]
        return np.array([_UNKNOWN])

    def _forks(self, bottoms: Sequence[Floats], f: float) -> list[tuple[int, int, float]]:
        """A symmetry of one side that the other lacks turns the saddle into one towards the other's mirror image."""
        states = (Configuration(self.ensemble, self.alpha, self.ensemble.checked(bottom[1:])) for bottom in bottoms)
        kept, ends = list(map(self.symmetries.keeping, states)), [int(bottom[0]) for bottom in bottoms]
        return [(ends[i], ends[j], f) for i, j in ((0, 1), (1, 0)) if ends[i] != ends[j] and np.any(kept[j] & ~kept[i])]

    def move(self, progress: Saddles) -> None:
        found, forks = [], []
        if ends := self._ends(*self.routes[progress.tried]):
            start, change = ends
            for f, *sides in saddles_towards(self._fresh(start), change):
                bottoms = [self.ensemble.ledger.once("bottom", (x,), partial(self._bottom, x)) for x in sides]
                one, other = (int(bottom[0]) for bottom in bottoms)
                found += [(one, other, f)] * (_UNKNOWN not in (one, other))
                forks += self._forks(bottoms, f) if min(one, other) >= 0 else []
                if start in (one, other):
                    break
        progress.found += found
        progress.forks += forks
        progress.tried += 1

    def heights(self, progress: Saddles) -> list[dict[int, float]]:
        """For each minimum, the lowest barrier towards each neighbour. Its own index stands for a mirror image."""
        found: list[dict[int, float]] = [{} for _ in self.minima]
        for one, other, f in progress.found:
            for here, there in ((one, other), (other, one)):
                if here != RUNAWAY:
                    found[here][there] = min(found[here].get(there, math.inf), f - self.minima[here].f)
        return found

    def passes(self, progress: Saddles) -> list[dict[int, Pass | None]]:
        """For each minimum, the lowest way to each place that it could go to; None where none was found."""
        ways = [{to: Pass(height, None) for to, height in direct.items()} for direct in self.heights(progress)]
        for here, via, f in progress.forks:
            if (height := f - self.minima[here].f) < ways[here].get(here, _NO_PASS).height - _ROUNDING:
                ways[here][here] = Pass(height, via)
        sought, passes = range(min(len(ways), MOST_WITH_BARRIERS)), list[dict[int, Pass | None]]()
        for start in sought:
            has_mirror, found = not self.symmetries.keeping(self.minima[start]).all(), self._passes_from(start, ways)
            wanted = [to for to in sought if to != start or has_mirror] + [RUNAWAY] * self.ensemble.can_run_away
            passes.append(
                {to: way for to, way in found.items() if way.via is None} | {to: found.get(to) for to in wanted}
            )
        return [*passes, *(dict[int, Pass | None](direct) for direct in ways[len(passes) :])]

    def _passes_from(self, start: int, ways: Sequence[dict[int, Pass]]) -> dict[int, Pass]:
        """Dijkstra's search, in which a way is as long as its highest saddle."""
        passes, waiting = dict[int, Pass](), dict(ways[start])
        while waiting:
            here = min(waiting, key=lambda to: waiting[to].height)
            passes[here] = waiting.pop(here)
            height, via = passes[here]
            for to, way in ways[here].items() if here not in (start, RUNAWAY) else ():
                total = max(height, self.minima[here].f - self.minima[start].f + way.height)
                # From the mirror image of a state on the way, the way back leads to that of the start.
                end = start if to == here else to
                if to != start and end not in passes and total < waiting.get(end, _NO_PASS).height - _ROUNDING:
                    waiting[end] = Pass(total, here if via is None else via)
        return passes
