"""Deciding whether 1.234 is a little more than one, or more than a thousand.

The other numbers of a file usually show its decimal mark. Where none does, each column keeps both readings, and the key
`dataset.decimal` chooses between them.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.tables.sheet import Row, TrueNumber
from lvqdash.tables.spelling import MARKS, is_ambiguous, mark_shown, tidy
from lvqdash.tables.table import Column, DecimalMark, Table


def likely_mark(sample: Sequence[Row], delimiter: str) -> DecimalMark:
    """Return the mark that most numbers of the first rows show, or else the one that goes with the delimiter."""
    typed = (cell for _, row in sample for cell in row if not isinstance(cell, TrueNumber))
    cells = list(islice((tidy(cell) for cell in typed if "," in cell or "." in cell), 5000))
    marks = list(map(mark_shown, cells))
    if any(marks):
        mark = max(MARKS, key=marks.count)
        return DecimalMark(mark, cells[marks.index(mark)])
    has_points = any("." in cell and is_ambiguous(cell) for cell in cells)
    if delimiter == ";":
        return DecimalMark("." if has_points else ",")
    return DecimalMark(".", is_usual=True)


def _place(column: Column, row: int, line: int) -> str:
    return f"{quoted(column.cell(row))} in row {line}, column {quoted(column.name)}"


def _read_as(column: Column, row: int, line: int) -> str:
    return f"{_place(column, row, line)}, is read as {column.numbers[row]:g}, and so are all numbers like it."


def about_thousands(columns: Sequence[Column], lines: Sequence[int]) -> list[str]:
    """Return a note on the first cell such as 1,234 that was read as a whole number."""
    for column in columns:
        if column.words is None:
            continue
        for row in np.flatnonzero(np.abs(column.numbers) >= 1000).tolist():
            if is_ambiguous(column.cell(row)):
                return [_read_as(column, row, lines[row])]
    return []


def numbers_under(table: Table, column: Column, mark: str | None) -> Floats:
    """Return the column's numbers with this decimal mark, where None is the mark with which the file was read."""
    if mark in (None, table.decimal.mark) or column.otherwise is None:
        return column.numbers
    return column.otherwise


def check_mark(table: Table, features: Sequence[Column], mark: str | None) -> list[str]:
    """Return a note on a mark that is a guess. Refuse a guess that may well be wrong, and a `mark` that is wrong.

    If the guess concerns all numbers of a column, a wrong one only changes that column's unit and does no harm. But
    1.441 beside 726 is likely to be 1441.
    """
    read_with = table.decimal
    if mark and mark != read_with.mark and read_with.shown_by:
        problem = f"the file has a decimal {MARKS[read_with.mark]}, as {quoted(read_with.shown_by)} shows"
        raise ScenarioError(problem, "decimal")
    if mark:
        return []
    notes = []
    for column in features:
        if column.otherwise is None:
            continue
        doubtful = np.abs(column.numbers - column.otherwise) > 0
        if not doubtful.any():
            continue
        row = int(doubtful.argmax())
        value, other = column.numbers[row], column.otherwise[row]
        if abs(value) < abs(other) and np.isfinite(column.numbers[~doubtful]).any():
            doubt = f"{_place(column, row, table.lines[row])}, may be {value:g} or {other:g}"
            raise ScenarioError(
                f'{doubt}, and no other number settles it; choose the decimal mark, "." or ","', "decimal"
            )
        if not read_with.is_usual or abs(value) > abs(other):
            notes.append(_read_as(column, row, table.lines[row]))
    return notes[:1]
