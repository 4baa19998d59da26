"""Training on many stored sets, in rounds that a journal can note."""

import math
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.training import (
    drawing_price,
    pass_price,
)
from lvqdash.scenario.training_set import Batch
from lvqdash.simulation import batch
from lvqdash.simulation.batch import StoredExamples
from lvqdash.simulation.stored import draw_examples
from lvqdash.theory.training_set.state import axis_match, on_new_data

SCORES = ("e_train", "e_test", "train_error", "error", "match")
_BETWEEN_SAMPLES = 20
Method = Callable[[StoredExamples, Floats, int], tuple[Floats, int, bool]]


class _Run:
    """On one set. A round's numbers are a few of its own, and then the prototypes."""

    def __init__(self, replay: Replay, scenario: Batch, run: int, P: int) -> None:
        self.replay, self.scenario, self.setting, self.P = replay, scenario, scenario.setting, P
        self.seed, self.pass_cost = [scenario.seed, run, P], pass_price(scenario.N, P)
        self.passes = max(int(0.4 * PART / self.pass_cost), 8)

    @cached_property
    def examples(self) -> StoredExamples:
        setting, N = self.setting, self.scenario.N
        self.replay.spend(drawing_price(N, self.P))
        xi, clusters = draw_examples(setting.p, setting.v, setting.centres, N, self.P, np.random.default_rng(self.seed))
        return StoredExamples(xi, setting.signs[clusters], self.scenario.cost, setting.kappa)

    def _row(self, w: Floats) -> Floats:
        """R, Q and the `SCORES`. Of unlabelled prototypes, the first is the one nearer to the first centre."""
        setting, (cost, error) = self.setting, self.examples.scores(w)
        inside, u = slice(setting.centres.shape[1]), (w[0] - w[1]) / 2
        if self.scenario.cost.a and np.diff(np.sum(w * w, axis=1) - 2 * w[:, inside] @ setting.centres[0])[0] < 0:
            w = w[::-1]
        R, Q = w[:, inside] @ self.scenario.mixture.B.T, w @ w.T
        new_cost, new_error = on_new_data(setting, w[:, inside], Q)
        match = axis_match(setting.centres, u[inside], u @ u)
        return np.concatenate([R.ravel(), Q.ravel(), [cost, new_cost, error, new_error, match]])

    def _minimum(self, method: Method, start: Callable[[], Floats], most: int) -> Floats:
        """E there, and then the prototypes."""

        def some_passes(w: Floats | None) -> Floats:
            w, passes, ended = method(self.examples, start() if w is None else w, self.passes)
            self.replay.spend((passes + 2) * self.pass_cost)
            return np.concatenate([[ended, self.examples.energy(w)], w.ravel()])

        w = None
        for _ in range(math.ceil(most / self.passes)):
            reached = self.replay.once(partial(some_passes, w))
            if reached[0]:
                break
            w = reached[2:].reshape(2, -1)
        return reached[1:]

    def _class_means(self) -> Floats:
        """Short ones, so that GLVQ's window holds every example at first."""
        u = self.examples.labels @ self.examples.xi
        return np.outer([1, -1], u) * 0.3 / (self.setting.sharpness * math.sqrt(self.setting.v.max() * (u @ u)))

    def _random_split(self, start: int) -> Floats:
        random = np.random.default_rng([*self.seed, 1, start])
        return self.examples.mean + np.outer([1, -1], random.standard_normal(self.scenario.N)) / self.scenario.N

    def _sampled(self, w: Floats, beta: float) -> Floats:
        """The mean row along a Langevin chain."""
        between = min(_BETWEEN_SAMPLES, self.passes)
        count, warm_up = math.ceil(batch.SAMPLED / between), math.ceil(batch.WARM_UP / between)
        at_once, width = max(self.passes // between, 1), 2 * len(self.setting.p) + 4 + len(SCORES)

        def some_samples(first: int, before: Floats) -> Floats:
            step, total, w = float(before[0]), before[1 : 1 + width], before[1 + width :].reshape(2, -1)
            for index in range(first, min(first + at_once, warm_up + count)):
                random = np.random.default_rng([*self.seed, 2, index])
                w, step = self.examples.langevin(w, beta, step, between, index < warm_up, random)
                total = total + self._row(w) * (index >= warm_up)
                self.replay.spend((between + 4) * self.pass_cost)
            return np.concatenate([[step], total, w.ravel()])

        def some_rounds(firsts: range, chain: Floats) -> Floats:
            for first in firsts:
                chain = self.replay.once(partial(some_samples, first, chain))
            return chain

        # A journal keeps every step of a level, each with the prototypes; two levels keep it short.
        chain, firsts = np.concatenate([[0.2], np.zeros(width), w]), range(0, warm_up + count, at_once)
        for begin in range(0, len(firsts), 10):
            chain = self.replay.once(partial(some_rounds, firsts[begin : begin + 10], chain))
        return chain[1 : 1 + width] / count

    def row(self) -> Floats:
        if self.scenario.rule.supervised:
            minima = [partial(self._minimum, StoredExamples.descend, self._class_means, batch.DESCENT_PASSES)]
        else:
            splits = (partial(self._random_split, start) for start in range(batch.STARTS))
            minima = [partial(self._minimum, StoredExamples.lloyd, split, batch.LLOYD_PASSES) for split in splits]
        w = min(map(self.replay.once, minima), key=lambda found: found[0])[1:]
        return self._sampled(w, self.scenario.beta) if self.scenario.beta else self._row(w.reshape(2, -1))


def train_all(replay: Replay, scenario: Batch) -> None:
    """Reports `rows`, with the size varying fastest, so that every size has a result early."""
    rows, sizes = list[Floats](), scenario.sizes
    costs = np.cumsum([pass_price(scenario.N, P) for P in sizes] * scenario.runs)
    try:
        for run in range(scenario.runs):
            for P in sizes:
                rows.append(replay.once(_Run(replay, scenario, run, P).row))
                replay.report(costs[len(rows) - 1] / costs[-1])
    finally:
        replay.report(rows=rows)
