"""Stationary states of the learning dynamics, their stability, and the critical settings at which it changes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.learner import Learner
from lvqdash.theory.averages.gaussian import pdf
from lvqdash.theory.linear import best_linear
from lvqdash.theory.online.integrate import field, integrate
from lvqdash.theory.state import ETA, pack

NEUTRAL = 1e-6
"""A mode that changes more slowly than this, relative to the fastest, counts as neutral."""
_MERGED = 1e-7


class Root(NamedTuple):
    state: Floats
    growth: float
    """The largest real part among the Jacobian's eigenvalues, relative to the largest magnitude."""


def final_field(learner: Learner) -> Callable[[Floats], Floats]:
    """The flow once all schedules have ended."""
    last = max(learner.knots, default=0.0)
    return field(learner.table, learner.mixture, learner.course(last + 1, last))


def root_near(learner: Learner, state: Floats, reach: float = 1e-3) -> Root | None:
    """Newton's method, by least squares, since the neutral modes make the Jacobian singular."""
    flow, K, M = final_field(learner), len(learner.labels), len(learner.clusters)
    # Each D is its own scale, as it may be tiny; that of merged prototypes stays as it is.
    scale = np.concatenate(
        [np.full(K * M + K, np.abs(state[: K * M + K]).max() + 1e-6), np.abs(state[K * M + K :]) + _MERGED]
    )
    free = np.flatnonzero((np.arange(len(state)) < K * M + K) | (state > _MERGED))
    nudges = 1e-6 * np.diag(scale)[free]
    jacobian = np.array([(flow(state + nudge) - flow(state - nudge))[free] / scale[free] for nudge in nudges]).T / 2e-6
    if not np.isfinite(jacobian).all():
        return None
    rates = np.linalg.eigvals(jacobian)
    fastest, inverse, root = np.abs(rates).max() + 1e-300, np.linalg.pinv(jacobian, 1e-9), state.copy()
    for _ in range(5):
        root[free] -= inverse @ (flow(root) / scale)[free] * scale[free]
        if not np.abs((root - state) / scale).max() < reach:
            return None
    return (
        Root(root, float(rates.real.max() / fastest))
        if np.abs(flow(root) / scale)[free].max() <= 1e-7 * fastest
        else None
    )


def critical_window(learner: Learner) -> float | None:
    """δ_c of LFM-W with two prototypes: below it they move apart without end.

    Far apart, the window is a thin slab on the best linear boundary, and each example in it adds 4η²v − ηδ to Δq² on
    average. So δ_c = 4η⟨v⟩, with the clusters weighted by their density on that boundary.
    """
    if (
        not learner.rule.has_critical_window
        or len(learner.labels) > 2
        or learner.small_eta
        or learner.drift
        or learner.weight_decay
    ):
        return None
    last, mixture = np.array([max(learner.knots, default=0.0)]), learner.mixture
    priors, first_class = (
        learner.priors(last),
        np.array([label == learner.classes[0] for label in learner.cluster_labels]),
    )
    (best,) = best_linear(mixture, first_class, priors)
    z = (mixture.centres @ best.normal - best.threshold) / np.sqrt(mixture.v)
    weights = priors[0] * [pdf(value) for value in z] / np.sqrt(mixture.v)
    mean_v = (
        weights @ mixture.v / weights.sum() if weights.sum() > 0 else mixture.v[0] if np.ptp(mixture.v) == 0 else None
    )
    return mean_v and float(4 * learner.settings(last)[0, ETA] * mean_v)


def critical_rate(replay: Replay, learner: Learner) -> float | None:
    """The η of VQ above which the unspecialised state is stable, so that the clusters are never found.

    It is 0 where that state is stable at any rate, and None where it is so at none.
    """
    if not learner.rule.has_critical_rate:
        return None

    def growth_at(eta: float) -> list[float]:
        symmetric = learner.as_task(Dynamics, {"eta": eta, "init": {"asymmetry": 0, "off_plane": eta}, "alpha_max": 1})
        end = max(learner.knots, default=0.0) + 100 * len(learner.labels) / eta
        start = pack(*symmetric.start)
        run = integrate(
            symmetric.table, symmetric.mixture, symmetric.course(end), start, symmetric.roles, np.atleast_1d
        )
        replay.spend(2000 + (run.evaluations + 60) * learner.flow_cost)
        root = root_near(symmetric, run.states[-1], reach=0.1)
        return [root.growth if root else np.nan]

    def growth(eta: float) -> float:
        return float(replay.once(lambda: growth_at(eta))[0])

    low, high = 1e-3, 1e3
    if not growth(low) > 0:
        return 0.0
    return (
        math.exp(brentq(lambda x: growth(min(math.exp(x), high)), math.log(low), math.log(high), xtol=1e-7))
        if growth(high) < 0
        else None
    )
