"""The task `landscape`."""

from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.equilibrium import Landscape
from lvqdash.solvers.equilibrium.landscape import Coordinates, LandscapeGrid, Surface
from lvqdash.tasks.equilibrium import MinimaResult, find_minima
from lvqdash.tasks.result import cells
from lvqdash.theory.equilibrium.effort import landscape_points
from lvqdash.theory.equilibrium.state import Configuration

_NO_SURFACE = Surface(np.zeros(0), np.zeros(0), np.zeros((0, 0)), np.zeros((0, 0), dtype=bool))
"""The surface while the minima are still being found."""


class LandscapeResult(MinimaResult):
    """The least free energy over a square grid of two coordinates, at one α̃.

    With u_k the position of prototype k along the line between two centres, the coordinates are u_1 − u_2 and
    ln(C_22/C_11) for K = 2, where C_kk is a prototype's squared length outside span(B). For more prototypes they are
    two weighted sums of the u_k, whose weights are in `coordinates.contrasts`.

    Attributes:
        alphas: A tuple of the one size α̃ of the training set.
        minima: The states of the minima as [α̃][minimum], lowest first, as in an `EquilibriumResult`.
        across: The values of the first coordinate, with the shape [across].
        up: The values of the second coordinate, with the shape [up].
        f: The free energy, minimised over all other coordinates, with the shape [up, across]. It is NaN where none is
            known.
        capped: True where a cap on the C_kk sets the height, with the shape [up, across].
    """

    reported = ("alphas", "minima", "across", "up", "f", "capped")
    scenario: Landscape

    def __init__(
        self, scenario: Landscape, states: list[list[Configuration]], coordinates: Coordinates,
        surface: Surface = _NO_SURFACE, complete: bool = False,
    ) -> None:  # fmt: skip
        super().__init__(scenario, states, searched=surface is not _NO_SURFACE, complete=complete)
        self.coordinates = coordinates
        self.across, self.up, self.f, self.capped = surface

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each point of the grid."""
        return [
            cells(across=self.across[column], up=self.up[row], f=f, capped=self.capped[row, column])
            for (row, column), f in np.ndenumerate(self.f)
        ]


def compute(scenario: Landscape, runner: Runner) -> LandscapeResult:
    """Find the minima, and then the landscape around them. A page shows a rough grid until the fine one is done."""
    ensemble, alpha = scenario.ensemble(), scenario.alphas[0]
    plane = scenario.plane or (0, 1 % len(scenario.clusters))
    states, searched = find_minima(ensemble, scenario.alphas, runner)
    if not searched:
        return LandscapeResult(scenario, states, Coordinates(ensemble, alpha, [], plane))
    coordinates = Coordinates(ensemble, alpha, states[0], plane)
    rough, fine = landscape_points(ensemble)
    wanted = scenario.points or fine
    sizes = [rough, wanted] if runner.in_parts else [wanted]
    grids = [LandscapeGrid(coordinates, points, quick=ensemble.K < 4 and points == rough) for points in sizes]
    progress = [runner.run(grid) for grid in grids]
    complete = grids[-1].is_done(progress[-1])
    shown = -1 if complete else 0
    return LandscapeResult(scenario, states, coordinates, grids[shown].surface(progress[shown]), complete)
