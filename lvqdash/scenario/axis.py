"""One axis of a sweep."""

from collections.abc import Mapping
from itertools import islice
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field, InstanceOf, SerializeAsAny

from lvqdash.rules import Rule
from lvqdash.schema.documented import Documented
from lvqdash.schema.errors import ANY_NUMBER, ScenarioError, invalid
from lvqdash.schema.parameters import Parameter
from lvqdash.schema.values import AnyNumber, counted, number, one_of, text, whole

MOST_POINTS = 10_000
AxisValue = float | Rule | None
"""A value on an axis. None leaves the key out, as for a rule without a window."""
_SPELLINGS = {"k": "K", "n": "N", "r": "R", "q": "Q", "lam": "lambda"}


def spelt(key: str) -> str:
    """Return a dotted key as a scenario's fields spell it, whatever its letter case."""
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


class Axis(Documented):
    """One axis of a sweep: a key and its `values`, or `count` values from `low` to `high`."""

    key: Annotated[str, text(60)] = Field(
        description="The dotted key to vary, such as `eta`, `clusters.0.p`, `clusters.*.ell` for all, or `rule`."
    )
    values: Annotated[tuple[_Value, ...], counted(1, MOST_POINTS)] | None = Field(
        default=None, description="The numbers, or the whole rules, that the key takes. A None leaves the key out."
    )
    low: AnyNumber | None = Field(default=None, description="The first value of a range, in place of `values`.")
    high: AnyNumber | None = Field(default=None, description="The last value of the range.")
    count: Annotated[int, whole(2, MOST_POINTS)] | None = Field(default=None, description="How many values it has.")
    spacing: Annotated[str, one_of("linear", "log")] | None = Field(
        default=None, description="How the range is spaced. With None it is spaced as the key's slider is."
    )

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if spelt(str(fields.get("key"))) == "rule":
            values = fields.get("values")
            if values is None:
                raise invalid('is required: a list of rules, such as ["lvq1", {"name": "lfm"}]', "values")
            if isinstance(values, (str, Mapping, Rule)) or not np.iterable(values):
                values = [values]
            fields["values"] = [_rule(index, value) for index, value in enumerate(islice(values, MOST_POINTS + 1))]
        return fields

    def _check(self) -> None:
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

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as a dict, in which a rule that is a function stays attached to its name."""
        fields = super().to_dict()
        if self.values:
            fields["values"] = [value.to_dict() if isinstance(value, Rule) else value for value in self.values]
        return fields

    def listed(self, parameter: Parameter | None) -> tuple[AxisValue, ...]:
        """Return all values of the axis. `parameter` is the key's declaration, which says how a range is spaced."""
        if self.values:
            return self.values
        low, high = self.low or 0.0, self.high or 0.0
        slider_is_log = parameter is not None and parameter.step is None and min(low, high) > 0
        is_log = self.spacing == "log" if self.spacing else slider_is_log
        spread = np.geomspace if is_log else np.linspace
        inside = spread(low, high, self.count or 2)[1:-1]
        # The numbers are kept short, unless the range is so narrow that they would be uneven.
        digits = 6 if abs(high - low) > 0.01 * max(abs(low), abs(high)) and len(inside) < 100 else 12
        values = [low, *(float(f"{value:.{digits}g}") for value in inside), high]
        if parameter and parameter.whole:
            values = [float(round(value)) for value in values]
        return tuple(dict.fromkeys(values))
