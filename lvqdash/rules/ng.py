"""Neural Gas (Martinetz, Berkovich and Schulten 1993)."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.base import Averaging, LearningRule, Region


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


@kernel
def modulate(d: Floats, right: Flags, lam: float, f: Floats) -> None:
    """f_S = g(rank_S)."""
    for S in range(len(d)):
        rank = 0.0
        for T in range(len(d)):
            rank += d[T] < d[S] or (d[T] == d[S] and T < S)
        f[S] = rank_weight(rank, len(d), lam)


def regions(right: Sequence[bool]) -> Iterator[Region]:
    for order in permutations(range(len(right))):
        yield Region(list(pairwise(order)), [order.index(S) for S in range(len(right))])


RULE = LearningRule(
    name="ng",
    title="Neural Gas",
    summary="Every prototype moves towards the example, the nearest most and each further one less. Labels play no "
    "part, and at λ = 0 this is VQ.",
    formula=r"f_S = \frac{e^{-\mathrm{rank}_S / \lambda}}{\sum_T e^{-\mathrm{rank}_T / \lambda}}",
    modulate=modulate,
    regions=regions,
    averaging=Averaging.RANKS,
    parameter="lambda",
    supervised=False,
)
