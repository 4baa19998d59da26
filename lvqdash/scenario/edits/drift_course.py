"""A drift that is always there, sets in, builds up or stops. Its slider sets how fast it is while it lasts."""

from dataclasses import replace
from typing import Any, NamedTuple

from lvqdash.scenario.edits.change import CHANGE_TIME, Change, change_in, usual_time
from lvqdash.scenario.edits.kept import DRIFT_SHAPES, Kept
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.learner import ALTERING
from lvqdash.schema.values import choose, number

DRIFT_TIME = replace(
    CHANGE_TIME, name="Time of its change", symbol="α″", help="When the drift sets in, reaches its speed c, or stops."
)
_USUAL_SPEED = 0.3
"""The c of a drift that was 0 when it was given a shape."""


class DriftCourse(NamedTuple):
    """The course of the drift, in the terms of its controls."""

    shape: str
    """A key of `DRIFT_SHAPES`."""
    speed: float
    """The largest value of c."""
    time: float
    """The time at which the drift reaches that value, or stops."""

    def setting(self, end: float) -> Any:
        """Return the number or the schedule that a scenario's fields hold, for a run that lasts until `end`."""
        if self.shape == "constant" or not self.speed:
            return self.speed
        if self.shape == "stop":
            return Change("switch", self.speed, 0.0, self.time).setting(end)
        return Change(self.shape, 0.0, self.speed, self.time).setting(end)


def drift_course_of(fields: Fields, kept: Kept) -> DriftCourse | None:
    """Return the course in a learner's fields, or None if the drift has a schedule that these controls did not make."""
    drift, end = fields["drift"], float(fields["alpha_max"])
    if not isinstance(drift, dict):
        return DriftCourse("constant" if drift else kept.drift_shape, drift, kept.drift_time or usual_time(end))
    change = change_in(drift, end)
    if change is None or change.shape not in DRIFT_SHAPES:
        return None
    course = DriftCourse("stop" if change.first else change.shape, change.first or change.other, change.time)
    return course if course.setting(end) == drift else None


def with_drift(fields: Fields, kept: Kept, part: str, value: Any) -> tuple[Fields, Kept]:
    """Return the fields and `kept` after an edit of one `part` of the course: its `shape`, `speed` or `time`."""
    end = float(fields["alpha_max"])
    course = drift_course_of(fields, kept) or DriftCourse("constant", max(fields["drift"]["values"]), usual_time(end))
    if part == "speed":
        course = course._replace(speed=number(value, *ALTERING["drift"].limits))
    elif part == "time":
        course = course._replace(time=number(value, *DRIFT_TIME.limits))
    else:
        course = course._replace(shape=choose(value, DRIFT_SHAPES))
        if course.shape != "constant" and not course.speed:
            course = course._replace(speed=_USUAL_SPEED)
    setting = course.setting(end)
    # What a number cannot say is kept.
    is_said = isinstance(setting, dict)
    time = None if is_said or course.time == usual_time(end) else max(course.time, DRIFT_TIME.limits[0])
    shape = "constant" if is_said else course.shape
    return assigned(fields, "drift", setting), kept.but(drift_shape=shape, drift_time=time)
