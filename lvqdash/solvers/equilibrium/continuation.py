"""Following a stationary state of the free energy as α̃ changes."""

import math
from functools import partial

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.theory.equilibrium.state import Configuration

FINEST = 2e-7
"""In ln α̃: how closely the end of a branch is found."""


def _next_point(state: Configuration, alpha: float) -> Floats:
    """x and the tangent of `next_minimum`, or no numbers."""
    ensemble, step = state.ensemble, math.log(alpha / state.alpha)
    spread, expected = ensemble.spread(state.x), step * state.tangent
    if np.abs(expected / spread).max() > 0.5 or (x := ensemble.polish(alpha, state.x + expected, 14)) is None:
        return np.zeros(0)
    following = Configuration(ensemble, alpha, x)
    if following.modes[0][0] <= 0:
        return np.zeros(0)
    # Past the end of a branch the descent may find another one nearby, whose tangent does not point back here.
    moved = (x - state.x) / spread
    miss = max(np.linalg.norm(moved - guess / spread) for guess in (expected, step * following.tangent))
    return np.concatenate([x, following.tangent]) if miss < 0.25 * np.linalg.norm(moved) + 1e-7 else np.zeros(0)


def next_minimum(state: Configuration, alpha: float) -> Configuration | None:
    """The same minimum at another α̃; None if it is gone there, or if the step is too long to tell."""
    ensemble = state.ensemble
    ensemble.ledger.spend(80)
    inputs = state.alpha, alpha, state.x, state.tangent
    if not len(found := ensemble.ledger.once("next", inputs, partial(_next_point, state, alpha))):
        return None
    following = Configuration(ensemble, alpha, ensemble.checked(found[: ensemble.size]))
    following.tangent = found[ensemble.size :]
    return following


def reach(state: Configuration, alpha: float, depth: int = 6) -> Configuration | None:
    """As `next_minimum`, by way of points in between where one step is too long."""
    if abs(math.log(alpha / state.alpha)) < 1e-12:
        return state
    if (direct := next_minimum(state, alpha)) or not depth:
        return direct
    between = reach(state, math.sqrt(alpha * state.alpha), depth - 1)
    return between and reach(between, alpha, depth - 1)


def _newton_step(state: Configuration, normal: Floats) -> Floats:
    """In units of the spread and then in ln α̃, followed by the largest scaled slope."""
    slope = state.gradient * state.ensemble.spread(state.x)
    bordered = np.vstack([np.column_stack([state.hessian, state.drive]), normal])
    state.ensemble.ledger.spend(120 + 0.3 * len(slope) ** 2)
    return np.append(np.linalg.lstsq(bordered, np.append(-slope, 0), rcond=1e-9)[0], np.abs(slope).max())


def _stationary_across(state: Configuration, normal: Floats) -> Configuration | None:
    """Newton's method for any stationary point, with ln α̃ free too, in the plane across `normal`."""
    ensemble = state.ensemble
    for _ in range(6):
        found = ensemble.ledger.once("across", (state.alpha, state.x, normal), partial(_newton_step, state, normal))
        step, size = found[:-1], float(np.abs(found[:-1]).max())
        if size < 1e-6:
            return state if found[-1] < 1e-4 else None
        step = step * min(1, 0.3 / size)
        x = ensemble.checked(state.x + step[:-1] * ensemble.spread(state.x))
        state = Configuration(ensemble, state.alpha * math.exp(step[-1]), x)
    return None


def _chord(before: Configuration, state: Configuration) -> Floats:
    return np.append((state.x - before.x) / state.ensemble.spread(state.x), math.log(state.alpha / before.alpha))


def beyond(
    before: Configuration, state: Configuration, length: float, longest: float
) -> tuple[Configuration | None, float]:
    """Try a step onwards by arc length, round folds and whatever the stability. Also gives the next step's length.

    No step changes ln α̃ by more than `longest`.
    """
    ensemble, direction = state.ensemble, _chord(before, state)
    direction /= np.linalg.norm(direction)
    length = min(length, longest / max(abs(direction[-1]), 1e-9))
    x = state.x + length * direction[:-1] * ensemble.spread(state.x)
    following = _stationary_across(
        Configuration(ensemble, state.alpha * math.exp(length * direction[-1]), x), direction
    )
    if following is None or np.linalg.norm(_chord(state, following)) > 1.06 * length:
        return None, length / 2
    return following, min(1.5 * length, 0.25)
