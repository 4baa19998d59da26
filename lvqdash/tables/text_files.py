"""The rows of a text file whose cells are separated by a delimiter or by blanks."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.sheet import AROUND, SAVE_AS, Row, Sheet, count_filled, filled_rows
from lvqdash.tables.spelling import is_number
from lvqdash.tables.table import SizeLimits

BLANKS = " "
"""The delimiter that stands for any run of spaces and tabs."""
_DELIMITERS = "\t;|,"
"""The delimiters to try. Of two that suit a file equally, the earlier wins, since commas also stand inside cells."""
_CLEARLY_BETTER = 0.4
"""Blanks stand inside cells and beside other delimiters, so they must suit a file better by this much."""
_SAMPLE = 130_000
"""The number of characters from which the delimiter is guessed. It is less than `csv` allows in one cell."""


def _lines(text: str, delimiter: str) -> Iterator[str]:
    """Yield the lines without the padding that `csv` would take for a part of a cell, or for a cell."""
    padding = re.compile(rf'(?<=") +(?=[{delimiter}\n])')
    for found in re.finditer(r".*\n|.+", text):
        line = found[0]
        if delimiter == BLANKS:
            yield line.replace("\t", " ").strip().removeprefix("# ")
        else:
            yield padding.sub("", line) if '" ' in line else line


def _split(text: str, delimiter: str, strict: bool = True) -> Iterator[list[str]]:
    """Yield the cells of each row.

    A stray quotation mark is refused if `strict`, and otherwise swallows the rows up to the next one.
    """
    count = 0
    try:
        for cells in csv.reader(_lines(text, delimiter), delimiter=delimiter, skipinitialspace=True, strict=strict):
            count += 1
            yield cells
    except csv.Error:
        raise ScenarioError(
            f'row {count + 1} has a quotation mark (") that is not closed at the end of its cell'
        ) from None


def _suitability(sample: str, delimiter: str) -> float:
    """Return a score from 0 to 2 for how well a delimiter suits the beginning of a file.

    It is the share of the rows that are cut into the usual number of cells, plus the share of the cells that are
    numbers.
    """
    rows = [cells for cells in islice(_split(sample, delimiter, strict=False), 2 * AROUND) if "".join(cells).strip()]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0.0
    cells = [cell.strip() for row in rows[-20:] for cell in row[:50] if cell.strip()]
    numbers = [cell for cell in cells if is_number(cell) and not cell.endswith(",")]
    return max(widths.values()) / len(rows) + len(numbers) / max(len(cells), 1)


def _delimiter(sample: str) -> str:
    best = max(_DELIMITERS, key=partial(_suitability, sample))
    return BLANKS if _suitability(sample, BLANKS) > _suitability(sample, best) + _CLEARLY_BETTER else best


def _without_doubled_tabs(rows: Iterator[Row]) -> Iterator[Row]:
    """Drop the empty cells of each row that has a value for every column, since those are only tabs that align text."""
    first = list(islice(rows, AROUND))
    width = max((count_filled(cells) for _, cells in first), default=0)
    has_plain_rows = any(len(cells) == width and all(cells) for _, cells in first)
    for line, cells in chain(first, rows):
        if has_plain_rows and count_filled(cells) == width:
            cells = [cell for cell in cells if cell]
        yield line, cells


def sheet_of_text(text: str, limits: SizeLimits) -> Sheet:
    """Return the rows of a text file, cut at the delimiter that suits it best."""
    if re.match(r'\s*(<(\?xml|!doctype|html|table|svg)|\{\s*"|\[\s*[\[{])', text[:1000], re.IGNORECASE):
        raise ScenarioError(f"this is markup or JSON, and not a table; {SAVE_AS}")
    delimiter = _delimiter(text[:_SAMPLE])
    rows = filled_rows(_split(text, delimiter), limits)
    return Sheet(_without_doubled_tabs(rows) if delimiter == "\t" else rows, delimiter)
