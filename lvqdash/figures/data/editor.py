"""A drawn rule's steps over the training rows that meet them."""

import numpy as np

from lvqdash.figures.data.common import rows_words
from lvqdash.figures.online.editor import Examples, StepsEditor
from lvqdash.figures.parts import Canvas, Figure
from lvqdash.kernels import Floats
from lvqdash.scenario.edits.steps import reach_of
from lvqdash.solvers.online.details import rounded_up
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.table_run import TableRun
from lvqdash.theory.online.window import modulation
from lvqdash.theory.state import PARAMETER

_BINS = 30
_POINTS_OF_A_PIN = 400


def training_gaps(run: TableRun) -> Floats:
    """Return d_J − d_W of each training row at the end of the run."""
    xi, classes = run.fit.train
    distances = run.class_distances(xi)
    is_own = np.arange(len(distances))[:, None] == classes
    return np.where(is_own, distances, np.inf).min(axis=0) - np.where(is_own, np.inf, distances).min(axis=0)


def _histogram(result: DataResult, reach: float) -> Examples:
    """Return the outline of the histogram of the training rows' gaps. It is flat without a run that has ended."""
    edges, densities = np.linspace(-reach, reach, _BINS + 1), np.zeros(_BINS)
    if result.ended:
        gaps = training_gaps(result.ended)
        densities = np.histogram(gaps, edges)[0] / len(gaps) / np.diff(edges)
    return Examples(rows_words(result.scenario, "train"), np.zeros(1), edges.repeat(2)[1:-1], densities.repeat(2)[None])


def _last_shape(run: DataResult, reach: float) -> tuple[Floats, Floats]:
    timed, gaps = run.setup.timed, np.linspace(-reach, reach, _POINTS_OF_A_PIN)
    return gaps, modulation(timed.rule, float(timed.settings(np.array([timed.end]))[0, PARAMETER]), gaps)


def data_editor(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the steps with their grips, over the histogram of the training rows."""
    reach = rounded_up(max(reach_of(result.scenario.rule, result.setup.variance), 1e-9))
    examples = _histogram(result, reach)
    share_in_view = 2 * reach * examples.densities.mean()
    if result.ended and share_in_view < 0.5:
        canvas.note(f"most {examples.name} lie further out", 0.01, 0.03, xanchor="left", yanchor="bottom")
    return StepsEditor(result.scenario, canvas, examples, _last_shape).figure()
