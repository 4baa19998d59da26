"""The part of the equilibrium page's link that is not its scenario."""

from dataclasses import replace
from typing import Annotated

from lvqdash.scenario.equilibrium import SET_SIZE, TRAINING_BETA, SetSize
from lvqdash.schema.errors import Key, Range, ScenarioError
from lvqdash.schema.values import counted, one_of, whole
from lvqdash.solvers.equilibrium.diagram import QUANTITIES
from lvqdash.web.panels.simulation import SimulatingView

TABS = {
    "minima": "Valleys",
    "branches": "More outcomes",
    "profile": "Profile",
    "phases": "Phase diagram",
    "theory": "The theory in formulas",
}
PHASE_AXES = {
    "lambda": "neighbourhood λ",
    "beta": "inverse temperature β",
    "clusters.0.p": "prior p₁",
    "clusters.*.ell": "separation ℓ",
}
LOW = replace(SET_SIZE, name="Range from", help="Where the plots of outcomes and the training set's slider begin.")
HIGH = replace(SET_SIZE, name="Range to", help="Where the plots of outcomes and the training set's slider end.")
NARROWEST = 1.0005
"""The least ratio of a range's ends."""


class EquilibriumView(SimulatingView):
    """The choices of what the equilibrium page shows, and over which range of α̃."""

    beta: Annotated[float, TRAINING_BETA] = 0.05
    """The inverse temperature of the simulation. That of the theory is in the scenario."""
    tab: Annotated[str, one_of(*TABS)] = "minima"
    relief: Annotated[str, one_of("map", "surface")] = "map"
    quantity: Annotated[str, one_of(*QUANTITIES)] = "R"
    against: Annotated[str, one_of(*map(Key, PHASE_AXES))] = "lambda"
    """The key of the phase diagram's second parameter."""
    state: Annotated[int, whole(0, 400)] = 0
    """The row that is chosen in the table of minima."""
    low: Annotated[float, LOW] = 1.0
    high: Annotated[float, HIGH] = 12.0
    zoom: Annotated[tuple[SetSize, ...], counted(2, 2)] | None = None
    """A range around one transition, which takes the place of that from `low` to `high`."""

    work_keys = (*SimulatingView.work_keys, "beta", "against", "low", "high")

    def _check(self) -> None:
        for key, (low, high) in (("high", (self.low, self.high)), ("zoom", self.zoom or (1, 2))):
            if high < NARROWEST * low:
                raise ScenarioError(["the range must end above where it begins, and not run", Range(low, high)], key)

    def bounds(self, alpha: float) -> tuple[float, float]:
        """Return the range that is shown, which always holds the present α̃."""
        if self.zoom and self.zoom[0] <= alpha <= self.zoom[1]:
            return self.zoom[0], self.zoom[1]
        return min(self.low, alpha), max(self.high, alpha)
