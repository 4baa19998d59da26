"""Solving from a start, and following a state along its branch as α or κ changes."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.training_set import NEWTON_CALL_PRICE
from lvqdash.solvers.training_set import starts
from lvqdash.theory.training_set.equations import FOUND, WORK, B, D, SetProblem, Y, solve
from lvqdash.theory.training_set.state import Solution, is_unsupervised

_LONGEST_STEP, _LEAP = 1.5, 0.05
"""The longest step along a branch, and the step that leaps over a corner of it, in ln α or ln κ."""
_MOST_STEPS = 150
_MOST_SEARCHES = 6000
"""The limit on a solver's searches, which keeps them within a journal. Beyond it nothing more is found."""
Point = tuple[float, Floats]
"""A place on a branch, which is ln α or ln κ, and the unknowns there."""
ProblemAt = Callable[[float], tuple[SetProblem, float]]
"""A function that returns the setting and the α at a place on a branch."""


def _predicted(setting: SetProblem, known: Sequence[Point], place: float) -> Floats:
    """Return a guess of the unknowns at a place, from the one or two points that are `known`.

    It follows their secant, in the coordinates in which Newton's method moves. If there is none, or it is too short to
    reach that far, the guess is the last point.
    """
    before, earlier = known[0]
    last, z = known[-1]
    if last == before or abs(place - last) > 4 * abs(last - before):
        return z.copy()
    onward = (place - last) / (last - before)
    c, v = 1 + 2 * setting.kappa, setting.v[0]
    guess = z + (z - earlier) * onward
    guess[B] = v * math.sinh((1 + onward) * math.asinh(z[B] / v) - onward * math.asinh(earlier[B] / v))
    if is_unsupervised(setting):
        guess[D] = c * math.tanh((1 + onward) * math.atanh(z[D] / c) - onward * math.atanh(earlier[D] / c))
    return guess


class Solver:
    """The searches for solutions of one setting. Each is one step of a journal, and gives None if it fails."""

    def __init__(self, setting: SetProblem, replay: Replay) -> None:
        self.setting, self.replay, self._searches = setting, replay, 0

    def _solved(self, setting: SetProblem, alpha: float, z: Floats, symmetric: bool, patience: int) -> Solution | None:
        """Return the solution that Newton's method reaches from z, which it overwrites, and count the work."""
        found = np.zeros(FOUND)
        converged = solve(setting, alpha, z, symmetric, patience, found)
        self.replay.spend(NEWTON_CALL_PRICE + found[WORK])
        return Solution(setting, alpha, z, found) if converged and z[Y] < 600 else None

    def _noted(self, alpha: float, search: Callable[[], Solution | None]) -> Solution | None:
        """Return the result of a search at `alpha`, which is read from the journal if an earlier part has made it."""
        if self._searches >= _MOST_SEARCHES:
            return None
        self._searches += 1
        fresh: Solution | None = None

        def numbers() -> Floats:
            nonlocal fresh
            fresh = search()
            return np.concatenate([fresh.z, fresh.found]) if fresh else np.zeros(0)

        noted = self.replay.once(numbers)
        if fresh or not len(noted):
            return fresh
        return Solution(self.setting, alpha, noted[:-FOUND], noted[-FOUND:])

    def from_start(self, alpha: float, z: Floats, symmetric: bool = False, patience: int = 6) -> Solution | None:
        """Return any solution, stable or not, that is reached from the unknowns z. See `solve` for the options."""
        return self._noted(alpha, lambda: self._solved(self.setting, alpha, z.copy(), symmetric, patience))

    def _along(self, at: ProblemAt, known: list[Point], state: Solution, end: float, least: float) -> Solution | None:
        """Return the stable state at the place `end` of a branch, or None if the branch is lost.

        `known` holds the last one or two points of the branch, and `state` is the last of them. A step that fails is
        halved, until it is below `least`.
        """
        unsupervised = is_unsupervised(self.setting)

        def onward(place: float, z: Floats, patience: int) -> Solution | None:
            """Return the stable state at a place, unless its prototypes have changed places or become symmetric."""
            new = self._solved(*at(place), z, False, patience)
            if not new or not new.is_stable:
                return None
            return None if unsupervised and (new.is_symmetric or new.asymmetry @ state.asymmetry < 0) else new

        step = _LONGEST_STEP
        for _ in range(_MOST_STEPS):
            here = known[-1][0]
            left = end - here
            place = end if abs(left) <= step else here + math.copysign(step, left)
            new = onward(place, _predicted(self.setting, known, place), patience=1 if unsupervised else 0)
            if not new:
                step = min(step, abs(left)) / 2
                if step >= least:
                    continue
                # A secant is no guide at a corner, as where the axis of a lopsided state freezes.
                step = _LEAP
                place = end if abs(left) < step else here + math.copysign(step, left)
                leaps = (onward(place, z, patience=8) for z in starts.around_a_corner(state))
                new = next(filter(None, leaps), None) if unsupervised else None
            if not new or place == end:
                return new
            known, state = [known[-1], (place, new.z)], new
            step = min(1.5 * step, _LONGEST_STEP)
        return None

    def followed(self, path: Sequence[Solution], alpha: float, least: float | None = None) -> Solution | None:
        """Return the state at `alpha` on the branch that has come along `path`, unless that ends or turns unstable.

        `least` is the shortest step in ln α that is tried.
        """
        end = math.log(alpha)
        known = [(math.log(state.alpha), state.z) for state in path[-2:]]
        least = least or (4e-3 if is_unsupervised(self.setting) else 1e-7)

        def at(place: float) -> tuple[SetProblem, float]:
            return self.setting, alpha if place == end else math.exp(place)

        return self._noted(alpha, lambda: self._along(at, known, path[-1], end, least))

    def from_strong_decay(self, alpha: float) -> Solution | None:
        """Return a state of a supervised cost, by following it in ln κ from a κ so large that it is known."""
        kappa, z = starts.under_strong_decay(self.setting, alpha)
        begin, end = math.log(kappa), math.log(self.setting.kappa)

        def at(place: float) -> tuple[SetProblem, float]:
            return self.setting if place == end else self.setting._replace(kappa=math.exp(place)), alpha

        def search() -> Solution | None:
            first = self._solved(*at(begin), z, symmetric=False, patience=6)
            return first and self._along(at, [(begin, first.z)], first, end, 1e-7)

        return self._noted(alpha, search)
