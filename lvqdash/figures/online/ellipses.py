"""Clusters that are not round, in a plane in which they are seen as ellipses."""

import numpy as np

from lvqdash.figures.online.group_plane import GroupPlane
from lvqdash.figures.online.plane import Sight, Trajectories
from lvqdash.figures.parts import SILENT, Figure, PlotAxis, filled
from lvqdash.figures.plane import plane_axes, spreads
from lvqdash.figures.text import class_name, worded
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Floats
from lvqdash.scenario.learner import Learner
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.theory.linear import Hyperplane, has_closed_form

_ANGLES = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Ellipses(Trajectories):
    """This draws the prototypes and their boundary in a `GroupPlane`, with each cluster's ellipse.

    The starts cannot be dragged here, since a start is given for all features together.
    """

    title = "The clusters' shape"
    plane: GroupPlane

    def _chosen_plane(self) -> GroupPlane:
        return GroupPlane(self.scenario.mixture, self.canvas.options.plane(len(self.scenario.clusters)))

    def _can_show(self, other: Learner) -> bool:
        """Return whether another run's clusters lie as these do. They may have other variances."""
        own, theirs = self.scenario.mixture, other.mixture
        is_alike = own.group_T.shape == theirs.group_T.shape and np.array_equal(own.ell, theirs.ell)
        return is_alike and np.allclose(own.group_T, theirs.group_T, rtol=0, atol=1e-9)

    def _seen(self, group_R: Floats, group_Q: Floats, relevances: Floats | None = None) -> Sight:
        return self.plane.sight(group_R, group_Q, relevances)

    def _spreads_of(self, runs: SimulationResult) -> dict[str, Floats]:
        """Return none, since each axis combines several overlaps, whose covariance is not measured."""
        return {}

    def _in_plane(self, best: Hyperplane) -> tuple[Floats, float]:
        return self.plane.axes @ best.normal, best.threshold - float(best.normal @ self.plane.origin)

    def _best_name(self) -> str:
        return "Fisher's, the best linear" if has_closed_form(self.scenario.mixture) else super()._best_name()

    def _add_data(self) -> None:
        """Add the examples, and around each centre the ellipse of one standard deviation.

        It is dashed and empty for a cluster that the plane need not pass through.
        """
        scenario, theme = self.scenario, self.theme
        for sigma, (centre, spread) in enumerate(zip(self.plane.centres, spreads(self.plane), strict=True)):
            label = scenario.cluster_labels[sigma]
            colour = theme.class_colour(scenario.classes.index(label))
            x, y = (centre + _CIRCLE @ spread).T
            is_cut = sigma in self.plane.clusters
            stroke = theme.stroke(translucent(colour, 0.75), 1.4, "solid" if is_cut else "dash")
            fill = filled(colour, 0.09, "toself") if is_cut else {}
            self.canvas.line(x, y, f"cluster {sigma + 1}, {class_name(label)}", stroke, **SILENT, **fill)
        super()._add_data()

    def _axes(self) -> tuple[PlotAxis, PlotAxis]:
        titles = zip(self.plane.titles(self.theme.compact), ("first axis", "second axis"), strict=True)
        first, second = (worded(*names) for names in titles)
        return plane_axes(self.theme, self.plane, self.bounds, (first, second))

    def figure(self) -> Figure:
        """Draw the plane, with a note if a pin cannot be shown in it."""
        if len(self.pinned) < len(self.canvas.pins(self.scenario)):
            self.canvas.note(
                "Pins with other centres<br>are left out.", 0.01, 0.99, xanchor="left", yanchor="top", align="left"
            )
        drawn = super().figure()
        drawn["layout"]["meta"] |= {"starts": [], "same_axes": True}
        return drawn
