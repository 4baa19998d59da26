"""Choosing from a table, as a `Dataset` asks, the labels, the classes, the rows and the columns to learn from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.schema.errors import ScenarioError, listed, quoted
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.decimal_marks import check_mark, numbers_under
from lvqdash.tables.groups import LEAST_ROWS, Groups
from lvqdash.tables.identifiers import identifiers_among
from lvqdash.tables.labels import class_of_labels, classes_in, label_column, labels_in, named_label
from lvqdash.tables.splits import Splitter, originals_among
from lvqdash.tables.table import Column, Table

LEFT_OUT = {
    "left out": "by choice", "text": "as text", "identifier": "as an identifier", "empty": "as mostly empty",
    "constant": "as constant",
}  # fmt: skip
"""The kinds of column that are not learnt from, each with the words that give the user the reason."""
_MOST_SLIPS = 0.1
"""Up to this share of a column's cells, or two of them, words among numbers are slips that the user should correct."""
_NINES = [float("9" * digits) for digits in range(2, 9)]
_CODES = np.array([*_NINES, *(-nines for nines in _NINES), 999.9, -99.9, -999.9, -999.25])
"""The numbers that surveys and instruments write for a missing value."""


@dataclass(frozen=True)
class Choice:
    """The part of a table that is learnt from, before any rows are held out. A feature is a column to learn from."""

    label: str | None
    """The name of the column of labels, or None if no labels are used."""
    groups: Groups
    """The labels of each class. Without labels it is empty, and all rows are in the class 0."""
    splitter: Splitter
    kinds: list[str]
    """The kind of each column of the table, as `kinds_of` returns it."""
    features: Mapping[int, Floats]
    """The numbers of each feature in all rows of the table, by the column's index, with NaN for a missing value."""
    notes: list[str]
    nbytes: int
    """The memory that it takes besides the table's own."""


def _kind(column: Column, rows: Ints) -> str:
    words = np.count_nonzero(column.is_text[rows])
    numbers = np.count_nonzero(np.isfinite(column.numbers[rows]))
    if words and (words >= numbers or words > max(_MOST_SLIPS * (words + numbers), 2)):
        return "text"
    if 2 * (numbers + words) < len(rows):
        return "empty"
    return "mixed" if words else ""


def kinds_of(table: Table, dataset: Dataset, label: int | None, rows: Ints | None) -> list[str]:
    """Return the kind of each column.

    A kind is "label", a key of `LEFT_OUT`, "mixed" for numbers with some text, or "" for numbers. `label` is the index
    of the column of labels, or None if none are used. Only the `rows` with these indices are judged, or all if that is
    None.
    """
    if label is None:
        label = named_label(table, dataset)
    if table.is_made:
        unwanted = table.indices_of(dataset.leave_out, "leave_out")
        columns = range(len(table.columns))
        return ["label" if index == label else "left out" if index in unwanted else "" for index in columns]
    rows = np.arange(len(table.lines)) if rows is None else rows
    kinds = ["label" if index == label else _kind(column, rows) for index, column in enumerate(table.columns)]
    finite = {}
    for index, column in enumerate(table.columns):
        if kinds[index] in ("", "mixed"):
            values = numbers_under(table, column, dataset.decimal)[rows]
            finite[index] = values[np.isfinite(values)]
    for index in identifiers_among(table, finite) - table.indices_of(dataset.keep, "keep"):
        kinds[index] = "identifier"
    for index in table.indices_of(dataset.leave_out, "leave_out") - {label}:
        kinds[index] = "left out"
    return kinds


def _coded_as_missing(numbers: Floats) -> Flags:
    """Mark the values that are codes for a missing one, such as −999.

    A value of `_CODES` counts if it lies further from all other values than those do from each other, or if it is
    negative and none of them is.
    """
    is_code = np.isin(numbers, _CODES)
    if not is_code.any():
        return is_code
    rest = numbers[~is_code & np.isfinite(numbers)]
    spread = np.ptp(rest) if len(rest) else 0
    if not spread:
        return np.zeros_like(is_code)
    low = 0 if rest.min() >= 0 else rest.min() - spread
    return is_code & ((numbers < low) | (numbers > rest.max() + spread))


def _features(table: Table, dataset: Dataset, indices: list[int], notes: list[str]) -> dict[int, Floats]:
    """Return `Choice.features` for the columns with these indices, and add to `notes` how they were read."""
    notes += check_mark(table, [table.columns[index] for index in indices], dataset.decimal)
    kept = table.indices_of(dataset.keep, "keep")
    features, coded = {}, []
    for index in indices:
        numbers = numbers_under(table, table.columns[index], dataset.decimal)
        if index not in kept and (is_code := _coded_as_missing(numbers)).any():
            codes = " and ".join(f"{code:.10g}" for code in np.unique(numbers[is_code]))
            coded.append(f"{codes} in the column {quoted(table.names[index])}")
            numbers = np.where(is_code, np.nan, numbers)
        features[index] = numbers
    if coded:
        more = f", and so in {len(coded) - 4:,} more columns" if len(coded) > 4 else ""
        notes.append(f"Taken for missing values, since they lie far from all others: {', '.join(coded[:4])}{more}.")
    return features


