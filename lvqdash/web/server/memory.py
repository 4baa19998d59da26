"""Keeping a worker's memory near to what it really holds."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Let all threads allocate from one heap. Call this before any thread is started.

    With glibc each thread has a heap of its own, and each would keep the room of the largest table that it has seen.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
