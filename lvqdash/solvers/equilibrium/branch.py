"""A branch: states of an ensemble, in a row as α̃ changes."""

from collections.abc import Sequence

import numpy as np

from lvqdash.jobs.job import Progress
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.continuation import reach
from lvqdash.solvers.equilibrium.resumable import Packed
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import ALPHA, ENERGY, Configuration, F, row_size


class StoredBranch(Progress):
    rows: Packed
    """Of its states. Along a stable branch α̃ ascends."""
    ended: tuple[bool, bool] = (False, False)
    """Whether the minimum ceases to be one at its low and its high end."""


class Branch:
    def __init__(self, ensemble: Ensemble, stored: StoredBranch) -> None:
        self.ensemble, self.ended, self.rows = ensemble, stored.ended, stored.rows.reshape(-1, row_size(ensemble))
        self.alphas = self.rows[:, ALPHA]
        self.low, self.high = float(self.alphas[0]), float(self.alphas[-1])

    def state(self, index: int) -> Configuration:
        return Configuration.from_row(self.ensemble, self.rows[index])

    def f(self, alphas: Sequence[float] | Floats) -> Floats:
        """By Hermite's cubics, as at a stationary state df/dα̃ is the energy; ∞ where a stable branch does not reach."""
        at = np.asarray(alphas, dtype=float)
        self.ensemble.ledger.spend(35 + 0.04 * len(at))
        above = np.minimum(np.searchsorted(self.alphas, at), len(self.alphas) - 1)
        left, right = self.rows[np.maximum(above - 1, 0), : ENERGY + 1].T, self.rows[above, : ENERGY + 1].T
        width, rise = right[ALPHA] - left[ALPHA], right[F] - left[F]
        t = (at - left[ALPHA]) / np.where(width, width, 1)
        bend = (1 - t) * (width * left[ENERGY] - rise) - t * (width * right[ENERGY] - rise)
        return np.where((self.low <= at) & (at <= self.high), left[F] + t * (rise + (1 - t) * bend), np.inf)

    def around(self, alpha: float) -> Floats:
        """The rows on either side of an α̃, nearest first; none if the branch does not reach there."""
        if not self.low <= alpha <= self.high:
            return self.rows[:0]
        above = int(np.searchsorted(self.alphas, alpha))
        return self.rows[sorted({max(above - 1, 0), above}, key=lambda index: abs(self.alphas[index] - alpha))]

    def at(self, alpha: float) -> Configuration | None:
        return continued(self.ensemble, self.around(alpha), alpha)


def continued(ensemble: Ensemble, rows: Floats, alpha: float) -> Configuration | None:
    """The minimum at an α̃, reached from the first of some states of its branch from which that succeeds."""

    def follow() -> Floats:
        found = next(filter(None, (reach(Configuration.from_row(ensemble, row), alpha) for row in rows)), None)
        return found.row if found else np.zeros(0)

    row = ensemble.ledger.once("continued", (alpha, rows), follow)
    return Configuration.from_row(ensemble, row) if len(row) else None
