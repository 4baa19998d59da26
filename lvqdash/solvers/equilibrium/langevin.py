"""Points of a branch diagram, measured by Langevin training."""

from typing import Annotated

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Job, Progress
from lvqdash.kernels import Floats
from lvqdash.scenario.equilibrium import LANGEVIN_STEPS, MOST_TRAINED, Langevin
from lvqdash.simulation.langevin import Examples, examples, langevin
from lvqdash.solvers.equilibrium.resumable import Packed, no_numbers
from lvqdash.theory.equilibrium.effort import training_work
from lvqdash.theory.equilibrium.state import Configuration

_STRIDE, _MEASURED = 50, 8
"""The last few strides are measured, and the others let the prototypes settle."""


class Samples(Progress):
    points: Annotated[list[Annotated[list[Packed], Field(max_length=_MEASURED)]], Field(max_length=MOST_TRAINED)] = []
    """For each α̃, the rows of the states measured so far."""
    steps: int = Field(default=0, ge=0)
    """Over all points."""
    w: Packed = no_numbers()


class LangevinTraining(Job[Samples]):
    """At each α̃, prototypes start on the data's mean and train on P = α̃N/β examples of their own."""

    label = "Simulating"

    def __init__(self, scenario: Langevin) -> None:
        self.scenario, self.question, self.ensemble = scenario, ["langevin", scenario.to_dict()], scenario.ensemble()
        self.alphas, self.sizes, self.N, self.seed = scenario.alphas, scenario.sizes, scenario.N, scenario.seed

    def begin(self) -> Samples:
        return Samples()

    def share_done(self, progress: Samples) -> float:
        return min(progress.steps / LANGEVIN_STEPS / len(self.alphas), 1.0)

    def _data(self, index: int) -> Examples:
        mixture, random = self.ensemble.mixture, np.random.default_rng([self.seed, index])
        return examples(self.ensemble.p, mixture.v, mixture.centres, self.N, self.sizes[index], random)

    def _start(self, index: int, data: Examples) -> Floats:
        """Apart, or the first prototype would win every tie and the others nothing."""
        nudges = np.random.default_rng([self.seed, index, 0, 1]).standard_normal((self.ensemble.K, self.N))
        return data.mean(axis=1) + nudges * np.sqrt(self.ensemble.p @ self.ensemble.mixture.v / self.N)

    def advance(self, progress: Samples) -> float:
        """The examples are too many to travel, so each part draws them anew, as its one step beyond `PART`."""
        ensemble, (index, done) = self.ensemble, divmod(progress.steps, LANGEVIN_STEPS)
        data, K, r, alpha = self._data(index), ensemble.K, ensemble.r, self.alphas[index]
        work, spent = training_work(self.N, self.sizes[index], K), 0.0
        w = progress.w.reshape(K, self.N).copy() if done else self._start(index, data)
        progress.points += [[]] * (not done)
        while done < LANGEVIN_STEPS and (not spent or spent + work.summing + work.step < PART):
            stride, first = divmod(done, _STRIDE)
            count = min(_STRIDE - first, max(int((PART - spent - work.summing) / work.step), 1))
            noise = np.random.default_rng([self.seed, index, stride + 1]).standard_normal((first + count, K, self.N))
            langevin(data, np.array(ensemble.weights), alpha, w, noise[first:])
            done, spent = done + count, spent + work.summing + count * work.step
            if not done % _STRIDE and done > LANGEVIN_STEPS - _MEASURED * _STRIDE:
                progress.points[-1].append(
                    Configuration(ensemble, alpha, ensemble.encode(w[:, :r], w[:, r:] @ w[:, r:].T)).row
                )
                spent += 2 * ensemble.evaluation_work + ensemble.competition_work
        progress.steps, progress.w = index * LANGEVIN_STEPS + done, w.ravel()
        return work.drawing + spent

    def states(self, progress: Samples) -> list[list[Configuration]]:
        """The samples at each α̃ that has any."""
        return [[Configuration.from_row(self.ensemble, row) for row in rows] for rows in progress.points if rows]
