"""From the text of cells to columns of numbers and words."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.tables.files import TrueNumber
from lvqdash.tables.spelling import label_of, number_in, tidy
from lvqdash.tables.table import MOST_LABELS, Column

_TRUTH = {"true": 1.0, "false": 0.0}


def _read_cell(cell: str, mark: str) -> tuple[float, str | None]:
    word = tidy(cell)
    return _TRUTH.get(word.lower(), number_in(word, mark)), word or None


class Columns:
    """Gathers rows in chunks, so that only so many cells are ever held as text."""

    def __init__(self, width: int, mark: str) -> None:
        self._mark, self._read = mark, lru_cache(10_000)(partial(_read_cell, mark=mark))
        self._chunks: list[list[tuple[Floats, Any]]] = [[] for _ in range(width)]

    def _converted(self, cells: Sequence[str]) -> tuple[Floats, Any]:
        joined, odd = "\0".join(cells), list[int]()
        plain, other = joined.replace(self._mark, ".").split("\0"), ".,".replace(self._mark, "")
        # Python reads 1_000 as a number, and 1.000 as 1 whatever the mark.
        if other in joined or "_" in joined:
            odd = [
                index
                for index, cell in enumerate(cells)
                if (other in cell or "_" in cell) and not isinstance(cell, TrueNumber)
            ]
        try:
            numbers = np.array(plain, dtype=float)
        except ValueError:
            numbers = np.array(list(map(_plain_number, plain)))
            odd += np.flatnonzero(np.isnan(numbers)).tolist()
        odd += [index for index in _codes(plain) if not isinstance(cells[index], TrueNumber)]
        if not odd:
            return numbers, None
        words = np.full(len(cells), None)
        for index in odd:
            numbers[index], words[index] = self._read(cells[index])
        return numbers, words

    def add(self, rows: Sequence[Sequence[str]]) -> None:
        for chunks, cells in zip(self._chunks, zip(*rows, strict=True), strict=True):
            chunks.append(self._converted(cells))

    def named(self, names: Iterable[str]) -> Iterator[Column]:
        for name, chunks in zip(names, self._chunks, strict=True):
            words = None
            if any(own is not None for _, own in chunks):
                words = np.concatenate([np.full(len(part), None) if own is None else own for part, own in chunks])
            yield Column(name, np.concatenate([part for part, _ in chunks]), words)
            chunks.clear()


def _plain_number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _codes(cells: Sequence[str]) -> list[int]:
    """Where cells that may be labels would lose their spelling as numbers, as 1.10 would."""
    if len(set(cells[: 3 * MOST_LABELS])) > MOST_LABELS:
        return []
    lost = {cell for cell in set(cells) if str(label_of(cell.strip())) != f"{_plain_number(cell):.15g}"}
    return [index for index, cell in enumerate(cells) if cell in lost] if lost else []


def column_names(header: Sequence[str], width: int) -> list[str]:
    """Each once."""
    names, repeats = dict[str, None](), dict[str, int]()
    for index, given in enumerate([*header, *[""] * width][:width], 1):
        name = first = given or f"column {index}"
        while name in names:
            repeats[first] = repeats.get(first, 1) + 1
            name = f"{first[:190]} ({repeats[first]})"
        names[name] = None
    return list(names)
