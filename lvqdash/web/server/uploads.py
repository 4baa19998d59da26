"""Users' tables, in this process's memory for a few minutes. It only saves time: the browser holds the file."""

import threading
import time
from collections.abc import Callable

from lvqdash.tables.table import ON_A_PAGE, Table

HELD_SECONDS = 600
_MOST_TABLES = 200


class Uploads:
    """By a secret that only the owner's browser has."""

    def __init__(self, seconds: float = HELD_SECONDS, cells: int = ON_A_PAGE.cells) -> None:
        self._seconds, self._cells = seconds, cells
        self._tables: dict[str, tuple[Table, float]] = {}
        """With the time of the last use, the latest last."""
        self._lock, self._reading, self._is_timed = threading.Lock(), threading.Lock(), False

    def _keep(self, secret: str, table: Table) -> None:
        self._tables.pop(secret, None)
        self._tables[secret] = table, time.monotonic()
        if not self._is_timed:
            self._expire_in(self._seconds)

    def _expire_in(self, seconds: float) -> None:
        timer = threading.Timer(seconds, self._expire)
        timer.daemon = self._is_timed = True
        timer.start()

    def _expire(self) -> None:
        with self._lock:
            since = time.monotonic() - self._seconds
            self._tables = {secret: held for secret, held in self._tables.items() if held[1] > since}
            self._is_timed = False
            if self._tables:
                self._expire_in(next(iter(self._tables.values()))[1] - since)

    def get(self, secret: str) -> Table | None:
        with self._lock:
            if held := self._tables.get(secret):
                self._keep(secret, held[0])
            return held[0] if held else None

    def add(self, secret: str, read: Callable[[], Table]) -> Table:
        """One is read at a time, and those that were used longest ago make room."""
        with self._reading:
            table = read()
        with self._lock:
            self._keep(secret, table)
            while len(self._tables) > 1 and (
                len(self._tables) > _MOST_TABLES or sum(held.size for held, _ in self._tables.values()) > self._cells
            ):
                del self._tables[next(iter(self._tables))]
        return table

    def forget(self, secret: str) -> None:
        with self._lock:
            self._tables.pop(secret, None)
