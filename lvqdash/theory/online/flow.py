"""The right-hand side of the order parameters' differential equations."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np
from numba import float64, int64, typeof

from lvqdash.kernels import MOST_GROUPS, Floats, Ints, array_at, inlined_kernel, lean_kernel, scratch
from lvqdash.rules.regions import Averaging
from lvqdash.theory.averages.moments import averages, rank_energy
from lvqdash.theory.averages.tables import RuleTable
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.online.course import Course, Stage
from lvqdash.theory.state import (
    DRIFT,
    ETA,
    PARAMETER,
    PRIORS,
    group_in_kernel,
    read_cluster,
    read_group,
    read_relevances,
)

HEALTHY, DIVERGED, COLLAPSED, OVERFLOWED = range(4)
"""The verdicts of `flow` on a state."""

SCALARS, SETTINGS, SLOPES, VARIANCES, SEPARATIONS, SHARES, STRETCH = range(7)
"""The rows of the constants. `Mixture.stretch` takes a row for each group from STRETCH on."""
OVERLAPS = STRETCH + MOST_GROUPS
"""The row from which the groups' matrices T follow each other."""
NOISY, DECAY, METRIC_RATE, NORMALISED, CAN_COLLAPSE, FINE, FAR, GROUPS, CLUSTERS = range(9)
"""The entries of the row SCALARS. NOISY is 0 in the limit η → 0, FINE and FAR are the course's `Sizes`, and the last
two are counts."""

Flow = Callable[[float, Floats, Floats, Floats, int | None, Ints, Floats], int]
"""The type of `flow`, and of what stands in for it."""


def constants_of(table: RuleTable, mixture: Mixture, course: Course, stage: Stage) -> Floats:
    """Return all that `flow` needs of a stage in one array, since each argument of a kernel costs time at each call."""
    (groups, M), width = mixture.variances.shape, len(stage.settings)
    constants = np.zeros((OVERLAPS + groups * M, max(width, CLUSTERS + 1, MOST_GROUPS)))
    scalars = constants[SCALARS]
    scalars[NOISY], scalars[NORMALISED] = not course.small_eta, course.normalised
    scalars[DECAY], scalars[METRIC_RATE] = course.weight_decay, course.metric_rate
    # RSLVQ merges prototypes harmlessly.
    scalars[CAN_COLLAPSE] = course.small_eta and table.averaging != Averaging.SOFTMAX
    scalars[FINE], scalars[FAR] = course.sizes
    scalars[GROUPS], scalars[CLUSTERS] = groups, M
    constants[SETTINGS, :width], constants[SLOPES, :width] = stage.settings, stage.slopes
    constants[VARIANCES, :M], constants[SEPARATIONS, :M] = mixture.v, mixture.ell
    constants[SHARES, :groups], constants[STRETCH : STRETCH + groups, :M] = mixture.shares, mixture.stretch
    constants[OVERLAPS:, :M] = mixture.group_T.reshape(-1, M)
    return constants


