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


def draw_set(p: Floats, v: Floats, centres: Floats, N: int, P: int, random: np.random.Generator) -> tuple[Floats, Ints]:
    """Return P examples [example, coordinate] and their clusters. The first coordinates hold span(B)."""
    clusters, xi = random.choice(len(p), P, p=p), random.standard_normal((P, N))
    xi *= np.sqrt(v[clusters, None])
    xi[:, : centres.shape[1]] += centres[clusters]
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
    xi *= np.sqrt(training.v[clusters, None])
    xi[:, : training.centres.shape[1]] += training.centres[clusters]
    return ExampleSource(xi, clusters)
