"""GRLVQ: prototypes that learn together with a relevance λ for each group of features.

Its state has one row after the prototypes, whose first entries are the groups' λ.
"""

import numpy as np

from lvqdash.kernels import Floats, Ints, lean_kernel, scratch
from lvqdash.simulation.trainer import Method
from lvqdash.simulation.training import Modulate, Training, moment_of
from lvqdash.simulation.update import set_moves

_LEAST_RELEVANCE = 1e-100
"""A relevance stays above this, since it could never return from 0."""


@lean_kernel
def update_with_relevances(
    modulate: Modulate, training: Training, stage: int, elapsed: float, cluster: int, xi: Floats, measured: int,
    state: Floats, d: Floats, moves: Floats,
) -> None:  # fmt: skip
    """Learn from one example, and leave d_S = Σ_g λ_g |ξ^g − w_S^g|² in d and (η/N) f in `moves`.

    With λ_g = ω_g², and the values before the example on the right:

    w_S^g ← (1 − γ/N) (w_S^g + (η/N) f_S λ_g (ξ^g − w_S^g))
    ω_g ← ω_g − (ρη/N) ω_g Σ_S f_S |ξ^g − w_S^g|² / φ_g, and then ω is scaled to Σ φ λ = 1

    Only the first `measured` coordinates count in the distances. All prototypes must be 0 in the others, which then
    cancel, as the f sum to 0.
    """
    K, count, groups = len(d), len(training.shares), training.groups
    parts = scratch(K * count)  # |ξ^g − w_S^g|², with the groups of each prototype in a row
    for S in range(K):
        for group in range(count):
            parts[S * count + group] = 0.0
        for j in range(measured):
            parts[S * count + groups[j]] += (xi[j] - state[S, j]) ** 2
        d[S] = 0.0
        for group in range(count):
            d[S] += state[K, group] * parts[S * count + group]
    set_moves(modulate, training, stage, elapsed, cluster, d, 0.0, moves)
    shrink = 1.0 - training.weight_decay / training.N
    for S in range(K):
        move = moves[S]
        if move or training.weight_decay:
            for j in range(len(xi)):
                state[S, j] = shrink * (state[S, j] + move * state[K, groups[j]] * (xi[j] - state[S, j]))
    total = 0.0
    for group in range(count):
        slope = 0.0
        for S in range(K):
            slope += moves[S] * parts[S * count + group]
        factor = 1.0 - training.metric_rate * slope / training.shares[group]
        state[K, group] = max(state[K, group] * factor**2, _LEAST_RELEVANCE)
        total += training.shares[group] * state[K, group]
    for group in range(count):
        state[K, group] /= total


@lean_kernel
def _learn_relevances(
    modulate: Modulate, training: Training, xi: Floats, clusters: Ints, chosen: Ints, first: int, state: Floats,
    d: Floats, moves: Floats,
) -> None:  # fmt: skip
    """Carry out `update_with_relevances` for the `chosen` rows of xi, which follow `first` other examples."""
    stage = 0
    for count in range(len(chosen)):
        stage, elapsed = moment_of(training, first + count, stage)
        row = chosen[count]
        update_with_relevances(modulate, training, stage, elapsed, clusters[row], xi[row], training.N, state, d, moves)


def _with_equal_relevances(w: Floats) -> Floats:
    return np.vstack([w, np.ones(w.shape[1])])


WITH_RELEVANCES = Method(_with_equal_relevances, _learn_relevances)


def relevances_in(states: Floats, training: Training) -> Floats:
    """Return λ as [..., group] for states [..., row, coordinate]. It is 1 if the training learns none."""
    count = len(training.shares)
    return states[..., -1, :count] if training.metric_rate else np.ones((*states.shape[:-2], count))
