"""Reading a scenario from a file or a share link."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from lvqdash.scenario import read_scenario
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.links import Link, read_link
from lvqdash.scenario.origin import link_is_current, read_origin
from lvqdash.scenario.text import LARGEST_FILE, decode, parse
from lvqdash.schema.errors import ScenarioError, invalid, quoted


class Saved(NamedTuple):
    """A scenario, with the link of the page that it was saved from, if any."""

    scenario: Scenario
    url: str = ""
    edited: bool = False
    """The scenario has been changed since, and the link no longer shows it."""

    @property
    def link(self) -> Link:
        return read_link(self.url.partition("#")[2])

    def pins(self) -> dict[int, Scenario]:
        pins = {}
        for number, fields in self.link.pins.items():
            try:
                pins[number] = read_scenario(fields)
            except ScenarioError as error:
                raise error.within(f"pin{number}") from None
        return pins


def is_link(text: str) -> bool:
    return re.match(r"\s*<?(https?://|[^\s#\"{]*#v(=|%3D))", text, re.IGNORECASE) is not None


def read_url(url: str) -> Saved:
    """A link is only read, never fetched."""
    link = read_link(url.partition("#")[2])
    if link.faults:
        raise ScenarioError(link.faults[0])
    if not link.has_scenario:
        raise ScenarioError(f"the link {quoted(url)} holds no scenario; copy it whole, with all that follows the #")
    return Saved(read_scenario(link.scenario), url.strip())


def read_file(content: bytes) -> Saved:
    """Of a scenario, a saved result, a saved link or an export. Its first `LARGEST_FILE` + 1 bytes are enough."""
    fields = read_origin(content)
    if fields is None:
        if is_link(text := decode(content)):
            return read_url(text)
        fields = parse(text)
    if not (isinstance(fields, dict) and "lvqdash_version" in fields and "scenario" in fields):
        if isinstance(fields, dict) and "clusters" not in fields and fields.keys() & {"steps", "scenario"}:
            raise ScenarioError("this is a lesson or a preset, for `lvqdash export` or LVQDASH_CONTENT_DIR")
        return Saved(read_scenario(fields))
    scenario, url = read_scenario(fields["scenario"]), str(fields.get("link", ""))
    return Saved(scenario, url, edited=bool(url) and not link_is_current(fields))


def load(source: str | os.PathLike[str]) -> Saved:
    """From a share link or the path of a file."""
    if isinstance(source, str) and is_link(source):
        return read_url(source)
    try:
        with Path(source).open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        raise invalid(f"cannot read {str(source)[:200]}: {getattr(error, 'strerror', error)}") from None
    return read_file(content)
