"""A compiled Newton descent of the free energy, for the thousands of warm starts of a landscape or a branch.

One call of a SciPy minimiser costs more than a whole solve here, and none keeps the digits of a far prototype.
"""

import math
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, compact_kernel
from lvqdash.theory.equilibrium.free_energy import FACTOR, System, free_energy, offset, scales, work_since
from lvqdash.theory.equilibrium.hessian import curvature

CONVERGED, ESCAPED, UNFINISHED, PAUSED = range(4)
"""The ways in which a descent can end."""
MOST_TRIALS, MOST_SHIFTS = 24, 40
"""The most evaluations and the most factorisations that one step may take."""
_LONGEST_STEP = 0.5
_STEPS, _HESSIAN, _LAST_SIZE, _STRIDE, MEMORY = range(5)
"""The places in the memory of a descent. From `MEMORY` on it has each prototype's first ρ."""
_STALE, _FRESH, _USABLE = 0.0, 1.0, 2.0
"""The states of the Hessian: it must be renewed, was computed at this very x, or is from nearby and still serves."""


class Restraints(NamedTuple):
    """Springs that add ½ stiffness (row·x − target)² to f, one for each of the `rows` [restraint, entry].

    From the index `walls` on they are walls, which act only where row·x exceeds the target.
    """

    rows: Floats
    targets: Floats
    stiffness: Floats
    walls: int


@compact_kernel
def _restrained(
    system: System, alpha: float, restraints: Restraints, x: Floats, gradient: Floats, excess: Floats
) -> float:
    """Return f with the restraints' energy. `gradient` receives its gradient, and `excess` each row·x − target."""
    f = free_energy(system, alpha, x, gradient)[0]
    for c in range(len(excess)):
        excess[c] = -restraints.targets[c]
        for i in range(len(x)):
            excess[c] += restraints.rows[c, i] * x[i]
        if c >= restraints.walls:
            excess[c] = max(excess[c], 0.0)
        f += 0.5 * restraints.stiffness[c] * excess[c] ** 2
        for i in range(len(x)):
            gradient[i] += restraints.stiffness[c] * excess[c] * restraints.rows[c, i]
    return f


@compact_kernel
def _factor(H: Floats, restraints: Restraints, excess: Floats, spread: Floats, shift: float, L: Floats) -> bool:
    """Return whether H + the restraints' curvature + shift/spread² is positive definite. L gets its factor."""
    for i in range(len(H)):
        for j in range(i + 1):
            entry = H[i, j] + (shift / spread[i] ** 2 if i == j else 0.0)
            for c in range(len(excess)):
                if c < restraints.walls or excess[c] > 0.0:
                    entry += restraints.stiffness[c] * restraints.rows[c, i] * restraints.rows[c, j]
            for k in range(j):
                entry -= L[i, k] * L[j, k]
            if i == j and not entry > 0.0:
                return False
            L[i, j] = math.sqrt(entry) if i == j else entry / L[j, j]
    return True


@compact_kernel
def _newton_step(
    system: System, H: Floats, restraints: Restraints, excess: Floats, spread: Floats, gradient: Floats
) -> Floats:
    """Return −H⁻¹ gradient, with H shifted until it is positive definite, so that the step leads downhill."""
    n, shift = len(H), 0.0
    L, step = np.empty((n, n)), np.empty(n)
    while not _factor(H, restraints, excess, spread, shift, L) and shift < 1e12:
        shift = max(3.0 * shift, 1e-6)
        system.evaluations[FACTOR] += 1
    system.evaluations[FACTOR] += 1
    if shift > 0.0:
        _factor(H, restraints, excess, spread, 1.5 * shift, L)
    for i in range(n):
        step[i] = -gradient[i]
        for k in range(i):
            step[i] -= L[i, k] * step[k]
        step[i] /= L[i, i]
    for i in range(n - 1, -1, -1):
        for k in range(i + 1, n):
            step[i] -= L[k, i] * step[k]
        step[i] /= L[i, i]
    return step


@compact_kernel
def _lengths(step: Floats, spread: Floats, K: int, r: int) -> tuple[float, float]:
    """Return the largest |step|/spread among the positions in span(B), and among the other coordinates."""
    inside = outside = 0.0
    for k in range(K):
        at = offset(k, r)
        for i in range(at, at + r):
            inside = max(inside, abs(step[i]) / spread[i])
        for i in range(at + r, at + r + k + 1):
            outside = max(outside, abs(step[i]) / spread[i])
    return inside, outside


