"""Points of a branch diagram, measured by Langevin training."""

from typing import Annotated

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Job, Numbers, Progress
from lvqdash.scenario.equilibrium import LANGEVIN_STEPS, MOST_TRAINED, Langevin
from lvqdash.simulation.langevin import Examples, examples, langevin
from lvqdash.theory.equilibrium.ensemble import State

_STRIDE, _MEASURED = 50, 8
"""The last few strides are measured, and the others let the prototypes settle."""


class Samples(Progress):
    points: Annotated[list[Annotated[list[Numbers], Field(max_length=_MEASURED)]], Field(max_length=MOST_TRAINED)] = []
    """For each α̃, the states measured so far."""
    strides: int = Field(default=0, ge=0)
    """Over all points."""
    w: Numbers = []


class LangevinTraining(Job[Samples]):
    """At each α̃, prototypes start on the data's mean and train on P = α̃N/β examples of their own."""

    label = "Simulating"

    def __init__(self, scenario: Langevin) -> None:
        self.scenario, self.question, self.ensemble = scenario, ["langevin", scenario.to_dict()], scenario.ensemble()
        self.alphas, self.sizes, self.N, self.seed = scenario.alphas, scenario.sizes, scenario.N, scenario.seed

    def begin(self) -> Samples:
        return Samples()

    def share_done(self, progress: Samples) -> float:
        return min(progress.strides * _STRIDE / LANGEVIN_STEPS / len(self.alphas), 1.0)

    def _data(self, index: int) -> Examples:
        mixture, random = self.ensemble.mixture, np.random.default_rng([self.seed, index])
        return examples(self.ensemble.p, mixture.v, mixture.centres, self.N, self.sizes[index], random)

    def advance(self, progress: Samples) -> float:
        ensemble, strides = self.ensemble, LANGEVIN_STEPS // _STRIDE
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
        stride_work = self.scenario.work(self.sizes[index]) / strides
        taken = range(done, min(done + max(int(PART / stride_work), 1), strides))
        for stride in taken:
            noise = np.random.default_rng([self.seed, index, stride + 1]).standard_normal((_STRIDE, K, self.N))
            langevin(data, np.array(ensemble.weights), self.alphas[index], w, noise)
            progress.strides += 1
            if stride >= strides - _MEASURED:
                progress.points[-1].append(ensemble.encode(w[:, :r], w[:, r:] @ w[:, r:].T).tolist())
        progress.w = w.ravel().tolist()
        return len(taken) * stride_work

    def states(self, progress: Samples) -> list[list[State]]:
        """The samples at each α̃ that has any."""
        listed = zip(self.alphas, progress.points, strict=False)
        return [
            [State(self.ensemble, alpha, self.ensemble.checked(x)) for x in found] for alpha, found in listed if found
        ]
