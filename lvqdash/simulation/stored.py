"""A stored set of examples, and on-line training that draws from it again and again."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from lvqdash.kernels import Flags, Floats, Ints, kernel
from lvqdash.simulation.training import Training, call_with_rule, strengths


class Examples(NamedTuple):
    xi: Floats
    """[example, coordinate], with span(B) in the first coordinates."""
    clusters: Ints


def draw_examples(p: Floats, v: Floats, centres: Floats, N: int, P: int, random: np.random.Generator) -> Examples:
    clusters, xi = random.choice(len(p), P, p=p), random.standard_normal((P, N))
    xi *= np.sqrt(v[clusters, None])
    xi[:, : centres.shape[1]] += centres[clusters]
    return Examples(xi, clusters)


def choose_examples(seed: Sequence[int], first: int, end: int, P: int) -> Ints:
    """Which of P stored examples the steps from `first` to `end` get, however the run is cut."""
    stream = np.random.Generator(np.random.PCG64(seed).advance(first))
    return (stream.random(end - first) * P).astype(np.int64)


def training_errors(examples: Examples, right: Flags, w: Floats) -> tuple[float, float]:
    """The share of the stored examples that is misclassified, and their quantisation error."""
    distances = np.sum(w * w, axis=1) - 2 * examples.xi @ w.T
    nearest = distances.argmin(axis=1)
    return 1 - float(right[examples.clusters, nearest].mean()), float(distances.min(axis=1).mean()) / 2


@kernel
def _train(
    modulate: Callable[[Floats, Flags, float, Floats], None], training: Training, examples: Examples, w: Floats,
    first: int, chosen: Ints, stops: Ints, seen: Floats,
) -> None:  # fmt: skip
    """Δw_S = (η/N) f_S (ξ − w_S) for the `chosen` examples, after `first` others. seen[i] is w after stops[i]."""
    (K, N), M, stages = w.shape, len(training.v), training.stages
    d, f, right, stage, mean_v = np.empty(K), np.empty(K), np.empty(K, np.bool_), 0, 0.0
    for sigma in range(M):
        mean_v += stages[0, 3 + sigma] * training.v[sigma]
    passed = 0
    for step in range(len(chosen) + 1):
        while passed < len(stops) and stops[passed] == first + step:
            for S in range(K):
                for j in range(N):
                    seen[passed, S, j] = w[S, j]
            passed += 1
        if step == len(chosen):
            break
        alpha, xi = (first + step + 0.5) / N, examples.xi[chosen[step]]
        while stage + 1 < len(stages) and stages[stage + 1, 0] <= alpha:
            stage += 1
        elapsed = alpha - stages[stage, 0]
        rate = (stages[stage, 1] + elapsed * stages[stage, 3 + M]) / N
        for S in range(K):
            distance = 0.0
            for j in range(N):
                distance += (xi[j] - w[S, j]) ** 2
            d[S], f[S], right[S] = distance, 0.0, training.right[examples.clusters[chosen[step]], S]
        strengths(modulate, training, d, right, stages[stage, 2] + elapsed * stages[stage, 4 + M], 0.0, mean_v, f)
        for S in range(K):
            shrink, move = 1.0 - training.weight_decay / N, rate * f[S]
            for j in range(N if move or training.weight_decay else 0):
                w[S, j] = shrink * (w[S, j] + move * (xi[j] - w[S, j]))


def train_on(
    modulate: Any, training: Training, examples: Examples, w: Floats, first: int, chosen: Ints, stops: Ints
) -> Floats:
    """Changes w, and returns it as it was after each number of examples in `stops`."""
    seen = np.empty((len(stops), *w.shape))
    call_with_rule(_train, modulate, training, examples, w, first, chosen, stops, seen)
    return seen
