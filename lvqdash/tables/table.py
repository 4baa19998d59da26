"""A table as it was read, before anything in it is chosen."""

import hashlib
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.schema.errors import ScenarioError, quoted, suggestion
from lvqdash.tables.spelling import MISSING, NO_LABEL, label_of, name_of
from lvqdash.tables.titles import Naming

MOST_LABELS = 100
"""A column with more different values than this cannot hold the labels."""
MOST_CLASSES = 32
PREVIEWED = 6
"""The number of rows that a page shows of a table."""
_MOST_REMEMBERED = 6
Derived = TypeVar("Derived")


class SizeLimits(NamedTuple):
    """The largest file and the largest table that are accepted."""

    size: int
    """The size of the file in bytes."""
    rows: int
    columns: int
    beyond: str = ""
    """The words that end each refusal. They may say where a larger table is accepted."""

    @property
    def cells(self) -> int:
        """Return the most cells that a table may have, which is as many as the largest text file can hold.

        Without this limit, a file that leaves its empty cells out could have far more.
        """
        return self.size // 2

    @property
    def unpacked(self) -> int:
        """Return the most bytes to which a workbook may unpack. Its cells take about five times their room in text."""
        return 5 * self.size

    def exceeded(self, what: str) -> ScenarioError:
        """Return the error to raise, given the words that say `what` is too large."""
        return ScenarioError(f"{what}{self.beyond}")

    def check_size(self, size: int) -> None:
        """Refuse a file of `size` bytes if it is too large."""
        if size > self.size:
            raise self.exceeded(f"the file is larger than {self.size // 10**6} MB")

    def check(self, rows: int, columns: int) -> None:
        """Refuse a table that has too many rows, columns or cells."""
        for name, count in {"rows": rows, "columns": columns, "cells": rows * columns}.items():
            if count > getattr(self, name):
                raise self.exceeded(f"the table has more than {getattr(self, name):,} {name}")


ON_A_PAGE = SizeLimits(20_000_000, 50_000, 1_000, ", which is the limit of a page; `lvqdash run --data` takes more")
IN_THE_LIBRARY = SizeLimits(500_000_000, 2_000_000, 20_000, ", which is the limit")


class DecimalMark(NamedTuple):
    """The decimal mark with which a file was read."""

    mark: str = "."
    shown_by: str = ""
    """A cell that shows this mark beyond doubt. Without one, the mark is a guess."""
    is_usual: bool = False
    """The guess is a point, and nothing in the file speaks for a comma."""


def sorted_labels(labels: Iterable[int | str]) -> list[int | str]:
    """Return the different labels: first the whole numbers in rising order, then the words in sorted order."""
    return sorted(set(labels), key=lambda name: (isinstance(name, str), name))


class Labels(NamedTuple):
    """The cells of a column, read as labels."""

    names: list[int | str]
    """The different labels. Those that are read from cells are in the order of `sorted_labels`."""
    of_rows: Ints
    """This holds each row's index in `names`, or −1 for a row without a label."""

    @property
    def counts(self) -> Ints:
        """Return the number of rows that have each of the `names`."""
        return np.bincount(self.of_rows + 1, minlength=len(self.names) + 1)[1:]


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table. Each of its arrays has an entry for each row."""

    name: str
    numbers: Floats
    """The number in each cell, or NaN where a cell holds none."""
    words: NDArray[np.object_] | None = None
    """The text of each cell that is more than a plain number, and None for the others.

    The field itself is None if all cells are plain.
    """
    otherwise: Floats | None = None
    """The numbers under the other decimal mark, where that differs and the file does not show which mark it has."""
    is_named: bool = True
    """This is false if the header has no name for the column, so that its `name` was made from its number."""
    given_labels: Labels | None = None
    """The labels of made points. They have an order of their own, and some may have no row."""

    @cached_property
    def is_text(self) -> Flags:
        """Return for each cell whether it holds something that is neither a finite number nor a sign for a gap."""
        found = np.isinf(self.numbers)
        if self.words is not None:
            at = np.flatnonzero(np.isnan(self.numbers))
            found[at] = [word is not None and word.lower() not in MISSING for word in self.words[at]]
        return found

    @property
    def nbytes(self) -> int:
        """Return roughly the memory that its cells take, with their words."""
        arrays = sum(array.nbytes for array in (self.numbers, self.words, self.otherwise) if array is not None)
        return arrays if self.words is None else arrays + sum(map(sys.getsizeof, set(self.words.tolist())))

    def cell(self, row: int, digits: int = 15) -> str:
        """Return a cell as text. A plain number that is not whole gets so many significant `digits`."""
        if self.words is not None and (word := self.words[row]) is not None:
            return word
        number = self.numbers[row]
        return "" if np.isnan(number) else f"{number:.{15 if number.is_integer() else digits}g}"

    def _distinct_cells(self) -> tuple[list[str], Ints] | None:
        """Return the different cells and each row's index among them, or None if they are too many to be labels."""
        # The first rows already rule out most columns.
        if len(np.unique(self.numbers[: 20 * MOST_LABELS])) > MOST_LABELS + 1:
            return None
        values, first, rows = np.unique(self.numbers, return_index=True, return_inverse=True)
        if len(values) > MOST_LABELS + 1:
            return None
        if self.words is None:
            return [self.cell(row) for row in first.tolist()], rows
        codes = dict[str, int]()
        for row in range(len(rows)):
            rows[row] = codes.setdefault(self.cell(row), len(codes))
            if len(codes) > 2 * MOST_LABELS:
                return None
        return list(codes), rows

    @cached_property
    def labels(self) -> Labels | None:
        """Return the cells as labels, or None if there are more than `MOST_LABELS` different ones."""
        if self.given_labels:
            return self.given_labels
        if (distinct := self._distinct_cells()) is None:
            return None
        cells, rows = distinct
        absent = NO_LABEL if self.is_text.any() else MISSING
        spelt = [None if cell.lower() in absent else label_of(cell) for cell in cells]
        names = sorted_labels(each for each in spelt if each is not None)
        indices = np.array([-1 if each is None else names.index(each) for each in spelt], np.int64)
        return Labels(names, indices[rows]) if len(names) <= MOST_LABELS else None


