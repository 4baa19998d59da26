"""Users' tables, in this process's memory for a few minutes. It only saves time: the browser holds the file.

A large table takes seconds to read and tens of megabytes to hold. So only a few are received, read or worked on at a
time, and whoever finds no room is told to ask again. That leaves threads and memory for everyone's sliders.
"""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lvqdash.tables.table import Table

HELD_SECONDS = 600
_HELD_BYTES, _MOST_TABLES = 180_000_000, 200
_IN_USE_SECONDS = 15
"""A table that was used so lately does not make room for a new one. The new one waits."""
_MOST_ARRIVING, _ARRIVING_BYTES = 6, 64_000_000
_LARGE, _MOST_AT_WORK = 200_000, 4
"""Requests on tables of at least `_LARGE` cells take turns, and at most `_MOST_AT_WORK` work or wait at a time."""


class Crowded(Exception):
    """There is no room for this table now."""


class _Held(NamedTuple):
    table: Table
    last_used: float


class Uploads:
    """The tables that one process holds. Each is known by a secret that only its owner's browser has.

    A table is held for so many `seconds` after its last use, and all share a `room` of so many bytes. One that was used
    within the last `in_use` seconds does not give way to a new one.
    """

    def __init__(self, seconds: float = HELD_SECONDS, room: int = _HELD_BYTES, in_use: float = _IN_USE_SECONDS) -> None:
        self._seconds, self._room, self._in_use = seconds, room, in_use
        self._held: dict[str, _Held] = {}
        """The tables by their secrets. The one that was used last comes last."""
        self._arriving: list[int] = []
        """The sizes of the files that are being received or read."""
        self._is_timed = False
        self._lock = threading.RLock()
        self._reading, self._working = threading.Lock(), threading.Lock()
        self._places_at_work = threading.Semaphore(_MOST_AT_WORK)

    def _keep(self, secret: str, table: Table) -> None:
        self._held.pop(secret, None)
        self._held[secret] = _Held(table, time.monotonic())
        if not self._is_timed:
            self._expire_in(self._seconds)

    def _expire_in(self, seconds: float) -> None:
        timer = threading.Timer(seconds, self._expire)
        timer.daemon = self._is_timed = True
        timer.start()

    def _expire(self) -> None:
        with self._lock:
            since = time.monotonic() - self._seconds
            self._held = {secret: held for secret, held in self._held.items() if held.last_used > since}
            self._is_timed = False
            if self._held:
                self._expire_in(next(iter(self._held.values())).last_used - since)

    def _is_overfull(self) -> bool:
        taken = sum(held.table.nbytes + held.table.derived_nbytes for held in self._held.values())
        return taken > self._room or len(self._held) > _MOST_TABLES

    def _make_room(self) -> None:
        """Free memory until the tables fit. The table that was used last keeps all that it has.

        The fits of the others go first, since they are quickly made again, and then those tables themselves.
        """
        with self._lock:
            older = list(self._held)[:-1]
            for secret in older:
                if not self._is_overfull():
                    return
                self._held[secret].table.forget_derived()
            for secret in older:
                if not self._is_overfull():
                    return
                del self._held[secret]

    def get(self, secret: str) -> Table | None:
        """Return the table with this secret and count it as used, or return None if it is not held."""
        with self._lock:
            if held := self._held.get(secret):
                self._keep(secret, held.table)
            return held.table if held else None

    def check_room(self, size: int) -> None:
        """Raise `Crowded` unless a file of so many bytes can be taken now. Its table is about as large as the file."""
        with self._lock:
            since = time.monotonic() - self._in_use
            in_use = sum(held.table.nbytes for held in self._held.values() if held.last_used > since)
            arriving = size + sum(self._arriving)
            if len(self._arriving) >= _MOST_ARRIVING or arriving > _ARRIVING_BYTES or in_use + arriving > self._room:
                raise Crowded

    @contextlib.contextmanager
    def receiving(self, size: int) -> Iterator[None]:
        """Hold a place for a file while it is received and read, or raise `Crowded`."""
        with self._lock:
            self.check_room(size)
            self._arriving.append(size)
        try:
            yield
        finally:
            with self._lock:
                self._arriving.remove(size)

    def add(self, secret: str, read: Callable[[], Table]) -> Table:
        """Read a table when no other is being read, and hold it."""
        with self._reading:
            table = read()
        with self._lock:
            self._keep(secret, table)
        self._make_room()
        return table

    @contextlib.contextmanager
    def working_on(self, table: Table) -> Iterator[None]:
        """Wait for the turn to work on a large table, or raise `Crowded` if too many are waiting."""
        with contextlib.ExitStack() as stack:
            if table.size >= _LARGE:
                if not self._places_at_work.acquire(blocking=False):
                    raise Crowded
                stack.callback(self._places_at_work.release)
                stack.enter_context(self._working)
            stack.callback(self._make_room)
            yield

    def forget(self, secret: str) -> None:
        """Drop the table with this secret, if it is held."""
        with self._lock:
            self._held.pop(secret, None)
