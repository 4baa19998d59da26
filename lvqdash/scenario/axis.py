"""One axis of a sweep."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, InstanceOf, SerializeAsAny, model_validator

from lvqdash.rules import Rule
from lvqdash.schema.errors import ANY_NUMBER, ScenarioError, invalid
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Parameter
from lvqdash.schema.values import counted, number, one_of, text, whole, within

MOST_POINTS = 10_000
AxisValue = float | Rule | None
"""None leaves the key out, as for a rule without a window."""
_End = Annotated[float, within(*ANY_NUMBER)]


_SPELLINGS = {"k": "K", "n": "N", "r": "R", "q": "Q", "lam": "lambda"}


def spelt(key: str) -> str:
    """A dotted key as a scenario's fields spell it, whatever its letter case."""
    parts = (part.strip() for part in key.lower().split("."))
    return ".".join(_SPELLINGS.get(part, part) for part in parts)


def _value(value: object) -> AxisValue:
    return value if value is None or isinstance(value, Rule) else number(value, *ANY_NUMBER)


def _rule(index: int, value: object) -> Rule:
    try:
        return Rule.read(value)
    except ScenarioError as error:
        raise error.within("values", index) from None


_Value = SerializeAsAny[Annotated[float | InstanceOf[Rule] | None, BeforeValidator(_value)]]


class Axis(Model):
    """A key and its `values`, or `count` values from `low` to `high`. The values of the key `rule` are whole rules."""

    key: Annotated[str, text(60)]
    values: Annotated[tuple[_Value, ...], counted(1, MOST_POINTS)] | None = None
    low: _End | None = None
    high: _End | None = None
    count: Annotated[int, whole(2, MOST_POINTS)] | None = None
    spacing: Annotated[str, one_of("linear", "log")] | None = None
    """By default that of the key's slider."""

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if spelt(str(fields.get("key"))) == "rule":
            if (values := fields.get("values")) is None:
                raise invalid('is required: a list of rules, such as ["lvq1", {"name": "lfm"}]', "values")
            listed = [values] if isinstance(values, (str, Mapping, Rule)) or not np.iterable(values) else values
            fields["values"] = [
                _rule(index, value) for index, value in zip(range(MOST_POINTS + 1), listed, strict=False)
            ]
        return fields

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key in ("low", "high", "count", "spacing"):
            if self.values and getattr(self, key) is not None:
                raise invalid("stands in place of values; give one of them", key)
        if not self.values and (self.low, self.high, self.count) == (None, None, None):
            raise invalid("is required, unless low, high and count give a range", "values")
        for key in ("low", "high", "count"):
            if not self.values and getattr(self, key) is None:
                raise invalid("is required: a range has low, high and count", key)
        if self.spacing == "log" and min(self.low or 0, self.high or 0) <= 0:
            raise invalid("can be log only if low and high are above 0", "spacing")
        return self

    def to_dict(self) -> dict[str, Any]:
        listed = [value.to_dict() if isinstance(value, Rule) else value for value in self.values or ()]
        return super().to_dict() | ({"values": listed} if listed else {})

    def listed(self, parameter: Parameter | None) -> tuple[AxisValue, ...]:
        """The values, given the declaration of the key."""
        if self.values:
            return self.values
        low, high = self.low or 0.0, self.high or 0.0
        slider_is_log = parameter is not None and parameter.step is None and min(low, high) > 0
        spread = np.geomspace if (self.spacing == "log" if self.spacing else slider_is_log) else np.linspace
        inside = spread(low, high, self.count or 2)[1:-1]
        # Short numbers, unless the range is so narrow that they would be uneven.
        digits = 6 if abs(high - low) > 0.01 * max(abs(low), abs(high)) and len(inside) < 100 else 12
        values = [low, *(float(f"{value:.{digits}g}") for value in inside), high]
        return tuple(dict.fromkeys(float(round(value)) if parameter and parameter.whole else value for value in values))
