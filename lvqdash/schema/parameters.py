"""The numbers that users set. The one declaration of each gives its check, its slider and its documentation."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, get_args, get_origin

import numpy as np
from pydantic import Field, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from lvqdash.kernels import Floats
from lvqdash.schema.documented import Documented
from lvqdash.schema.errors import Range, ScenarioError, invalid
from lvqdash.schema.model import Model
from lvqdash.schema.values import AnyNumber, counted, number, whole_number, within

LONGEST_TIME = 1e9
MOST_KNOTS = 400
Time = Annotated[float, within(0, LONGEST_TIME)]


def check_ascending(values: tuple[float, ...], key: str) -> None:
    """Raise `ScenarioError` if a value in the list with this key is below the one before it."""
    if list(values) == sorted(values):
        return
    for index, (earlier, later) in enumerate(pairwise(values), 1):
        if later < earlier:
            raise invalid(f"must be in ascending order, but {later:g} follows {earlier:g}", f"{key}.{index}")


class Schedule(Documented):
    """A value that changes with time. It is linear between the given times, and constant before and after them.

    It can stand in place of the learning rate, a rule's parameter, the drift or one prior. Each time with its value is
    called a knot, and a time that is given twice makes a jump:

        Schedule(times=[0, 50], values=[1.0, 0.1])  # falls from 1 to 0.1, and stays there
        Schedule(times=[20, 20], values=[0.8, 0.2])  # jumps at the time 20
    """

    times: Annotated[tuple[Time, ...], counted(1, MOST_KNOTS)] = Field(
        description="The times of the knots, in ascending order and in the scenario's unit of time."
    )
    values: Annotated[tuple[AnyNumber, ...], counted(1, MOST_KNOTS)] = Field(
        description="The value at each of the times. These must lie within the range of the parameter that they set."
    )

    def _check(self) -> None:
        if len(self.values) != len(self.times):
            raise invalid(f"must have one entry for each of the {len(self.times)} times", "values")
        check_ascending(self.times, "times")

    def at(self, times: Floats, after: bool = True) -> Floats:
        """Return the value at each of the times. At a jump it is the value just after, or else the one just before."""
        knots = np.array(self.times)
        values = np.array(self.values)
        index = np.searchsorted(knots, times, side="right" if after else "left")
        left, right = np.maximum(index - 1, 0), np.minimum(index, len(knots) - 1)
        span = knots[right] - knots[left]
        share = np.divide(times - knots[left], span, out=np.zeros(len(times)), where=span > 0)
        return values[left] + share * (values[right] - values[left])


@dataclass(frozen=True)
class Parameter:
    """The declaration of a number that users set, as in `eta: Annotated[float, Parameter(...)]`.

    It checks the field's value. The slider, its name on a page, the glossary and `help()` are made from it too.
    """

    name: str
    """The name beside the slider, such as "Learning rate"."""
    symbol: str
    """The symbol as it is shown. What follows an underscore is a subscript."""
    help: str
    """A sentence or two on what it means."""
    limits: tuple[float, float]
    """The least and the largest value that a scenario may hold."""
    slider: tuple[float, float]
    """The two ends of the slider."""
    step: float | None = None
    """The step of the slider. None makes it logarithmic."""
    default: float | None = None
    """The value at which the slider starts, if the field has no default of its own."""
    whole: bool = False
    """It takes only whole numbers."""
    schedule: bool = False
    """It takes a `Schedule` as well as a number."""
    zero: bool = False
    """A logarithmic slider has a further stop at its left end, for 0."""
    unlimited: bool = False
    """The slider has a further stop at its right end, for no value at all."""
    alters_data: bool = False
    """Any value but 0 makes the examples differ from those of the plain clusters. See `Learner.alterations`."""

    @property
    def allows(self) -> str:
        """Return the words that tell `help()` which values are valid."""
        low, high = self.limits
        if self.whole:
            return f"a whole number from {low:,.0f} to {high:,.0f}"
        return f"a number{Range(low, high)}" + (", or a Schedule" if self.schedule else "")

    def check(self, value: object) -> float | Schedule:
        """Return what was given as a number or a schedule within the limits, or raise `ScenarioError`."""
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


def _list_of_models(annotation: Any) -> Any:
    """Return `tuple[M, ...]` if the annotation is that of an optional, checked list of a model M, and else None."""
    for option in get_args(annotation):
        listed = get_args(option)[0] if get_origin(option) is Annotated else None
        entry = get_args(listed)[0] if get_origin(listed) is tuple else None
        if isinstance(entry, type) and issubclass(entry, Model):
            return listed
    return None


@cache
def declarations_of(model: type[Model], prefix: str = "") -> dict[str, Parameter]:
    """Return the parameters of a model and of the models in it, by dotted key. `*` stands for any index of a list."""
    found: dict[str, Parameter] = {}
    for name, field in model.model_fields.items():
        key = prefix + (field.alias or name)
        for note in field.metadata:
            if isinstance(note, Parameter):
                found[key] = note
        annotation = _list_of_models(field.annotation) or field.annotation
        if get_origin(annotation) is tuple:
            key += ".*"
        for inner in (annotation, *get_args(annotation)):
            for note in get_args(inner):
                if isinstance(note, Parameter):
                    found[key] = note
            if isinstance(inner, type) and issubclass(inner, Model):
                for variant in inner.variants():
                    found |= declarations_of(variant, f"{key}.")
    return found


@cache
def parameters_of(model: type[Model], prefix: str = "") -> dict[str, Parameter]:
    """Return the declarations that have a slider. Those of the numbers in a list, such as `rule.edges.*`, have none."""
    return {key: each for key, each in declarations_of(model, prefix).items() if not key.endswith("*")}


def key_pattern(key: str) -> str:
    """Return a dotted key with `*` in place of each index, such as `clusters.*.v` for `clusters.0.v`."""
    return re.sub(r"\.\d+(?=\.|$)", ".*", key)


def parameter_at(model: type[Model], key: str) -> Parameter | None:
    """Return the declaration behind a dotted key, such as `clusters.0.v`, or None if it has none."""
    return declarations_of(model).get(key_pattern(key))
