"""Landscapes: the free energy, minimised over everything but two coordinates."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Packed
from lvqdash.jobs.journal import Journal
from lvqdash.kernels import Flags, Floats
from lvqdash.prices.ensemble import price_list
from lvqdash.solvers.equilibrium.copies import Symmetries
from lvqdash.solvers.equilibrium.job import EnsembleJob
from lvqdash.solvers.equilibrium.starts import start_vectors
from lvqdash.theory.equilibrium.effort import landscape_seeds
from lvqdash.theory.equilibrium.ensemble import RIGID, Ensemble
from lvqdash.theory.equilibrium.grid import Front, minimise_on_grid
from lvqdash.theory.equilibrium.newton import Restraints
from lvqdash.theory.equilibrium.state import Configuration

_WALL = 200.0
_MOST_SHOWN = 20
_BAND_NUMBERS = 15_000
"""The most numbers in the states of one band, which travel with a request."""


def _rounded_up(size: float) -> float:
    """Return a size rounded up to steps of 19%, so that a range does not tremble during a drag."""
    return float(2 ** (math.ceil(4 * math.log2(size)) / 4))


class Coordinates:
    """Two coordinates, across and up, in which a landscape shows the minima.

    With u_k the position of prototype k along the line between the centres of two `clusters`, they are u_1 − u_2 and
    ln(C_22/C_11) for K = 2. For more prototypes they are two orthonormal *contrasts*: weighted sums of the u_k whose
    weights add up to 0.

    Attributes:
        rows: The matrix that turns a state x into the two coordinates, with the shape [2, entry].
        contrasts: The weights of the u_k for K > 2, with the shape [2, prototype].
        shown: The indices of the minima that are in the picture.
        marks: The index and the two coordinates of each copy of a minimum that is shown.
        reach: The picture spans from −reach to +reach in each of the two coordinates.
        cap: The ρ above which a wall holds a prototype back, for K > 2.
        restraints: The two springs that hold the coordinates, followed by those walls.
    """

    def __init__(
        self, ensemble: Ensemble, alpha: float, minima: Sequence[Configuration], clusters: Sequence[int]
    ) -> None:
        self.ensemble, self.alpha, self._minima = ensemble, alpha, minima
        K, mixture = ensemble.K, ensemble.mixture
        line = mixture.centres[clusters[0]] - mixture.centres[clusters[1]]
        gap, unit = float(np.linalg.norm(line)), math.sqrt(ensemble.p @ mixture.v)
        line, self.gap = (line / gap, gap) if gap > 1e-6 * unit else (mixture.B[clusters[0]], unit)
        along = np.zeros((K, ensemble.size))
        along[np.arange(K)[:, None], ensemble.places] = line
        # A far prototype can be anywhere along the line at no cost, which would flatten the picture.
        near = ([state for state in minima if K == 2 or not state.far] or list(minima))[:_MOST_SHOWN]
        self.shown = [index for index, state in enumerate(minima) if state in near]
        self.contrasts = self._contrasts(np.array([along @ state.x for state in near]).reshape(-1, K))
        sizes = np.eye(ensemble.size)[ensemble.rho]
        self.rows = np.array([along[0] - along[1], 2 * (sizes[1] - sizes[0])]) if K == 2 else self.contrasts @ along
        units = np.array([alpha**-0.5, 1.0 if K == 2 else alpha**-0.5])

        self.marks: list[tuple[int, Floats]] = []
        self._symmetries = Symmetries(ensemble)
        self._copies: list[int] = []
        for index in self.shown:
            places = self._symmetries.outlines(minima[index]) @ self.rows.T
            apart = np.sort(np.unique(np.round(places / units, 4) @ [1, 1j], return_index=True)[1]).tolist()
            self.marks += [(index, places[copy]) for copy in apart]
            self._copies += apart
        self._places = np.array([at for _, at in self.marks]).reshape(-1, 2)
        # Without a cap on C_kk a prototype would run away wherever the coordinates leave it no examples.
        states = [state.x for state in near] or [self._start]
        self.cap = max(x[ensemble.rho].max() for x in states) + 0.5 * math.log(2)
        walls = sizes[:0] if K == 2 else sizes
        self.restraints = Restraints(
            np.concatenate([self.rows, walls]), np.full(2 + len(walls), self.cap),
            np.append(RIGID / units**2, np.full(len(walls), _WALL)), walls=2,
        )  # fmt: skip
        self.reach = self._reach(near)

    @property
    def _start(self) -> Floats:
        return self.ensemble.from_vectors(start_vectors(self.ensemble, self.alpha, (0,) * self.ensemble.K))

    def seeds(self, up: float) -> Floats:
        """Return the states from which a band at that height in the picture starts.

        They are each minimum's nearest copy, then its next, and so on.
        """
        if not self.marks:
            return self._start[None]
        owners = np.array([index for index, _ in self.marks])
        order = np.lexsort([np.abs(self._places[:, 1] - up), owners])
        turn = np.arange(len(order)) - np.searchsorted(owners, owners)
        chosen = order[np.argsort(turn, kind="stable")][: landscape_seeds(self.ensemble)]
        return np.array([self._symmetries.copy(self._minima[owners[i]], self._copies[i]) for i in np.sort(chosen)])

    def _contrasts(self, u: Floats) -> Floats:
        K = self.ensemble.K
        if K <= 3:
            return np.array([[1, -1, 0], [1, 1, -2]]) / np.sqrt([[2], [6]])
        # The directions in which the minima differ most; a slope and a bend stand in where they span fewer than two.
        rank = np.linspace(1, -1, K)
        patterns = np.concatenate([u, 1e-3 * self.gap * np.array([rank, 0.5 * rank**2])])
        axes = np.linalg.svd(patterns - patterns.mean(axis=1, keepdims=True))[2][:2]
        return axes * np.sign(axes[:, :1] + 1e-9)

    def _reach(self, near: Sequence[Configuration]) -> tuple[float, float]:
        furthest = np.abs(self._places).max(axis=0, initial=0)
        if self.ensemble.K == 2:
            across = _rounded_up(max(1.6 * furthest[0], 0.55 * self.gap))
            least_up = 1.2 * min(across / self.gap / 0.55, 2) if near else 3
            return across, _rounded_up(max(1.25 * furthest[1], least_up))
        # Near a transition a well is shallow, and what happens next happens close by.
        softest = min((max(state.softest, 0) for state in near), default=1.0)
        reach = _rounded_up(max(1.5 * furthest.max(), self.gap * np.clip(2 * math.sqrt(softest), 0.18, 0.7)))
        return reach, reach


class Surface(NamedTuple):
    """A landscape on its grid. `LandscapeResult` explains the fields."""

    across: Floats
    up: Floats
    f: Floats
    capped: Flags


class Bands(Journal):
    """The progress of `LandscapeGrid`."""

    done: Annotated[list[Packed], Field(max_length=99)] = []
    """Each finished band has its heights, followed by a 1 for each point where the cap binds and a 0 for the others."""
    front: Packed = np.zeros(0)
    """The packed `Front` of the band that is under way."""


class LandscapeGrid(EnsembleJob[Bands]):
    """The job that computes a square grid with so many `points` along a side. A move works on one band of rows.

    A front that pauses forgets its Hessians. So the heights depend a little on where the parts end, and with that on
    the prices.
    """

    label = "Computing the landscape"
    progress_type = Bands

    def __init__(self, coordinates: Coordinates, points: int, quick: bool = False) -> None:
        self.coordinates, self.points, self.quick = coordinates, points, quick
        ensemble = coordinates.ensemble
        super().__init__(ensemble, "landscape", coordinates.alpha, coordinates.rows.tolist(), coordinates.reach, points)
        self.across, self.up = (np.linspace(-reach, reach, points) for reach in coordinates.reach)
        # Swapping two prototypes turns the picture half round, so the lower half gives the upper.
        self.rows = (points + 1) // 2 if ensemble.K == 2 else points
        # Costly bands are narrow too, so that the picture grows as one waits.
        point_price = price_list(ensemble)["evaluation"] * (6 + ensemble.size)
        per_point = max(ensemble.size / _BAND_NUMBERS, point_price / (3 * PART))
        # Five prototypes have more wells than a band has seeds, so each row gets its own.
        count = self.rows if ensemble.K > 4 else min(math.ceil(per_point * points * self.rows), self.rows)
        self.bands = np.array_split(self.up[: self.rows], count)

    def move(self, progress: Bands) -> None:
        coordinates, ensemble, restraints = self.coordinates, self.ensemble, self.coordinates.restraints
        up = self.bands[len(progress.done)]
        front = Front.seeded(restraints, self.across, up, coordinates.seeds(float(up.mean())), ensemble.K)
        if len(progress.front):
            front = front.unpacked(progress.front)
        ensemble.charge("band")
        ensemble.charge("band point", len(front.states))
        allowance = max(ensemble.replay.allowed - ensemble.replay.spent, 1.0)
        queue = minimise_on_grid(ensemble.system, coordinates.alpha, restraints, self.across, up, front, allowance)
        ensemble.charge_kernels()
        if len(queue):
            progress.front = front._replace(queue=queue).packed()
        else:
            progress.front = np.zeros(0)
            capped = front.states[: len(front.heights), ensemble.rho].max(axis=1) > coordinates.cap
            heights = np.where(np.isfinite(front.heights), front.heights, np.nan)
            progress.done.append(np.concatenate([heights, capped & (ensemble.K > 2)]))
            progress.share = len(progress.done) / len(self.bands)

    def surface(self, progress: Bands) -> Surface:
        """Return the landscape so far. Its f is NaN where the work has not reached."""
        both = np.full((2, self.points, self.points), np.nan)
        if progress.done:
            done = np.concatenate([band.reshape(2, -1, self.points) for band in progress.done], axis=1)
            both[:, : done.shape[1]] = done
        both[:, self.rows :] = both[:, : self.points - self.rows][:, ::-1, ::-1]
        return Surface(self.across, self.up, both[0], both[1] == 1)
