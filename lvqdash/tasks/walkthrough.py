"""The task `walkthrough`."""

from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.walkthrough import Walkthrough
from lvqdash.simulation.walkthrough import draw_examples, k_means, modulation, squared_distances
from lvqdash.solvers.online.runs import triangular
from lvqdash.status import Status
from lvqdash.tasks.result import Result, cells
from lvqdash.theory import state
from lvqdash.theory.observables import Errors

_NEGLIGIBLE = 0.01
"""Of the least variance: a squared length by which the start may be cut without a word."""


def _in_dimensions(points: Floats, N: int) -> Floats:
    return np.pad(points, [(0, 0), (0, N)])[:, :N]


class WalkthroughResult(Result):
    """Example n, counted from 0, takes the prototypes from `w[n]` to `w[n + 1]`. Coordinates begin with span(B)."""

    reported = (
        "stopped_at", "times", "centres", "examples", "labels", "winners", "moves", "w", "R", "Q", "error",
        "quantisation_error", "k_means",
    )  # fmt: skip
    scenario: Walkthrough

    def __init__(self, scenario: Walkthrough) -> None:
        self.scenario, mixture, N = scenario, scenario.mixture, scenario.N
        # As in the task `simulation`, an example has the settings of the middle of its time.
        settings = scenario.settings((np.arange(scenario.count) + 0.5) / N)
        self.centres = _in_dimensions(mixture.centres, N)
        xi, clusters = draw_examples(self.centres, mixture.v, settings[:, state.PRIORS :], scenario.seed)
        R, Q = scenario.start
        start = np.column_stack([mixture.positions(R), triangular(Q - mixture.in_span(R))])
        self._is_cut = np.sum(start[:, N:] ** 2, axis=1).max() > _NEGLIGIBLE * mixture.v.min()

        w, moves = [_in_dimensions(start, N)], list[Floats]()
        shrink, far = 1 - scenario.weight_decay / N, 1e3 * scenario.sizes.far**0.5
        for example, sigma, (eta, parameter, *priors) in zip(xi, clusters, settings, strict=True):
            d, right = squared_distances(example, w[-1]), scenario.right[sigma]
            moves.append(eta / N * modulation(scenario.rule, d, right, parameter, N * float(mixture.v @ priors)))
            w.append(shrink * (w[-1] + moves[-1][:, None] * (example - w[-1])))
            if np.abs(w[-1]).max() > far:
                self.status = Status.DIVERGED
                break

        self.w, self.moves, self.examples = np.array(w), np.array(moves), xi[: len(moves)]
        """A move [example, prototype] is (η/N) f: the share of the way towards the example, or away if negative."""
        self.labels = [scenario.cluster_labels[sigma] for sigma in clusters[: len(moves)]]
        self.distances = squared_distances(self.examples, self.w[:-1])
        self.winners = self.distances.argmin(axis=1)
        self.times = np.arange(len(w)) / N
        self.stopped_at = float(self.times[-1]) if self.status == Status.DIVERGED else None
        self.R, self.Q = self.w @ _in_dimensions(mixture.B, N).T, self.w @ self.w.transpose(0, 2, 1)

    @property
    def message(self) -> str | None:
        cut = f"The start does not fit into {self.scenario.N} dimensions, and is projected on them."
        diverged = f"The prototypes diverge, so the run ends with example {len(self.examples):,}."
        return " ".join([cut] * bool(self._is_cut) + [diverged] * (self.status == Status.DIVERGED)) or None

    @cached_property
    def _errors(self) -> Errors:
        """Exact for new examples, at any N."""
        w, (S, T) = self.w, state.pairs(self.w.shape[1])
        parts = self.R.reshape(len(w), -1), np.sum(w**2, axis=2), np.sum((w[:, S] - w[:, T]) ** 2, axis=2)
        return self.scenario.errors(self.times, np.column_stack(parts))

    @property
    def error(self) -> Floats:
        return self._errors.error

    @property
    def quantisation_error(self) -> Floats:
        return self._errors.quantisation_error

    @cached_property
    def k_means(self) -> Floats:
        """[round, centre, coordinate]: batch k-means on the same examples, from the same start."""
        return k_means(self.examples, self.w[0])

    def rows(self) -> list[dict[str, Any]]:
        """The start, and then each example with the state after it."""
        causes = [
            {"label": label} | cells(xi=xi, winner=winner + 1, move=move)
            for label, xi, winner, move in zip(self.labels, self.examples, self.winners, self.moves, strict=True)
        ]
        return [
            cells(example=n, alpha=self.times[n])
            | (causes[n - 1] if n else dict.fromkeys(causes[0]))
            | cells(w=w, error=self.error[n], quantisation_error=self.quantisation_error[n])
            for n, w in enumerate(self.w)
        ]


def compute(scenario: Walkthrough, runner: Runner) -> WalkthroughResult:
    return WalkthroughResult(scenario)
