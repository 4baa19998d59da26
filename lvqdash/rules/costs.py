"""The costs whose equilibrium is studied."""

import math
from dataclasses import dataclass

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
