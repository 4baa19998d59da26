"""Single values and lists, read as people type them."""

import contextlib
import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from lvqdash.schema.errors import ScenarioError, quoted, suggestion

LONGEST_LABEL = 24
HIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
"""Control characters, halves of a pair, and marks that turn the text round. Joiners belong to emoji and to scripts."""


def _native(value: Any) -> Any:
    """Python's own number or list, for NumPy's and for whatever converts to an array."""
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value


def number(value: object, low: float, high: float) -> float:
    """A number within limits, also as people type it: in quotes, with a decimal comma or a typographic minus."""
    if type(value) is float and low <= value <= high:
        return value + 0.0
    result, value = math.nan, _native(value)
    if isinstance(value, str):
        text = value.strip().replace("−", "-")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            whole, decimal = text.replace(",", ""), text.replace(",", ".")
            raise ScenarioError(f"the comma in {quoted(value)} is ambiguous; write {whole} or {decimal}")
        if re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", text[:400]) and len(text) <= 400:
            result = float(text.replace(",", "."))
    elif isinstance(value, (int, float, Real, Decimal)) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError, ValueError):
            result = float(value)
    if not low <= result <= high:
        raise ScenarioError(f"must be a number from {low:g} to {high:g}, not {quoted(value)}")
    return result + 0.0  # no −0


def is_unlimited(value: object) -> bool:
    """Whether it says that a parameter has no value, as a slider's last stop does."""
    return str(value).strip().lower() in ("", "∞", "inf", "infinity", "none", "off")


def whole_number(value: object, low: int, high: int) -> int:
    try:
        result = number(value, low, high)
    except ScenarioError:
        result = math.nan
    if not result.is_integer():
        raise ScenarioError(f"must be a whole number from {low:,} to {high:,}, not {quoted(value)}")
    return int(result)


def within(low: float, high: float) -> BeforeValidator:
    return BeforeValidator(lambda value: number(value, low, high))


def whole(low: int, high: int) -> BeforeValidator:
    return BeforeValidator(lambda value: whole_number(value, low, high))


def counted(least: int, most: int) -> BeforeValidator:
    """Marks a list of limited length. A single value stands for a list of one."""

    def check(value: Any) -> Any:
        value = _native(value)
        if isinstance(value, Mapping):
            raise ScenarioError("must be a list, not a table of keys")
        items = value if isinstance(value, (list, tuple, range)) else [value]
        if not least <= len(items) <= most:
            raise ScenarioError(f"must list from {least} to {most:,} entries, not {len(items):,}")
        return items

    return BeforeValidator(check)


def plain_name(name: str) -> str:
    return re.sub(r"[\s_.-]", "", re.sub(r"\+/?[-−–]", "±", "".join(name.split()))).lower()


def choose(value: object, names: Iterable[str], aliases: Mapping[str, str] | None = None) -> str:
    """One of `names`, whatever its letter case and spacing."""
    names, value = list(names), _native(value)
    if isinstance(value, str) and value in names:
        return value
    spellings = {
        plain_name(spelling): name for spelling, name in [*(aliases or {}).items(), *zip(names, names, strict=True)]
    }
    if isinstance(value, str) and plain_name(value) in spellings:
        return spellings[plain_name(value)]
    raise ScenarioError(f"{quoted(value)} is not known; {suggestion(str(value), names)}")


def one_of(*names: str) -> BeforeValidator:
    return BeforeValidator(lambda value: choose(value, names))


def _text(value: object, longest: int) -> str:
    value = _native(value)
    text = str(value).strip() if isinstance(value, (str, int, float, Decimal)) else None
    if text is None or len(text) > longest:
        raise ScenarioError(f"must be text of at most {longest} characters, not {quoted(value)}")
    if hidden := HIDDEN.search(text := " ".join(text.split())):
        raise ScenarioError(f"holds the invisible character U+{ord(hidden[0]):04X}; remove it")
    return text


def text(longest: int) -> BeforeValidator:
    return BeforeValidator(lambda value: _text(value, longest))


def _label(value: object) -> int | str:
    name = _text(value, LONGEST_LABEL).replace("−", "-")
    if not name:
        raise ScenarioError("must be a whole number or a short name, not empty")
    return int(name.partition(".")[0]) if re.fullmatch(r"[+-]?[0-9]{1,9}(\.0*)?", name) else name


Label = Annotated[int | str, BeforeValidator(_label)]
