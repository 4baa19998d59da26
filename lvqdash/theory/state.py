"""The vector that is integrated. No other module knows its layout.

It has a block for each group of features, so one for round clusters. A block holds the group's R row by row, then each
Q_SS, then each D_ST = |w_S − w_T|² with S < T, and last the logarithm of the group's relevance λ. D stands in for Q_ST
because Q_SS − 2 Q_ST + Q_TT cancels when prototypes are close or far out. The λ count only up to a common factor, and
are scaled to Σ φ λ = 1 wherever they are read. K counts the prototypes, and M the clusters.
"""

import math
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numba import carray

from lvqdash.kernels import Floats, Ints, address_of, inlined_kernel, view_kernel

ETA, PARAMETER, DRIFT, PRIORS = range(4)
"""The columns of the settings that go with a state: η, the rule's parameter (∞ for none), the drift, each prior."""

LEAST_D = 1e-10
"""The least |w_S − w_T|² that a covariance sees, in units of a small squared length."""
_LOG_FACTOR = 2.0
"""The logarithm of the common factor of the λ when a state is packed. It keeps λ = 1 away from an entry of 0, beside
which the solver's differences for the Jacobian are mere rounding."""


class Parts(NamedTuple):
    """Views into a state. For a stack of states, each has the stack's axes first."""

    R: Floats
    """The overlaps w_S·B_σ, with the shape [group, prototype, cluster]."""
    lengths: Floats
    """Q_SS, with the shape [group, prototype]."""
    distances: Floats
    """D_ST for each of the `pairs`, with the shape [group, pair]."""
    log_relevances: Floats
    """ln λ, with the shape [group, 1]."""


class Sums(NamedTuple):
    """The order parameters of whole prototypes, which are the sums of their `Parts` over the groups."""

    R: Floats
    lengths: Floats
    distances: Floats


def _block_size(K: int, M: int) -> int:
    return K * M + K + K * (K - 1) // 2 + 1


