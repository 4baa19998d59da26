"""Learning curves for a page: whole and cached where they are quick, growing in parts where they are not."""

from lvqdash.scenario.dynamics import Timed
from lvqdash.solvers.online.stepwise import growing, grown
from lvqdash.tasks.dynamics import DynamicsResult, solve
from lvqdash.theory.averages.tables import is_sampled
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.web.framework.jobs import Work

_QUICK, _BEARABLE = 0.1, 1.5
"""Estimated seconds: up to the first a run is done whole, and up to the second its first part is done during a drag."""
AGREEMENT = 5e-3


def run_for_page(scenario: Timed, work: Work, name: str, point_set: int = 0) -> tuple[DynamicsResult, bool]:
    """The run so far, and whether it is whole."""
    if scenario.seconds < _QUICK and not point_set:
        return DynamicsResult(
            scenario, Trajectory(*work.cache.remember(scenario.to_dict(), lambda: solve(scenario)))
        ), True
    job, label = growing(scenario, point_set), "Checking the approximation" if point_set else "Integrating"
    journal = work.run(name, job, label, eager=name == "run" and scenario.seconds < _BEARABLE)
    return DynamicsResult(scenario, grown(journal, scenario)), journal.share == 1


def doubt_about(result: DynamicsResult, work: Work) -> str:
    """A warning, where the averages are sums over points and a second set of points gives another curve."""
    if not is_sampled(result.scenario.rule.averaging, len(result.scenario.labels)):
        return ""
    gap = result.differs_from(run_for_page(result.scenario, work, "check", point_set=1)[0])
    if gap <= AGREEMENT:
        return ""
    return (
        f"RSLVQ is approximate for K > 3, and here two sets of points disagree by {gap:.2g}. The simulation is exact."
    )
