"""The free energy against the squared length of the last prototype, minimised over all else."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.optimize import minimize

from lvqdash.jobs.journal import Journal
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.job import EnsembleJob
from lvqdash.solvers.equilibrium.starts import start_vectors
from lvqdash.theory.equilibrium.effort import PROFILE_EVALUATIONS, PROFILE_POINTS
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import Configuration

_MOST_WELLS = 12


class _TooSlow(Exception):
    """A search has used up its evaluations. A paused search is replayed from its start, so it needs that limit."""


def least_f(ensemble: Ensemble, alpha: float, length: float, x: Floats) -> float:
    """Return the least f with Q_KK = `length` that SLSQP finds from the state x, or ∞ if it fails.

    No other Q_kk may be larger, or that prototype would run away instead.
    """
    K, places = ensemble.K, ensemble.places
    positions, C = ensemble.decode(x)
    inside = np.sum(positions**2, axis=1)
    wanted = np.append(np.minimum(inside + np.diag(C), 0.98 * length)[:-1], length)
    shrink = np.sqrt(np.minimum(1, wanted / (inside + np.diag(C))))
    stretch = np.sqrt((wanted - shrink**2 * inside) / np.diag(C))
    start = ensemble.encode(shrink[:, None] * positions, C * np.outer(stretch, stretch))
    spread = ensemble.spread(start)
    calls = count()

    def f_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        if next(calls) == PROFILE_EVALUATIONS:
            raise _TooSlow
        ensemble.charge("slsqp evaluation")
        f, gradient = ensemble.evaluate(alpha, start + scaled * spread)
        return f, gradient * spread

    def lengths(scaled: Floats) -> Floats:
        x = start + scaled * spread
        return np.sum(x[places] ** 2, axis=1) + np.exp(2 * x[ensemble.rho])

    def slopes(scaled: Floats) -> Floats:
        x, rows = start + scaled * spread, np.zeros((K, len(start)))
        rows[np.arange(K)[:, None], places] = 2 * x[places]
        rows[np.arange(K), ensemble.rho] = 2 * np.exp(2 * x[ensemble.rho])
        return -rows * spread / lengths(scaled)[:, None]

    constraints = [
        {"type": kind, "fun": lambda y, k=k: np.log(length / lengths(y)[k]), "jac": lambda y, k=k: slopes(y)[k]}
        for kind, k in (("eq", slice(-1, None)), ("ineq", slice(-1)))
    ]
    try:
        found = minimize(
            f_and_gradient, np.zeros(len(start)), jac=True, method="SLSQP", constraints=constraints,
            bounds=[(-30, 30)] * len(start), options={"ftol": 1e-9, "maxiter": 100},
        )  # fmt: skip
    except _TooSlow:
        return math.inf
    return float(found.fun) if found.success else math.inf


class Heights(Journal):
    """The progress of `ProfileCurve`."""

    f: Annotated[list[float | None], Field(max_length=1000)] = []
    """The least f at each of the lengths so far, or None where no search has succeeded."""


class ProfileCurve(EnsembleJob[Heights]):
    """The job that finds the least f at each of its squared `lengths`, which include those of the given minima."""

    label = "Computing the profile"
    progress_type = Heights

    def __init__(self, ensemble: Ensemble, alpha: float, minima: Sequence[Configuration]) -> None:
        super().__init__(ensemble, "profile", alpha, [state.f for state in minima])
        self.alpha, K = alpha, ensemble.K
        self.starts = [ensemble.permuted(state.x, np.argsort(np.diag(state.Q)).tolist()) for state in minima[:4]]
        for chosen in ((0,) * K, tuple(1 + k % len(ensemble.p) for k in range(K))):
            self.starts.append(ensemble.from_vectors(start_vectors(ensemble, alpha, chosen)))
        mean = ensemble.p @ ensemble.mixture.centres
        typical = float(mean @ mean + ensemble.p @ ensemble.mixture.v / 2 + 1 / alpha)
        resting = 1 / max(alpha * ensemble.weights[-1], 1e-300)
        furthest = max(30 * typical, 6 * resting if resting < 1e6 * typical else 300 * typical)
        wells = np.array([np.diag(state.Q).max() for state in minima[:_MOST_WELLS]])
        self.lengths = np.union1d(np.geomspace(0.5 * typical, furthest, PROFILE_POINTS), wells[wells < furthest])

    def move(self, progress: Heights) -> None:
        least = partial(least_f, self.ensemble, self.alpha, self.lengths[len(progress.f)])
        f = min(self.ensemble.recall("slsqp search", (x,), partial(least, x))[0] for x in self.starts)
        progress.f.append(float(f) if math.isfinite(f) else None)
        progress.share = len(progress.f) / len(self.lengths)
