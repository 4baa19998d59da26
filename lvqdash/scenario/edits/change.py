"""A setting's change during training as a ramp, a sudden switch or an oscillation, in the terms of its controls.

The scenario holds a plain schedule, and these terms are read back from it.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.keys import Fields
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import MOST_KNOTS

CHANGE_TIME = replace(TRAINING_TIME, name="Time of the change", slider=(0.5, 1000))


class Change(NamedTuple):
    """The way in which a setting goes from one value to another."""

    shape: str
    """It is `constant`, `ramp`, `switch` or `oscillation`."""
    first: float
    """The value at the start."""
    other: float
    """The value that it changes to."""
    time: float
    """The time at which it first reaches that value."""

    def setting(self, end: float) -> Any:
        """Return the number or the schedule that a scenario's fields hold, for a run that lasts until `end`."""
        if self.shape == "constant":
            return self.first
        if self.shape != "oscillation":
            begin = 0.0 if self.shape == "ramp" else self.time
            return {"times": [begin, self.time], "values": [self.first, self.other]}
        count = max(math.ceil(end / self.time), 2) + 1
        if count > MOST_KNOTS:
            raise ScenarioError(
                f"an oscillation may turn at most {MOST_KNOTS - 1} times; make it slower or the training shorter"
            )
        times = [float(f"{turn * self.time:.12g}") for turn in range(count)]
        return {"times": times, "values": [self.other if turn % 2 else self.first for turn in range(count)]}


def usual_time(end: float) -> float:
    """Return the time of the change that the controls offer at first, for a run that lasts until `end`."""
    return float(f"{end / 4:.2g}")


def change_in(schedule: Fields, end: float) -> Change | None:
    """Return the change in a schedule, or None if the controls would not make it for a run of this length."""
    times, values = schedule["times"], schedule["values"]
    if len(times) < 2 or not times[1] or (len(times) > 2 and end / times[1] > MOST_KNOTS - 1):
        return None
    shape = "switch" if times[0] else "ramp"
    if len(times) > 2:
        shape = "oscillation"
    change = Change(shape, values[0], values[1], times[1])
    return change if change.setting(end) == schedule else None
