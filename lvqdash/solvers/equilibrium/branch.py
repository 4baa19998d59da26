"""A branch: the stationary states of an ensemble that follow from one another as α̃ changes."""

from collections.abc import Sequence

import numpy as np

from lvqdash.jobs.job import Packed, Progress
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.continuation import reach
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import ALPHA, ENERGY, Configuration, F, row_size


class StoredBranch(Progress):
    """A branch as a job's progress holds it."""

    rows: Packed
    """The `Configuration.row` of each state, in one flat array. Along a stable branch α̃ ascends."""
    ended: tuple[bool, bool] = (False, False)
    """This says for the low and for the high end whether the minimum ceases to be one there."""


class Branch:
    """A stored branch, ready to be read. It reaches from the α̃ `low` to `high`, and `rows` has a row for each state."""

    def __init__(self, ensemble: Ensemble, stored: StoredBranch) -> None:
        self.ensemble, self.ended = ensemble, stored.ended
        self.rows = stored.rows.reshape(-1, row_size(ensemble))
        self.alphas = self.rows[:, ALPHA]
        self.low, self.high = float(self.alphas[0]), float(self.alphas[-1])

    def state(self, index: int) -> Configuration:
        """Return the state in the row with that index."""
        return Configuration.from_row(self.ensemble, self.rows[index])

    def f(self, alphas: Sequence[float] | Floats) -> Floats:
        """Return f at some α̃, with ∞ where a stable branch does not reach.

        It is interpolated by Hermite's cubics, since at a stationary state df/dα̃ is the energy.
        """
        at = np.asarray(alphas, dtype=float)
        self.ensemble.charge("spline")
        self.ensemble.charge("spline point", len(at))
        above = np.minimum(np.searchsorted(self.alphas, at), len(self.alphas) - 1)
        left, right = self.rows[np.maximum(above - 1, 0), : ENERGY + 1].T, self.rows[above, : ENERGY + 1].T
        width, rise = right[ALPHA] - left[ALPHA], right[F] - left[F]
        t = (at - left[ALPHA]) / np.where(width, width, 1)
        bend = (1 - t) * (width * left[ENERGY] - rise) - t * (width * right[ENERGY] - rise)
        return np.where((self.low <= at) & (at <= self.high), left[F] + t * (rise + (1 - t) * bend), np.inf)

    def at(self, alpha: float) -> Configuration | None:
        """Return the exact minimum of this branch at an α̃, or None if it cannot be reached.

        It is followed from the nearer of the two states on either side, and if that fails from the other.
        """
        if not self.low <= alpha <= self.high:
            return None
        above = int(np.searchsorted(self.alphas, alpha))
        sides = sorted({max(above - 1, 0), above}, key=lambda index: abs(self.alphas[index] - alpha))

        def follow() -> Floats:
            for index in sides:
                if found := reach(self.state(index), alpha):
                    return found.row
            return np.zeros(0)

        row = self.ensemble.recall("followed", (alpha, self.rows[sides]), follow)
        return Configuration.from_row(self.ensemble, row) if len(row) else None
