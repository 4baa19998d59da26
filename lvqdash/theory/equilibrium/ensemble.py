"""K prototypes in thermal equilibrium with the data, and descents from one of their states to another.

A state is a vector x, whose entries `free_energy.py` explains. C is the matrix of the overlaps of the prototypes' parts
outside span(B), and ρ is ½ ln C_kk. A prototype *runs away* when f falls without end as its ρ grows.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from lvqdash.jobs.journal import Journal, Replay
from lvqdash.kernels import Floats
from lvqdash.rules.costs import RankCost
from lvqdash.theory.averages.tables import rank_table
from lvqdash.theory.equilibrium.free_energy import System, energy_of, free_energy, offset, scales, vectors
from lvqdash.theory.equilibrium.hessian import curvature
from lvqdash.theory.equilibrium.newton import CONVERGED, MEMORY, PAUSED, UNFINISHED, Restraints, settle
from lvqdash.theory.mixture import Mixture

LEAST_WEIGHT = 1e-100
"""A prototype with a smaller share of each example would stop beyond C = 1e100, and counts as running away."""
RIGID = 1e8
"""The stiffness of a restraint that holds, for a coordinate of order 1."""
_LEAST_COOLING = 1e-6
"""The least βv or βℓ² that counts as above 0. Below it, G_A/β loses more digits than it differs from ⟨e⟩ by."""
BASIN_EVALUATIONS = 12
"""The evaluations of f after which `Ensemble.descend` stops."""


class Descent(NamedTuple):
    """The end of a descent of the free energy."""

    ending: int
    """The way in which it ended: `CONVERGED`, `ESCAPED` or `UNFINISHED`."""
    f: float
    x: Floats
    H: Floats
    """The Hessian that it used last, which serves another descent from nearby."""


class Ensemble:
    """K prototypes with their data and their cost, at any α̃. Its costly methods are steps, at which a job may pause.

    Attributes:
        p: The priors of the clusters.
        beta: The inverse temperature, which is 0 in the hot limit.
        r: The number of dimensions of span(B).
        size: The length of a state x.
        rho: The index in x of each prototype's ρ, with the shape [prototype].
        places: The indices in x of the positions in span(B), with the shape [prototype, r].
        weights: The weight of each rank in the cost, the winner's first.
        can_run_away: True if the last rank has no weight, so that nothing holds a prototype that never wins.
        system: The same settings, as the kernels take them.
        replay: The replay of the job that is at work. Outside a job it is one that never pauses.
    """

    def __init__(self, mixture: Mixture, p: Floats, K: int, cost: RankCost, beta: float) -> None:
        self.mixture, self.p, self.K, self.cost, self.beta = mixture, p, K, cost, beta
        self.r = mixture.B.shape[1]
        self.size = offset(K, self.r)
        self.rho = np.array([offset(k + 1, self.r) - 1 for k in range(K)])
        self.places = np.array([offset(k, self.r) + np.arange(self.r) for k in range(K)])
        self.weights = cost.weights(K)
        self.can_run_away = self.weights[-1] < LEAST_WEIGHT
        self._unrestrained = Restraints(np.zeros((0, self.size)), np.zeros(0), np.zeros(0), 0)
        table = rank_table(K, 1, cost.lam)
        is_cooled = beta * max(mixture.v.max(), mixture.ell.max() ** 2) >= _LEAST_COOLING
        self.system = System(
            float(beta) if is_cooled else 0.0, self.weights[0], self.weights[1] if K > 1 else 0.0, p, mixture.v,
            np.ascontiguousarray(mixture.centres), table.edges[0], table.values[0],
            baseline=-0.5 * float(p @ np.sum(mixture.centres**2, axis=1)),
            evaluations=np.zeros(3, dtype=np.int64), prices=np.zeros(3),
        )  # fmt: skip
        self._prices: Mapping[str, float] = defaultdict(float)
        self.replay = Replay(Journal(), math.inf)

    @contextmanager
    def working_for(self, replay: Replay, prices: Mapping[str, float]) -> Iterator[None]:
        """Within this block, take steps and charge work in a job's replay, at the given prices."""
        self.system.prices[:] = prices["evaluation"], prices["factor"], prices["expansion"]
        before, self.replay, self._prices = self.replay, replay, prices
        try:
            yield
        finally:
            self.replay = before

    def charge(self, operation: str, count: int = 1) -> None:
        """Spend the price of an operation that has been done so many times. `prices/ensemble.py` lists them."""
        self.replay.spend(count * self._prices[operation])

    def charge_kernels(self) -> None:
        """Spend the work that the kernels have counted since this was last called."""
        self.replay.spend(float(self.system.prices.dot(self.system.evaluations)))
        self.system.evaluations.fill(0)

    def recall(self, name: str, inputs: tuple[Any, ...], step: Callable[[], Any]) -> Floats:
        """Return the numbers of a step as one flat array. The replay knows the step by its name and its inputs.

        A step that has to be run costs the work of its kernels, and the price of its name if that has one.
        """
        self.charge("step")
        numbers = self.replay.recall((name, *inputs), step, self._prices.get(name, 0.0))
        self.charge_kernels()
        return numbers

    def staying(self) -> list["Ensemble"]:
        """Return the ensembles of the prototypes that remain when others run away, largest first."""
        counts = (K for K in range(self.K - 1, 0, -1) if self.weights[K] < LEAST_WEIGHT)
        return [Ensemble(self.mixture, self.p, K, self.cost, self.beta) for K in counts]

    def checked(self, values: Sequence[float] | Floats) -> Floats:
        """Return numbers from outside as a state, or raise `ValueError`. The kernels do not check their indices."""
        x = np.array(values, dtype=float)
        if x.shape != (self.size,) or not np.abs(x[self.rho]).max() <= 300:
            raise ValueError("not a state of this ensemble")
        return x

    def encode(self, positions: Floats, C: Floats) -> Floats:
        """Return the state x with these positions in span(B), of the shape [K, r], and this C, of the shape [K, K]."""
        self.charge("encoding")
        sizes = np.sqrt(np.diag(C))
        L = np.linalg.cholesky(C / np.outer(sizes, sizes))
        return np.concatenate([[*positions[k], *L[k, :k] / L[k, k], math.log(sizes[k])] for k in range(self.K)])

    def from_vectors(self, W: Floats) -> Floats:
        """Return the state x of the prototypes that are the rows of W, whose first r coordinates lie in span(B)."""
        return self.encode(W[:, : self.r], W[:, self.r :] @ W[:, self.r :].T)

    def decode(self, x: Floats) -> tuple[Floats, Floats]:
        """Return the positions in span(B) and C, as `encode` takes them."""
        W = vectors(x, self.K, self.r)
        return W[:, : self.r], W[:, self.r :] @ W[:, self.r :].T

    def permuted(self, x: Floats, order: Sequence[int]) -> Floats:
        """Return the same state with its prototypes in another order."""
        positions, C = self.decode(x)
        return self.encode(positions[list(order)], C[np.ix_(order, order)])

    def energies(self, alpha: float, x: Floats) -> Floats:
        """Return one array of f, the energy, the training error, and then ∂f/∂x."""

        def evaluate() -> Floats:
            numbers = np.empty(3 + self.size)
            numbers[:3] = free_energy(self.system, alpha, x, numbers[3:])
            return numbers

        return self.recall("f", (alpha, x), evaluate)

    def evaluate(self, alpha: float, x: Floats) -> tuple[float, Floats]:
        """Return f and ∂f/∂x."""
        numbers = self.energies(alpha, x)
        return float(numbers[0]), numbers[3:]

    def spread(self, x: Floats) -> Floats:
        """Return the size of the thermal spread of each coordinate. A *scaled* quantity is in these units."""
        return scales(x, self.K, self.r)[0]

    def scaled_hessian(self, alpha: float, x: Floats) -> Floats:
        """Return the Hessian of f, with each coordinate in units of its `spread`."""
        H = self.recall("H", (alpha, x), lambda: curvature(self.system, alpha, x))
        spread = self.spread(x)
        return H.reshape(self.size, self.size) * spread * spread[:, None]

    def ceiling(self, alpha: float) -> float:
        """Return a ρ far above that of any prototype that still wins examples."""
        return 0.5 * math.log(400 * (self.mixture.v.max() + self.mixture.ell.max() ** 2 + self.K / alpha))

    def settle(
        self, alpha: float, x: Floats, most_steps: int, tolerance: float = 1e-8, *,
        held: tuple[Floats, float] | None = None, ceiling: float | None = None, H: Floats | None = None,
    ) -> Descent:  # fmt: skip
        """Descend from x by the kernel `settle`, which explains the arguments, over as many parts as it takes.

        With `held` = (row, value), row·x stays at that value. The `ceiling` is the ensemble's own unless one is given.
        """
        restraints = self._unrestrained
        if held:
            restraints = Restraints(held[0][None], np.array([held[1]]), np.array([RIGID]), 1)
        ceiling = ceiling or self.ceiling(alpha)
        n = self.size
        # The descent is carried as one array: its ending, f, x, H and the kernel's memory.
        at_x, at_H, at_memory = slice(2, 2 + n), slice(2 + n, 2 + n + n * n), slice(2 + n + n * n, None)
        hessian = np.zeros(n * n) if H is None else H.ravel()
        start = np.concatenate([[PAUSED, 0.0], self.checked(x), hessian, np.zeros(MEMORY + self.K)])

        def go_on(numbers: Floats) -> Floats:
            if numbers.shape != start.shape:
                raise ValueError("not a descent of this ensemble")
            self.charge("descent")
            arrays = numbers[at_x], numbers[at_H].reshape(n, n), numbers[at_memory]
            left = self.replay.allowed - self.replay.spent
            numbers[:2] = settle(self.system, alpha, restraints, *arrays, tolerance, ceiling, most_steps, left)
            self.charge_kernels()
            return numbers

        def to_its_end() -> Floats:
            *_, last = self.replay.carried(go_on, start, lambda numbers: numbers[0] == PAUSED)
            return last

        numbers = self.recall("settle", (alpha, x, *restraints, tolerance, ceiling, most_steps, H is None), to_its_end)
        ending = UNFINISHED if math.isnan(numbers[1]) else int(numbers[0])
        return Descent(ending, float(numbers[1]), numbers[at_x], numbers[at_H].reshape(n, n))

    def polish(self, alpha: float, x: Floats, most_steps: int = 150) -> Floats | None:
        """Return the stationary point below x, or None if a prototype escapes or the steps run out."""
        descent = self.settle(alpha, x, most_steps)
        return descent.x if descent.ending == CONVERGED else None

    def descend(self, alpha: float, start: Floats) -> Floats:
        """Return a state in the basin below prototypes that are given as vectors, found by L-BFGS-B.

        `start` has a row for each, as `from_vectors` takes them, with the shape [K, r + K]. In these coordinates a
        symmetric start stays symmetric, and so reaches a symmetric state even where its basin is tiny.
        """
        K, r = self.K, self.r
        # Its first step has length 1, which must not leap the barrier to a run-away.
        unit = 0.3 * np.linalg.norm(start[:, r:], axis=1, keepdims=True)
        slope = np.empty_like(start)

        def f_and_gradient(flat: Floats) -> tuple[float, Floats]:
            scaled = flat.reshape(K, -1)
            energy = energy_of(self.system, scaled * unit, slope)[0] - self.system.baseline
            f = alpha * energy - np.linalg.slogdet(scaled[:, r:])[1]
            gradient = alpha * slope * unit
            gradient[:, r:] -= np.linalg.inv(scaled[:, r:]).T
            return f, gradient.ravel()

        def search() -> Floats:
            options = {"gtol": 1e-3, "maxfun": BASIN_EVALUATIONS}
            found = minimize(f_and_gradient, (start / unit).ravel(), jac=True, method="L-BFGS-B", options=options)
            self.charge("basin evaluation", found.nfev)
            return self.from_vectors(found.x.reshape(K, -1) * unit)

        return self.recall("basin search", (alpha, start), search)
