"""The schema of the TOML files of presets and of the gallery. `docs/lessons.md` describes them for their authors."""

import copy
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, InstanceOf

from lvqdash.scenario import read_scenario
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.files import read_url
from lvqdash.scenario.keys import assigned_in_turn, flatten
from lvqdash.scenario.links import MOST_PINS, Link, page_of
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import Model
from lvqdash.schema.values import counted, one_of, text

PAGE_NAMES = ("playground", "learning", "equilibrium", "studies")
ShortText = Annotated[str, text(40)]
Title = Annotated[str, text(80)]
Plots = Annotated[tuple[ShortText, ...], counted(0, 8)]
Controls = Annotated[tuple[ShortText, ...], counted(0, 30)]


class Setting(Model):
    """A state of a page, spelt out or given as a share `link`. Presets, lessons' steps and the gallery build on it."""

    page: Annotated[str, one_of(*PAGE_NAMES)]
    scenario: Annotated[InstanceOf[Scenario], BeforeValidator(read_scenario)]
    view: dict[str, Any] = Field(default_factory=dict)
    """The page's own keys, which say how the scenario is shown."""
    pins: Annotated[tuple[InstanceOf[Scenario] | dict[str, Any], ...], counted(0, MOST_PINS)] = ()
    """The further runs that are shown for comparison.

    Each is a whole scenario, or the keys in which it differs from `scenario`, where an empty string leaves a key out.
    """

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        url = next((str(fields.pop(key)) for key in list(fields) if key.lower() == "link"), None)
        if url is not None:
            if "scenario" in fields:
                raise ScenarioError("stands in place of the scenario; give one of them", "link")
            fields = _of_link(url) | fields
        try:
            page = page_of("", read_scenario(fields.get("scenario")).task)
        except ScenarioError:
            page = "learning"
        return {"page": page} | fields

    @cached_property
    def pinned(self) -> dict[int, Scenario]:
        """Return the pins as whole scenarios, by their number from 1."""
        pinned = {}
        for index, pin in enumerate(self.pins):
            try:
                pinned[index + 1] = pin if isinstance(pin, Scenario) else _changed(self.scenario, pin)
            except ScenarioError as error:
                raise error.within("pins", index) from None
        return pinned

    def _check(self) -> None:
        for index, pin in enumerate(self.pinned.values()):
            if pin.task != self.scenario.task:
                raise ScenarioError(f"must have the scenario's task, {self.scenario.task}", f"pins.{index}")

    def as_link(self) -> Link:
        """Return the link that opens this state on its page."""
        pins = {number: pin.to_dict() for number, pin in self.pinned.items()}
        return Link(self.scenario.to_dict(), copy.deepcopy(self.view), pins)


def by_dotted_key(changes: dict[str, Any]) -> dict[str, Any]:
    """Return a file's nested changes by their dotted keys. TOML has no null, so an empty string stands for None."""
    return {key: None if value == "" else value for key, value in flatten(changes).items()}


def _changed(scenario: Scenario, changes: dict[str, Any]) -> Scenario:
    return read_scenario(assigned_in_turn(scenario.to_dict(), by_dotted_key(changes)))


def _of_link(url: str) -> dict[str, Any]:
    try:
        saved = read_url(url)
        pins = list(saved.pins().values())
    except ScenarioError as error:
        raise ScenarioError(str(error), "link") from None
    page = page_of(url, saved.scenario.task)
    return {"page": page, "scenario": saved.scenario, "view": saved.link.view, "pins": pins}


class Preset(Setting):
    """A named setting that a page offers in its menu."""

    title: Title
    group: Title = ""
    """The heading under which it stands in the menu."""
    description: Annotated[str, text(400)] = ""


class Panel(Setting):
    """One plot of a gallery entry, which is the `plot` of that name as the page draws it for this setting."""

    title: Title
    plot: ShortText


class Entry(Model):
    """An entry of the gallery, which reproduces one figure or table of a paper."""

    paper: ShortText
    source: ShortText
    """The name that it has in the paper, such as "Figure 1"."""
    title: Title
    caption: Annotated[str, text(900)]
    chosen: Annotated[str, text(400)] = ""
    """Sentences on the settings that we chose because the paper does not publish them."""
    differs: Annotated[str, text(400)] = ""
    """Sentences on where our result differs from the paper's."""
    panels: Annotated[tuple[Panel, ...], counted(1, 6)]
    claims: tuple[dict[str, Any], ...] = ()
    """The caption's statements, in a form that `tests/web/pages/test_gallery.py` holds against the figures."""
