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
from lvqdash.scenario.edits.priors import scheduled, starting_priors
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
    shape: str
    first: float
    other: float
    time: float

    def setting(self, end: float) -> Any:
        if self.shape == "constant":
            return self.first
        if self.shape != "oscillation":
            return {
                "times": [0.0 if self.shape == "ramp" else self.time, self.time],
                "values": [self.first, self.other],
            }
        count = max(math.ceil(end / self.time), 2) + 1
        if count > MOST_KNOTS:
            raise ScenarioError(
                f"an oscillation may turn at most {MOST_KNOTS - 1} times; make it slower or the training shorter"
            )
        times = [float(f"{turn * self.time:.12g}") for turn in range(count)]
        return {"times": times, "values": [self.other if turn % 2 else self.first for turn in range(count)]}


def _usual(first: float, end: float) -> PriorCourse:
    return PriorCourse("constant", first, round(1 - first, 12) if first != 0.5 else 0.1, float(f"{end / 4:.2g}"))


def course_in(schedule: Fields, end: float) -> PriorCourse | None:
    """None for a schedule that these controls would not make for a run of this length."""
    times, values = schedule["times"], schedule["values"]
    if len(times) < 2 or not times[1] or (len(times) > 2 and end / times[1] > MOST_KNOTS - 1):
        return None
    shape = "oscillation" if len(times) > 2 else "switch" if times[0] else "ramp"
    course = PriorCourse(shape, values[0], values[1], times[1])
    return course if course.setting(end) == schedule else None


def course_of(fields: Fields) -> PriorCourse | None:
    """None where a prior follows a schedule that these controls did not make."""
    prior, end, sigma = fields["clusters"][0]["p"], float(fields["alpha_max"]), scheduled(fields["clusters"])
    return _usual(prior, end) if sigma is None else course_in(prior, end) if sigma == 0 else None


def with_training_time(fields: Fields, end: float) -> Fields:
    """An oscillation goes on to the new end."""
    course, fields = course_of(fields), assigned(fields, "alpha_max", end)
    if course:
        fields["clusters"][0]["p"] = course.setting(end)
    return fields


def carried_course(fields: Fields, end: float) -> list[Fields]:
    """The clusters for a run of another length. An oscillation that would turn too often stays as it is."""
    with contextlib.suppress(ScenarioError):
        fields = with_training_time(fields, end)
    return fields["clusters"]


def with_course(fields: Fields, kept: Kept, part: str, value: Any) -> tuple[Fields, Kept]:
    """After an edit of the course's `shape`, its `other` prior or its `time`."""
    priors, end = starting_priors(fields["clusters"]), float(fields["alpha_max"])
    course = course_of(fields) or _usual(priors[0], end)
    if course.shape == "constant" and kept.other_prior is not None and kept.change_time is not None:
        course = course._replace(other=kept.other_prior, time=kept.change_time)
    check = {"shape": lambda shape: choose(shape, SHAPES), "other": OTHER_PRIOR.check, "time": CHANGE_TIME.check}[part]
    course = PriorCourse._make((course._asdict() | {part: check(value)}).values())
    if course.shape == "constant" or scheduled(fields["clusters"]) != 0:
        fields = fields | {
            "clusters": [cluster | {"p": p} for cluster, p in zip(fields["clusters"], priors, strict=True)]
        }
    if course.shape != "constant":
        return assigned(fields, "clusters.0.p", course.setting(end)), kept.but(other_prior=None, change_time=None)
    time = max(course.time, CHANGE_TIME.limits[0])
    return fields, kept if course == _usual(course.first, end) else kept.but(other_prior=course.other, change_time=time)
