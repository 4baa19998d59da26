"""The regions of a phase diagram, shaded and named after their lowest state."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from lvqdash.figures.equilibrium.states import COUNTS
from lvqdash.figures.labels import Label, position, within
from lvqdash.figures.parts import Trace
from lvqdash.figures.regions import shade, strips
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.regions import PhaseRegion, StateKind

Column = Sequence[PhaseRegion]
"""Those at one value of the diagram's other axis."""


def region_name(kind: StateKind) -> str:
    """What follows a colon explains, and is not needed to tell regions apart."""
    far, groups, rarer, unequal = kind
    if not groups:
        return "no minimum: a prototype runs away"
    if groups == (1,):
        return f"{COUNTS[far]} far out: one serves all the data"
    name = "specialised" if len(groups) > 1 else "unspecialised"
    parts = [f"{COUNTS[far]} far out", f"{COUNTS[sum(groups)]} {name}"] if far else [name]
    if len(groups) > 1 and sum(groups) > 2:
        sharing = " and ".join(COUNTS[size] for size in groups if size > 1)
        parts.append(f"{sharing} together{' on a rarer cluster' * rarer}" if sharing else "all apart")
    parts += ["unequal lengths"] * unequal
    return ", ".join(parts) if parts[1:] else f"{name}: clusters {'not ' * (len(groups) == 1)}detected"


def _colours(theme: Theme, kinds: Iterable[StateKind]) -> Iterator[str]:
    """The usual kinds have the same colour in every diagram."""
    usual = {(2,): 2, (3,): 2, (1, 1): 3, (2, 1): 3}
    others = cycle((0, 1, 5))
    for kind in kinds:
        is_usual = kind.groups in usual and kind == StateKind(groups=kind.groups)
        yield theme.neutral(usual[kind.groups] if is_usual else next(others) if kind.groups else 4)


def _middle(polygons: Floats, y: dict[str, Any]) -> tuple[float, float] | None:
    """Of the strip that halves the region's area in view, if any is in view."""
    heights = np.clip([[position(y, alpha) for alpha in strip[:, 1]] for strip in polygons], *y["range"])
    areas = np.cumsum(heights @ [-1, -1, 1, 1])
    index = np.searchsorted(areas, areas[-1] / 2)
    return (float(polygons[index, :, 0].mean()), float(heights[index].mean())) if areas[-1] > 1e-9 else None


def shaded_regions(
    theme: Theme, values: Floats, columns: Sequence[Column], y: dict[str, Any]
) -> tuple[list[Trace], list[Label]]:
    by_kind, traces, labels = strips(values, columns), list[Trace](), list[Label]()
    for (kind, polygons), colour in zip(by_kind.items(), _colours(theme, by_kind), strict=True):
        if middle := _middle(np.array(polygons), y):
            traces.append(shade(theme, polygons, name := region_name(kind), colour))
            labels.append(within(theme, name, *middle))
    return traces, labels
