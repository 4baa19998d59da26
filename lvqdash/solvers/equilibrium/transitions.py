"""Reading the phase transitions off a branch diagram."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicHermiteSpline
from scipy.optimize import brentq

from lvqdash.solvers.equilibrium.branches import Branch, on_branch, point
from lvqdash.theory.equilibrium.ensemble import Ensemble

KINDS = ("continuous", "first_order", "appears", "vanishes")


class Transition(NamedTuple):
    kind: str
    alpha_c: float
    alpha_s: float | None = None
    """Where the state that takes over first exists."""
    alpha_d: float | None = None
    """Where the state that gives way ceases to exist."""


class Phases:
    """The stable branches over a range: which is lowest where, and what happens in between."""

    def __init__(
        self, ensemble: Ensemble, branches: Sequence[Branch], low: float, high: float, exact: bool = True
    ) -> None:
        """Unless `exact`, crossings are read off the splines, for a diagram that is still being traced."""
        self.ensemble, self.low, self.high, self.exact = ensemble, low, high, exact
        self.branches = [b for b in branches if b.alphas[0] < min(high, b.alphas[-1]) and b.alphas[-1] > low]
        self.states = [[point(ensemble, branch, i) for i in range(len(branch.alphas))] for branch in self.branches]
        # At a stationary state df/dα̃ is the energy.
        self.curves = [
            CubicHermiteSpline(branch.alphas, [s.f for s in states], [s.energy for s in states], extrapolate=False)
            for branch, states in zip(self.branches, self.states, strict=True)
        ]
        self.joins = [(i, j) for i, j in permutations(range(len(self.branches)), 2) if self._joined(i, j)]
        self.crossings = list(self._crossings())

    def _joined(self, i: int, j: int) -> bool:
        """Whether branch j grows out of the end of branch i."""
        end, start = self.states[i][-1], self.states[j][0]
        if not self.branches[i].ended[1] or not self.branches[j].ended[0]:
            return False
        return abs(math.log(start.alpha / end.alpha)) < 2e-5 and end.resembles(start, 0.02)

    def lowest_f(self, alphas: Sequence[float]) -> tuple[list[int], list[float]]:
        """At each α̃ the index of the lowest branch, or −1, and its f."""
        heights = np.nan_to_num([*(curve(alphas) for curve in self.curves), np.full(len(alphas), 1e300)], nan=np.inf)
        index = heights.argmin(axis=0)
        return np.where(index < len(self.curves), index, -1).tolist(), heights.min(axis=0).tolist()

    def _gap(self, alpha: float, i: int, j: int) -> float:
        exact = [on_branch(self.ensemble, self.branches[k], alpha) if self.exact else None for k in (i, j)]
        first, second = (
            state.f if state else float(self.curves[k](alpha)) for state, k in zip(exact, (i, j), strict=True)
        )
        return first - second

    def _crossings(self) -> Iterator[tuple[int, int, float]]:
        """(i, j, α̃) where branch j takes over from branch i as the lowest."""
        for i, j in permutations(range(len(self.branches)), 2):
            first, second = self.branches[i].alphas, self.branches[j].alphas
            low, high = max(first[0], second[0], self.low), min(first[-1], second[-1], self.high)
            if low >= high or (i, j) in self.joins or (j, i) in self.joins:
                continue
            shared = np.unique([low, high, *(alpha for alpha in (*first, *second) if low < alpha < high)])
            gaps = self.curves[i](shared) - self.curves[j](shared)
            # The splines say where to look, and true minimisations decide.
            changes = np.flatnonzero((gaps[:-1] < 0) & (gaps[1:] >= 0)).tolist()
            brackets = [(shared[max(k - 1, 0)], shared[min(k + 2, len(shared) - 1)]) for k in changes]
            for left, right in [(low, high)] if np.abs(gaps).max() < 1e-4 else brackets:
                if self._gap(left, i, j) < 0 < self._gap(right, i, j):
                    alpha = brentq(self._gap, left, right, (i, j), rtol=1e-9)
                    if self.lowest_f([alpha])[0][0] in (i, j):
                        yield i, j, alpha

    def _end(self, index: int, side: int) -> float | None:
        branch = self.branches[index]
        return branch.alphas[-side] if branch.ended[side] else None

    def transitions(self) -> list[Transition]:
        found = [Transition("continuous", self.branches[i].alphas[-1]) for i in {i for i, _ in self.joins}]
        found += [Transition("first_order", alpha, self._end(j, 0), self._end(i, 1)) for i, j, alpha in self.crossings]
        explained = {end for i, j, *_ in (*self.joins, *self.crossings) for end in ((i, 1), (j, 0))}
        for index in range(len(self.branches)):
            for side, kind in enumerate(("appears", "vanishes")):
                if (index, side) not in explained and (alpha := self._end(index, side)):
                    found.append(Transition(kind, alpha))
        return sorted((each for each in found if self.low <= each.alpha_c <= self.high), key=lambda each: each.alpha_c)

    def stretches(self, index: int) -> Iterator[tuple[float, float, bool]]:
        """(from, to, whether it is the lowest there) along a branch, within the range."""
        alphas = self.branches[index].alphas
        low, high = max(alphas[0], self.low), min(alphas[-1], self.high)
        events = [
            *(alpha for *_, alpha in self.crossings),
            *(b.alphas[side] for b in self.branches for side in (0, -1)),
        ]
        cuts = sorted({low, high, *(alpha for alpha in events if low < alpha < high)})
        lowest = [i == index for i in self.lowest_f([(a + b) / 2 for a, b in pairwise(cuts)])[0]]
        begin = low
        for k, (cut, is_lowest) in enumerate(zip(cuts[1:], lowest, strict=True)):
            if k + 1 == len(lowest) or lowest[k + 1] != is_lowest:
                yield begin, cut, is_lowest
                begin = cut
