"""A learner's kernels within a job: their work is counted, and where it is much, the job can pause between calls."""

from functools import partial
from typing import Any

import numpy as np

from lvqdash.jobs.job import LONGEST_STEP
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.online import (
    errors_price,
    flow_price,
)
from lvqdash.scenario.learner import Learner
from lvqdash.theory.online.flow import VARIANCES, Flow, typed_flow

_RECALLING = 8
"""The microseconds that noting a call takes."""


def counted_flow(replay: Replay, learner: Learner) -> Flow:
    """The flow, with each evaluation noted. A solver that is begun again then comes quickly to where it paused."""
    flow, work = typed_flow(learner.table().branch), flow_price(learner) + _RECALLING

    def noted(elapsed: float, state: Floats, change: Floats, constants: Floats, *table: Any) -> int:
        def evaluate() -> Floats:
            found = np.empty(len(state) + 1)
            found[-1] = flow(elapsed, state, found[:-1], constants, *table)
            return found

        found = replay.recall((elapsed, state, constants[:VARIANCES]), evaluate, work)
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
