"""The rules side by side."""

from lvqdash.figures.names import rule_words
from lvqdash.figures.online.several_runs import compared_errors
from lvqdash.figures.parts import Figure, figure
from lvqdash.figures.theme import Theme
from lvqdash.status import Status
from lvqdash.tasks.comparison import ComparedRule, ComparisonResult

_ROBUST = 0.002
"""The spread of ε(∞) below which a rule's width is said not to matter."""


def comparison_curves(result: ComparisonResult, theme: Theme) -> Figure:
    names = {
        title: rule_words(run.scenario.rule) + f" ({run.status})" * (run.status != Status.OK)
        for title, run in result.curves.items()
    }
    return compared_errors(theme, "The rules on your data", result.curves, names, log=True, late=0.0)


def _cells(row: ComparedRule) -> list[str]:
    if len(row.statuses) < max(len(row.widths), 1):
        return [row.rule, *["…"] * 4]
    stability = " or ".join(status.verb for status in Status if status in row.statuses)
    least = "–" if row.least is None else f"{row.least:.4f}"
    spread = "–" if row.spread is None else f"{'robust' if row.spread < _ROBUST else 'dependent'}: {row.spread:.4f}"
    excess = "–" if row.above_best_linear is None else f"{round(row.above_best_linear, 4) + 0:+.4f}".replace("-", "−")
    return [row.rule, stability, least, spread, excess]


def comparison_table(result: ComparisonResult, theme: Theme) -> Figure:
    """A page shows this as an HTML table; Plotly's own serves an image and a notebook."""
    colours, size = theme.colours, theme.type_size
    heads = ["rule", "stability", "least ε(∞)", "spread over the widths", "above best linear"]
    columns = [list(column) for column in zip(*map(_cells, result.table), strict=True)]
    look = {"align": "left", "fill": {"color": colours.paper}, "line": {"color": colours.grid}, "height": 3.2 * size}
    trace = {
        "type": "table", "columnwidth": [1, 1.05, 0.9, 2, 1],
        "header": look | {"values": heads, "font": {"color": colours.muted, "size": 0.95 * size}},
        "cells": look | {"values": columns, "font": {"size": size}},
    }  # fmt: skip
    margin = {"l": 8, "r": 8, "t": 4, "b": 4}
    return figure(theme, "In the limit, over three widths each", [trace], {}, {}, margin=margin)
