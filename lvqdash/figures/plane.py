"""The data in a plane of span(B), on which both subjects draw their prototypes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.parts import Figure, Trace, axis, dots, figure, note
from lvqdash.figures.text import markup, subscript
from lvqdash.figures.theme import Theme, class_marker, translucent
from lvqdash.kernels import Floats
from lvqdash.scenario.common import Scenario
from lvqdash.theory.plane import Plane

_CLOUD_POINTS = 220
# The same draws every time, so that a slider stretches the cloud and does not reshuffle it.
_NOISE = np.random.default_rng(7).standard_normal((12, _CLOUD_POINTS, 2))
SILENT = {"hoverinfo": "skip", "hovertemplate": None}


def cloud_size(theme: Theme) -> int:
    """The examples drawn of a cluster whose prior is 1."""
    return _CLOUD_POINTS // 2 if theme.compact else _CLOUD_POINTS


def cluster_cloud(plane: Plane, sigma: int, prior: float, theme: Theme) -> Floats:
    count = math.ceil(prior * cloud_size(theme) - 1e-9)
    return plane.centres[sigma] + math.sqrt(plane.mixture.v[sigma]) * _NOISE[sigma, :count]


def _members(scenario: Scenario, label: object) -> list[int]:
    return [sigma for sigma, own in enumerate(scenario.cluster_labels) if own == label]


def class_traces(scenario: Scenario, plane: Plane, examples: Sequence[Floats], theme: Theme) -> list[Trace]:
    """A cloud of examples for each class, and then their centres."""
    clouds, centres = [], []
    for index, (label, cloud) in enumerate(zip(scenario.classes, examples, strict=True)):
        colour = theme.class_colour(index)
        marker = theme.marker(translucent(colour, 0.33), 5, class_marker(index), rim=0)
        clouds.append(dots(cloud[:, 0], cloud[:, 1], f"class {markup(label)}", marker, **SILENT))
        x, y = plane.centres[_members(scenario, label)].T
        centres.append(
            dots(x, y, f"centre, class {markup(label)}", theme.marker(colour, 13, "cross-thin", 2.2), showlegend=False)
        )
    return clouds + centres


def data_traces(scenario: Scenario, plane: Plane, priors: Floats, theme: Theme) -> list[Trace]:
    """With examples of the model."""
    examples = [
        np.concatenate([cluster_cloud(plane, sigma, priors[sigma], theme) for sigma in _members(scenario, label)])
        for label in scenario.classes
    ]
    return class_traces(scenario, plane, examples, theme)


def plane_bounds(plane: Plane, always: Floats, if_near: Floats) -> Floats:
    """[axis, (low, high)] around the data and the points `always`, and those `if_near` that do not dwarf the data."""
    spread = 1.7 * np.sqrt(plane.mixture.v)[:, None]
    core = np.concatenate([plane.centres - spread, plane.centres + spread, np.zeros((1, 2)), always])
    low, high = core.min(axis=0), core.max(axis=0)
    size = float((high - low).max())
    shown = np.concatenate([core, np.clip(if_near, low - size, high + size)])
    step = 2 ** math.floor(math.log2(size / 7))
    return np.column_stack([np.floor(shown.min(axis=0) / step - 0.4), np.ceil(shown.max(axis=0) / step + 0.4)]) * step


def axis_titles(plane: Plane) -> tuple[str, str]:
    first, second = (f"B{subscript(sigma)}" for sigma in plane.clusters)
    across = f"along {second}" if abs(plane.cosine) < 1e-9 else f"across {first}, towards {second}"
    return f"along {first}", across if plane.axes[1].any() else f"across {first}"


def plane_figure(
    theme: Theme, title: str, plane: Plane, traces: Sequence[Trace], bounds: Floats, **more: Any
) -> Figure:
    zero: dict[str, Any] = {"zeroline": True, "zerolinecolor": translucent(theme.colours.muted, 0.3), "showgrid": False}
    x, y = (axis(theme, name, ends.tolist(), **zero) for name, ends in zip(axis_titles(plane), bounds, strict=True))
    return figure(theme, title, traces, x, y | {"scaleanchor": "x"}, **more)


def prototype_dot(theme: Theme, point: Floats, S: int, colour: str, symbol: str, size: float = 14) -> Trace:
    name = f"w{subscript(S)}"
    label = {
        "mode": "markers+text",
        "text": [name],
        "cliponaxis": False,
        "textposition": ("bottom right", "top left", "top right", "bottom left", "middle right")[S],
    }
    font = {"color": theme.colours.ink, "size": theme.type_size * 1.05}
    return dots(
        point[:1], point[1:], name, theme.marker(colour, size, symbol), textfont=font, showlegend=False, **label
    )


def key_note(theme: Theme, entries: Sequence[str]) -> list[dict[str, Any]]:
    """A key in one line of text, which is drawn far faster than a legend."""
    place = {"xanchor": "left", "yanchor": "bottom", "bgcolor": translucent(theme.colours.paper, 0.8)}
    font = {"color": theme.colours.muted, "size": 0.85 * theme.type_size}
    return (
        []
        if theme.compact
        else [note(theme, "  ".join(entries), 0.005, 0.005, **place) | {"font": font, "name": "key"}]
    )
