"""Keeping the threads of a process from wasting time and memory."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (only a library that is loaded can be limited)
from threadpoolctl import ThreadpoolController, threadpool_limits

_M_ARENA_MAX = -8
"""The number by which glibc's `mallopt` knows the most heaps that a process may have."""


def use_one_thread() -> None:
    """Limit BLAS and the other numerical libraries to one thread in this process.

    The matrices are tiny. On busy cores BLAS's threads wait for each other, and a search takes ten times as long.
    """
    threadpool_limits(1)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Limit the same libraries to one thread for a while, in a process that may be the user's own."""
    with _libraries().limit(limits=1):
        yield


def share_one_heap() -> None:
    """Let all threads allocate from one heap. Call this before any thread is started.

    With glibc each thread has a heap of its own, and each would keep the room of the largest table that it has seen.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
