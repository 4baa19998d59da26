"""A single simulated run, drawn over the theory."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.notes import corner_note
from lvqdash.figures.online.curves import Curves, Plotted
from lvqdash.figures.online.plane import Trajectories
from lvqdash.figures.parts import Figure, line
from lvqdash.figures.text import tinted
from lvqdash.figures.theme import Style, Theme, translucent
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.walkthrough import WalkthroughResult

Run = WalkthroughResult | SimulationResult


def _theory_stroke(theme: Theme, colour: str) -> Style:
    """Return a wide and pale style, so that a run which follows the theory stays in sight."""
    return theme.stroke(translucent(colour, 0.3), 8)


def _key(theme: Theme, colour: str) -> list[str]:
    return [f"{tinted('▬', translucent(colour, 0.4))} theory", f"{tinted('─', colour)} this run"]


class RunCurve(Curves):
    """This draws the learning curve, with one run in the place of a simulation's means."""

    def __init__(self, theory: DynamicsResult, run: Run, theme: Theme, pins: Sequence[Pin], log_time: bool) -> None:
        super().__init__(theory, theme, pins, log_time)
        self.run = run

    def _add_measured(self, plotted: Plotted, attribute: str, *_: Any, **__: Any) -> None:
        if len(self.run.times):
            stroke = self.theme.stroke(self.theme.colours.accent, 1.5)
            plotted.add(line(self.run.times, getattr(self.run, attribute), "this run", stroke))

    def figure(self) -> Figure:
        """Draw the run's error over the theory's."""
        theme, drawn = self.theme, self.learning_curve()
        drawn["data"][0]["line"] |= _theory_stroke(theme, theme.colours.accent)
        key = "   ".join(_key(theme, theme.colours.accent))
        drawn["layout"]["annotations"].append(corner_note(theme, key, y=0.92))
        drawn["layout"]["meta"]["title"] = f"Error of one run, N = {self.run.scenario.N:,}"
        return drawn


class RunPlane(Trajectories):
    """This draws the paths of one run's prototypes over those of the theory."""

    def __init__(
        self, theory: DynamicsResult, run: Run, theme: Theme, clusters: Sequence[int], pins: Sequence[Pin],
        cursor: float | None,
    ) -> None:  # fmt: skip
        super().__init__(theory, theme, clusters, pins, cursor=cursor)
        self.run, self.title = run, f"Path of one run, N = {run.scenario.N:,}"

    def _trail_stroke(self, colour: str) -> Style:
        return _theory_stroke(self.theme, colour)

    def _add_best_line(self) -> list[str]:
        """Return the key of the run and the theory, and add no line, since a third would be one too many."""
        return _key(self.theme, self.theme.colours.ink)

    def _add_prototypes(self) -> None:
        super()._add_prototypes()
        theme, run = self.theme, self.run
        if len(run.times):
            self._add_other_run(
                "this run", self.scenario, run.times, self.plane.coordinates(run.R), np.asarray(run.Q),
                [theme.stroke(colour, 1.4) for colour in self.colours],
                theme.marker(self.colours[0], 8, rim=1) | {"color": self.colours},
                theme.stroke(translucent(theme.colours.ink, 0.45), 1),
            )  # fmt: skip
