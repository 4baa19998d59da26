"""The quantities that follow from the states of a run. `states` always has the shape [state, entry]."""

from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Flags, Floats, Ints, kernel
from lvqdash.theory.averages.moments import averages, rank_energy
from lvqdash.theory.averages.stairs import add_gap_density
from lvqdash.theory.averages.tables import RuleTable, rank_table
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.state import LEAST_D, read_cluster, read_relevances, relevances_of, unpack


@kernel
def _measure(
    averaging: int | None, edges: Ints, values: Floats, parameters: Floats, v: Floats, ell: Floats, shares: Floats,
    stretch: Floats, states: Floats,
) -> tuple[Floats, Floats, Floats]:  # fmt: skip
    """Return ⟨f_S⟩ as [state, cluster, prototype], and the rank energy and the cost as [state, cluster]."""
    M, _, K = values.shape
    mean_f, energy, cost = np.empty((len(states), M, K)), np.empty((len(states), M)), np.empty((len(states), M))
    m, G, N, D, relevances = np.empty(K), np.empty((K, K)), np.empty((K, K)), np.empty((K, K)), np.empty(len(shares))
    unit = v[0]
    for sigma in range(M):
        unit = min(unit, v[sigma])
    for t in range(len(states)):
        state = states[t]
        read_relevances(state, K, M, shares, relevances)
        for sigma in range(M):
            read_cluster(state, relevances, stretch, M, sigma, ell[sigma], unit, m, D)
            A = mean_f[t, sigma]
            cost[t, sigma] = averages(
                averaging, edges[sigma], values[sigma], parameters[t, sigma], v[sigma], m, D, A, G, N
            )
            energy[t, sigma] = rank_energy(v[sigma], m, D, A, G)
    return mean_f, energy, cost


def _for_kernel(mixture: Mixture, states: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """Return the arguments `v`, `ell`, `shares`, `stretch` and `states` of this module's kernels."""
    return mixture.v, mixture.ell, mixture.shares, mixture.stretch, np.ascontiguousarray(states)


def competition(mixture: Mixture, K: int, states: Floats) -> tuple[Floats, Floats]:
    """Return how often each prototype is nearest, as [state, cluster, prototype], and the quantisation error.

    That error is given for each cluster apart, with the shape [state, cluster].
    """
    M = len(mixture.v)
    table, no_window = rank_table(K, M, 0.0), np.full((len(states), M), np.inf)
    wins, energy, _ = _measure(table.branch, table.edges, table.values, no_window, *_for_kernel(mixture, states))
    # Rounding can carry the sum a hair past 1.
    return wins / wins.sum(axis=2, keepdims=True), energy


def differences(mixture: Mixture, K: int, states: Floats) -> tuple[Floats, Floats]:
    """Return the mean and the standard deviation of d_S − d_T, both with the shape [state, S, T, cluster].

    Coinciding prototypes count as a hair apart, as they do for the error.
    """
    M = len(mixture.v)
    R, Q, D = unpack(states, K, M)
    relevances = relevances_of(states, K, M, mixture.shares)
    m = np.einsum("tg,tgkm->tkm", relevances, np.diagonal(Q, axis1=2, axis2=3)[..., None] - 2 * mixture.ell * R)
    apart = np.hypot(np.einsum("tg,tgkl,gm->tklm", relevances**2, D, mixture.stretch), LEAST_D * mixture.v.min())
    return m[:, :, None] - m[:, None], 2 * np.sqrt(apart * mixture.v)


class Errors(NamedTuple):
    """The errors of some states. Each array has the state as its first axis."""

    error: Floats
    """The probability that the nearest prototype has the wrong label."""
    quantisation_error: Floats
    """The mean ⟨min_S d_S − ξ²⟩/2."""
    cluster_error: Floats
    """The error among the examples of each cluster, with the shape [state, cluster]."""
    win_share: Floats
    """The share of the examples to which each prototype is nearest, with the shape [state, prototype]."""

    @classmethod
    def of_columns(cls, columns: Floats, M: int) -> "Errors":
        """Return the errors for M clusters that `np.column_stack` has put side by side."""
        return cls(columns[:, 0], columns[:, 1], columns[:, 2 : 2 + M], columns[:, 2 + M :])


def errors(mixture: Mixture, right: Flags, priors: Floats, states: Floats) -> Errors:
    """Return the errors. `right` [cluster, prototype] says which labels agree, and `priors` is [state, cluster]."""
    wins, energy = competition(mixture, right.shape[1], states)
    by_cluster = np.minimum((wins * ~right).sum(axis=2), 1.0)
    error = np.minimum((priors * by_cluster).sum(axis=1), 1.0)
    return Errors(error, (priors * energy).sum(axis=1), by_cluster, (priors[:, None] @ wins)[:, 0])


def soft_cost(table: RuleTable, mixture: Mixture, parameters: Floats, states: Floats) -> Floats:
    """Return the cost per example of GLVQ or RSLVQ as [state, cluster], given the rule's parameter in that shape."""
    parameters = np.ascontiguousarray(parameters)
    return _measure(table.branch, table.edges, table.values, parameters, *_for_kernel(mixture, states))[2]


@kernel
def _gap_density(
    edges: Ints, priors: Floats, gaps: Floats, v: Floats, ell: Floats, shares: Floats, stretch: Floats, states: Floats
) -> Floats:
    """Return Σ_σ p_σ times the blurred density of d_J − d_W in cluster σ, as [state, gap]."""
    M, K = len(v), edges.shape[2] + 1
    density, m, D, relevances = np.zeros((len(states), len(gaps))), np.empty(K), np.empty((K, K)), np.empty(len(shares))
    for t in range(len(states)):
        read_relevances(states[t], K, M, shares, relevances)
        for sigma in range(M):
            read_cluster(states[t], relevances, stretch, M, sigma, ell[sigma], v[0], m, D)
            blur = 0.5 * (gaps[1] - gaps[0])
            add_gap_density(edges[sigma], priors[t, sigma], v[sigma], m, D, gaps, blur, density[t])
    return density


def gap_density(table: RuleTable, mixture: Mixture, priors: Floats, states: Floats, gaps: Floats) -> Floats:
    """Return the density of d_J − d_W at evenly spaced `gaps`, with the shape [state, gap].

    It is blurred by half their spacing, so that no peak falls between two of them.
    """
    return _gap_density(table.edges, priors, gaps, *_for_kernel(mixture, states))
