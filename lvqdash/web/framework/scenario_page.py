"""A page with a scenario: a state read from a link, the edits that change it, and what is shown of it."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Generic

from dash import html

from lvqdash.content.loader import built_in
from lvqdash.content.schema import Preset
from lvqdash.scenario.common import MOST_CLUSTERS, Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.equilibrium import Equilibrium
from lvqdash.scenario.links import Address, Link, read_link, repaired, write_link
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import number, whole_number
from lvqdash.web.framework import controls
from lvqdash.web.framework.assignment import banner, with_assignment, with_start, with_task, without_needless_start
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.excerpt import embedded, with_only
from lvqdash.web.framework.own_work import with_own_work
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.plain_formulas import in_plain_text
from lvqdash.web.framework.revision import Revision, table_of
from lvqdash.web.framework.screen import Answer, Assignment, Screen, Slot
from lvqdash.web.framework.side_effects import side_effects
from lvqdash.web.framework.state import PageState, S, V
from lvqdash.web.framework.wording import CELL_LIMITS, in_words

Places = Callable[[str], html.Div | None]
"""Gives the place of a slot by its name."""


class ScenarioPage(Page, Generic[S, V]):
    """Besides the contract of `Page`: each edit takes a valid state to a valid one, or raises `ScenarioError`."""

    name: ClassVar[str]
    """Also names its folder of presets."""
    scenario_type: type[S]
    view_type: type[V]
    has_scenario = True

    @abstractmethod
    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        """The layout, with `slot(name)` wherever a part depends on the state."""

    @abstractmethod
    def show(self, state: PageState[S, V], context: Context) -> Screen:
        """All that depends on the state."""

    @abstractmethod
    def link_for(self, scenario: Scenario) -> Link | None:
        """The state in which this page shows a scenario, if it can. The faults say what is left out."""

    @abstractmethod
    def edit_scenario(self, state: PageState[S, V], key: str, value: Any) -> PageState[S, V]:
        """An edit whose key is not of the view, the pins or the presets."""

    @abstractmethod
    def edit_cells(self, state: PageState[S, V], cells: Mapping[str, Any]) -> PageState[S, V]:
        """Entries of one table, set together."""

    @abstractmethod
    def with_data(self, state: PageState[S, V], data: Scenario) -> PageState[S, V]:
        """With the clusters and the K of the page that the user comes from."""

    def edit_view(self, state: PageState[S, V], key: str, value: Any) -> PageState[S, V]:
        return state.with_view({key: value})

    def side_effects(self, before: PageState[S, V], after: PageState[S, V], key: str) -> list[str]:
        return side_effects(before, after, key)

    def main_slider(self, state: PageState[S, V]) -> str:
        """The key of the one that works in a saved file, unless others are named."""
        return "eta"

    def admit(self, scenario: S) -> S:
        """A valid scenario, in the form that the page works with."""
        return scenario.as_task(self.scenario_type) if scenario.sweep else scenario

    @property
    def default(self) -> Link:
        return next(iter(built_in().presets[self.name].values())).as_link()

    def address(self, state: PageState[S, V]) -> Address:
        return Address(self.path, write_link(state.link()))

    def read(self, link: Link) -> PageState[S, V]:
        pins = {number: self.admit(self.scenario_type.read(pin)) for number, pin in link.pins.items()}
        try:
            view = self.view_type.read(link.view)
        except ScenarioError as error:
            raise error.within("view") from None
        return PageState(self.admit(self.scenario_type.read(link.scenario)), view, pins)

    def open(self, link: Link) -> tuple[PageState[S, V], list[str]]:
        """As much of a link's state as can be saved, and what was wrong with it."""
        if not link.has_scenario:
            default = self.default
            link = Link(default.scenario, default.view | link.view, faults=link.faults)
        try:
            return self.read(link), link.faults
        except ScenarioError:
            pass
        scenario, errors = repaired(self.scenario_type, link.scenario, self.default.scenario)
        view, view_errors = repaired(self.view_type, link.view, {})
        pins, faults = {}, [*map(in_words, errors), *(in_words(error.within("view")) for error in view_errors)]
        for index, fields in link.pins.items():
            pin, errors = repaired(self.scenario_type, fields, scenario.to_dict())
            pins[index] = self.admit(pin)
            faults += [f"in pin {index}, {fault}" for fault in map(in_words, errors) if fault not in faults]
        return PageState(self.admit(scenario), view, pins), link.faults + faults

    def _of_preset(self, name: Any, presets: Mapping[str, Preset]) -> PageState[S, V]:
        if not isinstance(name, str) or name not in presets:
            raise ScenarioError("there is no such preset", "preset")
        chosen = self.read(presets[name].as_link())
        return chosen if self._preset_shown(chosen, presets) == name else chosen.with_view({"preset": name})

    def begun_anew(
        self, state: PageState[S, V], fresh: PageState[S, V], given: Sequence[PageState[S, V]]
    ) -> PageState[S, V]:
        """Return the `fresh` state of a preset or of Reset, with the user's own work. No part of a `given` state is."""
        return with_own_work(state, fresh, given)

    def edit(self, state: PageState[S, V], key: str, value: Any, context: Context) -> PageState[S, V]:
        if key in ("reset", "preset"):
            presets = context.content().presets[self.name]
            fresh = self.open(read_link(state.view.start))[0] if key == "reset" else self._of_preset(value, presets)
            given = [fresh, *(self.read(preset.as_link()) for preset in presets.values())]
            return with_task(self.begun_anew(state, fresh, given), state.view.task)
        if key == "data":
            return self.with_data(state, _data_of(str(value)))
        if key.startswith("pin."):
            return state.with_pin_edit(key, value)
        if key.startswith("view."):
            return self.edit_view(state, key.removeprefix("view."), value)
        state = self.edit_scenario(state, key, value)
        if key == "clusters.remove":
            state = replace(state, view=state.view.without_cluster(whole_number(value, 0, MOST_CLUSTERS)))
        return replace(state, scenario=self.admit(state.scenario))

    def _edit_typed_cells(self, state: PageState[S, V], cells: Mapping[str, Any]) -> PageState[S, V]:
        for key, value in cells.items():
            if limits := CELL_LIMITS.get(table_of(key) or ""):
                number(value, *limits)
        return self.edit_cells(state, cells)

    def revised(self, state: PageState[S, V], edits: Edits, context: Context) -> Revision[S, V]:
        revision = Revision(state)
        revision.make(edits, partial(self.edit, context=context), self._edit_typed_cells, self.side_effects)
        return revision

    def respond(self, link: Link, edits: Edits, context: Context) -> Answer:
        state, faults = self.open(link)
        revision = self.revised(with_start(state) if edits else state, edits, context)
        state = without_needless_start(revision.state)
        view, presets = state.view, context.content().presets[self.name]
        screen = self.show(state, context.showing(view.plots) if view.plots else context)
        screen = with_only(view.sliders, screen) if view.plots else screen
        task = Assignment(view.title, view.question, view.hide, view.hide_curves)
        screen = with_assignment(task, screen, context.theme)

        def frame() -> Any:
            whole = self.frame(preset_picker(presets), screen.slot)
            if view.plots:
                return embedded(self.path, whole, view.plots, view.sliders, task)
            return [banner(task), *whole]

        titles = {name: preset.title for name, preset in presets.items()}
        picked = [view.plots, view.sliders, list(screen.slots)] if view.plots else None
        shape = [self.name, titles, picked, task._replace(hidden=False)]
        link = replace(state.link(), faults=faults)
        return Answer(
            link,
            Slot(shape, frame),
            screen,
            revision.refused,
            lambda _: self.address(state),
            revision.notes,
            state.subject,
        )

    def is_preset(self, state: PageState[S, V], preset: Preset) -> bool:
        return preset.scenario == state.scenario

    def _preset_shown(self, state: PageState[S, V], presets: Mapping[str, Preset]) -> str:
        names = (name for name in (state.view.preset, *presets) if name in presets)
        return next((name for name in names if self.is_preset(state, presets[name])), "")

    def show_preset(self, state: PageState[S, V], context: Context, screen: Screen) -> str:
        """Select the preset that the scenario is, if any, and return its description."""
        presets = context.content().presets[self.name]
        screen.values["preset"] = name = self._preset_shown(state, presets)
        return in_plain_text(presets[name].description) if name else ""


def preset_picker(presets: Mapping[str, Preset]) -> html.Div:
    options = {"": "Your own settings"} | {name: in_plain_text(each.title) for name, each in presets.items()}
    picker = controls.select("preset", "Preset", options, "A ready-made scenario that shows one effect.")
    return html.Div([picker, controls.button("reset", "↺", label="Reset", kind="quiet")], className="presets")


def _data_of(fragment: str) -> Scenario:
    fields = read_link(fragment).scenario
    return (Equilibrium if fields.get("task") == "equilibrium" else Dynamics).read(fields)
