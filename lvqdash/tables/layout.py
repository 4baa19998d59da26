"""Finding the table among a file's rows: its title, its header and its columns."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.sheet import Row, count_filled
from lvqdash.tables.spelling import MISSING, is_number, name_of, number_in, tidy


class Layout(NamedTuple):
    """The place of the table among a file's rows."""

    first: int
    """The index of the first row of data."""
    header: list[str]
    """The names of the columns. The list is empty if the file has no header."""
    width: int
    """The number of columns."""
    notes: list[str]


def reach(cells: Sequence[str]) -> int:
    """Return the number of cells up to the last one that holds anything."""
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def _numeric_columns(rows: Sequence[list[str]]) -> list[int]:
    """Return the indices of the columns that hold more numbers than words."""
    numbers, words = Counter[int](), Counter[int]()
    for cells in rows:
        for index, cell in enumerate(cells):
            if cell.lower() not in MISSING:
                (numbers if is_number(cell) else words)[index] += 1
    return sorted(index for index in numbers if numbers[index] > words[index])


def _values(cells: list[str], columns: Sequence[int]) -> list[str]:
    """Return a row's cells in these columns, without the missing ones."""
    return [cells[index] for index in columns if index < len(cells) and cells[index].lower() not in MISSING]


def _is_data(cells: list[str], numeric: Sequence[int]) -> bool:
    """Return whether most of the values that a row has in the `numeric` columns are numbers."""
    values = _values(cells, numeric)
    return 2 * sum(map(is_number, values)) > len(values)


def _is_header_of_numbers(cells: list[str], below: Sequence[list[str]]) -> bool:
    """Return whether a row of rising numbers names the columns.

    It does if it counts 0, 1, 2 … or 1, 2, 3 …. Years or wavelengths do too, if they stand beside a word that heads a
    column of few different values and is not one of them.
    """
    values = (number_in(cell, ".") for cell in cells)
    numbers = [value for value in values if not math.isnan(value)]
    if len(numbers) < 2 or any(later <= earlier for earlier, later in pairwise(numbers)):
        return False
    if len(numbers) > 2 and numbers[0] in (0, 1) and all(b - a == 1 for a, b in pairwise(numbers)):
        return True
    columns = {
        index: [row[index] for row in below if index < len(row)]
        for index, cell in enumerate(cells)
        if cell.lower() not in MISSING and not is_number(cell)
    }
    return any(cells[index] not in others and 2 * len(set(others)) <= len(others) for index, others in columns.items())


def _notes(skipped: Sequence[int], has_header: bool) -> list[str]:
    notes = []
    if skipped:
        which = f"Row {skipped[0]} is" if len(skipped) == 1 else f"{len(skipped)} rows from row {skipped[0]} on are"
        notes.append(f"{which} left out, as a title or as units.")
    if not has_header:
        notes.append("There is no header, so the columns are numbered.")
    return notes


def layout_of(sample: Sequence[Row], is_text: bool) -> Layout:
    """Return the layout that a file's first rows show. In a text file, empty cells count towards the width too."""
    lines, rows = [line for line, _ in sample], [list(map(tidy, cells)) for _, cells in sample]
    if not rows:
        raise ScenarioError("the file is empty")

    # The later half of the sample shows what a row of data looks like.
    body = rows[len(rows) // 2 :]
    numeric = _numeric_columns(body[:20])
    usual = median_high(map(count_filled, body))
    if usual < 2:
        raise ScenarioError(f"row {lines[-1]} has one cell; separate the columns by commas, semicolons, tabs or spaces")
    wide = [index for index, cells in enumerate(rows) if count_filled(cells) >= max(usual / 2, 2)]
    first = next((index for index in wide if _is_data(rows[index], numeric)), None)
    if first is None:
        raise ScenarioError("the table has no column of numbers" if len(rows) > 1 else "the table has only one row")

    # The header is one of the wide rows above the data, and `at` is its index.
    if first == wide[0] and _is_header_of_numbers(rows[first], rows[first + 1 :]):
        first += 1
    width = Counter(map(len, body)).most_common(1)[0][0] if is_text else max(map(len, rows[first:] or body))

    def likeness_to_header(index: int) -> tuple[bool, int]:
        """Return a rank that is highest for the header, which fits the table's width and fills the most cells.

        A title has fewer cells than the header, or more than the table. A row of units has no more than the header.
        """
        return reach(rows[index]) <= width, len(_values(rows[index], range(width)))

    at = max((index for index in wide if index < first), key=likeness_to_header, default=None)
    header = [] if at is None else [name_of(rows[at][0]), *rows[at][1:]]
    while at is not None and first - 1 > at and all(map(is_number, _values(rows[first - 1], numeric))):
        first -= 1  # a row of data with many gaps
    has_row_names = len({cells[0] for cells in rows[first:]}) == len(rows) - first
    if is_text and header and len(header) == width - 1 and reach(body[-1]) == width and has_row_names:
        header = ["", *header]  # R writes no name above the names of the rows
    notes = _notes([line for index, line in enumerate(lines[:first]) if index != at], has_header=at is not None)
    return Layout(first, header, len(header) if is_text and header else max(width, len(header)), notes)
