"""On-line training on random examples, at a cost that does not depend on N.

Rotations that fix span(B) change nothing, so the prototypes need r coordinates in span(B) and a triangle of K outside
it. An example has normal coordinates there, and the rest of it is one more, of length √(v χ²) with N − r − K degrees
of freedom. After each step, Givens rotations restore the triangle. This is exact in distribution.
"""

import math

import numpy as np

from lvqdash.kernels import Floats, Ints, kernel
from lvqdash.simulation.training import MODULATE, Modulate, Training, call_with_kernels, moment_of, prior_at
from lvqdash.simulation.update import update


@kernel
def _restore_triangle(w: Floats, r: int, columns: int) -> None:
    """Rotate the coordinates outside span(B), up to `columns`, so that prototype k has none after its k-th."""
    for k in range(len(w)):
        for column in range(r + k + 1, columns):
            if abs(w[k, column]) > 1e-150:
                length = math.sqrt(w[k, r + k] ** 2 + w[k, column] ** 2)
                cos, sin = w[k, r + k] / length, w[k, column] / length
                w[k, r + k] = length
                for S in range(k + 1, len(w)):
                    own, other = w[S, r + k], w[S, column]
                    w[S, r + k], w[S, column] = cos * own + sin * other, cos * other - sin * own
            w[k, column] = 0.0


@kernel
def _drift(w: Floats, r: int, N: int, cos: float, frame: Floats, random: np.random.Generator) -> None:
    """Turn span(B) by an angle towards a random frame outside it, which is to turn the prototypes the other way.

    The frame is made from r normal vectors, whose parts beyond the prototypes form a triangle (Bartlett's).
    """
    K, sin = len(w), math.sqrt(1.0 - cos * cos)
    for i in range(r):
        for j in range(K + r):
            frame[i, j] = random.standard_normal() if j < K + i else 0.0
        frame[i, K + i] = math.sqrt(2.0 * random.standard_gamma(0.5 * (N - r - K - i)))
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
                along += w[S, r + j] * frame[i, j]
            for j in range(K + r):
                w[S, r + j] += ((cos - 1.0) * along - sin * w[S, i]) * frame[i, j]
            w[S, i] = cos * w[S, i] + sin * along
    _restore_triangle(w, r, 2 * r + K)


@kernel
def _train(
    modulate: Modulate, training: Training, w: Floats, first: int, stops: Ints, seen: Floats,
    random: np.random.Generator,
) -> None:  # fmt: skip
    """Draw each example from number `first` on and `update` w by it. seen[i] becomes w after stops[i] examples."""
    M, r = training.centres.shape
    K, N = len(w), training.N
    xi, d, moves, frame = np.empty(r + K + 1), np.empty(K), np.empty(K), np.empty((r, K + r))
    spreads = np.sqrt(training.v)
    stage = 0
    for index in range(len(stops)):
        for example in range(first, stops[index]):
            stage, elapsed = moment_of(training, example, stage)
            sigma, lot = 0, random.random()
            for tau in range(M - 1):
                lot -= prior_at(training, stage, elapsed, tau)
                sigma += lot >= 0.0
            for j in range(r + K):
                xi[j] = spreads[sigma] * random.standard_normal() + (training.centres[sigma, j] if j < r else 0.0)
            rest = 2.0 * training.v[sigma] * random.standard_gamma(0.5 * (N - r - K))
            xi[r + K] = math.sqrt(rest)
            update(modulate, training, stage, elapsed, sigma, xi, rest, w, d, moves)
            _restore_triangle(w, r, r + K + 1)
            if training.drift > 0.0:
                _drift(w, r, N, 1.0 - training.drift / N, frame, random)
        first = stops[index]
        for S in range(K):
            for j in range(r + K):
                seen[index, S, j] = w[S, j]


def train_reduced(
    modulate: Modulate, training: Training, w: Floats, first: int, stops: Ints, random: np.random.Generator
) -> Floats:
    """Return the prototypes after each number of examples in `stops`, given w after the `first` of them.

    w has the shape [prototype, r + K], and the result [stop, prototype, r + K].
    """
    K, r = len(w), training.centres.shape[1]
    padded, seen = np.zeros((K, 2 * r + K)), np.empty((len(stops), K, r + K))
    padded[:, : r + K] = w
    call_with_kernels(_train, [modulate], lambda: [MODULATE], training, padded, first, stops, seen, random)
    return seen
