"""The prices of the operations on an ensemble, and of Langevin training.

The code that does an operation names it in `Ensemble.charge`, or as a step in `Ensemble.recall`.
"""

import math
from typing import NamedTuple

from lvqdash.prices.online import averages_price
from lvqdash.theory.averages.tables import rank_table
from lvqdash.theory.equilibrium.ensemble import Ensemble


def price_list(ensemble: Ensemble) -> dict[str, float]:
    """Return the price of each operation on this ensemble, by its name."""
    K, M, r, n = ensemble.K, len(ensemble.p), ensemble.r, ensemble.size

    def averaging(lam: float) -> float:
        return 0.3 + M * (averages_price(rank_table(K, 1, lam)) + 0.001 * K**2 * (r + K))

    evaluation = averaging(ensemble.cost.lam)
    factor = 1 + 0.004 * n**2 + 1.5e-4 * n**3
    tie = 0.6 + {4: 0.5, 5: 3.5}.get(K, 0.0) + 0.012 * (r + K) ** 2
    expansion = evaluation + M * math.comb(K, 2) * tie + n * (0.4 + 0.006 * K * (r + K))
    return {
        # The kernels count these three: f with its gradient, Cholesky's factor, and the energy to second order.
        "evaluation": evaluation, "factor": factor, "expansion": expansion,
        # A Hessian is made up of those, so this is never charged. The estimates use it.
        "hessian": 2 * n * evaluation if ensemble.system.beta else expansion,
        # The rest is the work of Python and NumPy around the kernels: first for the journal,
        "move": 60, "step": 12,
        # then for one state,
        "configuration": 20, "encoding": 40 + 8 * K, "modes": 40 + 0.15 * n**2, "tangent": 50 + 2 * factor,
        "competition": 60 + averaging(0.0), "signature": 50, "comparison": 5, "pattern": 150,
        "copies": 150 + 2 * math.factorial(K),
        # for the searches,
        "descent": 62 + 0.05 * n * n, "basin search": 250, "basin evaluation": 70, "climb": 60,
        "look-up": 15, "signature seen": 0.3, "slsqp search": 500, "slsqp evaluation": 105 + 0.12 * n**2,
        "band": 300, "band point": 0.003 * n**2,
        # and for the branches.
        "branch": 4, "next": 80, "bordered step": 120 + 0.3 * n**2,
        "spline": 35, "spline point": 0.04, "stretch": 200, "stretch point": 6 + 1.5 * K,
    }  # fmt: skip


class LangevinPrices(NamedTuple):
    """The prices of Langevin training on one stored set."""

    drawing: float
    """The price of drawing the examples."""
    summing: float
    """The price of the sums over all examples, with which each call of the kernel begins."""
    step: float


def langevin_prices(N: int, P: int, K: int) -> LangevinPrices:
    """Return the prices for K prototypes and P examples with N coordinates."""
    return LangevinPrices(300 + 0.01 * N * P, 50 + 0.002 * N * P * K, (4e-4 * N + 5e-3 * K) * P * K + 0.02 * K * N)
