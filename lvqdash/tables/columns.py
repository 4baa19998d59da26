"""Turning the text of cells into columns of numbers and words."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.tables.sheet import TrueNumber
from lvqdash.tables.spelling import label_of, mark_shown, number_in, other_mark, plain_number, tidy
from lvqdash.tables.table import MOST_LABELS, Column, DecimalMark

_TRUTH = {"true": 1.0, "false": 0.0}


def _read_cell(cell: str, mark: str) -> tuple[float, str | None]:
    """Return a cell's number or NaN, and its tidied text or None if it is empty."""
    word = tidy(cell)
    return _TRUTH.get(word.lower(), number_in(word, mark)), word or None


class _Chunk(NamedTuple):
    """Some rows of one column. The fields are those of `Column`."""

    numbers: Floats
    words: Any
    otherwise: Floats


class Columns:
    """This gathers a table's columns from chunks of rows, so that only so many cells are ever held as text.

    Call `add` for each chunk, and then `named` once.
    """

    def __init__(self, width: int, decimal: DecimalMark) -> None:
        self._mark = decimal.mark
        self._read = lru_cache(10_000)(partial(_read_cell, mark=decimal.mark))
        self._chunks: list[list[_Chunk]] = [[] for _ in range(width)]
        self.decimal = decimal
        """The file's decimal mark. If it was a guess, it gives way to the first mark that a cell shows."""

    def _converted(self, cells: Sequence[str]) -> tuple[Floats, Any]:
        """Return `Column.numbers` and `Column.words` for some cells of one column.

        NumPy converts all cells at once. Only the odd ones, which it cannot read or would misread, are read one by one
        and keep their text.
        """
        joined = "\0".join(cells)
        plain = joined.replace(self._mark, ".").split("\0")
        odd = _respelt_labels(plain)
        # Python reads 1_000 as a number, and 1.000 as 1 whatever the mark.
        other = other_mark(self._mark)
        if other in joined or "_" in joined:
            odd += [index for index, cell in enumerate(cells) if other in cell or "_" in cell]
        odd = [index for index in odd if not isinstance(cells[index], TrueNumber)]
        try:
            numbers = np.array(plain, dtype=float)
        except ValueError:
            numbers = np.array(list(map(plain_number, plain)))
            odd += np.flatnonzero(np.isnan(numbers)).tolist()
        if not odd:
            return numbers, None
        words = np.full(len(cells), None)
        for index in odd:
            numbers[index], words[index] = self._read(cells[index])
        return numbers, words

    def _otherwise(self, cells: Sequence[str], numbers: Floats) -> Floats:
        """Return the numbers as the other decimal mark would read them, or `numbers` itself if that is of no interest.

        If a cell shows the file's mark on the way, `decimal` takes note of it.
        """
        if self.decimal.shown_by and self.decimal.mark == self._mark:
            return numbers
        joined = "".join(cells)
        if "." not in joined and "," not in joined:
            return numbers
        otherwise = numbers.copy()
        for index, cell in enumerate(cells):
            if ("." in cell or "," in cell) and not isinstance(cell, TrueNumber):
                word = tidy(cell)
                otherwise[index] = number_in(word, other_mark(self._mark))
                if not self.decimal.shown_by and (mark := mark_shown(word)):
                    self.decimal = DecimalMark(mark, word)
        return numbers if np.array_equal(otherwise, numbers, equal_nan=True) else otherwise

    def add(self, rows: Sequence[Sequence[str]]) -> None:
        """Convert and keep the next rows, each of which has a cell for every column."""
        for chunks, cells in zip(self._chunks, zip(*rows, strict=True), strict=True):
            numbers, words = self._converted(cells)
            chunks.append(_Chunk(numbers, words, self._otherwise(cells, numbers)))

    def _joined(self, name: str, is_named: bool, chunks: Sequence[_Chunk]) -> Column:
        numbers = np.concatenate([chunk.numbers for chunk in chunks])
        words = otherwise = None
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


def _respelt_labels(cells: Sequence[str]) -> list[int]:
    """Return the indices of the cells that may be labels and would lose their spelling as numbers, as 1.10 would."""
    if len(set(cells[: 3 * MOST_LABELS])) > MOST_LABELS:
        return []
    lost = {cell for cell in set(cells) if str(label_of(cell.strip())) != f"{plain_number(cell):.15g}"}
    return [index for index, cell in enumerate(cells) if cell in lost] if lost else []


def column_names(header: Sequence[str], width: int) -> list[str]:
    """Return `width` different names. An empty name becomes "column 3", and the second "x" becomes "x (2)"."""
    names, repeats = dict[str, None](), dict[str, int]()
    for index, given in enumerate([*header, *[""] * width][:width], 1):
        name = first = given or f"column {index}"
        while name in names:
            repeats[first] = repeats.get(first, 1) + 1
            name = f"{first[:190]} ({repeats[first]})"
        names[name] = None
    return list(names)
