"""Training on many stored sets, in rounds that a journal can note."""

import math
from functools import cached_property, partial

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.training import drawing_price, pass_price
from lvqdash.scenario.training_set import Batch, OnStoredSet
from lvqdash.simulation import batch
from lvqdash.simulation.batch import StoredExamples
from lvqdash.simulation.sources import draw_set
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.theory.training_set.state import axis_match, on_new_data

_BETWEEN_SAMPLES = 20
"""The most Langevin steps from one measurement to the next."""


def measured_layout(scenario: OnStoredSet, *more: str) -> RowLayout:
    """Return the layout of what is measured of two prototypes, with `more` numbers that only the theory has."""
    scores = ("e_train", "e_test", "train_error", "error", "match")
    return RowLayout(*scores, *more, R=(2, len(scenario.clusters)), Q=(2, 2))


class _Run:
    """The training on one stored set of P examples, in rounds of at most `passes` passes over them."""

    def __init__(self, replay: Replay, scenario: Batch, run: int, P: int) -> None:
        self.replay, self.scenario, self.setting, self.P = replay, scenario, scenario.setting, P
        self.seed = [scenario.seed, run, P]
        self.pass_price = pass_price(scenario.N, P)
        self.passes = max(int(0.4 * PART / self.pass_price), 8)

    @cached_property
    def measured(self) -> RowLayout:
        return measured_layout(self.scenario)

    @cached_property
    def examples(self) -> StoredExamples:
        """Return the stored set. It is not in the journal, so each part that needs it draws it anew."""
        setting, N = self.setting, self.scenario.N
        self.replay.spend(drawing_price(N, self.P))
        xi, clusters = draw_set(setting.p, setting.v, setting.centres, N, self.P, np.random.default_rng(self.seed))
        return StoredExamples(xi, setting.signs[clusters], self.scenario.cost, setting.kappa)

    def _measure(self, w: Floats) -> Floats:
        """Return the row of these prototypes. Without supervision, the first is the one nearer to the first centre."""
        centres = self.setting.centres
        span = slice(centres.shape[1])
        e_train, train_error = self.examples.scores(w)
        if not self.scenario.rule.supervised:
            distances = np.sum(w * w, axis=1) - 2 * w[:, span] @ centres[0]
            w = w[::-1] if distances[1] < distances[0] else w
        R, Q = w[:, span] @ self.scenario.mixture.B.T, w @ w.T
        e_test, error = on_new_data(self.setting, w[:, span], Q)
        u = (w[0] - w[1]) / 2
        match = axis_match(centres, u[span], u @ u)
        return self.measured.pack(
            R=R, Q=Q, e_train=e_train, e_test=e_test, train_error=train_error, error=error, match=match
        )

    def _start(self, attempt: int) -> Floats:
        """Return the prototypes from which a search for a minimum starts.

        For a supervised cost they lie along the difference of the classes, so short that GLVQ's window holds every
        example. Otherwise they lie close to the mean of the examples, along an axis that is random in each attempt.
        """
        if self.scenario.rule.supervised:
            u = self.examples.labels @ self.examples.xi
            return np.outer([1, -1], u) * 0.3 / (self.setting.sharpness * math.sqrt(self.setting.v.max() * (u @ u)))
        random = np.random.default_rng([*self.seed, 1, attempt])
        return self.examples.mean + np.outer([1, -1], random.standard_normal(self.scenario.N)) / self.scenario.N

    def _minimum(self) -> Floats:
        """Return the prototypes at the lowest minimum of the energy that any start leads to."""
        layout = RowLayout("ended", "energy", w=(2, self.scenario.N))
        supervised = self.scenario.rule.supervised
        method = StoredExamples.descend if supervised else StoredExamples.lloyd
        rounds = math.ceil((batch.DESCENT_PASSES if supervised else batch.LLOYD_PASSES) / self.passes)

        def one_round(attempt: int, w: Floats | None) -> Floats:
            w, passes, ended = method(self.examples, self._start(attempt) if w is None else w, self.passes)
            self.replay.spend((passes + 2) * self.pass_price)
            return layout.pack(ended=ended, energy=self.examples.energy(w), w=w)

        def search(attempt: int) -> Floats:
            w = None
            for _ in range(rounds):
                reached = self.replay.once(partial(one_round, attempt, w))
                if layout.row(reached)["ended"]:
                    break
                w = layout.row(reached)["w"]
            return reached

        attempts = range(1 if supervised else batch.STARTS)
        minima = [layout.row(self.replay.once(partial(search, attempt))) for attempt in attempts]
        return min(minima, key=lambda minimum: minimum["energy"])["w"]

    def _sampled(self, start: Floats, beta: float) -> Floats:
        """Return the mean of the rows that are measured along a Langevin chain, once it has warmed up."""
        between = min(_BETWEEN_SAMPLES, self.passes)
        count, warm_up = math.ceil(batch.SAMPLED / between), math.ceil(batch.WARM_UP / between)
        layout = RowLayout("samples", "step", total=(self.measured.size,), w=start.shape)

        def next_sample(numbers: Floats) -> Floats:
            chain = layout.row(numbers)
            index = int(chain["samples"])
            random = np.random.default_rng([*self.seed, 2, index])
            w, step = self.examples.langevin(chain["w"], beta, float(chain["step"]), between, index < warm_up, random)
            total = chain["total"] + self._measure(w) if index >= warm_up else 0
            self.replay.spend((between + 4) * self.pass_price)
            return layout.pack(samples=index + 1, step=step, total=total, w=w)

        first = layout.pack(samples=0, step=0.2, total=0, w=start)
        *_, last = self.replay.carried(next_sample, first, lambda chain: layout.row(chain)["samples"] < warm_up + count)
        return layout.row(last)["total"] / count

    def row(self) -> Floats:
        """Train, and return what is measured at the minimum, or around it at a finite β."""
        w = self._minimum()
        return self._sampled(w, self.scenario.beta) if self.scenario.beta else self._measure(w)


def train_all(replay: Replay, scenario: Batch) -> None:
    """Train on every stored set, and report `rows` in the `measured_layout`, one for each set that is done.

    The size varies fastest, so that every size has a result early.
    """
    rows, sizes = list[Floats](), scenario.sizes
    costs = np.cumsum([pass_price(scenario.N, P) for P in sizes] * scenario.runs)
    try:
        for run in range(scenario.runs):
            for P in sizes:
                rows.append(replay.once(_Run(replay, scenario, run, P).row))
                replay.report(costs[len(rows) - 1] / costs[-1])
    finally:
        replay.report(rows=rows)
