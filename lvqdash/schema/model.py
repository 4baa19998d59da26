"""What every typed input shares: it is frozen, strict about keys, and clear about what is wrong."""

from collections.abc import Callable, Iterable, KeysView, Mapping
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from lvqdash.schema.errors import Key, ScenarioError, invalid, joined, quoted, unknown_key

AnyModel = TypeVar("AnyModel", bound="Model")


class Model(BaseModel):
    """The base of all typed input. Any fault in it raises a `ScenarioError` that names the key.

    A field has a name in Python and a key in dicts, files and links. They differ only where the field has an alias, as
    `lam` has in `lambda`. Either is accepted in any letter case, and a value of None counts as left out.

    A subclass has two hooks besides its fields. `_prepare` sees the input before the fields are checked. `_check` sees
    the finished model, and raises `ScenarioError` if its fields do not fit together. The `_check` of every base class
    is run first, so none calls `super()`.
    """

    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)
    _checks: ClassVar[list[Callable[[Any], None]]]
    _names: ClassVar[dict[str, str]]
    """The name of each field, by its key."""
    _spellings: ClassVar[dict[str, str]]
    """The key for each name and key, written in lower case."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        cls._checks = [vars(base)["_check"] for base in reversed(cls.__mro__) if "_check" in vars(base)]
        cls._names = {field.alias or name: name for name, field in cls.model_fields.items()}
        cls._spellings = {spelling.lower(): key for key, name in cls._names.items() for spelling in (name, key)}

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise _explained(error) from None

    # Pydantic would otherwise call this __init__ for nested models too, before their keys are known to be text.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    def __eq__(self, other: object) -> bool:
        """Compare the fields alone, where pydantic would compare the cached arrays too."""
        names = self._names.values()
        return type(other) is type(self) and all(getattr(self, name) == getattr(other, name) for name in names)

    @classmethod
    def read(cls, fields: object) -> Self:
        """Return the model for a dict of its keys, or raise `ScenarioError`."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise _explained(error) from None

    @classmethod
    def known_keys(cls) -> KeysView[str]:
        """Return the keys of all fields, in the order of their declaration."""
        return cls._names.keys()

    @classmethod
    def field_name(cls, key: str) -> str:
        """Return the name of the attribute for a key, such as `lam` for `lambda`."""
        for own_key, name in cls._names.items():
            if key in (name, own_key):
                return name
        raise unknown_key(key, cls.known_keys())

    @classmethod
    def variants(cls) -> Iterable[type["Model"]]:
        """Return the classes that a field of this type may hold."""
        return [cls]

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Return a copy with some fields changed, unchecked, and without what was cached for the old values."""
        changes = {self.field_name(key): value for key, value in (update or {}).items()}
        copy = super().model_copy(update=changes, deep=deep)
        for name in vars(copy).keys() - type(self).model_fields.keys():
            del vars(copy)[name]
        return copy

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Return the fields to validate. A subclass turns its shorthands into fields here, and may change the dict."""
        return fields

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        """Return the given fields under their proper keys, and refuse a key that is unknown or given twice."""
        if isinstance(given, cls):
            return given
        known = cls.known_keys()
        if not isinstance(given, Mapping):
            keys = joined(", ", map(Key, known))
            raise invalid(["must be a table with keys among ", *keys, f", not {quoted(given)}"])
        fields: dict[str, Any] = {}
        for written, value in given.items():
            key = str(written).strip()
            key = cls._spellings.get(key.lower(), key)
            if key in fields:
                raise invalid("is given twice", key)
            fields[key] = value
        fields = cls._prepare({key: value for key, value in fields.items() if value is not None or key not in known})
        for key in fields:
            if key not in known:
                raise unknown_key(key, known)
        return fields

    @model_validator(mode="after")
    def _run_checks(self) -> Self:
        for check in self._checks:
            check(self)
        return self

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as a dict that JSON can hold, without those that are None."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


def _explained(error: ValidationError) -> ScenarioError:
    """Return the first of pydantic's findings as a `ScenarioError` with the whole dotted key."""
    first = error.errors(include_url=False)[0]
    cause = first.get("ctx", {}).get("error")
    if not isinstance(cause, ScenarioError):
        own_words = {"missing": "is required", "bool_parsing": "must be true or false"}
        problem = own_words.get(first["type"], first["msg"].replace("Input should", "must"))
        # What is left in pydantic's words is a whole sentence, such as "String should have at most 9 characters".
        cause = ScenarioError(problem) if problem == first["msg"] else invalid(problem)
    return cause.within(*first["loc"])
