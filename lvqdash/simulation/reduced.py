"""On-line training on random examples, at a cost that does not depend on N.

Take a group of n features, in which the centres span r dimensions. Rotations that fix those change nothing, so the
prototypes need r coordinates there and a triangle of K outside. An example has normal coordinates in both, and the rest
of it is one more, of length √(v χ²) with n − r − K degrees of freedom. After each step, Givens rotations restore the
triangle. This is exact in distribution.

The coordinates lie as `coordinates.py` says. So with G groups, a group's j-th coordinate outside the signal space is
the column `outside` + jG, where `outside` is that of its first.
"""

import math

import numpy as np

from lvqdash.kernels import Floats, Ints, inlined_kernel, kernel
from lvqdash.simulation.relevances import update_with_relevances
from lvqdash.simulation.training import MODULATE, Modulate, Training, call_with_kernels, drift_at, moment_of, prior_at
from lvqdash.simulation.update import update


@inlined_kernel
def _column(outside: int, j: int, G: int) -> np.uint64:
    """Return the column `outside` + jG. It has no sign, which spares the check for an index from the end."""
    return np.uint64(outside + j * G)


@inlined_kernel
def _restore_triangle(w: Floats, K: int, outside: int, G: int, count: int) -> None:
    """Rotate a group's first `count` coordinates outside the signal, so that prototype k has none after its k-th."""
    for k in range(K):
        corner = _column(outside, k, G)
        for j in range(k + 1, count):
            column = _column(outside, j, G)
            if abs(w[k, column]) > 1e-150:
                length = math.sqrt(w[k, corner] ** 2 + w[k, column] ** 2)
                cos, sin = w[k, corner] / length, w[k, column] / length
                w[k, corner] = length
                for S in range(k + 1, K):
                    own, other = w[S, corner], w[S, column]
                    w[S, corner], w[S, column] = cos * own + sin * other, cos * other - sin * own
            w[k, column] = 0.0


@kernel
def _drift(
    w: Floats, K: int, signal: int, r: int, outside: int, G: int, n: int, cos: float, frame: Floats,
    random: np.random.Generator,
) -> None:  # fmt: skip
    """Turn a group's signal by an angle towards a random frame outside it, by turning the prototypes the other way.

    The group has n features, and its signal lies in the r columns from `signal` on. The frame is made from r normal
    vectors, whose parts beyond the prototypes form a triangle (Bartlett's).
    """
    sin = math.sqrt(1.0 - cos * cos)
    for i in range(r):
        for j in range(K + r):
            frame[i, j] = random.standard_normal() if j < K + i else 0.0
        frame[i, K + i] = math.sqrt(2.0 * random.standard_gamma(0.5 * (n - r - K - i)))
        for other in range(i + 1):
            overlap = 0.0
            for j in range(K + r):
                overlap += frame[i, j] * frame[other, j]
            for j in range(K + r):
                frame[i, j] = frame[i, j] - overlap * frame[other, j] if other < i else frame[i, j] / math.sqrt(overlap)
    for S in range(K):
        for i in range(r):
            along = 0.0
            for j in range(K + r):
                along += w[S, _column(outside, j, G)] * frame[i, j]
            for j in range(K + r):
                w[S, _column(outside, j, G)] += ((cos - 1.0) * along - sin * w[S, signal + i]) * frame[i, j]
            w[S, signal + i] = cos * w[S, signal + i] + sin * along
    _restore_triangle(w, K, outside, G, K + r)


@kernel
def _train(
    modulate: Modulate, training: Training, spans: Ints, spreads: Floats, state: Floats, first: int, stops: Ints,
    seen: Floats, random: np.random.Generator,
) -> None:  # fmt: skip
    """Draw each example from number `first` on, and learn from it. seen[i] becomes the state after stops[i] examples.

    `spans` holds each group's r, and `spreads` the examples' standard deviations as [cluster, coordinate].
    """
    M, r = training.centres.shape
    K, G, kept = training.right.shape[1], len(spans), seen.shape[2]
    xi, d, moves, frame = np.empty(kept + G), np.empty(K), np.empty(K), np.empty((r, K + r))
    stage = 0
    for index in range(len(stops)):
        for example in range(first, stops[index]):
            stage, elapsed = moment_of(training, example, stage)
            sigma, lot = 0, random.random()
            for tau in range(M - 1):
                lot -= prior_at(training, stage, elapsed, tau)
                sigma += lot >= 0.0
            for j in range(kept):
                xi[j] = spreads[sigma, j] * random.standard_normal() + (training.centres[sigma, j] if j < r else 0.0)
            rest = 0.0
            for g in range(G):
                freedom = training.sizes[g] - spans[g] - K
                square = 2.0 * training.variances[sigma, g] * random.standard_gamma(0.5 * freedom)
                xi[kept + g] = math.sqrt(square)
                rest += square
            if training.metric_rate:
                update_with_relevances(modulate, training, stage, elapsed, sigma, xi, kept, state, d, moves)
            else:
                update(modulate, training, stage, elapsed, sigma, xi, kept, rest, state, d, moves)
            signal, drift = 0, drift_at(training, stage, elapsed)
            for g in range(G):
                _restore_triangle(state, K, r + g, G, K + 1)
                if drift > 0.0:
                    cos = 1.0 - drift / training.N
                    _drift(state, K, signal, spans[g], r + g, G, training.sizes[g], cos, frame, random)
                    signal += spans[g]
        first = stops[index]
        for row in range(len(state)):
            for j in range(kept):
                seen[index, row, j] = state[row, j]


def train_reduced(
    modulate: Modulate, training: Training, state: Floats, first: int, stops: Ints, random: np.random.Generator
) -> Floats:
    """Return the states after each number of examples in `stops`, given the state after the `first` of them.

    A state has the shape [row, coordinate], with the prototypes in its first K rows. Its coordinates are those of the
    signal space, and then K for each group. The result has the shape [stop, row, coordinate].
    """
    (rows, kept), G = state.shape, len(training.sizes)
    spans = np.bincount(training.groups[: training.centres.shape[1]], minlength=G)
    spreads = np.sqrt(training.variances).take(training.groups, axis=1)
    padded, seen = np.zeros((rows, kept + G * spans.max())), np.empty((len(stops), rows, kept))
    padded[:, :kept] = state
    arguments = training, spans, spreads, padded, first, stops, seen, random
    call_with_kernels(_train, [modulate], lambda: [MODULATE], *arguments)
    return seen
