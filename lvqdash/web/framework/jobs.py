"""Long work on behalf of a page. The browser holds each job's progress and asks for one part at a time."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypedDict

from pydantic import BaseModel

from lvqdash.jobs.job import PART, Job, P
from lvqdash.jobs.runner import Runner
from lvqdash.tables.table import Table
from lvqdash.web.framework.limits import WorkLimits
from lvqdash.web.server.cache import Cache, digest

_ROOM = 0.6 * PART
"""A request begins a part only while it has done less work than this."""
_MOST_READ = 1_000_000
"""The characters of progress after which a request reads no further part from the cache."""
_TURN = threading.Lock()
"""A process does one part of long work at a time."""
_QUEUE = threading.Semaphore(3)
"""Only so many requests may have the turn or wait for it, so that threads remain for the sliders."""


class Held(BaseModel):
    """A job's progress, as JSON text that the browser never opens."""

    progress: str
    checksum: str
    """This tells damage on the way from a fault in the job.

    It need not be a signature, since forged progress only reaches its sender.
    """


def held(key: str, progress: str) -> Held:
    """Return the progress of the job with that key, together with its checksum."""
    return Held(progress=progress, checksum=digest([key, progress]))


class Pending(TypedDict):
    """The label of an unfinished job and the share that is done, for a progress bar."""

    label: str
    share: float


class _Reached(NamedTuple):
    """The point to which this request has taken a job."""

    progress: Any
    text: str | None
    """The progress as JSON, or None until a part is done."""
    pending: Pending | None


class RequestRunner(Runner):
    """The runner of one request.

    It takes each job as far as the cache knows it, and goes on with those that are unfinished while it has room.

    Args:
        cache: The server's cache, which holds the progress after each part.
        given: The progress that the browser has sent, by the key of its job.
        advance: True if long work may go on. Otherwise only the first parts of quick jobs are done.
        table: The user's own table, if there is one.
    """

    in_parts = True

    def __init__(self, cache: Cache, given: Mapping[str, Held], advance: bool, table: Table | None = None) -> None:
        super().__init__(table=table)
        self.limits = WorkLimits()
        self._cache, self._may_advance = cache, advance
        self._spent = 0.0
        self._characters_read = 0
        self._has_moved = False
        self._given = {key: each.progress for key, each in given.items() if each == held(key, each.progress)}
        self._reached: dict[str, _Reached] = {}
        self._remembered: dict[str, Any] = {}
        self._used: list[str] = []
        """The keys of the jobs that this reply rests on, in the order in which they were run."""
        self.busy = False
        """True if other requests had the turn, so that the browser should wait before it asks again."""

    def spend(self, work: float) -> None:
        self._spent += work

    @property
    def has_room(self) -> bool:
        """Return whether the request has done so little work that it may begin more."""
        return self._spent < _ROOM

    @contextlib.contextmanager
    def own_limits(self) -> Iterator[None]:
        """Judge the scenarios within this block against fresh limits, apart from the page's own."""
        of_page, self.limits = self.limits, WorkLimits()
        try:
            yield
        finally:
            self.limits = of_page

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """Run the jobs within this block only for a look. They have their own limits, and the browser holds none."""
        mark = self.mark()
        with self.own_limits():
            yield
        del self._used[mark:]

    def remember(self, question: Callable[[], Any], compute: Callable[[], Any]) -> Any:
        key = digest(question())
        if key not in self._remembered:
            self._remembered[key] = self._cache.remember(key, compute) if self.has_room else self._cache.get(key)
        return self._remembered[key]

    def _advanced(self, job: Job[P], progress: P, first: bool) -> bool:
        """Do the next part of a job if this request may, and return whether it did."""
        if first and job.quick and self.has_room:
            self.spend(job.advance(progress))
            return True
        # Work that is not held may use up the room at every request, so one part is due until some job has moved.
        if not self._may_advance or self.busy or (self._has_moved and not self.has_room):
            return False
        if not _QUEUE.acquire(blocking=False):
            self.busy = True
            return False
        try:
            with _TURN:
                self.spend(job.advance(progress))
        finally:
            _QUEUE.release()
        return True

    def _as_given(self, job: Job[P], key: str) -> P:
        return job.begin().model_validate_json(self._given[key]) if key in self._given else job.begin()

    def progress_before(self, job: Job[P]) -> P:
        return self._as_given(job, digest(job.question))

    def _reach(self, job: Job[P], key: str) -> _Reached:
        """Take a job on from the browser's progress, by parts from the cache and by new ones."""
        text, progress = self._given.get(key), self._as_given(job, key)
        cache = Cache.none() if job.private else self._cache
        while not job.is_done(progress) and not (self._has_moved and self._characters_read > _MOST_READ):
            # The progress is part of the cache's key, so whatever a browser sends can only ever reach itself.
            after = cache.get([key, text])
            if after is not None:
                progress = progress.model_validate_json(after)
            elif self._advanced(job, progress, first=text is None):
                after = progress.model_dump_json()
                cache.put([key, text], after)
            else:
                break
            text = after
            self._has_moved = True
            self._characters_read += len(after) + _MOST_READ // 100
        pending = None if job.is_done(progress) else Pending(label=job.label, share=job.share_done(progress))
        return _Reached(progress, text, pending)

    def run(self, job: Job[P]) -> P:
        key = digest(job.question)
        if key not in self._reached:
            self._reached[key] = self._reach(job, key)
        self._used.append(key)
        return self._reached[key].progress

    def mark(self) -> int:
        """Return a mark by which `release` can tell the jobs that are run from here on."""
        return len(self._used)

    def release(self, mark: int) -> bool:
        """Return whether all jobs run since the mark are done. If they are, the browser may forget them."""
        done = not any(self._reached[key].pending for key in self._used[mark:])
        if done:
            del self._used[mark:]
        return done

    @property
    def pending(self) -> Pending | None:
        """Return the first unfinished job, which is the one that the next request advances."""
        return next(filter(None, (self._reached[key].pending for key in self._used)), None)

    def to_hold(self) -> dict[str, dict[str, str] | None]:
        """Return the progress that the browser is to hold, by its job's key. With None it keeps what it has."""
        texts = {key: text for key in self._used if (text := self._reached[key].text)}
        return {key: None if text == self._given.get(key) else dict(held(key, text)) for key, text in texts.items()}
