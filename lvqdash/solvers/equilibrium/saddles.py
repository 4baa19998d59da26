"""The way from a minimum to a saddle on its rim: drag the state up the slope, and climb on from the crest."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.newton import ESCAPED
from lvqdash.theory.equilibrium.state import FLAT, Configuration

_DRAGS, _FINER_DRAGS, _ATTEMPTS, _MOST_CLIMBS = 16, 8, 3, 30
_LONGEST_CLIMB = 0.2


def _climb_step(state: Configuration) -> Floats:
    """Return Newton's step in units of the spread, but uphill along the softest mode and downhill along all others."""
    curvatures, directions = state.modes
    slopes = directions @ (state.gradient * state.ensemble.spread(state.x))
    steps = -slopes / np.maximum(np.abs(curvatures), FLAT)
    steps[0] *= -1
    # Symmetry can hold a state on a ridge, where there is no slope to follow.
    if curvatures[1] < -FLAT and np.abs(steps).max() < 1e-2:
        steps[1] = _LONGEST_CLIMB
    return steps.clip(-_LONGEST_CLIMB, _LONGEST_CLIMB) @ directions


def _climbed(ensemble: Ensemble, alpha: float, x: Floats) -> Floats:
    """Return one array of a saddle near x, its f, and a short step along its unstable mode, or else an empty one."""
    before, share = np.zeros(len(x)), 1.0
    for _ in range(_MOST_CLIMBS):
        state = Configuration(ensemble, alpha, x)
        step = ensemble.recall("climb", (x,), partial(_climb_step, state))
        if np.abs(step).max() < 1e-6:
            across = 0.003 * state.modes[1][0] * ensemble.spread(x)
            return np.concatenate([x, [state.f], across]) if state.softest < 0 else np.zeros(0)
        # Shorter steps, where they leap to and fro across a sharp crest.
        share = 0.5 * share if step @ before < -0.5 * before @ before else min(1.5 * share, 1.0)
        x, before = x + share * step * ensemble.spread(x), step
    return np.zeros(0)


def _dragged(ensemble: Ensemble, alpha: float, x: Floats, row: Floats, stops: Floats) -> Floats:
    """Hold row·x at each stop in turn, until f falls.

    Return one array of the state before the highest, the highest, and the last stop. It is empty if f never falls.
    """
    passed = [x, x]
    height, H = -math.inf, None
    for stop in stops:
        descent = ensemble.settle(alpha, passed[-1], 60, 1e-4, held=(row, stop), H=H)
        if descent.ending == ESCAPED or descent.f < height:
            return np.concatenate([*passed, [stop]])
        passed = [passed[-1], descent.x]
        height, H = descent.f, descent.H
    return np.zeros(0)


def saddles_towards(start: Configuration, change: Floats) -> Iterator[tuple[float, Floats, Floats]]:
    """Yield saddles on the way from x to x + `change`, found by ever finer drags.

    Each is given as its f, a point on one side of it, and a point on the other.
    """
    ensemble, alpha, x, n = start.ensemble, start.alpha, start.x, len(start.x)
    row = change / ensemble.spread(x) ** 2
    row /= row @ change
    # Short steps first: a shallow well has its rim close by.
    stops = row @ x + np.linspace(0, 1, _DRAGS + 1)[1:] ** 2
    for _ in range(_ATTEMPTS):
        crest = ensemble.recall("drag", (x, row, stops), partial(_dragged, ensemble, alpha, x, row, stops))
        if not len(crest):
            return
        x, top = ensemble.checked(crest[:n]), ensemble.checked(crest[n:-1])
        saddle = ensemble.recall("saddle", (top,), partial(_climbed, ensemble, alpha, top))
        if len(saddle):
            yield float(saddle[n]), saddle[:n] + saddle[n + 1 :], saddle[:n] - saddle[n + 1 :]
        stops = np.linspace(row @ x, crest[-1], _FINER_DRAGS + 1)[1:]
