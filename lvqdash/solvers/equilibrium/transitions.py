"""Reading the phase transitions off a branch diagram."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby, pairwise, permutations
from operator import itemgetter
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field
from scipy.optimize import brentq

from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.branch import Branch
from lvqdash.theory.equilibrium.state import Configuration

KINDS = ("continuous", "first_order", "appears", "vanishes")
Crossing = tuple[int, int, float]
"""(i, j, α̃) where branch j takes over from branch i as the lowest."""
_CLOSE = 1e-4
"""Branches that never differ by more in f are too close for the splines to tell where they cross."""
_OVERLAP, _GAP = 2e-5, 2e-4
"""In ln α̃, of two branches that join. A state with two soft modes is lost a little before its end."""


class Transition(NamedTuple):
    kind: str
    alpha_c: float
    alpha_s: float | None = None
    """Where the state that takes over first exists."""
    alpha_d: float | None = None
    """Where the state that gives way ceases to exist."""
    patterns: Annotated[str, Field(max_length=100)] = ""
    """Those of the states that take part. They stay the same along a line of a phase diagram."""
    shares: Annotated[tuple[float, ...], Field(max_length=10)] = ()
    """How often their prototypes win, each state's in order of size. These change smoothly along such a line."""


def _groups(points: Floats) -> str:
    first_alike = (np.abs(points[:, None] - points).max(axis=2) < 1e-4).argmax(axis=1)
    return "+".join(map(str, sorted(np.unique(first_alike, return_counts=True)[1].tolist(), reverse=True)))


def pattern(state: Configuration) -> str:
    """The symmetry of a state: the sizes of the groups of prototypes that are alike, and of those on one position."""
    rho = state.x[state.ensemble.rho]
    positions = state.positions * math.exp(-rho.min())
    state.ensemble.ledger.spend(150)
    return f"{_groups(np.column_stack([positions, rho]))} at {_groups(positions)}"


