"""The rules, ranked by real training."""

from lvqdash.figures.names import equation
from lvqdash.figures.parts import Canvas, Figure, blank, table_figure
from lvqdash.figures.text import format_fixed, symbols
from lvqdash.rules import RULES
from lvqdash.tasks.ranking import RankedRule, RankingResult

_TITLE = "Which rule?"


def _theory_words(row: RankedRule) -> str:
    """Return the theory's error, and under it whether the training rows agree with it."""
    if row.theory_error is None:
        return "–"
    gap = abs(row.train_error - row.theory_error)
    agreement = {True: f"fits to {max(gap, 0.01):.2f}", False: f"off by {gap:.2f}", None: "cannot tell"}
    return f"{row.theory_error:.3f}<br>{agreement[row.model_fits]}"


def _cells(row: RankedRule, is_first: bool) -> list[str]:
    setting = [equation("η", row.eta)]
    kind = RULES.get(row.rule["name"])
    if kind and kind.declaration and (width := row.rule.get(str(kind.parameter_key))):
        setting.append(equation(kind.declaration.symbol, width))
    if row.get("metric_rate"):
        setting.append(equation("ρ", row.metric_rate))
    difference = format_fixed(row.behind, 3, "+")
    return [
        f"{symbols(row.title)}<br>{symbols('; '.join(setting))}",
        f"{row.validation_error:.3f}",
        f"{row.test_error:.3f}<br>± {row.uncertainty:.3f}",
        "chosen" if is_first else f"{difference}<br>{'within noise' if row.within_noise else 'beyond noise'}",
        _theory_words(row),
    ]


def ranking_table(result: RankingResult, canvas: Canvas) -> Figure:
    """Draw a table of the rules and their errors, with the chosen rule first."""
    if not result.table:
        return blank(canvas.theme, _TITLE, "Training each rule…")
    heads = ["rule", "cross-validated", "held out", "behind", "theory"]
    rows = [_cells(row, row is result.table[0]) for row in result.table]
    return table_figure(canvas, _TITLE, heads, rows, [1.5, 1.1, 0.9, 1.2, 1.1])
