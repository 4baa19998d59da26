"""The vector that is integrated: R row by row, then each Q_SS, then each D_ST = |w_S − w_T|² with S < T.

D stands in for Q_ST because Q_SS − 2 Q_ST + Q_TT cancels when prototypes are close or far out.
"""

import math
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints, lean_kernel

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


def split(state: Floats, K: int, M: int) -> Parts:
    """Return the parts of one state, or of a stack of states, for K prototypes and M clusters."""
    R = state[..., : K * M].reshape(*state.shape[:-1], K, M)
    return Parts(R, state[..., K * M : K * M + K], state[..., K * M + K :])


@cache
def pairs(K: int) -> tuple[Ints, ...]:
    return np.triu_indices(K, 1)


def pack(R: Floats, Q: Floats) -> Floats:
    S, T = pairs(len(Q))
    return np.concatenate([R.ravel(), np.diag(Q), np.maximum(Q[S, S] + Q[T, T] - 2 * Q[S, T], 0.0)])


def unpack(states: Floats, K: int, M: int) -> tuple[Floats, Floats, Floats]:
    """R, Q and D for each row of `states`."""
    S, T = pairs(K)
    lengths, D = states[:, K * M : K * M + K], np.zeros((len(states), K, K))
    D[:, S, T] = D[:, T, S] = np.maximum(states[:, K * M + K :], 0.0)
    return states[:, : K * M].reshape(-1, K, M), (lengths[:, :, None] + lengths[:, None, :] - D) / 2, D


def twins(state: Floats, M: int, roles: Sequence[Hashable]) -> Ints:
    """For each entry of the state, the first entry that symmetry keeps equal to it.

    Round-off would split prototypes of one role that start alike; integrating one of them for all is exact.
    """
    K = len(roles)
    first = np.arange(len(state))
    S, T = pairs(K)
    for a, b in combinations(range(K), 2):
        if roles[a] != roles[b]:
            continue
        order, pair_index = np.arange(K), np.zeros((K, K), dtype=np.int64)
        order[[a, b]] = b, a
        pair_index[S, T] = pair_index[T, S] = K * M + K + np.arange(len(S))
        rows = (order[:, None] * M + np.arange(M)).ravel()
        swapped = np.concatenate([rows, K * M + order, pair_index[order[S], order[T]]])
        if np.array_equal(state, state[swapped]):
            first = np.minimum(first, first[swapped])
    return first


@lean_kernel
def read_distances(state: Floats, M: int, unit: float, D: Floats, floored: Floats) -> None:
    """D as a matrix, and hypot(D, 1e-10 unit) for the covariances, which must not vanish."""
    K = len(D)
    index = K * M + K
    for S in range(K):
        D[S, S] = floored[S, S] = 0.0
        for T in range(S + 1, K):
            D[S, T] = D[T, S] = state[index]
            floored[S, T] = floored[T, S] = math.hypot(state[index], LEAST_D * unit)
            index += 1


@lean_kernel
def read_means(state: Floats, M: int, sigma: int, ell: float, m: Floats) -> None:
    """m_S = Q_SS − 2 ℓ_σ R_Sσ, the mean of d_S − ξ² in cluster σ."""
    for S in range(len(m)):
        m[S] = state[len(m) * M + S] - 2.0 * ell * state[S * M + sigma]
