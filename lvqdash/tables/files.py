"""The rows of a text file or a workbook, as text."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from lvqdash.schema.decoding import text_of
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.spelling import is_number, tidy
from lvqdash.tables.table import Limits

AROUND = 100
"""The rows and columns that may stand above and beside a table."""
_DELIMITERS = "\t;|,"
"""Of two that fit, the earlier holds: commas stand in numbers and in words too."""
_SAMPLE = 130_000
"""Characters: fewer than `csv` allows in one cell."""
_SAVE_AS = "save it as CSV or xlsx"
Row = tuple[int, list[str]]
"""With its number."""


class TrueNumber(str):
    """A workbook's number, whose point is a decimal point however the text beside it is spelt."""


class Sheet(NamedTuple):
    rows: Iterator[Row]
    """Without the empty ones."""
    delimiter: str = ""
    """Empty for a workbook."""
    notes: tuple[str, ...] = ()


def _filled(rows: Iterator[list[str]], limits: Limits) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        if len(cells) > limits.columns + AROUND:
            limits.check(0, len(cells) if any(cells[limits.columns + AROUND :]) else 0)
            del cells[limits.columns + AROUND :]
        if number > 3 * limits.rows + AROUND:
            raise limits.exceeded(f"the file has more than {limits.rows:,} rows, with the empty ones")
        if "".join(cells).strip():
            yield number, cells


def _split(text: str, delimiter: str, strict: bool = True) -> Iterator[list[str]]:
    """Unless it is `strict`, a stray quotation mark swallows the rows up to the next."""
    padding, count = re.compile(rf'(?<=") +(?=[{delimiter}\n])'), 0
    lines = (padding.sub("", line[0]) if '" ' in line[0] else line[0] for line in re.finditer(r".*\n|.+", text))
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict):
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
    cells = [cell.strip() for row in rows[-20:] for cell in row[:50]]
    return max(widths.values()) / len(rows) + sum(map(is_number, cells)) / len(cells)


def _of_text(content: bytes, limits: Limits) -> Sheet:
    if (text := text_of(content)) is None:
        raise ScenarioError(f"this is neither text nor a workbook; {_SAVE_AS}")
    if re.match(r'\s*(<(\?xml|!doctype|html|table|svg)|\{\s*"|\[\s*[\[{])', text[:1000], re.IGNORECASE):
        raise ScenarioError(f"this is markup or JSON, and not a table; {_SAVE_AS}")
    delimiter = max(_DELIMITERS, key=partial(_suitability, text[:_SAMPLE]))
    return Sheet(_filled(_split(text, delimiter), limits), delimiter)


def _spelt(value: object) -> str:
    if isinstance(value, float):
        return TrueNumber(value)
    return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)


def _cells(sheet: Any, limits: Limits) -> Iterator[list[str]]:
    if (sheet.max_row or 0) > limits.rows + AROUND or (sheet.max_column or 0) > limits.columns + AROUND:
        reach = f"the sheet reaches to row {sheet.max_row:,} and column {sheet.max_column:,}, empty ones included"
        raise limits.exceeded(f"{reach}: more than {limits.rows:,} rows or {limits.columns:,} columns")
    # Some programs state too small a size.
    sheet.reset_dimensions()
    rows, count = sheet.iter_rows(values_only=True), 0
    while (row := _guarded(next, rows, None)) is not None:
        if (count := count + len(row)) > 2 * limits.cells:
            raise limits.exceeded(f"the sheet has more than {limits.cells:,} cells")
        yield list(map(_spelt, row))


def _guarded(read: Any, *arguments: Any, **options: Any) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return read(*arguments, **options)
    except Exception:  # whatever a damaged archive or its XML makes the libraries raise
        raise ScenarioError(f"this is no xlsx workbook, or a damaged one; {_SAVE_AS}") from None


def _of_workbook(content: bytes, limits: Limits) -> Sheet:
    import openpyxl

    # `zipfile` unpacks no more than these sizes.
    if sum(entry.file_size for entry in _guarded(zipfile.ZipFile, io.BytesIO(content)).infolist()) > limits.unpacked:
        raise limits.exceeded(f"the workbook unpacks to more than {limits.unpacked // 10**6:,} MB")
    book = _guarded(openpyxl.load_workbook, io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets[:20]:
        first = list(islice(rows := _filled(_cells(sheet, limits), limits), AROUND))
        if sum(sum(map(bool, cells)) > 1 for _, cells in first) > 5 or len(sheets) == 1:
            notes = (f"Of {len(sheets)} sheets, the first with a table is read: {tidy(sheet.title)!r}.",)
            return Sheet(chain(first, rows), notes=notes * (len(sheets) > 1))
    raise ScenarioError("no sheet of this workbook holds a table")


def sheet_of(content: bytes, limits: Limits) -> Sheet:
    limits.check_size(len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ScenarioError(f"this is an old Excel file, or one with a password; {_SAVE_AS}")
    return (_of_workbook if content.startswith(b"PK\3\4") else _of_text)(content, limits)
