"""The exact ROC curve of a run, which follows the player."""

import numpy as np

from lvqdash.figures.online.common import note_left_out, own_name
from lvqdash.figures.online.moment import Moment, frames
from lvqdash.figures.parts import RUNS, Canvas, Figure, blank
from lvqdash.figures.roc import ROC_TITLE, add_pinned_roc, add_roc, roc_figure
from lvqdash.figures.text import class_name, format_fixed, symbols
from lvqdash.solvers.online.roc import has_roc
from lvqdash.tasks.dynamics import DynamicsResult


def exact_roc(result: DynamicsResult, canvas: Canvas) -> Figure:
    """Draw the curve at the cursor, or at the end if the player cannot follow it. A pin shows its curve at its end."""
    scenario = result.scenario
    if not has_roc(scenario):
        return blank(canvas.theme, ROC_TITLE, "A ROC curve needs two classes, and a rule that uses their labels.")
    pins = canvas.pins(scenario)
    foreign = [pin for pin in pins if not has_roc(pin.result.scenario)]
    pins = [pin for pin in pins if pin not in foreign]

    working_points = np.column_stack([result.class_error[:, 0], 1 - result.class_error[:, 1]])
    curve = np.full((2, 2), np.nan) if result.roc is None else result.roc
    working_point = working_points[-1]
    rows, curves = result.roc_frames()
    times, working_points, cursor = result.times[rows], working_points[rows], canvas.options.cursor
    if len(rows) and cursor is not None and cursor < times[-1]:
        now = Moment(times, cursor)
        curve, working_point = now.of(curves), now.of(working_points)

    own = add_roc(canvas, curve, working_point, own_name(scenario, pins, scenario.rule.title), legendgroup=RUNS)
    for pin in pins:
        if pin.result.roc is not None:
            add_pinned_roc(canvas, pin.result.roc, symbols(pin.name), pin.number, legendgroup=RUNS)
    note_left_out(canvas, foreign, "it needs two classes, and labels")

    classes = list(map(class_name, result.classes))
    area = "area at the end " + ("…" if result.auc is None else format_fixed(result.auc, 3))
    if not len(rows):
        return roc_figure(canvas, classes, area, "ROC curve at the end")
    changes = [
        (own.curve, "x", curves[:, :, 0]),
        (own.curve, "y", curves[:, :, 1]),
        (own.working_point, "x", working_points[:, :1]),
        (own.working_point, "y", working_points[:, 1:]),
    ]
    return roc_figure(canvas, classes, area, meta=frames(times, changes))
