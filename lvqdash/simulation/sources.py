"""Examples with all N coordinates, and the order in which a trainer gets them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.simulation.training import SLOPE, VALUE, Training


class ExampleSource(NamedTuple):
    """The examples of a trainer: a stored set, the rows of a table, or a sequence that is shown once."""

    xi: Floats
    """The examples, with the shape [example, coordinate]."""
    clusters: Ints
    """The cluster of each example, which indexes `Training.right`."""
    seed: Sequence[int] | None = None
    """With a seed the examples are drawn with replacement. Without one they are shown in turn."""

    def chosen(self, first: int, end: int) -> Ints:
        """Return the examples that the steps from `first` up to `end` get. They do not depend on how a run is cut."""
        if self.seed is None:
            return np.arange(first, end, dtype=np.int64) % len(self.xi)
        stream = np.random.Generator(np.random.PCG64(self.seed).advance(first))
        return (stream.random(end - first) * len(self.xi)).astype(np.int64)


def variances_of_coordinates(training: Training) -> Floats:
    """Return each cluster's variances as [cluster, coordinate]. For round clusters, one column stands for all."""
    return training.variances if len(training.sizes) == 1 else training.variances[:, training.groups]


def _shape(xi: Floats, clusters: Ints, v: Floats, centres: Floats) -> None:
    """Turn standard normal numbers [example, coordinate] into examples of these clusters."""
    xi *= np.sqrt(v).reshape(len(v), -1)[clusters]
    xi[:, : centres.shape[1]] += centres[clusters]


def draw_set(p: Floats, v: Floats, centres: Floats, N: int, P: int, random: np.random.Generator) -> tuple[Floats, Ints]:
    """Return P examples [example, coordinate] and their clusters. The first coordinates hold the signal space.

    The variances v have the shape [cluster], or [cluster, coordinate].
    """
    clusters, xi = random.choice(len(p), P, p=p), random.standard_normal((P, N))
    _shape(xi, clusters, v, centres)
    return xi, clusters


def draw_sequence(training: Training, count: int, seed: int) -> ExampleSource:
    """Return examples that follow the priors over time. A larger count extends them, and other clusters deform them."""
    lots = np.random.default_rng([seed, 0]).random(count)
    xi = np.random.default_rng([seed, 1]).standard_normal((count, training.N))
    alphas = (np.arange(count) + 0.5) / training.N
    stages = training.begins.searchsorted(alphas, side="right") - 1
    elapsed = alphas - training.begins[stages]
    priors = training.priors[stages, VALUE] + elapsed[:, None] * training.priors[stages, SLOPE]
    clusters = np.sum(np.cumsum(priors, axis=1)[:, :-1] <= lots[:, None], axis=1)
    _shape(xi, clusters, variances_of_coordinates(training), training.centres)
    return ExampleSource(xi, clusters)
