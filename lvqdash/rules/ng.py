"""Neural Gas (Martinetz, Berkovich and Schulten 1993)."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import Annotated

from pydantic import Field

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.costs import PairCost
from lvqdash.rules.regions import Averaging, Region
from lvqdash.rules.rule import Rule
from lvqdash.schema.parameters import Parameter, Schedule

LAMBDA = Parameter(
    "Neighbourhood", "λ", "How much the further prototypes share in an example. At 0 the winner takes all.",
    limits=(0, 1000), slider=(0, 3), step=0.01, default=0.5, schedule=True,
)  # fmt: skip


class NeuralGas(Rule):
    """The unsupervised rule that attracts every prototype, by a weight that falls with the rank of its distance."""

    lam: Annotated[float | Schedule, LAMBDA] = Field(alias="lambda")

    identifier = "ng"
    titles = ("Neural Gas",)
    full_name = "VQ shared by rank"
    summary = (
        "Every prototype moves towards the example, the nearest most and each further one less. Labels play no "
        "part, and at λ = 0 this is VQ."
    )
    formula = r"f_S = \frac{e^{-\mathrm{rank}_S / \lambda}}{\sum_T e^{-\mathrm{rank}_T / \lambda}}"
    averaging = Averaging.RANKS
    supervised = False

    @staticmethod
    @kernel
    def modulate(d: Floats, right: Flags, lam: float, f: Floats) -> None:
        """Set f_S = exp(−rank_S/λ) / Σ_r exp(−r/λ). Of two prototypes at one distance, the first ranks higher."""
        ratio = math.exp(-1.0 / lam) if lam > 0.0 else 0.0
        total = 0.0
        for S in range(len(d)):
            own, rank = d[S], 0
            for T in range(len(d)):
                rank += (d[T] < own) | ((d[T] == own) & (T < S))
            f[S] = ratio**rank
            total += f[S]
        for S in range(len(d)):
            f[S] /= total

    @staticmethod
    def regions(right: Sequence[bool]) -> Iterator[Region]:
        for order in permutations(range(len(right))):
            yield Region(list(pairwise(order)), [order.index(S) for S in range(len(right))])

    def pair_cost(self, lam: float) -> PairCost:
        return PairCost.of_ranks(lam)
