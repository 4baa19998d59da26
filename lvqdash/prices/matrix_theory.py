"""The prices of the theory of a learned matrix, for K prototypes with N coordinates in M clusters."""

from typing import NamedTuple

from lvqdash.prices.online import averages_price
from lvqdash.theory.averages.tables import RuleTable, rank_table
from lvqdash.theory.matrix.integrate import EVALUATIONS_A_STEP

_LIKELY_STEPS = 40
_BUDGET = 4_000_000
"""The work after which a stiff run is given up."""
_LEAST_STEPS = 300


class MatrixPrices(NamedTuple):
    """The prices of the pieces of a run."""

    evaluation: float
    """The price of one evaluation of the flow, with its share of a step's arithmetic."""
    measuring: float
    """The price of the errors and the relevances at one time."""

    @property
    def budget(self) -> int:
        """Return the number of steps that a run may take."""
        return max(int(_BUDGET / (EVALUATIONS_A_STEP * self.evaluation)), _LEAST_STEPS)

    def likely(self, stages: int, times: int) -> float:
        """Return the likely price of a whole run, before it is solved."""
        return (_LIKELY_STEPS + stages) * EVALUATIONS_A_STEP * self.evaluation + times * self.measuring


def matrix_prices(table: RuleTable, N: int) -> MatrixPrices:
    """Return the prices for a rule's table. They count the products of N × N matrices, and the entries of C."""
    M, _, K = table.values.shape
    product, entries = 3.5e-5 * N**3, (K * N) ** 2
    evaluation = 150 + M * (5 + 2 * averages_price(table)) + (K**3 + 3 * M + 2) * product + 0.012 * entries
    measuring = 80 + M * (5 + averages_price(rank_table(K, 1, 0.0))) + (2 * M + 2) * product + 0.004 * entries
    return MatrixPrices(evaluation, measuring)
