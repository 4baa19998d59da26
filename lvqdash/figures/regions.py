"""Regions between the rows or columns of a phase diagram, each of which is cut into stretches of one kind."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from lvqdash.figures.parts import Trace, line
from lvqdash.figures.theme import Theme, translucent
from lvqdash.kernels import Floats

Cut = Sequence[tuple[float, float, Any]]
"""The beginning, the end and the kind of each stretch."""


def _matched(longer: Cut, shorter: Cut) -> Cut | None:
    """The shorter cut, with a stretch of no length for each that it lacks; None if it has one of its own."""
    rest, matched = list(shorter), list[tuple[float, float, Any]]()
    for begin, _, kind in longer:
        edge = matched[-1][1] if matched else begin
        matched.append(rest.pop(0) if rest and rest[0][2] == kind else (edge, edge, kind))
    return None if rest else matched


def strips(values: Floats, cuts: Sequence[Cut], halfway: bool = False) -> dict[Any, list[Floats]]:
    """For each kind, the corners (value, place along the cut) of its strips between neighbouring cuts.

    Between unlike cuts nothing is known. That stays empty, unless each is to reach `halfway` to the other.
    """

    def between(here: float, one: Cut, there: float, other: Cut) -> Iterator[tuple[Any, Floats]]:
        for (begin, end, kind), (other_begin, other_end, _) in zip(one, other, strict=True):
            yield kind, np.array([(here, begin), (there, other_begin), (there, other_end), (here, end)])

    found: list[tuple[Any, Floats]] = []
    for pair in pairwise(zip(values, cuts, strict=False)):
        (there, shorter), (here, longer) = sorted(pair, key=lambda each: len(each[1]))
        if shorter and (matched := _matched(longer, shorter)):
            found += between(here, longer, there, matched)
        elif halfway:
            found += [strip for value, cut in pair for strip in between(value, cut, (here + there) / 2, cut)]
    by_kind: dict[Any, list[Floats]] = {}
    for kind, corners in found:
        by_kind.setdefault(kind, []).append(corners)
    return by_kind


def shade(theme: Theme, polygons: Sequence[Floats], name: str, colour: str, strength: float = 1.0) -> Trace:
    """Filled polygons, whose corners are rows (x, y)."""
    across, up = np.concatenate([[*corners, (np.nan, np.nan)] for corners in polygons]).T
    look = {
        "fill": "toself",
        "fillcolor": translucent(colour, round(strength * (0.16 if theme.dark else 0.11), 3)),
        "showlegend": False,
    }
    hover = {"hoveron": "fills", "hoverinfo": "text", "text": name, "hovertemplate": None}
    return line(across, up, name, theme.stroke(colour, 0), **look, **hover)
