"""The rows of a text file whose cells are separated by a delimiter or by blanks."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.sheet import AROUND, SAVE_AS, Row, Sheet, filled_rows
from lvqdash.tables.spelling import is_number
from lvqdash.tables.table import SizeLimits

BLANKS = " "
"""The delimiter that stands for any run of spaces and tabs."""
_DELIMITERS = "\t;|,"
"""Of two that fit, the earlier holds: commas stand in numbers and in words too."""
_CLEARLY_BETTER = 0.4
"""Blanks stand inside cells and beside other delimiters, so they must suit a file better by this much."""
_SAMPLE = 130_000
"""Characters: fewer than `csv` allows in one cell."""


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
    """Unless it is `strict`, a stray quotation mark swallows the rows up to the next."""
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
    """The share of the rows that it cuts into the usual number of cells, plus that of the cells which are numbers."""
    rows = [cells for cells in islice(_split(sample, delimiter, False), 2 * AROUND) if "".join(cells).strip()]
    if not (widths := Counter(len(cells) for cells in rows if len(cells) > 1)):
        return 0.0
    cells = [cell.strip() for row in rows[-20:] for cell in row[:50] if cell.strip()]
    numbers = [cell for cell in cells if is_number(cell) and not cell.endswith(",")]
    return max(widths.values()) / len(rows) + len(numbers) / max(len(cells), 1)


def _delimiter(sample: str) -> str:
    best = max(_DELIMITERS, key=partial(_suitability, sample))
    return BLANKS if _suitability(sample, BLANKS) > _suitability(sample, best) + _CLEARLY_BETTER else best


def _without_doubled_tabs(rows: Iterator[Row]) -> Iterator[Row]:
    """Where a row already has a value for every column, its empty cells are only tabs that align the text."""
    first = list(islice(rows, AROUND))
    width = max((len(cells) - cells.count("") for _, cells in first), default=0)
    has_plain_rows = any(len(cells) == width and all(cells) for _, cells in first)
    for line, cells in chain(first, rows):
        if has_plain_rows and len(cells) - cells.count("") == width:
            cells = [cell for cell in cells if cell]
        yield line, cells


def sheet_of_text(text: str, limits: SizeLimits) -> Sheet:
    if re.match(r'\s*(<(\?xml|!doctype|html|table|svg)|\{\s*"|\[\s*[\[{])', text[:1000], re.IGNORECASE):
        raise ScenarioError(f"this is markup or JSON, and not a table; {SAVE_AS}")
    delimiter = _delimiter(text[:_SAMPLE])
    rows = filled_rows(_split(text, delimiter), limits)
    return Sheet(_without_doubled_tabs(rows) if delimiter == "\t" else rows, delimiter)
