"""The cells of prototypes in a plane, with their edges and the window. d_S is a point's squared distance from w_S.

Each shape is convex, and is found from the half-planes whose common part it is. That needs no special case for
prototypes that lie on one line. `assets/scripts/motion/cells.js` does the same for the moments that are played.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.kernels import Flags, Floats, Ints

_SQUARE = np.array([[1.0, 0, 1], [0, 1, 1], [-1, 0, 1], [0, -1, 1]])
"""The half-planes of the square in which all shapes end. A half-plane (a, b, c) holds the points with ax + by ≤ c."""
_EVERYWHERE, _NOWHERE = 2.0, -2.0
"""The c of half-planes that hold the whole square, and none of it."""
_TINY = 1e-11


class Square(NamedTuple):
    """The part of the plane in which shapes are drawn, which reaches so far from its middle along each axis."""

    x: float
    y: float
    reach: float


class _Shapes(NamedTuple):
    """The sides of convex shapes. Each runs anticlockwise, and there is one for each half-plane of each shape."""

    starts: Floats
    """It has the shape [shape, side, axis], as have the `ends`."""
    ends: Floats
    angles: Floats
    exist: Flags
    """An entry is false for a half-plane that does not touch its shape."""


def _shapes(half_planes: Floats) -> _Shapes:
    """Return the parts of the square that lie in all their half-planes [shape, side, 3], whose (a, b) has length 1."""
    sides = np.concatenate([half_planes, np.broadcast_to(_SQUARE, (len(half_planes), 4, 3))], axis=1)
    normals, offsets = sides[..., :2], sides[..., 2]
    feet, along = normals * offsets[..., None], normals[..., ::-1] * [-1, 1]
    # The point foot + t · along of one side lies in another half-plane if t · slope ≤ room.
    others = normals.transpose(0, 2, 1)
    slope, room = along @ others, offsets[:, None] - feet @ others
    with np.errstate(all="ignore"):
        limit = room / slope
    first = np.where(slope < -_TINY, limit, -np.inf).max(axis=2)
    last = np.where(slope > _TINY, limit, np.inf).min(axis=2)
    is_shut_out = np.any((np.abs(slope) <= _TINY) & (room < -_TINY), axis=2)
    exist = (last - first > _TINY) & ~is_shut_out
    angles = np.arctan2(normals[..., 1], normals[..., 0])
    return _Shapes(feet + first[..., None] * along, feet + last[..., None] * along, angles, exist)


def pieces(lines: Floats) -> Floats:
    """Return lines [line, point, axis] as the points of one trace, with a row of NaN after each line."""
    return np.concatenate([lines, np.full((len(lines), 1, 2), np.nan)], axis=1).reshape(-1, 2)


class Cells:
    """The part of a square in which each prototype is the nearest. Of prototypes on one spot, the first has the cell.

    Each method returns the points of one trace, in the shape [point, axis], with a row of NaN after each piece. Under a
    `metric` Λ, which is 2 × 2, the squared distance is xᵀΛx, and the cells still have straight edges.
    """

    def __init__(self, w: Floats, square: Square, metric: Floats | None = None) -> None:
        self._metric = metric
        self._middle, self._reach = np.array([square.x, square.y]), square.reach
        self._w = (w - self._middle) / square.reach
        self._all = np.arange(len(w))
        self._sides = self._nearer(self._all[:, None], self._all)
        self._cells = _shapes(self._sides)
        self._owners = self._cells.exist.any(axis=1)

    def _nearer(self, near: Ints, far: Ints, slack: float = 0.0) -> Floats:
        """Return the half-planes in which d_near − d_far ≤ slack, for arrays of prototypes that broadcast."""
        apart, middle = self._w[far] - self._w[near], (self._w[far] + self._w[near]) / 2
        if self._metric is not None:
            apart = apart @ self._metric
        length = np.hypot(apart[..., 0], apart[..., 1])
        coincide = length < _TINY
        length = np.where(coincide, 1, length)
        normals = np.where(coincide[..., None], [1.0, 0.0], apart / length[..., None])
        offsets = np.sum(normals * middle, axis=-1) + slack / (2 * length * self._reach**2)
        holds_in_a_tie = near <= far if slack == 0 else slack > 0
        offsets = np.where(coincide, np.where(holds_in_a_tie, _EVERYWHERE, _NOWHERE), offsets)
        return np.concatenate([normals, offsets.clip(_NOWHERE, _EVERYWHERE)[..., None]], axis=-1)

    def _outlines(self, shapes: _Shapes, chosen: Sequence[int] | Ints, clockwise: bool = False) -> Floats:
        rows = [np.empty((0, 2))]
        for index in chosen:
            sides = np.flatnonzero(shapes.exist[index])
            if len(sides):
                order = sides[np.argsort(shapes.angles[index, sides], kind="stable")].tolist()
                corners = shapes.starts[index, [*order, order[0]]]
                rows += [corners[::-1] if clockwise else corners, np.full((1, 2), np.nan)]
        outlines: Floats = self._middle + self._reach * np.concatenate(rows)
        return outlines

    def _neighbours(self, labels: Ints, alike: bool) -> Flags:
        """Return which prototypes [S, T] share an edge, and have the same label or else different ones."""
        touch: Flags = self._cells.exist[:, : len(labels)] & self._owners & ((labels[:, None] == labels) == alike)
        return touch

    def areas(self, members: Sequence[int]) -> Floats:
        """Return the outlines of these prototypes' cells."""
        return self._outlines(self._cells, members)

    def edges(self, labels: ArrayLike, alike: bool = False) -> Floats:
        """Return the edges between the cells of different labels, or those between cells whose labels are `alike`."""
        S, T = np.nonzero(np.triu(self._neighbours(np.asarray(labels), alike)))
        lines = np.stack([self._cells.starts[S, T], self._cells.ends[S, T]], axis=1)
        return pieces(self._middle + self._reach * lines)

    def window(self, labels: ArrayLike, half_width: float) -> Floats:
        """Return where the d of some prototype of another label exceeds the winner's by at most the `half_width`.

        It is the whole square, with a hole in each cell. A hole is an outline that runs the other way round.
        """
        if not half_width:
            return np.empty((0, 2))
        differ = np.not_equal.outer(np.asarray(labels), np.asarray(labels))
        clear = self._nearer(self._all[:, None], self._all, -half_width)
        holes = _shapes(np.where(differ[..., None], clear, self._sides))
        whole = self._outlines(_shapes(np.empty((1, 0, 3))), [0])
        return np.concatenate([whole, self._outlines(holes, self._all, clockwise=True)])

    def window_of_pairs(self, labels: ArrayLike, half_width: float) -> Floats:
        """Return where the two nearest prototypes have different labels, and d that differ by at most `half_width`."""
        if not half_width:
            return np.empty((0, 2))
        first, second = np.nonzero(self._neighbours(np.asarray(labels), alike=False))
        pairs, sides = np.arange(len(first)), self._sides[second]
        sides[pairs, first] = self._sides[first, second]
        sides[pairs, second] = self._nearer(second, first, half_width)
        return self._outlines(_shapes(sides), pairs)
