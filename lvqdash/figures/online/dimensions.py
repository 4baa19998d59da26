"""Why the problem is hard: one sample of N-dimensional data seen from several sides, and windows as N grows."""

import math

import numpy as np

from lvqdash.figures.online.moment import Moment
from lvqdash.figures.parts import Figure, Trace, axis, dots, figure, line, packed
from lvqdash.figures.plane import axis_titles
from lvqdash.figures.text import format_number, markup
from lvqdash.figures.theme import Theme, class_marker, translucent
from lvqdash.kernels import Floats
from lvqdash.simulation.examples import KOHONEN_WINDOW
from lvqdash.tasks.sample import SampleResult
from lvqdash.theory.plane import Plane


class SampleViews:
    def __init__(self, result: SampleResult, theme: Theme) -> None:
        self.result, self.theme, self.scenario, mixture = result, theme, result.scenario, result.scenario.mixture
        self.reach = float(np.ceil(mixture.ell.max() + 2.6 * math.sqrt(mixture.v.max())))
        self.members = [np.flatnonzero([label == name for label in result.labels]) for name in self.scenario.classes]

    def _view(self, title: str, points: Floats, names: tuple[str, str], **more: object) -> Figure:
        theme, traces = self.theme, list[Trace]()
        for index, (label, members) in enumerate(zip(self.scenario.classes, self.members, strict=True)):
            marker = theme.marker(translucent(theme.class_colour(index), 0.65), 6, class_marker(index), rim=0)
            traces.append(dots(points[members, 0], points[members, 1], f"class {markup(label)}", marker))
        x, y = (axis(theme, name, [-self.reach, self.reach], showgrid=False) for name in names)
        return figure(theme, title, traces, x, y | {"scaleanchor": "x"}, legend=not theme.compact, meta=dict(more))

    def on_span(self, clusters: tuple[int, int]) -> Figure:
        plane = Plane(self.scenario.mixture, clusters)
        points = self.result.examples[:, : plane.axes.shape[1]] @ plane.axes.T
        return self._view("Seen in span(B)", points, axis_titles(plane))

    def on_random_directions(self) -> Figure:
        title = f"Seen along two random directions of N = {self.result.N:,}"
        return self._view(title, self.result.on_random_directions, ("one direction", "another"))

    def on_prototypes(self, cursor: float | None) -> Figure:
        """At one moment; `meta.projection` lets the browser turn the plane to any other."""
        examples, axes = self.result.examples, self.result.prototype_axes
        clouds = [packed(examples[members].ravel()) for members in self.members]
        projection = {"axes": packed(axes.ravel()), "clouds": clouds, "size": examples.shape[1]}
        points = examples @ Moment(self.result.theory.times, cursor).of(axes).T
        title = "Seen in the plane of w₁ and w₂: press play"
        return self._view(title, points, ("along w₁ − w₂", "across"), projection=projection)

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
