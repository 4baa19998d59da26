"""Winner-takes-all vector quantisation, which is on-line k-means."""

from collections.abc import Iterator, Sequence

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.costs import PairCost
from lvqdash.rules.regions import Region, nearest, winner_regions
from lvqdash.rules.rule import Rule


class VQ(Rule):
    """The unsupervised rule that attracts the nearest prototype alone."""

    identifier = "vq"
    titles = ("VQ",)
    full_name = "on-line k-means (vector quantisation)"
    summary = (
        "The nearest prototype moves towards the example, and labels play no part. This is k-means done on-line: a "
        "small step after each example, in place of a jump to the mean of all."
    )
    formula = r"f_S = \begin{cases} 1 & S \text{ is nearest} \\ 0 & \text{otherwise} \end{cases}"
    supervised = False
    has_critical_rate = True

    @staticmethod
    @kernel
    def modulate(d: Floats, right: Flags, parameter: float, f: Floats) -> None:
        """Set f = +1 for the nearest prototype."""
        f[nearest(d, -1)] = 1.0

    @staticmethod
    def regions(right: Sequence[bool]) -> Iterator[Region]:
        return winner_regions([1.0] * len(right))

    def pair_cost(self, parameter: float) -> PairCost:
        return PairCost.of_ranks(0.0)
