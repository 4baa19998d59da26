"""Landscapes: the free energy, minimised over everything but two coordinates."""

import math
from collections.abc import Sequence
from itertools import combinations, permutations

import numpy as np

from lvqdash.jobs.job import PART, Pieces, PiecewiseJob
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.minima import describe, start_vectors
from lvqdash.theory.equilibrium.ensemble import Ensemble, State
from lvqdash.theory.equilibrium.free_energy import offset
from lvqdash.theory.equilibrium.grid import minimise_on_grid
from lvqdash.theory.equilibrium.newton import Restraints

RIGID, _WALL = 1e8, 200.0


def copies(state: State) -> list[Floats]:
    """The state with its prototypes in every order, also after a swap of two equal clusters."""
    ensemble, mixture, images = state.ensemble, state.ensemble.mixture, [state.x]
    for pair in combinations(range(len(ensemble.p)), 2):
        swap = np.arange(len(ensemble.p))
        swap[list(pair)] = pair[::-1]
        alike = all(
            np.allclose(values, values[swap], atol=0, rtol=1e-9) for values in (ensemble.p, mixture.v, mixture.ell)
        )
        if alike and np.allclose(mixture.T, mixture.T[np.ix_(swap, swap)]) and len(images) < 4:
            images.append(ensemble.encode(mixture.positions(state.R[:, swap]), state.C))
    return [ensemble.permuted(x, order) for x in images for order in permutations(range(ensemble.K))]


def _rounded_up(size: float) -> float:
    """To steps of 19%, so that a range does not tremble during a drag."""
    return float(2 ** (math.ceil(4 * math.log2(size)) / 4))


class Coordinates:
    """Two coordinates that show the minima, and how far they reach.

    With u_k the position of prototype k along the line between two centres, they are u_1 − u_2 and ln(C_22/C_11) for
    K = 2, and two orthonormal contrasts of the u_k for more.
    """

    def __init__(self, ensemble: Ensemble, alpha: float, minima: Sequence[State], clusters: Sequence[int]) -> None:
        self.ensemble, self.alpha, K, mixture = ensemble, alpha, ensemble.K, ensemble.mixture
        line = mixture.centres[clusters[0]] - mixture.centres[clusters[1]]
        gap = float(np.linalg.norm(line))
        line, self.gap = (line / gap, gap) if gap > 1e-6 else (mixture.B[clusters[0]], 1.0)
        along = np.zeros((K, ensemble.size))
        for k in range(K):
            along[k, offset(k, ensemble.r) : offset(k, ensemble.r) + ensemble.r] = line
        # A far prototype can be anywhere along the line at no cost, which would flatten the picture.
        near = [state for state in minima if K == 2 or not state.far] or list(minima)
        self.shown = [index for index, state in enumerate(minima) if state in near]
        self.contrasts = self._contrasts(np.array([along @ state.x for state in near]).reshape(-1, K))
        sizes = np.eye(ensemble.size)[ensemble.rho]
        self.rows = np.array([along[0] - along[1], 2 * (sizes[1] - sizes[0])]) if K == 2 else self.contrasts @ along

        self.marks: list[tuple[int, Floats]] = []
        """For each copy of a minimum that is shown: its index, and where it lies."""
        self.seeds: list[Floats] = []
        for index in self.shown:
            for x in copies(minima[index]):
                if all(i != index or np.abs(at - self.rows @ x).max() > 1e-4 for i, at in self.marks):
                    self.marks.append((index, self.rows @ x))
                    self.seeds.append(x)
        if not near:
            positions, outside = start_vectors(ensemble, alpha, (0,) * K)
            self.seeds.append(ensemble.encode(positions, outside @ outside.T))
        # Without a cap on C_kk a prototype would run away wherever the coordinates leave it no examples.
        self.cap = max(x[ensemble.rho].max() for x in self.seeds) + 0.5 * math.log(2)
        walls = sizes[: 0 if K == 2 else K]
        self.restraints = Restraints(
            np.concatenate([self.rows, walls]), np.full(2 + len(walls), self.cap),
            np.array([RIGID, RIGID, *[_WALL] * len(walls)]), 2,
        )  # fmt: skip
        self.reach = self._reach(near)

    def _contrasts(self, u: Floats) -> Floats:
        K = self.ensemble.K
        if K <= 3:
            return np.array([[1, -1, 0], [1, 1, -2]]) / np.sqrt([[2], [6]])
        # The directions in which the minima differ most; a slope and a bend stand in where they span fewer than two.
        rank = np.linspace(1, -1, K)
        patterns = np.concatenate([u, 1e-3 * self.gap * np.array([rank, 0.5 * rank**2])])
        axes = np.linalg.svd(patterns - patterns.mean(axis=1, keepdims=True))[2][:2]
        return axes * np.sign(axes[:, :1] + 1e-9)

    def _reach(self, near: Sequence[State]) -> tuple[float, float]:
        furthest = np.abs([np.zeros(2), *(at for _, at in self.marks)]).max(axis=0)
        if self.ensemble.K == 2:
            across = _rounded_up(max(1.6 * furthest[0], 0.55 * self.gap))
            return across, _rounded_up(max(1.25 * furthest[1], 1.2 * min(across / self.gap / 0.55, 2) if near else 3))
        # Near a transition a well is shallow, and what happens next happens close by.
        softest = min((max(state.modes[0][0], 0) for state in near), default=1.0)
        reach = _rounded_up(max(1.5 * furthest.max(), self.gap * np.clip(2 * math.sqrt(softest), 0.18, 0.7)))
        return reach, reach


