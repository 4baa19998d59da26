"""Solving from a start, and following a state as a setting changes. Each is one step of a journal."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.solvers.training_set import starts
from lvqdash.theory.training_set.equations import FOUND, WORK, B, D, SetProblem, Y, solve
from lvqdash.theory.training_set.state import Solution, clusters_unlabelled

_LONGEST_STEP, _LEAP, _MOST_STEPS, _MOST_SEARCHES = 1.5, 0.05, 150, 6000
_OVERHEAD = 40
"""Of one call of Newton's method, in microseconds."""
Point = tuple[float, Floats]
"""A place along a way, and the unknowns there."""


def _predicted(setting: SetProblem, known: Sequence[Point], place: float) -> Floats:
    """Along the secant, in the coordinates in which Newton's method moves."""
    (last, z), (before, earlier) = known[-1], known[-2:][0]
    if abs(place - last) > 4 * abs(last - before):
        return z.copy()
    onward, c, v = (place - last) / (last - before), 1 + 2 * setting.kappa, setting.v[0]
    guess = z + (z - earlier) * onward
    guess[B] = v * math.sinh((1 + onward) * math.asinh(z[B] / v) - onward * math.asinh(earlier[B] / v))
    if clusters_unlabelled(setting):
        guess[D] = c * math.tanh((1 + onward) * math.atanh(z[D] / c) - onward * math.atanh(earlier[D] / c))
    return guess


class Solver:
    def __init__(self, setting: SetProblem, replay: Replay) -> None:
        self.setting, self.replay, self._searches = setting, replay, 0

    def _solved(self, setting: SetProblem, alpha: float, z: Floats, symmetric: bool, patience: int) -> Solution | None:
        converged = solve(setting, alpha, z, symmetric, patience, found := np.zeros(FOUND))
        self.replay.spend(_OVERHEAD + found[WORK])
        return Solution(setting, alpha, z, found) if converged and z[Y] < 600 else None

    def _noted(self, alpha: float, search: Callable[[], Solution | None]) -> Solution | None:
        """The journal has a limit, after which nothing more is found."""
        if (count := self._searches) >= _MOST_SEARCHES:
            return None
        self._searches, fresh = count + 1, list[Solution | None]()

        def numbers() -> Floats:
            fresh.append(state := search())
            return np.concatenate([state.z, state.found]) if state else np.zeros(0)

        noted = self.replay.once(numbers)
        if fresh or not len(noted):
            return fresh[0] if fresh else None
        return Solution(self.setting, alpha, noted[:-FOUND], noted[-FOUND:])

    def from_start(self, alpha: float, z: Floats, symmetric: bool = False, patience: int = 6) -> Solution | None:
        """Any solution, stable or not."""
        return self._noted(alpha, lambda: self._solved(self.setting, alpha, z.copy(), symmetric, patience))

    def _along(
        self,
        at: Callable[[float], tuple[SetProblem, float]],
        known: list[Point],
        state: Solution,
        end: float,
        least: float,
    ) -> Solution | None:
        """The stable state at the place `end`, in steps that halve until they succeed or are below `least`."""
        step, unlabelled = _LONGEST_STEP, clusters_unlabelled(self.setting)

        def onward(place: float, z: Floats, patience: int) -> Solution | None:
            """Unlabelled prototypes must neither change places nor fall into the symmetric state."""
            if not (new := self._solved(*at(place), z, False, patience)) or not new.is_stable:
                return None
            return None if unlabelled and (new.is_symmetric or new.asymmetry @ state.asymmetry < 0) else new

        for _ in range(_MOST_STEPS):
            left = end - known[-1][0]
            place = end if abs(left) <= step else known[-1][0] + math.copysign(step, left)
            new = onward(place, _predicted(self.setting, known, place), int(unlabelled))
            if not new and (step := min(step, abs(left)) / 2) < least:
                # A secant is no guide at a corner, as where the axis of a lopsided state freezes.
                place, step = end if abs(left) < _LEAP else known[-1][0] + math.copysign(_LEAP, left), _LEAP
                leaps = (onward(place, z, 8) for z in starts.around_a_corner(state) if unlabelled)
                if not (new := next(filter(None, leaps), None)):
                    break
            if new and place == end:
                return new
            if new:
                known, state, step = [known[-1], (place, new.z)], new, min(1.5 * step, _LONGEST_STEP)
        return None

    def followed(self, path: Sequence[Solution], alpha: float, least: float | None = None) -> Solution | None:
        """The state at `alpha` on the branch that has come along `path`, unless that ends or turns unstable first."""
        end, known = math.log(alpha), [(math.log(state.alpha), state.z) for state in path[-2:]]
        least = least or (4e-3 if clusters_unlabelled(self.setting) else 1e-7)

        def at(place: float) -> tuple[SetProblem, float]:
            return self.setting, alpha if place == end else math.exp(place)

        return self._noted(alpha, lambda: self._along(at, known, path[-1], end, least))

    def from_strong_decay(self, alpha: float) -> Solution | None:
        """Of a supervised cost, followed in ln κ from where it is known."""
        (kappa, z), end = starts.under_strong_decay(self.setting, alpha), math.log(self.setting.kappa)

        def at(place: float) -> tuple[SetProblem, float]:
            return self.setting if place == end else self.setting._replace(kappa=math.exp(place)), alpha

        def search() -> Solution | None:
            first = self._solved(*at(begin := math.log(kappa)), z, False, 6)
            return first and self._along(at, [(begin, first.z)], first, end, 1e-7)

        return self._noted(alpha, search)
