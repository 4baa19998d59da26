"""A page with a scenario: a state read from a link, the edits that change it, and what is shown of it."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Generic

from dash import html

from lvqdash.content.loader import built_in
from lvqdash.content.schema import Preset
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.links import MOST_PINS, Address, Link, read_link, repaired, write_link
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import number
from lvqdash.web.framework import controls
from lvqdash.web.framework.assignment import banner, with_assignment, with_start, without_needless_start
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.excerpt import embedded, with_only
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.plain_formulas import in_plain_text
from lvqdash.web.framework.revision import Revision
from lvqdash.web.framework.screen import Answer, Importance, Places, Screen, Slot
from lvqdash.web.framework.state import PageState, S, V
from lvqdash.web.framework.wording import CELL_LIMITS, in_words

BEGIN_ANEW = ("preset", "reset")
"""The keys of the edits that replace the whole state."""
_WITHOUT_GROUP = "More presets"
"""The heading at the end of the menu, for the presets that name no group."""
_CELL = re.compile(r"(.+)\.\w+\.\d+")


class ScenarioPage(Page, Generic[S, V]):
    """A page whose state is a scenario, a view and pins. It has presets, and its link can set an assignment.

    It keeps the contract of `Page`. Besides, each edit takes a valid state to a valid one, or raises `ScenarioError`.
    This class knows nothing of what a scenario is about: a subclass says that in the methods before `default`.
    """

    name: ClassVar[str]
    """The page's name, which is also that of its folder of presets."""
    scenario_type: type[S]
    view_type: type[V]
    grids: ClassVar[tuple[str, ...]] = ()
    """The keys of the grids of numbers whose cells may be valid only together. A cell's key is `GRID.ROW.COLUMN`.

    Grids whose keys have the same first part bound each other, and count as one.
    """
    has_scenario = True

    @abstractmethod
    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        """Return the layout, with `slot(name)` wherever a part depends on the state."""

    @abstractmethod
    def show(self, state: PageState[S, V], context: Context) -> Screen:
        """Return all that depends on the state."""

    @abstractmethod
    def link_for(self, scenario: Scenario) -> Link | None:
        """Return the state in which this page shows a scenario, if it can. The link's faults say what is left out."""

    @abstractmethod
    def admit(self, scenario: S) -> S:
        """Return a valid scenario in the form that the page works with, which has no sweep."""

    @abstractmethod
    def main_slider(self, state: PageState[S, V]) -> str:
        """Return the key of the slider that works in a saved file, unless the user names others."""

    @abstractmethod
    def edit_scenario(self, state: PageState[S, V], key: str, value: Any) -> PageState[S, V]:
        """Return the state after an edit whose key is not of the view, the pins, the presets or a grid."""

    @abstractmethod
    def edit_cells(self, state: PageState[S, V], cells: Mapping[str, Any]) -> PageState[S, V]:
        """Return the state with cells of one of the `grids` set together."""

    def begun_anew(
        self, state: PageState[S, V], fresh: PageState[S, V], given: Sequence[PageState[S, V]]
    ) -> PageState[S, V]:
        """Return the `fresh` state of a preset or of Reset, with what the user has made in the present `state`.

        Whatever stands in one of the `given` states came with a preset, and is not the user's own. The user's pins
        keep their numbers, and the fresh ones take the places that are left.
        """
        not_own = [pin for each in given for pin in each.pins.values()]
        own = {number: pin for number, pin in state.pins.items() if pin not in not_own}
        free = (number for number in range(1, MOST_PINS + 1) if number not in own)
        return replace(fresh, pins=own | dict(zip(free, fresh.pins.values(), strict=False))) if own else fresh

    def side_effects(self, before: PageState[S, V], after: PageState[S, V], key: str) -> Iterator[str]:
        """Yield a sentence on each thing that an edit of this key has changed, besides the control that was touched."""
        if key == "pin.add" and before.pins == after.pins:
            yield "This is pinned already."
        if key == "reset" and after.pins and after.pins == before.pins and not before.view.start:
            yield "Your pins stay. The × beside one removes it."
        if key == "reset" and any(pin not in after.pins.values() for pin in before.pins.values()):
            yield "The pins that came with the preset have gone with it."

    def is_preset(self, state: PageState[S, V], preset: Preset) -> bool:
        """Return whether the state has the settings of a preset."""
        return preset.scenario == state.scenario

    @property
    def default(self) -> Link:
        """Return the link of the first preset, with which the page opens."""
        return next(iter(built_in().presets[self.name].values())).as_link()

    def address(self, state: PageState[S, V]) -> Address:
        """Return the path and the link at which a state is shown."""
        return Address(self.path, write_link(state.link()))

    def read(self, link: Link) -> PageState[S, V]:
        """Return a link's state, or raise `ScenarioError` at its first fault."""
        pins = {number: self.admit(self.scenario_type.read(pin)) for number, pin in link.pins.items()}
        try:
            view = self.view_type.read(link.view)
        except ScenarioError as error:
            raise error.within("view") from None
        return PageState(self.admit(self.scenario_type.read(link.scenario)), view, pins)

    def open(self, link: Link) -> tuple[PageState[S, V], list[str]]:
        """Return as much of a link's state as can be saved, and what was wrong with the link."""
        if not link.has_scenario:
            default = self.default
            link = Link(default.scenario, default.view | link.view, faults=link.faults)
        try:
            return self.read(link), link.faults
        except ScenarioError:
            pass
        scenario, errors = repaired(self.scenario_type, link.scenario, self.default.scenario)
        view, view_errors = repaired(self.view_type, link.view, {})
        faults = [*map(in_words, errors), *(in_words(error.within("view")) for error in view_errors)]
        pins = {}
        for index, fields in link.pins.items():
            pin, errors = repaired(self.scenario_type, fields, scenario.to_dict())
            pins[index] = self.admit(pin)
            faults += [f"in pin {index}, {fault}" for fault in map(in_words, errors) if fault not in faults]
        return PageState(self.admit(scenario), view, pins), link.faults + faults

    def _preset_shown(self, state: PageState[S, V], presets: Mapping[str, Preset]) -> str:
        names = (name for name in (state.view.preset, *presets) if name in presets)
        return next((name for name in names if self.is_preset(state, presets[name])), "")

    def _state_of_preset(self, name: Any, presets: Mapping[str, Preset]) -> PageState[S, V]:
        if not isinstance(name, str) or name not in presets:
            raise ScenarioError("there is no such preset", "preset")
        chosen = self.read(presets[name].as_link())
        return chosen if self._preset_shown(chosen, presets) == name else chosen.with_view({"preset": name})

    def show_preset(self, state: PageState[S, V], context: Context, screen: Screen) -> None:
        """Select the preset whose settings the state has, if any, and say its description."""
        presets = context.content().presets[self.name]
        screen.values["preset"] = name = self._preset_shown(state, presets)
        if name:
            screen.say(Importance.DESCRIPTION, in_plain_text(presets[name].description))

    def edit(self, state: PageState[S, V], key: str, value: Any, context: Context) -> PageState[S, V]:
        """Return the state after one edit that is not of a grid's cell."""
        if key in BEGIN_ANEW:
            presets = context.content().presets[self.name]
            if key == "reset":
                fresh, _ = self.open(read_link(state.view.start))
            else:
                fresh = self._state_of_preset(value, presets)
            given = [fresh, *(self.read(preset.as_link()) for preset in presets.values())]
            return self.begun_anew(state, fresh, given).with_view_fields(**state.view.assignment_fields)
        if key.startswith("pin."):
            return state.with_pin_edit(key, value)
        if key.startswith("view."):
            return state.with_view({key.removeprefix("view."): value})
        state = self.edit_scenario(state, key, value)
        return replace(state, scenario=self.admit(state.scenario))

    def _grid_of(self, key: str) -> str:
        """Return the key of the grid that has a cell with this key, or an empty text."""
        cell = _CELL.fullmatch(key)
        return cell[1] if cell and cell[1] in self.grids else ""

    def _bound_together(self, key: str, other: str) -> bool:
        return bool(self._grid_of(key) and self._grid_of(other)) and key.split(".")[0] == other.split(".")[0]

    def changed(self, state: PageState[S, V], changes: Mapping[str, Any], context: Context) -> PageState[S, V]:
        """Return the state after one edit, or after the edits of several cells together."""
        *_, key = changes
        if not self._grid_of(key):
            return self.edit(state, key, changes[key], context)
        for cell, value in changes.items():
            if limits := CELL_LIMITS.get(self._grid_of(cell)):
                number(value, *limits)
        return self.edit_cells(state, changes)

    def revised(self, state: PageState[S, V], edits: Edits, context: Context) -> Revision[S, V]:
        """Return the state after all edits of a request, with the refusals and the notes."""
        revision = Revision(state)
        revision.make(edits, partial(self.changed, context=context), self.side_effects, self._bound_together)
        return revision

    def _frame_slot(self, view: V, screen: Screen, presets: Mapping[str, Preset]) -> Slot:
        """Return the whole layout as a slot, or only an excerpt of it if the view names plots."""

        def build() -> Any:
            whole = self.frame(preset_picker(presets), screen.slot)
            return embedded(self.path, whole, view) if view.plots else [banner(view), *whole]

        menu = {name: [preset.title, preset.group] for name, preset in presets.items()}
        picked = [view.plots, view.sliders, list(screen.slots)] if view.plots else None
        return Slot([self.name, menu, picked, view.title, view.question, view.hide_curves], build)

    def respond(self, link: Link, edits: Edits, context: Context) -> Answer:
        state, faults = self.open(link)
        revision = self.revised(with_start(state) if edits else state, edits, context)
        state = without_needless_start(revision.state)
        view = state.view
        if view.plots:
            screen = with_only(view.sliders, self.show(state, context.showing(view.plots)))
        else:
            screen = self.show(state, context)
        screen = with_assignment(view, screen, context.theme)
        return Answer(
            replace(state.link(), faults=faults),
            self._frame_slot(view, screen, context.content().presets[self.name]),
            screen,
            revision.refused,
            lambda _: self.address(state),
            revision.notes,
            state.subject,
        )


def _by_group(presets: Mapping[str, Preset]) -> dict[str, dict[str, str]]:
    """Return the presets' titles under their headings. A group stands where its first preset does."""
    groups: dict[str, dict[str, str]] = {}
    for name, preset in sorted(presets.items(), key=lambda named: not named[1].group):
        heading = in_plain_text(preset.group) or _WITHOUT_GROUP
        groups.setdefault(heading, {})[name] = in_plain_text(preset.title)
    return groups


def preset_picker(presets: Mapping[str, Preset]) -> html.Div:
    """Return the menu of presets, with the button Reset beside it."""
    help_text = "A ready-made scenario that shows one effect."
    picker = controls.select("preset", "Preset", {"": "Your own settings"}, help_text, _by_group(presets))
    return html.Div([picker, controls.button("reset", "↺", label="Reset", kind="quiet")], className="presets")
