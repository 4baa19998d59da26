"""The free energy over a grid of two coordinates, minimised over all the others."""

import math

import numpy as np

from lvqdash.kernels import Floats, kernel
from lvqdash.theory.equilibrium.free_energy import System, scales
from lvqdash.theory.equilibrium.newton import Restraints, settle


@kernel
def minimise_on_grid(
    system: System, alpha: float, restraints: Restraints, across: Floats, up: Floats, seeds: Floats
) -> tuple[Floats, Floats]:
    """The least f with the first two restraints at each point of a grid, and the states; x varies fastest.

    The solutions spread out from the seeds, each point starting from a neighbour. Where two fronts meet in different
    states, the lower one advances.
    """
    columns, count, n = len(across), len(across) * len(up), seeds.shape[1]
    K, r, most_tries = system.values.shape[1], system.centres.shape[1], 3
    heights, tries = np.full(count, math.inf), np.zeros(count, dtype=np.int64)
    states, hessians = np.zeros((count + len(seeds), n)), np.zeros((count + len(seeds), n, n))
    queue, queued = np.empty((4 * most_tries * count + 5 * len(seeds), 2), dtype=np.int64), 0
    for seed in range(len(seeds)):
        place = np.zeros(2)
        for i in range(n):
            states[count + seed, i] = seeds[seed, i]
            place[0] += restraints.rows[0, i] * seeds[seed, i]
            place[1] += restraints.rows[1, i] * seeds[seed, i]
        queue[queued, 0], queue[queued, 1] = count + seed, _closest(up, place[1]) * columns + _closest(across, place[0])
        queued += 1
    done = 0
    while done < queued:
        source, target = queue[done, 0], queue[done, 1]
        done += 1
        if source < count and tries[target]:
            spread, apart = scales(states[source], K, r)[0], 0.0
            for i in range(n):
                apart = max(apart, abs(states[source, i] - states[target, i]) / spread[i])
            if tries[target] >= most_tries or apart < 0.4:
                continue
        x, H = states[source].copy(), hessians[source].copy()
        restraints.targets[0], restraints.targets[1] = across[target % columns], up[target // columns]
        f = settle(system, alpha, restraints, x, H, 3e-4, math.inf, 40 if source < count else 400)[1]
        tries[target] += 1
        if not f < heights[target] - 1e-7:
            continue
        heights[target] = f
        for i in range(n):
            states[target, i] = x[i]
            for j in range(n):
                hessians[target, i, j] = H[i, j]
        for other in (target - 1, target + 1, target - columns, target + columns):
            if 0 <= other < count and (other // columns == target // columns or other % columns == target % columns):
                queue[queued, 0], queue[queued, 1] = target, other
                queued += 1
    return heights, states[:count]


@kernel
def _closest(values: Floats, wanted: float) -> int:
    best = 0
    for i in range(len(values)):
        if abs(values[i] - wanted) < abs(values[best] - wanted):
            best = i
    return best
