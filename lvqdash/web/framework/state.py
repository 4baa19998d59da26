"""The state of a page with a scenario."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

from pydantic import Field

from lvqdash.content.schema import Controls, Plots
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.keys import put
from lvqdash.scenario.links import LONGEST_LINK, MOST_PINS, Link
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import LONGEST_TIME
from lvqdash.schema.values import text, whole_number, within
from lvqdash.web.server.cache import digest

_ASSIGNMENT_KEYS = ("title", "question", "hide", "hide_curves", "plots", "sliders", "start")
"""The keys of the view that a teacher sets. No preset and no Reset changes them."""


class View(Model):
    """The part of a page's state that is not its scenario: what is shown, and which further tasks are run on it."""

    cursor: Annotated[float, within(0, LONGEST_TIME)] | None = None
    title: Annotated[str, text(120)] = ""
    question: Annotated[str, text(600)] = ""
    hide: bool = False
    """The results' numbers are hidden until the reader asks."""
    hide_curves: bool = False
    """If this is set, the plots are hidden for as long as the numbers are."""
    preset: Annotated[str, text(60)] = ""
    """The name of the preset that was chosen, if an earlier preset has the same scenario."""
    plots: Plots = ()
    """The page shows nothing but these plots and the `sliders`, as in an iframe. If none is named, it shows all."""
    sliders: Controls = ()
    start: Annotated[str, Field(max_length=LONGEST_LINK)] = ""
    """The link with which an assignment began, once the state differs from it. Reset returns to it."""
    kept: Kept = Kept()
    """The settings that an edit has put aside, and that a later one may bring back."""

    work_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that say what is computed, and not only how it is shown."""

    @property
    def assignment_fields(self) -> dict[str, Any]:
        """Return the fields that a teacher sets."""
        return {key: getattr(self, key) for key in _ASSIGNMENT_KEYS}

    def brief(self) -> dict[str, Any]:
        """Return the fields as a link holds them, which is without the defaults."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


S = TypeVar("S", bound=Scenario)
V = TypeVar("V", bound=View)


@dataclass(frozen=True)
class PageState(Generic[S, V]):
    """All that a page's link says, in a form that is always valid."""

    scenario: S
    view: V
    pins: dict[int, S]
    """The scenarios that the user has kept to compare with, by their number from 1."""

    def link(self) -> Link:
        """Return the link from which this state can be read again."""
        pins = {number: pin.brief() for number, pin in self.pins.items()}
        return Link(self.scenario.brief(), self.view.brief(), pins)

    @property
    def subject(self) -> str:
        """Return a hash that is the same for all states that ask for the same work."""
        view = self.view.brief()
        return digest([self.scenario.brief(), [view.get(key) for key in self.view.work_keys]])[:12]

    @property
    def pins_by_role(self) -> dict[str, S]:
        """Return the pinned scenarios by their role in a plot, such as `pin1`."""
        return {f"pin{number}": self.pins[number] for number in sorted(self.pins)}

    def with_scenario(self, scenario: S, kept: Kept) -> Self:
        """Return the state with an edited scenario, and with what the edit has put aside."""
        return replace(self, scenario=scenario).with_view_fields(kept=kept)

    def with_view_fields(self, **fields: Any) -> Self:
        """Return the state with other fields in its view. They are not checked, so they must be valid already."""
        return replace(self, view=self.view.model_copy(update=fields))

    def _is_pinned(self) -> bool:
        return any(pin.filled() == self.scenario.filled() for pin in self.pins.values())

    def with_view(self, changes: Mapping[str, Any]) -> Self:
        """Return the state with checked changes to its view, given by dotted keys. None restores a default."""
        fields = self.view.brief()
        for key, value in changes.items():
            put(fields, key, value)
        return replace(self, view=self.view.read(fields))

    def with_pin_edit(self, key: str, value: Any) -> Self:
        """Return the state after `pin.add`, `pin.open` or `pin.remove`. No run is pinned twice."""
        if key == "pin.add":
            if self._is_pinned():
                return self
            free = [number for number in range(1, MOST_PINS + 1) if number not in self.pins]
            if not free:
                raise ScenarioError(f"at most {MOST_PINS} can be pinned; remove one first", key)
            return replace(self, pins=self.pins | {free[0]: self.scenario})
        number = whole_number(value, 1, MOST_PINS)
        if number not in self.pins:
            return self
        if key == "pin.open":
            swapped = {} if self._is_pinned() else {number: self.scenario}
            return replace(self, scenario=self.pins[number], pins=self.pins | swapped)
        return replace(self, pins={other: pin for other, pin in self.pins.items() if other != number})
