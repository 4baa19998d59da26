"""Controls that let the first cluster's prior follow a ramp, a sudden switch or an oscillation."""

from typing import Any

from lvqdash.scenario.edits.prior_course import CHANGE_TIME, OTHER_PRIOR, SHAPES, course_of
from lvqdash.scenario.learner import Learner
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen


def prior_controls() -> list[Any]:
    """Return the menu of the priors' course, and the sliders for its other prior and its time."""
    options = {"": "follow a schedule"} | SHAPES
    return [
        controls.select(
            "priors.shape", "The priors", options, "Lets p₁ change during training; the other priors adjust."
        ),
        controls.slider("priors.other", OTHER_PRIOR, "₁′"),
        controls.slider("priors.time", CHANGE_TIME, "′"),
    ]


def show_prior_course(scenario: Learner, screen: Screen) -> None:
    """Show the controls that apply to the course of the scenario's priors. One cluster has none."""
    if len(scenario.clusters) == 1:
        return
    course = course_of(scenario.to_dict())
    screen.values["priors.shape"] = course.shape if course else ""
    if course and course.shape != "constant":
        screen.values |= {"priors.other": course.other, "priors.time": course.time}
