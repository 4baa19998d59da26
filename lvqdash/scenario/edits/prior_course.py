"""The first cluster's prior as a ramp, a sudden switch or an oscillation.

The scenario holds a plain schedule, and these terms are read back from it.
"""

import contextlib
import math
from dataclasses import replace
from typing import Any, NamedTuple

from lvqdash.scenario.common import Cluster
from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.priors import replacing_priors, scheduled, starting_priors
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import MOST_KNOTS, parameters_of
from lvqdash.schema.values import choose

SHAPES = {"constant": "stay as they are", "ramp": "ramp", "switch": "switch suddenly", "oscillation": "oscillate"}
OTHER_PRIOR = replace(
    parameters_of(Cluster)["p"], name="Changed prior", help="The value that p₁ changes to.", schedule=False
)
CHANGE_TIME = replace(
    TRAINING_TIME, name="Time of the change", help="When p₁ first reaches its other value.", slider=(0.5, 1000)
)


class PriorCourse(NamedTuple):
    """The course of the first cluster's prior, in the terms of its controls."""

    shape: str
    """A key of `SHAPES`."""
    first: float
    """The prior at the start."""
    other: float
    """The value that it changes to."""
    time: float
    """The time at which it first reaches that value."""

    def setting(self, end: float) -> Any:
        """Return the prior as a scenario's fields hold it, a number or a schedule, for a run that lasts until `end`."""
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


def _usual(first: float, end: float) -> PriorCourse:
    """Return a constant course, with the change that its controls offer at first."""
    return PriorCourse("constant", first, round(1 - first, 12) if first != 0.5 else 0.1, float(f"{end / 4:.2g}"))


def _course_in(schedule: Fields, end: float) -> PriorCourse | None:
    """Return the course of a schedule, or None if these controls would not make it for a run of this length."""
    times, values = schedule["times"], schedule["values"]
    if len(times) < 2 or not times[1] or (len(times) > 2 and end / times[1] > MOST_KNOTS - 1):
        return None
    shape = "switch" if times[0] else "ramp"
    if len(times) > 2:
        shape = "oscillation"
    course = PriorCourse(shape, values[0], values[1], times[1])
    return course if course.setting(end) == schedule else None


def course_of(fields: Fields) -> PriorCourse | None:
    """Return the course in a learner's fields, or None if a prior has a schedule that these controls did not make."""
    prior = fields["clusters"][0]["p"]
    end = float(fields["alpha_max"])
    if isinstance(prior, dict):
        return _course_in(prior, end)
    return _usual(prior, end) if scheduled(fields["clusters"]) is None else None


def with_training_time(fields: Fields, end: float) -> Fields:
    """Return the fields with another `alpha_max`. An oscillation goes on to the new end."""
    course = course_of(fields)
    fields = assigned(fields, "alpha_max", end)
    if course:
        fields["clusters"][0]["p"] = course.setting(end)
    return fields


def carried_course(fields: Fields, end: float) -> list[Fields]:
    """Return the clusters for a run of another length. An oscillation that would turn too often stays as it is."""
    with contextlib.suppress(ScenarioError):
        fields = with_training_time(fields, end)
    return fields["clusters"]


def with_course(fields: Fields, kept: Kept, part: str, value: Any) -> tuple[Fields, Kept]:
    """Return the fields and `kept` after an edit of one `part` of the course: its `shape`, `other` or `time`."""
    priors = starting_priors(fields["clusters"])
    end = float(fields["alpha_max"])
    course = course_of(fields) or _usual(priors[0], end)
    if course.shape == "constant" and kept.other_prior is not None and kept.change_time is not None:
        course = course._replace(other=kept.other_prior, time=kept.change_time)
    if part == "shape":
        value = choose(value, SHAPES)
    elif part == "other":
        value = OTHER_PRIOR.check(value)
    else:
        value = CHANGE_TIME.check(value)
    course = course._replace(**{part: value})
    if course.shape == "constant" or scheduled(fields["clusters"]) != 0:
        fields = fields | {"clusters": replacing_priors(fields["clusters"], priors)}
    if course.shape != "constant":
        return assigned(fields, "clusters.0.p", course.setting(end)), kept.but(other_prior=None, change_time=None)
    if course != _usual(course.first, end):
        kept = kept.but(other_prior=course.other, change_time=max(course.time, CHANGE_TIME.limits[0]))
    return fields, kept
