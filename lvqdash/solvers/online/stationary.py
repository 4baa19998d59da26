"""Stationary states of the learning dynamics, their stability, and the critical settings at which it changes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.counted import counted_flow
from lvqdash.solvers.online.decisions import best_decision
from lvqdash.solvers.online.stepwise import run_to
from lvqdash.theory.averages.gaussian import pdf
from lvqdash.theory.online.integrate import field
from lvqdash.theory.state import ETA, filled, relevances_of, summed

NEUTRAL = 1e-6
"""A mode that changes more slowly than this, relative to the fastest, counts as neutral."""
_MERGED = 1e-7
"""Two prototypes have merged if their D is below this, relative to the run's `fine` size."""
_VANISHED = 1e-12
"""A relevance below this counts as 0."""


class Root(NamedTuple):
    """A state in which the flow vanishes. It is stable if its `growth` is below `NEUTRAL`."""

    state: Floats
    eigenvalues: NDArray[np.complex128]
    """Those of the flow's Jacobian there, per unit of time."""

    @property
    def fastest(self) -> float:
        """Return the largest magnitude among the eigenvalues."""
        return float(np.abs(self.eigenvalues).max())

    @property
    def growth_rates(self) -> Floats:
        """Return the real parts of the eigenvalues, the largest first. Those of neutral modes are exactly 0."""
        rates = np.sort(self.eigenvalues.real)[::-1]
        return np.where(np.abs(rates) < NEUTRAL * self.fastest, 0.0, rates)

    @property
    def growth(self) -> float:
        """Return the largest growth rate, relative to the `fastest`."""
        return float(self.eigenvalues.real.max() / (self.fastest + 1e-300))


def scales(learner: Learner, state: Floats, shared: bool = False) -> Floats:
    """Return a typical size for each entry of a state.

    Each D has its own, as it may be tiny. If they are `shared`, they also have that of the largest Q_SS.
    """
    K, M, fine = len(learner.labels), len(learner.clusters), learner.sizes.fine
    parts = summed(state, K, M)
    square = float(np.abs(parts.lengths).max()) + 1e-6 * fine
    distances = np.abs(parts.distances) + (square if shared else _MERGED * fine)
    return filled(state, K, M, math.sqrt(square), square, distances, 1.0)


def switched_off(learner: Learner, state: Floats) -> Flags:
    """Return whether each entry of a state is the ln λ of a group whose relevance has vanished.

    Such an entry goes on falling, although λ itself is at rest.
    """
    K, M = len(learner.labels), len(learner.clusters)
    vanished = relevances_of(state, K, M, learner.mixture.shares) < _VANISHED
    return filled(state, K, M, False, False, False, vanished[:, None]).astype(bool)


def _moving_entries(learner: Learner, state: Floats) -> Ints:
    """Return the entries that can move.

    The D of merged prototypes stays as it is, and so do relevances that are not learned or have vanished.
    """
    K, M = len(learner.labels), len(learner.clusters)
    can_move = filled(state, K, M, True, True, ~_merged(learner, state), learner.learns_relevances).astype(bool)
    return np.flatnonzero(can_move & ~switched_off(learner, state))


def _merged(learner: Learner, state: Floats) -> Flags:
    """Return whether each pair of prototypes has merged."""
    return summed(state, len(learner.labels), len(learner.clusters)).distances <= _MERGED * learner.sizes.fine


def _jacobian(flow: Callable[[Floats], Floats], state: Floats, entries: Ints, steps: Floats) -> Floats:
    """Return the Jacobian of some entries by central differences, with each entry measured in units of its step."""
    columns = [(flow(state + nudge) - flow(state - nudge))[entries] for nudge in np.diag(steps)[entries]]
    return np.array(columns).T / (2 * steps[entries, None])


def _jacobian_when_parted(flow: Callable[[Floats], Floats], learner: Learner, root: Floats) -> Floats:
    """Return the Jacobian at a root with merged prototypes, which includes the modes in which they part.

    A difference must not make D negative, so each prototype first moves a little in a new direction of its own.
    """
    K, M = len(learner.labels), len(learner.clusters)
    shift = 1e-6 * np.abs(summed(root, K, M).lengths).max() + _MERGED * learner.sizes.fine
    parted = root + filled(root, K, M, 0.0, shift, 2 * shift, 0.0)
    return _jacobian(flow, parted, _moving_entries(learner, parted), 1e-7 * scales(learner, parted, shared=True))


def root_near(replay: Replay, learner: Learner, state: Floats, reach: float = 1e-3) -> Root | None:
    """Return the root of the flow once all schedules have ended, or None if there is none within `reach`.

    `reach` is relative to the state's `scales`. Newton's method takes least squares, because of the neutral modes.
    """
    course = learner.course(learner.last_knot + 1, learner.last_knot)
    flow = field(learner.table(), learner.mixture, course, counted_flow(replay, learner))
    scale, free = scales(learner, state), _moving_entries(learner, state)
    jacobian = _jacobian(flow, state, free, 1e-6 * scale)
    if not np.isfinite(jacobian).all():
        return None
    inverse = np.linalg.pinv(jacobian, 1e-9)
    root = state.copy()
    for _ in range(5):
        root[free] -= inverse @ (flow(root) / scale)[free] * scale[free]
        if not np.abs((root - state) / scale).max() < reach:
            return None
    if _merged(learner, root).any():
        jacobian = _jacobian_when_parted(flow, learner, root)
    elif np.abs((root - state) / scale).max() > 1e-7:
        jacobian = _jacobian(flow, root, free, 1e-6 * scale)
    eigenvalues, change = np.linalg.eigvals(jacobian), flow(root)
    # At λ = 0, the rate d ln λ/dα is itself an eigenvalue of the equations for λ.
    fading = change[switched_off(learner, root)]
    if not np.abs(change / scale)[free].max() <= 1e-7 * np.abs(eigenvalues).max() or (fading > 0).any():
        return None
    if learner.learns_relevances:
        # Scaling all relevances alike changes nothing. That gives an eigenvalue 0 which belongs to no motion.
        eigenvalues = np.delete(eigenvalues, np.abs(eigenvalues).argmin())
    return Root(root, np.concatenate([eigenvalues, fading], dtype=np.complex128))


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
