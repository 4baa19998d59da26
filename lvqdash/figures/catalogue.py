"""The figures that each type of result has, by the names that lessons, links and `Result.figure` use."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, singledispatch

from lvqdash.figures.data.curve import data_curve
from lvqdash.figures.data.plane import RowsPlane
from lvqdash.figures.data.prototypes import data_prototypes
from lvqdash.figures.data.ranking import ranking_table
from lvqdash.figures.equilibrium.branches import QUANTITY_NAMES, branch_diagram
from lvqdash.figures.equilibrium.landscape import landscape_figure
from lvqdash.figures.equilibrium.listing import minima_table
from lvqdash.figures.equilibrium.phases import phase_figure
from lvqdash.figures.equilibrium.profile import profile_figure
from lvqdash.figures.equilibrium.states import prototypes_figure
from lvqdash.figures.inputs import Inputs
from lvqdash.figures.online.comparison import comparison_curves, comparison_table
from lvqdash.figures.online.curves import Curves
from lvqdash.figures.online.dimensions import SampleViews
from lvqdash.figures.online.editor import Editor
from lvqdash.figures.online.long_run import LongRun
from lvqdash.figures.online.plane import Trajectories
from lvqdash.figures.online.schedules import changes_eta, outcomes_figure, schedules_figure
from lvqdash.figures.online.single_run import RunCurve, RunPlane
from lvqdash.figures.online.walkthrough import Stepping, k_means_figure
from lvqdash.figures.online.window import gap_density, penalty, window_shape
from lvqdash.figures.parts import Figure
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


@singledispatch
def figures_for(result: Result, inputs: Inputs) -> Figures:
    """Each is drawn when it is called."""
    return {}


def _of_schedules(runs: dict[str, DynamicsResult], inputs: Inputs, of_eta: bool | None = None) -> Figures:
    """`of_eta` says what was searched for, and is None without a search."""
    theme, of_user = inputs.theme, ("given", "own")
    runs = runs | {kind: inputs.beside[kind] for kind in of_user if kind in inputs.beside}
    figures: Figures = {"outcomes": lambda: outcomes_figure(runs, theme)}
    if of_eta is None:
        return {"schedules": lambda: schedules_figure(runs, theme, changes_eta(runs), runs), **figures}
    if "given" not in runs:
        return {"schedules": lambda: schedules_figure(runs, theme, of_eta, runs), **figures}
    # The user's schedule is of the other setting, which needs an axis of its own.
    return {
        "schedules": lambda: schedules_figure(runs, theme, of_eta, runs.keys() - set(of_user), "The best schedules"),
        "own_schedule": lambda: schedules_figure(runs, theme, not of_eta, of_user, "Your schedule"),
        **figures,
    }


@figures_for.register
def _dynamics(result: DynamicsResult, inputs: Inputs) -> Figures:
    if not len(result.times):
        return {}
    theme, options, pins = inputs.theme, inputs.options, inputs.pins(result.scenario)
    plane, simulated = options.plane(len(result.scenario.clusters)), inputs.beside.get("simulation")
    curves = Curves(result, theme, pins, options.log_time, simulated)
    figures: Figures = {
        "curve": curves.learning_curve,
        "plane": lambda: Trajectories(result, theme, plane, pins, simulated, options.cursor).figure(),
        "R": lambda: curves.overlaps(plane),
        "Q": curves.lengths,
        "cost": curves.cost,
        "classes": curves.class_errors,
        "wins": curves.win_shares,
        "distance": curves.distances,
        "angle": curves.angle,
    }
    if not result.scenario.rule.has_theory:
        return figures
    figures |= {"window": lambda: window_shape(result, theme, pins), "penalty": lambda: penalty(result, theme)}
    if isinstance(result.scenario.rule, Steps):
        figures["editor"] = lambda: Editor(result, theme, pins, options.cursor).figure()
    figures |= {"gaps": lambda: gap_density(result, theme)} if result.delta_q is not None else {}
    if run := inputs.beside.get("run"):
        figures["run_curve"] = RunCurve(result, run, theme, pins, options.log_time).figure
        figures["run_plane"] = lambda: RunPlane(result, run, theme, plane, pins, options.cursor).figure()
    return figures | _of_schedules({"given": result}, inputs)


@figures_for.register
def _simulation(result: SimulationResult, inputs: Inputs) -> Figures:
    beside = {**inputs.beside, "simulation": result}
    return _dynamics(result.theory or result.mean_run, replace(inputs, beside=beside))


@figures_for.register
def _data(result: DataResult, inputs: Inputs) -> Figures:
    theme, options, theory = inputs.theme, inputs.options, result.theory
    real = {role: each for role, each in inputs.beside.items() if isinstance(each, DataResult)}
    theories = {**inputs.beside, **{role: each.theory for role, each in real.items()}}
    pins = replace(inputs, beside=theories).pins(result.learner)
    trained = {pin.number: real[role] for pin in pins if (role := f"pin{pin.number}") in real}
    figures: Figures = {"curve": lambda: data_curve(result, theme, pins, trained, options.log_time)}
    if theory and len(theory.times):
        plane = options.plane(len(result.classes))
        figures["plane"] = lambda: RowsPlane(result, theory, theme, plane, pins, options.cursor).figure()
    return figures | {"prototypes": lambda: data_prototypes(result, theme, options.cursor)}


@figures_for.register
def _ranking(result: RankingResult, inputs: Inputs) -> Figures:
    return {"ranking": lambda: ranking_table(result, inputs.theme)}


@figures_for.register
def _sample(result: SampleResult, inputs: Inputs) -> Figures:
    views = SampleViews(result, inputs.theme, inputs.options.cursor)
    return {
        "span": lambda: views.on_span(inputs.options.plane(len(result.scenario.clusters))),
        "learnt": views.on_prototypes,
        "random": views.on_random_directions,
        "shares": views.windows,
    }


@figures_for.register
def _walkthrough(result: WalkthroughResult, inputs: Inputs) -> Figures:
    scenario, theme = result.scenario, inputs.theme
    plane = inputs.options.plane(len(scenario.clusters))
    figures: Figures = {
        "walkthrough": lambda: Stepping(result, theme, plane, inputs.pins(scenario), inputs.options.cursor).draw(),
        "kmeans": lambda: k_means_figure(result, theme, plane),
    }
    return figures if scenario.N == 2 else {}


@figures_for.register
def _asymptotics(result: AsymptoticsResult, inputs: Inputs) -> Figures:
    course = LongRun(result, inputs.theme)
    return {"limit": course.error, "size": course.size}


@figures_for.register
def _schedule(result: ScheduleResult, inputs: Inputs) -> Figures:
    return _of_schedules(result.runs, inputs, result.scenario.of_eta)


@figures_for.register
def _rule_search(result: RuleSearchResult, inputs: Inputs) -> Figures:
    figures = _dynamics(
        result.runs["optimised"], replace(inputs, beside={"pin1": result.runs["start"], **inputs.beside})
    )
    return {name: figures[name] for name in ("editor", "curve")}


@figures_for.register
def _comparison(result: ComparisonResult, inputs: Inputs) -> Figures:
    return {
        "rivals": lambda: comparison_curves(result, inputs.theme),
        "verdicts": lambda: comparison_table(result, inputs.theme),
    }


@figures_for.register
def _equilibrium(result: EquilibriumResult, inputs: Inputs) -> Figures:
    return {
        "prototypes": lambda: prototypes_figure(result, inputs),
        "minima": lambda: minima_table(result, inputs.theme),
    }


@figures_for.register
def _landscape(result: LandscapeResult, inputs: Inputs) -> Figures:
    return {"landscape": lambda: landscape_figure(result, inputs)}


@figures_for.register
def _profile(result: ProfileResult, inputs: Inputs) -> Figures:
    return {"profile": lambda: profile_figure(result, inputs)}


@figures_for.register
def _branches(result: BranchesResult, inputs: Inputs) -> Figures:
    figures: Figures = {"branches": lambda: branch_diagram(result, inputs, inputs.options.quantity, "Branches")}
    return figures | {
        quantity: partial(branch_diagram, result, inputs, quantity, name[0].upper() + name[1:])
        for quantity, name in QUANTITY_NAMES.items()
    }


@figures_for.register
def _sweep(result: SweepResult, inputs: Inputs) -> Figures:
    if result.sweep.measure == "transitions":
        return {"phases": lambda: phase_figure(result, inputs)} if len(result.axes) == 1 else {}
    keys, first = [axis.key for axis in result.axes], result.sweep.first
    if result.sweep.measure == "phases":
        return {"phases": lambda: phase_diagram(result, inputs)} if keys == ["beta"] else {}
    if keys == ["weight_decay"] and isinstance(first, TrainingSet) and first.rule.supervised:
        return {"decay": lambda: decay_figure(result, inputs)}
    return {"sweep": lambda: sweep_figure(result, inputs.theme)} if result.sweep.measure else {}


@figures_for.register
def _training_set(result: TrainingSetResult, inputs: Inputs) -> Figures:
    curves = SetCurves(result, inputs)
    if result.scenario.rule.supervised:
        return {"errors": curves.errors, "costs": curves.costs}
    return {"costs": curves.costs, "match": curves.match}


@figures_for.register
def _batch(result: BatchResult, inputs: Inputs) -> Figures:
    return _training_set(result.theory, replace(inputs, beside={**inputs.beside, "simulation": result}))
