"""Guessing which column of a file holds the labels, if any does.

A wrong guess costs a feature and all rows whose value is rare, so what looks like a measurement is passed over.
"""

import re
from collections.abc import Collection, Sequence

import numpy as np

from lvqdash.tables.groups import Groups, usual_groups
from lvqdash.tables.identifiers import is_named_like_identifier
from lvqdash.tables.table import Column, Labels, Table

_SURE_NAME = re.compile(r"(class|label|target|species|diagnosis|outcome)(es|s)?", re.IGNORECASE)
_LIKELY_NAME = re.compile(rf"{_SURE_NAME.pattern}|(category|group|type|y)s?", re.IGNORECASE)
_MEASURE_NAME = re.compile(r"(.*[\W_])?(age|rating|score|count|year|month|day|hour)s?([\W_].*)?", re.IGNORECASE)
_FEW_CODES = 3
_FEW_CLASSES = 5
"""Up to so many different numbers are codes rather than amounts, wherever their column stands."""


def _is_whole(column: Column) -> bool:
    numbers = column.numbers[np.isfinite(column.numbers)]
    return not np.any(numbers % 1)


def _are_class_numbers(labels: Labels, is_last: bool) -> bool:
    """Return whether many whole numbers count off classes, as the digits do.

    They then run from 0 or 1 without a gap, or are single digits in the last column. None fills half of the rows, as
    the 0 of a pixel or a count does.
    """
    numbers = [name for name in labels.names if isinstance(name, int)]
    if not numbers or 2 * labels.counts.max() > labels.counts.sum():
        return False
    is_run = numbers[0] in (0, 1) and numbers[-1] - numbers[0] == len(numbers) - 1
    return is_run or (is_last and numbers[0] >= 0 and numbers[-1] <= 9)


def _looks_like_labels(table: Table, index: int) -> bool:
    """Return whether a column that makes two classes or more holds labels rather than measurements."""
    column, last = table.columns[index], len(table.columns) - 1
    labels = column.labels
    if labels is None:
        return False
    groups = usual_groups(labels)
    filled = int(labels.counts.sum())
    counts = dict(zip(labels.names, labels.counts.tolist(), strict=True))
    rare = filled - sum(counts[label] for group in groups for label in group)
    is_few = len(groups) <= _FEW_CLASSES
    is_words = 2 * np.count_nonzero(column.is_text) >= filled
    is_coordinate = column.name.lower() == "y" and "x" in map(str.lower, table.names)
    is_telling = _LIKELY_NAME.fullmatch(column.name) is not None and not is_coordinate

    most_rare = filled / 2 if is_few and (is_words or is_telling) else max(filled / 5, 2)
    if rare > most_rare:
        return False
    if is_words:
        return True
    if not _is_whole(column):
        return len(labels.names) <= _FEW_CLASSES and (is_telling or index == last)
    if is_telling:
        return True
    if is_few:
        return index in (0, last) or 2 * filled >= len(table.lines)
    if is_named_like_identifier(column.name) or _MEASURE_NAME.fullmatch(column.name):
        return False
    return index in (0, last) and _are_class_numbers(labels, index == last)


def _best_of(table: Table, usable: Sequence[int]) -> int | None:
    """Return the likeliest of the `usable` columns, which are in the order of preference."""
    last = len(table.columns) - 1
    named = [index for index in usable if _LIKELY_NAME.fullmatch(table.names[index])]
    # A column called `class` that cannot be used gets a message, and no other takes its place.
    named += [index for index in _from_the_end(table) if _SURE_NAME.fullmatch(table.names[index])]
    if named:
        return named[0]
    usable = [index for index in usable if not is_named_like_identifier(table.names[index])] or usable
    labels = table.columns[last].labels
    if last in usable and labels and len(usual_groups(labels)) <= _FEW_CODES:
        return last
    words = [index for index in usable if table.columns[index].is_text.any()]
    whole = [index for index in usable if _is_whole(table.columns[index])]
    return next(iter([*words, *whole, *usable]), None)


def _from_the_end(table: Table) -> list[int]:
    """Return the indices of the last column, the first, and then the others from right to left."""
    last = len(table.columns) - 1
    return [last, 0, *range(last - 1, 0, -1)]


def _plausible(table: Table, usable: Sequence[int]) -> list[int]:
    """Return those of the `usable` columns that look like labels.

    Of the inner columns of whole numbers, only the first in the order of preference can. Otherwise some column in a
    table of pixels or counts would always do.
    """
    rivals = [index for index in usable if not is_named_like_identifier(table.names[index])]
    whole = [index for index in rivals if _is_whole(table.columns[index]) and not table.columns[index].is_text.any()]
    passed_over = {index for index in whole[1:] if index != 0 and not _LIKELY_NAME.fullmatch(table.names[index])}
    return [
        index
        for index in usable
        if _SURE_NAME.fullmatch(table.names[index]) or (index not in passed_over and _looks_like_labels(table, index))
    ]


def _holds(column: Column, classes: Groups) -> bool:
    names = column.labels.names if column.labels else []
    return all(label in names for group in classes for label in group)


def guessed_label(table: Table, candidates: Collection[int], classes: Groups | None) -> int | None:
    """Return the index of the column that seems to hold the labels, or None if none does.

    The `candidates` are the columns whose values make at least two classes.

    A column whose name says so comes first. Then comes the last column if it has two or three values, then the last
    column of few different words, and then that of few different numbers. Where `classes` are asked for, there must be
    labels, so a column may then look like a measurement.
    """
    usable = [index for index in _from_the_end(table) if index in candidates]
    index = _best_of(table, _plausible(table, usable))
    if classes and (index is None or not _holds(table.columns[index], classes)):
        return _best_of(table, usable)
    return index
