"""The costs whose minima and equilibrium on a stored set are studied."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from lvqdash.kernels import kernel


@kernel
def rank_weight(rank: float, K: int, lam: float) -> float:
    """Return g = exp(−rank/λ) / Σ_r exp(−r/λ), for K ranks counted from 0. At λ = 0 the winner takes all."""
    ratio = math.exp(-1.0 / lam) if lam > 0.0 else 0.0
    power, total, weight = 1.0, 0.0, 0.0
    for r in range(K):
        if r == rank:
            weight = power
        total += power
        power *= ratio
    return weight / total


@dataclass(frozen=True)
class RankCost:
    """The cost e = Σ_k g(rank_k) (Q_kk/2 − w_k·ξ) of an example ξ, which Neural Gas descends, and VQ at λ = 0."""

    lam: float = 0.0

    @property
    def title(self) -> str:
        """Return the title of the rule that descends this cost."""
        return "Neural Gas" if self.lam else "VQ"

    def weights(self, K: int) -> list[float]:
        """Return the weight g of each of K ranks."""
        return [rank_weight(float(rank), K, self.lam) for rank in range(K)]


class Shape(IntEnum):
    """The form of the function V in a `PairCost`. Here ζ = y x · sharpness, for the label y = ±1."""

    LOGISTIC = 0
    """V = ln(1 + exp(−ζ))."""
    PROBIT = 1
    """V = Φ(−ζ)."""
    WEDGE = 2
    """V = −|x| · sharpness."""


class PairCost(NamedTuple):
    """The cost that a rule descends with two prototypes m ± u.

    It is e = a [(m² + u²)/2 − m·ξ] + V(x), where d₂ − d₁ = 4x, and `shape` and `sharpness` give V.
    """

    shape: Shape
    sharpness: float

    @property
    def a(self) -> float:
        """Return the factor a, which is 1 for VQ and Neural Gas, and 0 for the supervised rules."""
        return float(self.shape == Shape.WEDGE)

    @classmethod
    def of_ranks(cls, lam: float) -> "PairCost":
        """Return the `RankCost` with this λ, for two prototypes."""
        return cls(Shape.WEDGE, math.tanh(0.5 / lam) if lam else 1.0)
