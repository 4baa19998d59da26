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
_TURN, _QUEUE = threading.Lock(), threading.Semaphore(3)
"""A process does one part of long work at a time, and lets few wait, so that threads remain for the sliders."""


class Held(BaseModel):
    """A job's progress, as JSON text that the browser never opens."""

    progress: str
    checksum: str
    """Tells damage on the way from a fault in the job. It is no signature: forged progress only reaches its sender."""


def held(key: str, progress: str) -> Held:
    return Held(progress=progress, checksum=digest([key, progress]))


class Pending(TypedDict):
    label: str
    share: float


class _Reached(NamedTuple):
    progress: Any
    text: str | None
    """None until a part is done."""
    pending: Pending | None


class RequestRunner(Runner):
    """Takes each job as far as the cache knows it, and goes on with those that are unfinished while it has room."""

    in_parts = True

    def __init__(self, cache: Cache, given: Mapping[str, Held], advance: bool, table: Table | None = None) -> None:
        """Without leave to `advance`, only quick jobs are begun."""
        super().__init__(table=table)
        self._cache, self._may_advance, self._spent = cache, advance, 0.0
        self._read, self._has_moved, self.limits = 0, False, WorkLimits()
        self._given = {key: each.progress for key, each in given.items() if each == held(key, each.progress)}
        self._reached, self._remembered = dict[str, _Reached](), dict[str, Any]()
        self._used: list[str] = []
        self.busy = False
        """Others had the turn, so the browser should wait before it asks again."""

    def spend(self, work: float) -> None:
        self._spent += work

    @property
    def has_room(self) -> bool:
        return self._spent < _ROOM

    @contextlib.contextmanager
    def own_limits(self) -> Iterator[None]:
        """For a state that is judged apart from the page's."""
        of_page, self.limits = self.limits, WorkLimits()
        try:
            yield
        finally:
            self.limits = of_page

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """For a look at jobs that are then given up."""
        mark = self.mark()
        with self.own_limits():
            yield
        del self._used[mark:]

    def remember(self, question: Callable[[], Any], compute: Callable[[], Any]) -> Any:
        if (key := digest(question())) not in self._remembered:
            self._remembered[key] = self._cache.remember(key, compute) if self.has_room else self._cache.get(key)
        return self._remembered[key]

    def _advanced(self, job: Job[P], progress: P, first: bool) -> bool:
        if first and job.quick and self.has_room:
            self._moved(job.advance(progress))
            return True
        # Work that is not held may use up the room at every request, so one part is due until some job has moved.
        if not self._may_advance or self.busy or (self._has_moved and not self.has_room):
            return False
        self.busy = not _QUEUE.acquire(blocking=False)
        if not self.busy:
            try:
                with _TURN:
                    self._moved(job.advance(progress))
            finally:
                _QUEUE.release()
        return not self.busy

    def _moved(self, work: float) -> None:
        self._spent, self._has_moved = self._spent + work, True

    def _as_given(self, job: Job[P], key: str) -> P:
        return job.begin().model_validate_json(self._given[key]) if key in self._given else job.begin()

    def progress_before(self, job: Job[P]) -> P:
        return self._as_given(job, digest(job.question))

    def _reach(self, job: Job[P], key: str) -> _Reached:
        text, progress = self._given.get(key), self._as_given(job, key)
        cache = Cache.none() if job.private else self._cache
        while not job.is_done(progress) and not (self._has_moved and self._read > _MOST_READ):
            # The progress is part of the cache's key, so whatever a browser sends can only ever reach itself.
            if (after := cache.get([key, text])) is not None:
                progress, self._has_moved = progress.model_validate_json(after), True
            elif self._advanced(job, progress, first=text is None):
                cache.put([key, text], after := progress.model_dump_json())
            else:
                break
            text, self._read = after, self._read + len(after) + _MOST_READ // 100
        pending = None if job.is_done(progress) else Pending(label=job.label, share=job.share_done(progress))
        return _Reached(progress, text, pending)

    def run(self, job: Job[P]) -> P:
        if (key := digest(job.question)) not in self._reached:
            self._reached[key] = self._reach(job, key)
        self._used.append(key)
        return self._reached[key].progress

    def mark(self) -> int:
        return len(self._used)

    def release(self, mark: int) -> bool:
        """If all jobs run since the mark are done, say so, and let the browser forget them."""
        done = not any(self._reached[key].pending for key in self._used[mark:])
        if done:
            del self._used[mark:]
        return done

    @property
    def pending(self) -> Pending | None:
        """The first unfinished job, which is the one that the next request advances."""
        return next(filter(None, (self._reached[key].pending for key in self._used)), None)

    def to_hold(self) -> dict[str, dict[str, str] | None]:
        """What the browser is to hold from now on; None keeps what it has."""
        texts = {key: text for key in self._used if (text := self._reached[key].text)}
        return {key: None if text == self._given.get(key) else dict(held(key, text)) for key, text in texts.items()}
