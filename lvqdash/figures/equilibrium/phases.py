"""Phase diagrams."""

import math
from collections.abc import Sequence

import numpy as np

from lvqdash.figures.equilibrium.branches import KIND_NAMES, set_size_axis
from lvqdash.figures.parts import Figure, axis, dots, figure, line
from lvqdash.figures.text import symbols
from lvqdash.figures.theme import Theme
from lvqdash.jobs.job import Pieces
from lvqdash.kernels import Floats
from lvqdash.schema.parameters import Parameter
from lvqdash.solvers.equilibrium.transitions import KINDS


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


def phase_figure(
    theme: Theme, parameter: Parameter, values: Floats, progress: Pieces, here: tuple[float, float]
) -> Figure:
    found = [np.array(piece, dtype=float).reshape(-1, 4) for piece in progress.pieces]
    lines = [
        (kind, 1, KIND_NAMES[name], theme.neutral(kind), "solid" if kind < 2 else "dash")
        for kind, name in enumerate(KINDS)
    ]
    lines += [(1, column, "spinodals", theme.neutral(1), "dot") for column in (2, 3)]
    traces, heights = [], [np.array([here[1]])]
    for kind, column, name, colour, dash in lines:
        rows = [each[each[:, 0] == kind, column] for each in found]
        x, y = _joined(values, rows).T
        if np.isfinite(y).any():
            heights += [y[np.isfinite(y)]] if column == 1 else []
            look = {
                "mode": "lines+markers",
                "marker": theme.marker(colour, 5 if column == 1 else 3, rim=0),
                "showlegend": column < 3,
            }
            traces.append(line(x, y, name, theme.stroke(colour, 2.2 if dash == "solid" else 1.4, dash), **look))
    traces.append(
        dots(
            [here[0]],
            [here[1]],
            "your settings",
            theme.marker(theme.colours.ink, 11, "circle-open"),
            cliponaxis=False,
            meta={"live": True},
        )
    )
    every = np.concatenate(heights)
    x_axis = axis(
        theme,
        symbols(f"{parameter.name.lower()} {parameter.symbol}"),
        [min(values[0], here[0]), max(values[-1], here[0])],
    )
    return figure(
        theme,
        "Phase diagram",
        traces,
        x_axis,
        set_size_axis(theme, 0.85 * every.min(), 1.15 * every.max()),
        legend=True,
    )
