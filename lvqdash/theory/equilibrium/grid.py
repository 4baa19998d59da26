"""The free energy over a grid of two coordinates, minimised over all the others."""

import math
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, compact_kernel
from lvqdash.theory.equilibrium.free_energy import System, scales, work_since
from lvqdash.theory.equilibrium.newton import MEMORY, PAUSED, Restraints, settle

_MOST_TRIES = 3


class Front(NamedTuple):
    """The solutions that have spread over a grid so far. Its points are counted row by row."""

    heights: Floats
    """The least f that has been found at each point, or ∞."""
    tries: Floats
    """The number of descents that have ended at each point."""
    states: Floats
    """The state at each point, and then the seeds from which the front started, with the shape [state, entry]."""
    x: Floats
    H: Floats
    memory: Floats
    """The memory of the descent that has paused at `x` with the Hessian `H`. It is zero if none has."""
    queue: Floats
    """The descents to come, as rows of (a state to start from, the point to solve). A paused one is first."""

    @classmethod
    def seeded(cls, restraints: Restraints, across: Floats, up: Floats, seeds: Floats, K: int) -> "Front":
        """Return a front in which each of the states `seeds` is queued for its nearest point of the grid."""
        count, n = len(across) * len(up), seeds.shape[1]
        x, y = restraints.rows[:2] @ seeds.T
        nearest = np.abs(up - y[:, None]).argmin(axis=1) * len(across) + np.abs(across - x[:, None]).argmin(axis=1)
        states = np.vstack([np.zeros((count, n)), seeds])
        queue = np.column_stack([count + np.arange(len(seeds)), nearest]).astype(float)
        descent = np.zeros(n), np.zeros((n, n)), np.zeros(MEMORY + K)
        return cls(np.full(count, math.inf), np.zeros(count), states, *descent, queue)

    def packed(self) -> Floats:
        """Return the front as one flat array."""
        return np.concatenate([part.ravel() for part in self])

    def unpacked(self, numbers: Floats) -> "Front":
        """Return a later front on the same grid from its `packed` numbers, checked as the kernel checks no index."""
        *parts, rest = np.split(numbers.copy(), np.cumsum([part.size for part in self[:-1]]))
        heights, tries, states, x, H, memory = (new.reshape(old.shape) for new, old in zip(parts, self, strict=False))
        queue = rest.reshape(-1, 2)
        if not np.all((queue >= 0) & (queue < (len(states), len(heights)))) or not np.all(tries >= 0):
            raise ValueError("not a front on this grid")
        return Front(heights, tries, states, x, H, memory, queue)


@compact_kernel
def minimise_on_grid(
    system: System, alpha: float, restraints: Restraints, across: Floats, up: Floats, front: Front, allowance: float
) -> Floats:
    """Advance a front of the least f, and return what is left of its queue.

    The first two restraints hold the state at a point, whose coordinates are one of `across` and one of `up`. The
    solutions spread out from the seeds, each point starting from a neighbour. Where two fronts meet in different
    states, the lower one advances. It stops once `allowance` of work is done.
    """
    heights, tries, states, x, H, memory, waiting = front
    columns, count, n, before = len(across), len(heights), len(x), system.evaluations.copy()
    K, r = system.values.shape[1], system.centres.shape[1]
    # Each try of a point queues at most four others.
    most_tries = len(waiting) + _MOST_TRIES * count
    hessians, queue = np.zeros((len(states), n, n)), np.empty((len(waiting) + 4 * most_tries, 2))
    done, queued = 0, len(waiting)
    for i in range(queued):
        queue[i, 0], queue[i, 1] = waiting[i, 0], waiting[i, 1]
    while done < queued and work_since(system, before) < allowance:
        source, target = int(queue[done, 0]), int(queue[done, 1])
        if not memory.any():
            if source < count and tries[target]:
                spread, apart = scales(states[source], K, r)[0], 0.0
                for i in range(n):
                    apart = max(apart, abs(states[source, i] - states[target, i]) / spread[i])
                if tries[target] >= _MOST_TRIES or apart < 0.4:
                    done += 1
                    continue
            _copy(states[source], hessians[source], x, H)
        restraints.targets[0], restraints.targets[1] = across[target % columns], up[target // columns]
        left, most_steps = allowance - work_since(system, before), 40 if source < count else 400
        ending, f = settle(system, alpha, restraints, x, H, memory, 3e-4, math.inf, most_steps, left)
        if ending == PAUSED:
            break
        memory.fill(0.0)
        tries[target] += 1
        done += 1
        if not f < heights[target] - 1e-7:
            continue
        heights[target] = f
        _copy(x, H, states[target], hessians[target])
        for other in (target - 1, target + 1, target - columns, target + columns):
            if 0 <= other < count and (other // columns == target // columns or other % columns == target % columns):
                queue[queued, 0], queue[queued, 1] = target, other
                queued += 1
    return queue[done:queued].copy()


@compact_kernel
def _copy(x: Floats, H: Floats, to_x: Floats, to_H: Floats) -> None:
    for i in range(len(x)):
        to_x[i] = x[i]
        for j in range(len(x)):
            to_H[i, j] = H[i, j]
