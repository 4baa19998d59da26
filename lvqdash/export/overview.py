"""The figures that show a result on its own, away from any page."""

from collections.abc import Mapping, Sequence

from lvqdash.figures.catalogue import figures_for
from lvqdash.figures.data.offer import OFFERS
from lvqdash.figures.equilibrium.branches import branch_diagram
from lvqdash.figures.inputs import Options
from lvqdash.figures.parts import Canvas, Figure
from lvqdash.jobs.runner import Runner
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data, OnTable
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.equilibrium import SET_SIZE, Branches, Landscape, Profile, StoredSet
from lvqdash.scenario.learner import Learner
from lvqdash.tables.table import Table
from lvqdash.tasks import branches
from lvqdash.tasks.branches import BranchesResult
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.tasks.profile import ProfileResult
from lvqdash.tasks.result import Result
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.sweep import compute

_OF_A_RUN = ("curve", "plane", "R", "Q")
_OF_BRANCHES = ("R", "quantisation_error")


def _pinned(pins: Mapping[int, Scenario], kind: type[Scenario], **changes: object) -> dict[str, Result]:
    """Return the results of the pins, each computed as a task of this `kind` with the `changes`.

    Pins of on-line learning are left out for a task of the equilibrium, and the other way round. So are those
    on actual points.
    """
    on_clusters = {n: pin for n, pin in pins.items() if not isinstance(pin, OnTable)}
    fitting = {n: pin for n, pin in on_clusters.items() if isinstance(pin, StoredSet) == issubclass(kind, StoredSet)}
    return {f"pin{n}": compute(pin.as_task(kind, changes), Runner()) for n, pin in fitting.items()}


def _of_run(learner: Learner) -> list[str]:
    """Return the names of a run's main figures. Groups of features add their ellipses, and any learned relevances."""
    names = list(_OF_A_RUN)
    if not learner.mixture.is_round:
        names[1:1] = ["ellipses", "relevances"] if learner.learns_relevances else ["ellipses"]
    return names


def _of_equilibrium(scenario: StoredSet, pins: Mapping[int, Scenario]) -> dict[str, Figure]:
    """Return the landscape and the branches around an equilibrium. They are other tasks, which are computed here."""
    alpha = scenario.alphas[-1]
    landscape = compute(scenario.as_task(Landscape, {"alphas": alpha}), Runner())
    figures = {"landscape": figures_for(landscape, Canvas())["landscape"]()}
    figures["landscape"]["layout"]["meta"]["title"] = f"Free-energy landscape at α̃ = {alpha:g}"
    low, high = scenario.bounds
    bounds = max(low / 1.05, SET_SIZE.limits[0]), min(high * 1.05, SET_SIZE.limits[1])
    traced = branches.compute(scenario.as_task(Branches, {"alphas": bounds}), Runner())
    canvas = Canvas(beside=_pinned(pins, Branches, alphas=bounds))
    return figures | {name: branch_diagram(traced, canvas, name, "Branches") for name in _OF_BRANCHES}


def _of_training(
    result: DataResult, pins: Mapping[int, Scenario], options: Options, table: Table | None
) -> dict[str, Figure]:
    """Return the figures that apply to training on actual points. A pin whose table is not at hand is left out."""
    beside = {
        f"pin{number}": compute(pin.as_task(Data), Runner(table=table))
        for number, pin in pins.items()
        if isinstance(pin, OnTable) and (table or not pin.dataset.is_own)
    }
    offered = figures_for(result, Canvas(beside=beside, options=options))
    lacking = {name for name, offer in OFFERS.items() if offer.why_not(result)}
    return {name: draw() for name, draw in offered.items() if name not in lacking}


def main_figures(
    result: Result, pins: Mapping[int, Scenario] = {}, options: Options | None = None, table: Table | None = None
) -> dict[str, Figure]:
    """Return the figures that show a result best, by their names.

    `pins` are further scenarios by their numbers. They are computed here, and drawn beside the result where a figure
    can show them. `table` is the user's own, for the pins that are trained on it.
    """
    if isinstance(result, EquilibriumResult):
        return _of_equilibrium(result.scenario, pins)
    if isinstance(result, DataResult):
        return _of_training(result, pins, options or Options(), table)
    names: Sequence[str] = ()
    beside: Mapping[str, Result] = {}
    if isinstance(result, (DynamicsResult, SimulationResult)):
        names, beside = _of_run(result.scenario), _pinned(pins, Dynamics)
    elif isinstance(result, BranchesResult):
        names, beside = _OF_BRANCHES, _pinned(pins, Branches, alphas=result.scenario.alphas)
    elif isinstance(result, ProfileResult):
        beside = _pinned(pins, Profile)
    offered = figures_for(result, Canvas(beside=beside, options=options or Options()))
    return {name: offered[name]() for name in names or offered if name in offered}
