"""Learning from mistakes, with or without a window."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.lvq21 import WINDOW
from lvqdash.rules.regions import Region, mistake_regions, nearest_right_and_wrong
from lvqdash.rules.rule import Rule
from lvqdash.schema.parameters import Schedule


class LFM(Rule):
    """Learning from mistakes, which with a window `delta` is called LFM-W."""

    delta: Annotated[float | Schedule | None, WINDOW] = None

    identifier = "lfm"
    titles = ("LFM", "LFM-W")
    full_name = "learning from mistakes"
    summary = (
        "Only a misclassified example attracts the nearest right prototype (J) and repels the nearest wrong one (W). "
        "With a window (LFM-W), gross mistakes are ignored too."
    )
    formula = r"f_J = -f_W = \begin{cases} 1 & 0 \le d_J - d_W \le \delta \\ 0 & \text{otherwise} \end{cases}"
    is_balanced = True
    window = 1.0
    has_critical_window = True

    @staticmethod
    @kernel
    def modulate(d: Floats, right: Flags, delta: float, f: Floats) -> None:
        """Set f_J = −f_W = 1 if 0 ≤ d_J − d_W ≤ δ. A tie is a mistake, or identical prototypes would never move."""
        J, W = nearest_right_and_wrong(d, right)
        if 0.0 <= d[J] - d[W] <= delta:
            f[J], f[W] = 1.0, -1.0

    @staticmethod
    def regions(right: Sequence[bool]) -> Iterator[Region]:
        return mistake_regions(right)
