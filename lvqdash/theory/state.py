"""The vector that is integrated. No other module knows its layout.

It holds R row by row, then each Q_SS, and then each D_ST = |w_S − w_T|² with S < T. D stands in for Q_ST because
Q_SS − 2 Q_ST + Q_TT cancels when prototypes are close or far out. K counts the prototypes, and M the clusters.
"""

import math
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numba import carray

from lvqdash.kernels import Floats, Ints, address_of, kernel, lean_kernel

ETA, PARAMETER, PRIORS = 0, 1, 2
"""The columns of the settings that go with a state: η, the rule's parameter (∞ for none), then each prior."""

LEAST_D = 1e-10
"""The least |w_S − w_T|² that a covariance sees, in units of a small squared length."""


class Parts(NamedTuple):
    """Views into a state. For a stack of states, each has the stack's axes first."""

    R: Floats
    """The overlaps w_S·B_σ, with the shape [prototype, cluster]."""
    lengths: Floats
    """Q_SS for each prototype."""
    distances: Floats
    """D_ST for each of the `pairs`."""


def split(state: Any, K: int, M: int) -> Parts:
    """Return the parts of one state, or of a stack of states."""
    R = state[..., : K * M].reshape(*state.shape[:-1], K, M)
    return Parts(R, state[..., K * M : K * M + K], state[..., K * M + K :])


@kernel
def split_in_kernel(state: Floats, K: int, M: int) -> tuple[Floats, Floats, Floats]:
    """Return R, the Q_SS and the D_ST of one contiguous state, as `split` does. The caller keeps the state alive."""
    entries = carray(address_of(state), len(state))
    return carray(address_of(state), (K, M)), entries[K * M : K * M + K], entries[K * M + K :]


def join(R: Any, lengths: Any, distances: Any) -> Any:
    """Return the state, or the stack of states, that has these parts."""
    return np.concatenate([R.reshape(*R.shape[:-2], R.shape[-2] * R.shape[-1]), lengths, distances], axis=-1)


@cache
def pairs(K: int) -> tuple[Ints, ...]:
    """Return the S and the T of all pairs of prototypes with S < T."""
    return np.triu_indices(K, 1)


def pack(R: Floats, Q: Floats) -> Floats:
    """Return the state that has these order parameters, or the stack of states for a stack of them."""
    S, T = pairs(Q.shape[-1])
    lengths = np.diagonal(Q, axis1=-2, axis2=-1)
    return join(R, lengths, np.maximum(lengths[..., S] + lengths[..., T] - 2 * Q[..., S, T], 0.0))


def of_prototypes(w: Floats, R: Floats) -> Floats:
    """Return the states of prototypes w [time, prototype, coordinate], whose overlaps R are known."""
    S, T = pairs(w.shape[1])
    return join(R, np.sum(w**2, axis=2), np.sum((w[:, S] - w[:, T]) ** 2, axis=2))


def unpack(states: Floats, K: int, M: int) -> tuple[Floats, Floats, Floats]:
    """Return R [time, K, M], Q [time, K, K] and D [time, K, K] for a stack of states."""
    R, lengths, distances = split(states, K, M)
    S, T = pairs(K)
    D = np.zeros((len(states), K, K))
    D[:, S, T] = D[:, T, S] = np.maximum(distances, 0.0)
    return R, (lengths[:, :, None] + lengths[:, None, :] - D) / 2, D


def filled(K: int, M: int, R: Any, lengths: Any, distances: Any) -> Floats:
    """Return a vector of a state's layout, such as a scale for each entry. A single number fills its whole part."""
    vector = np.empty(K * M + K + len(pairs(K)[0]))
    parts = split(vector, K, M)
    parts.R[:], parts.lengths[:], parts.distances[:] = R, lengths, distances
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
        of_pair[S, T] = of_pair[T, S] = places.distances
        swapped = join(places.R[order], places.lengths[order], of_pair[order[S], order[T]])
        if np.array_equal(state, state[swapped]):
            first = np.minimum(first, first[swapped])
    return first


@lean_kernel
def read_distances(distances: Floats, unit: float, D: Floats, floored: Floats) -> None:
    """Write a state's distances to the matrix D, and hypot(D, LEAST_D · unit) to `floored`, which cannot vanish."""
    pair = 0
    for S in range(len(D)):
        D[S, S] = floored[S, S] = 0.0
        for T in range(S + 1, len(D)):
            D[S, T] = D[T, S] = distances[pair]
            floored[S, T] = floored[T, S] = math.hypot(distances[pair], LEAST_D * unit)
            pair += 1


@lean_kernel
def read_means(R: Floats, lengths: Floats, sigma: int, ell: float, m: Floats) -> None:
    """Write m_S = Q_SS − 2 ℓ_σ R_Sσ, the mean of d_S − ξ² in cluster σ."""
    for S in range(len(m)):
        m[S] = lengths[S] - 2.0 * ell * R[S, sigma]
