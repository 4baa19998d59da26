"""The figures that each type of result has, by the names that lessons, links and `Result.figure` use."""

from collections.abc import Callable
from functools import partial, singledispatch
from typing import Any

from lvqdash.figures.data.elbow import elbow_figure, has_elbow
from lvqdash.figures.data.offer import OFFERS
from lvqdash.figures.data.ranking import ranking_table
from lvqdash.figures.equilibrium.branches import QUANTITY_NAMES, branch_diagram
from lvqdash.figures.equilibrium.landscape import landscape_figure
from lvqdash.figures.equilibrium.listing import minima_table
from lvqdash.figures.equilibrium.phases import phase_figure
from lvqdash.figures.equilibrium.profile import profile_figure
from lvqdash.figures.equilibrium.states import prototypes_figure
from lvqdash.figures.online.at_rest import growth_rates_figure, state_table
from lvqdash.figures.online.comparison import comparison_curves, comparison_table
from lvqdash.figures.online.curves import Curves
from lvqdash.figures.online.dimensions import SampleViews
from lvqdash.figures.online.editor import Editor
from lvqdash.figures.online.ellipses import Ellipses
from lvqdash.figures.online.long_run import long_error, long_size
from lvqdash.figures.online.plane import Trajectories
from lvqdash.figures.online.relevances import Relevances
from lvqdash.figures.online.roc import exact_roc
from lvqdash.figures.online.schedules import changes_eta, outcomes_figure, schedules_figure
from lvqdash.figures.online.single_run import RunCurve, run_plane
from lvqdash.figures.online.window import gap_density, penalty, window_shape
from lvqdash.figures.parts import Canvas, Figure
from lvqdash.figures.points.k_means import k_means_figure
from lvqdash.figures.points.run import points_figure
from lvqdash.figures.sweeps import sweep_figure
from lvqdash.figures.training_set.curves import SetCurves, decay_figure
from lvqdash.figures.training_set.phases import phase_diagram
from lvqdash.rules.steps import Steps
from lvqdash.scenario.training_set import TrainingSet
from lvqdash.tasks.asymptotics import AsymptoticsResult
from lvqdash.tasks.batch import BatchResult
from lvqdash.tasks.branches import BranchesResult
from lvqdash.tasks.comparison import ComparisonResult
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.tasks.landscape import LandscapeResult
from lvqdash.tasks.profile import ProfileResult
from lvqdash.tasks.ranking import RankingResult
from lvqdash.tasks.result import Result
from lvqdash.tasks.rule_search import RuleSearchResult
from lvqdash.tasks.sample import SampleResult
from lvqdash.tasks.schedule import ScheduleResult
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.sweep import SweepResult
from lvqdash.tasks.training_set import TrainingSetResult
from lvqdash.tasks.walkthrough import WalkthroughResult

Figures = dict[str, Callable[[], Figure]]

_ALWAYS: dict[type, dict[str, Callable[[Any, Canvas], Figure]]] = {
    ComparisonResult: {"rivals": comparison_curves, "verdicts": comparison_table},
    EquilibriumResult: {"prototypes": prototypes_figure, "minima": minima_table},
    LandscapeResult: {"landscape": landscape_figure},
    ProfileResult: {"profile": profile_figure},
    RankingResult: {"ranking": ranking_table},
}
"""The drawing functions of each type of result that always has the same figures. Other types are registered below."""


@singledispatch
def figures_for(result: Result, canvas: Canvas) -> Figures:
    """Return the result's figures by their names. Each is a function that draws the figure when it is called."""
    return {name: partial(draw, result, canvas) for name, draw in _ALWAYS.get(type(result), {}).items()}


def _of_schedules(runs: dict[str, DynamicsResult], canvas: Canvas, of_eta: bool | None = None) -> Figures:
    """Return the figures of these runs' schedules, with those of the user that are beside them.

    `of_eta` is true if a schedule of η was sought, false if one of the rule's parameter, and None without a search.
    """
    of_user = ("given", "own")
    runs = runs | {kind: canvas.beside[kind] for kind in of_user if kind in canvas.beside}
    draw, figures = partial(schedules_figure, runs, canvas), Figures()
    if of_eta is None:
        figures["schedules"] = lambda: draw(changes_eta(runs), runs)
    elif "given" not in runs:
        figures["schedules"] = lambda: draw(of_eta, runs)
    else:
        # The user's schedule is of the other setting, which needs an axis of its own.
        figures["schedules"] = lambda: draw(of_eta, runs.keys() - set(of_user), "The best schedules")
        figures["own_schedule"] = lambda: draw(not of_eta, of_user, "Your schedule")
    return figures | {"outcomes": lambda: outcomes_figure(runs, canvas)}


