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

Crossing = tuple[int, int, float]
"""A crossing is (i, j, α̃), where branch j takes over from branch i as the lowest."""
_CLOSE = 1e-4
"""Branches that never differ by more in f are too close for the splines to tell where they cross."""
_OVERLAP, _GAP = 2e-5, 2e-4
"""Two branches that join may overlap or leave a gap, by this much in ln α̃.

A gap arises since a state with two soft modes is lost a little before its end.
"""


class Transition(NamedTuple):
    """A change among the minima at the α̃ `alpha_c`."""

    kind: str
    """The kind is "continuous", "first_order", "appears" or "vanishes"."""
    alpha_c: float
    alpha_s: float | None = None
    """The α̃ at which the state that takes over first exists."""
    alpha_d: float | None = None
    """The α̃ at which the state that gives way ceases to exist."""
    patterns: Annotated[str, Field(max_length=100)] = ""
    """The `pattern` of each state that takes part. These stay the same along a line of a phase diagram."""
    shares: Annotated[tuple[float, ...], Field(max_length=10)] = ()
    """The shares of the examples that their prototypes win, sorted within each state. These change smoothly."""


def _groups(points: Floats) -> str:
    """Return the sizes of the groups of rows that are alike, as in "2+1"."""
    first_alike = (np.abs(points[:, None] - points).max(axis=2) < 1e-4).argmax(axis=1)
    return "+".join(map(str, sorted(np.unique(first_alike, return_counts=True)[1].tolist(), reverse=True)))


def pattern(state: Configuration) -> str:
    """Return a state's symmetry: the sizes of the groups of prototypes that are alike, and of those on one position."""
    rho = state.x[state.ensemble.rho]
    positions = state.positions * math.exp(-rho.min())
    state.ensemble.charge("pattern")
    return f"{_groups(np.column_stack([positions, rho]))} at {_groups(positions)}"


def _transition(kind: str, alpha: float, *branches: Branch) -> Transition:
    """Return the transition in which these branches take part.

    A branch has one pattern all along, but may be about to lose it at an end. So the pattern is read in its middle.
    """
    inside = (branch.state(len(branch.rows) // 2) for branch in branches)
    there = (branch.state(int(np.abs(branch.alphas - alpha).argmin())) for branch in branches)
    shares = tuple(round(share, 4) for state in there for share in sorted(state.shares.tolist()))
    return Transition(kind, alpha, patterns=" → ".join(map(pattern, inside)), shares=shares)


class Phases:
    """The stable branches over a range of α̃. It tells which is lowest where, and what happens in between."""

    def __init__(self, branches: Sequence[Branch], low: float, high: float) -> None:
        self.low, self.high = low, high
        self.branches = [branch for branch in branches if branch.low < min(high, branch.high) and branch.high > low]

    @cached_property
    def joins(self) -> list[tuple[int, int]]:
        """Return the pairs (i, j) where branch j grows out of the end of branch i."""
        return [
            (i, j)
            for (i, first), (j, second) in permutations(enumerate(self.branches), 2)
            if first.ended[1] and second.ended[0] and -_OVERLAP < math.log(second.low / first.high) < _GAP
            if first.state(-1).resembles(second.state(0), 0.02)
        ]

    def heights(self, alphas: Sequence[float] | Floats) -> Floats:
        """Return f with the shape [branch, α̃], which is ∞ where a branch does not reach."""
        return np.reshape([branch.f(alphas) for branch in self.branches], (len(self.branches), len(alphas)))

    def _contenders(self) -> list[int]:
        """Return the indices of the branches that are lowest somewhere, or nearly so."""
        alphas = np.unique(np.concatenate([[self.low, self.high], *(branch.alphas for branch in self.branches)]))
        heights = self.heights(alphas[(self.low <= alphas) & (alphas <= self.high)])
        return np.flatnonzero(np.any(heights < heights.min(axis=0, initial=np.inf) + 10 * _CLOSE, axis=1)).tolist()

    def _brackets(self, first: Branch, second: Branch) -> list[tuple[float, float]]:
        """Return the ranges in which the splines of `Branch.f` say that the second branch may fall below the first."""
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
        """Return the α̃ at which the second branch falls below the first."""

        def f(branch: Branch, alpha: float) -> float:
            state = branch.at(alpha) if exact else None
            return state.f if state else float(branch.f([alpha])[0])

        def gap(alpha: float) -> float:
            return f(first, alpha) - f(second, alpha)

        brackets = ((left, right) for left, right in self._brackets(first, second) if gap(left) < 0 < gap(right))
        return [brentq(gap, left, right, xtol=1e-9 * left, rtol=1e-9) for left, right in brackets]

    def crossings(self, exact: bool) -> list[Crossing]:
        """Return the crossings. The splines say where to look, and if `exact`, true minimisations decide."""
        found = []
        for i, j in permutations(self._contenders(), 2):
            if (i, j) not in self.joins and (j, i) not in self.joins:
                search = partial(self._between, self.branches[i], self.branches[j], exact)
                alphas = self.branches[i].ensemble.recall("crossings", (i, j), search).tolist()
                found += [(i, j, alpha) for alpha in alphas if self.heights([alpha]).argmin() in (i, j)]
        return found

    def transitions(self, crossings: Sequence[Crossing]) -> list[Transition]:
        """Return the transitions within the range, by ascending α̃."""
        branches, found = self.branches, []
        for i, j in dict(self.joins).items():
            found.append(_transition("continuous", branches[i].high, branches[i], branches[j]))
        for i, j, alpha in crossings:
            old, new = branches[i], branches[j]
            alpha_s = new.low if new.ended[0] else None
            alpha_d = old.high if old.ended[1] else None
            found.append(_transition("first_order", alpha, old, new)._replace(alpha_s=alpha_s, alpha_d=alpha_d))
        explained = {end for i, j, *_ in (*self.joins, *crossings) for end in ((i, 1), (j, 0))}
        for index, branch in enumerate(branches):
            for side, (kind, alpha) in enumerate((("appears", branch.low), ("vanishes", branch.high))):
                if (index, side) not in explained and branch.ended[side]:
                    found.append(_transition(kind, alpha, branch))
        return sorted((each for each in found if self.low <= each.alpha_c <= self.high), key=lambda each: each.alpha_c)

    def stretches(self, crossings: Sequence[Crossing]) -> Iterator[tuple[int, float, float, bool]]:
        """Yield the pieces of the branches within the range, as (branch, from, to, whether it is the lowest there)."""
        events = [*(alpha for *_, alpha in crossings), *(end for b in self.branches for end in (b.low, b.high))]
        cuts = sorted({self.low, self.high, *(alpha for alpha in events if self.low < alpha < self.high)})
        heights = self.heights([(a + b) / 2 for a, b in pairwise(cuts)])
        lowest = heights.argmin(axis=0).tolist() if self.branches else []
        for index, branch in enumerate(self.branches):
            along = [(k, i == index) for k, i in enumerate(lowest) if branch.low <= cuts[k] < branch.high]
            for is_lowest, group in groupby(along, key=itemgetter(1)):
                places = [k for k, _ in group]
                yield index, cuts[places[0]], cuts[places[-1] + 1], is_lowest
