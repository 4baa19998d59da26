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
from lvqdash.theory.state import ETA, PARAMETER, PRIORS, read_distances, read_means, split_in_kernel

HEALTHY, DIVERGED, COLLAPSED, OVERFLOWED = range(4)
"""The verdicts of `flow` on a state."""

SCALARS, SETTINGS, SLOPES, VARIANCES, SEPARATIONS, OVERLAPS = range(6)
"""The rows of the constants. The matrix T takes all rows from OVERLAPS on."""
NOISY, DRIFT, DECAY, NORMALISED, CAN_COLLAPSE, FINE, FAR = range(7)
"""The entries of the row SCALARS. NOISY is 0 in the limit η → 0, and the last two are the course's `Sizes`."""

Flow = Callable[[float, Floats, Floats, Floats, int | None, Ints, Floats], int]
"""The type of `flow`, and of what stands in for it."""


def constants_of(table: RuleTable, mixture: Mixture, course: Course, stage: Stage) -> Floats:
    """Return all that `flow` needs of a stage in one array, since each argument of a kernel costs time at each call."""
    M, width = len(mixture.v), len(stage.settings)
    constants = np.zeros((OVERLAPS + M, max(width, FAR + 1)))
    scalars = constants[SCALARS]
    scalars[NOISY] = not course.small_eta
    scalars[DRIFT], scalars[DECAY], scalars[NORMALISED] = course.drift, course.weight_decay, course.normalised
    # RSLVQ merges prototypes harmlessly.
    scalars[CAN_COLLAPSE] = course.small_eta and table.averaging != Averaging.SOFTMAX
    scalars[FINE], scalars[FAR] = course.sizes
    constants[SETTINGS, :width], constants[SLOPES, :width] = stage.settings, stage.slopes
    constants[VARIANCES, :M], constants[SEPARATIONS, :M] = mixture.v, mixture.ell
    constants[OVERLAPS:, :M] = mixture.T
    return constants


@lean_kernel
def _health(lengths: Floats, distances: Floats, change: Floats, scalars: Floats) -> int:
    """Judge a state. It has diverged if one Q_SS > 1e6 far, or two exceed far, where their difference loses digits."""
    for value in change:
        if not math.isfinite(value):
            return OVERFLOWED
    beyond = 0
    for Q in lengths:
        beyond += (scalars[FAR] < Q) + (1e6 * scalars[FAR] < Q)
    if beyond >= 2:
        return DIVERGED
    for D in distances:
        if scalars[CAN_COLLAPSE] and 1e-8 * scalars[FINE] > D:
            return COLLAPSED
    return HEALTHY


@lean_kernel
def _setting(constants: Floats, column: int, elapsed: float) -> float:
    """Return η, the rule's parameter or a prior: its value at the stage's beginning, plus elapsed · slope."""
    return constants[SETTINGS, column] + elapsed * constants[SLOPES, column]


@kernel
def flow(
    elapsed: float, state: Floats, change: Floats, constants: Floats, averaging: int | None, edges: Ints, values: Floats
) -> int:
    """Write d(state)/dα to `change`, `elapsed` into a stage, and return the state's health. With Σ = Σ_σ p_σ:

    dR_Sτ = η Σ [(ℓ T_στ − R_Sτ) A_S + v (G R)_Sτ] − (c + γ) R_Sτ
    dQ_SS = 2η Σ [(ℓ R_Sσ − Q_SS) A_S + v (G Q)_SS] + η² Σ v N_SS − 2γ Q_SS
    dD_ST = η Σ [v Σ_U (G_SU − G_TU)(D_UT − D_US) − (A_S − A_T)(m_S − m_T) − (A_S + A_T) D_ST]
            + η² Σ v (N_SS − 2 N_ST + N_TT) − 2γ D_ST

    Here A_S = ⟨f_S⟩, N_ST = ⟨f_S f_T⟩ and G, the response of A to the distances, are averages in cluster σ. The last
    three arguments are the `branch`, `edges` and `values` of the rule's table.

    The table has a row, and the stage a prior, for each kind of example: a cluster with one of the labels that its
    examples may carry. Without label noise the kinds are the clusters, and with it Σ runs over the kinds.
    """
    kinds, _, K = values.shape
    M = len(constants) - OVERLAPS
    scalars = constants[SCALARS]
    eta, parameter = _setting(constants, ETA, elapsed), _setting(constants, PARAMETER, elapsed)
    R, lengths, distances = split_in_kernel(state, K, M)
    dR, dQ, dD = split_in_kernel(change, K, M)
    work = carray(scratch((4 * K + 2) * K), (4 * K + 2, K))
    m, A = work[0], work[1]
    G, N, D, floored = work[2 : K + 2], work[K + 2 : 2 * K + 2], work[2 * K + 2 : 3 * K + 2], work[3 * K + 2 :]
    read_distances(distances, scalars[FINE], D, floored)
    mean_v = 0.0
    if scalars[NORMALISED]:
        for kind in range(kinds):
            mean_v += _setting(constants, PRIORS + kind, elapsed) * constants[VARIANCES, kind % M]

    for index in range(len(state)):
        fading = scalars[DRIFT] + scalars[DECAY] if index < R.size else 2.0 * scalars[DECAY]
        change[index] = -fading * state[index]
    for kind in range(kinds):
        sigma = kind % M
        v, ell = constants[VARIANCES, sigma], constants[SEPARATIONS, sigma]
        rate = eta * _setting(constants, PRIORS + kind, elapsed)
        noise = scalars[NOISY] * eta * v
        read_means(R, lengths, sigma, ell, m)
        width = parameter * v / mean_v if scalars[NORMALISED] else parameter
        averages(averaging, edges[kind], values[kind], width, v, m, floored, A, G, N)
        pair = 0
        # The rows of G sum to 0, so G acts on differences, which keep their digits.
        for S in range(K):
            for tau in range(M):
                pull = (ell * constants[OVERLAPS + sigma, tau] - R[S, tau]) * A[S]
                for U in range(K):
                    pull += v * G[S, U] * (R[U, tau] - R[S, tau])
                dR[S, tau] += rate * pull
            pull = 2.0 * (ell * R[S, sigma] - lengths[S]) * A[S]
            for U in range(K):
                pull += v * G[S, U] * (lengths[U] - lengths[S] - D[S, U])
            dQ[S] += rate * (pull + noise * N[S, S])
            for T in range(S + 1, K):
                pull = -(A[S] - A[T]) * (m[S] - m[T]) - (A[S] + A[T]) * D[S, T]
                for U in range(K):
                    pull += v * (G[S, U] - G[T, U]) * (D[U, T] - D[U, S])
                dD[pair] += rate * (pull + noise * (N[S, S] - 2.0 * N[S, T] + N[T, T]))
                pair += 1
    return _health(lengths, distances, change, scalars)


@cache
def typed_flow(branch: int | None) -> Flow:
    """Return `flow` for a table's `branch` and contiguous arrays, without Numba's look at the types at every call."""
    vector, edges, values = float64[::1], int64[:, :, :, ::1], float64[:, :, ::1]
    return cast(Any, flow).compile((float64, vector, vector, float64[:, ::1], typeof(branch), edges, values))
