"""The one way to pause work: a plain function notes its costly steps in a journal, and is replayed.

A part of a job may do only so much work, its *allowance*. The function wraps each costly *step* in a call of its
`Replay`, and says with `spend` how much work it has done. When the allowance is spent, the next step raises an
exception instead of running, which ends the part. The next part calls the function again from its first line. The steps
that are in the journal return their numbers at once, so it soon is where it paused. That works even inside a search of
SciPy's.

Steps may be nested, and a step that ends replaces the steps inside it. There are two ways to recognise a step:

- `once`, `outcome` and `carried` know it by its *place*, as the first, second or third such step within the step around
  it. So the function must be deterministic: given the same answers, it takes the same steps.
- `recall` knows it by its *inputs*. That is for calls whose order may differ from one part to the next, such as those
  of a property that is computed when it is first read.

`JournalledJob` makes a job of one such function. Another `PausingJob` can instead `play` many short functions in turn,
its *moves*. Each move stores its outcome in fields that the job adds to the journal, and its steps are then forgotten.
"""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np
from pydantic import Field

from lvqdash.jobs.executors import ALONE, Workers
from lvqdash.jobs.job import PART, Job, Packed, Progress
from lvqdash.kernels import Floats
from lvqdash.status import Status

Entry = tuple[Packed, Status, Annotated[str, Field(max_length=300)]]
"""An `Outcome` as a journal holds it."""


class Outcome(NamedTuple):
    """The numbers that a step gives, and how it ended. They come back as one flat array, with NaN for None."""

    numbers: Any
    status: Status = Status.OK
    message: str = ""


def _entry(given: Any) -> Entry:
    if isinstance(given, Outcome):
        return np.array(given.numbers, dtype=float).ravel(), given.status, given.message
    return np.array(given, dtype=float).ravel(), Status.OK, ""


def _outcome(entry: Entry) -> Outcome:
    numbers, status, message = entry
    return Outcome(numbers.copy(), status, message)


class Journal(Progress):
    """The progress of a function that can pause. A job of many moves adds its own fields in a subclass."""

    steps: Annotated[list[Annotated[dict[str, Entry], Field(max_length=20_000)]], Field(max_length=20)] = []
    """The steps that have ended, by their keys.

    The first dict has the function's own steps, the second those inside the step under way, and so on.
    """
    reports: Annotated[dict[str, Entry], Field(max_length=100)] = {}
    """The outcomes that `Replay.report` has published, by name."""
    share: float = Field(default=0.0, ge=0, le=1)
    """The share of the work that is done."""

    def read(self, name: str) -> Outcome | None:
        """Return what was last reported under a name, or None if nothing has been."""
        return _outcome(self.reports[name]) if name in self.reports else None


class _Pause(Exception):
    """The allowance of this part is spent."""


