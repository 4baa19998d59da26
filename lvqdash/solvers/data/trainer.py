"""Training on the rows of a table in steps that can pause, with measurements on the way."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.prices.training import matrix_step_price, row_step_price
from lvqdash.simulation.matrix import WITH_MATRIX, square_matrices
from lvqdash.simulation.sources import ExampleSource
from lvqdash.simulation.trainer import History
from lvqdash.solvers.data.judging import Judge
from lvqdash.solvers.data.setup import AnySetup
from lvqdash.solvers.data.starts import start_of
from lvqdash.solvers.online.setup import farthest_coordinate, trainer_of, training_on_rows

_STEP = PART / 4
_MOST_AT_ONCE = 1_000_000
"""The most distances or coordinates that one step holds in memory."""
_FAR = 1e6
"""Prototypes have diverged if a coordinate is so many times as large as any of the rows' or of their start."""


class Probe(NamedTuple):
    """Something that is measured of a run."""

    stops: Ints
    """The numbers of examples after which it is measured. They rise, and none is repeated."""
    measure: Callable[[Floats], Floats]
    """A function of the states [time, row, coordinate], which returns numbers for each time.

    With a learned matrix, the rows of Λ follow those of the prototypes.
    """
    cost: float = 0.0
    """The price of measuring at one time."""
    rows: int | None = None
    """The number of a state's first rows that it needs, or None for all."""


class TableTrainer:
    """A learner that is trained on the training rows of a fit. Its runs are numbered, and follow from the seed."""

    def __init__(self, setup: AnySetup) -> None:
        self.setup, self.fit, self.K, self.judge = setup, setup.fit, setup.K, Judge(setup)
        right = np.arange(max(len(setup.classes), 1))[:, None] == setup.prototype_classes
        training = training_on_rows(setup.timed, self.fit.N, setup.timed.end, setup.variance, right)
        self._trainer = trainer_of(setup.timed, training, setup.labels, setup.classes)
        self._example_price, self._state_size = row_step_price(self.K, self.fit.N), self.K * self.fit.N
        if setup.has_matrix:
            training = training._replace(metric_rate=setup.scenario.metric_rate)
            self._trainer = self._trainer._replace(method=WITH_MATRIX, training=training)
            self._example_price += matrix_step_price(setup.scenario, self.K, self.fit.N)
            self._state_size += self.fit.N**2

    def stops(self, times: Floats) -> Ints:
        """Return the number of examples that have been shown at each of these times α."""
        return np.round(times * self.fit.N).astype(np.int64)

    def source(self, run: int) -> ExampleSource:
        """Return the training rows in the order in which a run gets them."""
        scenario = self.setup.scenario
        return ExampleSource(*self.fit.train, seed=[scenario.seed, run, 4] if scenario.order == "random" else None)

    def _start(self, run: int) -> Floats:
        return self._trainer.method.init(np.ascontiguousarray(start_of(self.setup, run)))

    def _far(self, start: Floats) -> float:
        """Return the size of a coordinate beyond which the prototypes count as diverged."""
        learner, xi = self.setup.learner, self.fit.train.xi
        if learner and self.setup.place == "origin" and self.fit.is_standardised:
            return farthest_coordinate(learner)
        return _FAR * max(xi.max(), -xi.min(), np.abs(start[: self.K]).max(), 1e-100)

    def _are_sound(self, states: Floats, far: float) -> Flags:
        """Return for each of the states whether it has not diverged. A matrix that overflows is NaN throughout."""
        are_sound: Flags = np.all(np.abs(states[:, : self.K]) < far, axis=(1, 2))
        return are_sound & np.isfinite(states[:, self.K :, 0]).all(axis=1)

    def first_examples(self, count: int) -> Iterator[History]:
        """Yield the first examples of the first run, some at a time, with the state before each and its moves."""
        state, at_once = self._start(0), max(_MOST_AT_ONCE // self._state_size, 1)
        for first in range(0, count, at_once):
            end = min(first + at_once, count)
            with self.setup.rule.faults_explained():
                states, moves = self._trainer.train(self.source(0), state, first, end, np.arange(first, end + 1))
            yield History(states[:-1], moves[1:])

    def follow(self, replay: Replay, run: int, probes: Sequence[Probe]) -> list[Floats]:
        """Train one run, and return what each probe measures as a flat array. They end where the prototypes diverge."""
        source, N, count = self.source(run), self.fit.N, len(probes)
        stops = reduce(np.union1d, (probe.stops for probe in probes))
        are_measured = np.array([np.isin(stops, probe.stops) for probe in probes])
        example_price, costs = self._example_price, np.array([probe.cost for probe in probes]) @ are_measured
        # A state is held in the history, and again by the probes.
        at_once = max(_MOST_AT_ONCE // (self.K * len(source.xi) + 3 * self._state_size), 1)

        def step(carried: Floats) -> Floats:
            """Train on. `carried` is `_joined` from the counts, the state, and each probe's numbers so far."""
            (shown, passed, far), state, *measured = _parted(carried, count + 2)
            shown, passed, state = int(shown), int(passed), state.reshape(-1, N)
            affordable = np.sum(costs[passed : passed + at_once].cumsum() <= _STEP)
            ahead = stops[passed : passed + max(affordable, 1)]
            end = min(shown + int(_STEP / example_price), int(ahead[-1]))
            with self.setup.rule.faults_explained():
                seen = self._trainer.train(source, state, shown, end, ahead[ahead <= end]).states
            sound = seen[: np.logical_and.accumulate(self._are_sound(seen, far)).sum()]
            has_diverged = len(sound) < len(seen) or not self._are_sound(state[None], far)[0]
            replay.spend(300 + (end - shown) * example_price)
            for index, probe in enumerate(probes):
                if len(own := sound[are_measured[index, passed : passed + len(sound)], : probe.rows]):
                    if self.setup.has_matrix and own.shape[1] > self.K:
                        square_matrices(own)
                    measured[index] = np.append(measured[index], probe.measure(own))
                    replay.spend((len(own) + 3) * probe.cost)
            passed = len(stops) if has_diverged else passed + len(seen)
            return _joined([np.array([end, passed, far]), state, *measured])

        def goes_on(carried: Floats) -> bool:
            (_, passed, _), *_ = _parted(carried, count + 2)
            return bool(passed < len(stops))

        def whole() -> Floats:
            start = self._start(run)
            begun = _joined([np.array([0, 0, self._far(start)]), start, *(np.zeros(0) for _ in probes)])
            return _joined(_parted(deque(replay.carried(step, begun, goes_on), 1)[0], count + 2)[2:])

        return _parted(replay.once(whole), count)


def _joined(arrays: Sequence[Floats]) -> Floats:
    """Return several arrays as one flat array, which a journal can hold. It begins with their sizes."""
    return np.concatenate([[each.size for each in arrays], *arrays], axis=None)


def _parted(joined: Floats, count: int) -> list[Floats]:
    """Return the `count` arrays that were `_joined`, each of them flat."""
    return np.split(joined[count:], np.cumsum(joined[: count - 1]).astype(np.int64))
