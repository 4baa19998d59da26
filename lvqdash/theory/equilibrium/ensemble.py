"""K prototypes in thermal equilibrium with the data: states, their properties, and descents from one to another."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.optimize import minimize

from lvqdash.kernels import Floats
from lvqdash.rules.costs import RankCost
from lvqdash.theory import observables
from lvqdash.theory.averages.tables import evaluation_cost, rank_table
from lvqdash.theory.equilibrium.free_energy import System, curvature, energy_of, free_energy, offset, scales, vectors
from lvqdash.theory.equilibrium.newton import CONVERGED, ESCAPED, Restraints, settle
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.state import pack, pairs

LEAST_WEIGHT = 1e-100
"""A prototype with a smaller share of each example would stop beyond C = 1e100, and counts as running away."""
FLAT = 1e-9
"""The error of a scaled curvature."""


class Ensemble:
    def __init__(self, mixture: Mixture, p: Floats, K: int, cost: RankCost, beta: float) -> None:
        self.mixture, self.p, self.K, self.cost, self.beta = mixture, p, K, cost, beta
        self.r = mixture.B.shape[1]
        self.size = offset(K, self.r)
        self.weights = cost.weights(K)
        table = rank_table(K, 1, cost.lam)
        self.system = System(
            beta, self.weights[0], sum(self.weights[1:2], 0.0), p, mixture.v, np.ascontiguousarray(mixture.centres),
            table.edges[0], table.values[0], np.zeros(1, dtype=np.int64),
        )  # fmt: skip
        self.evaluation_work = evaluation_cost(table) * len(p)
        """Of one evaluation of f, in the units of `evaluation_cost`."""
        self.rho = np.array([offset(k + 1, self.r) - 1 for k in range(K)])
        """Where each ½ ln C_kk is in a state."""
        self.unrestrained = Restraints(np.zeros((0, self.size)), np.zeros(0), np.zeros(0), 0)

    def with_count(self, K: int) -> "Ensemble":
        return Ensemble(self.mixture, self.p, K, self.cost, self.beta)

    @property
    def work(self) -> float:
        return self.evaluation_work * int(self.system.evaluations[0])

    def checked(self, values: Sequence[float]) -> Floats:
        """A state from outside. The kernels do not check their indices."""
        x = np.array(values, dtype=float)
        if x.shape != (self.size,) or np.abs(x[self.rho]).max() > 300:
            raise ValueError("not a state of this ensemble")
        return x

    def encode(self, positions: Floats, C: Floats) -> Floats:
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

    def evaluate(self, alpha: float, x: Floats) -> tuple[float, Floats]:
        gradient = np.empty(self.size)
        return free_energy(self.system, alpha, x, gradient)[0], gradient

    def spread(self, x: Floats) -> Floats:
        return scales(x, self.K, self.r)[0]

    def scaled_hessian(self, alpha: float, x: Floats) -> Floats:
        spread = self.spread(x)
        return curvature(self.system, alpha, x) * spread * spread[:, None]

    def ceiling(self, alpha: float) -> float:
        """A ρ far above that of any prototype that still wins examples."""
        return 0.5 * math.log(400 * (self.mixture.v.max() + self.mixture.ell.max() ** 2 + self.K / alpha))

    def polish(self, alpha: float, x: Floats, most_steps: int = 150, ceiling: float | None = None) -> Floats | None:
        """The stationary point below x; None if a prototype escapes or the steps run out."""
        x, H = x.copy(), np.zeros((self.size, self.size))
        ending, _ = settle(
            self.system, alpha, self.unrestrained, x, H, 1e-8, ceiling or self.ceiling(alpha), most_steps
        )
        return x if ending == CONVERGED else None

    def relax(self, alpha: float, x: Floats, restraints: Restraints, tolerance: float = 1e-4) -> tuple[float, Floats]:
        """The least f under restraints, and where."""
        x, H = x.copy(), np.zeros((self.size, self.size))
        ending, f = settle(self.system, alpha, restraints, x, H, tolerance, self.ceiling(alpha), 60)
        return -math.inf if ending == ESCAPED else f, x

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
            f = alpha * energy_of(self.system, scaled * unit, slope)[0] - np.linalg.slogdet(scaled[:, r:])[1]
            gradient = alpha * slope * unit
            gradient[:, r:] -= np.linalg.inv(scaled[:, r:]).T
            return f, gradient.ravel()

        found = minimize(
            f_and_gradient, (start / unit).ravel(), jac=True, method="L-BFGS-B", options={"gtol": 1e-3, "maxfun": 12}
        )
        W = found.x.reshape(K, -1) * unit
        return self.encode(W[:, :r], W[:, r:] @ W[:, r:].T)


class State:
    """A state at one α̃, with what can be measured of it."""

    def __init__(self, ensemble: Ensemble, alpha: float, x: Floats) -> None:
        self.ensemble, self.alpha, self.x = ensemble, alpha, x
        self.gradient = np.empty(len(x))
        self.f, self.energy, self.e_train = free_energy(ensemble.system, alpha, x, self.gradient)
        self.entropy = alpha * self.energy - self.f
        self.positions, self.C = ensemble.decode(x)

    @cached_property
    def R(self) -> Floats:
        return self.positions @ self.ensemble.mixture.B.T

    @cached_property
    def Q(self) -> Floats:
        return self.positions @ self.positions.T + self.C

    @cached_property
    def hessian(self) -> Floats:
        return self.ensemble.scaled_hessian(self.alpha, self.x)

    @cached_property
    def modes(self) -> tuple[Floats, Floats]:
        """The scaled curvatures, least first, and their directions as rows, in units of the spread."""
        curvatures, directions = np.linalg.eigh(self.hessian)
        return curvatures, directions.T

    @property
    def is_minimum(self) -> bool:
        return bool(self.modes[0][0] > -FLAT)

    @cached_property
    def signature(self) -> Floats:
        """The same for states that differ only by the order of the prototypes or by a swap of equal clusters."""
        S, T = pairs(len(self.Q))
        lengths = np.diag(self.Q)
        gaps = lengths[S] + lengths[T] - 2 * self.Q[S, T]
        return np.array([math.asinh(self.f), *np.log(np.sort(lengths)), *np.log(np.sort(gaps))])

    def resembles(self, other: "State", tolerance: float = 2e-5) -> bool:
        return bool(np.abs(self.signature - other.signature).max() < tolerance)

    @cached_property
    def _competition(self) -> tuple[Floats, Floats]:
        return observables.competition(self.ensemble.mixture, len(self.Q), pack(self.R, self.Q)[None])

    @property
    def wins(self) -> Floats:
        """[cluster, prototype]: how often the prototype is nearest to an example of the cluster."""
        return self._competition[0][0]

    @property
    def quantisation_error(self) -> float:
        return float(self.ensemble.p @ self._competition[1][0])

    @cached_property
    def e_test(self) -> float:
        """⟨e⟩, on examples that were not trained on."""
        system = self.ensemble.system
        return (
            free_energy(system._replace(beta=0.0), self.alpha, self.x, np.empty(len(self.x)))[1]
            if system.beta
            else self.energy
        )

    @property
    def specialisation(self) -> float:
        """Δ: the largest |R_Sσ − R_Tσ|."""
        return float(np.ptp(self.R, axis=0).max())

    @property
    def far(self) -> list[int]:
        """The prototypes that lie far outside span(B), and are hardly ever nearest."""
        sizes = np.diag(self.C)
        return np.flatnonzero((sizes > 4 * sizes.min()) & (self.ensemble.p @ self.wins < 0.02)).tolist()
