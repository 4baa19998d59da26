"""The list of fields that `help()` shows for a public class. It is written from the fields' declarations."""

import inspect
import textwrap
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic.fields import FieldInfo

from lvqdash.schema.model import Model


class Documented(Model):
    """A model whose docstring is completed, when its class is made, with an entry for each of its fields.

    The meaning of a field is the `help` of its `Parameter`, followed by the `description` of its `Field`. A field that
    a subclass declares again keeps its description. What a field allows is told by the checks that annotate it.
    """

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        cls.__doc__ = "\n".join([inspect.cleandoc(cls.__doc__ or ""), "", "Attributes:", *cls.field_entries()])

    @classmethod
    def field_entries(cls, prefix: str = "") -> Iterator[str]:
        """Yield the entry of each field, followed by those of the fields inside it, such as `init.R`."""
        for name, field in cls.model_fields.items():
            notes = [*field.metadata, *_notes_in(field.annotation)]
            meanings = [note.help for note in notes if hasattr(note, "help")]
            allowed = ", each ".join(note.allows for note in notes if hasattr(note, "allows"))
            heading = f"{prefix}{name} (or {field.alias}):" if field.alias else f"{prefix}{name}:"
            limits = f"It is {allowed}." if allowed else ""
            sentences = [heading, *meanings, cls._description(name), limits, _default(field)]
            yield _wrapped(" ".join(filter(None, sentences)))
            if meanings:
                continue
            for inner in notes:
                # A class with many variants, as `Rule` is, has a help of its own.
                if inspect.isclass(inner) and issubclass(inner, Documented) and list(inner.variants()) == [inner]:
                    yield from inner.field_entries(f"{prefix}{name}[i]." if allowed else f"{prefix}{name}.")

    @classmethod
    def _description(cls, name: str) -> str:
        """Return the description of a field, from this class or else from the nearest base that gives one."""
        for base in cls.__mro__:
            if issubclass(base, Model) and name in base.model_fields and base.model_fields[name].description:
                return str(base.model_fields[name].description)
        return ""


def _notes_in(annotation: Any) -> Iterator[Any]:
    """Yield the annotations and the types inside a type, those of a list before those of its entries."""
    yield from getattr(annotation, "__metadata__", ())
    yield annotation
    for inner in getattr(annotation, "__args__", ()):
        yield from _notes_in(inner)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "It has no default."
    if field.default_factory or isinstance(field.default, Model):
        return "By default its own fields have their defaults."
    return f"The default is {field.default!r}."


@cache
def _wrapped(entry: str) -> str:
    """Return an entry as indented lines. Most fields are inherited many times, and are wrapped only once."""
    return textwrap.fill(entry, 100, initial_indent=" " * 4, subsequent_indent=" " * 8, break_on_hyphens=False)
