"""Stationary states of the learning dynamics, their stability, and the critical settings at which it changes."""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.counted import counted_flow
from lvqdash.solvers.online.decisions import best_decision
from lvqdash.solvers.online.stepwise import run_to
from lvqdash.theory.averages.gaussian import pdf
from lvqdash.theory.online.integrate import field
from lvqdash.theory.state import ETA, filled, summed

NEUTRAL = 1e-6
"""A mode that changes more slowly than this, relative to the fastest, counts as neutral."""
_MERGED = 1e-7


class Root(NamedTuple):
    """A state in which the flow vanishes. It is stable if its `growth` is below `NEUTRAL`."""

    state: Floats
    growth: float
    """The largest real part among the Jacobian's eigenvalues, relative to the largest magnitude."""


def scales(learner: Learner, state: Floats, shared: bool = False) -> Floats:
    """Return a typical size for each entry of a state.

    Each D has its own, as it may be tiny. If they are `shared`, they also have that of the largest Q_SS.
    """
    K, M, fine = len(learner.labels), len(learner.clusters), learner.sizes.fine
    parts = summed(state, K, M)
    square = float(np.abs(parts.lengths).max()) + 1e-6 * fine
    distances = np.abs(parts.distances) + (square if shared else _MERGED * fine)
    return filled(state, K, M, math.sqrt(square), square, distances, 1.0)


def root_near(replay: Replay, learner: Learner, state: Floats, reach: float = 1e-3) -> Root | None:
    """Return the root of the flow once all schedules have ended, or None if there is none within `reach`.

    `reach` is relative to the state's `scales`. Newton's method takes least squares, because of the neutral modes.
    """
    course = learner.course(learner.last_knot + 1, learner.last_knot)
    flow = field(learner.table(), learner.mixture, course, counted_flow(replay, learner))
    scale = scales(learner, state)
    # The D of merged prototypes stays as it is, and so do relevances that are not learned.
    K, M = len(learner.labels), len(learner.clusters)
    apart = summed(state, K, M).distances > _MERGED * learner.sizes.fine
    free = np.flatnonzero(filled(state, K, M, True, True, apart, learner.learns_relevances))
    nudges = 1e-6 * np.diag(scale)[free]
    jacobian = np.array([(flow(state + nudge) - flow(state - nudge))[free] / scale[free] for nudge in nudges]).T / 2e-6
    if not np.isfinite(jacobian).all():
        return None
    rates = np.linalg.eigvals(jacobian)
    fastest = np.abs(rates).max() + 1e-300
    inverse = np.linalg.pinv(jacobian, 1e-9)
    root = state.copy()
    for _ in range(5):
        root[free] -= inverse @ (flow(root) / scale)[free] * scale[free]
        if not np.abs((root - state) / scale).max() < reach:
            return None
    is_root = np.abs(flow(root) / scale)[free].max() <= 1e-7 * fastest
    return Root(root, float(rates.real.max() / fastest)) if is_root else None


def critical_window(learner: Learner) -> float | None:
    """Return δ_c of LFM-W with two prototypes, below which they move apart without end; or None if it has none.

    Far apart, the window is a thin slab on the best linear boundary, and each example in it adds 4η²v − ηδ to Δq² on
    average. So δ_c = 4η⟨v⟩, with the clusters weighted by their density on that boundary. Here v is a cluster's mean
    variance over all features.
    """
    is_plain = learner.ends_plain and not (learner.small_eta or learner.weight_decay or learner.learns_relevances)
    if not learner.rule.has_critical_window or len(learner.labels) > 2 or not is_plain:
        return None
    last, mixture = np.array([learner.last_knot]), learner.mixture
    priors, best = learner.priors(last), best_decision(learner)
    spreads = np.sqrt(mixture.variances_along @ best.normal**2 if best.normal.any() else mixture.v)
    z = (mixture.centres @ best.normal - best.threshold) / spreads
    weights = priors[0] * [pdf(value) for value in z] / spreads
    if weights.sum() > 0:
        mean_v = weights @ mixture.v / weights.sum()
    elif np.ptp(mixture.v) == 0:
        mean_v = mixture.v[0]
    else:
        return None
    return float(4 * learner.settings(last)[0, ETA] * mean_v)


def critical_rate(replay: Replay, learner: Learner) -> float | None:
    """Return the η of VQ above which the unspecialised state is stable, so that the clusters are never found.

    It is 0 where that state is stable at any rate, and None where it is so at none, or the rule is another.
    """
    if not learner.rule.has_critical_rate:
        return None

    def growth_at(eta: float) -> list[float]:
        start = {"asymmetry": 0, "off_plane": min(eta * learner.mixture.v.min(), 1e6)}
        symmetric = learner.as_task(Dynamics, {"eta": eta, "init": start, "alpha_max": 1})
        end = learner.last_knot + 100 * len(learner.labels) / eta
        root = root_near(replay, symmetric, run_to(replay, symmetric, end).states[-1], reach=0.1)
        replay.spend(2000)
        return [root.growth if root else np.nan]

    def growth(eta: float) -> float:
        return float(replay.once(lambda: growth_at(eta))[0])

    low, high = 1e-3, 1e3
    if not growth(low) > 0:
        return 0.0
    if not growth(high) < 0:
        return None
    return math.exp(brentq(lambda x: growth(min(math.exp(x), high)), math.log(low), math.log(high), xtol=1e-7))
