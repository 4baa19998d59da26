"""The moment that a figure of a scene shows, and the trails that lead there."""

import math
from typing import NamedTuple

import numpy as np

from lvqdash.figures.points.looks import are_named
from lvqdash.kernels import Floats
from lvqdash.tasks.scene import Scene

_ROUNDING = 1e-4
"""A link's cursor is rounded, and may lie beyond its frame by this share."""
_TRAIL_POINTS = 12
_MOST_WITH_WHOLE_TRAILS, _MOST_WITH_LONG_TRAILS = 12, 32


class Place(NamedTuple):
    """A place among a scene's frames."""

    position: float
    """It is 0 at the first frame and 1 at the next."""
    is_finished: bool
    single: int | None
    """The index of the single example that has just been shown, if there is one to mark."""

    def of(self, values: Floats) -> Floats:
        """Return what `values`, whose first axis is the frame, are at this place."""
        before, after = values[math.floor(self.position)], values[math.ceil(self.position)]
        between: Floats = before + self.position % 1 * (after - before)
        return between

    def metric(self, scene: Scene) -> Floats | None:
        """Return the scene's learned matrix at this place, if its plane has one."""
        return None if scene.metrics is None else self.of(scene.metrics)


def place_of(scene: Scene, cursor: float | None) -> Place:
    """Return the place of a time, or the end for None. A single example that is under way counts as shown."""
    last = len(scene.times) - 1
    if cursor is None or cursor >= scene.times[-1]:
        return Place(last, True, None)
    frame = int(np.searchsorted(scene.times, cursor * (1 - _ROUNDING)))
    if frame <= len(scene.singles.winners):
        return Place(frame, False, frame - 1 if frame else None)
    return Place(float(np.interp(cursor, scene.times, np.arange(last + 1))), False, None)


class Trails(NamedTuple):
    """This says which frames a trail passes through. The trails of many prototypes would tangle if they had all."""

    stride: int
    """A trail has every frame whose number is a multiple of this."""
    most: int
    """It has only so many of the latest."""

    def until(self, w: Floats, place: Place) -> Floats:
        """Return the trails of `w` [frame, prototype, axis] up to a place, as [prototype, point, axis]."""
        passed = w[: math.ceil(place.position) : self.stride][-self.most :]
        return np.concatenate([passed, place.of(w)[None]]).swapaxes(0, 1)


def trails_of(scene: Scene) -> Trails:
    """Return exact trails for a short run of a few prototypes. Others are smooth, and in a crowd or a map short."""
    frames, K, _ = scene.w.shape
    if are_named(scene) and (scene.arrive_in_turn or frames == len(scene.singles.winners) + 1):
        return Trails(1, frames)
    if len(scene.lattice) or K > _MOST_WITH_LONG_TRAILS:
        return Trails(3, 3)
    if K > _MOST_WITH_WHOLE_TRAILS:
        return Trails(math.ceil(frames / _TRAIL_POINTS), 3)
    return Trails(math.ceil(frames / _TRAIL_POINTS), frames)
