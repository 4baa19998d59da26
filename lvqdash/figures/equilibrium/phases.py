"""Phase diagrams."""

import math
from collections.abc import Sequence

import numpy as np

from lvqdash.figures.equilibrium.branches import KIND_NAMES, SPINODAL_MEANINGS, set_size_axis
from lvqdash.figures.equilibrium.regions import shaded_regions
from lvqdash.figures.inputs import Inputs
from lvqdash.figures.parts import Figure, axis, dots, figure, line
from lvqdash.figures.sweep_axes import key_name, places
from lvqdash.figures.text import symbols
from lvqdash.figures.training_set.phases import exact_onset
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.transitions import Transition
from lvqdash.tasks.sweep import SweepResult

_LONGEST_JOIN, _MOST_CHANGE = 1.2, 0.2
"""From one point to the next: in ln α̃, and in the share of the examples that a prototype wins."""
Point = tuple[int, Transition]
"""A place along the sweep's axis, and a transition there."""


def _distance(one: Transition, other: Transition) -> float:
    """∞ for transitions of different kinds, or between different kinds of state."""
    if (one.kind, one.patterns) != (other.kind, other.patterns):
        return math.inf
    gap, change = abs(math.log(one.alpha_c / other.alpha_c)), np.abs(np.subtract(one.shares, other.shares))
    return gap + change.sum() if gap < _LONGEST_JOIN and change.max(initial=0) < _MOST_CHANGE else math.inf


def transition_lines(rows: Sequence[Sequence[Transition]]) -> list[list[Point]]:
    """The points of each transition. Two at neighbouring places are joined if each is the other's nearest."""
    lines: list[list[Point]] = []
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


def _path(lines: Sequence[Sequence[Point]], values: Floats, kind: str, end: str) -> Floats:
    """Rows of (value, α̃), with NaN between the lines."""
    paths = [[(values[place], getattr(each, end)) for place, each in one] for one in lines if one[0][1].kind == kind]
    return np.array([point for path in paths for point in [*path, (None, None)]], dtype=float).reshape(-1, 2)


def phase_figure(result: SweepResult, inputs: Inputs) -> Figure:
    theme, (along,), marker = inputs.theme, result.axes, inputs.options.marker
    names = KIND_NAMES | {kind: f"a minimum {KIND_NAMES[kind]}" for kind in ("appears", "vanishes")}
    lines = [
        (kind, "alpha_c", name, theme.neutral(index), "solid" if index < 2 else "dash")
        for index, (kind, name) in enumerate(names.items())
    ]
    lines += [
        ("first_order", end, f"spinodal: {meaning.split()[-1] if theme.compact else meaning}", theme.neutral(1), dash)
        for (end, meaning), dash in zip(SPINODAL_MEANINGS.items(), ("dot", "longdashdot"), strict=True)
    ]
    traces, values, heights = [], places(along), [marker[1]] if marker else []
    joined = transition_lines([found.transitions for found in result.readings])
    for kind, end, name, colour, dash in lines:
        x, y = _path(joined, values, kind, end).T
        if np.isfinite(y).any():
            heights += y[np.isfinite(y)].tolist() if end == "alpha_c" else []
            look = {"mode": "lines+markers", "marker": theme.marker(colour, 5 if end == "alpha_c" else 3, rim=0)}
            traces.append(line(x, y, name, theme.stroke(colour, 2.2 if dash == "solid" else 1.4, dash), **look))
    if exact := inputs.beside.get("exact"):
        traces += (onset := exact_onset(exact, theme))
        heights += [alpha for trace in onset for alpha in trace["y"].exact.tolist() if math.isfinite(alpha)]
    if marker:
        ring = theme.marker(theme.colours.ink, 11, "circle-open")
        traces.append(dots(marker[:1], marker[1:], "your settings", ring, cliponaxis=False, meta={"live": True}))
    across, searched = [*values, *(marker or ())[:1]], list(result.sweep.first.to_dict()["alphas"])
    # With room for the outer regions' names, as far as those are known.
    ends = np.clip([0.6 * min(heights or searched), 1.6 * max(heights or searched)], min(searched), max(searched))
    x_axis = axis(theme, symbols(" ".join(key_name(result.scenario, along.key))), [min(across), max(across)])
    y_axis = set_size_axis(theme, min([ends[0], *heights]), max([ends[1], *heights]))
    shades, labels = shaded_regions(theme, values, [found.regions for found in result.readings], y_axis)
    drawn = figure(theme, "Phase diagram", [*shades, *traces], x_axis, y_axis, legend=True, annotations=labels)
    drawn["layout"]["legend"]["traceorder"] = "normal"
    return drawn
