"""The phases of two unlabelled prototypes on a stored set: their names, and their diagram in α and temperature."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Inputs
from lvqdash.figures.labels import Label, within
from lvqdash.figures.parts import Figure, Trace, axis, dots, figure, line, packed
from lvqdash.figures.plane import SILENT
from lvqdash.figures.regions import Cut, shade, strips
from lvqdash.figures.text import format_number
from lvqdash.figures.theme import Theme, translucent
from lvqdash.kernels import Floats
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
"""Places along each axis."""


def size_axis(theme: Theme, low: float, high: float) -> dict[str, Any]:
    bounds = [low, high] if high > 1.01 * low else [low / 2, high * 2]
    spec, ticks = axis(theme, "training set α = P / N", bounds, log=True), np.logspace(-3, 3, 7).tolist()
    is_plain = spec.get("dtick") == 1 and bounds[1] < 1e4
    return spec | {"tickvals": ticks, "ticktext": list(map(format_number, ticks))} if is_plain else spec


def _joined(stretches: Sequence[Stretch], kinds: Sequence[Any]) -> Cut:
    groups = ([*group] for _, group in groupby(zip(stretches, kinds, strict=True), lambda pair: pair[1]))
    return [(group[0][0].begin, group[-1][0].end, group[0][1]) for group in groups]


def by_phase(stretches: Sequence[Stretch]) -> Cut:
    return _joined(stretches, [stretch.kind.phase for stretch in stretches])


def named_region(
    theme: Theme, polygons: Sequence[Floats], phase: Phase | None, strength: float = 1.0
) -> tuple[Trace, Label]:
    """The corners are (α, y). The name goes into the polygon that halves the area."""
    logs = np.array([np.column_stack([np.log10(corners[:, 0]), corners[:, 1]]) for corners in polygons])
    areas = np.cumsum(np.ptp(logs, axis=1).prod(axis=1))
    middle = logs[np.searchsorted(areas, areas[-1] / 2)].mean(axis=0).tolist()
    name = PHASE_NAMES[phase]
    return shade(theme, polygons, name, theme.neutral(_COLOURS[phase]), strength) | SILENT, within(theme, name, *middle)


def _hatched(theme: Theme, temperatures: Floats, rows: Sequence[Sequence[Stretch]]) -> list[Trace]:
    doubtful = [
        _joined(row, [not kind.exact and kind.phase not in (None, Phase.RUNAWAY) for *_, kind in row]) for row in rows
    ]
    if not (polygons := strips(temperatures, doubtful, halfway=True).get(True)):
        return []
    pattern = {
        "shape": "/",
        "fgcolor": translucent(theme.colours.muted, 0.8 if theme.dark else 0.45),
        "size": 9 * theme.scale,
        "solidity": 0.08,
    }
    look = {"fillcolor": "rgba(0,0,0,0)", "fillpattern": pattern | {"fillmode": "replace"}, "showlegend": True}
    return [shade(theme, [each[:, ::-1] for each in polygons], "approximate", theme.colours.muted) | look | SILENT]


def _clickable(x: dict[str, Any], y: dict[str, Any]) -> Trace:
    (left, right), (bottom, top) = x["range"], y["range"]
    across, up = np.logspace(left, right, _CLICKABLE), np.linspace(bottom, top, _CLICKABLE // 2 + 1)
    return {
        "type": "heatmap", "x": packed(across), "y": packed(up), "z": packed(np.zeros((len(up), len(across))), "u1"),
        "opacity": 0, "showscale": False, "meta": {"edit": "view.set.place", "live": True},
        "hovertemplate": "α = %{x:.3~g}, 1/β = %{y:.3~g}: click to go there<extra></extra>",
    }  # fmt: skip


def _by_temperature(result: SweepResult) -> list[tuple[float, tuple[Stretch, ...]]]:
    """Of a sweep of β, as far as it has come, from cold to hot."""
    points = zip(result.axes[0].values, result.readings, strict=False)
    return sorted(
        (1 / beta if isinstance(beta, float) else 0.0, found.stretches) for beta, found in points if found.stretches
    )


def phase_diagram(result: SweepResult, inputs: Inputs) -> Figure:
    theme, first, marker, known = inputs.theme, result.sweep.first, inputs.options.marker, _by_temperature(result)
    assert isinstance(first, TrainingSet)
    every = [1 / beta if isinstance(beta, float) else 0.0 for beta in result.axes[0].values]
    x, y = (
        size_axis(theme, *first.bounds),
        axis(theme, "temperature 1/β", [min(every), max(*every, 1.01 * min(every), 1e-6)]),
    )
    temperatures, rows = np.array([temperature for temperature, _ in known]), [row for _, row in known]
    regions = [
        named_region(theme, [corners[:, ::-1] for corners in polygons], phase, 1.9)
        for phase, polygons in strips(temperatures, list(map(by_phase, rows)), halfway=True).items()
    ]
    traces = [*(trace for trace, _ in regions), *_hatched(theme, temperatures, rows), _clickable(x, y)]
    if marker:
        ring, look = theme.marker(theme.colours.ink, 11, "circle-open"), {"cliponaxis": False, "meta": {"live": True}}
        traces.append(dots(marker[:1], marker[1:], "your settings", ring, **look, **SILENT))
    plain = {"showgrid": False}
    labels = [label for _, label in regions]
    return figure(theme, "Phase diagram", traces, x | plain, y | plain, legend=True, annotations=labels)


def exact_onset(result: SweepResult, theme: Theme) -> list[Trace]:
    """For the equilibrium's diagram, from a sweep of β: the α̃ = βα from which the prototypes are specialised."""
    points = [
        (1 / temperature, above.begin / temperature, above.kind.exact and below.kind.phase != Phase.GLASS)
        for temperature, row in reversed(_by_temperature(result))
        for below, above in [*pairwise(row)][::-1]
        if temperature and below.kind.phase != above.kind.phase == Phase.SPECIALISED
    ]
    # The last change of each row comes first.
    beta, alpha, exact = (
        np.array([next(group) for _, group in groupby(points, lambda point: point[0])]).reshape(-1, 3).T
    )
    names = "exact line", "its approximate continuation"
    return dashed_unless(exact > 0, beta, alpha, names, theme.stroke(theme.colours.ink, 1.8), key=True)


def dashed_unless(
    exact: Any, x: Floats, y: Floats, names: tuple[str, str], stroke: dict[str, Any], key: bool = False
) -> list[Trace]:
    """A curve as a solid and a dashed part, which meet. Only the first is in the legend, unless both need a `key`."""
    doubtful = ~exact & np.isfinite(y)
    touching = doubtful | np.append(doubtful[1:], False)[: len(x)] | np.append(False, doubtful[:-1])[: len(x)]
    parts = [(exact, names[0], "solid"), (touching, names[1], "dash")]
    drawn = [(np.where(shown, y, np.nan), name, dash) for shown, name, dash in parts if np.isfinite(y[shown]).any()]
    return [
        line(x, values, name if key or index else names[0], stroke | {"dash": dash}, showlegend=key or not index)
        for index, (values, name, dash) in enumerate(drawn)
    ]
