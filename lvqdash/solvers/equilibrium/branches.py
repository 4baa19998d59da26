"""The branches of minima over a range of α̃, and the unstable states that continue them."""

import math
from bisect import bisect_left
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Job, Numbers, Progress
from lvqdash.solvers.equilibrium.continuation import FINEST, beyond, next_minimum, reach
from lvqdash.solvers.equilibrium.minima import describe, minima_below, minima_from, starts, stepped_off
from lvqdash.theory.equilibrium.ensemble import Ensemble, State

_BEYOND = 30.0
"""Spinodals are looked for up to this factor outside the range."""
_STEPS = 40
_MOST_BRANCHES, _MOST_POINTS = 40, 600
Alpha = Annotated[float, Field(gt=1e-9, lt=1e12)]


class Branch(Progress):
    alphas: Annotated[list[Alpha], Field(min_length=1, max_length=_MOST_POINTS + 2)]
    """Ascending along a stable branch."""
    states: Annotated[list[Numbers], Field(min_length=1, max_length=_MOST_POINTS + 2)]
    ended: tuple[bool, bool] = (False, False)
    """Whether the minimum ceases to be one at its low and its high end."""


class BranchMove(Progress):
    """What is still to be done at one end of a branch."""

    kind: Literal["extend", "step off", "unstable"]
    branch: int = Field(ge=0)
    side: Literal[0, 1]
    step: float = Field(gt=0, lt=10)


class BranchSet(Progress):
    tried: int = Field(default=0, ge=0)
    agenda: Annotated[list[BranchMove], Field(max_length=400)] = []
    stable: Annotated[list[Branch], Field(max_length=_MOST_BRANCHES)] = []
    unstable: Annotated[list[Branch], Field(max_length=2 * _MOST_BRANCHES)] = []


def point(ensemble: Ensemble, branch: Branch, index: int) -> State:
    return State(ensemble, branch.alphas[index], ensemble.checked(branch.states[index]))


def on_branch(ensemble: Ensemble, branch: Branch, alpha: float) -> State | None:
    """The minimum of a stable branch at an α̃, if it reaches there."""
    if not branch.alphas[0] <= alpha <= branch.alphas[-1]:
        return None
    above = bisect_left(branch.alphas, alpha)
    nearest_first = sorted({max(above - 1, 0), above}, key=lambda index: abs(branch.alphas[index] - alpha))
    return next(filter(None, (reach(point(ensemble, branch, index), alpha) for index in nearest_first)), None)


