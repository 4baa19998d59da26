"""Long work, cut into parts of about 200 ms by a count of work, never by the clock.

All that has been done so far is in a job's progress, which is plain JSON. So any process can do the next part, and the
outcome does not depend on who did which.
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

PART = 150_000
"""The work of one part, in the microseconds of `evaluation_cost`."""
Numbers = Annotated[list[float], Field(max_length=20_000)]


class Progress(BaseModel):
    """It may come back from a browser, so every list in it has a limit."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


P = TypeVar("P", bound=Progress)


class Job(Generic[P]):
    question: Any
    """JSON that says all that the outcome depends on."""

    def begin(self) -> P:
        raise NotImplementedError

    def advance(self, progress: P) -> None:
        """Do the next part, and note it in `progress`."""
        raise NotImplementedError

    def share_done(self, progress: P) -> float:
        """From 0 to 1, and 1 only at the end."""
        raise NotImplementedError

    def finish(self, report: Callable[[float], object] = float) -> P:
        """All the parts, with a report of the share done after each."""
        progress = self.begin()
        while self.share_done(progress) < 1:
            self.advance(progress)
            report(self.share_done(progress))
        return progress


class Pieces(Progress):
    pieces: Annotated[list[Annotated[list[float | None], Field(max_length=20_000)]], Field(max_length=10_000)] = []


class PiecewiseJob(Job[Pieces]):
    """A job of `count` independent pieces, each a list of numbers."""

    count: int

    def piece(self, index: int) -> tuple[Sequence[float | None], float]:
        """One piece, and the work that it took."""
        raise NotImplementedError

    def begin(self) -> Pieces:
        return Pieces()

    def advance(self, progress: Pieces) -> None:
        spent = 0.0
        while len(progress.pieces) < self.count and spent < PART:
            numbers, work = self.piece(len(progress.pieces))
            progress.pieces.append([None if number is None else float(number) for number in numbers])
            spent += work

    def share_done(self, progress: Pieces) -> float:
        return min(len(progress.pieces) / self.count, 1.0)


class Series(Pieces):
    current: dict[str, Any] | None = None


class InSeries(Job[Series]):
    """Jobs done one after the other, of each of which only a list of numbers is kept."""

    def __init__(
        self, question: Any, count: int, job: Callable[[int], Any], summary: Callable[[Any, Any], list[float | None]]
    ) -> None:
        self.question, self.count, self.job, self.summary = question, count, job, summary

    def begin(self) -> Series:
        return Series()

    def advance(self, progress: Series) -> None:
        job = self.job(len(progress.pieces))
        inner = job.begin() if progress.current is None else job.begin().model_validate(progress.current)
        job.advance(inner)
        progress.current = inner.model_dump() if job.share_done(inner) < 1 else None
        if progress.current is None:
            progress.pieces.append(self.summary(job, inner))

    def share_done(self, progress: Series) -> float:
        return min(len(progress.pieces) / self.count, 1.0)
