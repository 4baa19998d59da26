"""The theory's plane for a run on actual points, with the rows and the real paths if its clusters are fitted."""

from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.figures.online.moment import Moment
from lvqdash.figures.online.plane import Sight, Trajectories
from lvqdash.figures.parts import SILENT, Canvas, Figure, packed
from lvqdash.figures.plane import add_classes
from lvqdash.figures.text import class_name, markup, shortened, tinted, worded
from lvqdash.figures.theme import class_sign, translucent
from lvqdash.kernels import Floats
from lvqdash.tables.fit import Fit
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.dynamics import DynamicsResult

ROWS_PLANE_TITLE = "Rows and paths"
_SHOWN_ROWS = 400
_ANGLES = np.linspace(0, 2 * np.pi, 49)
_OUTLINE = 2 * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
"""The outline of a cluster of variance 1, which lies two standard deviations from its centre."""


def _mean_prototypes_along(theory: DynamicsResult, fit: Fit, direction: Floats) -> Floats:
    """Return how far the theory's mean prototypes lie along a direction of the rows, as [time, prototype].

    They are combinations of each band's parts of the B_σ, and so need not lie in span(B).
    """
    mixture = theory.scenario.mixture
    overlaps = fit.bands.parts(fit.B) @ direction
    return mixture.signal_positions(theory.group_R) @ mixture.signal_positions(overlaps[:, None])[0]


class _TheoryPlane(Trajectories):
    """This draws the theory's paths among its own clusters, beside those of the pins that have a theory.

    Attributes:
        times: The times of the player, which follows the first real run once that has come.
    """

    title = "The theory's prototypes"

    def __init__(self, real: DataResult, canvas: Canvas) -> None:
        assert real.theory
        theories: dict[str, Any] = {role: getattr(each, "theory", each) for role, each in canvas.beside.items()}
        theories = {role: each if each and len(each.times) else None for role, each in theories.items()}
        self.real, self.fit = real, real.setup.fit
        super().__init__(real.theory, canvas.with_beside(**theories | {"simulation": None}), real.setup.learner)
        self.predicted = Sight(self.paths, None, self.lengths)
        self.times = real.first_run.trained.frames / self.fit.N if real.first_run else real.theory.times
        self.now = Moment(self.times, canvas.options.cursor)
        self.paths, self.lengths, self.half_widths = (
            self._resampled(real.theory.times, values) for values in (self.paths, self.lengths, self.half_widths)
        )

    def _resampled(self, times: Floats, values: Floats) -> Floats:
        """Return values, whose first axis goes with these `times`, at the player's times."""
        return np.apply_along_axis(lambda each: np.interp(self.times, times, each), 0, values)

    def figure(self) -> Figure:
        """Draw the plane, in which the prototypes' starts cannot be dragged."""
        drawn = super().figure()
        drawn["layout"]["meta"]["starts"] = []
        for other in self.motion["pins"]:
            other["times"] = other["times"] or packed(self.result.times, "f8")
        return drawn


class _RowsPlane(_TheoryPlane):
    """This draws a table's rows with the outlines of their clusters, and the paths of the first real run.

    The theory's own paths lie pale behind them. Until the real run has come, they also take its place.
    """

    title = ROWS_PLANE_TITLE

    def __init__(self, real: DataResult, canvas: Canvas) -> None:
        super().__init__(real, canvas)
        xi, classes = self.fit.train
        shown = np.unique(np.linspace(0, len(xi) - 1, _SHOWN_ROWS).astype(int))
        self.rows, self.row_classes = xi[shown] @ self.axes.T, classes[shown]
        if real.first_run:
            path, times = real.first_run.trained.path, real.first_run.trained.on_path / self.fit.N
            self.paths = self._resampled(times, path @ self.axes.T)
            self.lengths = self._resampled(times, np.sum(path**2, axis=2))
        low, high = np.quantile(self.rows, [0.01, 0.99], axis=0)
        margin = 0.08 * (high - low).max()
        self.bounds = np.column_stack([low - margin, high + margin])
        self.reach = 8 * float(np.abs(self.bounds).max())

    @cached_property
    def axes(self) -> Floats:
        """Return the plane's axes as [axis, coordinate]. If the means lie on a line, the second is the rows' own."""
        first, second = self.plane.coordinates(self.fit.B.T).T
        return np.array([first, second if self.plane.axes[1].any() else self.fit.across])

    def _sight_of(self, run: DynamicsResult) -> Sight:
        """Add to a theory of these stretched clusters how far its prototypes leave the line of the means."""
        seen = super()._sight_of(run)
        has_own_groups = run.scenario.features and run.scenario.features == self.scenario.features
        if self.plane.axes[1].any() or not has_own_groups:
            return seen
        across = _mean_prototypes_along(run, self.fit, self.axes[1])
        return seen._replace(paths=np.stack([seen.paths[..., 0], across], axis=-1))

    def _add_best_line(self) -> list[str]:
        """Return the key's entries for the theory and the classes, and add no line."""
        theme = self.theme
        classes = [
            f"{tinted(class_sign(index), theme.class_colour(index))} {shortened(name)}"
            for index, name in enumerate(self.fit.class_titles)
        ]
        return [f"{tinted('▬', translucent(theme.colours.ink, 0.3))} theory", "◯ cluster", *classes]

    def _add_outlines(self) -> None:
        """Add the ellipse of each fitted cluster."""
        sizes, axes = np.linalg.eigh(self.fit.covariances_along(self.axes))
        spreads = np.sqrt(np.maximum(sizes, 0))[:, :, None] * axes.swapaxes(1, 2)
        for index, (centre, spread) in enumerate(zip(self.plane.centres, spreads, strict=True)):
            x, y = (centre + _OUTLINE @ spread).T
            stroke = self.theme.stroke(translucent(self.theme.class_colour(index), 0.7), 1.2)
            name = worded(
                f"cluster, {markup(self.fit.class_titles[index])}", f"cluster, {class_name(self.fit.labels[index])}"
            )
            self.canvas.line(x, y, name, stroke, **SILENT)

    def _add_data(self) -> None:
        self._add_outlines()
        names, labels = self.fit.class_titles, self.scenario.classes
        clouds = [self.rows[self.row_classes == index] for index in range(len(names))]
        add_classes(self.canvas, self.scenario, self.plane, clouds)
        # The clouds are followed by the centres.
        traces = iter(self.canvas.traces[-2 * len(names) :])
        for lead in ("", "centre, "):
            for name, label in zip(names, labels, strict=True):
                next(traces)["name"] = worded(lead + markup(name), lead + class_name(label))

    def _add_prototypes(self) -> None:
        theme, pale = self.theme, [translucent(colour, 0.35) for colour in self.colours]
        self._add_seen_run(
            "theory", self.scenario, self.result.times, self.predicted,
            [theme.stroke(colour, 8) for colour in pale], theme.marker(pale[0], 15, rim=0) | {"color": pale},
            theme.stroke(translucent(theme.colours.ink, 0.12), 6),
        )  # fmt: skip
        super()._add_prototypes()

    def figure(self) -> Figure:
        drawn = super().figure()
        layout = drawn["layout"]
        if not self.plane.axes[1].any():
            layout["xaxis"]["title"]["text"] = worded("along the class means", "along the means")
            layout["yaxis"]["title"]["text"] = "widest spread across them"
        return drawn


def data_plane(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the plane of the clusters that stand for the rows."""
    kind = _TheoryPlane if result.setup.has_own_model else _RowsPlane
    return kind(result, canvas).figure()
