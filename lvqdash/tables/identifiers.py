"""Telling the whole numbers that name rows from those that measure something.

An identifier often follows the classes, as when a file is sorted by them. Pure noise would then seem to be learnt.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.tables.table import Table

_ANYWHERE = "id|ids|uid|uuid|unnamed"
_AT_THE_END = "idx|nr|no|num|number|nummer|key|code"
_ALONE = "index|row|rows|rownames|pk|obs|case|subject|patient|participant|respondent|sample|record|serial"
_NAME = re.compile(rf".*\b({_ANYWHERE})\b.*|(.* )?({_AT_THE_END})|({_ALONE})( index)?|level 0")
"""This matches the words of a name that is sure to be an identifier's."""
_DOUBTFUL_NAME = re.compile(rf".*(id|index|row|{_AT_THE_END})\b(?! of).*")
"""This matches a name that may be an identifier's. It fits studentid, but also uric acid and glycaemic index."""


def _words(name: str) -> str:
    """Return the name as words in lower case: "patient id" for patientID and for Patient_Id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", name.replace("#", " number "))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def is_named_like_identifier(name: str) -> bool:
    """Return whether a column's name alone shows it to be an identifier, as "patient_id" does."""
    return _NAME.fullmatch(_words(name)) is not None


class _WholeColumn(NamedTuple):
    values: Floats
    distinct: int
    """The number of different values."""


def _whole_columns(numbers: Mapping[int, Floats]) -> dict[int, _WholeColumn]:
    """Return the columns of whole numbers. Two different values are a yes and a no, and name no rows."""
    found = {}
    for index, values in numbers.items():
        is_whole = not np.any(values[:50] % 1) and not np.any(values % 1)
        if is_whole and (distinct := len(np.unique(values))) > 2:
            found[index] = _WholeColumn(values, distinct)
    return found


def _nearly_all_differ(column: _WholeColumn) -> bool:
    return column.distinct > 0.9 * len(column.values)


def _follows_the_rows(values: Floats) -> bool:
    """Return whether the values rise or fall through the file. They may begin anew now and then, as for each class."""
    steps = np.diff(values)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(10 * min(rises, falls) < rises + falls)


def _counts_the_rows(column: _WholeColumn, rows: int) -> bool:
    """Return whether the values are the numbers of the rows, in any order."""
    return column.distinct == len(column.values) > 9 and bool(np.ptp(column.values) < 1.1 * rows)


def _without_names(table: Table, whole: Mapping[int, _WholeColumn], count: int) -> set[int]:
    """Return the identifiers among the whole columns that have no name, in a table of `count` columns of numbers.

    Identifiers are the exception. In a table of pixels or counts, and in a matrix that a program has chosen as its X,
    only the columns whose values nearly all differ are suspect.
    """
    nameless = {index for index in whole if not table.columns[index].is_named}
    if 2 * len(nameless) > count or table.is_matrix:
        nameless = {index for index in nameless if _nearly_all_differ(whole[index])}
    return nameless if 2 * len(nameless) <= count else set()


def identifiers_among(table: Table, numbers: Mapping[int, Floats]) -> set[int]:
    """Return the indices of the columns that look like identifiers, given the finite numbers of each candidate."""
    whole = _whole_columns(numbers)
    found = _without_names(table, whole, len(numbers))
    for index, column in whole.items():
        name = table.names[index]
        if (
            is_named_like_identifier(name)
            or (_DOUBTFUL_NAME.fullmatch(_words(name)) and _nearly_all_differ(column))
            or _follows_the_rows(column.values)
            or _counts_the_rows(column, len(table.lines))
        ):
            found.add(index)
    return found
