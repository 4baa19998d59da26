"""Who does independent pieces of work, and who hears how far they are."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_AHEAD = 256


def _each(function: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
    return list(map(function, items))


@dataclass(frozen=True)
class Workers:
    executor: Executor | None = None
    report: Callable[[float], object] = float
    """Told the share that is done."""

    def _batches(self, function: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[list[Outcome]]:
        if self.executor is None:
            yield from ([function(item)] for item in items)
            return
        size, waiting = min(len(items) // 64 + 1, 20), deque[Future[list[Outcome]]]()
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
        """In the order of the items, whoever computes them, with only so many held at a time."""
        done = 0
        for batch in self._batches(function, items):
            yield from batch
            done += len(batch)
            self.report(done / len(items))


ALONE = Workers()
