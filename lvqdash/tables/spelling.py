"""The ways in which people's tables spell numbers, gaps and labels."""

import math
import re

from lvqdash.schema.values import HIDDEN

NO_LABEL = frozenset(["", "?", "na", "n/a", "#n/a", "#na", "<na>", "nan", "null"])
"""The cells, in lower case, that mean a missing value in any column."""
MISSING = NO_LABEL | {"-", "--", "–", "—", ".", "none", "n.a.", "missing", "#nv", "#div/0!"}
"""The cells that mean a missing value in a column of numbers. Among words, "-" or "none" may well be a class."""
LONGEST_NAME = 200
_DRESSED = re.compile(r"(\(?)([+-]?)\s?[$€£¥]?\s?([+-]?[\d.,][\d.,'’ \u202f]*(?:[eE][+-]?\d+)?)\s?(%?)[$€£¥]?(\)?)")
"""This matches a number with what may stand around it. `number_in` names its groups."""
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{other}'’ \u202f])(\d{{2,3}}\1)*\d{{3}}([{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
"""These match a number with groups of thousands, by its decimal mark. The first group is the separator."""
_WHOLE = re.compile(r"([+-]?[0-9]{1,9})([.,]0{0,2}|\.0*)?")
_AS_NUMPY_SAVES = re.compile(r"-?\d\.\d+e\+0[0-8]")
MARKS = {".": "point", ",": "comma"}
"""The decimal marks, with their names."""


def tidy(cell: str) -> str:
    """Return a cell on one line, with single spaces, without invisible characters, and cut to `LONGEST_NAME`."""
    return HIDDEN.sub("", " ".join(cell[: 4 * LONGEST_NAME].replace("\u200b", "").split()))[:LONGEST_NAME].strip()


def name_of(cell: str) -> str:
    """Return a column's name without the "# " with which NumPy and gnuplot begin a header."""
    return re.sub(r"^# (?!of\b)", "", cell)


def label_of(cell: str) -> int | str:
    """Return the label that a cell spells, so that 1, 1.0 and 1.000e+00 are one label."""
    if _AS_NUMPY_SAVES.fullmatch(cell):
        cell = f"{float(cell):.15g}"
    whole = _WHOLE.fullmatch(cell.replace("−", "-"))
    return int(whole[1]) if whole else cell


def plain_number(cell: str) -> float:
    """Return the number that Python reads in a cell, or NaN if it reads none."""
    try:
        return float(cell)
    except ValueError:
        return math.nan


def number_in(cell: str, mark: str) -> float:
    """Return the number that a cell spells with this decimal mark, or NaN if it spells none.

    The number may have groups of thousands and a currency sign. A per cent sign divides it by 100, and brackets make it
    negative, as in accounts. So "($1,234.50)" is −1234.5 if the mark is a point. A number such as 0,5, whose comma or
    point cannot separate thousands, is read with either mark.
    """
    found = _DRESSED.fullmatch(cell.replace("−", "-").removeprefix("'"))
    if not found:
        return math.nan
    opening, sign, digits, per_cent, closing = found.groups()
    if bool(opening) != bool(closing):
        return math.nan
    digits = digits.strip()
    if grouped := _GROUPED[mark].fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    value = plain_number(sign + digits.replace(",", "."))
    return value * (-1 if opening else 1) / (100 if per_cent else 1)


def is_number(cell: str) -> bool:
    """Return whether a cell spells a number with either decimal mark."""
    return any(not math.isnan(number_in(cell, mark)) for mark in ".,")


def other_mark(mark: str) -> str:
    """Return the decimal comma for the point, and the point for the comma."""
    return "," if mark == "." else "."


def is_ambiguous(cell: str) -> bool:
    """Return whether the cell is one number with a decimal point and another with a decimal comma, as 1,234 is."""
    return abs(number_in(cell, ".") - number_in(cell, ",")) > 0


def mark_shown(cell: str) -> str | None:
    """Return the decimal mark that a number shows beyond doubt, or None. It is a comma for 0,5 and for 1.234.567."""
    if not re.search(r"[.,]\d", cell) or is_ambiguous(cell):
        return None
    readable = [mark for mark in MARKS if not math.isnan(number_in(cell, mark))]
    if len(readable) == 2:
        return "." if "." in cell else ","
    return readable[0] if readable else None
