"""How numbers, gaps and labels are spelt in people's tables."""

import math
import re
from collections.abc import Iterable

from lvqdash.schema.values import HIDDEN

NO_LABEL = frozenset(["", "?", "na", "n/a", "#n/a", "#na", "<na>", "nan", "null"])
MISSING = NO_LABEL | {"-", "--", "–", "—", ".", "none", "n.a.", "missing", "#nv", "#div/0!"}
"""Among numbers. Among words, "-" or "none" may well be a class."""
LONGEST_NAME = 200
_DRESSED = re.compile(r"(\(?)([+-]?)\s?[$€£¥]?\s?([+-]?[\d.,][\d.,'’ \u202f]*(?:[eE][+-]?\d+)?)\s?(%?)[$€£¥]?(\)?)")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{other}'’ \u202f])(\d{{2,3}}\1)*\d{{3}}([{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def tidy(cell: str) -> str:
    """On one line, without what cannot be seen."""
    return HIDDEN.sub("", " ".join(cell[: 4 * LONGEST_NAME].replace("\u200b", "").split()))[:LONGEST_NAME].strip()


def label_of(cell: str) -> int | str:
    """So that 1, 1.0 and "1" are one label."""
    whole = re.fullmatch(r"([+-]?[0-9]{1,9})([.,]0{0,2}|\.0*)?", cell.replace("−", "-"))
    return int(whole[1]) if whole else cell


def number_in(cell: str, mark: str) -> float:
    """With groups of thousands, a currency, a per cent sign or an accountant's brackets; NaN if it is no number."""
    found = _DRESSED.fullmatch(cell.replace("−", "-").removeprefix("'"))
    if not found or bool(found[1]) != bool(found[5]):
        return math.nan
    digits = found[3].strip()
    if grouped := _GROUPED[mark].fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    try:
        value = float(found[2] + digits.replace(",", "."))
    except ValueError:
        return math.nan
    return value * (-1 if found[1] else 1) / (100 if found[4] else 1)


def is_number(cell: str) -> bool:
    return any(not math.isnan(number_in(cell, mark)) for mark in ".,")


def is_ambiguous(cell: str) -> bool:
    """As 1,234 is."""
    return _AMBIGUOUS.fullmatch(cell) is not None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The one that most numbers show beyond doubt."""
    marks = [
        found[1]
        for cell in cells
        if (found := re.search(r"([.,])\d[^.,]*$", cell)) and not is_ambiguous(cell) and is_number(cell)
        if cell.count(found[1]) == 1
    ]
    return max(".,", key=marks.count) if marks else None
