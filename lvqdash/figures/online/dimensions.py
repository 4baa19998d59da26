"""A sample of N-dimensional data from several sides, and windows as N grows. They show why the problem is hard."""

import math
from typing import Any

import numpy as np

from lvqdash.figures.online.moment import Moment, changing_priors
from lvqdash.figures.parts import Canvas, Figure, axis, packed
from lvqdash.figures.plane import axis_titles, covariances
from lvqdash.figures.text import class_name, format_number, worded
from lvqdash.figures.theme import class_marker, translucent
from lvqdash.kernels import Floats
from lvqdash.simulation.examples import KOHONEN_WINDOW
from lvqdash.tasks.sample import SHOWN_EXAMPLES, SampleResult


class SampleViews:
    """This draws a sample at one moment, which is the `cursor` or else the end.

    A figure of the end has a `meta.projection`, if the browser must move its points to show another moment.
    """

    def __init__(self, result: SampleResult, canvas: Canvas) -> None:
        self.result, self.scenario, self.canvas, self.theme = result, result.scenario, canvas, canvas.theme
        self.mixture, cursor = result.scenario.mixture, canvas.options.cursor
        self.cursor = cursor if cursor is not None and cursor < result.theory.times[-1] else None
        self.classes = np.array(list(map(self.scenario.classes.index, self.scenario.cluster_labels)))

    def _projection(self, directions: Floats, turning: Floats | None) -> dict[str, Any] | None:
        """Return what the browser needs to place the examples at any moment, or None if it has nothing to move."""
        drawn, priors = self.result.drawn, changing_priors(self.scenario)
        if self.cursor is not None or (priors is None and turning is None):
            return None
        along = slice(directions.shape[1])
        projection = {
            "size": len(directions),
            "axes": None if turning is None else packed(turning.ravel()),
            "noise": packed((drawn.noise[:SHOWN_EXAMPLES, along] @ directions.T).ravel()),
            "centres": (drawn.centres[:, along] @ directions.T).tolist(),
            "spreads": drawn.spreads.tolist(),
            "traces": self.classes.tolist(),
        }
        if priors and not self.mixture.has_one_shape:
            # An example that passes to another cluster takes on its shape, so each cluster needs noise of its own.
            examples = np.array([drawn.under(sure)[1][:SHOWN_EXAMPLES] for sure in np.eye(len(drawn.centres))])
            noise = ((examples - drawn.centres[:, None]) / drawn.spreads[:, None, None])[..., along] @ directions.T
            projection |= {"noise": packed(noise.ravel()), "stride": noise[0].size}
        if priors:
            return projection | {"priors": priors, "lots": packed(drawn.lots[:SHOWN_EXAMPLES], "f8")}
        return projection | {"clusters": drawn.cluster[:SHOWN_EXAMPLES].tolist()}

    def _view(
        self, title: str, directions: Floats, names: tuple[str, str], variance: float, turning: Floats | None = None
    ) -> Figure:
        """Draw the examples along two `directions` [direction, coordinate], in which they have at most this `variance`.

        If there are more, `turning` [time, axis, direction] combines them into two axes that change with time.
        """
        theme, times = self.theme, self.result.theory.times
        priors = self.scenario.priors(times[-1:] if self.cursor is None else np.array([self.cursor]))[0]
        clusters, examples = self.result.drawn.under(priors)
        points = examples[:SHOWN_EXAMPLES, : directions.shape[1]] @ directions.T
        if turning is not None:
            points = points @ Moment(times, self.cursor).of(turning).T
        for index, label in enumerate(self.scenario.classes):
            marker = theme.marker(translucent(theme.class_colour(index), 0.65), 6, class_marker(index), rim=0)
            own = points[self.classes[clusters[:SHOWN_EXAMPLES]] == index]
            self.canvas.dots(own[:, 0], own[:, 1], class_name(label), marker)
        reach = float(np.ceil(self.mixture.ell.max() + 2.6 * math.sqrt(variance)))
        x, y = (axis(theme, name, [-reach, reach], showgrid=False) for name in names)
        meta = {"projection": self._projection(directions, turning)}
        return self.canvas.figure(title, x, y | {"scaleanchor": "x"}, legend=not theme.compact, meta=meta)

    def on_span(self) -> Figure:
        """Draw the examples in the plane of two clusters' directions."""
        plane = self.canvas.plane(self.scenario)
        widest = float(covariances(plane).max())
        return self._view("Seen in the clusters' plane, span(B)", plane.axes, axis_titles(plane), widest)

    def at_random(self) -> Figure:
        """Draw the examples along two random directions."""
        title = f"Seen along two random directions of N = {self.result.N:,}"
        directions, widest = self.result.drawn.random_directions, float(self.mixture.v.max())
        return self._view(title, directions, ("one direction", "another"), widest)

    def on_prototypes(self) -> Figure:
        """Draw the examples in the plane of the first two prototypes, which turns as they learn."""
        title, axes = "Seen in the prototypes' plane: press play", self.result.prototype_axes
        along = worded("from prototype w₂ towards w₁", "along w₁ − w₂")
        if self.scenario.learns_relevances:
            along = worded("from w₂ towards w₁, weighed by relevance", "along Λ(w₁ − w₂)")
        return self._view(title, np.eye(axes.shape[2]), (along, "across"), float(self.mixture.variances.max()), axes)

    def windows(self) -> Figure:
        """Draw the share of the examples in Kohonen's window and in the window δ, against the dimension."""
        theme, shares, last = self.theme, self.result.window_shares, self.result.theory.times[-1]
        ratio, rescaled = f"Kohonen's ratio window, ω = {KOHONEN_WINDOW}", f"window δ = {format_number(shares.delta)}"
        self.canvas.line(shares.N, shares.kohonen, ratio, theme.stroke(theme.neutral(1), 2.4, "dash"))
        self.canvas.line(shares.N, shares.rescaled, rescaled, theme.stroke(theme.neutral(0), 2.4))
        title = f"Examples inside the window, at time {self.scenario.time_symbol} = {format_number(last)}"
        x = axis(theme, "dimension N", shares.N[[0, -1]].tolist(), log=True)
        y = axis(theme, "share of the examples", [0, 1.04], tickformat=".0%")
        return self.canvas.figure(title, x, y, legend=True)
