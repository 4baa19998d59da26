"""The task `transitions`."""

from collections.abc import Iterable
from typing import Any, ClassVar

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.equilibrium import OverRange, Transitions
from lvqdash.solvers.equilibrium.branches import BranchTracing
from lvqdash.solvers.equilibrium.transitions import Phases, Transition
from lvqdash.tasks.result import Measure, Reading, Record, Result

_SEARCHES = 4
"""The α̃ at which minima are looked for: few, as a phase diagram repeats this many times."""


class FoundTransition(Record):
    """Where they exist, it also has the spinodals `alpha_s` and `alpha_d`."""

    kind: str
    alpha_c: float


def as_records(transitions: Iterable[Transition]) -> list[FoundTransition]:
    return [
        FoundTransition({name: value for name, value in transition._asdict().items() if value is not None})
        for transition in transitions
    ]


class TransitionsResult(Result):
    reported: ClassVar[tuple[str, ...]] = ("transitions",)
    scenario: OverRange

    def __init__(self, scenario: OverRange, transitions: list[Transition], complete: bool) -> None:
        self.scenario, self._transitions, self.complete = scenario, transitions, complete
        self.transitions = as_records(transitions)

    def rows(self) -> list[dict[str, Any]]:
        return list(self.transitions)

    def reading(self, measure: Measure) -> Reading:
        return Reading(self.status, transitions=tuple(self._transitions))


def compute(scenario: Transitions, runner: Runner) -> TransitionsResult:
    job = BranchTracing(scenario.ensemble(), *scenario.bounds, searches=_SEARCHES)
    progress = runner.run(job)
    transitions = Phases(job.ensemble, progress.stable, *scenario.bounds).transitions()
    return TransitionsResult(scenario, transitions, job.is_done(progress))
