"""The saddles of the free energy between its minima."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations_with_replacement
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from lvqdash.jobs.journal import Journal
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.copies import Symmetries
from lvqdash.solvers.equilibrium.job import EnsembleJob
from lvqdash.solvers.equilibrium.minima import stepped_off
from lvqdash.solvers.equilibrium.saddles import saddles_towards
from lvqdash.theory.equilibrium.effort import MOST_WITH_BARRIERS, routes_between
from lvqdash.theory.equilibrium.newton import CONVERGED, ESCAPED
from lvqdash.theory.equilibrium.state import Configuration

RUNAWAY = -1
"""This stands in place of a minimum's index where a prototype runs away."""
_UNKNOWN = -2
_MOST_RIDGES = 4
_ROUNDING = 1e-10
"""A detour must be lower than the direct way by this much, as it may cross a copy of the same saddle."""
_Way = tuple[int, int, int | None, float]
"""A way over one saddle, as (the minimum that it leaves, the one that it reaches, one in between, f at the saddle)."""


class Pass(NamedTuple):
    """The lowest way from one minimum to another."""

    height: float
    """The rise in f to the highest saddle on the way."""
    via: int | None
    """The first other minimum on the way, if there is one."""


_NO_PASS = Pass(math.inf, None)


class Saddles(Journal):
    """The progress of `Barriers`."""

    tried: int = Field(default=0, ge=0)
    """The number of routes that have been tried."""
    ways: Annotated[list[_Way], Field(max_length=4000)] = []


