"""The differential equations of the prototypes and the matrix, and the errors of a state."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Flags, Floats
from lvqdash.theory.averages.moments import averages
from lvqdash.theory.averages.tables import RuleTable, rank_table
from lvqdash.theory.matrix.state import State
from lvqdash.theory.state import LEAST_D

_FLATTEST = 1e-12
"""The projections' least variance in any direction, as a share of their largest. The averages need some."""


@dataclass(frozen=True, eq=False)
class Gaussians:
    """The clusters from which the examples come."""

    priors: Floats
    """Their shares p of the examples, with the shape [cluster]."""
    means: Floats
    """Their means μ, with the shape [cluster, coordinate]."""
    covariances: Floats
    """Their covariances V, with the shape [cluster, coordinate, coordinate]. They may be singular."""

    @cached_property
    def variance(self) -> float:
        """Return the mean variance of a coordinate within the clusters, which is the unit of small lengths."""
        return max(float(self.priors @ np.einsum("mii->m", self.covariances)) / self.means.shape[1], 1e-12)

    @cached_property
    def mean_square(self) -> float:
        """Return ⟨ξ²⟩."""
        return self.variance * self.means.shape[1] + float(self.priors @ np.sum(self.means**2, axis=1))


class _Seen(NamedTuple):
    """A state as each cluster's examples see it."""

    metric: Floats
    """Λ."""
    blocks: Floats
    """Each C_ST as a row, with the shape [K², N²]."""
    V_metric: Floats
    """VΛ, with the shape [cluster, coordinate, coordinate]."""
    felt: Floats
    """Ṽ = ΛVΛ, with the shape [cluster, N²]."""
    m: Floats
    """The means of the distances less their common part, with the shape [cluster, prototype]."""
    D: Floats
    """The variances of (d_S − d_T)/2, with the shape [cluster, prototype, prototype]."""


def _seen(clusters: Gaussians, state: State) -> _Seen:
    """Return the moments of the distances, with the products on the way to them.

    With u_S = Λ w_S, the means are w_S·u_S + tr(Λ C_SS) − 2 u_S·μ, and the projections h_S = ξᵀ Λ w_S have the
    covariance u_Sᵀ V u_T + tr(Ṽ C_ST).
    """
    (K, N), metric = state.w.shape, state.metric
    blocks = state.C.reshape(K, N, K, N).transpose(0, 2, 1, 3).reshape(K * K, N * N)
    V_metric = clusters.covariances @ metric
    felt = (metric @ V_metric).reshape(-1, N * N)
    u = state.w @ metric
    m = np.sum(state.w * u, axis=1) + blocks[:: K + 1] @ metric.ravel() - 2 * clusters.means @ u.T
    apart = u - u[0]  # Only differences count, and these keep their digits.
    covariance = apart @ clusters.covariances @ apart.T + (felt @ blocks.T).reshape(-1, K, K)
    return _Seen(metric, blocks, V_metric, felt, m, _distances(covariance, LEAST_D * clusters.variance**2))


def _distances(covariance: Floats, least: float) -> Floats:
    """Return the variances of h_S − h_T from the covariances of h, both as [cluster, prototype, prototype].

    A solver's step can leave a covariance a little indefinite, and prototypes can coincide. So each variance along a
    principal axis counts as at least `least`.
    """
    sizes, axes = np.linalg.eigh(np.where(np.isfinite(covariance), covariance, 0.0))
    sizes = np.maximum(sizes, least + _FLATTEST * np.abs(sizes[:, -1:]))
    return np.einsum("mstk,mk->mst", (axes[:, :, None] - axes[:, None]) ** 2, sizes, order="C")


def _averages(table: RuleTable, parameter: float, seen: _Seen) -> tuple[Floats, Floats, Floats]:
    """Return the rule's A as [cluster, prototype], and its G and N as [cluster, prototype, prototype]."""
    A, G, N = np.empty(seen.m.shape), np.empty(seen.D.shape), np.empty(seen.D.shape)
    for sigma, (edges, values) in enumerate(zip(table.edges, table.values, strict=True)):
        averages(
            table.branch, edges, values, parameter, 1.0, seen.m[sigma], seen.D[sigma], A[sigma], G[sigma], N[sigma]
        )
    return A, G, N


def cluster_errors(clusters: Gaussians, right: Flags, state: State) -> Floats:
    """Return the error among each cluster's examples. `right` [cluster, prototype] says which labels agree."""
    M, K = right.shape
    wins = _averages(rank_table(K, M, 0.0), math.inf, _seen(clusters, state))[0].clip(0, 1)
    return np.sum(wins * ~right, axis=1) / wins.sum(axis=1)


def flow(
    clusters: Gaussians, table: RuleTable, state: State, eta: float, parameter: float, metric_rate: float, decay: float
) -> State:
    """Return d(state)/dα under a rule whose f sum to 0, for the rates η and ρ and the weight decay γ.

    With Σ = Σ_σ p_σ, the rule's averages A, G and N in the cluster σ, and F_S = A_S μ + VΛ Σ_U G_SU w_U:

    dw_S = ηΛ Σ (F_S − A_S w_S) − γ w_S
    dC = J C + C Jᵀ + B, with the blocks J_SU = η Σ (G_SU Ṽ − δ_SU A_S Λ) − γ δ_SU and B_ST = (η²/N) Σ N_ST Ṽ
    dΩ = ρη (Ω P − Ω tr(ΛP)/N), with P = Σ [X + Xᵀ − Σ_S A_S (w_S w_Sᵀ + C_SS)]
    X = Σ_S F_S w_Sᵀ + VΛ Σ_SU G_SU C_US
    """
    (K, N), (w, omega, C), seen = state.w.shape, state, _seen(clusters, state)
    A, G, squares = _averages(table, parameter, seen)
    p = clusters.priors[:, None, None]
    A, G, squares = p[:, 0] * A, p * G, p * squares
    mean_A = A.sum(axis=0)
    F = A.T @ clusters.means + np.sum(G @ (w - w[0]) @ seen.V_metric.transpose(0, 2, 1), axis=0)
    dw = eta * (F - mean_A[:, None] * w) @ seen.metric - decay * w

    def in_blocks(weights: Floats) -> Floats:
        """Return Σ_σ weights_σST Ṽ_σ with the shape [S, coordinate, T, coordinate]."""
        return (weights.reshape(-1, K * K).T @ seen.felt).reshape(K, K, N, N).transpose(0, 2, 1, 3)

    J = in_blocks(eta * G)
    for S in range(K):
        J[S, :, S] -= eta * mean_A[S] * seen.metric
    J = J.reshape(K * N, K * N)
    J.flat[:: K * N + 1] -= decay
    half = J @ C
    half.reshape(K, N, K, N)[:] += in_blocks(eta**2 / (2 * N) * squares)

    mixed = (G.transpose(0, 2, 1).reshape(-1, K * K) @ seen.blocks).reshape(-1, N, N)
    X = F.T @ w + np.sum(seen.V_metric @ mixed, axis=0)
    P = X + X.T - (w.T * mean_A) @ w - (mean_A @ seen.blocks[:: K + 1]).reshape(N, N)
    d_omega = metric_rate * eta * (omega @ P - omega * (np.vdot(seen.metric, P) / N))
    return State(dw, d_omega, half + half.T)
