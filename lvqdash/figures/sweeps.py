"""A sweep, as curves or as a map."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.parts import Figure, Trace, axis, dots, figure, line, packed, round_range
from lvqdash.figures.text import format_number, subscript, symbols
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.scenario.common import Scenario
from lvqdash.schema.parameters import parameters_of
from lvqdash.tasks.comparison import OUTCOMES, SweepAxis

MOST_CURVES = 6
"""A second axis with more values makes a map."""
_SIGNS = {1: "triangle-up-open", 2: "circle-open", 3: "diamond-open", 4: "x-thin"}


def key_name(scenario: Scenario, key: str) -> tuple[str, str]:
    """The name and the symbol of a dotted key."""
    parameter = parameters_of(type(scenario)).get(re.sub(r"\.\d+\.", ".*.", key))
    index = "".join(subscript(int(number)) for number in re.findall(r"\.(\d+)\.", key))
    return (parameter.name.lower(), parameter.symbol + index) if parameter else ("", key)


def _axis(theme: Theme, scenario: Scenario, along: SweepAxis, tight: bool = False) -> dict[str, Any]:
    values = along.values[np.isfinite(along.values)]
    low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
    log = low > 0 and high > 3 * low and np.median(values) < 0.95 * (low + high) / 2
    margin = 0.5 / max(len(values) - 1, 1) if tight else 0.03
    bounds = (
        [low / (high / low) ** margin, high * (high / low) ** margin]
        if log
        else [low - margin * (high - low), high + margin * (high - low)]
    )
    return axis(
        theme,
        symbols(" ".join(key_name(scenario, along.key)).strip()),
        bounds if low < high else round_range([values]),
        bool(log),
    )


def _opening(link: str | None, *keys: dict[str, Any]) -> dict[str, Any]:
    """What `assets/history.js` needs to open a clicked point. η comes last, as it may be tied to the softness."""
    return (
        {"meta": {"open": {"link": link, "keys": sorted(keys, key=lambda entry: entry["key"] == "eta")}}}
        if link
        else {}
    )


def _along(along: SweepAxis, by: str) -> dict[str, Any]:
    return {"key": along.key, "values": along.values.tolist(), "by": by}


def _signs(theme: Theme, x: Floats, y: Floats, codes: Floats, colour: str, size: float) -> list[Trace]:
    silent = {"hoverinfo": "skip", "hovertemplate": None, "cliponaxis": False}
    return [
        dots(x[codes == code], y[codes == code], OUTCOMES[code], theme.marker(colour, size, sign, 1), **silent)
        for code, sign in _SIGNS.items()
        if np.any(codes == code)
    ]


def _best(theme: Theme, x: Floats, y: Floats, values: Floats) -> list[Trace]:
    if not np.isfinite(values).any():
        return []
    at, marker = [np.nanargmin(values)], theme.marker(theme.class_colour(1), 17, "star", 1)
    name = f"least: {format_number(values[at][0], 4)} at {format_number(x[at][0])}"
    return [dots(x[at], y[at], name, marker, hoverinfo="skip", hovertemplate=None, cliponaxis=False)]


def _map(
    scenario: Scenario, axes: Sequence[SweepAxis], name: str, rows: Floats, theme: Theme, link: str | None
) -> Figure:
    across, up = axes
    x, y = (grid.ravel() for grid in np.meshgrid(across.values, up.values, indexing="ij"))
    bar = {"thickness": 0.8 * theme.type_size, "outlinewidth": 0, "ypad": 0, "title": {"text": name, "side": "right"}}
    ground = {
        "type": "heatmap", "x": packed(across.values), "y": packed(up.values), "name": name, "colorscale": "Viridis",
        "z": packed(rows[:, -1].reshape(len(across.values), -1).T), "colorbar": bar,
        "hovertemplate": "%{z:.4~g} at (%{x:.3~g}, %{y:.3~g})<extra></extra>",
    } | _opening(link, _along(across, "column"), _along(up, "row"))  # fmt: skip
    traces = [ground, *_signs(theme, x, y, rows[:, 0], "#8b93a1", 9), *_best(theme, x, y, rows[:, -1])]
    if len(traces) > 1 and traces[-1]["name"].startswith("least"):
        traces[-1]["name"] += f", {format_number(y[np.nanargmin(rows[:, -1])])}"
    x_axis, y_axis = (_axis(theme, scenario, along, tight=True) | {"showgrid": False} for along in axes)
    return figure(theme, "Sweep", traces, x_axis, y_axis, legend=True)


def sweep_figure(
    scenario: Scenario, axes: Sequence[SweepAxis], names: Sequence[str], y_title: str, rows: Floats, theme: Theme,
    link: str | None = None,
) -> Figure:  # fmt: skip
    """`rows` holds an outcome's code and a value for each of `names`. A click opens `link` at the point."""
    across, *others = axes
    if others and len(others[0].values) > MOST_CURVES:
        return _map(scenario, axes, y_title if len(names) == 1 else f"{y_title} at {names[-1]}", rows, theme, link)
    table, curves = rows.reshape(len(across.values), -1, rows.shape[1]), []
    for level, value in enumerate(others[0].values.tolist() if others else [0]):
        fixed = [{"key": others[0].key, "values": [value], "by": "none"}] if others else []
        label = [f"{key_name(scenario, others[0].key)[1]} = {format_number(value)}"] if others else []
        for column, name in enumerate(names, 1):
            words = ", ".join(label + [name] * (len(names) > 1 or not others))
            curves.append(
                (words, table[:, level, 0], table[:, level, column], _opening(link, _along(across, "column"), *fixed))
            )
    traces = []
    for index, (words, _, values, opening) in enumerate(curves):
        look = {"mode": "lines+markers", "marker": theme.marker(theme.neutral(index), 5, rim=0)} | opening
        traces.append(line(across.values, values, symbols(words), theme.stroke(theme.neutral(index), 2.2), **look))
    x, (codes, values) = np.tile(across.values, len(curves)), np.concatenate([curve[1:3] for curve in curves], axis=1)
    y = axis(theme, y_title, round_range([values], None if np.any(values < 0) else 0, least_span=2e-3))
    # A point without a value has its sign on the floor.
    heights = np.where(np.isfinite(values), values, np.interp(0.02, [0, 1], y["range"]))
    traces += _signs(theme, x, heights, codes, theme.colours.muted, 10)
    several: Trace = {"name": "least"} if len(curves) > 1 else {}
    for _, _, own, _ in curves:
        # Among several curves, a star on a flat stretch would say nothing.
        if len(curves) == 1 or np.sum(own < own[np.isfinite(own)].min(initial=np.inf) + 2e-6) < 4:
            traces += [star | several for star in _best(theme, across.values, own, own)]
            several = several and several | {"showlegend": False}
    return figure(theme, "Sweep", traces, _axis(theme, scenario, across), y, legend=True)
