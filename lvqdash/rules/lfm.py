"""Learning from mistakes, with or without a window."""

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.base import LearningRule, mistake_regions, nearest_right_and_wrong


@kernel
def modulate(d: Floats, right: Flags, delta: float, f: Floats) -> None:
    """f_J = −f_W = 1 if 0 < d_J − d_W ≤ δ."""
    J, W = nearest_right_and_wrong(d, right)
    if 0.0 < d[J] - d[W] <= delta:
        f[J], f[W] = 1.0, -1.0


RULE = LearningRule(
    name="lfm",
    title="LFM",
    title_with_window="LFM-W",
    summary="Learning from mistakes: only a misclassified example attracts the nearest right prototype (J) and repels "
    "the nearest wrong one (W). With a window, gross mistakes are ignored too.",
    formula=r"f_J = -f_W = \begin{cases} 1 & 0 < d_J - d_W \le \delta \\ 0 & \text{otherwise} \end{cases}",
    modulate=modulate,
    regions=mistake_regions,
    parameter="delta",
    window=1.0,
)
