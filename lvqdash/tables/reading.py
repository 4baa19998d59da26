"""A `Table` from a file."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.tables.arrays import table_of
from lvqdash.tables.columns import Columns, column_names
from lvqdash.tables.files import AROUND, Row, TrueNumber, sheet_of
from lvqdash.tables.layout import Layout, layout_of, reach
from lvqdash.tables.spelling import decimal_mark, is_ambiguous, tidy
from lvqdash.tables.table import IN_THE_LIBRARY, Column, Limits, Table

_CELLS_AT_ONCE = 200_000
TableSource = tuple[Any, Any] | str | os.PathLike[str]
"""(X, y), or the path of a file."""


def _body(rows: Iterator[Row], layout: Layout, is_text: bool, notes: list[str]) -> Iterator[Row]:
    """The rows of data, all of one width."""
    width, header, skipped = layout.width, layout.header, list[int]()
    for line, cells in rows:
        if len(cells) > width and reach(cells) > width:
            hint = "; a cell with a comma in it needs quotation marks" * is_text
            raise ScenarioError(f"row {line} has {reach(cells)} cells, and the table {width} columns{hint}")
        is_remark = width > 2 and len(cells) - cells.count("") == 1
        if is_remark or (header and tidy(cells[-1]) in header[-1:] and list(map(tidy, cells)) == header):
            skipped.append(line)
        else:
            yield line, cells if len(cells) == width else [*cells, *[""] * width][:width]
    if skipped:
        notes.append(
            f"Rows with one cell, or with the header again, are left out: {len(skipped)}, first row {skipped[0]}."
        )


def _mark(sample: Sequence[Row], delimiter: str, notes: list[str]) -> str:
    typed = ((line, cell.strip()) for line, row in sample for cell in row if not isinstance(cell, TrueNumber))
    cells = list(islice(((line, cell) for line, cell in typed if "," in cell or "." in cell), 5000))
    if mark := decimal_mark(cell for _, cell in cells):
        return mark
    doubtful = [(line, cell) for line, cell in cells if is_ambiguous(cell)]
    mark = "," if delimiter == ";" and not any("." in cell for _, cell in doubtful) else "."
    for line, cell in doubtful[: delimiter == ";"]:
        notes.append(
            f"{quoted(cell)} in row {line} is read as {cell.replace(',', '.')}, and so are all numbers like it."
        )
    return mark


def _about_thousands(columns: Sequence[Column], lines: Sequence[int]) -> list[str]:
    """Where 1,234 or 1.234 was read as a whole number."""
    for column in columns:
        for row in np.flatnonzero(np.abs(column.numbers) >= 1000).tolist() if column.words is not None else ():
            if is_ambiguous(cell := column.cell(row)):
                place = f"{quoted(cell)} in row {lines[row]}, column {quoted(column.name)}"
                return [f"{place}, is read as {column.numbers[row]:g}, and so are all numbers like it."]
    return []


def read_table(content: bytes, limits: Limits) -> Table:
    """Of CSV, TSV or xlsx."""
    rows, delimiter, of_file = sheet_of(content, limits)
    sample = list(islice(rows, AROUND))
    layout = layout_of(sample, bool(delimiter))
    limits.check(0, reach(layout.header) or layout.width)
    notes, lines = [*of_file, *layout.notes], list[int]()
    columns = Columns(layout.width, _mark(sample[layout.first :], delimiter, notes))
    body = _body(chain(sample[layout.first :], rows), layout, bool(delimiter), notes)
    while chunk := list(islice(body, max(_CELLS_AT_ONCE // layout.width, 100))):
        lines += [line for line, _ in chunk]
        limits.check(len(lines), min(layout.width, limits.columns))
        columns.add([cells for _, cells in chunk])
    if not lines:
        raise ScenarioError("the table has a header and no rows")
    named = {index for index, name in enumerate(layout.header) if name}
    kept = [
        column
        for index, column in enumerate(columns.named(column_names(layout.header, layout.width)))
        if index in named or column.is_text.any() or not np.isnan(column.numbers).all()
    ]
    return Table(kept, np.array(lines), notes + _about_thousands(kept, lines))


def load_table(source: TableSource) -> Table:
    if not isinstance(source, (str, os.PathLike)):
        if not isinstance(source, (tuple, list)) or len(source) != 2:
            raise ScenarioError("must be a pair (X, y), or the path of a table", "data")
        return table_of(*source)
    try:
        IN_THE_LIBRARY.check_size(Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            return read_table(file.read(IN_THE_LIBRARY.size + 1), IN_THE_LIBRARY)
    except ScenarioError as error:
        raise ScenarioError(f"{Path(source).name}: {error}") from None
    except (OSError, ValueError) as error:
        raise ScenarioError(f"cannot read {str(source)[:200]}: {getattr(error, 'strerror', error)}") from None
