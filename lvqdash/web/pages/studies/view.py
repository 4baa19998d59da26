"""What the studies page keeps in its link, besides the learner."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, SerializeAsAny

from lvqdash.figures.plot import Plot
from lvqdash.rules import Rule
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.links import Address
from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Schedule, Time
from lvqdash.schema.values import counted, one_of, text, whole, within
from lvqdash.web.framework.screen import Slot
from lvqdash.web.pages.studies.set_view import SetView
from lvqdash.web.panels.data import DataView

STUDIES = {
    "sweep": "Sweep",
    "asymptotics": "The long run",
    "rules": "Rules side by side",
    "schedule": "Schedules",
    "training_set": "Training set",
}
MEASURES = {
    "error": "error at chosen times",
    "early_stopping": "least error over time",
    "limit": "error ε(∞) in the limit",
    "limit_or_least": "limit, or early stopping",
    "delta_q": "distance Δq at the end",
    "angle": "angle φ at the end",
    "plateau_length": "length of the plateau",
}
MOST_VALUES = 100
"""Along one axis of a sweep."""
MOST_KEPT = 40
"""Parameters whose range or schedule waits for them to be chosen again."""
Number = Annotated[float, within(0, 1e9)]
Signed = Annotated[float, within(-1e9, 1e9)]


def _typed_list(value: Any) -> Any:
    """Split numbers at spaces, semicolons and commas. One comma alone between digits may be a decimal comma."""
    if not isinstance(value, str):
        return value
    parts, numbers = [part for part in re.split(r",?\s+|;", value) if part], list[str]()
    for part in parts:
        if "." in part or part.count(",") > 1:
            numbers += filter(None, part.split(","))
        elif re.fullmatch(r"[1-9]\d*,\d+", part) and (len(parts) == 1 or part.endswith("0")):
            two, one = part.replace(",", " "), part.replace(",", ".")
            raise ScenarioError(f"{quoted(part)} may be two times or one; write {quoted(two)} or {quoted(one)}")
        else:
            numbers.append(part)
    return numbers


class AxisView(Model):
    """Whatever is left out follows from the parameter's slider."""

    key: Annotated[str, text(40)] = ""
    low: Signed | None = None
    high: Signed | None = None
    count: Annotated[int, whole(2, MOST_VALUES)] | None = None
    values: Annotated[tuple[Signed, ...], counted(0, MOST_VALUES)] = ()
    """In place of the range."""
    rules: Annotated[tuple[SerializeAsAny[Rule], ...], counted(0, MOST_VALUES)] = ()
    """The values of the key `rule`."""

    def without_cluster(self, gone: int) -> "AxisView":
        if not (found := re.fullmatch(r"clusters\.(\d+)\.(\w+)", self.key)) or int(found[1]) < gone:
            return self
        if int(found[1]) == gone:
            return AxisView()
        return self.model_copy(update={"key": f"clusters.{int(found[1]) - 1}.{found[2]}"})


class SearchView(Model):
    """What the study "Schedules" had for a parameter that it does not show now."""

    key: Annotated[str, text(40)]
    low: Number | None = None
    high: Number | None = None
    course: Schedule | None = None


class StudiesView(DataView):
    study: Annotated[str, one_of(*STUDIES)] = "sweep"
    across: AxisView = AxisView()
    up: AxisView = AxisView()
    measure: Annotated[str, one_of(*MEASURES)] = "error"
    at: Annotated[tuple[Time, ...], counted(0, 5), BeforeValidator(_typed_list)] = ()
    low: Number | None = None
    high: Number | None = None
    searched: Annotated[str, one_of("parameter", "eta")] = "parameter"
    """For a rule that has no parameter, it is η either way."""
    own: Annotated[str, one_of("none", "parameter", "eta")] = "none"
    course: Schedule | None = None
    ranges: Annotated[tuple[AxisView, ...], counted(0, MOST_KEPT)] = ()
    """Of the parameters that were varied before."""
    searches: Annotated[tuple[SearchView, ...], counted(0, MOST_KEPT)] = ()
    set: SetView = SetView()

    work_keys = ("study", "across", "up", "measure", "at", "low", "high", "searched", "own", "course", "set")

    def without_cluster(self, gone: int) -> Self:
        across, up, *ranges = (axis.without_cluster(gone) for axis in (self.across, self.up, *self.ranges))
        axes = {"across": across, "up": up, "ranges": tuple(axis for axis in ranges if axis.key)}
        return super().without_cluster(gone).model_copy(update=axes)


@dataclass
class Study:
    """What a study has to show."""

    headline: str
    remark: str = ""
    plots: list[Plot] = field(default_factory=list)
    form: Slot = field(default_factory=Slot)
    """Its own settings."""
    values: Fields = field(default_factory=dict)
    """What these show."""
    stage: Slot | None = None
    shown: list[str] | None = None
    """The cards, and the plots in them, if these are not simply all."""
    panel: Slot = field(default_factory=Slot)
    """Its own sliders among the learner's."""
    unused: str = ""
    """A pattern for the keys of the learner's controls that play no part."""
    warning: str = ""
    caveat: str = ""
    """Unlike the remark these show with a preset too: in place of its description, and after it."""
    cursor: float | None = None
    links: dict[str, Address] = field(default_factory=dict)
