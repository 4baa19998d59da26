"""Telling the whole numbers that name rows from those that measure something.

An identifier often follows the classes, as when a file is sorted by them. Pure noise would then seem to be learnt.
"""

import re
from collections.abc import Mapping

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.tables.table import Table

_ANYWHERE = "id|ids|uid|uuid|unnamed"
_AT_THE_END = "idx|nr|no|num|number|nummer|key|code"
_ALONE = "index|row|rows|rownames|pk|obs|case|subject|patient|participant|respondent|sample|record|serial"
_NAME = re.compile(rf".*\b({_ANYWHERE})\b.*|(.* )?({_AT_THE_END})|({_ALONE})( index)?|level 0")
_DOUBTFUL_NAME = re.compile(rf".*(id|index|row|{_AT_THE_END})\b(?! of).*")
"""It fits studentid, but also uric acid and glycaemic index."""


def _words(name: str) -> str:
    """Return the name as words in lower case: "patient id" for patientID and for Patient_Id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", name.replace("#", " number "))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def is_named_like_identifier(name: str) -> bool:
    return _NAME.fullmatch(_words(name)) is not None


def _is_whole(values: Floats) -> bool:
    """Two different values are a yes and a no, and name no rows."""
    return not np.any(values[:50] % 1) and not np.any(values % 1) and len(np.unique(values)) > 2


def _nearly_all_differ(values: Floats) -> bool:
    return len(np.unique(values)) > 0.9 * len(values)


def _follows_the_rows(values: Floats) -> bool:
    """Return whether the values rise or fall through the file. They may begin anew now and then, as for each class."""
    steps = np.diff(values)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(10 * min(rises, falls) < rises + falls)


def _counts_the_rows(values: Floats, rows: int) -> bool:
    """Return whether the values are the numbers of the rows, in any order."""
    return len(np.unique(values)) == len(values) > 9 and bool(np.ptp(values) < 1.1 * rows)


def _without_names(table: Table, whole: Mapping[int, Floats], count: int) -> set[int]:
    """Return the identifiers among the whole columns that have no name, in a table of `count` columns of numbers.

    Identifiers are the exception. In a table of pixels or counts, and in a matrix that a program has chosen as its X,
    only the columns whose values nearly all differ are suspect.
    """
    nameless = {index for index in whole if not table.columns[index].is_named}
    if 2 * len(nameless) > count or table.label:
        nameless = {index for index in nameless if _nearly_all_differ(whole[index])}
    return nameless if 2 * len(nameless) <= count else set()


def identifiers_among(table: Table, numbers: Mapping[int, Floats]) -> set[int]:
    """Return the indices of the columns that look like identifiers, given the finite numbers of each candidate."""
    whole = {index: values for index, values in numbers.items() if _is_whole(values)}
    found = _without_names(table, whole, len(numbers))
    for index, values in whole.items():
        name = table.names[index]
        if (
            is_named_like_identifier(name)
            or (_DOUBTFUL_NAME.fullmatch(_words(name)) and _nearly_all_differ(values))
            or _follows_the_rows(values)
            or _counts_the_rows(values, len(table.lines))
        ):
            found.add(index)
    return found
