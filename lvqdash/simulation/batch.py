"""Training two prototypes on all stored examples at once, with all N coordinates.

Each method takes a bounded number of passes over the examples and can then be resumed.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, ndtr

from lvqdash.kernels import Floats
from lvqdash.rules.costs import PairCost, Shape

STARTS = 5
"""The number of random starts of k-means, of which the best is kept."""
LLOYD_PASSES, DESCENT_PASSES = 300, 5000
"""The most passes that `lloyd` and `descend` get from one start."""
WARM_UP, SAMPLED = 500, 1000
"""The numbers of Langevin steps before the measuring begins, and during it."""
_ACCEPTED = 0.574
"""The best share of the steps to accept (Roberts and Rosenthal 1998)."""


@dataclass(frozen=True, eq=False)
class StoredExamples:
    """A stored set, with the energy E = ⟨e⟩ + (κ/2)(w₁² + w₂²) that two prototypes have on it.

    In all methods, the prototypes `w` have the shape [2, coordinate].

    Attributes:
        xi: The examples, with the shape [example, coordinate].
        labels: +1 for each example with the first prototype's label, and −1 for the others.
        cost: The cost e of one example.
        kappa: The weight decay κ.
    """

    xi: Floats
    labels: Floats
    cost: PairCost
    kappa: float

    @cached_property
    def mean(self) -> Floats:
        """Return the mean of the examples."""
        return self.xi.mean(axis=0)

    def _margins(self, w: Floats) -> Floats:
        """Return the margin x = (d₂ − d₁)/4 of each example."""
        return self.xi @ ((w[0] - w[1]) / 2) - (w[0] @ w[0] - w[1] @ w[1]) / 4

    def _own_costs(self, x: Floats) -> tuple[float, Floats]:
        """Return the mean of V(x) over the margins, and the pull −V′(x) of each."""
        shape, sharp = self.cost
        if shape == Shape.WEDGE:
            return -sharp * float(np.abs(x).mean()), sharp * np.sign(x)
        zeta = sharp * self.labels * x
        if shape == Shape.LOGISTIC:
            return -float(log_expit(zeta).mean()), sharp * self.labels * expit(-zeta)
        return float(ndtr(-zeta).mean()), sharp * self.labels * np.exp(-0.5 * zeta**2) / math.sqrt(2 * math.pi)

    def _shared_cost(self, w: Floats) -> float:
        """Return the mean of the part of the cost that does not depend on the margin, a [(m² + u²)/2 − m·ξ]."""
        return self.cost.a * float(np.sum(w * (w / 4 - self.mean / 2)))

    def scores(self, w: Floats) -> tuple[float, float]:
        """Return the mean cost without weight decay, and the share of the examples that are misclassified."""
        x = self._margins(w)
        return self._shared_cost(w) + self._own_costs(x)[0], float(np.mean(x * self.labels <= 0))

    def _pulls(self, w: Floats) -> tuple[float, Floats, Floats]:
        """Return E, and the masses [2, 1] and sums [2, coordinate] with which its gradient is masses · w − sums."""
        own, g = self._own_costs(self._margins(w))
        sides = np.array([[0.5], [-0.5]])
        masses = self.cost.a / 2 + sides * g.mean() + self.kappa
        sums = self.cost.a / 2 * self.mean + sides * (g @ self.xi) / len(g)
        energy = self._shared_cost(w) + own + self.kappa / 2 * float(np.sum(w * w))
        return energy, masses, sums

    def energy(self, w: Floats) -> float:
        """Return E, which includes the weight decay."""
        return self._pulls(w)[0]

    def descend(self, w: Floats, passes: int) -> tuple[Floats, int, bool]:
        """Minimise a supervised cost by L-BFGS-B. Return the prototypes, the passes made, and whether it has ended.

        It moves the boundary (u, b). The shortest prototypes that have it are (b/u² ± 1) u; with their middle free, a
        small κ would leave half of all directions nearly flat.
        """

        def energy(plane: Floats) -> tuple[float, Floats]:
            u, b = plane[:-1], plane[-1]
            U = u @ u
            own, g = self._own_costs(self.xi @ u - b)
            along = 2 * self.kappa * (1 - (b / U) ** 2) * u - g @ self.xi / len(g)
            return own + self.kappa * (U + b * b / U), np.append(along, g.mean() + 2 * self.kappa * b / U)

        start = np.append((w[0] - w[1]) / 2, (w[0] @ w[0] - w[1] @ w[1]) / 4)
        options = {"maxfun": passes, "maxiter": passes, "ftol": 1e-13, "gtol": 1e-5 * min(self.kappa, 1e-2)}
        found = minimize(energy, start, jac=True, method="L-BFGS-B", options=options)
        u, b = found.x[:-1], found.x[-1]
        return np.outer(b / (u @ u) + np.array([1, -1]), u), found.nfev, found.status != 1

    def lloyd(self, w: Floats, passes: int) -> tuple[Floats, int, bool]:
        """Run k-means with the weights of Neural Gas. Return the prototypes, the passes made, and whether it has ended.

        A prototype without any weight stays where it is.
        """
        for done in range(1, passes + 1):
            _, masses, sums = self._pulls(w)
            moved = np.divide(sums, masses, out=w.copy(), where=masses > 1e-12)
            if np.array_equal(moved, w):
                return w, done, True
            w = moved
        return w, passes, False

    def langevin(
        self, w: Floats, beta: float, step: float, passes: int, adapting: bool, random: np.random.Generator
    ) -> tuple[Floats, float]:
        """Sample exp(−βPE) for so many passes, and return the last prototypes and the last `step`.

        Each pass proposes w′ = w − step ∇E + √(2 step/βP) · noise, and accepts it by the rule of Metropolis and
        Hastings. The step is tuned only while `adapting`.
        """
        coldness = beta * len(self.xi)
        energy, masses, sums = self._pulls(w)
        slope = masses * w - sums
        for _ in range(passes):
            noise = random.standard_normal(w.shape)
            proposed = w - step * slope + math.sqrt(2 * step / coldness) * noise
            new_energy, masses, sums = self._pulls(proposed)
            new_slope = masses * proposed - sums
            back = coldness / (4 * step) * np.sum((w - proposed + step * new_slope) ** 2)
            chance = math.exp(min(coldness * (energy - new_energy) + np.sum(noise**2) / 2 - back, 0))
            if random.random() < chance:
                w, energy, slope = proposed, new_energy, new_slope
            if adapting:
                step *= math.exp(0.1 * (chance - _ACCEPTED))
        return w, step