@lean_kernel
def _health(state: Floats, change: Floats, K: int, scalars: Floats) -> int:
    """Judge a state. It has diverged if one Q_SS > 1e6 far, or two exceed far, where their difference loses digits."""
    for value in change:
        if not math.isfinite(value):
            return OVERFLOWED
    groups, M, beyond = int(scalars[GROUPS]), int(scalars[CLUSTERS]), 0
    for S in range(K):
        Q = 0.0
        for group in range(groups):
            Q += group_in_kernel(state, group, K, M)[1][S]
        beyond += (scalars[FAR] < Q) + (1e6 * scalars[FAR] < Q)
    if beyond >= 2:
        return DIVERGED
    for pair in range(K * (K - 1) // 2 if scalars[CAN_COLLAPSE] else 0):
        D = 0.0
        for group in range(groups):
            D += group_in_kernel(state, group, K, M)[2][pair]
        if 1e-8 * scalars[FINE] > D:
            return COLLAPSED
    return HEALTHY


@lean_kernel
def _setting(constants: Floats, column: int, elapsed: float) -> float:
    """Return a setting, such as η or a prior: its value at the stage's beginning, plus elapsed · slope."""
    return constants[SETTINGS, column] + elapsed * constants[SLOPES, column]


@inlined_kernel
def _add_learning(
    state: Floats, change: Floats, group: int, sigma: int, ell: float, T_sigma: Floats, rate: float, v: float,
    noise: float, m: Floats, D: Floats, A: Floats, G: Floats, N: Floats,
) -> None:  # fmt: skip
    """Add to a group's change what the examples of the cluster σ teach. m and D are the group's own.

    dR_Sτ += rate [(ℓ T_στ − R_Sτ) A_S + v (G R)_Sτ]
    dQ_SS += rate [2 (ℓ R_Sσ − Q_SS) A_S + 2v (G Q)_SS + noise N_SS]
    dD_ST += rate [v Σ_U (G_SU − G_TU)(D_UT − D_US) − (A_S − A_T)(m_S − m_T) − (A_S + A_T) D_ST
                   + noise (N_SS − 2 N_ST + N_TT)]
    """
    K, M, pair = len(m), len(T_sigma), 0
    R, lengths, _, _ = group_in_kernel(state, group, K, M)
    dR, dQ, dD, _ = group_in_kernel(change, group, K, M)
    # The rows of G sum to 0, so G acts on differences, which keep their digits.
    for S in range(K):
        for tau in range(M):
            pull = (ell * T_sigma[tau] - R[S, tau]) * A[S]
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


@inlined_kernel
def _begin_change(state: Floats, change: Floats, K: int, scalars: Floats, drift: float) -> None:
    """Set the change to what fades by the drift c and the weight decay γ: −(c + γ) R, −2γ Q and −2γ D."""
    M = int(scalars[CLUSTERS])
    for index in range(len(state)):
        change[index] = -2.0 * scalars[DECAY] * state[index]
    for group in range(int(scalars[GROUPS])):
        R, _, _, _ = group_in_kernel(state, group, K, M)
        dR, _, _, d_log = group_in_kernel(change, group, K, M)
        d_log[0] = 0.0
        for S in range(K):
            for tau in range(M):
                dR[S, tau] = -(drift + scalars[DECAY]) * R[S, tau]


@inlined_kernel
def _add_relevances(change: Floats, K: int, M: int, shares: Floats, relevances: Floats, growth: Floats) -> None:
    """Add d ln λ_g = Σ_h φ_h λ_h (growth_g − growth_h), where a group's growth is 2ρη P/φ.

    The growth of diverging prototypes is huge. Taken as differences, it leaves no noise in the λ that remains.
    """
    for g in range(len(growth)):
        _, _, _, d_log = group_in_kernel(change, g, K, M)
        for h in range(len(growth)):
            d_log[0] += shares[h] * relevances[h] * (growth[g] - growth[h])


@lean_kernel
def flow(
    elapsed: float, state: Floats, change: Floats, constants: Floats, averaging: int | None, edges: Ints, values: Floats
) -> int:
    """Write d(state)/dα to `change`, `elapsed` into a stage, and return the state's health.

    A group of features has the share φ, the relevance λ, its own T, R and Q, and the variance v in the cluster σ. Round
    clusters are one group with φ = λ = 1. With Σ = Σ_σ p_σ and H_ST = (ℓ R_Tσ − Q_ST) A_S + λv (G Q)_ST:

    dR_Sτ = ηλ Σ [(ℓ T_στ − R_Sτ) A_S + λv (G R)_Sτ] − (c + γ) R_Sτ
    dQ_ST = ηλ Σ [H_ST + H_TS] + η²λ²φ Σ v N_ST − 2γ Q_ST
    d ln λ = 2ρη (P/φ − Σ_groups λ P), with P = Σ Σ_S (2 H_SS + A_S Q_SS)

    Here A_S = ⟨f_S⟩, N_ST = ⟨f_S f_T⟩ and G, the response of A to the distances, are averages in cluster σ, which all
    groups share. The last three arguments are the `branch`, `edges` and `values` of the rule's table.

    The table has a row, and the stage a prior, for each kind of example: a cluster with one of the labels that its
    examples may carry. Without label noise the kinds are the clusters, and with it Σ runs over the kinds.
    """
    kinds, _, K = values.shape
    scalars, shares, stretch = constants[SCALARS], constants[SHARES], constants[STRETCH:OVERLAPS]
    groups, M = int(scalars[GROUPS]), int(scalars[CLUSTERS])
    eta, parameter = _setting(constants, ETA, elapsed), _setting(constants, PARAMETER, elapsed)
    work = array_at(scratch((3 * K + 2) * K), (3 * K + 2, K))
    m, A, G, N, D = work[0], work[1], work[2 : K + 2], work[K + 2 : 2 * K + 2], work[2 * K + 2 :]
    relevances, growth = array_at(scratch(groups), groups), array_at(scratch(groups), groups)
    read_relevances(state, K, M, shares, relevances)
    for group in range(groups):
        growth[group] = 0.0
    mean_v = 0.0
    if scalars[NORMALISED]:
        for kind in range(kinds):
            mean_v += _setting(constants, PRIORS + kind, elapsed) * constants[VARIANCES, kind % M]

    _begin_change(state, change, K, scalars, _setting(constants, DRIFT, elapsed))
    for kind in range(kinds):
        sigma = kind % M
        v, ell = constants[VARIANCES, sigma], constants[SEPARATIONS, sigma]
        rate = eta * _setting(constants, PRIORS + kind, elapsed)
        read_cluster(state, relevances, stretch, M, sigma, ell, scalars[FINE], m, D)
        width = parameter * v / mean_v if scalars[NORMALISED] else parameter
        averages(averaging, edges[kind], values[kind], width, v, m, D, A, G, N)
        for group in range(groups):
            relevance, T_sigma = relevances[group], constants[OVERLAPS + group * M + sigma, :M]
            felt_v = relevance * stretch[group, sigma] * v
            noise = scalars[NOISY] * eta * shares[group] * felt_v
            read_group(state, group, M, sigma, ell, m, D)
            _add_learning(state, change, group, sigma, ell, T_sigma, rate * relevance, felt_v, noise, m, D, A, G, N)
            if scalars[METRIC_RATE]:
                # As the f sum to 0, this cluster's part of P is −2 times the `rank_energy`.
                growth[group] -= 4.0 * scalars[METRIC_RATE] * rate * rank_energy(felt_v, m, D, A, G) / shares[group]
    if scalars[METRIC_RATE]:
        _add_relevances(change, K, M, shares, relevances, growth)
    return _health(state, change, K, scalars)


@cache
def typed_flow(branch: int | None) -> Flow:
    """Return `flow` for a table's `branch` and contiguous arrays, without Numba's look at the types at every call."""
    vector, edges, values = float64[::1], int64[:, :, :, ::1], float64[:, :, ::1]
    return cast(Any, flow).compile((float64, vector, vector, float64[:, ::1], typeof(branch), edges, values))
