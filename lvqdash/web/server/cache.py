"""Results on disk, shared by the workers. The cache only ever saves time: whatever goes wrong, it is bypassed."""

import contextlib
import hashlib
import json
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import diskcache
import numpy as np

from lvqdash.jobs.job import decoded, encoded
from lvqdash.version import source_digest

_LOCK_WAIT = 0.05
_ROW_BYTES = 200
_log = logging.getLogger(__name__)


class _BytesOnly(diskcache.Disk):
    """A store's disk that reads plain bytes only. diskcache's own unpickles what a row tells it to (CVE-2025-69872)."""

    def get(self, key: Any, raw: bool) -> Any:
        return key

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes:
        return value if mode == diskcache.core.MODE_RAW and isinstance(value, bytes) else b""

    def remove(self, file_path: str) -> None:
        """Remove nothing. No value is kept in a file, so a row that names one is not to be believed."""


def _encode(array: np.ndarray) -> dict[str, Any]:
    return {"float64": encoded(array), "shape": array.shape}


def _decode(node: dict[str, Any]) -> Any:
    if "float64" not in node:
        return node
    return decoded(node["float64"]).reshape(node["shape"])


def digest(question: Any) -> str:
    """Return a hash of a JSON value and of the package's code, so that it changes with either."""
    return hashlib.sha256(json.dumps([source_digest(), question], sort_keys=True).encode()).hexdigest()[:32]


def _checksum(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).digest()


class Cache:
    """This keeps answers under their questions. Both are JSON values, and an answer may also hold arrays of floats.

    It takes about `size` bytes in the `folder` at most. After a failure it is bypassed for `retry_after` seconds.
    """

    def __init__(self, folder: Path, size: int, retry_after: float = 30.0) -> None:
        self.folder, self.size, self.retry_after = folder, size, retry_after
        self._store: diskcache.Cache | None = None
        self._owner = 0
        """The id of the process that opened the store. A forked worker must open its own."""
        self._failed_at = -np.inf
        self._opening = threading.Lock()
        self._unchecked = size
        """The bytes written since the size was last checked, which costs as much as a write."""

    @classmethod
    def none(cls) -> "Cache":
        """Return a cache that keeps nothing."""
        return cls(Path(), 0)

    def _open(self) -> diskcache.Cache:
        with self._opening:
            if self._store is None or self._owner != os.getpid():
                self.folder.mkdir(parents=True, exist_ok=True)
                # diskcache would wait a minute for a lock while it sets itself up, whatever its timeout.
                with contextlib.closing(sqlite3.connect(self.folder / "cache.db", timeout=5 * _LOCK_WAIT)) as probe:
                    probe.execute("BEGIN IMMEDIATE")
                # A fifth is left for SQLite's log. Nothing waits for the disk: a damaged entry fails its checksum.
                self._store = diskcache.Cache(
                    self.folder, timeout=_LOCK_WAIT, disk=_BytesOnly, size_limit=self.size * 4 // 5,
                    disk_min_file_size=2**30, sqlite_mmap_size=0, sqlite_cache_size=500, sqlite_synchronous=0,
                    sqlite_wal_autocheckpoint=200, sqlite_journal_size_limit=2**20, cull_limit=0,
                )  # fmt: skip
                self._owner = os.getpid()
            return self._store

    def _attempt(self, action: Callable[[diskcache.Cache], Any]) -> Any:
        """Return what the action returns for the store, or None if the cache is off, locked or damaged."""
        if not self.size or time.monotonic() < self._failed_at + self.retry_after:
            return None
        try:
            return action(self._open())
        except diskcache.Timeout:
            return None
        except Exception as error:  # whatever a damaged database makes SQLite or diskcache raise
            _log.warning("The cache in %s is bypassed for now (%s). It is safe to delete.", self.folder, error)
            self._store, self._failed_at = None, time.monotonic()
            return None

    def get(self, question: Any) -> Any:
        """Return the stored answer, or None if there is none or it is damaged."""
        key = digest(question)
        stored = self._attempt(lambda store: store.get(key))
        if stored and stored[:32] == _checksum(key, stored[32:]):
            return json.loads(stored[32:], object_hook=_decode)
        return None

    def put(self, question: Any, answer: Any) -> None:
        """Store an answer, unless it would take a tenth of the cache or more."""
        key, payload = digest(question), json.dumps(answer, default=_encode).encode()
        if len(payload) < self.size / 10:
            self._attempt(lambda store: store.set(key, _checksum(key, payload) + payload))
            self._unchecked += len(payload) + _ROW_BYTES
            if self._unchecked > self.size / 200:
                self._unchecked = 0
                self._attempt(diskcache.Cache.cull)

    def remember(self, question: Any, compute: Callable[[], Any]) -> Any:
        """Return the stored answer, or else compute it and store it."""
        answer = self.get(question)
        if answer is None:
            answer = compute()
            self.put(question, answer)
        return answer
