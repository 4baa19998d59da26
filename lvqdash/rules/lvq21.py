"""Kohonen's LVQ 2.1, with a window that works in high dimensions (Witoelar et al. 2010, equation 3.4)."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.base import LearningRule, Region, nearer_than, nearest, only


@kernel
def modulate(d: Floats, right: Flags, delta: float, f: Floats) -> None:
    """If just one of the two nearest is right and their distances differ by at most δ: +1 for it, −1 for the other."""
    first = nearest(d, -1)
    second = nearest(d, first)
    if right[first] != right[second] and d[second] - d[first] <= delta:
        f[first] = 1.0 if right[first] else -1.0
        f[second] = -f[first]


def regions(right: Sequence[bool]) -> Iterator[Region]:
    K = len(right)
    for first, second in permutations(range(K), 2):
        if right[first] != right[second]:
            sign = 1.0 if right[first] else -1.0
            edges = [(first, second), *nearer_than(second, [U for U in range(K) if first != U])]
            yield Region(edges, only(K, {first: sign, second: -sign}))


RULE = LearningRule(
    name="lvq21",
    title="LVQ 2.1",
    summary="If one of the two nearest prototypes is right (J) and the other wrong (W), and the example lies in the "
    "window, J is attracted and W repelled. Without a window this is LVQ+/−.",
    formula=r"f_J = -f_W = \begin{cases} 1 & |d_J - d_W| \le \delta \\ 0 & \text{otherwise} \end{cases}",
    modulate=modulate,
    regions=regions,
    parameter="delta",
    window=1.0,
)
