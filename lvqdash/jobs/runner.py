"""The runner, to which a task hands its jobs. The same task serves the library and a page, with another runner."""

from collections.abc import Callable, Sequence
from operator import methodcaller
from typing import Any

from lvqdash.jobs.executors import ALONE, Workers
from lvqdash.jobs.job import Job, P
from lvqdash.tables.table import Table


class Runner:
    """The library's runner, which does every job to its end.

    Args:
        workers: The means by which long work is shared out, and its progress is shown.
        table: The user's own table, which no scenario holds.
    """

    in_parts = False
    """It is true if a job may come back unfinished, to be continued later."""

    def __init__(self, workers: Workers = ALONE, table: Table | None = None) -> None:
        self.workers, self.table = workers, table

    def run(self, job: Job[P]) -> P:
        """Work on a job, and return its progress as far as it has come."""
        return job.finish(self.workers)

    def progress_before(self, job: Job[P]) -> P:
        """Return a job's progress as it is before this runner has done any of it."""
        return job.begin()

    def run_all(self, jobs: Sequence[Job[P]]) -> list[P]:
        """Return the progress of each of several independent jobs, which an executor may share out."""
        if self.in_parts or len(jobs) < 2:
            return [self.run(job) for job in jobs]
        return list(self.workers.map(methodcaller("finish"), jobs))

    def remember(self, question: Callable[[], Any], compute: Callable[[], Any]) -> Any:
        """Return the outcome of work that is too short to be cut. A page's runner caches it under the question.

        The question and the outcome are JSON, which may hold arrays of floats. A runner that has no time left for the
        work returns None.
        """
        return compute()

    def spend(self, work: float) -> None:
        """Count work that was done outside any job."""


class Idle(Runner):
    """A runner that does nothing, so that a task gives its result as it is before any work."""

    in_parts = True

    def run(self, job: Job[P]) -> P:
        return job.begin()

    def remember(self, question: Callable[[], Any], compute: Callable[[], Any]) -> Any:
        return None