def _transition(kind: str, alpha: float, branches: Sequence[Branch], *spinodals: float | None) -> Transition:
    """A branch has its pattern all along, but at an end it may be about to lose it, so that is read some way off."""
    inside = (branch.state(len(branch.rows) // 2) for branch in branches)
    there = (branch.state(int(np.abs(branch.alphas - alpha).argmin())) for branch in branches)
    shares = tuple(round(share, 4) for state in there for share in sorted(state.shares.tolist()))
    alpha_s, alpha_d = spinodals or (None, None)
    return Transition(kind, alpha, alpha_s, alpha_d, " → ".join(map(pattern, inside)), shares)


class Phases:
    """The stable branches over a range: which is lowest where, and what happens in between."""

    def __init__(self, branches: Sequence[Branch], low: float, high: float) -> None:
        self.low, self.high = low, high
        self.branches = [branch for branch in branches if branch.low < min(high, branch.high) and branch.high > low]

    @cached_property
    def joins(self) -> list[tuple[int, int]]:
        """(i, j) where branch j grows out of the end of branch i."""
        return [
            (i, j)
            for (i, first), (j, second) in permutations(enumerate(self.branches), 2)
            if first.ended[1] and second.ended[0] and -_OVERLAP < math.log(second.low / first.high) < _GAP
            if first.state(-1).resembles(second.state(0), 0.02)
        ]

    def _heights(self, alphas: Sequence[float] | Floats) -> Floats:
        """[branch, α̃], with a last row that is lowest where no branch reaches."""
        return np.array([*(branch.f(alphas) for branch in self.branches), np.full(len(alphas), 1e300)])

    def lowest_f(self, alphas: Sequence[float] | Floats) -> tuple[list[int], Floats]:
        """At each α̃ the index of the lowest branch, or −1, and its f."""
        index = (heights := self._heights(alphas)).argmin(axis=0)
        return np.where(index < len(self.branches), index, -1).tolist(), heights.min(axis=0)

    def _contenders(self) -> list[int]:
        """The branches that are lowest somewhere, or nearly so."""
        alphas = np.unique(np.concatenate([[self.low, self.high], *(branch.alphas for branch in self.branches)]))
        heights = self._heights(alphas[(self.low <= alphas) & (alphas <= self.high)])
        return np.flatnonzero(np.any(heights[:-1] < heights.min(axis=0) + 10 * _CLOSE, axis=1)).tolist()

    def _brackets(self, first: Branch, second: Branch) -> list[tuple[float, float]]:
        """Where the splines say that the second branch may fall below the first."""
        low, high = max(first.low, second.low, self.low), min(first.high, second.high, self.high)
        if low >= high:
            return []
        shared = np.unique(np.concatenate([first.alphas, second.alphas]).clip(low, high))
        gaps = first.f(shared) - second.f(shared)
        if np.abs(gaps).max() < _CLOSE:
            return [(low, high)]
        changes = np.flatnonzero((gaps[:-1] < 0) & (gaps[1:] >= 0)).tolist()
        return [(shared[max(k - 1, 0)], shared[min(k + 2, len(shared) - 1)]) for k in changes]

    def _between(self, first: Branch, second: Branch, exact: bool) -> list[float]:
        def f(branch: Branch, alpha: float) -> float:
            return state.f if exact and (state := branch.at(alpha)) else float(branch.f([alpha])[0])

        def gap(alpha: float) -> float:
            return f(first, alpha) - f(second, alpha)

        brackets = ((left, right) for left, right in self._brackets(first, second) if gap(left) < 0 < gap(right))
        return [brentq(gap, left, right, xtol=1e-9 * left, rtol=1e-9) for left, right in brackets]

    def crossings(self, exact: bool) -> list[Crossing]:
        """The splines say where to look. If `exact`, true minimisations decide."""
        found = []
        for i, j in permutations(self._contenders(), 2):
            if (i, j) not in self.joins and (j, i) not in self.joins:
                search = partial(self._between, self.branches[i], self.branches[j], exact)
                alphas = self.branches[i].ensemble.ledger.once("crossings", (i, j), search).tolist()
                found += [(i, j, alpha) for alpha in alphas if self.lowest_f([alpha])[0][0] in (i, j)]
        return found

    def transitions(self, crossings: Sequence[Crossing]) -> list[Transition]:
        branches, found = self.branches, []
        for i, j in dict(self.joins).items():
            found.append(_transition("continuous", branches[i].high, [branches[i], branches[j]]))
        for i, j, alpha in crossings:
            old, new = branches[i], branches[j]
            spinodals = new.low if new.ended[0] else None, old.high if old.ended[1] else None
            found.append(_transition("first_order", alpha, [old, new], *spinodals))
        explained = {end for i, j, *_ in (*self.joins, *crossings) for end in ((i, 1), (j, 0))}
        for index, branch in enumerate(branches):
            for side, (kind, alpha) in enumerate((("appears", branch.low), ("vanishes", branch.high))):
                if (index, side) not in explained and branch.ended[side]:
                    found.append(_transition(kind, alpha, [branch]))
        return sorted((each for each in found if self.low <= each.alpha_c <= self.high), key=lambda each: each.alpha_c)

    def stretches(self, crossings: Sequence[Crossing]) -> Iterator[tuple[int, float, float, bool]]:
        """(branch, from, to, whether it is the lowest there), within the range."""
        events = [*(alpha for *_, alpha in crossings), *(end for b in self.branches for end in (b.low, b.high))]
        cuts = sorted({self.low, self.high, *(alpha for alpha in events if self.low < alpha < self.high)})
        lowest = self.lowest_f([(a + b) / 2 for a, b in pairwise(cuts)])[0]
        for index, branch in enumerate(self.branches):
            along = [(k, i == index) for k, i in enumerate(lowest) if branch.low <= cuts[k] < branch.high]
            for is_lowest, group in groupby(along, key=itemgetter(1)):
                places = [k for k, _ in group]
                yield index, cuts[places[0]], cuts[places[-1] + 1], is_lowest
