"""A rule's regions as arrays that the kernels can read."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.rules import Rule
from lvqdash.rules.costs import rank_weight
from lvqdash.rules.regions import Averaging, Region, nearer_than, only
from lvqdash.theory.averages.sampled import symmetric_points

Labels = tuple[Hashable, ...]


class RuleTable(NamedTuple):
    """A rule for given prototypes and clusters, as the regions of examples on which its averages are taken.

    The kernels of `sampled.py` and `stairs.py` each read `values` in a layout of their own.
    """

    averaging: int
    """The rule's `Averaging`, as a number."""
    edges: Ints
    """The pairs of prototypes that bound each region, as [cluster, region, edge, (near, far)], padded with −1."""
    values: Floats
    """The f, or for `Averaging.RANKS` the rank, with the shape [cluster, region, prototype], padded with 0."""

    @property
    def branch(self) -> int | None:
        """Return the averaging as the kernels get it, which is None for two prototypes with a constant f in each
        region.

        That is the case of the first page, which thus does not wait until the kernels of all others are compiled.
        """
        is_pair = self.averaging == Averaging.STEPS and self.values.shape[2] == 2
        return None if is_pair else self.averaging


def _packed(averaging: Averaging, K: int, regions: Sequence[Sequence[Region]]) -> RuleTable:
    shape = (len(regions), max(map(len, regions)))
    edges, values = np.full((*shape, K - 1, 2), -1, dtype=np.int64), np.zeros((*shape, K))
    for sigma, of_cluster in enumerate(regions):
        for row, region in enumerate(of_cluster):
            edges[sigma, row, : len(region.edges)] = np.reshape(region.edges, (-1, 2))
            values[sigma, row] = region.f
    return RuleTable(int(averaging), edges, values)


def is_sampled(averaging: Averaging, K: int) -> bool:
    """Return whether the averages are approximate, being sums over a set of points."""
    return averaging == Averaging.SOFTMAX and K > 3


def table(rule: Rule, prototypes: Labels, clusters: Labels, point_set: int = 0) -> RuleTable:
    """Return the table of a rule, given the labels of the prototypes and of the clusters.

    Where the averages are sums over points, `point_set` says which set of points is taken.
    """
    regions = _table(rule.averaging, rule.regions, prototypes, clusters, point_set)
    if rule.averaging != Averaging.STAIRS:
        return regions
    return regions._replace(values=_steps(rule.stairs, len(clusters), len(prototypes)))


def _steps(stairs: Floats, M: int, K: int) -> Floats:
    """Return a drawn rule's steps as `stair_averages` reads them, each as a row of its ends and one of its heights.

    Equal neighbours are joined, and steps without a height are left out.
    """
    rows: list[list[float]] = []
    for (begin, *heights), end in zip(stairs.T.tolist(), [*stairs[0, 1:].tolist(), math.inf], strict=True):
        if rows and rows[-1] == heights and rows[-2][1] == begin:
            rows[-2][1] = end
        elif any(heights):
            rows += [[begin, end], heights]
    values = np.zeros((M, len(rows), K))
    values[:, :, :2] = np.reshape(rows, (-1, 2))
    return values


@lru_cache(maxsize=16)
def _table(
    averaging: Averaging, regions: Callable[[list[bool]], Iterator[Region]], prototypes: Labels, clusters: Labels,
    point_set: int,
) -> RuleTable:  # fmt: skip
    if is_sampled(averaging, len(prototypes)):
        points = symmetric_points(len(prototypes), point_set)
        values = np.array([np.vstack([[own == label for own in prototypes], points]) for label in clusters])
        return RuleTable(int(averaging), np.full((len(clusters), 1, len(prototypes) - 1, 2), -1), values)
    listed = [list(regions([own == label for own in prototypes])) for label in clusters]
    return _packed(averaging, len(prototypes), listed)


@lru_cache(maxsize=64)
def rank_table(K: int, M: int, lam: float) -> RuleTable:
    """Return the weights g(rank) of Neural Gas as overlapping regions, which is right for A and G, though not for N.

    With q = exp(−1/λ), q^rank_S = Π_T (q + (1 − q)[d_S < d_T]). Multiplied out, that needs K integrals in K − 1
    dimensions where the orders of the prototypes need K!.
    """
    q = math.exp(-1 / lam) if lam else 0.0
    regions = [
        Region(nearer_than(S, beaten), only(K, {S: weight}))
        for count in range(K)
        if (weight := rank_weight(0.0, K, lam) * (1 - q) ** count * q ** (K - 1 - count))
        for S in range(K)
        for beaten in combinations([T for T in range(K) if T != S], count)
    ]
    return _packed(Averaging.STEPS, K, [regions] * M)
