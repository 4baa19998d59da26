"""The first cluster's prior as a ramp, a sudden switch or an oscillation.

The scenario holds a plain schedule, and these terms are read back from it.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from lvqdash.scenario.common import Cluster
from lvqdash.scenario.dynamics import TRAINING_TIME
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


def course_of(fields: Fields) -> PriorCourse | None:
    """None for a schedule that these controls did not make."""
    prior, end = fields["clusters"][0]["p"], float(fields["alpha_max"])
    if not isinstance(prior, dict):
        return PriorCourse("constant", prior, round(1 - prior, 12) if prior != 0.5 else 0.1, float(f"{end / 4:.2g}"))
    if (
        not len(prior["times"]) > 1
        or not prior["times"][1]
        or (end / prior["times"][1] >= MOST_KNOTS and len(prior["times"]) > 2)
    ):
        return None
    shape = "oscillation" if len(prior["times"]) > 2 else "switch" if prior["times"][0] else "ramp"
    course = PriorCourse(shape, prior["values"][0], prior["values"][1], prior["times"][1])
    return course if course.setting(end) == prior else None


def edit_prior_course(fields: Fields, key: str, value: Any) -> Fields | None:
    """The fields after an edit that bears on the course; None for any other edit."""
    if key not in ("priors.shape", "priors.other", "priors.time", "clusters.0.p", "alpha_max"):
        return None
    course = course_of(fields)
    if not key.startswith("priors.") and (course is None or course.shape == "constant"):
        return None
    course = course or PriorCourse("constant", 0.7, 0.3, 10.0)
    if key == "alpha_max":
        fields = assigned(fields, key, TRAINING_TIME.check(value))
    elif key == "priors.shape":
        course = course._replace(shape=choose(value, SHAPES))
    else:
        name, parameter = {"priors.other": ("other", OTHER_PRIOR), "priors.time": ("time", CHANGE_TIME)}.get(
            key, ("first", OTHER_PRIOR)
        )
        course = PriorCourse._make((course._asdict() | {name: parameter.check(value)}).values())
    return assigned(
        assigned(fields, "clusters.0.p", course.first), "clusters.0.p", course.setting(float(fields["alpha_max"]))
    )
