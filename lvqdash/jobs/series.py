"""Many tasks as one job, of each of which only a short item is kept."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field

from lvqdash.jobs.job import PART, Job, P, Progress
from lvqdash.jobs.runner import Runner

Item = TypeVar("Item")
_OVERHEAD = 500
"""Of one item, in microseconds."""


class Items(Progress, Generic[Item]):
    done: Annotated[list[Item], Field(max_length=10_000)] = []
    current: Annotated[list[dict[str, Any]], Field(max_length=2000)] = []
    """The progress of each job of the item under way, in the order in which it runs them."""


class _PartSpent(Exception):
    """The item under way must wait for the next part."""


class _OnePart(Runner):
    """Finishes jobs until another part of one is likely to exceed the work of one part in all."""

    in_parts = True

    def __init__(self, held: list[dict[str, Any]]) -> None:
        super().__init__()
        self.held, self.begun = held, list[Progress]()
        self.spent, self.last, self.has_moved = 0.0, 0.0, False

    @property
    def has_time(self) -> bool:
        return not self.has_moved or self.spent + self.last < PART

    def spend(self, work: float) -> None:
        self.spent, self.last = self.spent + work, work

    def end_item(self) -> None:
        self.held, self.begun, self.spent, self.has_moved = [], [], self.spent + _OVERHEAD, True

    def run(self, job: Job[P]) -> P:
        progress, index = job.begin(), len(self.begun)
        self.begun.append(progress := progress.model_validate(self.held[index]) if self.held[index:] else progress)
        while not job.is_done(progress):
            if not self.has_time:
                raise _PartSpent
            self.spend(job.advance(progress))
            self.has_moved = True
        return progress


class Series(Job[Items[Item]], Generic[Item]):
    def __init__(
        self, question: Any, label: str, count: int, item: Callable[[int, Runner], Item], kind: type[Items[Item]]
    ) -> None:
        """`item` computes one, given its index and the runner for its jobs."""
        self.question, self.label, self.count, self.item, self.kind = question, label, count, item, kind

    def begin(self) -> Items[Item]:
        return self.kind()

    def advance(self, progress: Items[Item]) -> float:
        runner = _OnePart(progress.current)
        try:
            while len(progress.done) < self.count and runner.has_time:
                progress.done.append(self.item(len(progress.done), runner))
                runner.end_item()
        except _PartSpent:
            pass
        progress.current = [each.model_dump(mode="json") for each in runner.begun]
        return runner.spent

    def share_done(self, progress: Items[Item]) -> float:
        return min(len(progress.done) / self.count, 1.0)
