"""A `Table` from a file or from arrays."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lvqdash.kernels import Floats
from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.tables.files import AROUND, Row, TrueNumber, sheet_of
from lvqdash.tables.layout import Layout, layout_of, reach
from lvqdash.tables.spelling import decimal_mark, is_ambiguous, label_of, number_in, tidy
from lvqdash.tables.table import IN_THE_LIBRARY, MOST_LABELS, Column, Limits, Table

_CELLS_AT_ONCE = 200_000
_TRUTH = {"true": 1.0, "false": 0.0}
TableSource = tuple[Any, Any] | str | os.PathLike[str]
"""(X, y), or the path of a file."""


def _read_cell(cell: str, mark: str) -> tuple[float, str | None]:
    word = tidy(cell)
    return _TRUTH.get(word.lower(), number_in(word, mark)), word or None


class _Columns:
    """Gathers rows in chunks, so that only so many cells are ever held as text."""

    def __init__(self, width: int, mark: str) -> None:
        self._mark, self._read = mark, lru_cache(10_000)(partial(_read_cell, mark=mark))
        self._chunks: list[list[tuple[Floats, Any]]] = [[] for _ in range(width)]

    def _converted(self, cells: Sequence[str]) -> tuple[Floats, Any]:
        joined, odd = "\0".join(cells), list[int]()
        plain, other = joined.replace(self._mark, ".").split("\0"), ".,".replace(self._mark, "")
        # Python reads 1_000 as a number, and 1.000 as 1 whatever the mark.
        if other in joined or "_" in joined:
            odd = [
                index
                for index, cell in enumerate(cells)
                if (other in cell or "_" in cell) and not isinstance(cell, TrueNumber)
            ]
        try:
            numbers = np.array(plain, dtype=float)
        except ValueError:
            numbers = np.array(list(map(_plain_number, plain)))
            odd += np.flatnonzero(np.isnan(numbers)).tolist()
        odd += [index for index in _codes(plain) if not isinstance(cells[index], TrueNumber)]
        if not odd:
            return numbers, None
        words = np.full(len(cells), None)
        for index in odd:
            numbers[index], words[index] = self._read(cells[index])
        return numbers, words

    def add(self, rows: Sequence[Sequence[str]]) -> None:
        for chunks, cells in zip(self._chunks, zip(*rows, strict=True), strict=True):
            chunks.append(self._converted(cells))

    def named(self, names: Iterable[str]) -> Iterator[Column]:
        for name, chunks in zip(names, self._chunks, strict=True):
            words = None
            if any(own is not None for _, own in chunks):
                words = np.concatenate([np.full(len(part), None) if own is None else own for part, own in chunks])
            yield Column(name, np.concatenate([part for part, _ in chunks]), words)
            chunks.clear()


def _plain_number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _codes(cells: Sequence[str]) -> list[int]:
    """Where cells that may be labels would lose their spelling as numbers, as 1.10 would."""
    if len(set(cells[: 3 * MOST_LABELS])) > MOST_LABELS:
        return []
    lost = {cell for cell in set(cells) if str(label_of(cell.strip())) != f"{_plain_number(cell):.15g}"}
    return [index for index, cell in enumerate(cells) if cell in lost] if lost else []


def _names(header: Sequence[str], width: int) -> list[str]:
    """Each once."""
    names, repeats = dict[str, None](), dict[str, int]()
    for index, given in enumerate([*header, *[""] * width][:width], 1):
        name = first = given or f"column {index}"
        while name in names:
            repeats[first] = repeats.get(first, 1) + 1
            name = f"{first[:190]} ({repeats[first]})"
        names[name] = None
    return list(names)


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
    columns = _Columns(layout.width, _mark(sample[layout.first :], delimiter, notes))
    body = _body(chain(sample[layout.first :], rows), layout, bool(delimiter), notes)
    while chunk := list(islice(body, max(_CELLS_AT_ONCE // layout.width, 100))):
        lines += [line for line, _ in chunk]
        limits.check(len(lines), min(layout.width, limits.columns))
        columns.add([cells for _, cells in chunk])
    if not lines:
        raise ScenarioError("the table has a header and no rows")
    read = zip(
        columns.named(_names(layout.header, layout.width)), chain(layout.header, [""] * layout.width), strict=False
    )
    kept = [column for column, named in read if named or column.is_text.any() or not np.isnan(column.numbers).all()]
    return Table(kept, np.array(lines), notes + _about_thousands(kept, lines))


def _spelt(value: object) -> str:
    text = "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text.replace("\0", "")


def _column(name: str, values: Any) -> Column:
    if values.dtype.kind in "iuf":
        return Column(name, values.astype(float))
    columns = _Columns(1, ".")
    columns.add([[_spelt(value)] for value in values.tolist()])
    return next(columns.named([name]))


def _array(given: Any) -> NDArray[Any]:
    """What is masked is missing."""
    return np.array(given.tolist(), dtype=object) if np.ma.is_masked(given) else np.asarray(given)


def table_of(X: Any, y: Any, names: Sequence[object] | None = None, **more: Any) -> Table:
    """Of a matrix with a row for each example, such as a DataFrame, and their labels."""
    try:
        values, labels = _array(X), _array(y)
    except ValueError:
        raise ScenarioError("the rows of X must all have the same length", "data") from None
    if values.ndim != 2 or not values.size:
        raise ScenarioError(
            f"X must be a dense matrix with a row for each example, not of shape {values.shape}", "data"
        )
    if labels.shape not in ((len(values),), (len(values), 1)):
        problem = f"y must have a label for each of the {len(values):,} rows of X, and has the shape {labels.shape}"
        raise ScenarioError(problem, "data")
    IN_THE_LIBRARY.check(*values.shape)
    header = [tidy(str(name)) for name in (getattr(X, "columns", [""] * values.shape[1]) if names is None else names)]
    spelt, values = (
        _names([*header, "label"], len(header) + 1),
        values.astype(float) if values.dtype == bool else values,
    )
    columns = list(
        map(_column, spelt, [*values.T, labels.ravel().astype(str) if labels.dtype.kind == "f" else labels.ravel()])
    )
    return Table(columns, np.arange(1, len(values) + 1), label=spelt[-1], **more)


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
