"""The costs whose minima and equilibrium on a stored set are studied."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from lvqdash.kernels import kernel


@kernel
def rank_weight(rank: float, K: int, lam: float) -> float:
    """g = exp(−rank/λ) / Σ_r exp(−r/λ), for ranks from 0; at λ = 0 the winner takes all."""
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
    """e = Σ_k g(rank_k) (Q_kk/2 − w_k·ξ), which Neural Gas descends, and VQ at λ = 0."""

    lam: float = 0.0

    @property
    def title(self) -> str:
        return "Neural Gas" if self.lam else "VQ"

    def weights(self, K: int) -> list[float]:
        """g for each rank."""
        return [rank_weight(float(rank), K, self.lam) for rank in range(K)]


class Shape(IntEnum):
    """Of V, with ζ = y x · sharpness for the label y = ±1."""

    LOGISTIC = 0
    """ln(1 + exp(−ζ))."""
    PROBIT = 1
    """Φ(−ζ)."""
    WEDGE = 2
    """−|x| · sharpness."""


class PairCost(NamedTuple):
    """What a rule descends with two prototypes m ± u: e = a [(m² + u²)/2 − m·ξ] + V(x), where d₂ − d₁ = 4x."""

    shape: Shape
    sharpness: float

    @property
    def a(self) -> float:
        return float(self.shape == Shape.WEDGE)

    @classmethod
    def of_ranks(cls, lam: float) -> "PairCost":
        return cls(Shape.WEDGE, math.tanh(0.5 / lam) if lam else 1.0)