class Replay:
    """The keeper of one part of a job. It counts the work, notes the steps, and pauses when the allowance is spent.

    Args:
        journal: The steps of earlier parts. It is changed in place.
        allowed: The allowance. With `math.inf` nothing pauses, and no step is noted.
        tell: A function that hears of each share that is reported. The default, `float`, does nothing with it.
    """

    def __init__(self, journal: Journal, allowed: float = PART, tell: Callable[[float], object] = float) -> None:
        self.journal, self.allowed, self.tell = journal, allowed, tell
        self.can_pause = allowed < math.inf
        self.spent = 0.0
        self.has_moved = False
        """This is true once the part has ended any step or move, which the next part need not do again."""
        self._open = [("", 0)]
        """The function, and then each step that is under way, as its key and the count of its places so far."""

    def spend(self, work: float) -> None:
        """Count work against the allowance."""
        self.spent += work

    def pause_if_spent(self, expected: float = 0.0) -> None:
        """End the part if the allowance is spent, or would be after some `expected` work.

        A part never ends before it has moved, or the job might never end.
        """
        if self.has_moved and self.spent + expected >= self.allowed:
            raise _Pause

    def play(self, move: Callable[[], object]) -> bool:
        """Call a function that may pause, and return whether it has ended. If it has, its steps are forgotten."""
        self._open = [("", 0)]
        try:
            self.pause_if_spent()
            move()
        except _Pause:
            return False
        self.journal.steps.clear()
        self.has_moved = True
        return True

    def _ended(self) -> dict[str, Entry]:
        """Return the steps that have ended directly inside the step under way."""
        depth = len(self._open) - 1
        if depth == len(self.journal.steps):
            self.journal.steps.append({})
        return self.journal.steps[depth]

    def _next_place(self) -> str:
        """Return the key of the next place inside the step under way."""
        key, place = self._open[-1]
        self._open[-1] = key, place + 1
        return f"{key}.{place + 1}"

    def _take(self, ended: dict[str, Entry], key: str, step: Callable[[], Any]) -> Entry:
        """Run a step, and note it among the `ended` ones in place of the steps inside it."""
        self.pause_if_spent()
        self._open.append((key, 0))
        try:
            entry = _entry(step())
        finally:
            self._open.pop()
        if self.can_pause:
            ended[key] = entry
        del self.journal.steps[len(self._open) :]
        self.has_moved = True
        return entry

    def outcome(self, step: Callable[[], Any]) -> Outcome:
        """Return the outcome of a step that is known by its place. The step returns an `Outcome`, or just numbers."""
        ended, key = self._ended(), self._next_place()
        return _outcome(ended.get(key) or self._take(ended, key, step))

    def once(self, step: Callable[[], Any]) -> Floats:
        """Return the numbers of a step that is known by its place, and cannot fail."""
        return self.outcome(step).numbers

    def carried(
        self, step: Callable[[Floats], Floats], start: Floats, goes_on: Callable[[Floats], bool]
    ) -> Iterator[Floats]:
        """Yield the states of the loop `while goes_on(state): state = step(state)`, which are flat arrays.

        The journal holds only the latest state. A later part begins there, and yields only the states that follow it.
        """
        ended, key = self._ended(), self._next_place()
        state = (ended.get(key) or _entry(start))[0].copy()
        while goes_on(state):
            state = self._take(ended, key, partial(step, state))[0].copy()
            yield state

    def recall(self, inputs: Sequence[Any], step: Callable[[], Any], work: float = 0.0) -> Floats:
        """Return the numbers of a step that is known by its inputs, and spend `work` if it has to be run.

        The inputs are numbers, arrays or words, and must tell the step from all others within the step around it.
        """
        around, _ = self._open[-1]
        identity = b"".join([around.encode(), *(np.asarray(each).tobytes() for each in inputs)])
        key = hashlib.blake2b(identity, digest_size=9).hexdigest()
        ended = self._ended()
        if key in ended:
            return ended[key][0].copy()
        numbers = self._take(ended, key, step)[0]
        self.spent += work
        return numbers.copy()

    def report(self, share: float | None = None, **outcomes: Any) -> None:
        """Publish the share that is done, and what is known so far. Inside a step this does nothing."""
        if len(self._open) == 1:
            self.journal.reports |= {name: _entry(outcome) for name, outcome in outcomes.items()}
            self.journal.share = max(self.journal.share, min(share or 0, 0.99))
            self.tell(self.journal.share)


J = TypeVar("J", bound=Journal)


class PausingJob(Job[J]):
    """A job whose progress is a journal. It keeps the journal's `share` up to date, and sets it to 1 at the end."""

    progress_type: type[J]

    def begin(self) -> J:
        return self.progress_type()

    def share_done(self, progress: J) -> float:
        return progress.share


class JournalledJob(PausingJob[Journal]):
    """A job that is one function of a `Replay`. The function gives its results by `Replay.report`."""

    progress_type = Journal

    def __init__(self, question: Any, label: str, function: Callable[[Replay], object], quick: bool = False) -> None:
        self.question, self.label, self.function, self.quick = question, label, function, quick

    def _play(self, replay: Replay) -> float:
        if replay.play(partial(self.function, replay)):
            replay.journal.share = 1.0
        return replay.spent

    def advance(self, progress: Journal) -> float:
        return self._play(Replay(progress))

    def finish(self, workers: Workers = ALONE) -> Journal:
        journal = self.begin()
        self._play(Replay(journal, math.inf, workers.report))
        workers.report(1.0)
        return journal
