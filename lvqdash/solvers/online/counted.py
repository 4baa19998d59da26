"""A learner's kernels within a job: their work is counted, and where it is much, the job can pause between calls."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lvqdash.jobs.job import LONGEST_STEP
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.online import errors_price, flow_price
from lvqdash.scenario.learner import Learner
from lvqdash.theory.online.flow import VARIANCES, Flow, typed_flow

_RECALLING = 8
"""The microseconds that noting a call takes."""


def counted_flow(replay: Replay, learner: Learner) -> Flow:
    """Return the flow, with each evaluation noted, so that a replayed solver soon is where it paused."""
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
    """Return the count of the numbers in the `Errors` of one state."""
    return 2 + len(learner.clusters) + len(learner.labels)


def in_slices(
    replay: Replay, measure: Callable[[Floats, Floats], Floats], times: Floats, states: Floats, price: float
) -> Floats:
    """Return `measure(times, states)` as a flat array, from steps that are short enough. One state has this price."""
    size = int(LONGEST_STEP / 4 / price) + 1
    found = [np.zeros(0)]
    for first in range(0, len(times), size):
        some = times[first : first + size], states[first : first + size]
        found.append(replay.recall(some, partial(measure, *some), 150 + len(some[0]) * price))
    return np.concatenate(found)


def counted_errors(replay: Replay, learner: Learner, times: Floats, states: Floats) -> Floats:
    """Return the `Errors` of the states side by side, with the shape [state, column]."""

    def measure(times: Floats, states: Floats) -> Floats:
        return np.column_stack(learner.errors(times, states))

    return in_slices(replay, measure, times, states, errors_price(learner)).reshape(-1, error_columns(learner))
