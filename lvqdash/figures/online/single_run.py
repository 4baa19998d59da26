"""A single simulated run, drawn over the theory. It has the role `run`, and is a walkthrough or a simulation."""

from typing import Any

from lvqdash.figures.online.curves import Curves
from lvqdash.figures.online.ellipses import Ellipses
from lvqdash.figures.online.plane import Trajectories
from lvqdash.figures.parts import Canvas, Figure, PlotAxis
from lvqdash.figures.text import tinted
from lvqdash.figures.theme import Style, Theme, translucent
from lvqdash.kernels import Floats
from lvqdash.tasks.dynamics import DynamicsResult


def _theory_stroke(theme: Theme, colour: str) -> Style:
    """Return a wide and pale style, so that a run which follows the theory stays in sight."""
    return theme.stroke(translucent(colour, 0.3), 8)


def _key(theme: Theme, colour: str) -> list[str]:
    return [f"{tinted('▬', translucent(colour, 0.4))} theory", f"{tinted('─', colour)} this run"]


class RunCurve(Curves):
    """This draws the learning curve, with one run in the place of a simulation's means."""

    def __init__(self, theory: DynamicsResult, canvas: Canvas) -> None:
        super().__init__(theory, canvas.with_beside(simulation=None))
        self.run = canvas.beside["run"]

    def _add_measured(self, attribute: str, *_: Any, **__: Any) -> list[Floats]:
        if not len(self.run.times):
            return []
        values = getattr(self.run, attribute)
        self.canvas.line(self.run.times, values, "this run", self.theme.stroke(self.theme.colours.accent, 1.5))
        return [values]

    def _figure(self, title: str, y: PlotAxis, **more: Any) -> Figure:
        accent = self.theme.colours.accent
        self.canvas.traces[0]["line"] |= _theory_stroke(self.theme, accent)
        self.canvas.corner_note("   ".join(_key(self.theme, accent)), y=0.92)
        return super()._figure(f"Error of one run, N = {self.run.scenario.N:,}", y, **more)


class RunPlane(Trajectories):
    """This draws the paths of one run's prototypes over those of the theory."""

    def __init__(self, theory: DynamicsResult, canvas: Canvas) -> None:
        super().__init__(theory, canvas.with_beside(simulation=None))
        self.run = canvas.beside["run"]
        self.title = f"Path of one run, N = {self.run.scenario.N:,}"

    def _trail_stroke(self, colour: str) -> Style:
        return _theory_stroke(self.theme, colour)

    def _add_best_line(self) -> list[str]:
        """Return the key of the run and the theory, and add no line, since a third would be one too many."""
        return _key(self.theme, self.theme.colours.ink)

    def _add_prototypes(self) -> None:
        super()._add_prototypes()
        theme, run = self.theme, self.run
        if len(run.times):
            self._add_seen_run(
                "this run", self.scenario, run.times, self._sight_of(run),
                [theme.stroke(colour, 1.4) for colour in self.colours],
                theme.marker(self.colours[0], 8, rim=1) | {"color": self.colours},
                theme.stroke(translucent(theme.colours.ink, 0.45), 1),
            )  # fmt: skip


class RunEllipses(RunPlane, Ellipses):
    """This draws the same among the ellipses of clusters that are not round."""


def run_plane(theory: DynamicsResult, canvas: Canvas) -> Figure:
    """Draw one run in the plane that suits the clusters' shape."""
    kind = RunPlane if theory.scenario.mixture.is_round else RunEllipses
    return kind(theory, canvas).figure()
