"""LVQ+: LVQ1 without its repulsion."""

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.base import LearningRule, nearest, winner_regions


@kernel
def modulate(d: Floats, right: Flags, parameter: float, f: Floats) -> None:
    """f = +1 for the nearest prototype if its label is right."""
    winner = nearest(d, -1)
    f[winner] = 1.0 if right[winner] else 0.0


RULE = LearningRule(
    name="lvq_plus",
    title="LVQ+",
    summary="The nearest prototype moves towards the example if its label is right. Nothing is ever pushed away.",
    formula=r"f_S = \begin{cases} +1 & S \text{ is nearest and right} \\ 0 & \text{otherwise} \end{cases}",
    modulate=modulate,
    regions=lambda right: winner_regions([float(is_right) for is_right in right]),
)
