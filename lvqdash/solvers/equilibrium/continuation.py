"""Following a stationary state of the free energy as α̃ changes."""

import math
from functools import partial

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.theory.equilibrium.state import Configuration

FINEST = 2e-7
"""The precision in ln α̃ to which the end of a branch is found."""


def _next_point(state: Configuration, alpha: float) -> Floats:
    """Return x and the tangent of `next_minimum` in one array, which is empty if there is no such minimum."""
    ensemble, step = state.ensemble, math.log(alpha / state.alpha)
    spread, expected = ensemble.spread(state.x), step * state.tangent
    if np.abs(expected / spread).max() > 0.5:
        return np.zeros(0)
    x = ensemble.polish(alpha, state.x + expected, 14)
    if x is None:
        return np.zeros(0)
    following = Configuration(ensemble, alpha, x)
    if following.modes[0][0] <= 0:
        return np.zeros(0)
    # Past the end of a branch the descent may find another one nearby, whose tangent does not point back here.
    moved = (x - state.x) / spread
    miss = max(np.linalg.norm(moved - guess / spread) for guess in (expected, step * following.tangent))
    return np.concatenate([x, following.tangent]) if miss < 0.25 * np.linalg.norm(moved) + 1e-7 else np.zeros(0)


def next_minimum(state: Configuration, alpha: float) -> Configuration | None:
    """Return the same minimum at another α̃, or None if it is gone there or the step is too long to tell."""
    ensemble = state.ensemble
    found = ensemble.recall("next", (state.alpha, alpha, state.x, state.tangent), partial(_next_point, state, alpha))
    if not len(found):
        return None
    following = Configuration(ensemble, alpha, ensemble.checked(found[: ensemble.size]))
    following.tangent = found[ensemble.size :]
    return following


def reach(state: Configuration, alpha: float, depth: int = 6) -> Configuration | None:
    """Return the `next_minimum`, and halve a step that is too long up to `depth` times."""
    if abs(math.log(alpha / state.alpha)) < 1e-12:
        return state
    direct = next_minimum(state, alpha)
    if direct or not depth:
        return direct
    between = reach(state, math.sqrt(alpha * state.alpha), depth - 1)
    return reach(between, alpha, depth - 1) if between else None


def _newton_step(state: Configuration, normal: Floats) -> Floats:
    """Return one array of Newton's step in units of the spread, its step in ln α̃, and the largest scaled slope."""
    slope = state.gradient * state.ensemble.spread(state.x)
    bordered = np.vstack([np.column_stack([state.hessian, state.drive]), normal])
    return np.append(np.linalg.lstsq(bordered, np.append(-slope, 0), rcond=1e-9)[0], np.abs(slope).max())


def _stationary_across(state: Configuration, normal: Floats) -> Configuration | None:
    """Return a stationary point of any kind in the plane across `normal`, by Newton's method with ln α̃ free too."""
    ensemble = state.ensemble
    for _ in range(6):
        found = ensemble.recall("bordered step", (state.alpha, state.x, normal), partial(_newton_step, state, normal))
        step, size = found[:-1], float(np.abs(found[:-1]).max())
        if size < 1e-6:
            return state if found[-1] < 1e-4 else None
        step = step * min(1, 0.3 / size)
        x = ensemble.checked(state.x + step[:-1] * ensemble.spread(state.x))
        state = Configuration(ensemble, state.alpha * math.exp(step[-1]), x)
    return None


def _chord(before: Configuration, state: Configuration) -> Floats:
    """Return the change from one state to another: in x in units of the spread, and then in ln α̃."""
    return np.append((state.x - before.x) / state.ensemble.spread(state.x), math.log(state.alpha / before.alpha))


def beyond(
    before: Configuration, state: Configuration, length: float, longest: float
) -> tuple[Configuration | None, float]:
    """Try a step of a given arc `length` onwards from two states of a branch, round folds and whatever the stability.

    Return the new state, or None if the step has failed, and the length for the next try. No step changes ln α̃ by more
    than `longest`.
    """
    ensemble, direction = state.ensemble, _chord(before, state)
    direction /= np.linalg.norm(direction)
    length = min(length, longest / max(abs(direction[-1]), 1e-9))
    x = state.x + length * direction[:-1] * ensemble.spread(state.x)
    guess = Configuration(ensemble, state.alpha * math.exp(length * direction[-1]), x)
    following = _stationary_across(guess, direction)
    if following is None or np.linalg.norm(_chord(state, following)) > 1.06 * length:
        return None, length / 2
    return following, min(1.5 * length, 0.25)
