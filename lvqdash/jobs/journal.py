"""Jobs written as plain functions, SciPy's searches included, that can still be done in parts.

A script wraps each costly step in `log.once`. A later part runs the script again from its first line, and the steps
that are in the journal return at once.
"""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Job, Progress
from lvqdash.kernels import Floats

Entry = Annotated[list[float | None], Field(max_length=200_000)]


class Journal(Progress):
    steps: Annotated[list[Annotated[list[Entry], Field(max_length=20_000)]], Field(max_length=8)] = []
    """By depth: a step that ends replaces the steps inside it."""
    outcome: Annotated[dict[str, Entry], Field(max_length=100)] = {}
    share: float = Field(default=0.0, ge=0, le=1)

    def read(self, name: str) -> Floats:
        return np.array(self.outcome.get(name, []), dtype=float)


class _Pause(Exception):
    """The work of this part is spent."""


def _entry(numbers: Any) -> list[float | None]:
    values = np.asarray(numbers, dtype=float).ravel()
    return [value if finite else None for value, finite in zip(values.tolist(), np.isfinite(values), strict=True)]


class Replay:
    def __init__(self, journal: Journal, allowance: float) -> None:
        self.journal, self.allowance, self.places = journal, allowance, [0]

    def spend(self, work: float) -> None:
        self.allowance -= work

    def once(self, step: Callable[[], Iterable[Any]]) -> Floats:
        """The numbers that a step returns, with NaN for None."""
        depth, steps = len(self.places) - 1, self.journal.steps
        steps += [[]] * (depth == len(steps))
        if self.places[-1] == len(steps[depth]):
            if self.allowance <= 0:
                raise _Pause
            self.places.append(0)
            try:
                entry = _entry(step())
            finally:
                del self.places[depth + 1 :]
            steps[depth].append(entry)
            del steps[depth + 1 :]
        self.places[-1] += 1
        return np.array(steps[depth][self.places[-1] - 1], dtype=float)

    def report(self, share: float | None = None, **outcome: Any) -> None:
        """Publish what is known so far. A script that is only a step of another one publishes nothing."""
        if len(self.places) == 1:
            self.journal.outcome |= {name: _entry(numbers) for name, numbers in outcome.items()}
            self.journal.share = max(self.journal.share, min(share or 0, 0.99))


class JournalledJob(Job[Journal]):
    def __init__(self, question: Any, script: Callable[[Replay], object]) -> None:
        self.question, self.script = question, script

    def begin(self) -> Journal:
        return Journal()

    def advance(self, progress: Journal) -> None:
        try:
            self.script(Replay(progress, PART))
        except _Pause:
            return
        progress.steps, progress.share = [], 1.0

    def share_done(self, progress: Journal) -> float:
        return progress.share
