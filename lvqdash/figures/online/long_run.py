"""A learner over many decades of time."""

from itertools import combinations

import numpy as np

from lvqdash.figures.online.common import add_best_linear_error, errors_axis, prototype_colours, time_axis
from lvqdash.figures.parts import Canvas, Figure, PlotAxis, axis
from lvqdash.figures.text import LOSSES, prototype_name, worded
from lvqdash.figures.theme import translucent
from lvqdash.status import Status
from lvqdash.tasks.asymptotics import AsymptoticsResult
from lvqdash.tasks.dynamics import DynamicsResult


def _figure(canvas: Canvas, title: str, run: DynamicsResult, y: PlotAxis) -> Figure:
    last = float(run.times[-1]) or 1.0
    x = time_axis(canvas.theme, run.scenario, float(run.times[1:].min(initial=last / 100)), last, log=True)
    return canvas.figure(title, x, y, legend=True)


def long_error(limit: AsymptoticsResult, canvas: Canvas) -> Figure:
    """Draw the error of the run by which a limit was sought, and the limit if one was found."""
    theme, run, loss = canvas.theme, limit.run, limit.scenario.loss
    symbol = LOSSES[loss].symbol
    canvas.line(
        run.times, getattr(run, loss), worded(f"error {symbol}", symbol), theme.stroke(theme.colours.accent, 2.6)
    )
    add_best_linear_error(canvas, run)
    if limit.complete and limit.status == Status.OK and (value := getattr(limit, loss)) is not None:
        last, stroke = float(run.times[-1]) or 1.0, theme.stroke(translucent(theme.class_colour(1), 0.8), 1.5, "dash")
        name = worded(f"limit of the error {symbol}(∞)", f"{symbol}(∞)")
        canvas.line([last * 1e-15, last], [value, value], name, stroke)
    return _figure(canvas, "The error in the long run", run, errors_axis(canvas, limit.scenario))


def long_size(limit: AsymptoticsResult, canvas: Canvas) -> Figure:
    """Draw the length of each prototype in that run, and the least distance between two of them."""
    theme, run, K = canvas.theme, limit.run, len(limit.scenario.labels)
    for S, colour in enumerate(prototype_colours(theme, limit.scenario)):
        name = worded(f"length of {prototype_name(S)}", f"|{prototype_name(S)}|")
        canvas.line(run.times, np.sqrt(np.abs(run.Q[:, S, S])), name, theme.stroke(colour, 2.2))
    gaps = np.min([run.distances[:, S, T] for S, T in combinations(range(K), 2)], axis=0)
    between = worded("their distance Δq", "Δq") if K == 2 else "least distance"
    canvas.line(run.times, gaps, between, theme.stroke(theme.colours.muted, 2.2, "dash"))
    every = np.clip(canvas.values(), 1e-5, None)
    y = axis(theme, "length", [float(every.min()) / 1.5, float(every.max()) * 2], log=True)
    return _figure(canvas, "Do the prototypes settle?", run, y)
