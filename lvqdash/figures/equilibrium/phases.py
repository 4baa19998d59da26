"""Phase diagrams."""

import math
from collections.abc import Sequence

import numpy as np

from lvqdash.figures.equilibrium.branches import KIND_NAMES, set_size_axis
from lvqdash.figures.inputs import Inputs
from lvqdash.figures.parts import Figure, axis, dots, figure, line
from lvqdash.figures.sweep_axes import key_name, places
from lvqdash.figures.text import symbols
from lvqdash.kernels import Floats
from lvqdash.tasks.sweep import SweepResult


def _joined(values: Floats, rows: Sequence[Floats]) -> Floats:
    """Points (value, α̃) as lines, with NaN between them. Each continues the nearest line that ends beside it."""
    lines: list[list[tuple[float, float]]] = []
    for index, row in enumerate(rows):
        ends = [each for each in lines if index and each[-1][0] == values[index - 1]]
        found = row[np.isfinite(row)].tolist()
        for gap, nth, alpha in sorted(
            (abs(math.log(a / end[-1][1])), n, a) for n, end in enumerate(ends) for a in found
        ):
            if gap < 1.2 and alpha in found and ends[nth][-1][0] != values[index]:
                ends[nth].append((values[index], alpha))
                found.remove(alpha)
        lines += [[(values[index], alpha)] for alpha in found]
    return np.array([point for each in lines for point in [*each, (np.nan, np.nan)]]).reshape(-1, 2)


def phase_figure(result: SweepResult, inputs: Inputs) -> Figure:
    theme, (along,), marker = inputs.theme, result.axes, inputs.options.marker
    lines = [
        (kind, "alpha_c", name, theme.neutral(index), "solid" if index < 2 else "dash")
        for index, (kind, name) in enumerate(KIND_NAMES.items())
    ]
    lines += [("first_order", end, "spinodals", theme.neutral(1), "dot") for end in ("alpha_s", "alpha_d")]
    traces, values, heights = [], places(along), [marker[1]] if marker else []
    for kind, end, name, colour, dash in lines:
        rows = [[getattr(each, end) for each in found.transitions if each.kind == kind] for found in result.readings]
        x, y = _joined(values, [np.array(row, dtype=float) for row in rows]).T
        if np.isfinite(y).any():
            heights += y[np.isfinite(y)].tolist() if end == "alpha_c" else []
            look = {
                "mode": "lines+markers",
                "marker": theme.marker(colour, 5 if end == "alpha_c" else 3, rim=0),
                "showlegend": end != "alpha_d",
            }
            traces.append(line(x, y, name, theme.stroke(colour, 2.2 if dash == "solid" else 1.4, dash), **look))
    if marker:
        ring = theme.marker(theme.colours.ink, 11, "circle-open")
        traces.append(dots(marker[:1], marker[1:], "your settings", ring, cliponaxis=False, meta={"live": True}))
    across, heights = [*values, *(marker or ())[:1]], heights or list(result.sweep.first.to_dict()["alphas"])
    x_axis = axis(theme, symbols(" ".join(key_name(result.scenario, along.key))), [min(across), max(across)])
    y_axis = set_size_axis(theme, 0.85 * min(heights), 1.15 * max(heights))
    return figure(theme, "Phase diagram", traces, x_axis, y_axis, legend=True)
