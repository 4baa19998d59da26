"""The positions that a slider gets in a saved file: round numbers, the most needed first."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_MANTISSAS = (
    (1, 1.1, 1.2, 1.3, 1.5, 1.7, 2, 2.2, 2.5, 2.7, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9),
    (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8),
    (1, 1.5, 2, 3, 5, 7),
    (1, 2, 5),
    (1, 3),
    (1,),
)
_FEWEST = 5
Position = float | None
"""A value of a slider. None is its stop for no value at all."""


def _ladders(low: float, high: float, step: float | None, whole: bool) -> Iterator[list[float]]:
    """Yield lists of round numbers that span a slider's range, from the finest list to the coarsest."""
    if not step and high > 20 * low:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        yield from ([each * 10.0**decade for decade in decades for each in mantissas] for mantissas in _MANTISSAS)
        yield from ([10.0**decade for decade in decades if decade % every == 0] for every in (2, 3, 100))
        return
    first = math.floor(math.log10(high - low)) - 2
    for size in (each * 10.0**decade for decade in range(first, first + 4) for each in (1, 2, 5)):
        if size >= (step or float(whole)) * (1 - 1e-9):
            yield [size * n for n in range(math.ceil(low / size), math.floor(high / size) + 1)]


def _spread(values: list[Position], chosen: list[Position]) -> list[Position]:
    """Return the sorted `values` reordered, so that any beginning of the list covers the slider evenly.

    The `chosen` ones come first. Next is always the value whose place is the farthest from all those taken, and of two
    such values the one with fewer digits.
    """
    order = [values.index(value) for value in chosen]
    while rest := [index for index in range(len(values)) if index not in order]:
        order.append(max(rest, key=lambda i: (min(abs(i - other) for other in order), -len(str(values[i])))))
    return [values[index] for index in order]


def positions(
    scale: Mapping[str, Any], own: Position, wanted: Iterable[Position], most: int
) -> tuple[list[Position], int]:
    """Return a slider's positions, the most needed first, and the number of them that a file must have.

    `scale` is the slider's `data-scale`. Its `own` value comes first, then its ends and the `wanted` values that it can
    take. Round numbers follow, as long as there are no more than `most` positions in all.
    """
    low, high = scale["slider"]
    whole = scale["whole"]
    stops: list[Position] = [low, high]
    if scale["zero"]:
        stops.append(0.0)
    if scale["unlimited"]:
        stops.append(None)
    inside = [each for each in wanted if each is not None and low <= each <= high and not (whole and each % 1)]
    needed = list(dict.fromkeys([own, *stops, *inside]))
    values = set(needed)
    for ladder in _ladders(low, high, scale["step"], whole):
        rounded = {float(round(each) if whole else f"{each:.10g}") for each in ladder}
        filled = values | {each for each in rounded if low <= each <= high}
        if len(filled) <= max(most, len(needed)):
            values = filled
            break
    rising = sorted(values, key=lambda value: math.inf if value is None else value)
    return _spread(rising, needed), min(max(len(needed), _FEWEST), len(rising))
