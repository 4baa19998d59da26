"""Finding the table among a file's rows: its title, its header and its columns."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.sheet import Row
from lvqdash.tables.spelling import MISSING, is_number, name_of, number_in, tidy


class Layout(NamedTuple):
    first: int
    """The index of the first row of data."""
    header: list[str]
    """Empty if there is none."""
    width: int
    notes: list[str]


def reach(cells: Sequence[str]) -> int:
    """Up to the last cell that holds anything."""
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _numeric_columns(rows: Sequence[list[str]]) -> list[int]:
    numbers, words = Counter[int](), Counter[int]()
    for cells in rows:
        for index, cell in enumerate(cells):
            if cell.lower() not in MISSING:
                (numbers if is_number(cell) else words)[index] += 1
    return sorted(index for index in numbers if numbers[index] > words[index])


def _spelt(cells: list[str], columns: Sequence[int]) -> list[str]:
    return [cells[index] for index in columns if index < len(cells) and cells[index].lower() not in MISSING]


def _is_data(cells: list[str], numeric: Sequence[int], usual: float) -> bool:
    own = _spelt(cells, numeric)
    return 2 * sum(map(is_number, own)) > len(own) and _filled(cells) >= max(usual / 2, 2)


def _is_header_of_numbers(cells: list[str], below: Sequence[list[str]]) -> bool:
    """Columns may be named 0, 1, 2 …, or by years or wavelengths beside a word that no row has."""
    numbers = [value for cell in cells if not math.isnan(value := number_in(cell, "."))]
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


def _rows_words(lines: Sequence[int]) -> str:
    return f"Row {lines[0]} is" if len(lines) == 1 else f"{len(lines)} rows from row {lines[0]} on are"


def layout_of(sample: Sequence[Row], is_text: bool) -> Layout:
    """From the first rows. The cells of a text file count even where they are empty."""
    lines, rows = [line for line, _ in sample], [list(map(tidy, cells)) for _, cells in sample]
    if not rows:
        raise ScenarioError("the file is empty")
    body = rows[len(rows) // 2 :]
    numeric, usual = _numeric_columns(body[:20]), sorted(map(_filled, body))[len(body) // 2]
    if usual < 2:
        raise ScenarioError(f"row {lines[-1]} has one cell; separate the columns by commas, semicolons, tabs or spaces")
    first = next((index for index, cells in enumerate(rows) if _is_data(cells, numeric, usual)), None)
    if first is None:
        raise ScenarioError("the table has no column of numbers" if len(rows) > 1 else "the table has only one row")
    wide = [index for index in range(first) if _filled(rows[index]) >= max(usual / 2, 2)]
    if not wide and _is_header_of_numbers(rows[first], rows[first + 1 :]):
        wide, first = [first], first + 1
    width = Counter(map(len, body)).most_common(1)[0][0] if is_text else max(map(len, rows[first:] or body))
    # A title has fewer cells than the header, or more than the table; units below the names have no more than they.
    at = max(
        wide, key=lambda index: (reach(rows[index]) <= width, len(_spelt(rows[index], range(width)))), default=None
    )
    header = [] if at is None else [name_of(rows[at][0]), *rows[at][1:]]
    while at is not None and first - 1 > at and all(map(is_number, _spelt(rows[first - 1], numeric))):
        first -= 1  # a row of data with many gaps
    has_row_names = len({cells[0] for cells in rows[first:]}) == len(rows) - first
    if is_text and header and len(header) == width - 1 and reach(body[-1]) == width and has_row_names:
        header = ["", *header]  # as R writes them
    skipped = [line for index, line in enumerate(lines[:first]) if index != at]
    notes = [f"{_rows_words(skipped)} left out, as a title or as units."] if skipped else []
    notes += ["There is no header, so the columns are numbered."] * (at is None)
    return Layout(first, header, len(header) if is_text and header else max(width, len(header)), notes)
