"""Edits of painted points."""

from typing import Any

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.values import number
from lvqdash.tables.drawn import MOST_DRAWN, Drawn
from lvqdash.tables.table import Table, sorted_labels

ERASER_RADIUS = 0.35
"""The reach of the eraser, as `assets/scripts/overlays/easel.js` shows it."""
_FURTHEST = 1e6


def stroke_of(value: Any) -> Floats:
    """Return the points [point, axis] of a stroke, which the browser writes as "x,y;x,y"."""
    pairs = [point.split(",") for point in str(value).split(";")]
    if len(pairs) > 2 * MOST_DRAWN or any(len(pair) != 2 for pair in pairs):
        raise invalid(f"must be at most {2 * MOST_DRAWN:,} points, written as x,y;x,y")
    return np.array([[number(each, -_FURTHEST, _FURTHEST) for each in pair] for pair in pairs]).round(2)


def labels_of(points: Drawn) -> list[int | str]:
    """Return the labels of the points, in the order of their classes."""
    return sorted_labels({point[2] for point in points if len(point) > 2})


def _label(points: Drawn, brush: int) -> int | str:
    """Return the label of the class with this number, counted from 1. Beyond the last class, a new one begins."""
    labels = labels_of(points)
    if brush <= len(labels):
        return labels[brush - 1]
    last = labels[-1] if labels else 0
    return last + 1 if isinstance(last, int) else f"{last}+"


def painted(points: Drawn, stroke: Floats, brush: int) -> Drawn:
    """Return the points with as much of a stroke as there is room for. The `brush` 0 erases those near to it."""
    if not brush:
        places = np.reshape([point[:2] for point in points], (-1, 1, 2))
        stays = np.linalg.norm(places - stroke, axis=2).min(axis=1) > ERASER_RADIUS
        return tuple(point for point, is_far in zip(points, stays, strict=True) if is_far)
    room = MOST_DRAWN - len(points)
    if not room:
        raise ScenarioError(f"there is room for {MOST_DRAWN} points, and it is full; erase some first")
    label = () if points and len(points[0]) == 2 else (_label(points, brush),)
    return (*points, *((x, y, *label) for x, y in stroke[:room].tolist()))


def copied(table: Table) -> Drawn:
    """Return a table of made points as painted ones, or none if they are too many or do not lie in a plane."""
    *coordinates, last = table.columns
    if not table.is_made or len(coordinates) != 2 or not last.given_labels or len(table.lines) > MOST_DRAWN:
        return ()
    names, of_rows = last.given_labels
    places = np.column_stack([column.numbers for column in coordinates]).round(2).tolist()
    return tuple((x, y, names[index]) for (x, y), index in zip(places, of_rows.tolist(), strict=True))
