"""The processes that compile missing kernels, so that the server can answer meanwhile."""

import contextlib
import gc
import multiprocessing
import multiprocessing.connection
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from multiprocessing.process import BaseProcess

from lvqdash.kernel_cache import kernel_folder
from lvqdash.kernels import NotCompiled, announce_compiling, before_compiling

WarmUpStep = Callable[[], object]
"""A function that calls kernels, and so has them compiled. It must be possible to pickle it."""


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _compile(steps: Sequence[WarmUpStep]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a word
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    # Numba makes many objects, and the usual collections would cost a tenth of its time.
    gc.freeze()
    gc.set_threshold(100_000)
    for step in steps:
        step()


def _start(steps: Sequence[WarmUpStep]) -> BaseProcess:
    # A fork need not import everything again, which takes seconds. Only on Linux is it safe.
    context = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
    process = context.Process(target=_compile, args=(steps,))
    process.start()
    # Python waits at its exit for all that it lists here. Gunicorn's workers would inherit the list, and fail to.
    multiprocessing.process._children.discard(process)  # type: ignore[attr-defined]
    return process


class Compilers:
    """The compiling processes, one for each share of steps.

    They start if a kernel is missing, and fill the kernel folder. While one of them runs, a call of a missing kernel
    raises `NotCompiled`, here and in forked workers. After that a process compiles for itself whatever is still
    missing, so a compiler that fails only costs time.
    """

    def __init__(self, shares: Sequence[Sequence[WarmUpStep]]) -> None:
        self._shares = shares
        self._may_start = False
        self.processes: list[BaseProcess] = []
        announce_compiling()
        before_compiling(self._on_missing_kernel)

    def _on_missing_kernel(self) -> None:
        if self._may_start or self.are_running():
            raise NotCompiled

    def attempt(self, step: WarmUpStep) -> None:
        """Do the step, or leave it to the processes if it lacks a kernel.

        They could not hand a kernel over through a folder that cannot be written, so in that case it is compiled here.
        """
        self._may_start = not self.processes and os.access(kernel_folder(), os.W_OK)
        try:
            with contextlib.suppress(NotCompiled):
                step()
                return
        finally:
            self._may_start = False
        if not self.processes:
            self.processes = [_start(share) for share in self._shares]

    def are_running(self) -> bool:
        """Return whether one of them is still at work. Unlike `is_alive`, this works in a forked worker too."""
        sentinels = [process.sentinel for process in self.processes]
        return bool(sentinels) and len(multiprocessing.connection.wait(sentinels, timeout=0)) < len(sentinels)
