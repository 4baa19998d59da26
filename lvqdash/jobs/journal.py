"""Jobs written as plain functions, SciPy's searches included, that can still be done in parts.

The function wraps each costly step in `replay.once`. A later part runs it again from its first line, and the steps that
are in the journal return at once. Steps are matched by their order alone, so the function must be deterministic: given
the same answers, it takes the same steps.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Job, Progress
from lvqdash.kernels import Floats
from lvqdash.status import Status

Entry = tuple[Annotated[list[float | None], Field(max_length=200_000)], Status, Annotated[str, Field(max_length=300)]]


class Outcome(NamedTuple):
    """What a step gives. Read from a journal, its numbers are one flat array, with NaN for None."""

    numbers: Any
    status: Status = Status.OK
    message: str = ""


def _entry(given: Any) -> Entry:
    numbers, status, message = given if isinstance(given, Outcome) else Outcome(given)
    values = np.asarray(numbers, dtype=float).ravel()
    listed = [value if finite else None for value, finite in zip(values.tolist(), np.isfinite(values), strict=True)]
    return listed, status, message


def _outcome(entry: Entry) -> Outcome:
    return Outcome(np.array(entry[0], dtype=float), entry[1], entry[2])


class Journal(Progress):
    steps: Annotated[list[Annotated[list[Entry], Field(max_length=20_000)]], Field(max_length=8)] = []
    """By depth: a step that ends replaces the steps inside it."""
    reports: Annotated[dict[str, Entry], Field(max_length=100)] = {}
    share: float = Field(default=0.0, ge=0, le=1)

    def read(self, name: str) -> Outcome | None:
        return _outcome(self.reports[name]) if name in self.reports else None


class _Pause(Exception):
    """The work of this part is spent."""


class Replay:
    def __init__(self, journal: Journal) -> None:
        self.journal, self.spent, self.places = journal, 0.0, [0]

    def spend(self, work: float) -> None:
        self.spent += work

    def outcome(self, step: Callable[[], Any]) -> Outcome:
        """Of a step that returns an `Outcome`, or just its numbers."""
        depth, steps = len(self.places) - 1, self.journal.steps
        steps += [[]] * (depth == len(steps))
        if self.places[-1] == len(steps[depth]):
            if self.spent >= PART:
                raise _Pause
            self.places.append(0)
            try:
                entry = _entry(step())
            finally:
                del self.places[depth + 1 :]
            steps[depth].append(entry)
            del steps[depth + 1 :]
        self.places[-1] += 1
        return _outcome(steps[depth][self.places[-1] - 1])

    def once(self, step: Callable[[], Any]) -> Floats:
        """The numbers of a step that cannot fail."""
        return self.outcome(step).numbers

    def report(self, share: float | None = None, **outcomes: Any) -> None:
        """Publish what is known so far. A function that is only a step of another one publishes nothing."""
        if len(self.places) == 1:
            self.journal.reports |= {name: _entry(outcome) for name, outcome in outcomes.items()}
            self.journal.share = max(self.journal.share, min(share or 0, 0.99))


class JournalledJob(Job[Journal]):
    def __init__(self, question: Any, label: str, function: Callable[[Replay], object], quick: bool = False) -> None:
        self.question, self.label, self.function, self.quick = question, label, function, quick

    def begin(self) -> Journal:
        return Journal()

    def advance(self, progress: Journal) -> float:
        replay = Replay(progress)
        try:
            self.function(replay)
        except _Pause:
            return replay.spent
        progress.steps, progress.share = [], 1.0
        return replay.spent

    def share_done(self, progress: Journal) -> float:
        return progress.share
