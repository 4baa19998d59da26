"""Kohonen's LVQ1."""

from collections.abc import Iterator, Sequence

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.regions import Region, nearest, winner_regions
from lvqdash.rules.rule import Rule


class LVQ1(Rule):
    """The rule in which the nearest prototype is attracted if it is right, and repelled if it is wrong."""

    identifier = "lvq1"
    titles = ("LVQ1",)
    full_name = "learning vector quantisation"
    summary = "The nearest prototype moves towards the example if its label is right, and away if it is wrong."
    formula = (
        r"f_S = \begin{cases} +1 & S \text{ is nearest and right} \\ -1 & S \text{ is nearest and wrong} \\"
        r" 0 & \text{otherwise} \end{cases}"
    )

    @staticmethod
    @kernel
    def modulate(d: Floats, right: Flags, parameter: float, f: Floats) -> None:
        """Set f = +1 for the nearest prototype if its label is right, and −1 if it is wrong."""
        winner = nearest(d, -1)
        f[winner] = 1.0 if right[winner] else -1.0

    @staticmethod
    def regions(right: Sequence[bool]) -> Iterator[Region]:
        return winner_regions([1.0 if is_right else -1.0 for is_right in right])
