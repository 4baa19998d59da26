"""On-line training on random examples, at a cost that does not depend on N.

Rotations that fix span(B) change nothing, so the prototypes need r coordinates in span(B) and a triangle of K outside
it. An example has normal coordinates there, and the rest of it is one more, of length √(v χ²) with N − r − K degrees
of freedom. After each step, Givens rotations restore the triangle. This is exact in distribution.
"""

import math
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np

from lvqdash.kernels import Flags, Floats, Ints, kernel, lean_kernel
from lvqdash.rules.regions import nearest_right_and_wrong, step_strengths

_COMPILING = threading.Lock()
_MODULATE = numba.none(numba.float64[::1], numba.boolean[::1], numba.float64, numba.float64[::1])
"""The signature of every rule's `modulate`."""


class Training(NamedTuple):
    N: int
    centres: Floats
    v: Floats
    right: Flags
    """[cluster, prototype]: whether their labels agree."""
    stages: Floats
    """Rows: the α at which a stage begins, then (η, the rule's parameter, the priors) there, then their slopes."""
    drift: float
    weight_decay: float
    normalised: bool
    stairs: Floats
    """Those of a drawn rule."""
    whole_distances: bool
    """Whether d includes the part that all prototypes share, which would cost its differences their digits."""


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


@lean_kernel
def strengths(
    modulate: Callable[[Floats, Flags, float, Floats], None], training: Training, d: Floats, right: Flags,
    parameter: float, rest: float, mean_v: float, f: Floats,
) -> None:  # fmt: skip
    """Sets the non-zero entries of f. `rest` is what each of the distances d lacks."""
    if training.normalised:
        # Sato and Yamada's gradient, with τ = C (d_J − d_W)/(d_J + d_W) and C = 2N Σ p v / v_G.
        J, W = nearest_right_and_wrong(d, right)
        total = d[J] + d[W] + 2.0 * rest
        modulate(d, right, parameter * total / (2.0 * training.N * mean_v), f)
        f[J], f[W] = f[J] * 2.0 * (d[W] + rest) / total, f[W] * 2.0 * (d[J] + rest) / total
    elif training.stairs.shape[1]:
        step_strengths(d, right, training.stairs, f)
    else:
        modulate(d, right, parameter, f)


@kernel
def _train(
    modulate: Callable[[Floats, Flags, float, Floats], None], training: Training, w: Floats, first: int, stops: Ints,
    seen: Floats, random: np.random.Generator,
) -> None:  # fmt: skip
    """Δw_S = (η/N) f_S (ξ − w_S) for the examples from number `first` on. seen[i] is w after stops[i] of them."""
    (M, r), K, N, stages = training.centres.shape, len(w), training.N, training.stages
    xi, d, f, right, frame = np.empty(r + K + 1), np.empty(K), np.empty(K), np.empty(K, np.bool_), np.empty((r, K + r))
    stage, slopes, shrink, spreads = 0, 3 + M, 1.0 - training.weight_decay / N, np.sqrt(training.v)
    for index in range(len(stops)):
        for example in range(first, stops[index]):
            alpha = (example + 0.5) / N
            while stage + 1 < len(stages) and stages[stage + 1, 0] <= alpha:
                stage += 1
            elapsed = alpha - stages[stage, 0]
            rate = (stages[stage, 1] + elapsed * stages[stage, slopes]) / N
            parameter = stages[stage, 2] + elapsed * stages[stage, slopes + 1]
            sigma, draw, mean_v = 0, random.random(), 0.0
            for tau in range(M):
                prior = stages[stage, 3 + tau] + elapsed * stages[stage, slopes + 2 + tau]
                draw -= prior
                sigma += draw >= 0.0 and tau < M - 1
                mean_v += prior * training.v[tau]

            for j in range(r + K):
                xi[j] = spreads[sigma] * random.standard_normal() + (training.centres[sigma, j] if j < r else 0.0)
            rest = 2.0 * training.v[sigma] * random.standard_gamma(0.5 * (N - r - K))
            for S in range(K):
                d[S], f[S], right[S] = rest * training.whole_distances, 0.0, training.right[sigma, S]
                for j in range(r + K):
                    d[S] += (xi[j] - w[S, j]) ** 2
            strengths(modulate, training, d, right, parameter, rest, mean_v, f)

            xi[r + K] = math.sqrt(rest)
            for S in range(K):
                for j in range(r + K + 1):
                    w[S, j] = shrink * (w[S, j] + rate * f[S] * (xi[j] - w[S, j]))
            _restore_triangle(w, r, r + K + 1)
            if training.drift > 0.0:
                _drift(w, r, N, 1.0 - training.drift / N, frame, random)
        first = stops[index]
        for S in range(K):
            for j in range(r + K):
                seen[index, S, j] = w[S, j]


def train(modulate: Any, training: Training, w: Floats, first: int, stops: Ints, random: np.random.Generator) -> Floats:
    """The prototypes after each number of examples in `stops`, from `w` after `first` of them."""
    K, r = len(w), training.centres.shape[1]
    padded, seen = np.zeros((K, 2 * r + K)), np.empty((len(stops), K, r + K))
    padded[:, : r + K] = w
    call_with_rule(_train, modulate, training, padded, first, stops, seen, random)
    return seen


def call_with_rule(compiled: Any, modulate: Any, *arguments: Any) -> None:
    """Typed as a function pointer, one compiled kernel serves every rule and can be cached."""
    with _COMPILING:
        if not compiled.signatures:
            compiled.compile((numba.types.FunctionType(_MODULATE), *map(numba.typeof, arguments)))
            compiled.disable_compile()
    # The call would compile the rule too, but would hide a `NotCompiled` behind a TypeError.
    modulate.get_compile_result(_MODULATE)
    compiled(modulate, *arguments)
