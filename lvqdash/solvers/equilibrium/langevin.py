"""Points of a branch diagram, measured by Langevin training."""

from typing import Annotated

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Packed
from lvqdash.jobs.journal import Journal, PausingJob
from lvqdash.kernels import Floats
from lvqdash.prices.ensemble import langevin_prices, price_list
from lvqdash.scenario.equilibrium import LANGEVIN_STEPS, MOST_TRAINED, Langevin
from lvqdash.simulation.langevin import Examples, examples, langevin
from lvqdash.theory.equilibrium.state import Configuration

_STRIDE, _MEASURED = 50, 8
"""A stride is so many steps. The state is measured after each of the last few, and the others let it settle."""


class Samples(Journal):
    """The progress of `LangevinTraining`."""

    points: Annotated[list[Annotated[list[Packed], Field(max_length=_MEASURED)]], Field(max_length=MOST_TRAINED)] = []
    """The rows of the states that have been measured at each α̃."""
    trained: int = Field(default=0, ge=0)
    """The number of training steps that have been taken, at all α̃ together."""
    w: Packed = np.zeros(0)
    """The coordinates of the prototypes that are being trained."""


class LangevinTraining(PausingJob[Samples]):
    """The job in which, at each α̃, prototypes start on the data's mean and train on P = α̃N/β examples of their own."""

    label = "Simulating"
    progress_type = Samples

    def __init__(self, scenario: Langevin) -> None:
        self.question = ["langevin", scenario.to_dict()]
        self.ensemble = scenario.ensemble()
        self.alphas, self.sizes, self.N, self.seed = scenario.alphas, scenario.sizes, scenario.N, scenario.seed

    def _data(self, index: int) -> Examples:
        mixture, random = self.ensemble.mixture, np.random.default_rng([self.seed, index])
        return examples(self.ensemble.p, mixture.v, mixture.centres, self.N, self.sizes[index], random)

    def _start(self, index: int, data: Examples) -> Floats:
        """Return prototypes near the mean. They lie apart, or the first would win every tie and the others nothing."""
        nudges = np.random.default_rng([self.seed, index, 0, 1]).standard_normal((self.ensemble.K, self.N))
        return data.mean(axis=1) + nudges * np.sqrt(self.ensemble.p @ self.ensemble.mixture.v / self.N)

    def advance(self, progress: Samples) -> float:
        """Train on at one α̃. The examples are too many to travel, so each part draws them anew, on top of `PART`."""
        ensemble, K = self.ensemble, self.ensemble.K
        index, done = divmod(progress.trained, LANGEVIN_STEPS)
        data, alpha = self._data(index), self.alphas[index]
        work, prices = langevin_prices(self.N, self.sizes[index], K), price_list(ensemble)
        w = progress.w.reshape(K, self.N).copy() if done else self._start(index, data)
        if not done:
            progress.points.append([])
        spent = 0.0
        while done < LANGEVIN_STEPS and (not spent or spent + work.summing + work.step < PART):
            stride, first = divmod(done, _STRIDE)
            count = min(_STRIDE - first, max(int((PART - spent - work.summing) / work.step), 1))
            noise = np.random.default_rng([self.seed, index, stride + 1]).standard_normal((first + count, K, self.N))
            langevin(data, np.array(ensemble.weights), alpha, w, noise[first:])
            done += count
            spent += work.summing + count * work.step
            if done % _STRIDE == 0 and done > LANGEVIN_STEPS - _MEASURED * _STRIDE:
                progress.points[-1].append(Configuration(ensemble, alpha, ensemble.from_vectors(w)).row)
                spent += 2 * prices["evaluation"] + prices["competition"]
        progress.trained, progress.w = index * LANGEVIN_STEPS + done, w.ravel()
        progress.share = progress.trained / LANGEVIN_STEPS / len(self.alphas)
        return work.drawing + spent

    def states(self, progress: Samples) -> list[list[Configuration]]:
        """Return the measured states at each α̃ that has any."""
        return [[Configuration.from_row(self.ensemble, row) for row in rows] for rows in progress.points if rows]
