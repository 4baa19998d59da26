"""The cuts that boundaries and windows make in a plane of span(B). d_S is a point's squared distance from w_S."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.rules import Rule
from lvqdash.rules.regions import nearer_than
from lvqdash.schema.values import Label

Point = tuple[float, float]


class Cut(NamedTuple):
    """A cut holds the points with d_near − d_far ≤ slack · (the window's half-width) for each side (near, far, slack).

    If `edge` is set, it holds only those for which the first of these is an equality, and so is a line.
    """

    sides: list[tuple[int, int, int]]
    edge: bool


def boundary_cuts(labels: Sequence[object]) -> list[Cut]:
    """Return the lines at which the nearest prototype changes to one of another label."""
    K = len(labels)
    return [
        Cut([(S, T, 0), *((near, far, 0) for near, far in nearer_than(S, range(K)) if far != T)], True)
        for S, T in combinations(range(K), 2)
        if labels[S] != labels[T]
    ]


def window_cuts(rule: Rule, labels: Sequence[Label]) -> list[Cut]:
    """Return the areas in which an example of some class is inside the window.

    They are the rule's regions, as deep as the window is wide.
    """
    cuts = []
    for label in dict.fromkeys(labels):
        for region in rule.regions([own == label for own in labels]):
            sides = [(near, far, 0) for near, far in region.edges]
            near, far, _ = sides[0]
            cut = Cut([(far, near, 1), *sides], edge=False)
            if cut not in cuts:
                cuts.append(cut)
    return cuts


def outline(cuts: Sequence[Cut], points: Floats, lengths: Floats, half_width: float, reach: float) -> Floats:
    """Return the cuts' corners within ±reach, as rows (x, y), with a row of NaN after each cut.

    `points` [prototype, axis] are the prototypes' places in the plane, and `lengths` their Q_SS. At a point x of the
    plane d_S = Q_SS − 2 x·w_S + x², with the full Q_SS, so a prototype far out of the plane loses ground in it.
    `assets/scripts/motion/outline.js` does the same for the moments that are played in the browser.
    """
    corners: list[Point] = []
    for cut in cuts:
        shape = [(-reach, -reach), (reach, -reach), (reach, reach), (-reach, reach)]
        for index, (near, far, slack) in enumerate(cut.sides):
            a, b = (2 * (points[far] - points[near])).tolist()
            c = float(lengths[near] - lengths[far]) - slack * half_width
            shape = _clipped(shape, [a * x + b * y + c for x, y in shape], cut.edge and index == 0)
        if shape:
            corners += [*shape, shape[0], (np.nan, np.nan)]
    return np.array(corners).reshape(-1, 2)


def extent_within(corners: Floats, bounds: Floats) -> tuple[float, float]:
    """Return the area and the length of the edges of an `outline`, as far as it lies within the bounds [axis, end]."""
    area = length = 0.0
    for piece in np.split(corners, np.flatnonzero(np.isnan(corners[:, 0]))):
        shape = [(x, y) for x, y in piece.tolist() if not math.isnan(x)]
        for axis, (low, high) in enumerate(bounds.tolist()):
            shape = _clipped(shape, [low - point[axis] for point in shape], False)
            shape = _clipped(shape, [point[axis] - high for point in shape], False)
        sides = list(zip(shape, shape[1:] + shape[:1], strict=True))
        area += abs(sum(one[0] * other[1] - other[0] * one[1] for one, other in sides)) / 2
        length += sum(math.dist(one, other) for one, other in sides)
    return area, length


def _clipped(shape: list[Point], excess: list[float], only_edge: bool) -> list[Point]:
    """Return the part of a convex shape where the `excess`, which is given at its corners, is not positive.

    This is one step of Sutherland and Hodgman's clipping. With `only_edge`, it returns the points where the excess is
    0.
    """
    kept = []
    for i, (x, y) in enumerate(shape):
        if (excess[i - 1] <= 0) != (excess[i] <= 0):
            share = excess[i] / (excess[i] - excess[i - 1])
            kept.append((x + share * (shape[i - 1][0] - x), y + share * (shape[i - 1][1] - y)))
        if excess[i] <= 0 and not only_edge:
            kept.append((x, y))
    return kept
