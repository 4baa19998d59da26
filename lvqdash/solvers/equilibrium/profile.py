"""The free energy against the squared length of the last prototype, minimised over all else."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from lvqdash.jobs.job import PiecewiseJob
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.minima import describe, start_vectors
from lvqdash.theory.equilibrium.ensemble import Ensemble, State
from lvqdash.theory.equilibrium.free_energy import offset

_POINTS = 48


def least_f(ensemble: Ensemble, alpha: float, length: float, x: Floats) -> float:
    """From the state x, with Q_KK = `length`. No other Q_kk may be larger, or that prototype would run away instead."""
    K, r = ensemble.K, ensemble.r
    positions, C = ensemble.decode(x)
    inside = np.sum(positions**2, axis=1)
    wanted = np.append(np.minimum(inside + np.diag(C), 0.98 * length)[:-1], length)
    shrink = np.sqrt(np.minimum(1, wanted / (inside + np.diag(C))))
    stretch = np.sqrt((wanted - shrink**2 * inside) / np.diag(C))
    start = ensemble.encode(shrink[:, None] * positions, C * np.outer(stretch, stretch))
    spread, places = ensemble.spread(start), np.array([offset(k, r) + np.arange(r) for k in range(K)])

    def f_and_gradient(scaled: Floats) -> tuple[float, Floats]:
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
    found = minimize(
        f_and_gradient, np.zeros(len(start)), jac=True, method="SLSQP", constraints=constraints,
        bounds=[(-30, 30)] * len(start), options={"ftol": 1e-9, "maxiter": 100},
    )  # fmt: skip
    return float(found.fun) if found.success else math.inf


class ProfileCurve(PiecewiseJob):
    """A piece is the least f at one of `lengths`."""

    label = "Computing the profile"

    def __init__(self, ensemble: Ensemble, alpha: float, minima: Sequence[State] = ()) -> None:
        self.ensemble, self.alpha, K = ensemble, alpha, ensemble.K
        self.starts = [ensemble.permuted(state.x, np.argsort(np.diag(state.Q)).tolist()) for state in minima[:4]]
        for chosen in ((0,) * K, tuple(1 + k % len(ensemble.p) for k in range(K))):
            positions, outside = start_vectors(ensemble, alpha, chosen)
            self.starts.append(ensemble.encode(positions, outside @ outside.T))
        mean = ensemble.p @ ensemble.mixture.centres
        typical = float(mean @ mean + ensemble.p @ ensemble.mixture.v / 2 + 1 / alpha)
        resting = 1 / max(alpha * ensemble.weights[-1], 1e-300)
        furthest = max(30 * typical, 6 * resting if resting < 1e6 * typical else 300 * typical)
        wells = [length for state in minima if (length := float(np.diag(state.Q).max())) < furthest]
        self.lengths = np.union1d(np.geomspace(0.5 * typical, furthest, _POINTS), wells)
        self.count = len(self.lengths)
        self.question = ["profile", describe(ensemble), alpha, np.array(self.starts).tolist()]

    def piece(self, index: int) -> tuple[list[float | None], float]:
        before = self.ensemble.work
        f = min(least_f(self.ensemble, self.alpha, self.lengths[index], x) for x in self.starts)
        return [f if math.isfinite(f) else None], self.ensemble.work - before + 1500 * len(self.starts)