@compact_kernel
def settle(
    system: System, alpha: float, restraints: Restraints, x: Floats, H: Floats, memory: Floats, tolerance: float,
    ceiling: float, most_steps: int, allowance: float,
) -> tuple[int, float]:  # fmt: skip
    """Move x downhill until its steps are below `tolerance`. Return how that ended, and the least f.

    H is a Hessian from nearby, or zero; it is renewed whenever steps shrink slowly. A prototype has escaped when its
    ρ has risen by 2 and is above `ceiling`.

    A step is at most half a thermal spread long, so as not to leap a barrier. For the positions that limit doubles
    while f falls as foreseen, since the clusters may be a million spreads apart.

    Once `allowance` of work is done it pauses. With the same x, H and `memory`, which is zero at first, it then goes on
    as if it had not.
    """
    n, K, r = len(x), system.values.shape[1], system.centres.shape[1]
    gradient, trial, trial_gradient, before = np.empty(n), np.empty(n), np.empty(n), system.evaluations.copy()
    excess, trial_excess = np.empty(len(restraints.targets)), np.empty(len(restraints.targets))
    if memory[_STRIDE] == 0.0:
        memory[_HESSIAN] = _USABLE if H[0, 0] else _STALE
        memory[_LAST_SIZE], memory[_STRIDE] = math.inf, 1.0
        for k in range(K):
            memory[MEMORY + k] = x[offset(k, r) + r + k]
    f = _restrained(system, alpha, restraints, x, gradient, excess)
    moved = K < 0  # this is False, but not as a literal, which Numba would give a type of its own
    while memory[_STEPS] < most_steps:
        if moved and work_since(system, before) >= allowance:
            return PAUSED, f
        moved = True
        if memory[_HESSIAN] == _STALE:
            fresh, memory[_HESSIAN] = curvature(system, alpha, x), _FRESH
            for i in range(n):
                for j in range(n):
                    H[i, j] = fresh[i, j]
            continue
        memory[_STEPS] += 1.0
        spread, nudge = scales(x, K, r)
        step = _newton_step(system, H, restraints, excess, spread, gradient)
        size = slope = 0.0
        for i in range(n):
            size, slope = max(size, abs(step[i]) / nudge[i]), slope + gradient[i] * step[i]
        if size < tolerance:
            return CONVERGED, f + 0.5 * slope
        inside, outside = _lengths(step, spread, K, r)
        longest = share = min(1.0, _LONGEST_STEP / max(inside / memory[_STRIDE], outside))
        # Close to a minimum the gradient still has digits that f lacks.
        noise = 1e-10 * (1.0 + abs(f - alpha * system.baseline)) + 1e-15 * abs(f)
        trial_f = math.inf
        for _ in range(MOST_TRIALS):
            for i in range(n):
                trial[i] = x[i] + share * step[i]
            trial_f = _restrained(system, alpha, restraints, trial, trial_gradient, trial_excess)
            if trial_f <= f + noise:
                break
            share *= 0.4
        if not trial_f <= f + noise:
            if memory[_HESSIAN] == _FRESH:
                break
            memory[_HESSIAN] = _STALE
            continue
        foreseen = share == longest < 1.0 and abs((trial_f - f) / (slope * share * (1.0 - 0.5 * share)) - 1.0) < 0.1
        if foreseen and inside > outside * memory[_STRIDE]:
            memory[_STRIDE] *= 2.0
        elif share < longest:
            memory[_STRIDE] = max(memory[_STRIDE] * share / longest, 1.0)
        shrinking = share == 1.0 and size <= 0.3 * memory[_LAST_SIZE]
        memory[_HESSIAN] = _USABLE if foreseen or shrinking else _STALE
        memory[_LAST_SIZE] = size
        f, gradient, trial_gradient, excess, trial_excess = trial_f, trial_gradient, gradient, trial_excess, excess
        for i in range(n):
            x[i] = trial[i]
        for k in range(K):
            if x[offset(k, r) + r + k] > max(ceiling, memory[MEMORY + k] + 2.0):
                return ESCAPED, f
    return UNFINISHED, f
