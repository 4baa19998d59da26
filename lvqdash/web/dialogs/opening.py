"""The page, and the state of it, that shows a scenario from a file."""

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import TRAINING_TIME, Timed
from lvqdash.scenario.equilibrium import Equilibrium
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.links import Link, read_link
from lvqdash.scenario.simulation import Simulation
from lvqdash.scenario.studies import ScheduleSearch, dynamics_of
from lvqdash.web.pages.studies.sweep import sweepable
from lvqdash.web.pages.studies.view import MOST_VALUES

_LONG_ENOUGH = 100.0
"""The training time shown for a scenario that has none."""
_NO_SWEEP = "its sweep cannot be shown on a page, and was left out; `lvqdash run` computes it"


def place_of_link(url: str) -> tuple[str, Link]:
    address, _, fragment = url.partition("#")
    link = read_link(fragment)
    if link.scenario.get("task") == "equilibrium":
        return "/equilibrium", link
    return "/studies" if address.rstrip("/").endswith("/studies") else "/", link


def _equilibrium(scenario: Equilibrium) -> Link:
    low, high = min(scenario.alphas), max(scenario.alphas)
    view = {"low": low, "high": high} if high > 1.001 * low else {}
    fields = {key: value for key, value in scenario.to_dict().items() if key != "sweep"}
    return Link(fields, view, faults=[_NO_SWEEP] * bool(scenario.sweep))


def _learner(scenario: Learner) -> tuple[str, Link]:
    end = scenario.end if isinstance(scenario, Timed) else getattr(scenario, "alpha_max", _LONG_ENOUGH)
    learner = dynamics_of(scenario, alpha_max=max(end, TRAINING_TIME.limits[0]))
    link, axes = Link(learner.to_dict()), scenario.sweep or ()
    shown = all(
        axis.key in sweepable(learner) and None not in axis.values and len(axis.values) <= MOST_VALUES for axis in axes
    )
    if axes and shown and scenario.task in ("dynamics", "asymptotics"):
        link.view = {name: axis.to_dict() for name, axis in zip(("across", "up"), axes, strict=False)}
        times = list(getattr(scenario, "times", None) or ())[-5:]
        link.view |= {"measure": "limit"} if scenario.task == "asymptotics" else {"at": times} if times else {}
        return "/studies", link
    link.faults = [_NO_SWEEP] * bool(axes)
    if isinstance(scenario, Simulation):
        link.view = {"simulate": True, "N": scenario.N, "runs": scenario.runs, "seed": scenario.seed}
    elif isinstance(scenario, ScheduleSearch):
        link.view = {"study": "schedule", "low": scenario.bounds[0], "high": scenario.bounds[1]}
    elif scenario.task == "asymptotics":
        link.view = {"study": "asymptotics"}
    return "/studies" if "study" in link.view else "/", link


def place_of(scenario: Scenario) -> tuple[str, Link]:
    """The link's faults say what the page cannot show."""
    if isinstance(scenario, Learner):
        return _learner(scenario)
    assert isinstance(scenario, Equilibrium)
    return "/equilibrium", _equilibrium(scenario)