@dataclass(frozen=True, eq=False)
class Table:
    """The columns that were read from a file or from arrays, with a memory for the fits that are made to them."""

    columns: Sequence[Column]
    lines: Ints
    """The number by which the user knows each row."""
    notes: Sequence[str] = ()
    """Sentences that tell the user how the file was understood, where that is not plain."""
    name: str = ""
    """The name of the file that it was read from."""
    label: str | None = None
    """The name of the column of labels, if the data came with their labels as (X, y) does."""
    image: tuple[int, int] | None = None
    """The height and the width of an image, if the columns other than the labels are its pixels."""
    decimal: DecimalMark = field(default_factory=DecimalMark)
    is_matrix: bool = False
    """A program has chosen the columns as its X, so they are not searched for labels."""
    is_made: bool = False
    """The rows are generated or drawn points, about which nothing has to be guessed."""
    naming: Naming = field(default_factory=Naming)
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def index_of(self, name: str, key: str) -> int:
        """Return the index of the column with this name, whatever the letter case, or with this number from 1.

        The `key` of the scenario that holds the name is for the message, should there be no such column.
        """
        if name in self.names:
            return self.names.index(name)
        folded = [each.casefold() for each in self.names]
        if (wanted := name_of(name).casefold()) in folded:
            return folded.index(wanted)
        if name.isascii() and name.isdecimal() and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        raise ScenarioError(f"the table has no column {quoted(name)}; {suggestion(name, self.names, most=12)}", key)

    def indices_of(self, names: Sequence[str], key: str) -> set[int]:
        """Return the indices of several columns, each found as by `index_of`."""
        places = {name: index for index, name in enumerate(self.names)}
        return {places[name] if name in places else self.index_of(name, key) for name in names}

    @property
    def size(self) -> int:
        """Return the number of cells."""
        return len(self.lines) * len(self.columns)

    @cached_property
    def nbytes(self) -> int:
        """Return roughly the memory that the cells take."""
        return sum(column.nbytes for column in self.columns)

    @property
    def derived_nbytes(self) -> int:
        """Return roughly the memory taken by what `remember` keeps."""
        return sum(derived.nbytes for derived in list(self._derived.values()))

    def forget_derived(self) -> None:
        """Drop all that `remember` keeps."""
        self._derived.clear()

    @cached_property
    def digest(self) -> str:
        """Return a hash of the columns' names and cells."""
        found = hashlib.sha256(repr(self.names).encode())
        for column in self.columns:
            found.update(column.numbers.tobytes() + (b"" if column.words is None else repr([*column.words]).encode()))
            if column.given_labels:
                found.update(repr(column.given_labels.names).encode())
        return found.hexdigest()

    def remember(self, key: Hashable, derive: Callable[[], Derived]) -> Derived:
        """Return what `derive` makes of the table, or what it made before under the same `key`.

        The table keeps the few values that were asked for last. Each value must have an attribute `nbytes`.
        """
        found = self._derived.pop(key, None) or derive()
        self._derived[key] = found
        # A fit is as large as the table.
        for stale in list(self._derived)[: -(_MOST_REMEMBERED if self.size < 1_000_000 else 3)]:
            self._derived.pop(stale, None)
        return found
