"""The part of the studies page's link that is not its learner."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, SerializeAsAny

from lvqdash.rules import Rule
from lvqdash.scenario.common import MeasureName
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.schema.errors import Form, Key, ScenarioError, quoted
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Schedule, Time
from lvqdash.schema.values import counted, one_of, text, whole, within
from lvqdash.web.pages.studies.set_view import SetView
from lvqdash.web.panels.data import DataView

STUDIES = {
    "sweep": "Sweep",
    "asymptotics": "The long run",
    "rules": "Rules side by side",
    "schedule": "Schedules",
    "training_set": "Training set",
}
MOST_VALUES = 100
"""The most values along one axis of a sweep."""
MOST_KEPT = 40
"""The most parameters whose range or schedule waits for them to be chosen again."""
Number = Annotated[float, within(0, 1e9)]
Signed = Annotated[float, within(-1e9, 1e9)]


def _typed_list(value: Any) -> Any:
    """Split numbers at spaces, semicolons and commas. One comma alone between digits may be a decimal comma."""
    if not isinstance(value, str):
        return value
    parts = [part for part in re.split(r",?\s+|;", value) if part]
    numbers: list[str] = []
    for part in parts:
        if "." in part or part.count(",") > 1:
            numbers += filter(None, part.split(","))
        elif re.fullmatch(r"[1-9]\d*,\d+", part) and (len(parts) == 1 or part.endswith("0")):
            two, one = part.replace(",", " "), part.replace(",", ".")
            problem = f"{quoted(part)} may be two times or one; write {quoted(two)} or {quoted(one)}"
            raise ScenarioError(problem, form=Form.ABOUT_VALUE)
        else:
            numbers.append(part)
    return numbers


class AxisView(Model):
    """One axis of the sweep, as the user has set it. Whatever is left out follows from the parameter's slider."""

    key: Annotated[str, text(40)] = ""
    low: Signed | None = None
    high: Signed | None = None
    count: Annotated[int, whole(2, MOST_VALUES)] | None = None
    values: Annotated[tuple[Signed, ...], counted(0, MOST_VALUES)] = ()
    """A list of values, which takes the place of the range."""
    rules: Annotated[tuple[SerializeAsAny[Rule], ...], counted(0, MOST_VALUES)] = ()
    """The values of the key `rule`."""

    def without_cluster(self, gone: int) -> "AxisView":
        """Return the axis after a cluster is removed: renumbered, or empty if it was of that cluster."""
        found = re.fullmatch(r"clusters\.(\d+)\.(\w+)", self.key)
        if not found or int(found[1]) < gone:
            return self
        if int(found[1]) == gone:
            return AxisView()
        return self.model_copy(update={"key": f"clusters.{int(found[1]) - 1}.{found[2]}"})


class SearchView(Model):
    """The range and the schedule that the study "Schedules" keeps for a parameter which it does not show."""

    key: Annotated[str, text(40)]
    low: Number | None = None
    high: Number | None = None
    course: Schedule | None = None


class StudiesView(DataView):
    """The choice of a study, and the settings of all studies."""

    study: Annotated[str, one_of(*STUDIES)] = "sweep"
    across: AxisView = AxisView()
    up: AxisView = AxisView()
    measure: Annotated[MeasureName, BeforeValidator(Dynamics.spelt_measure)] = "error"
    """What the sweep measures, as `task_and_measure` reads it."""
    at: Annotated[tuple[Time, ...], counted(0, 5), BeforeValidator(_typed_list)] = ()
    """The times at which a sweep reads the error, or another curve."""
    low: Number | None = None
    high: Number | None = None
    """The values of the best schedule are sought between `low` and `high`."""
    searched: Annotated[str, one_of("parameter", Key("eta"))] = "parameter"
    """The setting whose best schedule is sought. For a rule that has no parameter, it is η either way."""
    own: Annotated[str, one_of("none", "parameter", Key("eta"))] = "none"
    """The setting that the user's own schedule is for."""
    course: Schedule | None = None
    """The user's own schedule, once it has been edited."""
    ranges: Annotated[tuple[AxisView, ...], counted(0, MOST_KEPT)] = ()
    """The axes of the parameters that were varied before."""
    searches: Annotated[tuple[SearchView, ...], counted(0, MOST_KEPT)] = ()
    set: SetView = SetView()

    work_keys = ("study", "across", "up", "measure", "at", "low", "high", "searched", "own", "course", "set")

    def without_cluster(self, gone: int) -> Self:
        across, up, *ranges = (axis.without_cluster(gone) for axis in (self.across, self.up, *self.ranges))
        axes = {"across": across, "up": up, "ranges": tuple(axis for axis in ranges if axis.key)}
        return super().without_cluster(gone).model_copy(update=axes)
