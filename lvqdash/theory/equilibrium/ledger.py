"""Counting the work on an ensemble, and pausing it in the midst of plain Python.

Code wraps each costly step in `Ledger.once`. When the allowance is spent, the next step raises `Pause`; run again with
the same notes, the code gets the steps that were done at once. Unlike in a job's journal, steps are matched by their
inputs and not by their order, since a state computes its properties only when they are first read.
"""

import hashlib
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import mul
from typing import Any

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.theory.equilibrium.free_energy import System

Notes = list[dict[str, Floats]]
"""The numbers of the steps that are done, by depth: a step that ends replaces the steps inside it."""
_STEP_WORK = 12.0


class Pause(Exception):
    """The allowance is spent."""


def _key(name: str, inputs: tuple[Any, ...]) -> str:
    numbers = b"".join(np.asarray(each, dtype=float).tobytes() for each in inputs)
    return name + hashlib.blake2b(numbers, digest_size=8).hexdigest()


class Ledger:
    """Work is in the units of `evaluation_cost`."""

    def __init__(self, system: System) -> None:
        self._counts, self._prices, self._outside_kernels = system.evaluations, system.prices.tolist(), 0.0
        self._notes: Notes | None = None
        self._allowance, self._depth, self._has_moved = math.inf, 0, False

    @property
    def work(self) -> float:
        """Since the last `allow`."""
        return self._outside_kernels + sum(map(mul, self._counts.tolist(), self._prices))

    @property
    def left(self) -> float:
        return self._allowance - self.work

    def spend(self, work: float) -> None:
        """Count work that the kernels do not."""
        self._outside_kernels += work

    @contextmanager
    def allow(self, allowance: float, notes: Notes) -> Iterator[None]:
        """Within this, steps are written to the notes and may pause. At least one is done, so that the work ends."""
        self._counts.fill(0)
        self._outside_kernels, self._has_moved, self._allowance, self._notes = 0.0, False, allowance, notes
        try:
            yield
        finally:
            self._allowance, self._notes = math.inf, None

    def _page(self, notes: Notes) -> dict[str, Floats]:
        """The notes at the present depth."""
        self.spend(_STEP_WORK)
        if len(notes) == self._depth:
            notes.append({})
        return notes[self._depth]

    def _pause_if_spent(self) -> None:
        if self._has_moved and self.left <= 0:
            raise Pause

    def once(self, name: str, inputs: tuple[Any, ...], step: Callable[[], Any]) -> Floats:
        """The numbers of a step, as one flat array that must not be changed. They may depend on `inputs` alone."""
        if self._notes is None:
            return np.asarray(step(), dtype=float).ravel()
        page, key = self._page(self._notes), _key(name, inputs)
        if key not in page:
            self._pause_if_spent()
            self._depth += 1
            try:
                page[key] = np.asarray(step(), dtype=float).ravel()
            finally:
                self._depth -= 1
            del self._notes[self._depth + 1 :]
            self._has_moved = True
        return page[key]

    def resumed(self, start: Floats, go_on: Callable[[Floats], bool]) -> Floats:
        """For a kernel that pauses by itself, within `once`: `go_on` changes the numbers, and says when it is done."""
        page = {} if self._notes is None else self._page(self._notes)
        numbers = page.setdefault(_key("", (start,)), start.copy())
        if numbers.shape != start.shape:
            raise ValueError("not the notes of this step")
        while not go_on(numbers):
            self._has_moved = True
            self._pause_if_spent()
        return numbers
