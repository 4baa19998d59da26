"""Winner-takes-all vector quantisation."""

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.base import LearningRule, nearest, winner_regions


@kernel
def modulate(d: Floats, right: Flags, parameter: float, f: Floats) -> None:
    """f = +1 for the nearest prototype."""
    f[nearest(d, -1)] = 1.0


RULE = LearningRule(
    name="vq",
    title="VQ",
    summary="The nearest prototype moves towards the example. Labels play no part.",
    formula=r"f_S = \begin{cases} 1 & S \text{ is nearest} \\ 0 & \text{otherwise} \end{cases}",
    modulate=modulate,
    regions=lambda right: winner_regions([1.0] * len(right)),
    supervised=False,
)