def split(state: Any, K: int, M: int) -> Parts:
    """Return the parts of one state, or of a stack of states."""
    size = _block_size(K, M)
    blocks = state.reshape(*state.shape[:-1], state.shape[-1] // size, size)
    R = blocks[..., : K * M].reshape(*blocks.shape[:-1], K, M)
    return Parts(R, blocks[..., K * M : K * M + K], blocks[..., K * M + K : -1], blocks[..., -1:])


def summed(state: Floats, K: int, M: int) -> Sums:
    """Return the sums over the groups for one state, or for a stack of states."""
    parts = split(state, K, M)
    return Sums(parts.R.sum(axis=-3), parts.lengths.sum(axis=-2), parts.distances.sum(axis=-2))


def join(R: Any, lengths: Any, distances: Any, log_relevances: Any) -> Any:
    """Return the state, or the stack of states, that has these `Parts`."""
    flat_R = R.reshape(*R.shape[:-2], R.shape[-2] * R.shape[-1])
    blocks = np.concatenate([flat_R, lengths, distances, log_relevances], axis=-1)
    return blocks.reshape(*blocks.shape[:-2], blocks.shape[-2] * blocks.shape[-1])


@cache
def pairs(K: int) -> tuple[Ints, ...]:
    """Return the S and the T of all pairs of prototypes with S < T."""
    return np.triu_indices(K, 1)


def _logarithms(relevances: Floats | None, lengths: Floats) -> Floats:
    """Return the `log_relevances` that go with some `lengths`. Without relevances, all groups count alike."""
    if relevances is None:
        return np.full((*lengths.shape[:-1], 1), _LOG_FACTOR)
    return _LOG_FACTOR + np.log(np.maximum(relevances, 1e-300))[..., None]


def pack(R: Floats, Q: Floats, relevances: Floats | None = None) -> Floats:
    """Return the state with R [group, K, M], Q [group, K, K] and λ [group], or the stack of states for a stack."""
    S, T = pairs(Q.shape[-1])
    lengths = np.diagonal(Q, axis1=-2, axis2=-1)
    distances = np.maximum(lengths[..., S] + lengths[..., T] - 2 * Q[..., S, T], 0.0)
    return join(R, lengths, distances, _logarithms(relevances, lengths))


def of_prototypes(w: Floats, R: Floats, relevances: Floats | None = None) -> Floats:
    """Return the states of prototypes w [time, group, prototype, coordinate], whose overlaps R are known."""
    S, T = pairs(w.shape[2])
    lengths = np.sum(w**2, axis=3)
    return join(R, lengths, np.sum((w[:, :, S] - w[:, :, T]) ** 2, axis=3), _logarithms(relevances, lengths))


def unpack(states: Floats, K: int, M: int) -> tuple[Floats, Floats, Floats]:
    """Return R [time, group, K, M], Q [time, group, K, K] and D [time, group, K, K] for a stack of states."""
    R, lengths, distances, _ = split(states, K, M)
    S, T = pairs(K)
    D = np.zeros((*lengths.shape, K))
    D[..., S, T] = D[..., T, S] = np.maximum(distances, 0.0)
    return R, (lengths[..., :, None] + lengths[..., None, :] - D) / 2, D


def relevances_of(states: Floats, K: int, M: int, shares: Floats) -> Floats:
    """Return λ with the shape [time, group], for groups that hold these shares of the features."""
    logarithms = split(states, K, M).log_relevances[..., 0]
    relevances = np.exp(logarithms - logarithms.max(axis=-1, keepdims=True))
    return relevances / (relevances @ shares)[..., None]


def filled(like: Floats, K: int, M: int, R: Any, lengths: Any, distances: Any, log_relevances: Any) -> Floats:
    """Return a vector in the layout of the state `like`, such as a scale for each entry.

    A single number fills its whole part.
    """
    vector = np.empty(len(like))
    parts = split(vector, K, M)
    parts.R[:], parts.lengths[:], parts.distances[:], parts.log_relevances[:] = R, lengths, distances, log_relevances
    return vector


def twins(state: Floats, M: int, roles: Sequence[Hashable]) -> Ints:
    """Return, for each entry of the state, the first entry that symmetry keeps equal to it.

    Round-off would split prototypes of one role that start alike; integrating one of them for all is exact.
    """
    K = len(roles)
    first = np.arange(len(state))
    S, T = pairs(K)
    for a, b in combinations(range(K), 2):
        if roles[a] != roles[b]:
            continue
        places = split(np.arange(len(state)), K, M)
        order, of_pair = np.arange(K), np.zeros((K, K), dtype=np.int64)
        order[[a, b]] = b, a
        of_pair[S, T] = of_pair[T, S] = np.arange(len(S))
        distances = places.distances[:, of_pair[order[S], order[T]]]
        swapped = join(places.R[:, order], places.lengths[:, order], distances, places.log_relevances)
        if np.array_equal(state, state[swapped]):
            first = np.minimum(first, first[swapped])
    return first


@view_kernel
def group_in_kernel(state: Floats, group: int, K: int, M: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Return the `Parts` of one group of a contiguous state, without the axis of the groups.

    The caller keeps the state alive.
    """
    size = K * M + K + K * (K - 1) // 2 + 1
    block = carray(address_of(state), len(state))[group * size : (group + 1) * size]
    return carray(address_of(block), (K, M)), block[K * M : K * M + K], block[K * M + K : size - 1], block[size - 1 :]


@inlined_kernel
def read_relevances(state: Floats, K: int, M: int, shares: Floats, relevances: Floats) -> None:
    """Write each group's λ, scaled so that Σ φ λ = 1."""
    if len(relevances) == 1:
        relevances[0] = 1.0
        return
    largest, total = -math.inf, 0.0
    for group in range(len(relevances)):
        relevances[group] = group_in_kernel(state, group, K, M)[3][0]
        largest = max(largest, relevances[group])
    for group in range(len(relevances)):
        relevances[group] = math.exp(relevances[group] - largest)
        total += shares[group] * relevances[group]
    for group in range(len(relevances)):
        relevances[group] /= total


@inlined_kernel
def read_group(state: Floats, group: int, M: int, sigma: int, ell: float, m: Floats, D: Floats) -> None:
    """Write one group's m_S = Q_SS − 2 ℓ_σ R_Sσ, and its distances as the matrix D."""
    R, lengths, distances, _ = group_in_kernel(state, group, len(m), M)
    pair = 0
    for S in range(len(m)):
        m[S], D[S, S] = lengths[S] - 2.0 * ell * R[S, sigma], 0.0
        for T in range(S + 1, len(m)):
            D[S, T] = D[T, S] = distances[pair]
            pair += 1


@inlined_kernel
def read_cluster(
    state: Floats, relevances: Floats, stretch: Floats, M: int, sigma: int, ell: float, unit: float, m: Floats,
    D: Floats,
) -> None:  # fmt: skip
    """Write the m and the D with which the averages are taken in the cluster σ.

    m_S = Σ_g λ_g (Q^g_SS − 2 ℓ_σ R^g_Sσ) is the mean of d_S less the part that all distances share.
    D_ST = Σ_g λ_g² (v_σg/v_σ) D^g_ST is the variance of (d_S − d_T)/2, in units of the cluster's mean variance v_σ.

    `stretch` holds the ratios v_σg/v_σ as [group, cluster]. D becomes hypot(D, LEAST_D · unit), so it cannot vanish.
    """
    K = len(m)
    for S in range(K):
        m[S] = 0.0
        for T in range(S, K):
            D[S, T] = 0.0
    for group in range(len(relevances)):
        R, lengths, distances, _ = group_in_kernel(state, group, K, M)
        weight, pair = relevances[group] ** 2 * stretch[group, sigma], 0
        for S in range(K):
            m[S] += relevances[group] * (lengths[S] - 2.0 * ell * R[S, sigma])
            for T in range(S + 1, K):
                D[S, T] += weight * distances[pair]
                pair += 1
    for S in range(K):
        for T in range(S + 1, K):
            D[S, T] = D[T, S] = math.hypot(D[S, T], LEAST_D * unit)
