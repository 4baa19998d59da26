"""The task `walkthrough`."""

from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.walkthrough import Walkthrough
from lvqdash.simulation.k_means import k_means, squared_distances
from lvqdash.simulation.sources import draw_sequence
from lvqdash.solvers.online.setup import farthest_coordinate, starting_prototypes, trainer_of, training_of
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
        self.scenario = scenario
        mixture, N, count = scenario.mixture, scenario.N, scenario.count
        trainer = trainer_of(scenario, training_of(scenario, N, count / N))
        source = draw_sequence(trainer.training, count, scenario.seed)
        start = starting_prototypes(scenario)
        self._is_cut = np.sum(start[:, N:] ** 2, axis=1).max() > _NEGLIGIBLE * mixture.v.min()
        history = trainer.train(source, trainer.method.init(_in_dimensions(start, N)), 0, count, np.arange(count + 1))

        beyond = np.flatnonzero(np.abs(history.states[1:]).max(axis=(1, 2)) > farthest_coordinate(scenario))
        self.stopped_at: float | None = None
        if len(beyond):
            count = int(beyond[0]) + 1
            self.status, self.stopped_at = Status.DIVERGED, count / N
        self.times = np.arange(count + 1) / N
        self.w, self.moves = history.states[: count + 1], history.moves[1 : count + 1]
        self.centres, self.examples = _in_dimensions(mixture.centres, N), source.xi[:count]
        self.labels = [scenario.cluster_labels[sigma] for sigma in source.clusters[:count]]
        self.distances = squared_distances(self.examples, self.w[:-1])
        self.winners = self.distances.argmin(axis=1)
        self.R, self.Q = self.w @ _in_dimensions(mixture.B, N).T, self.w @ self.w.transpose(0, 2, 1)

    @property
    def message(self) -> str | None:
        cut = f"The start does not fit into {self.scenario.N} dimensions, and is projected on them."
        diverged = f"The prototypes diverge, so the run ends with example {len(self.examples):,}."
        return " ".join([cut] * bool(self._is_cut) + [diverged] * (self.status == Status.DIVERGED)) or None

    @cached_property
    def _errors(self) -> Errors:
        """Exact for new examples, at any N."""
        return self.scenario.errors(self.times, state.of_prototypes(self.w, self.R))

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
