"""One run on the training rows of a table, which are drawn with replacement."""

from collections import deque
from collections.abc import Callable
from itertools import permutations

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.prices.training import (
    step_price,
)
from lvqdash.scenario.dynamics import Timed
from lvqdash.simulation.stored import Examples, choose_examples, train_on
from lvqdash.solvers.online.runs import training_of, triangular
from lvqdash.tables.fit import Fit, Rows

_STEP = PART / 4
_MOST_AT_ONCE = 1_000_000
"""Distances or coordinates."""


class Trainer:
    def __init__(self, learner: Timed, fit: Fit, seed: int) -> None:
        self.learner, self.fit, self.seed, self.K = learner, fit, seed, len(learner.labels)
        self._training, self._example_cost = training_of(learner, fit.N), step_price(self.K, fit.N)

    def stops(self, times: Floats) -> Ints:
        return np.round(times * self.fit.N).astype(np.int64)

    def _start(self, run: int) -> Floats:
        """With the theory's R(0) and Q(0), as far as there are columns enough; outside span(B) at random."""
        (R, Q), B = self.learner.start, self.fit.B
        inverse = np.linalg.pinv(B, rtol=1e-5)
        noise = np.random.default_rng([self.seed, run, 3]).standard_normal((self.K, self.fit.N))
        left, sizes, right = np.linalg.svd(noise - noise @ inverse @ B, full_matrices=False)
        outside = left * (sizes > 1e-6) @ right
        return R @ inverse.T + triangular(Q - self.learner.mixture.in_span(R)) @ outside

    def _halves(self, w: Floats, rows: Rows) -> Floats:
        """[time, prototype, row]: (d − ξ²)/2."""
        halves = (w.reshape(-1, self.fit.N) @ rows.xi.T).reshape(len(w), self.K, -1)
        return np.subtract(0.5 * np.einsum("tkn,tkn->tk", w, w)[:, :, None], halves, out=halves)

    def matched(self, w: Floats) -> Floats:
        """Where the rule ignores labels, the prototypes take them in the order that suits the training rows best."""
        if self.learner.rule.supervised:
            return w
        rows, orders = self.fit.train, np.array(list(permutations(range(self.K))))
        wins = self._halves(w, rows).argmin(axis=1)[:, None] == np.arange(self.K)[:, None]
        right = wins @ self.learner.right[rows.classes].astype(float)
        best = right[:, orders, np.arange(self.K)].sum(axis=2).argmax(axis=1)
        return np.take_along_axis(w, orders[best][:, :, None], axis=1)

    def nearest(self, w: Floats, rows: Rows) -> tuple[Flags, Floats]:
        """[time, row]: whether the nearest of the prototypes w[time] has the wrong label, and its (d − ξ²)/2."""
        halves = self._halves(w, rows)
        is_wrong = ~self.learner.right[rows.classes].T
        least, wrong = halves[:, 0], is_wrong[0]
        for S in range(1, self.K):
            nearer = halves[:, S] < least
            least, wrong = np.minimum(least, halves[:, S]), (nearer & is_wrong[S]) | (~nearer & wrong)
        return wrong, least

    def follow(
        self, replay: Replay, run: int, stops: Ints, measure: Callable[[Floats], Floats], cost: float = 0.0
    ) -> Floats:
        """What `measure` gives after each number of examples in `stops`, flattened, until the prototypes diverge.

        It takes w[time, prototype, column], and has this `cost` for each time.
        """
        rule, (xi, classes), size = self.learner.rule, self.fit.train, self.K * self.fit.N
        modulate, far = rule.compiled(self.learner.labels, self.learner.classes), 1e3 * self.learner.sizes.far**0.5
        at_once = int(max(min(_STEP / max(cost, 1), _MOST_AT_ONCE / self.K / max(len(xi), self.fit.N)), 4))

        def step(state: Floats) -> Floats:
            """A state is the examples shown, the stops passed, w, and what has been measured."""
            (shown, passed), w = state[:2].astype(np.int64).tolist(), state[2 : 2 + size].reshape(self.K, -1)
            ahead = stops[passed : passed + at_once]
            end = min(shown + int(_STEP / self._example_cost), int(ahead[-1]))
            chosen = choose_examples([self.seed, run, 4], shown, end, len(xi))
            with rule.faults_explained():
                seen = train_on(modulate, self._training, Examples(xi, classes), w, shown, chosen, ahead[ahead <= end])
            sound = seen[np.logical_and.accumulate(np.all(np.abs(seen) < far, axis=(1, 2)))]
            passed = passed + len(seen) if len(sound) == len(seen) and np.all(np.abs(w) < far) else len(stops)
            replay.spend(300 + len(chosen) * self._example_cost + (len(seen) + 3) * cost)
            return np.concatenate(
                [[end, passed], w, state[2 + size :], measure(sound) if len(sound) else []], axis=None
            )

        def whole() -> Floats:
            start = np.append([0, 0], self._start(run))
            return deque(replay.carried(step, start, lambda state: state[1] < len(stops)), 1)[0][2 + size :]

        return replay.once(whole)
