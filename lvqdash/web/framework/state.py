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

TASK_KEYS = ("title", "question", "hide", "hide_curves", "plots", "sliders", "start")
"""What a teacher sets. No preset and no Reset changes these."""


class View(Model):
    """The part of a page's state that is not its scenario: what is shown, and which further tasks are run on it."""

    cursor: Annotated[float, within(0, LONGEST_TIME)] | None = None
    title: Annotated[str, text(120)] = ""
    question: Annotated[str, text(600)] = ""
    hide: bool = False
    """The results' numbers are hidden until the reader asks."""
    hide_curves: bool = False
    """While the numbers are hidden, so is all that the plots show."""
    preset: Annotated[str, text(60)] = ""
    """The one that was chosen, where an earlier one has the same scenario."""
    plots: Plots = ()
    """If any are named, the page shows nothing but these and the `sliders`, as for an iframe."""
    sliders: Controls = ()
    start: Annotated[str, Field(max_length=LONGEST_LINK)] = ""
    """The link with which a task began, once that has been changed. Reset returns to it."""
    kept: Kept = Kept()

    work_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that say what is computed, and not only how it is shown."""

    @property
    def task(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in TASK_KEYS}

    def without_cluster(self, gone: int) -> Self:
        """What pointed to a later cluster goes on pointing to it."""
        return self

    def brief(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def edited(self, changes: Mapping[str, Any]) -> Self:
        """By dotted keys; None gives a key its default."""
        fields = self.brief()
        for key, value in changes.items():
            put(fields, key, value)
        return self.read(fields)


S = TypeVar("S", bound=Scenario)
V = TypeVar("V", bound=View)


@dataclass(frozen=True)
class PageState(Generic[S, V]):
    """Always valid."""

    scenario: S
    view: V
    pins: dict[int, S]

    def link(self) -> Link:
        return Link(
            self.scenario.brief(), self.view.brief(), {number: pin.brief() for number, pin in self.pins.items()}
        )

    @property
    def subject(self) -> str:
        """The same for all states that ask for the same work."""
        view = self.view.brief()
        return digest([self.scenario.brief(), [view.get(key) for key in self.view.work_keys]])[:12]

    def with_scenario(self, scenario: S, kept: Kept) -> Self:
        return replace(self, scenario=scenario, view=self.view.model_copy(update={"kept": kept}))

    def _is_pinned(self) -> bool:
        return any(pin.filled() == self.scenario.filled() for pin in self.pins.values())

    def with_view(self, changes: Mapping[str, Any]) -> Self:
        return replace(self, view=self.view.edited(changes))

    def with_pin_edit(self, key: str, value: Any) -> Self:
        """After `pin.add`, `pin.open` or `pin.remove`. No run is pinned twice."""
        if key == "pin.add":
            if self._is_pinned():
                return self
            free = [number for number in range(1, MOST_PINS + 1) if number not in self.pins]
            if not free:
                raise ScenarioError(f"at most {MOST_PINS} can be pinned; remove one first", key)
            return replace(self, pins=self.pins | {free[0]: self.scenario})
        if (number := whole_number(value, 1, MOST_PINS)) not in self.pins:
            return self
        if key == "pin.open":
            swapped = {} if self._is_pinned() else {number: self.scenario}
            return replace(self, scenario=self.pins[number], pins=self.pins | swapped)
        return replace(self, pins={other: pin for other, pin in self.pins.items() if other != number})
