"""The rows of an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.sheet import AROUND, SAVE_AS, Sheet, TrueNumber, count_filled, filled_rows
from lvqdash.tables.spelling import tidy
from lvqdash.tables.table import SizeLimits

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_UNSAVED = re.compile(
    rb' r="([A-Z]{1,3})(\d{1,7})"(?: s="\d+"| t="n")*><f\b[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)
"""This matches a formula without a value. One whose value is an empty text has the type "str", and does not match."""
_MOST_SUMMARY_ROWS = 3
"""Formulas in so few rows are totals or means, which the table can do without."""
_BLOCK = 1_000_000


class _Markup(NamedTuple):
    """The facts that must be taken from a sheet's XML, since openpyxl does not give them while it streams the rows."""

    merged: dict[int, list[tuple[int, int]]]
    """This maps each row in which merged cells begin to the index of their column and their last row."""
    unsaved: dict[int, str]
    """This maps each row that has a formula without a value to the name of the first such cell."""


def _guarded(read: Any, *arguments: Any, **options: Any) -> Any:
    """Call `read` without its warnings, and refuse the file as damaged if it fails."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return read(*arguments, **options)
    except Exception:  # whatever a damaged archive or its XML makes the libraries raise
        raise ScenarioError(f"this is no xlsx workbook, or a damaged one; {SAVE_AS}") from None


def _markup_of(sheet: Any) -> _Markup:
    from openpyxl.utils import column_index_from_string

    markup, previous = _Markup(defaultdict(list), {}), b""
    with sheet._get_source() as source:
        while block := source.read(_BLOCK):
            # The blocks overlap, so that no cell is cut in two. What is found twice does no harm.
            xml = previous[-10_000:] + block
            for letters, first, last in _MERGED.findall(xml):
                markup.merged[int(first)].append((column_index_from_string(letters.decode()) - 1, int(last)))
            if b"<f" in xml:
                for letters, row in _UNSAVED.findall(xml):
                    markup.unsaved.setdefault(int(row), (letters + row).decode())
            previous = block
    return markup


def _spelt(value: object) -> str:
    if isinstance(value, float):
        return TrueNumber(value)
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(value)


def _check_reach(sheet: Any, limits: SizeLimits) -> None:
    if (sheet.max_row or 0) > limits.rows + AROUND or (sheet.max_column or 0) > limits.columns + AROUND:
        reach = f"the sheet reaches to row {sheet.max_row:,} and column {sheet.max_column:,}, empty ones included"
        raise limits.exceeded(f"{reach}: more than {limits.rows:,} rows or {limits.columns:,} columns")


def _cells(sheet: Any, limits: SizeLimits) -> Iterator[list[str]]:
    # Some programs state too small a size.
    sheet.reset_dimensions()
    rows, count = sheet.iter_rows(values_only=True), 0
    while (row := _guarded(next, rows, None)) is not None:
        count += len(row)
        if count > 2 * limits.cells:
            raise limits.exceeded(f"the sheet has more than {limits.cells:,} cells")
        yield list(map(_spelt, row))


def _unmerged(rows: Iterator[list[str]], markup: _Markup) -> Iterator[list[str]]:
    """Yield the rows with the value of a cell that is merged downwards in all its rows.

    The file holds that value only in the first of them.
    """
    running: dict[int, tuple[str, int]] = {}
    for number, cells in enumerate(rows, 1):
        for column, last in markup.merged.get(number, ()):
            if column < len(cells):
                running[column] = cells[column], last
        running = {column: (value, last) for column, (value, last) in running.items() if last >= number}
        if any(cells):
            for column, (value, _) in running.items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = value
        yield cells


def _about_formulas(markup: _Markup) -> list[str]:
    """Return a note on a few formulas that have no values, and refuse a sheet that has many."""
    if not markup.unsaved:
        return []
    first = markup.unsaved[min(markup.unsaved)]
    if len(markup.unsaved) > _MOST_SUMMARY_ROWS:
        advice = "open the workbook in a spreadsheet program and save it again"
        raise ScenarioError(f"the formulas have no saved values, first in cell {first}; {advice}")
    return [f"Formulas that have no saved values count as empty, first in cell {first}."]


def sheet_of_workbook(content: bytes, limits: SizeLimits) -> Sheet:
    """Return the first visible sheet that holds a table. Among several, that takes six rows of two cells or more."""
    import openpyxl

    # `zipfile` unpacks no more than these sizes.
    if sum(entry.file_size for entry in _guarded(zipfile.ZipFile, io.BytesIO(content)).infolist()) > limits.unpacked:
        raise limits.exceeded(f"the workbook unpacks to more than {limits.unpacked // 10**6:,} MB")
    book = _guarded(openpyxl.load_workbook, io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets[:20]:
        _check_reach(sheet, limits)
        markup = _guarded(_markup_of, sheet)
        rows = filled_rows(_unmerged(_cells(sheet, limits), markup), limits)
        first = list(islice(rows, AROUND))
        if len(sheets) == 1 or sum(count_filled(cells) > 1 for _, cells in first) > 5:
            notes = _about_formulas(markup)
            if len(sheets) > 1:
                notes.append(f"Of {len(sheets)} sheets, the first with a table is read: {tidy(sheet.title)!r}.")
            return Sheet(chain(first, rows), notes=tuple(notes))
    raise ScenarioError("no sheet of this workbook holds a table")
