"""The figures that show a result on its own, away from any page."""

import math
from functools import singledispatch
from typing import Any

import numpy as np

from lvqdash.figures.equilibrium.branches import branch_diagram
from lvqdash.figures.equilibrium.landscape import LandscapeFigure
from lvqdash.figures.online.curves import Curves
from lvqdash.figures.online.long_run import LongRun, outcomes_figure, schedules_figure
from lvqdash.figures.online.plane import Trajectories
from lvqdash.figures.parts import Figure
from lvqdash.figures.sweeps import sweep_figure
from lvqdash.figures.theme import Theme
from lvqdash.solvers.equilibrium.diagram import DiagramTracing
from lvqdash.solvers.equilibrium.landscape import Coordinates, LandscapeGrid
from lvqdash.solvers.equilibrium.minima import MinimaSearch
from lvqdash.tasks.asymptotics import AsymptoticsResult
from lvqdash.tasks.comparison import SweepAxis, outcome_code
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.tasks.result import Result
from lvqdash.tasks.schedule import ScheduleResult
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.sweep import SweepResult

_THEME = Theme()


@singledispatch
def figures_for(result: Result) -> dict[str, Figure]:
    return {}


@figures_for.register(DynamicsResult)
def _dynamics(result: DynamicsResult, simulated: SimulationResult | None = None) -> dict[str, Figure]:
    if not len(result.times):
        return {}
    curves, plane = Curves(result, _THEME, simulated=simulated), (0, 1 % len(result.scenario.clusters))
    return {
        "curve": curves.learning_curve(),
        "plane": Trajectories(result, _THEME, plane, simulated=simulated).figure(),
        "R": curves.overlaps(plane),
        "Q": curves.lengths(),
    }


@figures_for.register
def _equilibrium(result: EquilibriumResult) -> dict[str, Figure]:
    scenario, alpha = result.scenario, result.alphas[-1]
    ensemble, bounds = scenario.ensemble(), (min(result.alphas) / 1.05, max(result.alphas) * 1.05)
    search = MinimaSearch(ensemble, alpha)
    minima = search.minima(search.finish())
    landscape = LandscapeGrid(
        Coordinates(ensemble, alpha, minima, (0, 1 % len(scenario.clusters))), 41 if ensemble.K < 4 else 15
    )
    figures = {"landscape": LandscapeFigure(landscape, landscape.finish(), minima, _THEME).map()}
    figures["landscape"]["layout"]["meta"]["title"] += f" at α̃ = {alpha:g}"
    chart = DiagramTracing(ensemble, *bounds).finish()
    return figures | {
        name: branch_diagram("Branches", chart, name, bounds, _THEME) for name in ("R", "quantisation_error")
    }


@figures_for.register
def _simulation(result: SimulationResult) -> dict[str, Figure]:
    return _dynamics(result.theory, result)


@figures_for.register
def _asymptotics(result: AsymptoticsResult) -> dict[str, Figure]:
    course = LongRun(result.scenario, result.trajectory, _THEME)
    return {"limit": course.error(result), "size": course.size()}


@figures_for.register
def _schedule(result: ScheduleResult) -> dict[str, Figure]:
    return {"schedules": schedules_figure(result.runs, _THEME), "outcomes": outcomes_figure(result.runs, _THEME)}


@figures_for.register
def _sweep(result: SweepResult) -> dict[str, Figure]:
    """The error at the end of each point's run, or of its lowest minimum."""
    axes = [SweepAxis(axis.key, np.array(axis.values, dtype=float)) for axis in result.scenario.sweep or ()]
    rows = [[outcome_code(point), _last_error(point)] for _, point in result.points]
    name = "quantisation error" if result.scenario.task == "equilibrium" else "error ε"
    return {"sweep": sweep_figure(result.scenario, axes, [name], name, np.array(rows), _THEME)}


def _last_error(result: Any) -> float:
    if isinstance(result, EquilibriumResult):
        return result.minima[-1][0].quantisation_error if result.minima[-1] else math.nan
    errors = np.atleast_1d(getattr(getattr(result, "optimised", result), "error", []))
    return float(errors[-1]) if len(errors) and result.status == "ok" else math.nan
