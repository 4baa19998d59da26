"""Measuring against the yardstick Y."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.baseline import yardstick


class Figure(NamedTuple):
    what: str
    measured: float
    unit: str
    target: float | None = None
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.target is None or (self.measured >= self.target if self.at_least else self.measured <= self.target)

    def _spelt(self, value: float) -> str:
        return (
            f"Y/{1 / value:.3g}"
            if self.unit == "Y" and value < 0.21
            else f"{float(f'{value:.3g}'):g} {self.unit}".strip()
        )

    def row(self, yardstick_seconds: float) -> str:
        """With the time that a figure in Y stands for."""
        target = "" if self.target is None else f"{'≥' if self.at_least else '≤'} {self._spelt(self.target)}"
        milliseconds = float(f"{1000 * self.measured * yardstick_seconds:.2g}")
        duration = f" ({milliseconds:,g} ms)" if self.unit == "Y" else ""
        return f"| {self.what} | {self._spelt(self.measured)}{duration}{'' if self.met else ' **missed**'} | {target} |"


def seconds(task: Callable[[], object]) -> float:
    began = time.perf_counter()
    task()
    return time.perf_counter() - began


def ratio(task: Callable[[], object], other: Callable[[], object], rounds: int = 7) -> float:
    """The median over rounds that take turns, so that a change in the machine's speed hits both alike."""
    task()
    count = min(int(seconds(other) / seconds(task)), 20) or 1
    return statistics.median(
        statistics.median(seconds(task) for _ in range(count)) / seconds(other) for _ in range(rounds)
    )


def peak_memory(task: Callable[[], object]) -> int:
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def in_yardsticks(what: str, task: Callable[[], object], target: float | None = None) -> Figure:
    task()
    if (once := seconds(task)) < 0.5:
        return Figure(what, ratio(task, yardstick), "Y", target)
    before = yardstick_seconds()
    return Figure(what, (once + seconds(task)) / (before + yardstick_seconds()), "Y", target)


def yardstick_seconds() -> float:
    return statistics.median(seconds(yardstick) for _ in range(7))
