"""Independent pieces of work, done in turn or by an executor."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_AHEAD = 256
"""The most batches that an executor holds at a time."""


def _each(function: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
    return list(map(function, items))


@dataclass(frozen=True)
class Workers:
    """The means by which the library does long work."""

    executor: Executor | None = None
    """The executor that shares the work out, or None to do it in this thread."""
    report: Callable[[float], object] = float
    """A function that is told the share that is done."""

    def _batches(self, function: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[list[Outcome]]:
        if self.executor is None:
            yield from ([function(item)] for item in items)
            return
        size = min(len(items) // 64 + 1, 20)
        waiting: deque[Future[list[Outcome]]] = deque()
        try:
            for first in range(0, len(items), size):
                waiting.append(self.executor.submit(_each, function, items[first : first + size]))
                if len(waiting) >= _AHEAD:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            for future in waiting:
                future.cancel()

    def map(self, function: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
        """Yield the function's outcome for each item, in the order of the items, whoever computes them."""
        done = 0
        for batch in self._batches(function, items):
            yield from batch
            done += len(batch)
            self.report(done / len(items))


ALONE = Workers()