class LandscapeGrid(PiecewiseJob):
    """A square grid, in bands of rows. A piece lists a band's heights, then a 1 for each point where the cap binds."""

    label = "Computing the landscape"

    def __init__(self, coordinates: Coordinates, points: int, quick: bool = False) -> None:
        self.quick = quick
        self.coordinates, self.points, ensemble = coordinates, points, coordinates.ensemble
        self.across, self.up = (np.linspace(-reach, reach, points) for reach in coordinates.reach)
        # Swapping two prototypes turns the picture half round, so the lower half gives the upper.
        self.rows = (points + 1) // 2 if ensemble.K == 2 else points
        work = ensemble.evaluation_work * (6 + ensemble.size) * points * self.rows
        self.bands = np.array_split(self.up[: self.rows], min(math.ceil(work / PART), self.rows))
        self.count = len(self.bands)
        seeds = np.array(coordinates.seeds).tolist()
        self.question = ["landscape", describe(ensemble), coordinates.alpha, coordinates.rows.tolist(), seeds, points]

    def piece(self, index: int) -> tuple[list[float | None], float]:
        coordinates, ensemble = self.coordinates, self.coordinates.ensemble
        before, seeds = ensemble.work, np.array(coordinates.seeds)
        heights, states = minimise_on_grid(
            ensemble.system, coordinates.alpha, coordinates.restraints, self.across, self.bands[index], seeds
        )
        capped = (states[:, ensemble.rho].max(axis=1) > coordinates.restraints.targets[-1]) & (ensemble.K > 2)
        return [
            *(round(f, 10) if math.isfinite(f) else None for f in heights.tolist()),
            *capped,
        ], ensemble.work - before

    def grids(self, progress: Pieces) -> tuple[Floats, Floats]:
        """f and whether the cap binds, as [row, column]; NaN where the work has not reached."""
        both = np.full((2, self.points, self.points), np.nan)
        if progress.pieces:
            done = np.concatenate(
                [np.array(piece, dtype=float).reshape(2, -1, self.points) for piece in progress.pieces], axis=1
            )
            both[:, : done.shape[1]] = done
        both[:, self.rows :] = both[:, : self.points - self.rows][:, ::-1, ::-1]
        return both[0], both[1]
