"""Presets, read from the TOML files in `content/`."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, InstanceOf

from lvqdash.scenario import read_scenario
from lvqdash.scenario.base import Model, counted, text
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.files import decode, parse
from lvqdash.scenario.keys import assigned, flatten
from lvqdash.scenario.links import MOST_PINS, Link

CONTENT = Path(__file__).parent.parent / "content"


class Preset(Model):
    title: Annotated[str, text(80)]
    description: Annotated[str, text(400)] = ""
    scenario: Annotated[InstanceOf[Scenario], BeforeValidator(read_scenario)]
    view: dict[str, Any] = Field(default_factory=dict)
    pins: Annotated[tuple[dict[str, Any], ...], counted(0, MOST_PINS)] = ()
    """Each as the keys in which it differs from the scenario; an empty string leaves a key out."""

    def link(self) -> Link:
        link = Link(self.scenario.to_dict(), dict(self.view))
        for number, changes in enumerate(self.pins, 1):
            link.pins[number] = link.scenario
            for key, value in flatten(changes).items():
                link.pins[number] = assigned(link.pins[number], key, None if value == "" else value)
        return link


@cache
def presets(page: str) -> dict[str, Preset]:
    """A page's presets in the order of their files' names. The first is its default."""
    paths = sorted((CONTENT / "presets" / page).glob("*.toml"))
    return {path.stem: Preset.read(parse(decode(path.read_bytes()))) for path in paths}
