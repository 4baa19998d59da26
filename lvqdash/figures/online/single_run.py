"""One simulated run, drawn over the theory."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.online.curves import Curves
from lvqdash.figures.online.plane import Trajectories, tinted
from lvqdash.figures.parts import Figure, Trace, line, note
from lvqdash.figures.theme import Theme, translucent
from lvqdash.kernels import Floats
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.walkthrough import WalkthroughResult

Run = WalkthroughResult | SimulationResult


def _theory_stroke(theme: Theme, colour: str) -> dict[str, Any]:
    """Wide and pale, so that a run which follows it stays in sight."""
    return theme.stroke(translucent(colour, 0.3), 8)


def _key(theme: Theme, colour: str) -> list[str]:
    return [f"{tinted('▬', translucent(colour, 0.4))} theory", f"{tinted('─', colour)} this run"]


class RunCurve(Curves):
    def __init__(self, theory: DynamicsResult, run: Run, theme: Theme, pins: Sequence[Pin], log_time: bool) -> None:
        super().__init__(theory, theme, pins, log_time)
        self.run = run

    def _measured(self, attribute: str, *_: Any, **__: Any) -> tuple[list[Trace], list[Floats]]:
        values, stroke = getattr(self.run, attribute), self.theme.stroke(self.theme.colours.accent, 1.5)
        return ([line(self.run.times, values, "this run", stroke)], [values]) if len(values) else ([], [])

    def figure(self) -> Figure:
        theme, drawn = self.theme, self.learning_curve()
        drawn["data"][0]["line"] |= _theory_stroke(theme, theme.colours.accent)
        key = "   ".join(_key(theme, theme.colours.accent))
        drawn["layout"]["annotations"].append(note(theme, key, 0.99, 0.92, xanchor="right", yanchor="top"))
        drawn["layout"]["meta"]["title"] = f"Error of one run, N = {self.run.scenario.N:,}"
        return drawn


class RunPlane(Trajectories):
    def __init__(
        self, theory: DynamicsResult, run: Run, theme: Theme, clusters: Sequence[int], pins: Sequence[Pin],
        cursor: float | None,
    ) -> None:  # fmt: skip
        super().__init__(theory, theme, clusters, pins, cursor=cursor)
        self.run, self.title = run, f"Path of one run, N = {run.scenario.N:,}"

    def _trail_stroke(self, colour: str) -> dict[str, Any]:
        return _theory_stroke(self.theme, colour)

    def _add_best_line(self) -> list[str]:
        """With the run's own boundary, a third line would be one too many."""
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
