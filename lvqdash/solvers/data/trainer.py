"""Training on the rows of a table, which are drawn with replacement, and measuring what has been learnt."""

from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.prices.training import step_price
from lvqdash.scenario.dynamics import Timed
from lvqdash.simulation.sources import ExampleSource
from lvqdash.solvers.online.setup import farthest_coordinate, trainer_of, training_of, triangular
from lvqdash.tables.fit import Fit, Rows

_STEP = PART / 4
_MOST_AT_ONCE = 1_000_000
"""The most distances or coordinates that one step holds in memory."""


class TableTrainer:
    """A learner that is trained on the training rows of a fit. Its runs are numbered, and follow from the seed.

    Its methods take prototypes w with the shape [time, prototype, column].
    """

    def __init__(self, learner: Timed, fit: Fit, seed: int) -> None:
        self.learner, self.fit, self.seed = learner, fit, seed
        self.K = len(learner.labels)
        self._trainer = trainer_of(learner, training_of(learner, fit.N, learner.end))

    def stops(self, times: Floats) -> Ints:
        """Return the number of examples that have been shown at each of these times α."""
        return np.round(times * self.fit.N).astype(np.int64)

    def _start(self, run: int) -> Floats:
        """Return prototypes with the theory's R(0) and Q(0), as far as there are columns enough.

        Their directions outside span(B) are random.
        """
        (R, Q), B = self.learner.start, self.fit.B
        inverse = np.linalg.pinv(B, rtol=1e-5)
        noise = np.random.default_rng([self.seed, run, 3]).standard_normal((self.K, self.fit.N))
        left, sizes, right = np.linalg.svd(noise - noise @ inverse @ B, full_matrices=False)
        outside = left * (sizes > 1e-6) @ right
        return R @ inverse.T + triangular(Q - self.learner.mixture.in_span(R)) @ outside

    def _halves(self, states: Floats, rows: Rows) -> Floats:
        """Return (d − ξ²)/2 as [time, prototype, row]. A method with a distance of its own would apply it here."""
        w = states[:, : self.K]
        halves = (w.reshape(-1, self.fit.N) @ rows.xi.T).reshape(len(w), self.K, -1)
        return np.subtract(0.5 * np.einsum("tkn,tkn->tk", w, w)[:, :, None], halves, out=halves)

    def matched(self, w: Floats) -> Floats:
        """Return w. If the rule ignores labels, the prototypes take them in the order that suits the training rows."""
        if self.learner.rule.supervised:
            return w
        rows, orders = self.fit.train, np.array(list(permutations(range(self.K))))
        wins = self._halves(w, rows).argmin(axis=1)[:, None] == np.arange(self.K)[:, None]
        right = wins @ self.learner.right[rows.classes].astype(float)
        best = right[:, orders, np.arange(self.K)].sum(axis=2).argmax(axis=1)
        prototypes = np.take_along_axis(w, orders[best][:, :, None], axis=1)
        return np.concatenate([prototypes, w[:, self.K :]], axis=1)

    def nearest(self, w: Floats, rows: Rows) -> tuple[Flags, Floats]:
        """Return whether the nearest prototype has the wrong label, and its (d − ξ²)/2, both as [time, row]."""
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
        """Train one run, and return what is measured of it as a flat array. That ends where the prototypes diverge.

        Args:
            run: The number of the run.
            stops: The ascending numbers of examples after which it is measured.
            measure: A function of w, which returns numbers for each time.
            cost: The price of measuring at one time.
        """
        source = ExampleSource(*self.fit.train, seed=[self.seed, run, 4])
        far, example_price = farthest_coordinate(self.learner), step_price(self.K, self.fit.N)
        at_once = int(max(min(_STEP / max(cost, 1), _MOST_AT_ONCE / self.K / max(len(source.xi), self.fit.N)), 4))

        def step(carried: Floats, size: int) -> Floats:
            """Train on. `carried` holds the examples shown, the stops passed, the state, and the measurements."""
            counts, state, measured = np.split(carried, [2, 2 + size])
            shown, passed = counts.astype(np.int64).tolist()
            state = state.reshape(-1, self.fit.N)
            ahead = stops[passed : passed + at_once]
            end = min(shown + int(_STEP / example_price), int(ahead[-1]))
            with self.learner.rule.faults_explained():
                seen = self._trainer.train(source, state, shown, end, ahead[ahead <= end]).states
            sound = seen[np.logical_and.accumulate(np.all(np.abs(seen) < far, axis=(1, 2)))]
            has_diverged = len(sound) < len(seen) or not np.all(np.abs(state) < far)
            passed = len(stops) if has_diverged else passed + len(seen)
            replay.spend(300 + (end - shown) * example_price + (len(seen) + 3) * cost)
            return np.concatenate([[end, passed], state, measured, measure(sound) if len(sound) else []], axis=None)

        def whole() -> Floats:
            start = self._trainer.method.init(self._start(run))
            steps = replay.carried(
                partial(step, size=start.size), np.append([0, 0], start), lambda now: now[1] < len(stops)
            )
            return deque(steps, 1)[0][2 + start.size :]

        return replay.once(whole)


def standard_error(fit: Fit, over_rows: ArrayLike, of_runs: ArrayLike) -> Floats:
    """Return √((s² + 1/n)/n + r) for a mean over the held-out rows and over the runs.

    s² is the variance `over_rows`, and r the variance that the runs give to the mean. Equal rows are one observation,
    so n = (Σm)²/Σm² over the sizes m of their sets. The 1/n allows for one more mistake, so that a few rows without any
    give no certainty.
    """
    sizes = np.bincount(fit.held_out_sets)
    n = sizes.sum() ** 2 / (sizes @ sizes)
    return np.sqrt((np.asarray(over_rows) + 1 / n) / n + of_runs)
