"""Sharing N coordinates out among the groups of features.

The first coordinates are a basis of the signal space, group after group. The others go to the groups in turn, as cards
are dealt, and a group that has its number is left out. Round clusters are one group.
"""

import math
from bisect import bisect_left

import numpy as np

from lvqdash.kernels import Floats, Ints


def group_sizes(shares: Floats, N: int) -> Ints:
    """Return the whole numbers near φN that sum to N, for groups with the shares φ.

    They are rounded by Sainte-Laguë's method, under which no group shrinks when N grows.
    """
    phi = shares.tolist()
    sizes = [max(math.floor(share * (N - len(phi) / 2)) - 1, 0) for share in phi]
    for _ in range(N - sum(sizes)):
        sizes[min(range(len(phi)), key=lambda group: (sizes[group] + 0.5) / phi[group])] += 1
    return np.array(sizes)


def least_total(shares: Floats, needs: Ints) -> int:
    """Return the least N at which each group has as many coordinates as it needs. Every larger N has them too."""
    enough = math.ceil((needs / shares).max()) + len(shares)
    return bisect_left(range(enough), True, key=lambda N: bool(np.all(group_sizes(shares, N) >= needs)))


def coordinate_groups(signal_groups: Ints, sizes: Ints) -> Ints:
    """Return the group of each coordinate, for groups of these sizes. `signal_groups` are those of the first ones."""
    further = sizes - np.bincount(signal_groups, minlength=len(sizes))
    return np.concatenate([signal_groups, np.nonzero(np.arange(further.max())[:, None] < further)[1]])


def dealt(blocks: Floats) -> Floats:
    """Return blocks [..., group, point, column] as coordinates outside the signal space, [..., point, coordinate]."""
    *stack, count, points, columns = blocks.shape
    return np.moveaxis(blocks, -3, -1).reshape(*stack, points, columns * count)


def by_group(points: Floats, groups: Ints) -> Floats:
    """Return points [..., point, coordinate] as [..., group, point, column], given the group of each coordinate.

    Each group has its own coordinates in their order, and then zeros up to the size of the largest.
    """
    sizes = np.bincount(groups)
    if len(sizes) == 1:
        return points[..., None, :, :]
    parts = np.zeros((*points.shape[:-2], len(sizes), points.shape[-2], sizes.max()))
    for group, size in enumerate(sizes):
        parts[..., group, :, :size] = points[..., groups == group]
    return parts
