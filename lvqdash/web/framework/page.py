"""What a page is: a state read from a link, the edits that change it, and what is shown of it."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from dash import html

from lvqdash.content.loader import Shelf
from lvqdash.content.schema import Controls, Plots, Preset
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.keys import Fields, assigned, put
from lvqdash.scenario.links import MOST_PINS, Link, read_link, repaired
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import LONGEST_TIME
from lvqdash.schema.values import text, whole_number, within
from lvqdash.web.framework import controls
from lvqdash.web.framework.assignment import banner, show_assignment
from lvqdash.web.framework.excerpt import embedded, keep_only
from lvqdash.web.framework.reply import Drawing, Edits, Slot

Places = Callable[[str], html.Div | None]
"""Gives the place of a slot by its name."""


class View(Model):
    """The part of a page's state that changes what is shown, not what is true."""

    cursor: Annotated[float, within(0, LONGEST_TIME)] | None = None
    title: Annotated[str, text(120)] = ""
    question: Annotated[str, text(600)] = ""
    hide: bool = False
    """The results' numbers are hidden until the reader asks."""
    plots: Plots = ()
    """If any are named, the page shows nothing but these and the `sliders`, as for an iframe."""
    sliders: Controls = ()


S = TypeVar("S", bound=Scenario)
V = TypeVar("V", bound=View)


@dataclass
class State(Generic[S, V]):
    scenario: S
    view: V
    pins: dict[int, S]

    def link(self, brief: bool = False) -> Link:
        """In full for an edit, and brief for an address."""
        view = self.view.model_dump(mode="json", exclude_defaults=True)
        scenario, *pins = (each.brief() if brief else each.to_dict() for each in (self.scenario, *self.pins.values()))
        return Link(scenario, view, dict(zip(self.pins, pins, strict=True)))


class Page(Generic[S, V]):
    """A page with a scenario, controls and plots. To add one, subclass this and list it in `WORKBENCHES`."""

    name: ClassVar[str]
    """Also names its folder of presets."""
    path: ClassVar[str]
    title: ClassVar[str]
    scenario_type: type[S]
    view_type: type[V]

    def __init__(self) -> None:
        self.shelf = Shelf(Preset, f"presets/{self.name}", self.name, self._check_preset)

    def _check_preset(self, preset: Preset) -> None:
        self.read(preset.as_link())

    @property
    def presets(self) -> dict[str, Preset]:
        """The first is the default."""
        return self.shelf.items()

    @property
    def default(self) -> Link:
        return next(iter(self.shelf.ours.values())).as_link()

    def frame(self, slot: Places) -> list[Any]:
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

    def open(self, link: Link) -> tuple[State[S, V], list[str]]:
        """As much of a link's state as can be saved, and what was wrong with it."""
        if not link.has_scenario:
            default = self.default
            link = Link(default.scenario, default.view | link.view, faults=link.faults)
        try:
            return self.read(link), link.faults
        except ScenarioError:
            pass
        scenario, faults = repaired(self.scenario_type, link.scenario, self.default.scenario)
        view, view_faults = repaired(self.view_type, link.view, {})
        state, faults = State(self.admit(scenario), view, {}), faults + [f"view.{fault}" for fault in view_faults]
        for number, fields in link.pins.items():
            pin, pin_faults = repaired(self.scenario_type, fields, scenario.to_dict())
            state.pins[number] = self.admit(pin)
            faults += [f"pin{number}.{fault}" for fault in pin_faults if fault not in faults]
        return state, link.faults + faults

    def _applied(self, state: State[S, V], edits: Edits) -> State[S, V]:
        link = state.link()
        for key, value in edits:
            link = self.edit(link, key, value)
        return self.read(link)

    def revised(self, link: Link, edits: Edits, drawing: Drawing) -> State[S, V]:
        """A link's state after all the edits, or else after those that are valid one by one."""
        state, faults = self.open(link)
        try:
            state = self._applied(state, edits) if edits else state
        except (ScenarioError, TypeError, LookupError, AttributeError, ArithmeticError):
            # An edit may count on a valid state, which the one before it need not have left.
            for key, value in edits:
                try:
                    state = self._applied(state, [(key, value)])
                except ScenarioError as error:
                    drawing.refused[key] = error.problem
        drawing.link = state.link(brief=True)
        drawing.link.faults = faults
        return state

    def respond(self, link: Link, edits: Edits, drawing: Drawing) -> None:
        state = self.revised(link, edits, drawing)
        view = state.view
        drawing.only = drawing.only or view.plots
        self.draw(state, drawing)
        if view.plots:
            keep_only(view.sliders, drawing)
            shape = [self.name, view.plots, view.sliders, list(drawing.slots)]
            drawing.frame = Slot(shape, lambda: embedded(self.path, self.frame(drawing.slot), view.plots, view.sliders))
        else:
            titles = {name: preset.title for name, preset in self.presets.items()}
            drawing.frame = Slot([self.name, titles], lambda: [banner(), *self.frame(drawing.slot)])
        show_assignment(view.title, view.question, view.hide, drawing)

    def edit(self, link: Link, key: str, value: Any) -> Link:
        """Apply one edit. The outcome is validated later, since it may take several edits to reach a valid state."""
        if key == "reset":
            return self.default
        if key == "preset":
            presets = self.presets
            if not isinstance(value, str) or value not in presets:
                raise ScenarioError("there is no such preset", key)
            chosen = presets[value].as_link()
            # The user's own pins stay, and those that came with a preset go.
            given = [
                self.scenario_type.read(pin) for preset in presets.values() for pin in preset.as_link().pins.values()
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
        presets = self.presets
        name = next((name for name, preset in presets.items() if self.is_preset(state, preset)), "")
        drawing.values["preset"] = name
        return presets[name].description if name else ""


def _data_of(fragment: str) -> Scenario:
    fields = read_link(fragment).scenario
    return Scenario.read({key: fields.get(key) for key in ("clusters", "overlaps", "prototypes", "K")} | {"task": ""})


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