class BranchTracing(Job[BranchSet]):
    """Searches at a few α̃, continues each new minimum both ways until it ends, and steps off each end."""

    label = "Following the branches"

    def __init__(
        self, ensemble: Ensemble, low: float, high: float, with_unstable: bool = False, searches: int = 9
    ) -> None:
        self.ensemble, self.low, self.high, self.with_unstable = ensemble, low, high, with_unstable
        self.question = ["branches", describe(ensemble), low, high, with_unstable, searches]
        span = math.log(high / low)
        self.step = min(max(span / _STEPS, 10 * FINEST), 0.15) if with_unstable else 0.15
        # From high α̃ down: that is where most minima are.
        nodes = np.geomspace(high, low, min(2 + int(span * (2 if ensemble.K < 4 else 0.7)), searches)).tolist()
        self.searches = [(alpha, chosen) for alpha in nodes for chosen in starts(ensemble)]

    def begin(self) -> BranchSet:
        return BranchSet()

    def share_done(self, progress: BranchSet) -> float:
        return min(progress.tried / len(self.searches), 1.0) * (0.99 if progress.agenda else 1.0)

    def advance(self, progress: BranchSet) -> float:
        ensemble, spent, seen = self.ensemble, -self.ensemble.work, dict[float, list[State]]()
        while self.share_done(progress) < 1 and spent + ensemble.work < PART:
            if progress.agenda:
                move = progress.agenda.pop()
                {"extend": self._extend, "step off": self._step_off, "unstable": self._follow}[move.kind](
                    progress, move
                )
                spent += 300
                continue
            alpha, chosen = self.searches[progress.tried]
            progress.tried += 1
            spent += 1000
            for state in minima_from(ensemble, alpha, chosen, seen.setdefault(alpha, [])):
                self.admit(progress, state)
        return spent + ensemble.work

    def admit(self, progress: BranchSet, state: State) -> None:
        """Start a branch at a minimum, unless one passes through it. Branches under way are completed first."""
        while extending := next((move for move in progress.agenda if move.kind == "extend"), None):
            progress.agenda.remove(extending)
            self._extend(progress, extending)
        known = (on_branch(self.ensemble, branch, state.alpha) for branch in progress.stable)
        if len(progress.stable) >= _MOST_BRANCHES or any(other and other.resembles(state, 2e-4) for other in known):
            return
        progress.agenda += [
            BranchMove(kind="extend", branch=len(progress.stable), side=side, step=self.step) for side in (0, 1)
        ]
        progress.stable.append(Branch(alphas=[state.alpha], states=[state.x.tolist()]))

    def _extend(self, progress: BranchSet, move: BranchMove) -> None:
        branch, up = progress.stable[move.branch], move.side == 1
        state = point(self.ensemble, branch, -move.side)
        stops = [self.low, self.high, self.high * _BEYOND] if up else [self.high, self.low, self.low / _BEYOND]
        stop = next((alpha for alpha in stops if (alpha > state.alpha if up else alpha < state.alpha)), None)
        if stop is None or len(branch.alphas) > _MOST_POINTS:
            return
        alpha = min(state.alpha * math.exp(move.step), stop) if up else max(state.alpha / math.exp(move.step), stop)
        if following := next_minimum(state, alpha):
            place = len(branch.alphas) if up else 0
            branch.alphas.insert(place, alpha)
            branch.states.insert(place, following.x.tolist())
            move.step = min(1.3 * move.step, self.step if self.low < alpha < self.high or stop != stops[-1] else 0.4)
        elif move.step > FINEST:
            move.step /= 3
        else:
            branch.ended = (branch.ended[0] or not up, branch.ended[1] or up)
            if self.low <= state.alpha <= self.high:
                progress.agenda.insert(0, move.model_copy(update={"kind": "step off"}))
            return
        progress.agenda.append(move)

    def _step_off(self, progress: BranchSet, move: BranchMove) -> None:
        branch, side = progress.stable[move.branch], move.side
        end, seen = point(self.ensemble, branch, -side), list[State]()
        alpha = end.alpha * math.exp(2e-4 if side else -2e-4)
        for x in stepped_off(end):
            for state in minima_below(self.ensemble, alpha, x, seen):
                self.admit(progress, state)
        inwards = range(len(branch.alphas))[:: -1 if side else 1]
        # The chord from a point a little way back gives the direction in which to go on.
        back = next((i for i in inwards if abs(math.log(branch.alphas[i] / end.alpha)) > 30 * FINEST), None)
        if self.with_unstable and back is not None:
            progress.agenda.insert(0, BranchMove(kind="unstable", branch=len(progress.unstable), side=side, step=0.01))
            progress.unstable.append(
                Branch(alphas=[branch.alphas[back], end.alpha], states=[branch.states[back], end.x.tolist()])
            )

    def _follow(self, progress: BranchSet, move: BranchMove) -> None:
        branch = progress.unstable[move.branch]
        steps = beyond(point(self.ensemble, branch, -2), point(self.ensemble, branch, -1), move.step, self.step)
        state, move.step = next(steps, (None, move.step))
        if state is None:
            return
        if state.modes[0][0] > 0:
            # It joins the ends of two branches, and is drawn from the other one.
            if not move.side:
                del branch.alphas[2:], branch.states[2:]
            return
        branch.alphas.append(state.alpha)
        branch.states.append(state.x.tolist())
        if self.low < state.alpha < self.high and len(branch.alphas) < 3 * _STEPS:
            progress.agenda.append(move)
