"""The task `transitions`."""

from collections.abc import Iterable
from typing import Any, ClassVar

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.equilibrium import OverRange, Transitions
from lvqdash.solvers.equilibrium.branches import BranchTracing
from lvqdash.solvers.equilibrium.regions import PhaseRegion, lowest_regions
from lvqdash.solvers.equilibrium.transitions import Phases, Transition
from lvqdash.tasks.result import Measure, Reading, Record, Result
from lvqdash.theory.equilibrium.effort import FEW_SEARCHES

_REPORTED = ("kind", "alpha_c", "alpha_s", "alpha_d")


class FoundTransition(Record):
    """Where they exist, it also has the spinodals `alpha_s` and `alpha_d`."""

    kind: str
    alpha_c: float


def as_records(transitions: Iterable[Transition]) -> list[FoundTransition]:
    return [
        FoundTransition({name: value for name in _REPORTED if (value := getattr(transition, name)) is not None})
        for transition in transitions
    ]


class TransitionsResult(Result):
    reported: ClassVar[tuple[str, ...]] = ("transitions",)
    scenario: OverRange
    _regions: tuple[PhaseRegion, ...] = ()

    def __init__(self, scenario: OverRange, transitions: list[Transition], complete: bool) -> None:
        self.scenario, self._transitions, self.complete = scenario, transitions, complete
        self.transitions = as_records(transitions)

    def rows(self) -> list[dict[str, Any]]:
        return list(self.transitions)

    def reading(self, measure: Measure) -> Reading:
        return Reading(self.status, transitions=tuple(self._transitions), regions=self._regions)


def compute(scenario: Transitions, runner: Runner) -> TransitionsResult:
    job = BranchTracing(scenario.ensemble(), *scenario.bounds, searches=FEW_SEARCHES)
    progress = runner.run(job)
    result = TransitionsResult(scenario, progress.transitions or [], job.is_done(progress))
    if result.complete:
        result._regions = lowest_regions(Phases(job.branches(progress), *scenario.bounds), progress.crossings)
    return result
