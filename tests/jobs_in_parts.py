"""A runner that does a job as a page does, without a page."""

from lvqdash.jobs.runner import Runner


class InParts(Runner):
    """It does at most so many parts of a job, and passes the progress through JSON after each.

    Attributes:
        job: The last job.
        held, work: Its progress after each part as text, and the work of each part.
    """

    in_parts = True

    def __init__(self, parts=10_000, table=None):
        super().__init__(table=table)
        self.parts = parts

    def run(self, job):
        self.job, self.held, self.work = job, [], []
        progress = job.begin()
        while not job.is_done(progress) and len(self.held) < self.parts:
            self.work.append(job.advance(progress))
            self.held.append(progress.model_dump_json())
            progress = progress.model_validate_json(self.held[-1])
        return progress