def _check_numbers(table: Table, kinds: list[str], rows: Ints) -> None:
    """Refuse the first column that has a few words among its numbers, and say where the first word is."""
    if "mixed" in kinds:
        column = table.columns[kinds.index("mixed")]
        row = rows[column.is_text[rows].argmax()]
        problem = f"row {table.lines[row]}, column {quoted(column.name)}: {quoted(column.cell(row))} is not a number"
        raise ScenarioError(f"{problem}; correct it, or leave the column out")


def _about_labels(table: Table, dataset: Dataset, label: int | None) -> list[str]:
    """Return the notes on where the labels come from, and on the keys about them that are not used."""
    notes = []
    if not table.is_matrix and not dataset.label and dataset.labelled is not False:
        if label is None:
            notes.append("No column of labels was found, so the rows are learnt from without labels.")
        else:
            notes.append(f"The labels are taken from the column {quoted(table.names[label])}.")
    if dataset.label not in (None, table.label) and (table.label or table.is_made):
        why = "these data come with their labels" if table.label else "these points have no labels"
        notes.append(f"The label {quoted(dataset.label)} is not used, since {why}.")
    if label is None and dataset.classes:
        notes.append("No labels are used, so all rows are taken, whatever their class.")
    return notes


def _classes(table: Table, dataset: Dataset, label: int | None, notes: list[str]) -> tuple[Groups, Ints, Ints]:
    """Return the labels of each class, and for each row the index of its class and that of its label."""
    if label is None:
        alike = np.zeros(len(table.lines), np.int64)
        return (), alike, alike
    column = table.columns[label]
    labels = labels_in(column)
    if not table.is_made:
        return *classes_in(table, column, dataset, notes), labels.of_rows
    groups = dataset.classes or tuple((name,) for name in labels.names)
    return groups, class_of_labels(column, groups)[labels.of_rows], labels.of_rows


def _check_originals(groups: Groups, splitter: Splitter, rows: Ints) -> None:
    """Refuse a class that has too few different rows."""
    for group, originals in zip(groups, splitter.originals_by_class(rows, [0]), strict=False):
        if len(originals) < LEAST_ROWS:
            problem = (
                f"the class {listed(group)} needs {LEAST_ROWS} rows that repeat no other, and has {len(originals)}"
            )
            raise ScenarioError(f"{problem}; leave it out, or group it", "classes")


def _without_empty_rows(table: Table, features: Mapping[int, Floats], notes: list[str]) -> Ints:
    """Return the class 0 for each row of a table without labels, or −1 if the row has no value to learn from."""
    is_empty = np.ones(len(table.lines), bool)
    for numbers in features.values():
        is_empty &= np.isnan(numbers)
    if is_empty.any():
        notes.append(f"Rows without any value are left out: {is_empty.sum():,}, first row {table.lines[is_empty][0]}.")
    return np.where(is_empty, -1, 0)


def choose_from(table: Table, dataset: Dataset) -> Choice:
    """Return what the `dataset` takes of the table. Whatever it leaves open is guessed, with a note."""
    label = label_column(table, dataset)
    notes = [*table.notes, *_about_labels(table, dataset, label)]
    groups, classes, labels = _classes(table, dataset, label, notes)
    rows = np.flatnonzero(classes >= 0)
    if not len(rows):
        raise ScenarioError("no point has one of these labels", "classes")
    kinds = kinds_of(table, dataset, label, rows)
    wanted = [index for index, kind in enumerate(kinds) if not kind]
    if table.is_made:
        features = {index: table.columns[index].numbers for index in wanted}
        splitter = Splitter(classes, labels, np.arange(len(classes)))
    else:
        _check_numbers(table, kinds, rows)
        features = _features(table, dataset, wanted, notes)
        if label is None and features:
            classes = _without_empty_rows(table, features, notes)
            rows = np.flatnonzero(classes >= 0)
        originals, about_repeats = originals_among(list(features.values()), rows, table.lines)
        notes += about_repeats
        splitter = Splitter(classes, labels, originals)
        _check_originals(groups, splitter, rows)
    copied = [numbers for index, numbers in features.items() if numbers is not table.columns[index].numbers]
    nbytes = sum(numbers.nbytes for numbers in copied) + 3 * classes.nbytes
    return Choice(None if label is None else table.names[label], groups, splitter, kinds, features, notes, nbytes)
