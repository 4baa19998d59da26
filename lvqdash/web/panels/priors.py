"""Controls that let the first cluster's prior follow a ramp, a sudden switch or an oscillation.

The scenario holds a plain schedule, and the controls are read back from it.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.learner import Learner
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import MOST_KNOTS
from lvqdash.schema.values import choose
from lvqdash.web.framework import controls
from lvqdash.web.framework.reply import Drawing
from lvqdash.web.panels.data import PARAMETERS

SHAPES = {"constant": "stay as they are", "ramp": "ramp", "switch": "switch suddenly", "oscillation": "oscillate"}
_OTHER = replace(PARAMETERS["clusters.*.p"], name="Changed prior", help="The value that p₁ changes to.", schedule=False)
_TIME = replace(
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


def _course_of(fields: Fields) -> PriorCourse | None:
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


def prior_controls() -> list[Any]:
    options = {"": "follow a schedule"} | SHAPES
    return [
        controls.select(
            "priors.shape", "The priors", options, "Lets p₁ change during training; the other priors adjust."
        ),
        controls.slider("priors.other", _OTHER, "₁′"),
        controls.slider("priors.time", _TIME, "′"),
    ]


def show_prior_course(scenario: Learner, drawing: Drawing) -> None:
    if len(scenario.clusters) == 1:
        return
    course = _course_of(scenario.to_dict())
    drawing.values["priors.shape"] = course.shape if course else ""
    if course and course.shape != "constant":
        drawing.values |= {"clusters.0.p": course.first, "priors.other": course.other, "priors.time": course.time}


def edit_prior_course(fields: Fields, key: str, value: Any) -> Fields | None:
    """The fields after an edit that bears on the course; None for any other edit."""
    if key not in ("priors.shape", "priors.other", "priors.time", "clusters.0.p", "alpha_max"):
        return None
    course = _course_of(fields | {"alpha_max": TRAINING_TIME.check(fields["alpha_max"])})
    if not key.startswith("priors.") and (course is None or course.shape == "constant"):
        return None
    course = course or PriorCourse("constant", 0.7, 0.3, 10.0)
    if key == "alpha_max":
        fields = assigned(fields, key, TRAINING_TIME.check(value))
    elif key == "priors.shape":
        course = course._replace(shape=choose(value, SHAPES))
    else:
        name, parameter = {"priors.other": ("other", _OTHER), "priors.time": ("time", _TIME)}.get(
            key, ("first", _OTHER)
        )
        course = PriorCourse._make((course._asdict() | {name: parameter.check(value)}).values())
    return assigned(
        assigned(fields, "clusters.0.p", course.first), "clusters.0.p", course.setting(float(fields["alpha_max"]))
    )
