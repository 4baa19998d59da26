"""Points of a branch diagram, measured by Langevin training."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Job, Numbers, Progress
from lvqdash.scenario.simulation import check_work
from lvqdash.schema.errors import ScenarioError
from lvqdash.simulation.langevin import Examples, examples, langevin
from lvqdash.solvers.equilibrium.minima import describe
from lvqdash.theory.equilibrium.ensemble import Ensemble, State

STEPS, _STRIDE, _MEASURED = 1200, 50, 8
"""The last few strides are measured, and the others let the prototypes settle."""
MOST_COORDINATES = 10_000_000


class Samples(Progress):
    points: Annotated[list[Annotated[list[Numbers], Field(max_length=_MEASURED)]], Field(max_length=50)] = []
    """For each α̃, the states measured so far."""
    strides: int = Field(default=0, ge=0)
    """Over all points."""
    w: Numbers = []


class LangevinTraining(Job[Samples]):
    """At each α̃, prototypes start on the data's mean and train on P = α̃N/β examples of their own."""

    def __init__(self, ensemble: Ensemble, alphas: Sequence[float], N: int, beta: float, seed: int) -> None:
        self.ensemble, self.alphas, self.N, self.seed = ensemble, alphas, N, seed
        self.sizes = [max(round(alpha * N / beta), 1) for alpha in alphas]
        self.question = ["thermal", describe(ensemble), list(alphas), N, beta, seed]

    def _stride_cost(self, P: int) -> float:
        return (_STRIDE * (1.2e-4 * self.N + 4e-3 * self.ensemble.K) + 2e-3 * self.N) * P * self.ensemble.K

    def check(self, seconds: float) -> None:
        advice = "lower N or the range of α̃, or raise the simulation's β"
        if (least := self.ensemble.r + self.ensemble.K + 1) > self.N:
            raise ScenarioError(f"must be at least {least}, to hold the clusters and the prototypes", "N")
        if self.N * max(self.sizes) > MOST_COORDINATES:
            raise ScenarioError(f"{max(self.sizes):,} examples of {self.N:,} numbers are too many to store; {advice}")
        check_work(1e-6 * STEPS / _STRIDE * sum(map(self._stride_cost, self.sizes)), seconds, "", advice)

    def begin(self) -> Samples:
        return Samples()

    def share_done(self, progress: Samples) -> float:
        return min(progress.strides * _STRIDE / STEPS / len(self.alphas), 1.0)

    def _data(self, index: int) -> Examples:
        mixture, random = self.ensemble.mixture, np.random.default_rng([self.seed, index])
        return examples(self.ensemble.p, mixture.v, mixture.centres, self.N, self.sizes[index], random)

    def advance(self, progress: Samples) -> None:
        ensemble, strides = self.ensemble, STEPS // _STRIDE
        index, done = divmod(progress.strides, strides)
        data, K, r = self._data(index), ensemble.K, ensemble.r
        if done:
            w = np.array(progress.w).reshape(K, self.N)
        else:
            # Apart from the start, or the first prototype would win every tie and the others nothing.
            w = data.mean(axis=1) + np.random.default_rng([self.seed, index, 0, 1]).standard_normal(
                (K, self.N)
            ) / np.sqrt(self.N)
            progress.points.append([])
        count = max(int(PART / self._stride_cost(self.sizes[index])), 1)
        for stride in range(done, min(done + count, strides)):
            noise = np.random.default_rng([self.seed, index, stride + 1]).standard_normal((_STRIDE, K, self.N))
            langevin(data, np.array(ensemble.weights), self.alphas[index], w, noise)
            progress.strides += 1
            if stride >= strides - _MEASURED:
                progress.points[-1].append(ensemble.encode(w[:, :r], w[:, r:] @ w[:, r:].T).tolist())
        progress.w = w.ravel().tolist()

    def states(self, progress: Samples) -> list[list[State]]:
        """The samples at each α̃ that has any."""
        listed = zip(self.alphas, progress.points, strict=False)
        return [
            [State(self.ensemble, alpha, self.ensemble.checked(x)) for x in found] for alpha, found in listed if found
        ]
