"""K prototypes in thermal equilibrium with the data, and descents from one of their states to another."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from lvqdash.kernels import Floats
from lvqdash.rules.costs import RankCost
from lvqdash.theory.averages.tables import evaluation_cost, rank_table
from lvqdash.theory.equilibrium.free_energy import System, energy_of, free_energy, offset, scales, vectors
from lvqdash.theory.equilibrium.hessian import curvature
from lvqdash.theory.equilibrium.ledger import Ledger
from lvqdash.theory.equilibrium.newton import (
    CONVERGED,
    MEMORY,
    MOST_SHIFTS,
    MOST_TRIALS,
    PAUSED,
    UNFINISHED,
    Restraints,
    settle,
)
from lvqdash.theory.equilibrium.ties import tie_cost
from lvqdash.theory.mixture import Mixture

LEAST_WEIGHT = 1e-100
"""A prototype with a smaller share of each example would stop beyond C = 1e100, and counts as running away."""
RIGID = 1e8
"""The stiffness of a restraint that holds, for a coordinate of order 1."""
_LEAST_COOLING = 1e-6
"""Where βv and βℓ² are below this, G_A/β has lost more digits than it differs by from its limit ⟨e⟩."""
_BASIN_EVALUATIONS = 12


class Descent(NamedTuple):
    ending: int
    f: float
    x: Floats
    H: Floats
    """The Hessian that it used last, which serves another descent from nearby."""


class Ensemble:
    """Its costly methods are steps of its `ledger`."""

    def __init__(self, mixture: Mixture, p: Floats, K: int, cost: RankCost, beta: float) -> None:
        self.mixture, self.p, self.K, self.cost, self.beta = mixture, p, K, cost, beta
        self.r = mixture.B.shape[1]
        self.size = offset(K, self.r)
        self.weights = cost.weights(K)
        self.can_run_away = self.weights[-1] < LEAST_WEIGHT
        table = rank_table(K, 1, cost.lam)
        self.evaluation_work = self._work_with(evaluation_cost(table))
        """Of one evaluation of f, in the units of `evaluation_cost`."""
        self.factor_work = 1 + 0.004 * self.size**2 + 1.5e-4 * self.size**3
        """Of Cholesky's factor of a Hessian."""
        expansion = self.evaluation_work + len(p) * math.comb(K, 2) * tie_cost(K, self.r)
        expansion += self.size * (0.4 + 0.006 * K * (self.r + K))
        cooled = beta * max(mixture.v.max(), mixture.ell.max() ** 2) >= _LEAST_COOLING
        self.hessian_work = 2 * self.size * self.evaluation_work if cooled else expansion
        self.system = System(
            beta * float(cooled), self.weights[0], sum(self.weights[1:2], 0.0), p, mixture.v,
            np.ascontiguousarray(mixture.centres), table.edges[0], table.values[0],
            -0.5 * float(p @ np.sum(mixture.centres**2, axis=1)), np.zeros(3, dtype=np.int64),
            np.array([self.evaluation_work, self.factor_work, expansion]),
        )  # fmt: skip
        self.ledger = Ledger(self.system)
        self.rho = np.array([offset(k + 1, self.r) - 1 for k in range(K)])
        """Where each ½ ln C_kk is in a state."""
        self.places = np.array([offset(k, self.r) + np.arange(self.r) for k in range(K)])
        """Where each position in span(B) is."""
        self.unrestrained = Restraints(np.zeros((0, self.size)), np.zeros(0), np.zeros(0), 0)

    def staying(self) -> list["Ensemble"]:
        """The ensembles of the prototypes that remain when others run away, largest first."""
        counts = (K for K in range(self.K - 1, 0, -1) if self.weights[K] < LEAST_WEIGHT)
        return [Ensemble(self.mixture, self.p, K, self.cost, self.beta) for K in counts]

    def _work_with(self, averages: float) -> float:
        return 0.3 + len(self.p) * (averages + 0.001 * self.K**2 * (self.r + self.K))

    @property
    def competition_work(self) -> float:
        """Of finding which prototypes win."""
        return 60 + self._work_with(evaluation_cost(rank_table(self.K, 1, 0.0)))

    @property
    def longest_step(self) -> float:
        """The most work between two chances to pause: a Hessian, or a search along a line."""
        line = (MOST_TRIALS + _BASIN_EVALUATIONS) * self.evaluation_work + MOST_SHIFTS * self.factor_work
        return max(self.hessian_work, line) + 2 * self.evaluation_work

    def checked(self, values: Sequence[float] | Floats) -> Floats:
        """A state from outside. The kernels do not check their indices."""
        x = np.array(values, dtype=float)
        if x.shape != (self.size,) or not np.abs(x[self.rho]).max() <= 300:
            raise ValueError("not a state of this ensemble")
        return x

    def encode(self, positions: Floats, C: Floats) -> Floats:
        self.ledger.spend(40 + 8 * self.K)
        sizes = np.sqrt(np.diag(C))
        L = np.linalg.cholesky(C / np.outer(sizes, sizes))
        return np.concatenate([[*positions[k], *L[k, :k] / L[k, k], math.log(sizes[k])] for k in range(self.K)])

    def decode(self, x: Floats) -> tuple[Floats, Floats]:
        """The positions in span(B), and C."""
        W = vectors(x, self.K, self.r)
        return W[:, : self.r], W[:, self.r :] @ W[:, self.r :].T

    def permuted(self, x: Floats, order: Sequence[int]) -> Floats:
        positions, C = self.decode(x)
        return self.encode(positions[list(order)], C[np.ix_(order, order)])

    def energies(self, alpha: float, x: Floats) -> Floats:
        """f, the energy, the training error, and then ∂f/∂x."""

        def evaluate() -> Floats:
            numbers = np.empty(3 + self.size)
            numbers[:3] = free_energy(self.system, alpha, x, numbers[3:])
            return numbers

        return self.ledger.once("f", (alpha, x), evaluate)

    def evaluate(self, alpha: float, x: Floats) -> tuple[float, Floats]:
        numbers = self.energies(alpha, x)
        return float(numbers[0]), numbers[3:]

    def spread(self, x: Floats) -> Floats:
        return scales(x, self.K, self.r)[0]

    def scaled_hessian(self, alpha: float, x: Floats) -> Floats:
        spread, H = self.spread(x), self.ledger.once("H", (alpha, x), lambda: curvature(self.system, alpha, x))
        return H.reshape(self.size, self.size) * spread * spread[:, None]

    def ceiling(self, alpha: float) -> float:
        """A ρ far above that of any prototype that still wins examples."""
        return 0.5 * math.log(400 * (self.mixture.v.max() + self.mixture.ell.max() ** 2 + self.K / alpha))

    def settle(
        self, alpha: float, x: Floats, restraints: Restraints, tolerance: float, ceiling: float, most_steps: int,
        H: Floats | None = None,
    ) -> Descent:  # fmt: skip
        """The kernel `settle`, over as many parts as it takes."""
        n, memory = self.size, MEMORY + self.K
        hessian = np.zeros(n * n) if H is None else H.ravel()
        start = np.concatenate([np.zeros(2), self.checked(x), hessian, np.zeros(memory)])

        def parts(numbers: Floats) -> tuple[Floats, Floats]:
            return numbers[2 : 2 + n], numbers[2 + n : -memory].reshape(n, n)

        def go_on(numbers: Floats) -> bool:
            self.ledger.spend(50 + 0.05 * n * n)
            limits = tolerance, ceiling, most_steps, self.ledger.left
            x, H = parts(numbers)
            numbers[:2] = settle(self.system, alpha, restraints, x, H, numbers[-memory:], *limits)
            return bool(numbers[0] != PAUSED)

        inputs = (alpha, x, *restraints, tolerance, ceiling, most_steps, H is None)
        numbers = self.ledger.once("settle", inputs, lambda: self.ledger.resumed(start, go_on))
        return Descent(UNFINISHED if math.isnan(numbers[1]) else int(numbers[0]), float(numbers[1]), *parts(numbers))

    def fall(self, alpha: float, x: Floats, most_steps: int = 150, ceiling: float | None = None) -> Descent:
        return self.settle(alpha, x, self.unrestrained, 1e-8, ceiling or self.ceiling(alpha), most_steps)

    def polish(self, alpha: float, x: Floats, most_steps: int = 150) -> Floats | None:
        """The stationary point below x; None if a prototype escapes or the steps run out."""
        descent = self.fall(alpha, x, most_steps)
        return descent.x if descent.ending == CONVERGED else None

    def descend(self, alpha: float, positions: Floats, outside: Floats) -> Floats:
        """Into the basin below prototypes given as vectors, by L-BFGS-B.

        In the prototypes' own coordinates a symmetric start stays symmetric, and so reaches a symmetric state even
        where its basin is tiny.
        """
        K, r = self.K, self.r
        start = np.column_stack([positions, outside])
        # Its first step has length 1, which must not leap the barrier to a run-away.
        unit = 0.3 * np.linalg.norm(outside, axis=1, keepdims=True)
        slope = np.empty_like(start)

        def f_and_gradient(flat: Floats) -> tuple[float, Floats]:
            scaled = flat.reshape(K, -1)
            energy = energy_of(self.system, scaled * unit, slope)[0] - self.system.baseline
            f = alpha * energy - np.linalg.slogdet(scaled[:, r:])[1]
            gradient = alpha * slope * unit
            gradient[:, r:] -= np.linalg.inv(scaled[:, r:]).T
            return f, gradient.ravel()

        def search() -> Floats:
            options = {"gtol": 1e-3, "maxfun": _BASIN_EVALUATIONS}
            found = minimize(f_and_gradient, (start / unit).ravel(), jac=True, method="L-BFGS-B", options=options)
            self.ledger.spend(250 + 70 * found.nfev)
            W = found.x.reshape(K, -1) * unit
            return self.encode(W[:, :r], W[:, r:] @ W[:, r:].T)

        return self.ledger.once("descend", (alpha, start), search)
