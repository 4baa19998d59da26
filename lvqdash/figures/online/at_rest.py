"""The state in which a learner comes to rest, and its stability."""

import numpy as np

from lvqdash.figures.online.group_plane import group_names
from lvqdash.figures.parts import SILENT, Canvas, Figure, axis, table_figure, ticks_at
from lvqdash.figures.text import format_fixed, prototype_name, subscript, worded
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Floats
from lvqdash.tasks.asymptotics import AsymptoticsResult

STATE_TITLE, RATES_TITLE = "The state at rest", "Does a disturbance fade?"
_MOST_STEMS = 30
"""With more modes than this, the dots are small and have no stems."""


def _row(words: str, symbol: str, values: Floats) -> list[str]:
    return [worded(f"{words} {symbol}", symbol), *(format_fixed(value, 4) for value in values)]


def state_table(limit: AsymptoticsResult, canvas: Canvas) -> Figure:
    """Draw R and Q at rest as a table, with a column for each prototype. They share any learned relevances."""
    assert limit.R is not None and limit.Q is not None
    K = len(limit.R)
    rows = [
        _row(f"towards cluster {sigma + 1},", f"R = w·B{subscript(sigma)}", values)
        for sigma, values in enumerate(limit.R.T)
    ]
    rows += [_row(f"with prototype {T + 1},", f"Q = w·{prototype_name(T)}", values) for T, values in enumerate(limit.Q)]
    if limit.relevances is not None and limit.scenario.learns_relevances:
        for group, name in enumerate(group_names(limit.scenario.mixture)):
            rows.append(_row(f"relevance of {name},", f"Λ{subscript(group)}", np.full(K, limit.relevances[group])))
    heads = ["overlap", *map(prototype_name, range(K))]
    return table_figure(canvas, STATE_TITLE, heads, rows, [2.6, *[1.0] * K])


def growth_rates_figure(limit: AsymptoticsResult, canvas: Canvas) -> Figure:
    """Draw the growth rate of each mode of a small disturbance, the largest first."""
    assert limit.growth_rates is not None
    theme, rates = canvas.theme, limit.growth_rates
    modes, is_sparse = np.arange(1, len(rates) + 1), len(rates) <= _MOST_STEMS
    kinds = {
        "grows": (rates > 0, theme.colours.ink, "triangle-up"),
        "stays": (rates == 0, theme.colours.muted, "diamond"),
        "fades": (rates < 0, theme.colours.accent, "circle"),
    }
    hover = "mode %{x} %{fullData.name}: %{y:.4~g}<extra></extra>"
    for name, (chosen, colour, symbol) in kinds.items():
        if not chosen.any():
            continue
        if is_sparse:
            stems = np.outer(rates[chosen], [0, 1, np.nan]).ravel()
            stroke = theme.stroke(translucent(colour, 0.5), 2)
            canvas.line(modes[chosen].repeat(3), stems, name, stroke, showlegend=False, **SILENT)
        marker = theme.marker(colour, 10 if is_sparse else 5, symbol, 1 if is_sparse else 0)
        canvas.dots(modes[chosen], rates[chosen], name, marker, hovertemplate=hover)
    ticks = ticks_at(modes[:: len(modes) // 13 + 1].tolist())
    x = axis(theme, worded("mode of the disturbance", "mode"), [0.4, len(rates) + 0.6], showgrid=False, **ticks)
    margin = 0.06 * (np.abs(rates).max() or 1.0)
    bounds = [min(rates.min(), 0) - margin, max(rates.max(), 0) + margin]
    y = axis(theme, worded(f"growth rate per unit of {limit.scenario.time_symbol}", "growth rate"), bounds)
    at_zero = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 0, "layer": "below"}
    shapes = [at_zero | {"line": theme.stroke(theme.colours.muted, 1)}]
    return canvas.figure(RATES_TITLE, x, y, legend=True, shapes=shapes)
