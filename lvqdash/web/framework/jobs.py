"""Long work on behalf of a page. The browser holds each job's progress and asks for one part at a time."""

import threading
from typing import Any

from pydantic import BaseModel, ValidationError

from lvqdash.jobs.job import Job, P
from lvqdash.web.server.cache import Cache, digest

_MOST_CACHED_PARTS = 40
_TURN, _QUEUE = threading.Lock(), threading.Semaphore(3)
"""A process does one part of long work at a time, and lets few wait, so that threads remain for the sliders."""


class Held(BaseModel):
    """A job's progress, with the digest of the question that it answers."""

    key: str
    progress: dict[str, Any]


class Work:
    def __init__(self, cache: Cache, held: dict[str, Held], advance: bool) -> None:
        self.cache, self.held, self.may_advance = cache, held, advance
        self.kept: dict[str, dict[str, Any] | None] = {}
        """What the browser is to hold from now on; None keeps what it has."""
        self.pending: dict[str, Any] | None = None
        """The first unfinished job, which is the one that the next request advances."""
        self.unfinished = 0
        self.busy = False
        """Others had the turn, so the browser should wait before it asks again."""
        self.prefix = ""
        """Put before the names of jobs, where several pages draw in one request."""

    def _resumed(self, name: str, job: Job[P], key: str) -> P | None:
        held = self.held.get(name)
        try:
            return job.begin().model_validate(held.progress) if held and held.key == key else None
        except ValidationError:
            return None

    def _advanced(self, job: Job[P], progress: P, eager: bool) -> bool:
        if eager:
            job.advance(progress)
            return True
        if not self.may_advance:
            return False
        self.may_advance, self.busy = False, not _QUEUE.acquire(blocking=False)
        if not self.busy:
            try:
                with _TURN:
                    job.advance(progress)
            finally:
                _QUEUE.release()
        return not self.busy

    def run(self, name: str, job: Job[P], label: str, eager: bool = False) -> P:
        """A job as far as it has come. An `eager` one does its first part even while a slider moves."""
        name, key = self.prefix + name, digest(job.question)
        resumed = self._resumed(name, job, key)
        progress = resumed or job.begin()
        eager = eager and resumed is None
        for _ in range(_MOST_CACHED_PARTS):
            if job.share_done(progress) >= 1:
                break
            # The progress is part of the key, so whatever a browser sends can only ever reach itself.
            question = [key, progress.model_dump(mode="json")]
            after = self.cache.get(question)
            if after is None and self._advanced(job, progress, eager):
                self.cache.put(question, after := progress.model_dump(mode="json"))
            if after is None:
                break
            progress, resumed, eager = progress.model_validate(after), None, False
        if resumed is None:
            self.held[name] = Held(key=key, progress=progress.model_dump(mode="json"))
            self.kept[name] = dict(self.held[name])
        self.kept.setdefault(name, None)
        if (share := job.share_done(progress)) < 1:
            self.pending = self.pending or {"label": label, "share": share}
            self.unfinished += 1
        return progress
