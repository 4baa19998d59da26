"""The rules side by side."""

import math

from lvqdash.figures.names import rule_words
from lvqdash.figures.online.common import compared_errors
from lvqdash.figures.parts import Canvas, Figure, table_figure
from lvqdash.figures.text import csv_name, format_fixed, format_number, symbols, worded
from lvqdash.rules import RULES
from lvqdash.status import Status
from lvqdash.tasks.comparison import ComparedRule, ComparisonResult

_ROBUST = 0.002
"""The spread of ε(∞) below which a rule's width is said not to matter."""
_WIDTHS = {rule.titles[-1]: rule.declaration for rule in RULES.values() if rule.declaration}


def comparison_curves(result: ComparisonResult, canvas: Canvas) -> Figure:
    """Draw the learning curve of each rule. The name of a run that did not end well says how it ended."""
    names = {}
    for title, run in result.curves.items():
        words = rule_words(run.scenario.rule)
        names[title] = words if run.status == Status.OK else f"{words} ({run.status})"
    return compared_errors(canvas, "The rules on these clusters", result.curves, names, log=True, late=0.0)


def _width_words(row: ComparedRule, width: float) -> str:
    """Return a width under the name of its slider, as in "window 5"."""
    parameter, number = _WIDTHS[row.rule], format_number(width)
    return worded(f"{parameter.name.lower()} {number}", symbols(f"{parameter.symbol} = {number}"))


def _cell(lines: list[str]) -> str:
    return worded("<br>".join(lines), "<br>".join(map(csv_name, lines)))


def _limit_words(row: ComparedRule, index: int) -> str:
    """Return the cell for the limit at one width, with no more digits than are known."""
    limit, status, uncertainty = row.limits[index], row.statuses[index], row.uncertainties[index]
    if limit is None or uncertainty is None or status == Status.COLLAPSED:
        words = [status.verb]
    else:
        words = [f"{limit:.{min(max(round(-math.log10(uncertainty)), 1), 4)}f}"]
    if row.widths:
        words.append(_width_words(row, row.widths[index]))
    if row.one_label[index]:
        words.append("one label")
    return _cell(words)


def _cells(row: ComparedRule) -> list[str]:
    if len(row.statuses) < max(len(row.widths), 1):
        return [row.rule, *["…"] * 5]
    stability = " or ".join(status.verb for status in Status if status in row.statuses)
    limits = [_limit_words(row, index) for index in range(len(row.statuses))]
    verdict = "not known" if row.widths else "–"
    if row.spread is not None:
        verdict = f"{'robust' if row.spread < _ROBUST else 'dependent'}<br>{row.spread:.4f}"
    excess = "–"
    if row.above_best_linear is not None:
        excess = format_fixed(row.above_best_linear, 4, "+")
        if row.widths:
            excess = _cell([excess, _width_words(row, row.least_width)])
    return [f"{row.rule}<br>{stability}", *(limits if row.widths else ["", *limits, ""]), verdict, excess]


def comparison_table(result: ComparisonResult, canvas: Canvas) -> Figure:
    """Draw a table of each rule's error in the long run, and of how much that depends on its width."""
    heads = ["rule", "narrow", "middle", "wide", "spread", "above best linear"]
    rows = list(map(_cells, result.table))
    if canvas.theme.compact:
        # A phone has room only for the symbols.
        rows = [list(map(csv_name, row)) for row in rows]
    return table_figure(
        canvas, "Error in the long run ε(∞), at three widths each", heads, rows, [1.1, 1, 1, 1, 1.1, 1.1]
    )
