"""The figures by which a run on actual points is judged, and the reasons why a run may lack one."""

from collections.abc import Callable
from typing import NamedTuple

from lvqdash.figures.data.classes import CLASS_ERRORS_TITLE, CONFUSION_TITLE, class_errors, confusion_matrix
from lvqdash.figures.data.curve import CURVE_TITLE, data_curve
from lvqdash.figures.data.editor import data_editor
from lvqdash.figures.data.looks import PROTOTYPES_TITLE
from lvqdash.figures.data.matrix import EIGENVALUES_TITLE, MATRIX_TITLE, eigenvalues_figure, matrix_figure
from lvqdash.figures.data.plane import ROWS_PLANE_TITLE, data_plane
from lvqdash.figures.data.prototypes import data_prototypes
from lvqdash.figures.data.relevances import RELEVANCES_TITLE, relevances_figure
from lvqdash.figures.data.roc import MEASURED_ROC_TITLE, measured_roc
from lvqdash.figures.online.editor import EDITOR_TITLE
from lvqdash.figures.parts import Canvas, Figure, blank
from lvqdash.figures.points.learned_plane import LEARNED_PLANE_TITLE, learned_plane_figure
from lvqdash.figures.text import NOT_TRAINED
from lvqdash.rules.steps import Steps
from lvqdash.tasks.data import DataResult

_DIVERGED = "The prototypes diverge, so they give no classes."
_NO_MATRIX = "The prototypes diverge, so the run ends with no matrix."


def _why_no_plane(result: DataResult) -> str:
    if result.setup.has_matrix:
        return "This plane is that of the theory without a learned matrix."
    if not result.theory:
        return f"This plane needs the theory, and {result.setup.why_no_theory}."
    return "" if len(result.theory.times) else "The theory has not come so far."


def _why_no_prototypes(result: DataResult) -> str:
    return "" if result.first_run else NOT_TRAINED


def _why_no_classes(result: DataResult) -> str:
    if not result.classes:
        return "This needs classes, and these data have no labels."
    if len(result.classes) < 2:
        return "This needs two classes or more, and there is one."
    return _why_no_prototypes(result)


def _why_no_class_errors(result: DataResult) -> str:
    return _why_no_classes(result) or ("" if len(result.times) else _DIVERGED)


def _why_no_confusion(result: DataResult) -> str:
    return _why_no_classes(result) or ("" if result.ended else _DIVERGED)


def _why_no_roc(result: DataResult) -> str:
    if len(result.setup.classes) > 2:
        return f"A ROC curve is for two classes, and there are {len(result.setup.classes)}."
    if reason := _why_no_confusion(result):
        return reason
    return "A ROC curve needs a prototype of each class, and rows of each to test on." if result.roc is None else ""


def _why_no_metric(result: DataResult) -> str:
    return _why_no_prototypes(result) if result.setup.has_matrix else "No metric is learned here."


def _why_no_relevances(result: DataResult) -> str:
    return _why_no_metric(result) or ("" if len(result.times) else _NO_MATRIX)


def _why_no_matrix(result: DataResult) -> str:
    return _why_no_metric(result) or ("" if result.ended else _NO_MATRIX)


def _why_no_editor(result: DataResult) -> str:
    return "" if isinstance(result.scenario.rule, Steps) else "Only a rule that you draw has steps to edit."


class Offer(NamedTuple):
    """A figure that a run may have."""

    title: str
    draw: Callable[[DataResult, Canvas], Figure]
    why_not: Callable[[DataResult], str]
    """This returns the sentence on why a run lacks the figure, or "" if it has it."""

    def figure(self, result: DataResult, canvas: Canvas) -> Figure:
        """Return the figure, or a blank one that says why there is none."""
        reason = self.why_not(result)
        return blank(canvas.theme, self.title, reason) if reason else self.draw(result, canvas)


OFFERS = {
    "curve": Offer(CURVE_TITLE, data_curve, lambda _: ""),
    "plane": Offer(ROWS_PLANE_TITLE, data_plane, _why_no_plane),
    "prototypes": Offer(PROTOTYPES_TITLE, data_prototypes, _why_no_prototypes),
    "class_errors": Offer(CLASS_ERRORS_TITLE, class_errors, _why_no_class_errors),
    "confusion": Offer(CONFUSION_TITLE, confusion_matrix, _why_no_confusion),
    "roc": Offer(MEASURED_ROC_TITLE, measured_roc, _why_no_roc),
    "relevances": Offer(RELEVANCES_TITLE, relevances_figure, _why_no_relevances),
    "matrix": Offer(MATRIX_TITLE, matrix_figure, _why_no_matrix),
    "eigenvalues": Offer(EIGENVALUES_TITLE, eigenvalues_figure, _why_no_metric),
    "learned_plane": Offer(LEARNED_PLANE_TITLE, learned_plane_figure, _why_no_metric),
    "editor": Offer(EDITOR_TITLE, data_editor, _why_no_editor),
}
