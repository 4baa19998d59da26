"""Where compiled kernels are kept between starts."""

import contextlib
import hashlib
import os
import pickle
import re
import shutil
import time
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import IndexDataCacheFile, UserProvidedCacheLocator

from lvqdash import settings
from lvqdash.version import digest_of, source_files

_HOLDS_KERNELS = re.compile(rb"^ *@(kernel|lean_kernel|compact_kernel|intrinsic)\b", re.MULTILINE)
_STALE_AFTER = 7 * 24 * 3600
_OTHERS_KEPT = 1
"""So that two releases on one machine do not make each other compile."""


class CheckedFiles(IndexDataCacheFile):
    """Keeps each compiled form of a kernel in a file of its own, which is named after it and has a checksum.

    Numba numbers these files in an index, so two processes that compile at once may mix them up. It also trusts them,
    and fails or crashes on a damaged one. Here that counts as missing, and is made anew.
    """

    def _path_for(self, key: Any) -> Path:
        """The key holds the types of the arguments, the processor, and a hash of the function's code."""
        mark = hashlib.sha256(repr((self._version, self._source_stamp, key)).encode()).hexdigest()[:16]
        return Path(self._index_path).with_suffix(f".{mark}.nbc")

    def save(self, key: Any, data: Any) -> None:
        content = self._dump(data)
        with contextlib.suppress(OSError), self._open_for_write(self._path_for(key)) as file:
            file.write(hashlib.sha256(content).digest() + content)

    def load(self, key: Any) -> Any:
        with contextlib.suppress(OSError):
            stored = self._path_for(key).read_bytes()
            if stored[:32] == hashlib.sha256(stored[32:]).digest():
                return pickle.loads(stored[32:])
        return None


def kernel_files() -> list[Path]:
    """A constant that a kernel reads must stand in one of these, or an edit to it would go unnoticed."""
    return [path for path in source_files() if _HOLDS_KERNELS.search(path.read_bytes())]


def _is_kernel_folder(folder: Path) -> bool:
    named = re.fullmatch("[0-9a-f]{16}", folder.name) and folder.is_dir()
    return bool(named) and all(path.is_dir() or ".nb" in path.name for path in folder.rglob("*"))


def prune(in_use: Path) -> None:
    """Delete the kernels of other sources, except those that were used last, if that was lately."""
    os.utime(in_use)
    others = [folder for folder in in_use.parent.iterdir() if folder != in_use and _is_kernel_folder(folder)]
    for rank, folder in enumerate(sorted(others, key=lambda folder: -folder.stat().st_mtime)):
        if rank >= _OTHERS_KEPT or time.time() - folder.stat().st_mtime > _STALE_AFTER:
            shutil.rmtree(folder, ignore_errors=True)


@cache
def kernel_folder() -> Path:
    """Numba misses an edit to a function called from another file, so the folder is named after all kernels' files."""
    folder = settings.kernel_dir() / digest_of(kernel_files())
    with contextlib.suppress(OSError):  # it may be read-only, and another process may be pruning too
        folder.mkdir(parents=True, exist_ok=True)
        prune(folder)
    return folder


class Locator(UserProvidedCacheLocator):
    """Numba's own will not even read from a folder that it cannot write to, as in a read-only container."""

    def ensure_cache_path(self) -> None:
        with contextlib.suppress(OSError):
            super().ensure_cache_path()
