"""Where the examples fall relative to the decision boundary, for any number of prototypes."""

import hashlib
import math
from typing import Any

import numpy as np

from lvqdash.jobs.job import LONGEST_STEP, Pieces, PiecewiseJob
from lvqdash.kernels import Floats
from lvqdash.prices.online import (
    gap_density_price,
)
from lvqdash.scenario.learner import Learner
from lvqdash.theory.observables import gap_density


class GapDensities(PiecewiseJob):
    """The density of d_J − d_W over all clusters, on even `gaps`, for some states and their times."""

    label, quick = "Placing the examples", True

    def __init__(self, learner: Learner, gaps: Floats, times: Floats, states: Floats) -> None:
        self.learner, self.gaps, self.times, self.states = learner, gaps, times, states
        self.cost = gap_density_price(learner, len(gaps))
        """Of one state, roughly in microseconds."""
        self.size = int(LONGEST_STEP / 4 / self.cost) + 1
        self.count = max(math.ceil(len(states) / self.size), 1)

    @property
    def question(self) -> Any:
        arrays = hashlib.sha256(self.gaps.tobytes() + self.times.tobytes() + self.states.tobytes())
        return ["gaps", self.learner.to_dict(), arrays.hexdigest()]

    def of_rows(self, rows: slice) -> Floats:
        learner = self.learner
        return gap_density(
            learner.table, learner.mixture, learner.priors(self.times[rows]), self.states[rows], self.gaps
        )

    def piece(self, index: int) -> tuple[list[float], float]:
        densities = self.of_rows(slice(index * self.size, (index + 1) * self.size))
        return densities.ravel().round(9).tolist(), len(densities) * self.cost

    def known(self, progress: Pieces) -> Floats:
        """[state, gap], with 0 where the work has not reached."""
        densities, done = np.zeros((len(self.states), len(self.gaps))), np.concatenate([[], *progress.pieces])
        densities.flat[: len(done)] = done
        return densities
