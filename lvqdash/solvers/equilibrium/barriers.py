"""The saddles of the free energy between its minima."""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from lvqdash.jobs.job import Pieces, PiecewiseJob
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.continuation import stationary_near
from lvqdash.solvers.equilibrium.landscape import RIGID, copies
from lvqdash.solvers.equilibrium.minima import describe
from lvqdash.theory.equilibrium.ensemble import LEAST_WEIGHT, State
from lvqdash.theory.equilibrium.newton import Restraints

RUNAWAY = -1
_STEPS, _MOST_MINIMA = 16, 8


class Barriers(PiecewiseJob):
    """Drags each minimum towards its nearest neighbours, and refines the first crest to a saddle.

    A piece is (one minimum, another, f at the saddle): those that the saddle's two sides really descend to.
    """

    label = "Finding the barriers"

    def __init__(self, minima: Sequence[State]) -> None:
        self.minima, self.ensemble, self.alpha = minima, minima[0].ensemble, minima[0].alpha
        self.question = ["barriers", describe(self.ensemble), self.alpha, [state.x.tolist() for state in minima]]
        self.can_run_away = self.ensemble.weights[-1] < LEAST_WEIGHT
        considered = range(min(len(minima), _MOST_MINIMA))
        self.routes = [(i, j, nth) for i, j in combinations_with_replacement(considered, 2) for nth in range(3)]
        self.routes += [(i, RUNAWAY, k) for i in considered for k in range(self.ensemble.K) if self.can_run_away]
        self.count = len(self.routes)

    def _ends(self, i: int, j: int, nth: int) -> tuple[Floats, Floats] | None:
        """Where a route starts, and the change that takes it to its end."""
        if j == RUNAWAY:
            return self.minima[i].x, 3.0 * np.eye(self.ensemble.size)[self.ensemble.rho[nth]]
        start, other = sorted((self.minima[i], self.minima[j]), key=lambda state: len(state.far))
        spread = self.ensemble.spread(start.x)
        by_length = {round(float(np.linalg.norm((x - start.x) / spread)), 5): x - start.x for x in copies(other)}
        lengths = sorted(length for length in by_length if length > 1e-4)
        return (start.x, by_length[lengths[nth]]) if nth < len(lengths) else None

    def _crest(self, x: Floats, change: Floats) -> Floats | None:
        row = change / self.ensemble.spread(x) ** 2
        row /= row @ change
        origin, height = row @ x, -math.inf
        # Short steps first: a shallow well has its rim close by.
        for share in np.linspace(0, 1, _STEPS + 1)[1:] ** 1.5:
            held = Restraints(row[None], np.array([origin + share]), np.array([RIGID]), 1)
            f, moved = self.ensemble.relax(self.alpha, x, held)
            if f < height:
                return x
            x, height = moved, f
        return None

    def _destination(self, x: Floats) -> int | None:
        ceiling = None if self.can_run_away else math.inf
        if (bottom := self.ensemble.polish(self.alpha, x, 400, ceiling)) is None:
            return RUNAWAY if self.can_run_away else None
        state = State(self.ensemble, self.alpha, bottom)
        return next((index for index, minimum in enumerate(self.minima) if minimum.resembles(state, 1e-3)), None)

    def _saddle(self, route: tuple[int, int, int]) -> list[float]:
        ends = self._ends(*route)
        crest = self._crest(*ends) if ends else None
        saddle = stationary_near(self.ensemble, self.alpha, crest) if crest is not None else None
        if saddle is None or np.sum(saddle.modes[0] < 0) != 1:
            return []
        step = 0.003 * saddle.modes[1][0] * self.ensemble.spread(saddle.x)
        one, other = self._destination(saddle.x + step), self._destination(saddle.x - step)
        return [] if one is None or other is None else [one, other, saddle.f]

    def piece(self, index: int) -> tuple[list[float], float]:
        before = self.ensemble.work
        return self._saddle(self.routes[index]), self.ensemble.work - before + 3000

    def heights(self, progress: Pieces) -> list[dict[int, float]]:
        """For each minimum, the lowest barrier towards each neighbour. Its own index stands for a mirror image."""
        found: list[dict[int, float]] = [{} for _ in self.minima]
        for one, other, f in np.array([piece for piece in progress.pieces if piece], dtype=float).reshape(-1, 3):
            for here, there in ((int(one), int(other)), (int(other), int(one))):
                if here != RUNAWAY:
                    found[here][there] = min(found[here].get(there, math.inf), f - self.minima[here].f)
        return found
