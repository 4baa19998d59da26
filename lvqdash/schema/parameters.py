"""A number that users set. Its one declaration gives its check, its slider and its entry in the reference."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from pydantic import GetCoreSchemaHandler, model_validator
from pydantic_core import CoreSchema, core_schema

from lvqdash.kernels import Floats
from lvqdash.schema.errors import ANY_NUMBER, ScenarioError, invalid
from lvqdash.schema.model import Model
from lvqdash.schema.values import counted, number, whole_number, within

LONGEST_TIME = 1e9
MOST_KNOTS = 400
Time = Annotated[float, within(0, LONGEST_TIME)]


def check_ascending(values: tuple[float, ...], key: str) -> None:
    if list(values) == sorted(values):
        return
    for index, (earlier, later) in enumerate(pairwise(values), 1):
        if later < earlier:
            raise invalid(f"must be in ascending order, but {later:g} follows {earlier:g}", f"{key}.{index}")


class Schedule(Model):
    """A value that is linear between the given times and constant outside them. A time given twice is a jump."""

    times: Annotated[tuple[Time, ...], counted(1, MOST_KNOTS)]
    values: Annotated[tuple[Annotated[float, within(*ANY_NUMBER)], ...], counted(1, MOST_KNOTS)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.values) != len(self.times):
            raise invalid(f"must have one entry for each of the {len(self.times)} times", "values")
        check_ascending(self.times, "times")
        return self

    def at(self, times: Floats, after: bool = True) -> Floats:
        """The values just after the given times, or just before."""
        knots, values = np.array(self.times), np.array(self.values)
        index = np.searchsorted(knots, times, side="right" if after else "left")
        left, right = np.maximum(index - 1, 0), np.minimum(index, len(knots) - 1)
        span = knots[right] - knots[left]
        share = np.divide(times - knots[left], span, out=np.zeros(len(times)), where=span > 0)
        return values[left] + share * (values[right] - values[left])


@dataclass(frozen=True)
class Parameter:
    """Annotates a field of a scenario."""

    name: str
    symbol: str
    """As shown; what follows an underscore is a subscript."""
    help: str
    limits: tuple[float, float]
    """What a scenario may hold."""
    slider: tuple[float, float]
    step: float | None = None
    """None makes the slider logarithmic."""
    default: float | None = None
    """Where the slider starts, if the field has no default of its own."""
    whole: bool = False
    schedule: bool = False
    zero: bool = False
    """A logarithmic slider has a further stop at its left end, for 0."""
    unlimited: bool = False
    """The slider has a further stop at its right end, for no value at all."""

    def check(self, value: object) -> float | Schedule:
        if self.whole:
            return whole_number(value, int(self.limits[0]), int(self.limits[1]))
        if not self.schedule or not isinstance(value, (Mapping, Schedule)):
            return number(value, *self.limits)
        schedule = Schedule.read(value)
        for index, level in enumerate(schedule.values):
            try:
                number(level, *self.limits)
            except ScenarioError as error:
                raise error.within("values", index) from None
        return schedule

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self.check, handler(source))


@cache
def parameters_of(model: type[Model], prefix: str = "") -> dict[str, Parameter]:
    """The parameters of a model and of the models in it, by dotted key; `*` stands for any index of a list."""
    found: dict[str, Parameter] = {}
    for name, field in model.model_fields.items():
        key = prefix + (field.alias or name)
        for note in field.metadata:
            if isinstance(note, Parameter):
                found[key] = note
        listed = getattr(field.annotation, "__origin__", None) is tuple
        for inner in (field.annotation, *getattr(field.annotation, "__args__", ())):
            if isinstance(inner, type) and issubclass(inner, Model):
                for variant in inner.variants():
                    found |= parameters_of(variant, key + (".*." if listed else "."))
    return found


@cache
def entries_of(model: type[Model]) -> dict[str, Parameter]:
    """The declarations of the numbers in lists, such as `rule.edges.*`. These have no slider."""
    found: dict[str, Parameter] = {}
    for name, field in model.model_fields.items():
        for entry in getattr(field.annotation, "__args__", ()):
            found |= {f"{name}.*": note for note in getattr(entry, "__metadata__", ()) if isinstance(note, Parameter)}
        if isinstance(field.annotation, type) and issubclass(field.annotation, Model):
            for variant in field.annotation.variants():
                found |= {f"{name}.{key}": entry for key, entry in entries_of(variant).items()}
    return found


def key_pattern(key: str) -> str:
    """Return a dotted key with `*` in place of each index, such as `clusters.*.v` for `clusters.0.v`."""
    return re.sub(r"\.\d+(?=\.|$)", ".*", key)


def parameter_at(model: type[Model], key: str) -> Parameter | None:
    """The declaration behind a dotted key, such as `clusters.0.v`."""
    pattern = key_pattern(key)
    return parameters_of(model).get(pattern) or entries_of(model).get(pattern)
