"""What the studies page keeps in its link, besides the learner."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from lvqdash.figures.plot import Plot
from lvqdash.rules import Rule
from lvqdash.scenario.keys import Fields
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Schedule, Time
from lvqdash.schema.values import counted, one_of, text, whole, within
from lvqdash.web.framework.screen import Slot
from lvqdash.web.panels.data import DataView

STUDIES = {"sweep": "Sweep", "asymptotics": "The long run", "rules": "Rules side by side", "schedule": "Schedules"}
MEASURES = {
    "error": "error at chosen times",
    "early_stopping": "least error over time",
    "limit": "error ε(∞) in the limit",
    "delta_q": "distance Δq at the end",
    "angle": "angle φ at the end",
    "plateau_length": "length of the plateau",
}
STUDY_SECONDS = 600
"""The most estimated work that the page takes on."""
MOST_VALUES = 100
"""Along one axis of a sweep."""
Number = Annotated[float, within(0, 1e9)]


def _typed_list(value: Any) -> Any:
    """Numbers separated by spaces or semicolons; a comma may be a decimal one, unless a space follows it."""
    return [part for part in re.split(r",?\s+|;", value) if part] if isinstance(value, str) else value


class AxisView(Model):
    """Whatever is left out follows from the parameter's slider."""

    key: Annotated[str, text(40)] = ""
    low: Number | None = None
    high: Number | None = None
    count: Annotated[int, whole(2, MOST_VALUES)] | None = None
    values: Annotated[tuple[Number, ...], counted(0, MOST_VALUES)] = ()
    """In place of the range."""
    rules: Annotated[tuple[SerializeAsAny[Rule], ...], counted(0, MOST_VALUES)] = ()
    """The values of the key `rule`."""


class StudiesView(DataView):
    study: Annotated[str, one_of(*STUDIES)] = "sweep"
    across: AxisView = AxisView()
    up: AxisView = AxisView()
    measure: Annotated[str, one_of(*MEASURES)] = "error"
    at: Annotated[tuple[Time, ...], counted(0, 5), BeforeValidator(_typed_list)] = ()
    low: Number | None = None
    high: Number | None = None
    own: Annotated[str, one_of("none", "parameter", "eta")] = "none"
    course: Schedule | None = None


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
