"""Long work, cut into parts.

A task queue would need state on the server, and would go on working for a tab that is closed. Here all that has been
done is in a job's progress, which is plain JSON, so any process can do the next part.
"""

import base64
from abc import ABC, abstractmethod
from typing import Annotated, Any, Generic, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator

from lvqdash.jobs.executors import ALONE, Workers
from lvqdash.kernels import Floats

PART = 100_000
"""The work of one part. Work is counted in the prices of `lvqdash.prices`, which are rough microseconds."""
LONGEST_STEP = 100_000
"""The most work that a page takes on in one piece. A part ends with the step that carries it past `PART`."""
MOST_NUMBERS = 20_000
_MOST_LETTERS = 3_000_000
Numbers = Annotated[list[float], Field(max_length=MOST_NUMBERS)]
"""A list of numbers in a progress."""


def encoded(numbers: Any) -> str:
    """Return floats in Base64, which is half as long as their digits, far quicker to read, and may hold ∞."""
    return base64.b64encode(np.asarray(numbers, dtype="<f8").tobytes()).decode()


def decoded(text: str) -> Floats:
    """Return the flat array that was `encoded`."""
    return np.frombuffer(bytearray(base64.b64decode(text)), "<f8")


def _unpacked(value: object) -> Floats:
    if isinstance(value, np.ndarray):
        return value.ravel()
    if not isinstance(value, str) or len(value) > _MOST_LETTERS:
        raise ValueError("not an array of numbers")
    return decoded(value)


Packed = Annotated[Floats, PlainValidator(_unpacked), PlainSerializer(encoded, return_type=str)]
"""A flat array in a progress, which is `encoded` in the JSON."""


class Progress(BaseModel):
    """All that a job has done so far. It may come back from a browser, so every list in it has a limit."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


P = TypeVar("P", bound=Progress)


class Job(ABC, Generic[P]):
    """A question that is answered in parts. To add one, write a function for a `JournalledJob`, or subclass this.

    - A job holds no state of its own: each part may be done by a new object in another process.
    - `advance` is deterministic. Equal questions and equal progress give equal progress, which is why a part can be
      cached. So it never reads the clock, and seeds its random numbers from the question.
    - A part does `PART` of work, as the kernels count it, and at most one step more. It always does some, so that the
      job ends. Its scenario's `longest_step` says how long a step can be.
    - An ending that the user should hear of is a `Status` in the progress. An exception is a fault in the code.
    - The kernels do not check their indices, so arrays from the progress have their shapes checked before they go in.
    """

    question: Any
    """The JSON that says all that the outcome depends on."""
    label: str
    """The words beside a progress bar."""
    quick = False
    """True if the first part is short, and worth doing while a slider still moves."""
    private = False
    """True if the job works on a user's own table, so that its progress is never cached."""

    @abstractmethod
    def begin(self) -> P:
        """Return the progress before any work."""

    @abstractmethod
    def advance(self, progress: P) -> float:
        """Do the next part, note it in `progress`, and return the work that it took."""

    @abstractmethod
    def share_done(self, progress: P) -> float:
        """Return a number from 0 to 1, which is 1 only at the end."""

    def is_done(self, progress: P) -> bool:
        """Return whether no part is left to do."""
        return self.share_done(progress) >= 1

    def finish(self, workers: Workers = ALONE) -> P:
        """Do all the parts, and return the progress.

        A subclass may share the parts out among the workers, if the progress comes out the same.
        """
        progress = self.begin()
        while not self.is_done(progress):
            self.advance(progress)
            workers.report(self.share_done(progress))
        return progress
