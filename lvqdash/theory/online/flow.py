"""The right-hand side of the order parameters' differential equations."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np
from numba import carray, float64, int64, typeof

from lvqdash.kernels import Floats, Ints, kernel, lean_kernel, scratch
from lvqdash.rules.regions import Averaging
from lvqdash.theory.averages.moments import averages
from lvqdash.theory.averages.tables import RuleTable
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.online.course import Course, Stage
from lvqdash.theory.state import ETA, PARAMETER, PRIORS, read_distances, read_means

FINE, DIVERGED, COLLAPSED, OVERFLOWED = range(4)
Flow = Callable[[float, Floats, Floats, Floats, int | None, Ints, Floats], int]
"""`flow`, or what stands in for it."""


def constants(table: RuleTable, mixture: Mixture, course: Course, stage: Stage) -> Floats:
    """All that `flow` needs of a stage, in one array, since each argument of a kernel costs time at every call."""
    M = len(mixture.v)
    packed = np.zeros((M + 5, max(M + PRIORS, 7)))
    can_collapse = course.small_eta and table.averaging != Averaging.SOFTMAX  # RSLVQ merges prototypes harmlessly
    noisy = not course.small_eta
    packed[0, :7] = noisy, course.drift, course.weight_decay, course.normalised, can_collapse, *course.sizes
    packed[1:3, : M + PRIORS] = stage.settings, stage.slopes
    packed[3:5, :M] = mixture.v, mixture.ell
    packed[5:, :M] = mixture.T
    return packed


@lean_kernel
def _health(state: Floats, change: Floats, K: int, M: int, can_collapse: bool, fine: float, far: float) -> int:
    """Diverged: one Q_SS above 1e6 far, or two above far, where their difference has lost its digits."""
    for value in change:
        if not math.isfinite(value):
            return OVERFLOWED
    beyond = 0
    for index in range(K * M, K * M + K):
        beyond += (state[index] > far) + (state[index] > 1e6 * far)
    if beyond >= 2:
        return DIVERGED
    for index in range(K * M + K, len(state)):
        if can_collapse and state[index] < 1e-8 * fine:
            return COLLAPSED
    return FINE


@kernel
def flow(
    elapsed: float, state: Floats, change: Floats, packed: Floats, averaging: int | None, edges: Ints, values: Floats
) -> int:
    """Write d(state)/dα to `change`, `elapsed` into a stage, and return the state's health. With Σ = Σ_σ p_σ:

    dR_Sτ = η Σ [(ℓ T_στ − R_Sτ) A_S + v (G R)_Sτ] − (c + γ) R_Sτ
    dQ_SS = 2η Σ [(ℓ R_Sσ − Q_SS) A_S + v (G Q)_SS] + η² Σ v N_SS − 2γ Q_SS
    dD_ST = η Σ [v Σ_U (G_SU − G_TU)(D_UT − D_US) − (A_S − A_T)(m_S − m_T) − (A_S + A_T) D_ST]
            + η² Σ v (N_SS − 2 N_ST + N_TT) − 2γ D_ST
    """
    M, _, K = values.shape
    noisy, drift, decay, normalised = packed[0, 0], packed[0, 1], packed[0, 2], packed[0, 3]
    can_collapse, fine, far = packed[0, 4] > 0.0, packed[0, 5], packed[0, 6]
    eta = packed[1, ETA] + elapsed * packed[2, ETA]
    parameter = packed[1, PARAMETER] + elapsed * packed[2, PARAMETER]
    work = carray(scratch((4 * K + 2) * K), (4 * K + 2, K))
    m, A = work[0], work[1]
    G, N, D, floored = work[2 : K + 2], work[K + 2 : 2 * K + 2], work[2 * K + 2 : 3 * K + 2], work[3 * K + 2 :]
    read_distances(state, M, fine, D, floored)
    mean_v = 0.0
    for sigma in range(M):
        mean_v += (packed[1, PRIORS + sigma] + elapsed * packed[2, PRIORS + sigma]) * packed[3, sigma]
    for index in range(len(state)):
        change[index] = -(drift + decay if index < K * M else 2.0 * decay) * state[index]

    for sigma in range(M):
        v, ell = packed[3, sigma], packed[4, sigma]
        rate = eta * (packed[1, PRIORS + sigma] + elapsed * packed[2, PRIORS + sigma])
        noise = noisy * eta * v
        read_means(state, M, sigma, ell, m)
        width = parameter * v / mean_v if normalised else parameter
        averages(averaging, edges[sigma], values[sigma], width, v, m, floored, A, G, N)
        pair = K * M + K
        # The rows of G sum to 0, so G acts on differences, which keep their digits.
        for S in range(K):
            for tau in range(M):
                R = state[S * M + tau]
                pull = (ell * packed[5 + sigma, tau] - R) * A[S]
                for U in range(K):
                    pull += v * G[S, U] * (state[U * M + tau] - R)
                change[S * M + tau] += rate * pull
            Q = state[K * M + S]
            pull = 2.0 * (ell * state[S * M + sigma] - Q) * A[S]
            for U in range(K):
                pull += v * G[S, U] * (state[K * M + U] - Q - D[S, U])
            change[K * M + S] += rate * (pull + noise * N[S, S])
            for T in range(S + 1, K):
                pull = -(A[S] - A[T]) * (m[S] - m[T]) - (A[S] + A[T]) * D[S, T]
                for U in range(K):
                    pull += v * (G[S, U] - G[T, U]) * (D[U, T] - D[U, S])
                change[pair] += rate * (pull + noise * (N[S, S] - 2.0 * N[S, T] + N[T, T]))
                pair += 1
    return _health(state, change, K, M, can_collapse, fine, far)


@cache
def typed_flow(branch: int | None) -> Flow:
    """Return `flow` for a table's `branch` and contiguous arrays, without Numba's look at the types at every call."""
    vector, edges, values = float64[::1], int64[:, :, :, ::1], float64[:, :, ::1]
    return cast(Any, flow).compile((float64, vector, vector, float64[:, ::1], typeof(branch), edges, values))
