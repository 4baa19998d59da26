"""The pieces from which rules state their f: regions for the theory, and kernels for one example.

`d` holds the squared distance from the example to each prototype, and `right` says which have the example's label. J is
the nearest right prototype, and W the nearest wrong one.
"""

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from lvqdash.kernels import Flags, Floats, kernel


class Averaging(IntEnum):
    """The kernel that takes a rule's Gaussian averages, and what that makes of the rule's parameter."""

    STEPS = 0  # f is constant on each region; the parameter, if any, is the widest gap on the region's first edge
    RANKS = 1  # the regions are all orders, and hold ranks, which become exp(−rank/parameter), normalised
    BELL = 2  # a Gaussian window, as wide as the parameter, replaces each region's first edge
    SOFTMAX = 3  # the likelihood ratio of a mixture whose variance is the parameter
    STAIRS = 4  # the rule's `stairs` replace each region's first edge


class Region(NamedTuple):
    """A set of examples, defined by the order of their distances to the prototypes, and the value of f on it."""

    edges: Sequence[tuple[int, int]]
    """The K − 1 pairs (near, far) of prototypes for which d_near < d_far holds in the region."""
    f: Sequence[float]
    """The strength for each prototype."""


def only(count: int, values: dict[int, float]) -> list[float]:
    """Return `count` strengths, which are 0 except for the given ones."""
    return [values.get(S, 0.0) for S in range(count)]


def nearer_than(S: int, others: Sequence[int]) -> list[tuple[int, int]]:
    """Return the edges which say that prototype S is nearer than each of the others."""
    return [(S, T) for T in others if T != S]


def winner_regions(values: Sequence[float]) -> Iterator[Region]:
    """Yield the regions of a rule that moves only the nearest prototype S, with the strength `values[S]`."""
    K = len(values)
    return (Region(nearer_than(S, range(K)), only(K, {S: value})) for S, value in enumerate(values) if value)


def mistake_regions(right: Sequence[bool]) -> Iterator[Region]:
    """Yield, for each choice of J and W, the region d_W < d_J, with f_J = +1 and f_W = −1."""
    rights = [S for S, is_right in enumerate(right) if is_right]
    wrongs = [S for S, is_right in enumerate(right) if not is_right]
    for J in rights:
        for W in wrongs:
            edges = [(W, J), *nearer_than(J, rights), *nearer_than(W, wrongs)]
            yield Region(edges, only(len(right), {J: 1.0, W: -1.0}))


@kernel
def nearest(d: Floats, excluded: int) -> int:
    """Return the prototype with the least d, apart from `excluded`, which is −1 for none. The first wins a tie."""
    best = -1
    for S in range(len(d)):
        if excluded != S and (best < 0 or d[S] < d[best]):
            best = S
    return best


@kernel
def nearest_right_and_wrong(d: Floats, right: Flags) -> tuple[int, int]:
    """Return J and W, the nearest prototype with the example's label and the nearest without it."""
    J = W = -1
    for S in range(len(d)):
        if right[S]:
            if J < 0 or d[S] < d[J]:
                J = S
        elif W < 0 or d[S] < d[W]:
            W = S
    return J, W


@kernel
def step_strengths(d: Floats, right: Flags, stairs: Floats, f: Floats) -> None:
    """Set f_J and f_W to the heights of the last step that begins at or below d_J − d_W. See `Rule.stairs`."""
    J, W = nearest_right_and_wrong(d, right)
    step = 0
    while step + 1 < stairs.shape[1] and stairs[0, step + 1] <= d[J] - d[W]:
        step += 1
    f[J], f[W] = stairs[1, step], stairs[2, step]


@kernel
def neighbour_strengths(d: Floats, grid: Floats, lam: float, f: Floats) -> None:
    """Set f_S = exp(−g²/2λ²), where the `grid` has the g² of S and the winner. At λ = 0 the winner takes all."""
    winner = nearest(d, -1)
    f[winner] = 1.0
    if lam > 1e-9:
        for S in range(len(d)):
            f[S] = math.exp(-grid[winner, S] / (2.0 * lam * lam))


@kernel
def nothing_more(d: Floats, right: Flags, parameter: float, f: Floats) -> None:
    """Do nothing. Training reads a drawing's steps and a map's grid as data, so that neither has to be compiled."""