class Barriers(EnsembleJob[Saddles]):
    """The search for the saddles between some minima, which are given lowest first.

    It drags each minimum towards its nearest neighbours, and each of its prototypes away from span(B). A *route* is one
    such drag, and is one move: (i, j, n) leads from minimum i to the n-th nearest copy of minimum j, and (i, `RUNAWAY`,
    k) takes prototype k far out. A *mirror image* of a minimum is another of its copies.
    """

    label = "Finding the barriers"
    progress_type = Saddles

    def __init__(self, minima: Sequence[Configuration]) -> None:
        self.minima = minima
        ensemble, self.alpha = minima[0].ensemble, minima[0].alpha
        super().__init__(ensemble, "barriers", self.alpha, [state.f for state in minima])
        self.symmetries = Symmetries(ensemble)
        self.sought = range(min(len(minima), MOST_WITH_BARRIERS))
        pairs = combinations_with_replacement(self.sought, 2)
        self.routes = [(i, j, nth) for i, j in pairs for nth in range(routes_between(ensemble))]
        if ensemble.can_run_away or any(state.far for state in minima):
            self.routes += [(i, RUNAWAY, k) for i in self.sought for k in range(ensemble.K) if k not in minima[i].far]

    def _fresh(self, index: int) -> Configuration:
        """Return a minimum with nothing computed beyond its row, so that each part takes the same steps."""
        return Configuration.from_row(self.ensemble, self.minima[index].row)

    def _ends(self, i: int, j: int, nth: int) -> tuple[int, Floats] | None:
        """Return the minimum where a route starts and the change that takes it to its end, or None if it has no end."""
        ensemble = self.ensemble
        if j == RUNAWAY:
            rise = max(ensemble.ceiling(self.alpha) - self.minima[i].x[ensemble.rho[nth]], 3.0)
            return i, rise * np.eye(ensemble.size)[ensemble.rho[nth]]
        i, j = sorted((i, j), key=lambda index: len(self.minima[index].far))
        copies = self.symmetries.nearest(self.minima[i], self.minima[j])
        if nth >= len(copies):
            return None
        return i, self.symmetries.copy(self.minima[j], copies[nth]) - self.minima[i].x

    def _bottom(self, x: Floats) -> Floats:
        """Return the *bottom* below x: the index of a minimum, followed by the x of the copy of it that is reached.

        Where no known minimum is reached, the bottom is only `RUNAWAY` or `_UNKNOWN`.
        """
        for _ in range(_MOST_RIDGES):
            descent = self.ensemble.settle(self.alpha, x, 400, ceiling=None if self.ensemble.can_run_away else math.inf)
            if descent.ending != CONVERGED:
                return np.array([RUNAWAY if descent.ending == ESCAPED else _UNKNOWN])
            state = Configuration(self.ensemble, self.alpha, descent.x)
            for index, minimum in enumerate(self.minima):
                if abs(minimum.f - state.f) < 1e-3 and self._fresh(index).resembles(state, 1e-3):
                    return np.append(index, state.x)
            if state.is_minimum:
                break
            # A symmetric descent ends on the saddle between two mirror images, and either will do.
            x = stepped_off(state)[0]
        return np.array([_UNKNOWN])

    def _ways_over(self, f: float, bottoms: Sequence[Floats]) -> list[_Way]:
        """Return the ways over a saddle of the height f, whose sides descend to these two bottoms.

        If the far side has a symmetry that the near one lacks, a copy of the saddle leads on from there to the mirror
        image of the near one.
        """
        ends = [int(bottom[0]) for bottom in bottoms]
        if _UNKNOWN in ends:
            return []
        ways: list[_Way] = [(here, there, None, f) for here, there in (ends, ends[::-1]) if here != RUNAWAY]
        if RUNAWAY not in ends and ends[0] != ends[1]:
            states = (Configuration(self.ensemble, self.alpha, self.ensemble.checked(bottom[1:])) for bottom in bottoms)
            kept = list(map(self.symmetries.keeping, states))
            ways += [(ends[i], ends[i], ends[j], f) for i, j in ((0, 1), (1, 0)) if np.any(kept[j] & ~kept[i])]
        return ways

    def move(self, progress: Saddles) -> None:
        ways: list[_Way] = []
        if ends := self._ends(*self.routes[progress.tried]):
            start, change = ends
            for f, *sides in saddles_towards(self._fresh(start), change):
                bottoms = [self.ensemble.recall("bottom", (x,), partial(self._bottom, x)) for x in sides]
                ways += self._ways_over(f, bottoms)
                if any(bottom[0] == start for bottom in bottoms):
                    break
        progress.ways += ways
        progress.tried += 1
        progress.share = progress.tried / len(self.routes)

    def passes(self, progress: Saddles) -> list[dict[int, Pass | None]]:
        """Return for each minimum the lowest way to each place that it could go to, or None where none was found.

        A place is the index of a minimum or `RUNAWAY`. A minimum's own index means its mirror image.
        """
        ways: list[dict[int, Pass]] = [{} for _ in self.minima]
        direct_first = sorted(progress.ways, key=lambda way: way[2] is not None)
        for here, there, via, f in direct_first:
            height = f - self.minima[here].f
            if height < ways[here].get(there, _NO_PASS).height - (0 if via is None else _ROUNDING):
                ways[here][there] = Pass(height, via)
        passes: list[dict[int, Pass | None]] = [dict(direct) for direct in ways]
        for start in self.sought:
            has_mirror = not self.symmetries.keeping(self.minima[start]).all()
            wanted = [to for to in self.sought if to != start or has_mirror]
            if self.ensemble.can_run_away:
                wanted.append(RUNAWAY)
            found = self._passes_from(start, ways)
            passes[start] = {to: way for to, way in found.items() if way.via is None}
            passes[start].update({to: found.get(to) for to in wanted})
        return passes

    def _passes_from(self, start: int, ways: Sequence[dict[int, Pass]]) -> dict[int, Pass]:
        """Return the lowest ways from one minimum by Dijkstra's search. A way is as long as its highest saddle."""
        passes: dict[int, Pass] = {}
        waiting = dict(ways[start])
        while waiting:
            here = min(waiting, key=lambda to: waiting[to].height)
            passes[here] = waiting.pop(here)
            if here in (start, RUNAWAY):
                continue
            height, via = passes[here]
            for to, way in ways[here].items():
                total = max(height, self.minima[here].f - self.minima[start].f + way.height)
                # From the mirror image of a state on the way, the way back leads to that of the start.
                end = start if to == here else to
                if to != start and end not in passes and total < waiting.get(end, _NO_PASS).height - _ROUNDING:
                    waiting[end] = Pass(total, here if via is None else via)
        return passes
