"""What the equilibrium page shows: its view, and the figures of one state."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import model_validator

from lvqdash.figures.equilibrium.branches import branch_diagram
from lvqdash.figures.equilibrium.landscape import LandscapeFigure
from lvqdash.figures.equilibrium.phases import phase_figure
from lvqdash.figures.equilibrium.profile import profile_figure
from lvqdash.figures.equilibrium.states import state_figure, state_name
from lvqdash.figures.names import difference
from lvqdash.figures.online.curves import Pin
from lvqdash.figures.parts import Figure, blank
from lvqdash.scenario.equilibrium import SET_SIZE, Equilibrium
from lvqdash.scenario.keys import lookup
from lvqdash.scenario.simulation import DIMENSION, SEED
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter, parameters_of
from lvqdash.schema.values import counted, one_of, whole
from lvqdash.solvers.equilibrium.barriers import Barriers
from lvqdash.solvers.equilibrium.diagram import (
    PHASE_RANGE,
    QUANTITIES,
    BranchDiagram,
    DiagramTracing,
    phase_diagram,
    phase_values,
    quantities,
)
from lvqdash.solvers.equilibrium.landscape import Coordinates, LandscapeGrid
from lvqdash.solvers.equilibrium.langevin import LangevinTraining
from lvqdash.solvers.equilibrium.minima import MinimaSearch, staying
from lvqdash.solvers.equilibrium.profile import ProfileCurve
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.ensemble import State as Minimum
from lvqdash.web.framework.page import State
from lvqdash.web.framework.reply import Drawing
from lvqdash.web.panels.simulation import PAGE_SECONDS, SimulatingView, refusal

PARAMETERS = parameters_of(Equilibrium)
TABS = {
    "minima": "Minima",
    "branches": "More branches",
    "profile": "Profile",
    "phases": "Phase diagram",
    "theory": "The theory in formulas",
}
PHASE_AXES = {"lambda": "λ", "beta": "β", "clusters.0.p": "p₁", "clusters.*.ell": "ℓ"}
LOW = replace(SET_SIZE, name="Range from", help="Where the branch diagrams and the slider for α̃ begin.")
HIGH = replace(SET_SIZE, name="Range to", help="Where the branch diagrams and the slider for α̃ end.")
SIMULATION_SLIDERS = {
    "N": replace(DIMENSION, slider=(20, 400)),
    "beta": Parameter(
        "Its inverse temperature", "β", "The simulation's own β: it stores α̃N/β examples.",
        limits=(0.001, 1), slider=(0.01, 0.5),
    ),
    "seed": SEED,
}  # fmt: skip
_MEASURED_POINTS = 8


class EquilibriumView(SimulatingView):
    beta: Annotated[float, SIMULATION_SLIDERS["beta"]] = 0.05
    tab: Annotated[str, one_of(*TABS)] = "minima"
    relief: Annotated[str, one_of("map", "surface")] = "map"
    quantity: Annotated[str, one_of(*QUANTITIES)] = "R"
    against: Annotated[str, one_of(*PHASE_AXES)] = "lambda"
    state: Annotated[int, whole(0, 400)] = 0
    low: Annotated[float, LOW] = 1.0
    high: Annotated[float, HIGH] = 12.0
    zoom: Annotated[tuple[Annotated[float, SET_SIZE], ...], counted(2, 2)] | None = None

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        for key, (low, high) in (("high", (self.low, self.high)), ("zoom", self.zoom or (1, 2))):
            if high < 1.0005 * low:
                raise ScenarioError("the range must end above where it begins", key)
        return self

    def bounds(self, alpha: float) -> tuple[float, float]:
        """The range shown, which always holds the present α̃."""
        if self.zoom and self.zoom[0] <= alpha <= self.zoom[1]:
            return self.zoom[0], self.zoom[1]
        return min(self.low, alpha), max(self.high, alpha)


class Sheet:
    """The figures of one state of the page. Each runs the jobs that it needs."""

    def __init__(self, state: State[Equilibrium, EquilibriumView], drawing: Drawing, names: dict[int, str]) -> None:
        self.scenario, self.view, self.work, self.theme = state.scenario, state.view, drawing.work, drawing.theme
        self.pins = [Pin(number, name, state.pins[number]) for number, name in names.items()]
        self.alpha, self.ensemble = self.scenario.alphas[0], self.scenario.ensemble()
        self.bounds, self.plane = self.view.bounds(self.alpha), self.view.plane(len(self.scenario.clusters))

    def _search(self, ensemble: Ensemble) -> tuple[list[Minimum], bool]:
        job = MinimaSearch(ensemble, self.alpha)
        progress = self.work.run(f"minima{ensemble.K}", job, "Finding the minima", eager=ensemble.K < 4)
        return job.minima(progress), job.share_done(progress) == 1

    @cached_property
    def _found(self) -> tuple[list[Minimum], bool]:
        return self._search(self.ensemble)

    @property
    def minima(self) -> list[Minimum]:
        return self._found[0]

    @property
    def searched(self) -> bool:
        return self._found[1]

    @cached_property
    def states(self) -> list[Minimum]:
        """The minima, then the states that remain when prototypes run away."""
        return [*self.minima, *(state for rest in staying(self.ensemble) for state in self._search(rest)[0])]

    def _chart(self, name: str, ensemble: Ensemble) -> BranchDiagram:
        return self.work.run(
            name, DiagramTracing(ensemble, *self.bounds), "Following the branches", eager=ensemble.K == 2
        )

    @cached_property
    def chart(self) -> BranchDiagram:
        return self._chart("branches", self.ensemble)

    @cached_property
    def _pinned_charts(self) -> list[Pin]:
        return [pin._replace(result=self._chart(f"branches{pin.number}", pin.result.ensemble())) for pin in self.pins]

    def landscape(self) -> Figure:
        if not self.searched:
            return blank(self.theme, "Free-energy landscape", "Finding the minima…")
        coordinates = Coordinates(self.ensemble, self.alpha, self.minima, self.plane)
        coarse, fine = (
            LandscapeGrid(coordinates, points) for points in ((21, 61) if self.ensemble.K < 4 else (11, 21))
        )
        shown = coarse, self.work.run("coarse", coarse, "Surveying the landscape", eager=self.ensemble.K < 4)
        if fine.share_done(progress := self.work.run("fine", fine, "Sharpening the landscape")) == 1:
            shown = fine, progress
        relief = LandscapeFigure(*shown, self.minima, self.theme)
        return relief.map() if self.view.relief == "map" else relief.surface()

    @cached_property
    def simulated(self) -> tuple[list[list[Minimum]], str]:
        """The samples of Langevin training at some α̃ across the range, or why there are none."""
        if not self.view.simulate:
            return [], ""
        alphas = np.geomspace(self.bounds[0], self.bounds[1], 2 * _MEASURED_POINTS + 1)[1::2].tolist()
        job = LangevinTraining(self.ensemble, alphas, self.view.N, self.view.beta, self.view.seed)
        try:
            job.check(PAGE_SECONDS)
        except ScenarioError as error:
            return [], refusal(error)
        return job.states(self.work.run("thermal", job, "Simulating")), ""

    def branches(self, quantity: str, title: str = "Branches") -> Figure:
        chart, pins = self.chart, self._pinned_charts
        measured = [
            (samples[0].alpha, np.mean([quantities(state)[quantity] for state in samples], axis=0).tolist())
            for samples in self.simulated[0]
            if quantity not in ("f", "excess")
        ]
        return branch_diagram(
            title,
            chart,
            quantity,
            self.bounds,
            self.theme,
            pins,
            [(a, v[:1] if quantity == "energy" else v) for a, v in measured],
        )

    def chosen(self) -> int:
        return min(self.view.state, max(len(self.states) - 1, 0))

    def prototypes(self) -> Figure:
        if not self.states:
            return blank(self.theme, "Prototypes in span(B)", "No state has been found yet.")
        state = self.states[self.chosen()]
        title = f"Prototypes: {state_name(state, self.ensemble.K)}"
        return state_figure(state, self.scenario, self.plane, self.theme, title)

    def barriers(self) -> list[dict[int, float]] | None:
        if not self.minima or not self.searched:
            return None
        job = Barriers(self.minima)
        progress = self.work.run("barriers", job, "Finding the barriers")
        return job.heights(progress) if job.share_done(progress) == 1 else None

    def profile(self) -> Figure:
        jobs: list[tuple[Pin | None, ProfileCurve]] = [(None, ProfileCurve(self.ensemble, self.alpha, self.minima))]
        jobs += [(pin, ProfileCurve(pin.result.ensemble(), pin.result.alphas[0])) for pin in self.pins]
        curves = [
            (pin, job, self.work.run(f"profile{i}", job, "Taking the profile")) for i, (pin, job) in enumerate(jobs)
        ]
        own = difference(self.scenario, self.pins[0].result) if self.pins else "f"
        return profile_figure(self.theme, curves, self.minima, own)

    def scenarios(self, plots: Collection[str]) -> list[Equilibrium]:
        """What gives the numbers of these plots: this state, the pins, and the ranges that diagrams cover."""
        listed, fields = [self.scenario, *(pin.result for pin in self.pins)], self.scenario.to_dict()
        if set(plots) & {"branches", *QUANTITIES}:
            alphas = [float(f"{alpha:.4g}") for alpha in np.geomspace(*self.bounds, 12)]
            listed.append(Equilibrium.read(fields | {"alphas": alphas}))
        if "phases" in plots and self._has_phases:
            axis = {"key": self.view.against, "values": phase_values(self.scenario, self.view.against)}
            listed.append(Equilibrium.read(fields | {"alphas": PHASE_RANGE, "sweep": [axis]}))
        return listed

    @property
    def _has_phases(self) -> bool:
        key = self.view.against
        return not (key == "beta" and self.ensemble.K > 2) and not (key == "clusters.0.p" and len(self.ensemble.p) == 1)

    def phases(self) -> Figure:
        key = self.view.against
        if not self._has_phases:
            return blank(self.theme, "Phase diagram", "β needs two prototypes, and p₁ needs two clusters.")
        progress = self.work.run("phases", phase_diagram(self.scenario, key), "Tracing the phase diagram")
        here = lookup(self.scenario.to_dict(), key), self.alpha
        return phase_figure(
            self.theme, PARAMETERS[key.replace("0", "*")], phase_values(self.scenario, key), progress, here
        )
