"""The phases of two unlabelled prototypes on a stored set: their names, and their diagram in α and temperature."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from lvqdash.figures.labels import within
from lvqdash.figures.marks import settings_ring
from lvqdash.figures.parts import SILENT, Canvas, Figure, PlotAxis, Trace, axis, packed, ticks_at
from lvqdash.figures.regions import Slice, shade, strips
from lvqdash.figures.text import worded
from lvqdash.figures.theme import Style, Theme, translucent
from lvqdash.kernels import Flags, Floats
from lvqdash.scenario.training_set import TrainingSet
from lvqdash.solvers.training_set.tracing import Stretch
from lvqdash.tasks.sweep import SweepResult
from lvqdash.theory.training_set.state import Phase

PHASE_NAMES = {
    Phase.UNSPECIALISED: "unspecialised: the axis wanders freely",
    Phase.GLASS: "glass: clusters are found in noise",
    Phase.SPECIALISED: "specialised: the true clusters are found",
    Phase.LOPSIDED: "lopsided: one prototype takes nearly all",
    Phase.RUNAWAY: "no state: a prototype runs away",
    None: "no solution found",
}
_COLOURS = {Phase.UNSPECIALISED: 2, Phase.GLASS: 1, Phase.SPECIALISED: 3, Phase.LOPSIDED: 0, Phase.RUNAWAY: 4, None: 4}
_CLICKABLE = 48
"""The number of places that can be clicked across the diagram. There are about half as many up it."""


def size_axis(theme: Theme, low: float, high: float) -> PlotAxis:
    """Return the logarithmic axis of α, whose ticks are plain numbers unless it reaches very far."""
    bounds = [low, high] if high > 1.01 * low else [low / 2, high * 2]
    spec = axis(theme, worded("stored examples per dimension α", "training set α = P / N"), bounds, log=True)
    if spec.get("dtick") == 1 and bounds[1] < 1e4:
        spec |= ticks_at(np.logspace(-3, 3, 7).tolist())
    return spec


def _joined(stretches: Sequence[Stretch], kind_of: Callable[[Stretch], Any]) -> Slice:
    """Return the stretches with the kinds that `kind_of` gives them, and with neighbours of one kind joined."""
    groups = [(kind, list(group)) for kind, group in groupby(stretches, kind_of)]
    return [(group[0].begin, group[-1].end, kind) for kind, group in groups]


def by_phase(stretches: Sequence[Stretch]) -> Slice:
    """Return the stretches of α in which the phase stays the same, whether or not its theory is exact."""
    return _joined(stretches, lambda stretch: stretch.kind.phase)


def _is_approximate(stretch: Stretch) -> bool:
    return not stretch.kind.exact and stretch.kind.phase not in (None, Phase.RUNAWAY)


def _polygons(temperatures: Floats, rows: Sequence[Slice]) -> dict[Any, list[Floats]]:
    """Return for each kind its polygons between the rows, with the corners (α, temperature)."""
    by_kind = strips(temperatures, rows, halfway=True)
    return {kind: [corners[:, ::-1] for corners in polygons] for kind, polygons in by_kind.items()}


def shade_phases(canvas: Canvas, regions: Mapping[Phase | None, Sequence[Floats]], strength: float = 1.0) -> None:
    """Add a shade and a label for each phase's polygons, whose corners are (α, y).

    The label goes into the polygon that halves the area. `strength` multiplies the shades' opacity.
    """
    for phase, polygons in regions.items():
        logs = np.array([np.column_stack([np.log10(corners[:, 0]), corners[:, 1]]) for corners in polygons])
        areas = np.cumsum(np.ptp(logs, axis=1).prod(axis=1))
        middle = logs[np.searchsorted(areas, areas[-1] / 2)].mean(axis=0).tolist()
        shade(canvas, polygons, PHASE_NAMES[phase], canvas.theme.neutral(_COLOURS[phase]), strength, **SILENT)
        within(canvas, PHASE_NAMES[phase], *middle)


def _hatch(canvas: Canvas, polygons: Sequence[Floats]) -> None:
    """Hatch the polygons in which the theory is approximate."""
    theme = canvas.theme
    colour = translucent(theme.colours.muted, 0.8 if theme.dark else 0.45)
    pattern = {"shape": "/", "fgcolor": colour, "size": 9 * theme.scale, "solidity": 0.08, "fillmode": "replace"}
    look: Trace = {"fillcolor": "rgba(0,0,0,0)", "fillpattern": pattern, "showlegend": True}
    shade(canvas, polygons, "approximate", theme.colours.muted, **look | SILENT)


def _clickable(x: PlotAxis, y: PlotAxis) -> Trace:
    """Return an invisible grid over the diagram, on which a click sets α and the temperature."""
    across = np.logspace(x["range"][0], x["range"][1], _CLICKABLE)
    up = np.linspace(y["range"][0], y["range"][1], _CLICKABLE // 2 + 1)
    return {
        "type": "heatmap", "x": packed(across), "y": packed(up), "z": packed(np.zeros((len(up), len(across))), "u1"),
        "opacity": 0, "showscale": False, "meta": {"edit": "view.set.place", "live": True},
        "hovertemplate": "size %{x:.3~g}, temperature %{y:.3~g}: click to go there<extra></extra>",
    }  # fmt: skip


def _temperatures(result: SweepResult) -> list[float]:
    """Return the temperatures of a sweep of β, in which None stands for β = ∞."""
    return [1 / beta if isinstance(beta, float) else 0.0 for beta in result.axes[0].values]


def _by_temperature(result: SweepResult) -> list[tuple[float, tuple[Stretch, ...]]]:
    """Return each temperature that a sweep of β has come to, with its stretches, from cold to hot."""
    points = zip(_temperatures(result), result.readings, strict=False)
    return sorted((temperature, found.stretches) for temperature, found in points if found.stretches)


def phase_diagram(result: SweepResult, canvas: Canvas) -> Figure:
    """Draw the phases that a sweep of β has found, against α and the temperature."""
    theme, first = canvas.theme, result.sweep.first
    assert isinstance(first, TrainingSet)
    swept = _temperatures(result)
    x = size_axis(theme, *first.bounds) | {"showgrid": False}
    y = axis(theme, "temperature 1/β", [min(swept), max(*swept, 1.01 * min(swept), 1e-6)], showgrid=False)
    known = _by_temperature(result)
    temperatures = np.array([temperature for temperature, _ in known])
    rows = [row for _, row in known]
    shade_phases(canvas, _polygons(temperatures, list(map(by_phase, rows))), 1.9)
    if approximate := _polygons(temperatures, [_joined(row, _is_approximate) for row in rows]).get(True):
        _hatch(canvas, approximate)
    canvas.add(_clickable(x, y))
    if marker := canvas.options.marker:
        settings_ring(canvas, marker, **SILENT)
    return canvas.figure("Phase diagram", x, y, legend=True, annotations=[])


def exact_onset(result: SweepResult, canvas: Canvas) -> Floats:
    """Add the line of the α̃ = βα from which prototypes are specialised in a sweep of β, and return these α̃."""
    points = {}
    for temperature, row in reversed(_by_temperature(result)):
        for below, above in pairwise(row):
            # A row's last change to the specialised phase replaces any earlier one.
            if temperature and below.kind.phase != above.kind.phase == Phase.SPECIALISED:
                is_exact = above.kind.exact and below.kind.phase != Phase.GLASS
                points[temperature] = 1 / temperature, above.begin / temperature, is_exact
    beta, alpha, exact = np.array(list(points.values())).reshape(-1, 3).T
    stroke = canvas.theme.stroke(canvas.theme.colours.ink, 1.8)
    dashed_unless(canvas, exact > 0, beta, alpha, "exact line", stroke, "its approximate continuation")
    return alpha


def dashed_unless(canvas: Canvas, exact: Flags, x: Floats, y: Floats, name: str, stroke: Style, rest: str = "") -> None:
    """Add a curve as a solid part where it is `exact` and a dashed part elsewhere, which meet.

    The legend has one entry, unless the dashed part has a name of its own, which is `rest`.
    """
    doubtful = ~exact & np.isfinite(y)
    dashed = doubtful.copy()
    dashed[:-1] |= doubtful[1:]
    dashed[1:] |= doubtful[:-1]
    has_solid = np.isfinite(y[exact]).any()
    if has_solid:
        canvas.line(x, np.where(exact, y, np.nan), name, stroke, showlegend=True)
    if doubtful.any():
        in_legend = bool(rest) or not has_solid
        name = rest or (name if in_legend else f"{name}, approximate")
        canvas.line(x, np.where(dashed, y, np.nan), name, stroke | {"dash": "dash"}, showlegend=in_legend)
