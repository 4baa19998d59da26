"""Why the problem is hard: one sample of N-dimensional data seen from several sides, and windows as N grows."""

import math

import numpy as np

from lvqdash.figures.parts import Figure, Trace, axis, dots, figure, line, packed
from lvqdash.figures.plane import axis_titles
from lvqdash.figures.section import Plane
from lvqdash.figures.text import format_number, markup
from lvqdash.figures.theme import Theme, class_marker, translucent
from lvqdash.kernels import Floats
from lvqdash.tasks.dynamics import DynamicsResult, time_symbol
from lvqdash.theory.state import PARAMETER

KOHONEN_WINDOW = 0.2
"""ω in min(d_S/d_T, d_T/d_S) > (1 − ω)/(1 + ω)."""
_SHOWN, _COUNTED = 300, 3000


class Sample:
    """Examples in the coordinates that matter: span(B), the prototypes' parts outside it, and two more.

    All other coordinates are plain noise, so what is drawn has exactly the distribution that N coordinates would give.
    """

    def __init__(self, result: DynamicsResult, theme: Theme, N: int, seed: int) -> None:
        self.result, self.theme, self.scenario, mixture = result, theme, result.scenario, result.scenario.mixture
        sizes, axes = np.linalg.eigh(result.Q - mixture.in_span(result.R))
        outside = (axes * np.sqrt(np.maximum(sizes, 0))[:, None]) @ axes.transpose(0, 2, 1)
        self.w = np.concatenate([mixture.positions(result.R), outside], axis=2)
        self.size = self.w.shape[2]
        self.N, self.random = max(N, self.size + 2), np.random.default_rng(seed)
        priors = self.scenario.priors(result.times[-1:])[0]
        self.cluster = np.searchsorted(np.cumsum(priors)[:-1], self.random.random(_COUNTED))
        self.v = mixture.v[self.cluster]
        self.xi = np.sqrt(self.v)[:, None] * self.random.standard_normal((_COUNTED, self.size + 2))
        self.xi[:, : mixture.B.shape[1]] += mixture.centres[self.cluster]
        self.reach = float(np.ceil(mixture.ell.max() + 2.6 * math.sqrt(mixture.v.max())))
        labels = self.scenario.cluster_labels
        self.members = [
            np.flatnonzero([labels[s] == name for s in self.cluster[:_SHOWN]]) for name in self.scenario.classes
        ]

    def _view(self, title: str, axes: Floats, names: tuple[str, str], **more: object) -> Figure:
        theme, points, traces = self.theme, self.xi[:_SHOWN, : axes.shape[1]] @ axes.T, list[Trace]()
        for index, (label, members) in enumerate(zip(self.scenario.classes, self.members, strict=True)):
            marker = theme.marker(translucent(theme.class_colour(index), 0.65), 6, class_marker(index), rim=0)
            traces.append(dots(points[members, 0], points[members, 1], f"class {markup(label)}", marker))
        x, y = (axis(theme, name, [-self.reach, self.reach], showgrid=False) for name in names)
        return figure(theme, title, traces, x, y | {"scaleanchor": "x"}, legend=not theme.compact, meta=dict(more))

    def on_span(self, clusters: tuple[int, int]) -> Figure:
        plane = Plane(self.scenario.mixture, clusters)
        return self._view("Seen in span(B)", plane.axes, axis_titles(plane))

    def on_random_directions(self) -> Figure:
        # Two normal vectors in N dimensions; their parts beyond our coordinates form a triangle (Bartlett's).
        vectors, rest = self.random.standard_normal((2, self.size + 2)), self.N - self.size
        vectors[0, -2:] = math.sqrt(self.random.chisquare(rest)), 0
        vectors[1, -1] = math.sqrt(self.random.chisquare(rest - 1))
        title = f"Seen along two random directions of N = {self.N:,}"
        return self._view(title, np.linalg.qr(vectors.T)[0].T, ("one direction", "another"))

    def on_prototypes(self) -> Figure:
        """At the last moment; `meta.projection` lets the browser turn the plane to any other."""
        gap, middle = self.w[:, 0] - self.w[:, 1], self.w[:, 0] + self.w[:, 1]
        first = gap / np.maximum(np.linalg.norm(gap, axis=1, keepdims=True), 1e-300)
        second = middle - first * np.sum(first * middle, axis=1, keepdims=True)
        axes = np.stack([first, second / np.maximum(np.linalg.norm(second, axis=1, keepdims=True), 1e-300)], axis=1)
        clouds = [packed(self.xi[members, : self.size].ravel()) for members in self.members]
        projection = {"axes": packed(axes.ravel()), "clouds": clouds, "size": self.size}
        title = "Seen in the plane of w₁ and w₂: press play"
        return self._view(title, axes[-1], ("along w₁ − w₂", "across"), projection=projection)

    def window_shares(self) -> tuple[Floats, Floats, Floats, float]:
        """N, the shares inside Kohonen's window and inside |d_T − d_S| ≤ (δ/ξ²) min d, and δ."""
        windowed = self.scenario.rule.has_hard_window
        delta = float(self.scenario.settings(self.result.times[-1:])[0, PARAMETER]) if windowed else 2.0
        xi = self.xi[:, : self.size]
        nearest, second = np.sort(np.sum((xi[:, None] - self.w[-1]) ** 2, axis=2), axis=1).T[:2]
        dimensions = np.unique(np.geomspace(self.size + 1, 1e4, 18).round())
        rest = self.v * self.random.chisquare(dimensions[:, None] - self.size, (len(dimensions), _COUNTED))
        kohonen = (nearest + rest) / (second + rest) > (1 - KOHONEN_WINDOW) / (1 + KOHONEN_WINDOW)
        rescaled = second - nearest <= delta * (nearest + rest) / (np.sum(xi**2, axis=1) + rest)
        return dimensions, kohonen.mean(axis=1), rescaled.mean(axis=1), delta

    def windows(self) -> Figure:
        theme, (dimensions, kohonen, rescaled, delta) = self.theme, self.window_shares()
        traces = [
            line(
                dimensions,
                kohonen,
                f"Kohonen's ratio window, ω = {KOHONEN_WINDOW}",
                theme.stroke(theme.neutral(1), 2.4, "dash"),
            ),
            line(dimensions, rescaled, f"window δ = {format_number(delta)}", theme.stroke(theme.neutral(0), 2.4)),
        ]
        title = f"Examples inside the window, at {time_symbol(self.scenario)} = {format_number(self.result.times[-1])}"
        x, y = (
            axis(theme, "dimension N", dimensions[[0, -1]].tolist(), log=True),
            axis(theme, "share of the examples", [0, 1.04], tickformat=".0%"),
        )
        return figure(theme, title, traces, x, y, legend=True)
