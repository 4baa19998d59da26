"""How numbers, gaps and labels are spelt in people's tables."""

import math
import re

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
_WHOLE = re.compile(r"([+-]?[0-9]{1,9})([.,]0{0,2}|\.0*)?")
_AS_NUMPY_SAVES = re.compile(r"-?\d\.\d+e\+0[0-8]")
MARKS = {".": "point", ",": "comma"}
"""The decimal marks, with their names."""


def tidy(cell: str) -> str:
    """On one line, without what cannot be seen."""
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


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


def is_ambiguous(cell: str) -> bool:
    """Return whether the cell is one number with a decimal point and another with a decimal comma, as 1,234 is."""
    return abs(number_in(cell, ".") - number_in(cell, ",")) > 0


def mark_shown(cell: str) -> str | None:
    """Return the decimal mark that a number shows beyond doubt: a comma for 0,5 and for 1.234.567."""
    if not re.search(r"[.,]\d", cell) or is_ambiguous(cell):
        return None
    readable = [mark for mark in MARKS if not math.isnan(number_in(cell, mark))]
    if len(readable) == 2:
        return "." if "." in cell else ","
    return readable[0] if readable else None
