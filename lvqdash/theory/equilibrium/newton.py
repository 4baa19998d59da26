"""A compiled Newton descent of the free energy, for the thousands of warm starts of a landscape or a branch.

One call of a SciPy minimiser costs more than a whole solve here, and none keeps the digits of a far prototype.
"""

import math
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, kernel
from lvqdash.theory.equilibrium.free_energy import System, curvature, free_energy, offset, scales

CONVERGED, ESCAPED, UNFINISHED = range(3)
_LONGEST_STEP = 0.5


class Restraints(NamedTuple):
    """Adds ½ stiffness (row·x − target)² to f for each row. From `walls` on, only where row·x exceeds the target."""

    rows: Floats
    targets: Floats
    stiffness: Floats
    walls: int


@kernel
def _restrained(
    system: System, alpha: float, restraints: Restraints, x: Floats, gradient: Floats, excess: Floats
) -> float:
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


@kernel
def _factor(H: Floats, restraints: Restraints, excess: Floats, spread: Floats, shift: float, L: Floats) -> bool:
    """Cholesky's factor of H + the restraints' curvature + shift/spread², if that is positive definite."""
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


@kernel
def _newton_step(H: Floats, restraints: Restraints, excess: Floats, spread: Floats, gradient: Floats) -> Floats:
    """−H⁻¹ gradient, with H shifted until it is positive definite, so that the step leads downhill."""
    n, shift = len(H), 0.0
    L, step = np.empty((n, n)), np.empty(n)
    while not _factor(H, restraints, excess, spread, shift, L) and shift < 1e12:
        shift = max(3.0 * shift, 1e-6)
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


@kernel
def settle(
    system: System, alpha: float, restraints: Restraints, x: Floats, H: Floats, tolerance: float, ceiling: float,
    most_steps: int,
) -> tuple[int, float]:  # fmt: skip
    """Move x downhill until its steps are below `tolerance`. Returns how that ended, and the least f.

    H is a Hessian from nearby, or zero; it is renewed whenever steps shrink slowly. A prototype has escaped when its
    ρ has risen by 2 and is above `ceiling`.
    """
    n, K, r = len(x), system.values.shape[1], system.centres.shape[1]
    gradient, trial, first = np.empty(n), np.empty(n), x.copy()
    excess, trial_excess, trial_gradient = (
        np.empty(len(restraints.targets)),
        np.empty(len(restraints.targets)),
        np.empty(n),
    )
    f = _restrained(system, alpha, restraints, x, gradient, excess)
    stale, last_size, ending = H[0, 0] == 0.0, math.inf, UNFINISHED
    for _ in range(most_steps):
        if stale:
            fresh = curvature(system, alpha, x)
            for i in range(n):
                for j in range(n):
                    H[i, j] = fresh[i, j]
        spread, nudge = scales(x, K, r)
        step = _newton_step(H, restraints, excess, spread, gradient)
        size = length = 0.0
        for i in range(n):
            size, length = max(size, abs(step[i]) / nudge[i]), max(length, abs(step[i]) / spread[i])
        if size < tolerance:
            ending = CONVERGED
            for i in range(n):
                f += 0.5 * gradient[i] * step[i]
            break
        share, lower = min(1.0, _LONGEST_STEP / length), False
        for _ in range(24):
            for i in range(n):
                trial[i] = x[i] + share * step[i]
            trial_f = _restrained(system, alpha, restraints, trial, trial_gradient, trial_excess)
            # Close to a minimum the gradient still has digits that f lacks.
            lower = trial_f <= f + 1e-10 * (1.0 + abs(f))
            if lower:
                break
            share *= 0.4
        if not lower:
            if stale:
                break
            stale = True
            continue
        f, gradient, trial_gradient, excess, trial_excess = trial_f, trial_gradient, gradient, trial_excess, excess
        for i in range(n):
            x[i] = trial[i]
        stale, last_size = share < 1.0 or size > 0.3 * last_size, size
        for k in range(K):
            at = offset(k, r) + r + k
            if x[at] > max(ceiling, first[at] + 2.0):
                return ESCAPED, f
    return ending, f
