"""The folder in which compiled kernels are kept between starts."""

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

_HOLDS_KERNELS = re.compile(rb"^ *@(kernel|[a-z]+_kernel|intrinsic)\b", re.MULTILINE)
_STALE_AFTER = 7 * 24 * 3600
"""The seconds without use after which the kernels of other sources are deleted."""
_OTHERS_KEPT = 1
"""The number of other sources whose kernels are kept, so that two releases do not make each other compile."""


class CheckedFiles(IndexDataCacheFile):
    """A store that keeps each compiled form of a kernel in a file of its own, named after it and with a checksum.

    Numba's own numbers these files in an index, so two processes that compile at once may mix them up. It also trusts
    them, and fails or crashes on a damaged one. Here a damaged file counts as missing, and is made anew.
    """

    def _path_for(self, key: Any) -> Path:
        """Return the file for a key, which holds the arguments' types, the processor and a hash of the code."""
        mark = hashlib.sha256(repr((self._version, self._source_stamp, key)).encode()).hexdigest()[:16]
        return Path(self._index_path).with_suffix(f".{mark}.nbc")

    def save(self, key: Any, data: Any) -> None:
        """Write a compiled form after its checksum. If the file cannot be written, it is not kept."""
        content = self._dump(data)
        with contextlib.suppress(OSError), self._open_for_write(self._path_for(key)) as file:
            file.write(hashlib.sha256(content).digest() + content)

    def load(self, key: Any) -> Any:
        """Return a compiled form, or None if its file is missing or damaged."""
        with contextlib.suppress(OSError):
            stored = self._path_for(key).read_bytes()
            if stored[:32] == hashlib.sha256(stored[32:]).digest():
                return pickle.loads(stored[32:])
        return None


def kernel_files() -> list[Path]:
    """Return the source files that define kernels.

    A constant that a kernel reads must stand in one of these, or an edit to it would go unnoticed.
    """
    return [path for path in source_files() if _HOLDS_KERNELS.search(path.read_bytes())]


def _is_kernel_folder(folder: Path) -> bool:
    """Return whether a folder has a name like ours and holds only Numba's files, so that it is safe to delete."""
    named = re.fullmatch("[0-9a-f]{16}", folder.name) and folder.is_dir()
    return bool(named) and all(path.is_dir() or ".nb" in path.name for path in folder.rglob("*"))


def prune(in_use: Path) -> None:
    """Mark the folder `in_use` as used, and delete the kernels of other sources.

    The `_OTHERS_KEPT` that were used last are spared, unless they are stale.
    """
    os.utime(in_use)
    others = [folder for folder in in_use.parent.iterdir() if folder != in_use and _is_kernel_folder(folder)]
    for rank, folder in enumerate(sorted(others, key=lambda folder: -folder.stat().st_mtime)):
        if rank >= _OTHERS_KEPT or time.time() - folder.stat().st_mtime > _STALE_AFTER:
            shutil.rmtree(folder, ignore_errors=True)


@cache
def kernel_folder() -> Path:
    """Return the folder for the compiled kernels of these sources, and create it if it can be.

    It is named after a hash of all `kernel_files`, since Numba misses an edit to a function called from another file.
    """
    folder = settings.kernel_dir() / digest_of(kernel_files())
    with contextlib.suppress(OSError):  # it may be read-only, and another process may be pruning too
        folder.mkdir(parents=True, exist_ok=True)
        prune(folder)
    return folder


class Locator(UserProvidedCacheLocator):
    """A finder of the cache's folder that accepts one that cannot be written to, as in a read-only container.

    Numba's own will not even read from such a folder.
    """

    def ensure_cache_path(self) -> None:
        """Create the folder if that is possible."""
        with contextlib.suppress(OSError):
            super().ensure_cache_path()
