"""The task `landscape`."""

from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.equilibrium import Landscape
from lvqdash.solvers.equilibrium.landscape import Coordinates, LandscapeGrid
from lvqdash.tasks.equilibrium import MinimaResult, find_minima
from lvqdash.tasks.result import cells
from lvqdash.theory.equilibrium.effort import landscape_points


class LandscapeResult(MinimaResult):
    """`f` [up, across] is the least free energy at each point, and `capped` says where a cap on C sets it."""

    reported = ("alphas", "minima", "across", "up", "f", "capped")
    scenario: Landscape
    coordinates: Coordinates
    across: Floats = np.zeros(0)
    up: Floats = np.zeros(0)
    f: Floats = np.zeros((0, 0))
    capped = np.zeros((0, 0), dtype=bool)

    def rows(self) -> list[dict[str, Any]]:
        return [
            cells(across=self.across[column], up=self.up[row], f=f, capped=self.capped[row, column])
            for (row, column), f in np.ndenumerate(self.f)
        ]


def compute(scenario: Landscape, runner: Runner) -> LandscapeResult:
    ensemble = scenario.ensemble()
    result = LandscapeResult(scenario, *find_minima(ensemble, scenario.alphas, runner))
    if not result.searched:
        return result
    plane, few = scenario.plane or (0, 1 % len(scenario.clusters)), ensemble.K < 4
    result.coordinates = Coordinates(ensemble, scenario.alphas[0], result.states[0], plane)
    rough, fine = landscape_points(ensemble)
    sizes = [rough] * runner.in_parts + [scenario.points or fine]
    grids = [LandscapeGrid(result.coordinates, points, quick=few and points == rough) for points in sizes]
    progress = [runner.run(grid) for grid in grids]
    result.complete = grids[-1].is_done(progress[-1])
    shown = -1 if result.complete else 0
    result.f, capped = grids[shown].grids(progress[shown])
    result.across, result.up, result.capped = grids[shown].across, grids[shown].up, capped == 1
    return result
