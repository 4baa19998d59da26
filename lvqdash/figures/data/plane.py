"""Real rows, and the real prototypes' paths over the theory's."""

from typing import Any

import numpy as np

from lvqdash.figures.online.plane import Trajectories
from lvqdash.figures.parts import Canvas, Figure
from lvqdash.figures.plane import add_classes
from lvqdash.figures.text import tinted, worded
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Floats
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.dynamics import DynamicsResult


class RowsPlane(Trajectories):
    """This draws a table's rows, and the paths of the first real run at the theory's times.

    The theory's own paths lie pale behind them. Until the real run has come, they also take its place.
    """

    title = "Rows and paths"

    def __init__(self, theory: DynamicsResult, canvas: Canvas, real: DataResult) -> None:
        super().__init__(theory, canvas.with_beside(simulation=None), real.learner)
        self.real = real
        self.predicted = self.paths
        self.rows = self._projected(real.sample)
        if len(real.path_times):
            self.paths = self._resampled(self._projected(real.path))
            self.lengths = self._resampled(np.diagonal(real.path_Q, axis1=1, axis2=2))
        low, high = np.quantile(self.rows, [0.01, 0.99], axis=0)
        margin = 0.08 * (high - low).max()
        self.bounds = np.column_stack([low - margin, high + margin])
        self.reach = 8 * float(np.abs(self.bounds).max())

    def _projected(self, points: Any) -> Floats:
        """Return the points in the plane. If the means lie on a line, as two do, the second axis is the rows' own."""
        placed = self.plane.coordinates(points.R)
        return placed if self.plane.axes[1].any() else np.stack([placed[..., 0], points.across], axis=-1)

    def _resampled(self, values: Floats) -> Floats:
        """Return values of the real run, whose first axis is time, at the theory's times."""
        return np.apply_along_axis(lambda each: np.interp(self.result.times, self.real.path_times, each), 0, values)

    def _add_best_line(self) -> list[str]:
        """Return the key's entry for the theory, and add no line."""
        return [f"{tinted('▬', translucent(self.theme.colours.ink, 0.3))} theory"]

    def _add_data(self) -> None:
        clouds = [self.rows[self.real.sample_classes == index] for index in range(len(self.real.classes))]
        add_classes(self.canvas, self.scenario, self.plane, clouds)

    def _add_prototypes(self) -> None:
        theme, pale = self.theme, [translucent(colour, 0.35) for colour in self.colours]
        self._add_other_run(
            "theory", self.scenario, self.result.times, self.predicted, self.result.Q,
            [theme.stroke(colour, 8) for colour in pale], theme.marker(pale[0], 15, rim=0) | {"color": pale},
            theme.stroke(translucent(theme.colours.ink, 0.12), 6),
        )  # fmt: skip
        super()._add_prototypes()

    def figure(self) -> Figure:
        """Draw the plane, in which the prototypes' starts cannot be dragged."""
        drawn = super().figure()
        layout = drawn["layout"]
        layout["meta"]["starts"] = []
        if not self.plane.axes[1].any():
            layout["xaxis"]["title"]["text"] = worded("along the class means", "along the means")
            layout["yaxis"]["title"]["text"] = "widest spread across them"
        return drawn
