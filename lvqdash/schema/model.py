"""What every part of a scenario shares: frozen, strict about keys, and clear about what is wrong."""

import contextlib
import difflib
import math
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Annotated, Any, ClassVar, Self, TypeVar

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator


class ScenarioError(ValueError):
    """A scenario that cannot be run. `key` is the dotted path to the fault, and `problem` says what is allowed."""

    def __init__(self, problem: str, key: str = "") -> None:
        super().__init__(problem, key)
        self.problem, self.key = problem, key

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}" if self.key else self.problem

    def within(self, *path: str | int) -> "ScenarioError":
        return ScenarioError(self.problem, ".".join(str(part) for part in (*path, self.key) if part != ""))


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    if isinstance(value, (Mapping, list, tuple)):
        return "a table of keys" if isinstance(value, Mapping) else "a list"
    if isinstance(value, int) and abs(value) > 1e18:
        return "a huge number"
    text = repr(value) if isinstance(value, str) else "null" if value is None else str(value)
    return text if len(text) <= 40 else text[:39] + "…"


def suggestion(word: str, known: Iterable[str]) -> str:
    known = list(known)
    close = difflib.get_close_matches(word[:60].lower(), [name.lower() for name in known], n=1, cutoff=0.5)
    guess = "".join(f"did you mean {name!r}? " for name in known if name.lower() in close)
    return f"{guess}{'Allowed' if guess else 'allowed'}: {', '.join(known)}"


def number(value: object, low: float, high: float) -> float:
    """A number within limits, also as people type it: in quotes, with a decimal comma or a typographic minus."""
    if type(value) is float and low <= value <= high:
        return value + 0.0
    result = math.nan
    if isinstance(value, str):
        text = value.strip().replace("−", "-")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            whole, decimal = text.replace(",", ""), text.replace(",", ".")
            raise ScenarioError(f"the comma in {quoted(value)} is ambiguous; write {whole} or {decimal}")
        if re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", text[:400]) and len(text) <= 400:
            result = float(text.replace(",", "."))
    elif isinstance(value, (int, float, Real)) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError):
            result = float(value)
    if not low <= result <= high:
        raise ScenarioError(f"must be a number from {low:g} to {high:g}, not {quoted(value)}")
    return result + 0.0  # no −0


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
        if isinstance(value, np.ndarray):
            value = value.tolist()
        if isinstance(value, Mapping):
            raise ScenarioError("must be a list, not a table of keys")
        items = value if isinstance(value, (list, tuple, range)) else [value]
        if not least <= len(items) <= most:
            raise ScenarioError(f"must list from {least} to {most:,} entries, not {len(items):,}")
        return items

    return BeforeValidator(check)


def _plain_name(name: str) -> str:
    return re.sub(r"[\s_.-]", "", name).lower()


def choose(value: object, names: Iterable[str], aliases: Mapping[str, str] | None = None) -> str:
    """One of `names`, whatever its letter case and spacing."""
    names = list(names)
    if isinstance(value, str) and value in names:
        return value
    spellings = {
        _plain_name(spelling): name for spelling, name in [*(aliases or {}).items(), *zip(names, names, strict=True)]
    }
    if isinstance(value, str) and _plain_name(value) in spellings:
        return spellings[_plain_name(value)]
    raise ScenarioError(f"{quoted(value)} is not known; {suggestion(str(value), names)}")


def one_of(*names: str) -> BeforeValidator:
    return BeforeValidator(lambda value: choose(value, names))


def _text(value: object, longest: int) -> str:
    text = str(value).strip() if isinstance(value, (str, int, float)) else None
    if text is None or len(text) > longest or not all(part.isprintable() for part in text.split()):
        raise ScenarioError(f"must be text of at most {longest} characters, not {quoted(value)}")
    return " ".join(text.split())


def text(longest: int) -> BeforeValidator:
    return BeforeValidator(lambda value: _text(value, longest))


def _label(value: object) -> int | str:
    name = _text(value, 24).replace("−", "-")
    if not name:
        raise ScenarioError("must be a whole number or a short name, not empty")
    return int(name.partition(".")[0]) if re.fullmatch(r"[+-]?[0-9]{1,9}(\.0*)?", name) else name


Label = Annotated[int | str, BeforeValidator(_label)]
AnyModel = TypeVar("AnyModel", bound="Model")


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)
    _spellings: ClassVar[dict[str, str]]

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        keys = {name: field.alias or name for name, field in cls.model_fields.items()}
        cls._spellings = {spelling.lower(): key for name, key in keys.items() for spelling in (name, key)}

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise _explained(error) from None

    # Pydantic would otherwise call this __init__ for nested models too, before their keys are known to be text.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    def __eq__(self, other: object) -> bool:
        """By the fields alone: pydantic would compare the cached arrays too."""
        fields = type(self).model_fields
        return type(other) is type(self) and all(getattr(self, name) == getattr(other, name) for name in fields)

    @classmethod
    def read(cls, fields: object, **limits: float) -> Self:
        try:
            return cls.model_validate(fields, context=limits)
        except ValidationError as error:
            raise _explained(error) from None

    @classmethod
    def known_keys(cls) -> list[str]:
        return list(dict.fromkeys(cls._spellings.values()))

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Subclasses turn shorthands into fields here."""
        return fields

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        if isinstance(given, cls):
            return given
        known = cls.known_keys()
        if not isinstance(given, Mapping):
            raise ScenarioError(f"must be a table with keys among {', '.join(known)}, not {quoted(given)}")
        fields: dict[str, Any] = {}
        for written, value in given.items():
            key = str(written).strip()
            key = cls._spellings.get(key.lower(), key)
            if key in fields:
                raise ScenarioError("is given twice", key)
            fields[key] = value
        fields = cls._prepare({key: value for key, value in fields.items() if value is not None or key not in known})
        for key in fields:
            if key not in known:
                raise ScenarioError(f"unknown key; {suggestion(key, known)}", key[:60])
        return fields

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


def _explained(error: ValidationError) -> ScenarioError:
    first = error.errors(include_url=False)[0]
    cause = first.get("ctx", {}).get("error")
    if not isinstance(cause, ScenarioError):
        problems = {"missing": "is required", "bool_parsing": "must be true or false"}
        cause = ScenarioError(problems.get(first["type"], first["msg"].replace("Input should", "must")))
    return cause.within(*first["loc"])
