"""The phase diagram of the equilibrium, which shows the α̃ of each transition against a swept parameter.

The regions between the transitions are shaded, and named after their lowest state.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

import numpy as np

from lvqdash.figures.equilibrium.branches import KIND_NAMES, KIND_TERMS, SPINODAL_MEANINGS, set_size_axis
from lvqdash.figures.equilibrium.states import COUNTS
from lvqdash.figures.labels import position, within
from lvqdash.figures.marks import settings_ring
from lvqdash.figures.parts import Canvas, Figure, PlotAxis, axis
from lvqdash.figures.regions import shade, strips
from lvqdash.figures.sweep_axes import key_name, places
from lvqdash.figures.text import csv_name, symbols, worded
from lvqdash.figures.theme import Theme
from lvqdash.figures.training_set.phases import exact_onset
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.regions import PhaseRegion, StateKind
from lvqdash.solvers.equilibrium.transitions import Transition
from lvqdash.tasks.sweep import SweepResult

_LONGEST_JOIN = 1.2
"""The most by which ln α̃ may change from one point of a line to the next."""
_MOST_CHANGE = 0.2
"""The most by which the share of the examples that a prototype wins may change there."""
_Line = list[tuple[int, Transition]]
"""A transition at successive places along the sweep's axis, each with the index of its place."""


def _distance(one: Transition, other: Transition) -> float:
    """Return how unlike two transitions are. It is ∞ if they are far apart, or differ in kind or in their states."""
    if (one.kind, one.patterns) != (other.kind, other.patterns):
        return math.inf
    gap = abs(math.log(one.alpha_c / other.alpha_c))
    change = np.abs(np.subtract(one.shares, other.shares))
    return gap + change.sum() if gap < _LONGEST_JOIN and change.max(initial=0) < _MOST_CHANGE else math.inf


def transition_lines(rows: Sequence[Sequence[Transition]]) -> list[_Line]:
    """Join the transitions into lines. `rows` holds those at each place along the sweep's axis.

    Two transitions at neighbouring places are joined if each is the other's nearest.
    """
    lines: list[_Line] = []
    for place, row in enumerate(rows):
        ends = [each for each in lines if each[-1][0] == place - 1]
        distances = np.array([[_distance(end[-1][1], transition) for transition in row] for end in ends])
        for column, transition in enumerate(row):
            nearest = int(distances[:, column].argmin()) if ends else 0
            if ends and distances[nearest].argmin() == column and distances[nearest, column] < math.inf:
                ends[nearest].append((place, transition))
            else:
                lines.append([(place, transition)])
    return lines


def _path(lines: Sequence[_Line], values: Floats, kind: str, key: str) -> Floats:
    """Return the lines of one kind as rows (value, α̃), with NaN between them. `key` says which α̃ of a transition."""
    points: list[tuple[float, float | None]] = []
    for one in lines:
        if one[0][1].kind == kind:
            points += [(values[place], getattr(transition, key)) for place, transition in one]
            points.append((np.nan, np.nan))
    return np.array(points, dtype=float).reshape(-1, 2)


def _styles(theme: Theme) -> Iterator[tuple[str, str, str, str, str]]:
    """Yield for each curve of the diagram the kind of its transitions, the key of its α̃, its name, colour and dash."""
    for index, (kind, name) in enumerate(KIND_NAMES.items()):
        if term := KIND_TERMS.get(kind):
            words = name if theme.compact else f"{name} ({term})"
            yield kind, "alpha_c", worded(words, csv_name(name)), theme.neutral(index), "solid"
        else:
            yield kind, "alpha_c", worded(name, f"a minimum {csv_name(name)}"), theme.neutral(index), "dash"
    for (key, meaning), dash in zip(SPINODAL_MEANINGS.items(), ("dot", "longdashdot"), strict=True):
        words = meaning if theme.compact else f"{meaning} (spinodal)"
        yield "first_order", key, worded(words, f"spinodal: {csv_name(meaning)}"), theme.neutral(1), dash


def _size_axis(theme: Theme, heights: list[float], searched: Sequence[float]) -> PlotAxis:
    """Return an axis that holds these α̃, with room for the outer regions' names as far as those were searched."""
    shown = heights or searched
    low, high = np.clip([0.6 * min(shown), 1.6 * max(shown)], min(searched), max(searched))
    return set_size_axis(theme, min([low, *heights]), max([high, *heights]))


def region_name(kind: StateKind) -> str:
    """Return the name of a region. What follows a colon explains, and is not needed to tell regions apart."""
    far, groups, rarer, unequal = kind
    if not groups:
        return worded("no valley: a prototype runs away", "no minimum: a prototype runs away")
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


def shade_regions(canvas: Canvas, values: Floats, columns: Sequence[Sequence[PhaseRegion]], y: PlotAxis) -> None:
    """Add a shade and a label for each region in view. `columns` holds the regions at each of the `values` of x."""
    by_kind = strips(values, columns)
    for (kind, polygons), colour in zip(by_kind.items(), _colours(canvas.theme, by_kind), strict=True):
        if middle := _middle(np.array(polygons), y):
            name = region_name(kind)
            shade(canvas, polygons, name, colour)
            within(canvas, name, *middle)


def phase_figure(result: SweepResult, canvas: Canvas) -> Figure:
    """Draw a sweep of the transitions along one axis, with the `exact` theory's line if that is beside it."""
    theme, along = canvas.theme, result.axes[0]
    values = places(along)
    lines = transition_lines([found.transitions for found in result.readings])
    # The axes must hold the values `across` and the `heights`.
    across, heights = list(values), []
    for kind, key, name, colour, dash in _styles(theme):
        x, y = _path(lines, values, kind, key).T
        if np.isfinite(y).any():
            look = {"mode": "lines+markers", "marker": theme.marker(colour, 5 if key == "alpha_c" else 3, rim=0)}
            canvas.line(x, y, name, theme.stroke(colour, 2.2 if dash == "solid" else 1.4, dash), **look)
            if key == "alpha_c":
                heights += y.tolist()
    if exact := canvas.beside.get("exact"):
        heights += exact_onset(exact, canvas).tolist()
    if marker := canvas.options.marker:
        settings_ring(canvas, marker)
        across.append(marker[0])
        heights.append(marker[1])
    x_axis = axis(theme, symbols(" ".join(key_name(result.scenario, along.key))), [min(across), max(across)])
    y_axis = _size_axis(theme, list(filter(math.isfinite, heights)), result.sweep.first.to_dict()["alphas"])
    shade_regions(canvas, values, [found.regions for found in result.readings], y_axis)
    drawn = canvas.figure("Phase diagram", x_axis, y_axis, legend=True, annotations=[])
    drawn["layout"]["legend"]["traceorder"] = "normal"
    return drawn
