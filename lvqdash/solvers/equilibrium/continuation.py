"""Following a stationary state of the free energy as α̃ changes."""

import math
from collections.abc import Iterator

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.theory.equilibrium.ensemble import Ensemble, State

FINEST = 2e-7
"""In ln α̃: how closely the end of a branch is found."""


def _drive(state: State) -> Floats:
    """∂(scaled gradient)/∂ ln α̃."""
    ensemble = state.ensemble
    return (ensemble.evaluate(2 * state.alpha, state.x)[1] - state.gradient) * ensemble.spread(state.x)


def _tangent(state: State) -> Floats:
    """dx/d ln α̃ along the branch."""
    return -np.linalg.solve(state.hessian, _drive(state)) * state.ensemble.spread(state.x)


def next_minimum(state: State, alpha: float) -> State | None:
    """The same minimum at another α̃; None if it is gone there, or if the step is too long to tell."""
    ensemble, step = state.ensemble, math.log(alpha / state.alpha)
    spread, expected = ensemble.spread(state.x), step * _tangent(state)
    if np.abs(expected / spread).max() > 0.5 or (x := ensemble.polish(alpha, state.x + expected, 14)) is None:
        return None
    following = State(ensemble, alpha, x)
    if following.modes[0][0] <= 0:
        return None
    # Past the end of a branch the descent may find another one nearby, whose tangent does not point back here.
    moved = (x - state.x) / spread
    miss = max(np.linalg.norm(moved - guess / spread) for guess in (expected, step * _tangent(following)))
    return following if miss < 0.25 * np.linalg.norm(moved) + 1e-7 else None


def reach(state: State, alpha: float, depth: int = 6) -> State | None:
    """As `next_minimum`, by way of points in between where one step is too long."""
    if abs(math.log(alpha / state.alpha)) < 1e-12:
        return state
    if (direct := next_minimum(state, alpha)) or not depth:
        return direct
    between = reach(state, math.sqrt(alpha * state.alpha), depth - 1)
    return between and reach(between, alpha, depth - 1)


def stationary_near(ensemble: Ensemble, alpha: float, x: Floats, normal: Floats | None = None) -> State | None:
    """Newton's method for any stationary point. Given a `normal`, ln α̃ is free too, in the plane across it."""
    for _ in range(12 if normal is None else 6):
        state, spread = State(ensemble, alpha, x), ensemble.spread(x)
        fixed = np.eye(len(x) + 1)[-1] if normal is None else normal
        bordered = np.vstack([np.column_stack([state.hessian, _drive(state)]), fixed])
        step = np.linalg.lstsq(bordered, np.append(-state.gradient * spread, 0), rcond=1e-9)[0]
        size = float(np.abs(step).max())
        if size < 1e-6:
            return state if np.abs(state.gradient * spread).max() < 1e-4 else None
        step *= min(1, 0.3 / size)
        x, alpha = x + step[:-1] * spread, alpha * (1 if normal is None else math.exp(step[-1]))
    return None


def _chord(before: State, state: State) -> Floats:
    return np.append((state.x - before.x) / state.ensemble.spread(state.x), math.log(state.alpha / before.alpha))


def beyond(before: State, state: State, length: float, longest: float) -> Iterator[tuple[State, float]]:
    """Onwards along a branch by its arc length, round folds and whatever its stability; with the next step's length.

    No step changes ln α̃ by more than `longest`.
    """
    while length > 1e-4:
        direction = _chord(before, state)
        direction /= np.linalg.norm(direction)
        length = min(length, longest / max(abs(direction[-1]), 1e-9))
        x = state.x + length * direction[:-1] * state.ensemble.spread(state.x)
        following = stationary_near(state.ensemble, state.alpha * math.exp(length * direction[-1]), x, direction)
        if following is None or np.linalg.norm(_chord(state, following)) > 1.06 * length:
            length /= 2
            continue
        before, state, length = state, following, min(1.5 * length, 0.25)
        yield state, length
