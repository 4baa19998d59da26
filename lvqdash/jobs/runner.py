"""What a task hands its jobs to. The same task serves the library and a page, with another runner."""

from collections.abc import Callable, Sequence
from operator import methodcaller
from typing import Any

from lvqdash.jobs.executors import ALONE, Workers
from lvqdash.jobs.job import Job, P
from lvqdash.tables.table import Table


class Runner:
    """Does every job to its end."""

    in_parts = False
    """Whether a job may come back unfinished, to be continued later."""

    def __init__(self, workers: Workers = ALONE, table: Table | None = None) -> None:
        """`table` is the user's own, which no scenario holds."""
        self.workers, self.table = workers, table

    def run(self, job: Job[P]) -> P:
        """A job's progress, as far as it has come."""
        return job.finish(self.workers)

    def progress_before(self, job: Job[P]) -> P:
        """A job's progress before this runner has done any of it."""
        return job.begin()

    def run_all(self, jobs: Sequence[Job[P]]) -> list[P]:
        if self.in_parts or len(jobs) < 2:
            return [self.run(job) for job in jobs]
        return list(self.workers.map(methodcaller("finish"), jobs))

    def remember(self, question: Callable[[], Any], compute: Callable[[], Any]) -> Any:
        """Work too short to be cut. The question and the answer are JSON, which may hold arrays of floats.

        A runner that has no time left for it returns None.
        """
        return compute()

    def spend(self, work: float) -> None:
        """Count work that was done outside any job."""


class Idle(Runner):
    """Does nothing, so that a task gives its result as it is before any work."""

    in_parts = True

    def run(self, job: Job[P]) -> P:
        return job.begin()

    def remember(self, question: Callable[[], Any], compute: Callable[[], Any]) -> Any:
        return None
