"""A rule's regions as arrays that the kernels can read."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.rules import RULES
from lvqdash.rules.base import Averaging


class Table(NamedTuple):
    averaging: int
    edges: Ints
    """[cluster, region, edge] → (near, far); −1 marks the regions that a cluster lacks."""
    values: Floats
    """[cluster, region, prototype] → f, or the rank for `Averaging.RANKS`."""


@lru_cache(maxsize=256)
def table(name: str, prototypes: Sequence[Hashable], clusters: Sequence[Hashable]) -> Table:
    """The table of a rule, given the labels of the prototypes and of the clusters as tuples."""
    rule, K = RULES[name], len(prototypes)
    regions = [list(rule.regions([own == label for own in prototypes])) for label in clusters]
    shape = (len(clusters), max(map(len, regions)))
    edges, values = np.full((*shape, K - 1, 2), -1, dtype=np.int64), np.zeros((*shape, K))
    for sigma, of_cluster in enumerate(regions):
        for row, region in enumerate(of_cluster):
            edges[sigma, row] = np.reshape(region.edges, (K - 1, 2))
            values[sigma, row] = region.f
    return Table(int(Averaging(rule.averaging)), edges, values)


def unlabelled(name: str, K: int, M: int) -> Table:
    return table(name, (0,) * K, (0,) * M)
