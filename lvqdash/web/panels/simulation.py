"""The switch "Simulate" of the learning page."""

from itertools import combinations
from typing import Annotated, Any

import numpy as np

from lvqdash.scenario.dynamics import plotting_grid
from lvqdash.scenario.keys import assigned
from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED, Simulation
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.simulation import SimulationResult, runs_beside
from lvqdash.web.framework import controls
from lvqdash.web.framework.reply import Drawing
from lvqdash.web.panels.data import DataView

PAGE_SECONDS = 120
"""The most work that a page takes on; the command line allows more."""


class SimulatingView(DataView):
    simulate: bool = False
    N: Annotated[int, DIMENSION] = 100
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0


def simulate_controls(help_text: str, sliders: dict[str, Parameter]) -> Any:
    return controls.group(
        "Real training",
        controls.switch("view.simulate", "Simulate", help_text),
        *(controls.slider(f"view.{key}", parameter) for key, parameter in sliders.items()),
    )


def refusal(error: ScenarioError) -> str:
    subject = {"eta": "η ", "N": "N ", "drift": "the drift ", "weight_decay": "the weight decay "}.get(error.key, "")
    return f"Not simulated: {subject}{error.problem}."


def _simulation_of(theory: DynamicsResult, view: SimulatingView) -> Simulation:
    times = np.unique(np.round(plotting_grid(theory.times[-1], 80) * view.N) / view.N)
    fields = assigned(theory.scenario.to_dict(), "times", np.minimum(times, theory.times[-1]).tolist())
    fields |= {"task": "simulation", "N": view.N, "runs": view.runs, "seed": view.seed}
    return Simulation.read(fields, seconds=PAGE_SECONDS)


def _plateau_remark(runs: SimulationResult, theory: DynamicsResult) -> str:
    """Where like prototypes have specialised in the runs and not yet in the theory."""
    scenario, at = theory.scenario, np.minimum(np.searchsorted(theory.times, runs.times), len(theory.times) - 1)
    for S, T in combinations(range(len(scenario.roles)), 2):
        theirs, ours = (np.abs(R[:, S] - R[:, T]).max(axis=1) for R in (runs.R, theory.R[at]))
        noise = runs.R_std[: len(runs.times) // 4 + 1].max(initial=0)
        if scenario.roles[S] == scenario.roles[T] and np.any(theirs > 2 * ours + min(max(2 * noise, 0.2), 0.5)):
            own = "never leaves the plateau from a symmetric start" if ours.max() == 0 else "leaves the plateau later"
            return f"The theory {own}. In real runs noise of order 1/√N breaks the symmetry: the larger N, the later."
    return ""


def simulate(
    theory: DynamicsResult | None, view: SimulatingView, drawing: Drawing
) -> tuple[SimulationResult | None, str]:
    """The runs so far, and what must be said of them. They wait until the theory is whole."""
    drawing.values["view.simulate"] = view.simulate
    if not view.simulate:
        return None, ""
    drawing.values |= {"view.N": view.N, "view.runs": view.runs, "view.seed": view.seed}
    if theory is None:
        return None, ""
    try:
        scenario = _simulation_of(theory, view)
    except ScenarioError as error:
        return None, refusal(error)
    job = runs_beside(scenario, theory)
    runs = SimulationResult(job, drawing.work.run("runs", job, "Simulating"), theory)
    return runs, runs.message or (_plateau_remark(runs, theory) if len(runs.times) else "")
