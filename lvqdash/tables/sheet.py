"""The rows of a file as text, which is what the reader of each kind of file returns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lvqdash.tables.table import SizeLimits

AROUND = 100
"""The number of rows and columns that may stand above and beside a table, for titles and remarks."""
SAVE_AS = "save it as CSV in UTF-8, or as xlsx"
Row = tuple[int, list[str]]
"""The number by which the user knows a row, and its cells."""


class TrueNumber(str):
    """A number that the file stores as one. Its point is a decimal point, however the text beside it is spelt."""


class Sheet(NamedTuple):
    """A file cut into rows of cells, before the table has been found among them."""

    rows: Iterator[Row]
    """The rows that are not empty. They are read as they are asked for, and only once."""
    delimiter: str = ""
    """The character between the cells of a text file. It is empty for a workbook or an ARFF file."""
    notes: tuple[str, ...] = ()


def count_filled(cells: Sequence[str]) -> int:
    """Return the number of cells that are not empty."""
    return len(cells) - cells.count("")


def filled_rows(rows: Iterator[list[str]], limits: SizeLimits, first: int = 1) -> Iterator[Row]:
    """Number the rows from `first`, drop the empty ones, and refuse a file that goes past the limits."""
    for number, cells in enumerate(rows, first):
        if len(cells) > limits.columns + AROUND:
            if any(cells[limits.columns + AROUND :]):
                limits.check(0, len(cells))
            del cells[limits.columns + AROUND :]
        if number > 3 * limits.rows + AROUND:
            raise limits.exceeded(f"the file has more than {limits.rows:,} rows, with the empty ones")
        if "".join(cells).strip():
            yield number, cells
