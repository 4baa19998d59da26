"""A `Table` from a file, or from whatever else is given as the data."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.schema.decoding import decoded
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.arff import is_arff, sheet_of_arff
from lvqdash.tables.arrays import table_of
from lvqdash.tables.columns import Columns
from lvqdash.tables.decimal_marks import about_thousands, likely_mark
from lvqdash.tables.layout import Layout, layout_of, reach
from lvqdash.tables.sheet import AROUND, SAVE_AS, Row, Sheet, count_filled
from lvqdash.tables.spelling import name_of, tidy
from lvqdash.tables.table import IN_THE_LIBRARY, SizeLimits, Table
from lvqdash.tables.text_files import BLANKS, sheet_of_text
from lvqdash.tables.workbooks import sheet_of_workbook

_CELLS_AT_ONCE = 200_000
TableSource = tuple[Any, Any] | ArrayLike | os.PathLike[str]
"""The user's own data are a pair (X, y), a matrix X without labels, or the path of a file."""


def _sheet_of(content: bytes, limits: SizeLimits) -> Sheet:
    limits.check_size(len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ScenarioError(f"this is an old Excel file, or one with a password; {SAVE_AS}")
    if content.startswith(b"PK\3\4"):
        return sheet_of_workbook(content, limits)
    if (found := decoded(content)) is None:
        raise ScenarioError(f"this is neither text nor a workbook; {SAVE_AS}")
    sheet = sheet_of_arff(found.text, limits) if is_arff(found.text) else sheet_of_text(found.text, limits)
    if found.encoding.startswith("utf"):
        return sheet
    assumed = f"The file is not UTF-8, and is read as {found.encoding}. If letters look wrong, save it as UTF-8."
    return sheet._replace(notes=(assumed,))


def _is_header(cells: Sequence[str], header: list[str]) -> bool:
    if not header or tidy(cells[-1]) != header[-1]:
        return False
    return [name_of(tidy(cells[0])), *map(tidy, cells[1:])] == header


def _body(rows: Iterator[Row], layout: Layout, delimiter: str, notes: list[str]) -> Iterator[Row]:
    """Yield the rows of data, all of one width. Remarks and repeated headers are left out, and named in the `notes`."""
    width, skipped = layout.width, list[int]()
    for line, cells in rows:
        if len(cells) > width and reach(cells) > width:
            inside = "a space" if delimiter == BLANKS else "a comma"
            hint = f"; a cell with {inside} in it needs quotation marks" if delimiter else ""
            raise ScenarioError(f"row {line} has {reach(cells)} cells, and the table {width} columns{hint}")
        is_remark = width > 2 and count_filled(cells) == 1
        if is_remark or _is_header(cells, layout.header):
            skipped.append(line)
        elif len(cells) < width and delimiter == BLANKS:
            hint = "where spaces separate the cells, write NA for a missing value"
            raise ScenarioError(f"row {line} has {len(cells)} cells, and the table {width} columns; {hint}")
        else:
            yield line, cells if len(cells) == width else [*cells, *[""] * width][:width]
    if skipped:
        notes.append(
            f"Rows with one cell, or with the header again, are left out: {len(skipped)}, first row {skipped[0]}."
        )


def read_table(content: bytes, limits: SizeLimits) -> Table:
    """Return the table in a text file, an ARFF file or an xlsx workbook."""
    rows, delimiter, file_notes = _sheet_of(content, limits)
    sample = list(islice(rows, AROUND))
    layout = layout_of(sample, is_text=bool(delimiter))
    limits.check(0, reach(layout.header) or layout.width)
    notes = [*file_notes, *layout.notes]
    lines: list[int] = []
    columns = Columns(layout.width, likely_mark(sample[layout.first :], delimiter))
    body = _body(chain(sample[layout.first :], rows), layout, delimiter, notes)
    while chunk := list(islice(body, max(_CELLS_AT_ONCE // layout.width, 100))):
        lines += [line for line, _ in chunk]
        limits.check(len(lines), min(layout.width, limits.columns))
        columns.add([cells for _, cells in chunk])
    if not lines:
        raise ScenarioError("the table has a header and no rows")
    kept = [
        column
        for column in columns.named(layout.header)
        if column.is_named or column.is_text.any() or not np.isnan(column.numbers).all()
    ]
    if columns.decimal.shown_by:
        notes += about_thousands(kept, lines)
    return Table(kept, np.array(lines), notes, decimal=columns.decimal)


def _is_row(given: Any) -> bool:
    """Return whether something is a flat list of values, as a row is and a matrix is not."""
    if isinstance(given, (list, tuple)):
        return not any(isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) for value in given[:1])
    return getattr(given, "ndim", None) == 1


def _table_of_arrays(source: Any) -> Table:
    """Return the table for a pair (X, y) or a matrix X. A tuple of two is a pair, and a list of two rows is not."""
    is_list = isinstance(source, (tuple, list))
    begins_with_row = is_list and len(source) > 0 and _is_row(source[0])
    if is_list and len(source) == 2 and (isinstance(source, tuple) or not begins_with_row):
        return table_of(*source)
    if begins_with_row or hasattr(source, "shape"):
        return table_of(source, None)
    raise ScenarioError("must be a pair (X, y), a matrix X, or the path of a table", "data")


def load_table(source: TableSource) -> Table:
    """Return the table for a pair (X, y), a matrix X or a path, within the library's limits on its size."""
    if not isinstance(source, (str, os.PathLike)):
        return _table_of_arrays(source)
    try:
        IN_THE_LIBRARY.check_size(Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            return read_table(file.read(IN_THE_LIBRARY.size + 1), IN_THE_LIBRARY)
    except ScenarioError as error:
        raise ScenarioError(f"{Path(source).name}: {error}") from None
    except (OSError, ValueError) as error:
        raise ScenarioError(f"cannot read {str(source)[:200]}: {getattr(error, 'strerror', error)}") from None
