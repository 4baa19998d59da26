"""Checking the points that a user has drawn."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from lvqdash.schema.errors import ScenarioError, invalid, quoted
from lvqdash.schema.values import LONGEST_LABEL, counted, number, text
from lvqdash.tables.spelling import label_of, plain_number
from lvqdash.tables.table import MOST_CLASSES

MOST_DRAWN = 500
_FURTHEST = 1e6
Drawn = tuple[tuple[Any, ...], ...]
"""Each point is (x, y) or (x, y, label)."""
_Reader = Callable[[Any], Any]
_listed = cast(_Reader, counted(0, MOST_DRAWN).func)
_short_text = cast(_Reader, text(LONGEST_LABEL).func)


def _label(given: Any) -> int | str:
    if not (name := _short_text(given)):
        raise invalid("must have a whole number or a short name as its label, not an empty one")
    return label_of(name)


def _coordinate(given: Any) -> float:
    """Return a coordinate as a number. The plain text that a link holds is read the quick way."""
    if isinstance(given, str) and abs(value := plain_number(given)) <= _FURTHEST:
        return value + 0.0
    return number(given, -_FURTHEST, _FURTHEST)


def _point(given: Any, labels: dict[str, int | str]) -> tuple[Any, ...]:
    """Return one checked point. `labels` remembers the label that each spelling stands for."""
    if not isinstance(given, (list, tuple, np.ndarray)) or len(given) not in (2, 3):
        found = f"a list of {len(given):,}" if isinstance(given, (list, tuple)) else quoted(given)
        raise invalid(f"must be [x, y] or [x, y, label], not {found}")
    x, y = _coordinate(given[0]), _coordinate(given[1])
    if len(given) == 2:
        return x, y
    spelling = repr(given[2])
    if spelling not in labels:
        labels[spelling] = _label(given[2])
    return x, y, labels[spelling]


def checked_points(given: Any) -> Drawn:
    """Return the points with numbers as their coordinates, or raise `ScenarioError`."""
    points: list[tuple[Any, ...]] = []
    labels: dict[str, int | str] = {}
    for index, point in enumerate(_listed(given)):
        try:
            points.append(_point(point, labels))
        except ScenarioError as error:
            raise error.within(index) from None
    lengths = [len(point) for point in points]
    if len(set(lengths)) > 1:
        having, lacking = lengths.index(3) + 1, lengths.index(2) + 1
        raise invalid(f"must all have a label, or all have none; point {having} has one, and point {lacking} has none")
    if (count := len(set(labels.values()))) > MOST_CLASSES:
        raise invalid(f"must have at most {MOST_CLASSES} different labels, not {count}")
    return tuple(points)
