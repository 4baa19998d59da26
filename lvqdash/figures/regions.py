"""The regions of a phase diagram.

The diagram is known only along some rows or columns, called slices here. Each is divided into stretches of one kind.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from lvqdash.figures.parts import Canvas, filled
from lvqdash.kernels import Floats

Slice = Sequence[tuple[float, float, Any]]
"""The beginning, the end and the kind of each stretch of a slice."""


def _matched(longer: Slice, shorter: Slice) -> Slice | None:
    """Return the shorter slice with a stretch of no length for each that it lacks, or None if it has one of its own."""
    rest = list(shorter)
    matched: list[tuple[float, float, Any]] = []
    for begin, _, kind in longer:
        edge = matched[-1][1] if matched else begin
        matched.append(rest.pop(0) if rest and rest[0][2] == kind else (edge, edge, kind))
    return None if rest else matched


def strips(values: Floats, slices: Sequence[Slice], halfway: bool = False) -> dict[Any, list[Floats]]:
    """Return for each kind its strips between neighbouring slices, which lie at these `values` of the other axis.

    A strip has four corners (value, place along the slice). Nothing is known between slices that do not match, so that
    stays empty, unless each is to reach `halfway` to the other.
    """
    by_kind: dict[Any, list[Floats]] = {}

    def join(here: float, one: Slice, there: float, other: Slice) -> None:
        for (begin, end, kind), (other_begin, other_end, _) in zip(one, other, strict=True):
            corners = np.array([(here, begin), (there, other_begin), (there, other_end), (here, end)])
            by_kind.setdefault(kind, []).append(corners)

    for pair in pairwise(zip(values, slices, strict=False)):
        (there, shorter), (here, longer) = sorted(pair, key=lambda each: len(each[1]))
        if shorter and (matched := _matched(longer, shorter)):
            join(here, longer, there, matched)
        elif halfway:
            for value, own in pair:
                join(value, own, (here + there) / 2, own)
    return by_kind


def shade(canvas: Canvas, polygons: Sequence[Floats], name: str, colour: str, strength: float = 1, **more: Any) -> None:
    """Add filled polygons, whose corners are rows (x, y). `strength` multiplies their opacity.

    They go behind all other traces, but in front of earlier shades.
    """
    across, up = np.concatenate([[*corners, (np.nan, np.nan)] for corners in polygons]).T
    fill = filled(colour, round(strength * (0.16 if canvas.theme.dark else 0.11), 3), "toself")
    hover = {"hoveron": "fills", "hoverinfo": "text", "text": name, "hovertemplate": None, "showlegend": False}
    canvas.line(across, up, name, canvas.theme.stroke(colour, 0), **fill | hover | more)
    canvas.traces.sort(key=lambda trace: trace.get("hoveron") != "fills")
