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
    """A transition as a result reports it. Where they exist, it also has the spinodals `alpha_s` and `alpha_d`."""

    kind: str
    alpha_c: float


def as_records(transitions: Iterable[Transition]) -> list[FoundTransition]:
    """Return the transitions as a result reports them."""
    return [
        FoundTransition({name: getattr(each, name) for name in _REPORTED if getattr(each, name) is not None})
        for each in transitions
    ]


class TransitionsResult(Result):
    """The transitions in a range of α̃.

    Attributes:
        transitions: The list of the transitions, by ascending α̃. Each has a `kind` ("continuous", "first_order",
            "appears" or "vanishes") and its α̃ `alpha_c`. A first-order one may have the spinodals `alpha_s`, where the
            new state first exists, and `alpha_d`, where the old one ceases to.
    """

    reported: ClassVar[tuple[str, ...]] = ("transitions",)
    why_not_measured = "a row for each transition"
    scenario: OverRange

    def __init__(
        self, scenario: OverRange, transitions: list[Transition], complete: bool, regions: tuple[PhaseRegion, ...] = ()
    ) -> None:
        self.scenario, self.complete = scenario, complete
        self._transitions, self._regions = transitions, regions
        self.transitions = as_records(transitions)

    def rows(self) -> list[dict[str, Any]]:
        return list(self.transitions)

    def reading(self, measure: Measure) -> Reading:
        return Reading(self.status, transitions=tuple(self._transitions), regions=self._regions)


def compute(scenario: Transitions, runner: Runner) -> TransitionsResult:
    """Trace the stable branches from a few searches, and read the transitions and the regions between them."""
    job = BranchTracing(scenario.ensemble(), *scenario.bounds, searches=FEW_SEARCHES)
    progress = runner.run(job)
    if progress.transitions is None:
        return TransitionsResult(scenario, [], complete=False)
    regions = lowest_regions(Phases(job.branches(progress), *scenario.bounds), progress.crossings)
    return TransitionsResult(scenario, progress.transitions, complete=True, regions=regions)
