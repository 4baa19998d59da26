"""The points of a sweep."""

import math
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from lvqdash.rules import Rule
from lvqdash.scenario.axis import MOST_POINTS, AxisValue, spelt
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Asymptotics, Dynamics
from lvqdash.scenario.keys import assigned_together
from lvqdash.schema.errors import AtPoint, Key, Part, RuleName, ScenarioError, invalid
from lvqdash.schema.parameters import parameter_at

Values = tuple[AxisValue, ...]
"""The values along one axis, or the value on each axis at one point."""
MOST_ROWS = 2_000_000
"""The limit on the number of points, multiplied by the number of times that each reports."""
MOST_TIMES_MEASURED = 5
IN_THE_LONG_RUN = "asymptotics."
"""On a page, which holds a `Dynamics`, this stands before a measure that is of the learner's `Asymptotics`."""


def task_and_measure(name: str) -> tuple[type[Dynamics | Asymptotics], str]:
    """Return the task and the measure that a page's name for a measure stands for."""
    task = Asymptotics if name.startswith(IN_THE_LONG_RUN) else Dynamics
    return task, task.spelt_measure(name.removeprefix(IN_THE_LONG_RUN))


class SweepAxis(NamedTuple):
    """An axis with its key in its proper spelling, and with all its values listed."""

    key: str
    values: Values


class Sweep:
    """A scenario's sweep. Its points are counted with the last axis varying fastest.

    Attributes:
        axes: The one or two axes.
        shape: The number of values on each axis.
        count: The number of points.
        measure: The scenario's measure, or else the task's default, if it has one.
        measures_column: It is true if that is a number of the result, by its name, and none of the task's `measures`.
        is_of_curve: It is true if the measure is read at the scenario's times. For a column, only the result can tell.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._fields = scenario.to_dict()
        del self._fields["sweep"]
        self._fields.pop("measure", None)
        keys = [spelt(axis.key) for axis in scenario.sweep or ()]
        self._keys = ["init.asymmetry" if key == "asymmetry" else key for key in keys]
        self.axes = [
            SweepAxis(spelt(axis.key), axis.listed(parameter_at(type(scenario), key)))
            for axis, key in zip(scenario.sweep or (), self._keys, strict=True)
        ]
        self.shape = tuple(len(axis.values) for axis in self.axes)
        self.count = math.prod(self.shape)
        self.measure = scenario.measure or next(iter(scenario.measures), None)
        self.measures_column = self.measure not in (None, *scenario.measures)
        self.is_of_curve = self.measure in ("error", "delta_q", "angle")
        self._check_axes()

    def _check_axes(self) -> None:
        if self.count > MOST_POINTS:
            raise invalid(f"may have at most {MOST_POINTS:,} points, not {self.count:,}", "sweep")
        if self.count * len(self._fields.get("times", ())) > MOST_ROWS:
            raise ScenarioError(f"its points times the `times` of each may come to at most {MOST_ROWS:,}", "sweep")
        if len(set(self._keys)) < len(self.axes):
            raise ScenarioError("the two axes must have different keys", "sweep.1.key")
        for index, (key, values) in enumerate(self.axes):
            if key.split(".")[0] in ("sweep", "task", "version", "measure"):
                raise ScenarioError([Key(key), " cannot be swept"], f"sweep.{index}.key")
            if key in ("eta", "eta_ratio") and 0 in values and any(values):
                problem = "may not mix 0, the limit of small rates, with other rates: their units of time differ"
                raise invalid(problem, f"sweep.{index}.values")

    def values(self, index: int) -> Values:
        """Return the value on each axis at the point with this index."""
        places = np.unravel_index(index, self.shape)
        return tuple(axis.values[place] for axis, place in zip(self.axes, places, strict=True))

    def point(self, values: Values) -> Scenario:
        """Return the scenario with the axes' keys set to these values."""
        plain = [value.to_dict() if isinstance(value, Rule) else value for value in values]
        try:
            return self.scenario.read(assigned_together(self._fields, dict(zip(self._keys, plain, strict=True))))
        except ScenarioError as error:
            where: list[Part] = []
            for axis, value in zip(self.axes, values, strict=True):
                shown = RuleName(value.name) if isinstance(value, Rule) else value
                where += [", ", Key(axis.key), " = ", "None" if shown is None else shown]
            del where[0]  # No comma stands before the first axis.
            raise ScenarioError([AtPoint(where, error)], "sweep") from None

    def computed(self, values: Values) -> Scenario:
        """Return the scenario that is computed at a point: the point itself, or its `Asymptotics` for a limit."""
        point = self.point(values)
        return point.as_task(Asymptotics) if self.is_of_limits and not isinstance(point, Asymptotics) else point

    @property
    def is_of_limits(self) -> bool:
        """Return whether the measure needs each point's limit after endless training."""
        return self.measure in ("limit", "limit_or_least") and not self.measures_column

    @property
    def measure_on_page(self) -> str:
        """Return the measure as a page names it: see `task_and_measure`."""
        is_marked = self.measures_column and isinstance(self.scenario, Asymptotics)
        return f"{IN_THE_LONG_RUN}{self.measure}" if is_marked else str(self.measure)

    def stopped_early(self, values: Values) -> Scenario | None:
        """Return the run that is measured in place of a limit that diverges, if the measure asks for that."""
        return self.point(values) if self.measure == "limit_or_least" else None

    @cached_property
    def first(self) -> Scenario:
        """Return the scenario at the first point."""
        return self.point(self.values(0))

    @cached_property
    def loss(self) -> str:
        """Return the name of the error that is measured.

        If any swept rule is supervised, it is the share misclassified.
        """
        rules = [value for axis in self.axes for value in axis.values if isinstance(value, Rule)]
        return "error" if any(rule.supervised for rule in rules) else self.first.loss

    @property
    def times(self) -> tuple[float | None, ...]:
        """Return the times at which each point is measured, where None stands for the point's own end.

        They are the scenario's `times` if these are few, and else only its last.
        """
        end_is_swept = any(key.startswith(("alpha_max", "times")) for key in self._keys)
        if end_is_swept or not self.is_of_curve:
            return (None,)
        times = self._fields.get("times") or [self._fields.get("alpha_max")]
        return tuple(times if len(times) <= MOST_TIMES_MEASURED else times[-1:])

    def groups(self, telling_keys: Collection[str]) -> list[tuple[Scenario, int]]:
        """Return one point for each group of like points, with the size of the group.

        Two points are alike if they have the same kind of rule and the same values of the `telling_keys`, and if the
        same other keys are unset or 0.
        """
        by_axis = [_groups(axis.values, axis.key in telling_keys).items() for axis in self.axes]
        return [
            (self.computed(tuple(value for value, _ in group)), math.prod(count for _, count in group))
            for group in product(*by_axis)
        ]

    def check_corners(self) -> None:
        """Raise `ScenarioError` if a point at the ends of the axes is invalid."""
        for corner in product(*(dict.fromkeys([axis.values[0], axis.values[-1]]) for axis in self.axes)):
            self.point(corner)


def _groups(values: Values, is_telling: bool) -> Counter[AxisValue]:
    """Return the first value of each group of like values, with the size of the group."""

    def likeness(value: AxisValue) -> object:
        if isinstance(value, Rule):
            return value.name, value.parameter is None, value.stairs.size
        return value if is_telling else (value is None, value == 0)

    first: dict[object, AxisValue] = {}
    return Counter(first.setdefault(likeness(value), value) for value in values)
