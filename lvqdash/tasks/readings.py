"""Many scenarios as one job, which keeps only a `Reading` of each one's result."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from lvqdash.jobs.job import Job, P, Progress
from lvqdash.jobs.journal import Journal, PausingJob, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.schema.errors import ScenarioError
from lvqdash.status import Status
from lvqdash.tables.table import Table
from lvqdash.tasks.result import Reading

NUMERICAL_FAULTS = (ArithmeticError, ValueError, RuntimeError)
"""The exceptions that make one point fail, while the others go on."""
_POINT_PRICE = 500
_log = logging.getLogger(__name__)


def failure(error: Exception) -> str:
    """Return the message for the reading of a point that has failed. Any error but a refusal is logged."""
    if not isinstance(error, ScenarioError):
        _log.warning("%s: %r", Status.FAILED.message, error)
    return f"{Status.FAILED.message}: {error}"[:300]


class Readings(Journal):
    """The progress of a `ReadingsJob`."""

    done: Annotated[list[Reading], Field(max_length=10_000)] = []
    current: Annotated[list[dict[str, Any]], Field(max_length=2000)] = []
    """The progress of each job of the point under way, in the order in which the point runs them."""


class _PointRunner(Runner):
    """A runner that takes the jobs of a point to their ends, or pauses the replay between two of their parts."""

    in_parts = True

    def __init__(self, replay: Replay, held: list[dict[str, Any]], table: Table | None) -> None:
        super().__init__(table=table)
        self.replay, self.held = replay, held
        self.begun: list[Progress] = []
        self.last_work = 0.0
        """The work of the latest piece. The next is likely to be as long, and is not begun if that would not fit."""

    def spend(self, work: float) -> None:
        self.replay.spend(work)
        self.last_work = work

    def run(self, job: Job[P]) -> P:
        progress = job.begin()
        if len(self.begun) < len(self.held):
            progress = progress.model_validate(self.held[len(self.begun)])
        self.begun.append(progress)
        while not job.is_done(progress):
            self.replay.pause_if_spent(self.last_work)
            self.spend(job.advance(progress))
            self.replay.has_moved = True
        return progress


class ReadingsJob(PausingJob[Readings]):
    """A job of `count` points, each of which is one move. `read` computes a point from its index and a runner.

    If the points are trained on the user's own `table`, the runner has it, and the job is `private`.
    """

    progress_type = Readings

    def __init__(
        self, question: Any, label: str, count: int, read: Callable[[int, Runner], Reading], table: Table | None = None
    ) -> None:
        self.question = question if table is None else [question, table.digest]
        self.label, self.count, self.read, self.table = label, count, read, table
        self.private = table is not None

    def _read_next(self, progress: Readings, runner: _PointRunner) -> None:
        runner.replay.pause_if_spent(runner.last_work)
        try:
            progress.done.append(self.read(len(progress.done), runner))
        except NUMERICAL_FAULTS as error:
            progress.done.append(Reading(Status.FAILED, message=failure(error)))
        progress.share = min(len(progress.done) / self.count, 1.0)
        runner.held, runner.begun = [], []

    def advance(self, progress: Readings) -> float:
        replay = Replay(progress)
        runner = _PointRunner(replay, progress.current, self.table)
        while not self.is_done(progress) and replay.play(partial(self._read_next, progress, runner)):
            replay.spend(_POINT_PRICE)
        progress.current = [each.model_dump(mode="json") for each in runner.begun]
        return replay.spent
