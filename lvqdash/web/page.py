"""What a page is: a state read from a link, the edits that change it, and what is shown of it."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeVar

from dash import html

from lvqdash.figures.parts import Figure, blank
from lvqdash.figures.theme import Theme
from lvqdash.scenario.base import Model, ScenarioError, whole_number, within
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.keys import Fields, assigned, put
from lvqdash.scenario.links import MOST_PINS, Link, read_link, salvage
from lvqdash.scenario.parameters import LONGEST_TIME
from lvqdash.tasks.result import Result
from lvqdash.web import controls
from lvqdash.web.cache import digest
from lvqdash.web.content import Preset, presets
from lvqdash.web.work import Work


class View(Model):
    """The part of a page's state that changes what is shown, not what is true."""

    cursor: Annotated[float, within(0, LONGEST_TIME)] | None = None


S = TypeVar("S", bound=Scenario)
V = TypeVar("V", bound=View)


@dataclass
class State(Generic[S, V]):
    scenario: S
    view: V
    pins: dict[int, S]

    def link(self) -> Link:
        view = self.view.model_dump(mode="json", exclude_defaults=True)
        return Link(self.scenario.to_dict(), view, {number: pin.to_dict() for number, pin in self.pins.items()})


class Slot(NamedTuple):
    """A part of the layout that is built anew only when its `shape`, any JSON value, changes."""

    shape: Any
    build: Callable[[], Any]

    @property
    def mark(self) -> str:
        return digest(self.shape)[:8]

    def content(self) -> html.Div:
        return html.Div(self.build(), key=self.mark, className="slot", **controls.attributes(data_shape=self.mark))


@dataclass
class Drawing:
    """The answer to one request, as a page fills it in."""

    theme: Theme
    work: Work
    figures: dict[str, Figure] = field(default_factory=dict)
    values: Fields = field(default_factory=dict)
    """What each control shows. A control whose key is missing is hidden."""
    texts: dict[str, str] = field(default_factory=dict)
    slots: dict[str, Slot] = field(default_factory=dict)
    timeline: dict[str, Any] | None = None
    """What the player plays."""
    cursor: float | None = None
    """On a page without a player: where the cursor stands."""
    openings: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each button that opens another page, its path and link."""
    scenarios: list[Scenario] = field(default_factory=list)
    """What reproduces the numbers shown, if not the state's scenario."""
    result: Result | None = None
    """All the numbers behind the page, where they are one result."""
    only: Sequence[str] = ()
    """For an excerpt of a page: the plots that are wanted, in place of those of its view."""

    def show(self, plots: Mapping[str, Callable[[], Figure]], names: Iterable[str]) -> None:
        """Draw those of a page's plots that are in view."""
        for name in self.only or names:
            self.figures[name] = (
                plots[name]() if name in plots else blank(self.theme, name, "There is no such plot here.")
            )


