"""A learner's kernels within a job: their work is counted, and where it is much, the job can pause between calls."""

import hashlib
import math
from functools import partial
from typing import Any

import numpy as np

from lvqdash.jobs.job import LONGEST_STEP, Pieces, PiecewiseJob
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.online import (
    errors_price,
    flow_price,
)
from lvqdash.scenario.learner import Learner
from lvqdash.theory.observables import soft_cost
from lvqdash.theory.online.flow import Flow, typed_flow

_RECALLING = 8
"""The microseconds that noting a call takes."""


def counted_flow(replay: Replay, learner: Learner) -> Flow:
    """The flow, with each evaluation noted. A solver that is begun again then comes quickly to where it paused."""
    flow, work = typed_flow(learner.table.branch), flow_price(learner) + _RECALLING

    def noted(elapsed: float, state: Floats, change: Floats, packed: Floats, *table: Any) -> int:
        def evaluate() -> Floats:
            found = np.empty(len(state) + 1)
            found[-1] = flow(elapsed, state, found[:-1], packed, *table)
            return found

        found = replay.recall((elapsed, state, packed[:3]), evaluate, work)
        change[:] = found[:-1]
        return int(found[-1])

    return noted if replay.can_pause else flow


def error_columns(learner: Learner) -> int:
    """How many numbers the `Errors` of one state are."""
    return 2 + len(learner.clusters) + len(learner.labels)


def counted_errors(replay: Replay, learner: Learner, times: Floats, states: Floats) -> Floats:
    """The columns of the states' `Errors`."""
    price = errors_price(learner)
    size = int(LONGEST_STEP / 4 / price) + 1

    def measure(rows: slice) -> Floats:
        return np.column_stack(learner.errors(times[rows], states[rows]))

    chunks = [
        replay.recall((times[rows], states[rows]), partial(measure, rows), 150 + len(times[rows]) * price)
        for rows in (slice(first, first + size) for first in range(0, len(times), size))
    ]
    return np.concatenate([[], *chunks]).reshape(-1, error_columns(learner))


class SoftCosts(PiecewiseJob):
    """The cost per example of GLVQ or RSLVQ in each cluster, for some states and the widths that go with them."""

    label, quick = "Measuring the cost", True

    def __init__(self, learner: Learner, widths: Floats, states: Floats) -> None:
        self.learner, self.widths, self.states = learner, widths, states
        self.size = int(LONGEST_STEP / 4 / flow_price(learner)) + 1
        self.count = max(math.ceil(len(states) / self.size), 1)

    @property
    def question(self) -> Any:
        return ["cost", self.learner.to_dict(), hashlib.sha256(self.states.tobytes()).hexdigest()]

    def of_rows(self, rows: slice) -> Floats:
        return soft_cost(self.learner.table, self.learner.mixture, self.widths[rows], self.states[rows])

    def piece(self, index: int) -> tuple[list[float], float]:
        costs = self.of_rows(slice(index * self.size, (index + 1) * self.size))
        return costs.ravel().tolist(), len(costs) * flow_price(self.learner)

    def known(self, progress: Pieces) -> Floats:
        """[state, cluster], with NaN where the work has not reached."""
        costs, done = np.full(self.widths.shape, np.nan), np.concatenate([[], *progress.pieces])
        costs.flat[: len(done)] = done
        return costs
