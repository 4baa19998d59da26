"""LVQ+: LVQ1 without its repulsion."""

from collections.abc import Iterator, Sequence

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.regions import Region, nearest, winner_regions
from lvqdash.rules.rule import Rule


class LVQPlus(Rule):
    """The rule in which the nearest prototype is attracted if it is right, and nothing is repelled."""

    identifier = "lvq_plus"
    titles = ("LVQ+",)
    full_name = "LVQ that only attracts"
    summary = "The nearest prototype moves towards the example if its label is right. Nothing is ever pushed away."
    formula = r"f_S = \begin{cases} +1 & S \text{ is nearest and right} \\ 0 & \text{otherwise} \end{cases}"

    @staticmethod
    @kernel
    def modulate(d: Floats, right: Flags, parameter: float, f: Floats) -> None:
        """Set f = +1 for the nearest prototype if its label is right."""
        winner = nearest(d, -1)
        f[winner] = 1.0 if right[winner] else 0.0

    @staticmethod
    def regions(right: Sequence[bool]) -> Iterator[Region]:
        return winner_regions([float(is_right) for is_right in right])