class Page(Generic[S, V]):
    """To add a page, subclass this and list it in `PAGES`."""

    name: ClassVar[str]
    """Also names its folder of presets."""
    path: ClassVar[str]
    title: ClassVar[str]
    scenario_type: type[S]
    view_type: type[V]

    @property
    def presets(self) -> dict[str, Preset]:
        return presets(self.name)

    @property
    def default(self) -> Link:
        return next(iter(self.presets.values())).link()

    def frame(self, slot: Callable[[str], html.Div]) -> list[Any]:
        """The layout, with `slot(name)` wherever a part depends on the state."""
        raise NotImplementedError

    def draw(self, state: State[S, V], drawing: Drawing) -> None:
        raise NotImplementedError

    def admit(self, scenario: S) -> S:
        """A valid scenario, in the form that the page works with."""
        return self.scenario_type.read(scenario.to_dict() | {"sweep": None}) if scenario.sweep else scenario

    def read(self, link: Link) -> State[S, V]:
        pins = {number: self.admit(self.scenario_type.read(pin)) for number, pin in link.pins.items()}
        try:
            view = self.view_type.read(link.view)
        except ScenarioError as error:
            raise error.within("view") from None
        return State(self.admit(self.scenario_type.read(link.scenario)), view, pins)

    def open(self, fragment: str) -> tuple[State[S, V], list[str]]:
        """As much of a link's state as can be saved, and what was wrong with it."""
        link = read_link(fragment)
        if not link.scenario:
            link.scenario, link.view = self.default.scenario, self.default.view | link.view
        try:
            return self.read(link), link.faults
        except ScenarioError:
            pass
        scenario, faults = salvage(self.scenario_type, link.scenario, self.default.scenario)
        view, view_faults = salvage(self.view_type, link.view, {})
        state, faults = State(self.admit(scenario), view, {}), faults + [f"view.{fault}" for fault in view_faults]
        for number, fields in link.pins.items():
            pin, pin_faults = salvage(self.scenario_type, fields, scenario.to_dict())
            state.pins[number] = self.admit(pin)
            faults += [f"pin{number}.{fault}" for fault in pin_faults if fault not in faults]
        return state, link.faults + faults

    def edit(self, link: Link, key: str, value: Any) -> Link:
        """Apply one edit. The outcome is validated later, since it may take several edits to reach a valid state."""
        if key == "reset":
            return self.default
        if key == "preset":
            if not isinstance(value, str) or value not in self.presets:
                raise ScenarioError("there is no such preset", key)
            chosen = self.presets[value].link()
            # The user's own pins stay, and those that came with a preset go.
            given = [
                self.scenario_type.read(pin) for preset in self.presets.values() for pin in preset.link().pins.values()
            ]
            own = {number: pin for number, pin in link.pins.items() if self.scenario_type.read(pin) not in given}
            free = (number for number in range(1, MOST_PINS + 1) if number not in own)
            return Link(chosen.scenario, chosen.view, own | dict(zip(free, chosen.pins.values(), strict=False)))
        if key == "data":
            link.scenario = self.with_data(link.scenario, _data_of(str(value)))
        elif key.startswith("pin."):
            _edit_pins(link, key, value)
        elif key.startswith("view."):
            put(link.view, key.removeprefix("view."), value)
        else:
            link.scenario = self.edit_scenario(link, key, value)
        return link

    def edit_scenario(self, link: Link, key: str, value: Any) -> Fields:
        return assigned(link.scenario, key, value)

    def with_data(self, fields: Fields, data: Scenario) -> Fields:
        """With the clusters and the K of the page that the user comes from."""
        raise NotImplementedError

    def preset_picker(self) -> html.Div:
        options = {"": "Your own settings"} | {name: preset.title for name, preset in self.presets.items()}
        picker = controls.select("preset", "Preset", options, "A ready-made scenario that shows one effect.")
        return html.Div([picker, controls.button("reset", "↺", label="Reset", kind="quiet")], className="presets")

    def is_preset(self, state: State[S, V], preset: Preset) -> bool:
        return preset.scenario == state.scenario

    def show_preset(self, state: State[S, V], drawing: Drawing) -> str:
        """Select the preset that the scenario is, if any, and return its description."""
        name = next((name for name, preset in self.presets.items() if self.is_preset(state, preset)), "")
        drawing.values["preset"] = name
        return self.presets[name].description if name else ""


def _data_of(fragment: str) -> Scenario:
    fields = read_link(fragment).scenario
    return Scenario.read({key: fields.get(key) for key in ("task", "clusters", "overlaps", "prototypes", "K")})


def _edit_pins(link: Link, key: str, value: Any) -> None:
    if key == "pin.add":
        free = [number for number in range(1, MOST_PINS + 1) if number not in link.pins]
        if not free:
            raise ScenarioError(f"at most {MOST_PINS} can be pinned; remove one first", key)
        link.pins[free[0]] = copy.deepcopy(link.scenario)
    elif (number := whole_number(value, 1, MOST_PINS)) in link.pins:
        if key == "pin.open":
            link.scenario, link.pins[number] = link.pins[number], link.scenario
        else:
            del link.pins[number]
