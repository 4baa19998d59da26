"""Why the problem is hard: one sample of N-dimensional data seen from several sides, and windows as N grows."""

import math
from typing import Any

import numpy as np

from lvqdash.figures.online.moment import Moment, changing_priors
from lvqdash.figures.parts import Figure, Trace, axis, dots, figure, line, packed
from lvqdash.figures.plane import axis_titles
from lvqdash.figures.text import format_number, markup
from lvqdash.figures.theme import Theme, class_marker, translucent
from lvqdash.kernels import Floats
from lvqdash.simulation.examples import KOHONEN_WINDOW
from lvqdash.tasks.sample import SHOWN_EXAMPLES, SampleResult
from lvqdash.theory.plane import Plane


class SampleViews:
    """Each shows one moment. That of the end has a `meta.projection`, if the browser must move it to show another."""

    def __init__(self, result: SampleResult, theme: Theme, cursor: float | None = None) -> None:
        self.result, self.theme, self.scenario, mixture = result, theme, result.scenario, result.scenario.mixture
        self.reach = float(np.ceil(mixture.ell.max() + 2.6 * math.sqrt(mixture.v.max())))
        self.cursor = cursor if cursor is not None and cursor < result.theory.times[-1] else None
        self.classes = np.array(list(map(self.scenario.classes.index, self.scenario.cluster_labels)))

    def _projection(self, directions: Floats, turning: Floats | None) -> dict[str, Any] | None:
        drawn, priors = self.result.drawn, changing_priors(self.scenario)
        if self.cursor is not None or (priors is None and turning is None):
            return None
        clusters, along = drawn.cluster[:SHOWN_EXAMPLES], slice(directions.shape[1])
        return {
            "size": len(directions),
            "axes": None if turning is None else packed(turning.ravel()),
            "noise": packed((drawn.noise[:SHOWN_EXAMPLES, along] @ directions.T).ravel()),
            "centres": (drawn.centres[:, along] @ directions.T).tolist(),
            "spreads": drawn.spreads.tolist(),
            "traces": self.classes.tolist(),
        } | (
            {"priors": priors, "lots": packed(drawn.lots[:SHOWN_EXAMPLES], "f8")}
            if priors
            else {"clusters": clusters.tolist()}
        )

    def _view(self, title: str, directions: Floats, names: tuple[str, str], turning: Floats | None = None) -> Figure:
        """Along two directions; or along two that are `turning` [time, axis, direction] among more."""
        theme, times, traces = self.theme, self.result.theory.times, list[Trace]()
        priors = self.scenario.priors(times[-1:] if self.cursor is None else np.array([self.cursor]))[0]
        clusters, examples = self.result.drawn.under(priors)
        points = examples[:SHOWN_EXAMPLES, : directions.shape[1]] @ directions.T
        points = points if turning is None else points @ Moment(times, self.cursor).of(turning).T
        for index, label in enumerate(self.scenario.classes):
            marker = theme.marker(translucent(theme.class_colour(index), 0.65), 6, class_marker(index), rim=0)
            own = points[self.classes[clusters[:SHOWN_EXAMPLES]] == index]
            traces.append(dots(own[:, 0], own[:, 1], f"class {markup(label)}", marker))
        x, y = (axis(theme, name, [-self.reach, self.reach], showgrid=False) for name in names)
        meta = {"projection": self._projection(directions, turning)}
        return figure(theme, title, traces, x, y | {"scaleanchor": "x"}, legend=not theme.compact, meta=meta)

    def on_span(self, clusters: tuple[int, int]) -> Figure:
        plane = Plane(self.scenario.mixture, clusters)
        return self._view("Seen in span(B)", plane.axes, axis_titles(plane))

    def on_random_directions(self) -> Figure:
        title = f"Seen along two random directions of N = {self.result.N:,}"
        return self._view(title, self.result.drawn.random_directions, ("one direction", "another"))

    def on_prototypes(self) -> Figure:
        title, axes = "Seen in the plane of w₁ and w₂: press play", self.result.prototype_axes
        return self._view(title, np.eye(axes.shape[2]), ("along w₁ − w₂", "across"), axes)

    def windows(self) -> Figure:
        theme, shares, last = self.theme, self.result.window_shares, self.result.theory.times[-1]
        ratio, rescaled = f"Kohonen's ratio window, ω = {KOHONEN_WINDOW}", f"window δ = {format_number(shares.delta)}"
        traces = [
            line(shares.N, shares.kohonen, ratio, theme.stroke(theme.neutral(1), 2.4, "dash")),
            line(shares.N, shares.rescaled, rescaled, theme.stroke(theme.neutral(0), 2.4)),
        ]
        title = f"Examples inside the window, at {self.scenario.time_symbol} = {format_number(last)}"
        x = axis(theme, "dimension N", shares.N[[0, -1]].tolist(), log=True)
        y = axis(theme, "share of the examples", [0, 1.04], tickformat=".0%")
        return figure(theme, title, traces, x, y, legend=True)
