"""The first cluster's prior as a ramp, a sudden switch or an oscillation."""

import contextlib
from dataclasses import replace
from typing import Any

from lvqdash.scenario.common import Cluster
from lvqdash.scenario.edits.change import CHANGE_TIME, Change, change_in, usual_time
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.priors import replacing_priors, scheduled, starting_priors
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import parameters_of
from lvqdash.schema.values import choose

SHAPES = {"constant": "stay as they are", "ramp": "ramp", "switch": "switch suddenly", "oscillation": "oscillate"}
OTHER_PRIOR = replace(
    parameters_of(Cluster)["p"], name="Changed prior", help="The value that p₁ changes to.", schedule=False
)
PRIOR_TIME = replace(CHANGE_TIME, help="When p₁ first reaches its other value.")


def _usual(first: float, end: float) -> Change:
    """Return a constant course, with the change that its controls offer at first."""
    return Change("constant", first, round(1 - first, 12) if first != 0.5 else 0.1, usual_time(end))


def course_of(fields: Fields) -> Change | None:
    """Return the course in a learner's fields, or None if a prior has a schedule that these controls did not make."""
    prior = fields["clusters"][0]["p"]
    end = float(fields["alpha_max"])
    if isinstance(prior, dict):
        return change_in(prior, end)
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
        value = PRIOR_TIME.check(value)
    course = course._replace(**{part: value})
    if course.shape == "constant" or scheduled(fields["clusters"]) != 0:
        fields = fields | {"clusters": replacing_priors(fields["clusters"], priors)}
    if course.shape != "constant":
        return assigned(fields, "clusters.0.p", course.setting(end)), kept.but(other_prior=None, change_time=None)
    if course != _usual(course.first, end):
        kept = kept.but(other_prior=course.other, change_time=max(course.time, PRIOR_TIME.limits[0]))
    return fields, kept
