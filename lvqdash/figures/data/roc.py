"""The ROC curve that is measured on the rows, over the theory's."""

from lvqdash.figures.data.common import judged_rows, rows_words
from lvqdash.figures.online.common import own_name
from lvqdash.figures.parts import RUNS, Canvas, Figure
from lvqdash.figures.roc import add_pinned_roc, add_roc, area_words, roc_figure
from lvqdash.figures.text import format_fixed, shortened, symbols, tinted
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Floats
from lvqdash.tasks.data import DataResult

MEASURED_ROC_TITLE = "ROC curve"


def _exact_curve(result: DataResult) -> Floats | None:
    """Return the theory's curve at the end of the run, if it gets there."""
    theory = result.theory
    return theory.roc if theory and theory.stopped_at is None else None


def _add_theory(result: DataResult, canvas: Canvas, curve: Floats) -> None:
    """Add the theory's curve, and its line above the rest of the key."""
    theme, fits_not = canvas.theme, result.model_fits is False
    colour = translucent(theme.colours.accent, 0.3 if fits_not else 0.7)
    canvas.line(curve[:, 0], curve[:, 1], "theory", theme.stroke(colour, 1.8, "dash"))
    words = f"{'theory, does not fit' if fits_not else 'theory'} {tinted('╍', colour)}"
    canvas.note(words, 0.97, 0.04, xanchor="right", yanchor="bottom", yshift=3.9 * theme.type_size)


def measured_roc(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the curve of the first run at its end, with the theory's and those of the pins that have one."""
    theme, counts, rows = canvas.theme, result.confusion, rows_words(result.scenario, judged_rows(result))
    assert counts is not None
    assert result.roc is not None
    assert result.auc is not None
    pins = canvas.pins(result.scenario)
    drawn = [pin for pin in pins if pin.result.roc is not None]
    working_point = counts[:, 1] / counts.sum(axis=1)
    add_roc(canvas, result.roc, working_point, own_name(result.scenario, drawn, rows), legendgroup=RUNS)
    if (exact := _exact_curve(result)) is not None:
        _add_theory(result, canvas, exact)
    for pin in drawn:
        add_pinned_roc(canvas, pin.result.roc, symbols(pin.name), pin.number, legendgroup=RUNS)
    if without := [str(pin.number) for pin in pins if pin.result.first_run and pin not in drawn]:
        words = f"No curve for pin {', '.join(without)}"
        canvas.note(words, 0.97, 0.04, xanchor="right", yanchor="bottom", yshift=5.2 * theme.type_size)
    classes = [shortened(name, 12 if theme.is_cramped else 18) for name in result.setup.fit.class_titles]
    area = f"area {format_fixed(result.auc, 3)}" if theme.compact else area_words(result.auc)
    return roc_figure(canvas, classes, area, f"{MEASURED_ROC_TITLE} of the {rows}")
