"""From the text of cells to columns of numbers and words."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.tables.sheet import TrueNumber
from lvqdash.tables.spelling import label_of, mark_shown, number_in, other_mark, tidy
from lvqdash.tables.table import MOST_LABELS, Column, DecimalMark

_TRUTH = {"true": 1.0, "false": 0.0}


def _read_cell(cell: str, mark: str) -> tuple[float, str | None]:
    word = tidy(cell)
    return _TRUTH.get(word.lower(), number_in(word, mark)), word or None


class _Chunk(NamedTuple):
    """Some rows of one column. The fields are those of `Column`."""

    numbers: Floats
    words: Any
    otherwise: Floats


class Columns:
    """Gathers rows in chunks, so that only so many cells are ever held as text."""

    def __init__(self, width: int, decimal: DecimalMark) -> None:
        self._mark, self._read = decimal.mark, lru_cache(10_000)(partial(_read_cell, mark=decimal.mark))
        self._chunks: list[list[_Chunk]] = [[] for _ in range(width)]
        self.decimal = decimal
        """A mark that was a guess gives way to the first one that a cell shows."""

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

    def _otherwise(self, cells: Sequence[str], numbers: Floats) -> Floats:
        """Return the numbers as the other decimal mark would read them, unless the first one is known to be right."""
        if self.decimal.shown_by and self.decimal.mark == self._mark:
            return numbers
        if "." not in (joined := "".join(cells)) and "," not in joined:
            return numbers
        otherwise = numbers.copy()
        for index, cell in enumerate(cells):
            if ("." in cell or "," in cell) and not isinstance(cell, TrueNumber):
                otherwise[index] = number_in(word := tidy(cell), other_mark(self._mark))
                if not self.decimal.shown_by and (mark := mark_shown(word)):
                    self.decimal = DecimalMark(mark, word)
        return numbers if np.array_equal(otherwise, numbers, equal_nan=True) else otherwise

    def add(self, rows: Sequence[Sequence[str]]) -> None:
        for chunks, cells in zip(self._chunks, zip(*rows, strict=True), strict=True):
            numbers, words = self._converted(cells)
            chunks.append(_Chunk(numbers, words, self._otherwise(cells, numbers)))

    def _joined(self, name: str, is_named: bool, chunks: Sequence[_Chunk]) -> Column:
        numbers, words, otherwise = np.concatenate([chunk.numbers for chunk in chunks]), None, None
        if any(chunk.words is not None for chunk in chunks):
            parts = [np.full(len(chunk.numbers), None) if chunk.words is None else chunk.words for chunk in chunks]
            words = np.concatenate(parts)
        if any(chunk.otherwise is not chunk.numbers for chunk in chunks):
            otherwise = np.concatenate([chunk.otherwise for chunk in chunks])
            if self.decimal.mark != self._mark:
                numbers = otherwise
        return Column(name, numbers, words, None if self.decimal.shown_by else otherwise, is_named)

    def named(self, header: Sequence[str]) -> Iterator[Column]:
        """Yield the columns. One that the header does not name is called by its number."""
        for index, name in enumerate(column_names(header, len(self._chunks))):
            yield self._joined(name, index < len(header) and header[index] != "", self._chunks[index])
            self._chunks[index].clear()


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