@figures_for.register
def _dynamics(result: DynamicsResult, canvas: Canvas) -> Figures:
    if not len(result.times):
        return {}
    curves = Curves(result, canvas)
    figures: Figures = {
        "curve": curves.learning_curve,
        "plane": lambda: Trajectories(result, canvas).figure(),
        "ellipses": lambda: Ellipses(result, canvas).figure(),
        "relevances": lambda: Relevances(result, canvas).figure(),
        "R": curves.overlaps,
        "Q": curves.lengths,
        "cost": curves.cost,
        "classes": curves.class_errors,
        "roc": lambda: exact_roc(result, canvas),
        "wins": curves.win_shares,
        "distance": curves.distances,
        "angle": curves.angle,
    }
    if not result.scenario.rule.has_theory:
        return figures
    figures |= {"window": lambda: window_shape(result, canvas), "penalty": lambda: penalty(result, canvas)}
    if isinstance(result.scenario.rule, Steps):
        figures["editor"] = lambda: Editor(result, canvas).figure()
    if result.delta_q is not None:
        figures["gaps"] = lambda: gap_density(result, canvas)
    if canvas.beside.get("run"):
        figures["run_curve"] = lambda: RunCurve(result, canvas).learning_curve()
        figures["run_plane"] = lambda: run_plane(result, canvas)
    return figures | _of_schedules({"given": result}, canvas)


@figures_for.register
def _simulation(result: SimulationResult, canvas: Canvas) -> Figures:
    return _dynamics(result.theory or result.mean_run, canvas.with_beside(simulation=result))


def _among_points(name: str, result: DataResult | WalkthroughResult, canvas: Canvas) -> Figures:
    """Return the figure of a result's scene under this name, and that of k-means on the same points."""
    return {
        name: lambda: points_figure(result.scene, canvas, canvas.pins(result.scenario)),
        "kmeans": lambda: k_means_figure(result.scene, canvas),
    }


@figures_for.register
def _data(result: DataResult, canvas: Canvas) -> Figures:
    judging: Figures = {name: partial(offer.figure, result, canvas) for name, offer in OFFERS.items()}
    return judging | _among_points("points", result, canvas)


@figures_for.register
def _sample(result: SampleResult, canvas: Canvas) -> Figures:
    views = SampleViews(result, canvas)
    return {"span": views.on_span, "learnt": views.on_prototypes, "random": views.at_random, "shares": views.windows}


@figures_for.register
def _walkthrough(result: WalkthroughResult, canvas: Canvas) -> Figures:
    return _among_points("walkthrough", result, canvas) if result.scenario.N == 2 else {}


@figures_for.register
def _asymptotics(result: AsymptoticsResult, canvas: Canvas) -> Figures:
    drawings = {"limit": long_error, "size": long_size}
    if result.R is not None:
        drawings |= {"rest": state_table, "growth_rates": growth_rates_figure}
    return {name: partial(draw, result, canvas) for name, draw in drawings.items()}


@figures_for.register
def _schedule(result: ScheduleResult, canvas: Canvas) -> Figures:
    return _of_schedules(result.runs, canvas, result.scenario.of_eta)


@figures_for.register
def _rule_search(result: RuleSearchResult, canvas: Canvas) -> Figures:
    pin = canvas.beside.get("pin1", result.runs["start"])
    figures = _dynamics(result.runs["optimised"], canvas.with_beside(pin1=pin))
    return {name: figures[name] for name in ("editor", "curve")}


@figures_for.register
def _branches(result: BranchesResult, canvas: Canvas) -> Figures:
    figures: Figures = {"branches": lambda: branch_diagram(result, canvas, canvas.options.quantity, "Outcomes")}
    for quantity, name in QUANTITY_NAMES.items():
        figures[quantity] = partial(branch_diagram, result, canvas, quantity, name[0].upper() + name[1:])
    return figures


@figures_for.register
def _sweep(result: SweepResult, canvas: Canvas) -> Figures:
    if result.sweep.measure == "transitions":
        return {"phases": lambda: phase_figure(result, canvas)} if len(result.axes) == 1 else {}
    keys, first = [axis.key for axis in result.axes], result.sweep.first
    if result.sweep.measure == "phases":
        return {"phases": lambda: phase_diagram(result, canvas)} if keys == ["beta"] else {}
    if result.sweep.measures_column:
        return {"sweep": lambda: sweep_figure(result, canvas)}
    if keys == ["weight_decay"] and isinstance(first, TrainingSet) and first.rule.supervised:
        return {"decay": lambda: decay_figure(result, canvas)}
    figures: Figures = {"sweep": lambda: sweep_figure(result, canvas)} if result.sweep.measure else {}
    if has_elbow(result):
        figures["elbow"] = lambda: elbow_figure(result, canvas)
    return figures


@figures_for.register
def _training_set(result: TrainingSetResult, canvas: Canvas) -> Figures:
    curves = SetCurves(result, canvas)
    if result.scenario.rule.supervised:
        return {"errors": curves.errors, "costs": curves.costs}
    return {"costs": curves.costs, "match": curves.match}


@figures_for.register
def _batch(result: BatchResult, canvas: Canvas) -> Figures:
    return _training_set(result.theory, canvas.with_beside(simulation=result))
