"""Kohonen's LVQ 2.1, with a window that works in high dimensions (Witoelar et al. 2010, equation 3.4)."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Annotated

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.regions import Region, nearer_than, nearest, only
from lvqdash.rules.rule import Rule
from lvqdash.schema.parameters import Parameter, Schedule

WINDOW = Parameter(
    "Window", "δ", "Only examples with |d_J − d_W| ≤ δ, near the decision boundary, cause a step. ∞ is no window.",
    limits=(0, 1e6), slider=(0.05, 100), default=5, schedule=True, unlimited=True,
)  # fmt: skip


class LVQ21(Rule):
    """The rule that moves the two nearest prototypes if just one is right. Without a window it is LVQ+/−."""

    delta: Annotated[float | Schedule | None, WINDOW] = None

    identifier = "lvq21"
    titles = ("LVQ 2.1",)
    full_name = "windowed LVQ"
    windowless_titles = ("LVQ+/−",)
    summary = (
        "If one of the two nearest prototypes is right (J) and the other wrong (W), and the example lies in the "
        "window, J is attracted and W repelled. Without a window this is LVQ+/−."
    )
    formula = r"f_J = -f_W = \begin{cases} 1 & |d_J - d_W| \le \delta \\ 0 & \text{otherwise} \end{cases}"
    is_balanced = True
    window = 1.0

    @staticmethod
    @kernel
    def modulate(d: Floats, right: Flags, delta: float, f: Floats) -> None:
        """Set f = +1 for the right and −1 for the wrong one of the two nearest, if their d differ by at most δ.

        If both are right, or both are wrong, nothing moves.
        """
        first = nearest(d, -1)
        second = nearest(d, first)
        if right[first] != right[second] and d[second] - d[first] <= delta:
            f[first] = 1.0 if right[first] else -1.0
            f[second] = -f[first]

    @staticmethod
    def regions(right: Sequence[bool]) -> Iterator[Region]:
        K = len(right)
        for first, second in permutations(range(K), 2):
            if right[first] != right[second]:
                sign = 1.0 if right[first] else -1.0
                edges = [(first, second), *nearer_than(second, [U for U in range(K) if first != U])]
                yield Region(edges, only(K, {first: sign, second: -sign}))
