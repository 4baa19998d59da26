"""The regions of a phase diagram, shaded and named after their lowest state."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

import numpy as np

from lvqdash.figures.equilibrium.states import COUNTS
from lvqdash.figures.labels import position, within
from lvqdash.figures.notes import Annotation
from lvqdash.figures.parts import PlotAxis, Trace
from lvqdash.figures.regions import shade, strips
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.regions import PhaseRegion, StateKind


def region_name(kind: StateKind) -> str:
    """Return the name of a region. What follows a colon explains, and is not needed to tell regions apart."""
    far, groups, rarer, unequal = kind
    if not groups:
        return "no minimum: a prototype runs away"
    if groups == (1,):
        return f"{COUNTS[far]} far out: one serves all the data"
    specialised = len(groups) > 1
    name = "specialised" if specialised else "unspecialised"
    parts = [f"{COUNTS[far]} far out", f"{COUNTS[sum(groups)]} {name}"] if far else [name]
    if specialised and sum(groups) > 2:
        sharing = " and ".join(COUNTS[size] for size in groups if size > 1)
        together = "together on a rarer cluster" if rarer else "together"
        parts.append(f"{sharing} {together}" if sharing else "all apart")
    if unequal:
        parts.append("unequal lengths")
    if len(parts) > 1:
        return ", ".join(parts)
    return "specialised: clusters detected" if specialised else "unspecialised: clusters not detected"


def _colours(theme: Theme, kinds: Iterable[StateKind]) -> Iterator[str]:
    """Yield a colour for each kind. The usual kinds have the same in every diagram."""
    usual = {(2,): 2, (3,): 2, (1, 1): 3, (2, 1): 3}
    others = cycle((0, 1, 5))
    for kind in kinds:
        if kind.groups in usual and kind == StateKind(groups=kind.groups):
            yield theme.neutral(usual[kind.groups])
        else:
            yield theme.neutral(next(others) if kind.groups else 4)


def _middle(polygons: Floats, y: PlotAxis) -> tuple[float, float] | None:
    """Return the middle of the strip that halves a region's area in view, or None if none of it is in view."""
    heights = np.clip([[position(y, alpha) for alpha in strip[:, 1]] for strip in polygons], *y["range"])
    areas = np.cumsum(heights @ [-1, -1, 1, 1])
    index = np.searchsorted(areas, areas[-1] / 2)
    return (float(polygons[index, :, 0].mean()), float(heights[index].mean())) if areas[-1] > 1e-9 else None


def shaded_regions(
    theme: Theme, values: Floats, columns: Sequence[Sequence[PhaseRegion]], y: PlotAxis
) -> tuple[list[Trace], list[Annotation]]:
    """Return a shade and a label for each region in view. `columns` holds the regions at each of the `values` of x."""
    by_kind = strips(values, columns)
    traces, labels = [], []
    for (kind, polygons), colour in zip(by_kind.items(), _colours(theme, by_kind), strict=True):
        if middle := _middle(np.array(polygons), y):
            name = region_name(kind)
            traces.append(shade(theme, polygons, name, colour))
            labels.append(within(theme, name, *middle))
    return traces, labels
