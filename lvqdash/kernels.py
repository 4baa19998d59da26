"""Compiling with Numba, and keeping the compiled code between starts."""

import atexit
import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, event
from numba.extending import intrinsic
from numpy.typing import NDArray

from lvqdash import settings
from lvqdash.version import source_digest

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def kernel_folder() -> Path | None:
    """Where compiled kernels are kept, if anywhere.

    Numba misses an edit to a function called from another file, so the folder is named after all the kernels' sources.
    """
    folder = settings.kernel_dir() / source_digest(b"lvqdash.kernels import")
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return folder
    # Numba will not even read from a folder that it cannot write to, as in a read-only container.
    with contextlib.suppress(OSError):
        copy, owner = Path(tempfile.mkdtemp(prefix="lvqdash-")), os.getpid()
        atexit.register(lambda: shutil.rmtree(copy, ignore_errors=True) if os.getpid() == owner else None)
        if folder.is_dir():
            shutil.copytree(folder, copy, dirs_exist_ok=True)
        return copy
    return None


def kernel(function: Function, allocates: bool = True) -> Function:
    """Compile on first use. The GIL stays held: taking it back for each short call is 100 times slower."""
    folder = kernel_folder()
    others_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        return cast(Function, numba.njit(cache=folder is not None, error_model="numpy", _nrt=allocates)(function))
    finally:
        numba.config.CACHE_DIR = others_folder


def lean_kernel(function: Function) -> Function:
    """One that makes no array, and so need not count references, which costs more than two prototypes' arithmetic."""
    return kernel(function, allocates=False)


@intrinsic
def scratch(_: object) -> Any:
    """The address of 200 floats on the stack, for `numba.carray`: twice the working space that K = 5 needs."""

    def allocate(context: Any, builder: Any, *_: object) -> Any:
        return cgutils.alloca_once(builder, context.get_value_type(numba.float64), size=200)

    return numba.types.CPointer(numba.float64)(), allocate


class _Announcer(event.Listener):
    said = False

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            print("lvqdash: compiling the kernels. This takes up to a minute, once.", file=sys.stderr, flush=True)

    def on_end(self, _: object) -> None:
        """Nothing more to say."""


@cache
def announce_compiling() -> None:
    """From now on, say so when a kernel is not in the cache."""
    event.register("numba:compile", _Announcer())
