"""Single values and lists, read as people type them."""

import contextlib
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from lvqdash.schema.errors import ANY_NUMBER, Form, Part, Range, ScenarioError, invalid, quoted, suggestion_parts

LONGEST_LABEL = 24
HIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
"""The characters that a text may not hold: controls, halves of a surrogate pair, and marks that turn the text round.

Joiners are allowed, since emoji and some scripts need them.
"""


@dataclass(frozen=True, kw_only=True)
class Check(BeforeValidator):
    """An annotation that checks and converts the value of a field, and can tell `help()` what it allows."""

    allows: str


def _given(value: object) -> Part:
    """Return a refused value as a part of a problem. A float stays one, so that a page can shorten it."""
    return value if isinstance(value, float) else quoted(value)


def _native(value: Any) -> Any:
    """Return Python's own number or list, in place of NumPy's or of anything else that converts to an array."""
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value


def number(value: object, low: float, high: float) -> float:
    """Return a value as a number within the limits, or raise `ScenarioError`.

    It may be text as people type it, with a decimal comma or a typographic minus.
    """
    if type(value) is float and low <= value <= high:
        return value + 0.0
    value = _native(value)
    result = math.nan
    if isinstance(value, str):
        text = value.strip().replace("−", "-")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            whole, decimal = text.replace(",", ""), text.replace(",", ".")
            problem = f"the comma in {quoted(value)} is ambiguous; write {whole} or {decimal}"
            raise ScenarioError(problem, form=Form.ABOUT_VALUE)
        if len(text) <= 400 and re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", text):
            result = float(text.replace(",", "."))
    elif isinstance(value, (int, float, Real, Decimal)) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError, ValueError):
            result = float(value)
    if not low <= result <= high:
        raise invalid(["must be a number", Range(low, high), ", not ", _given(value)])
    return result + 0.0  # Adding 0.0 turns −0.0 into 0.0.


def is_unlimited(value: object) -> bool:
    """Return whether a value says that a parameter is left out, as a slider's last stop ∞ does."""
    return str(value).strip().lower() in ("", "∞", "inf", "infinity", "none", "off")


def whole_number(value: object, low: int, high: int) -> int:
    """Return a value as a whole number within the limits, or raise `ScenarioError`."""
    try:
        result = number(value, low, high)
    except ScenarioError:
        result = math.nan
    if not result.is_integer():
        raise invalid([f"must be a whole number from {low:,} to {high:,}, not ", _given(value)])
    return int(result)


def within(low: float, high: float) -> Check:
    """Return the annotation for a field that holds a number within these limits."""
    return Check(lambda value: number(value, low, high), allows=f"a number{Range(low, high)}")


AnyNumber = Annotated[float, within(*ANY_NUMBER)]


def whole(low: int, high: int) -> Check:
    """Return the annotation for a field that holds a whole number within these limits."""
    return Check(lambda value: whole_number(value, low, high), allows=f"a whole number from {low:,} to {high:,}")


def entries(value: Any, least: int, most: int) -> Any:
    """Return a list with a limited number of entries, or raise `ScenarioError`. A single value is a list of one."""
    value = _native(value)
    if isinstance(value, Mapping):
        raise invalid("must be a list, not a table of keys")
    items = value if isinstance(value, (list, tuple, range)) else [value]
    if not least <= len(items) <= most:
        raise invalid(f"must list from {least} to {most:,} entries, not {len(items):,}")
    return items


def counted(least: int, most: int) -> Check:
    """Return the annotation for a field that holds such `entries`."""
    length = f"{most:,}" if least == most else f"{least} to {most:,}"
    return Check(lambda value: entries(value, least, most), allows=f"a list of {length} entries")


def plain_name(name: str) -> str:
    """Return a name in lower case and without spaces, dots or dashes, so that its spellings compare equal."""
    name = re.sub(r"\+/?[-−–]", "±", "".join(name.split()))
    return re.sub(r"[_.-]", "", name).lower()


def choose(value: object, names: Iterable[str], aliases: Mapping[str, str] | None = None, key: str = "") -> str:
    """Return the one of `names` that a value spells, whatever its letter case and spacing, or raise `ScenarioError`.

    `aliases` maps further spellings to names. Names that are a `Key` or a `RuleName` keep that type in the message.
    The error gets the `key`, which is needed only outside the check of a field.
    """
    names = list(names)
    value = _native(value)
    if isinstance(value, str):
        if value in names:
            return value
        spellings = {plain_name(alias): name for alias, name in (aliases or {}).items()}
        spellings |= {plain_name(name): name for name in names}
        if plain_name(value) in spellings:
            return str(spellings[plain_name(value)])
    problem = [f"{quoted(value)} is not known; ", *suggestion_parts(str(value), names)]
    raise ScenarioError(problem, key, Form.ABOUT_VALUE)


def one_of(*names: str) -> Check:
    """Return the annotation for a field that holds one of these names."""
    return Check(lambda value: choose(value, names), allows=f"one of {', '.join(names)}")


def _text(value: object, longest: int) -> str:
    value = _native(value)
    text = str(value).strip() if isinstance(value, (str, int, float, Decimal)) else None
    if text is None or len(text) > longest:
        raise invalid(f"must be text of at most {longest} characters, not {quoted(value)}")
    text = " ".join(text.split())
    if hidden := HIDDEN.search(text):
        raise invalid(f"holds the invisible character U+{ord(hidden[0]):04X}; remove it")
    return text


def text(longest: int) -> Check:
    """Return the annotation for a field that holds a line of text with at most so many characters."""
    return Check(lambda value: _text(value, longest), allows=f"text of at most {longest} characters")


def _label(value: object) -> int | str:
    """Return a label as a whole number if it reads as one, so that 1, "1" and "1.0" name the same class."""
    name = _text(value, LONGEST_LABEL).replace("−", "-")
    if not name:
        raise invalid("must be a whole number or a short name, not empty")
    return int(name.partition(".")[0]) if re.fullmatch(r"[+-]?[0-9]{1,9}(\.0*)?", name) else name


Label = Annotated[int | str, Check(_label, allows=f"a whole number or a name of at most {LONGEST_LABEL} characters")]
