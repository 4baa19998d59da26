"""Jobs written as plain functions, SciPy's searches included, that can still be done in parts.

The function wraps each costly step in `replay.once`. A later part runs it again from its first line, and the steps that
are in the journal return at once. Steps are matched by their order alone, so the function must be deterministic: given
the same answers, it takes the same steps. A step that is too long for one part wraps its own costly calls in
`replay.recall`, and can then pause inside a solver.
"""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from lvqdash.jobs.executors import ALONE, Workers
from lvqdash.jobs.job import PART, Encoded, Job, Progress, decoded, encoded
from lvqdash.kernels import Floats
from lvqdash.status import Status

Entry = tuple[Encoded, Status, Annotated[str, Field(max_length=300)]]


class Outcome(NamedTuple):
    """What a step gives. Read from a journal, its numbers are one flat array, with NaN for None."""

    numbers: Any
    status: Status = Status.OK
    message: str = ""


def _entry(given: Any) -> Entry:
    numbers, status, message = given if isinstance(given, Outcome) else Outcome(given)
    return encoded(numbers), status, message


def _outcome(entry: Entry) -> Outcome:
    return Outcome(decoded(entry[0]), entry[1], entry[2])


class Journal(Progress):
    steps: Annotated[list[Annotated[list[Entry], Field(max_length=20_000)]], Field(max_length=8)] = []
    """By depth: a step that ends replaces the steps inside it."""
    calls: Annotated[dict[str, Encoded], Field(max_length=20_000)] = {}
    """What `recall` has computed within the step under way."""
    reports: Annotated[dict[str, Entry], Field(max_length=100)] = {}
    share: float = Field(default=0.0, ge=0, le=1)

    def read(self, name: str) -> Outcome | None:
        return _outcome(self.reports[name]) if name in self.reports else None


class _Pause(Exception):
    """The work of this part is spent."""


class Replay:
    def __init__(self, journal: Journal, allowed: float = PART, tell: Callable[[float], object] = float) -> None:
        """`tell` hears of each share that is reported."""
        self.journal, self.allowed, self.tell, self.spent, self.places = journal, allowed, tell, 0.0, [0]

    @property
    def can_pause(self) -> bool:
        return self.allowed < math.inf

    def spend(self, work: float) -> None:
        self.spent += work

    def outcome(self, step: Callable[[], Any]) -> Outcome:
        """Of a step that returns an `Outcome`, or just its numbers."""
        depth, steps = len(self.places) - 1, self.journal.steps
        steps += [[]] * (depth == len(steps))
        if self.places[-1] == len(steps[depth]):
            if self.spent >= self.allowed:
                raise _Pause
            self.places.append(0)
            try:
                entry = _entry(step())
            finally:
                del self.places[depth + 1 :]
            steps[depth].append(entry)
            del steps[depth + 1 :]
            self.journal.calls.clear()
        self.places[-1] += 1
        return _outcome(steps[depth][self.places[-1] - 1])

    def once(self, step: Callable[[], Any]) -> Floats:
        """The numbers of a step that cannot fail."""
        return self.outcome(step).numbers

    def carried(
        self, step: Callable[[Floats], Floats], start: Floats, goes_on: Callable[[Floats], bool]
    ) -> Iterator[Floats]:
        """The states that repeated steps lead to. The journal holds only the latest, and a later part begins there."""
        depth, place = len(self.places) - 1, self.places[-1]
        state = self.once(lambda: start)
        while goes_on(state):
            state = self.once(partial(step, state))
            del self.journal.steps[depth][place]
            self.places[-1] -= 1
            yield state

    def recall(self, arguments: Sequence[Any], call: Callable[[], Any], work: float) -> Floats:
        """The numbers of a call, known by its arguments until a step next ends. So no step may follow it in its own."""
        key = hashlib.blake2b(b"".join(np.asarray(each).tobytes() for each in arguments), digest_size=9).hexdigest()
        if key not in self.journal.calls:
            if self.spent >= self.allowed:
                raise _Pause
            self.journal.calls[key], self.spent = encoded(call()), self.spent + work
        return decoded(self.journal.calls[key])

    def report(self, share: float | None = None, **outcomes: Any) -> None:
        """Publish what is known so far. A function that is only a step of another one publishes nothing."""
        if len(self.places) == 1:
            self.journal.reports |= {name: _entry(outcome) for name, outcome in outcomes.items()}
            self.journal.share = max(self.journal.share, min(share or 0, 0.99))
            self.tell(self.journal.share)


class JournalledJob(Job[Journal]):
    def __init__(self, question: Any, label: str, function: Callable[[Replay], object], quick: bool = False) -> None:
        self.question, self.label, self.function, self.quick = question, label, function, quick

    def begin(self) -> Journal:
        return Journal()

    def _replayed(self, replay: Replay) -> float:
        try:
            self.function(replay)
        except _Pause:
            return replay.spent
        replay.journal.steps, replay.journal.share = [], 1.0
        return replay.spent

    def advance(self, progress: Journal) -> float:
        return self._replayed(Replay(progress))

    def finish(self, workers: Workers = ALONE) -> Journal:
        self._replayed(Replay(journal := self.begin(), math.inf, workers.report))
        workers.report(1.0)
        return journal

    def share_done(self, progress: Journal) -> float:
        return progress.share
