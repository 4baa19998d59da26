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
        """Return the contents of the link, which are empty if there is none."""
        return read_link(self.url.partition("#")[2])

    def pins(self) -> dict[int, Scenario]:
        """Return the scenarios that are pinned in the link, by their number."""
        pins = {}
        for number, fields in self.link.pins.items():
            try:
                pins[number] = read_scenario(fields)
            except ScenarioError as error:
                raise error.within(f"pin{number}") from None
        return pins


def is_link(text: str) -> bool:
    """Return whether a text is a share link, as opposed to a path or the contents of a scenario file."""
    return re.match(r"\s*<?(https?://|[^\s#\"{]*#v(=|%3D))", text, re.IGNORECASE) is not None


def read_url(url: str) -> Saved:
    """Return the scenario in a share link. The link is only read, never fetched."""
    link = read_link(url.partition("#")[2])
    if link.faults:
        raise ScenarioError(link.faults[0])
    if not link.has_scenario:
        raise ScenarioError(f"the link {quoted(url)} holds no scenario; copy it whole, with all that follows the #")
    return Saved(read_scenario(link.scenario), url.strip())


def read_file(content: bytes) -> Saved:
    """Return the scenario in a scenario file, a saved result, a saved link or an export.

    The first `LARGEST_FILE` + 1 bytes of the file are enough.
    """
    fields = read_origin(content)
    if fields is None:
        text = decode(content)
        if is_link(text):
            return read_url(text)
        fields = parse(text)
    if not (isinstance(fields, dict) and "lvqdash_version" in fields and "scenario" in fields):
        if isinstance(fields, dict) and "clusters" not in fields and fields.keys() & {"steps", "scenario"}:
            raise ScenarioError("this is a lesson or a preset, for `lvqdash export` or LVQDASH_CONTENT_DIR")
        return Saved(read_scenario(fields))
    scenario = read_scenario(fields["scenario"])
    url = str(fields.get("link", ""))
    return Saved(scenario, url, edited=bool(url) and not link_is_current(fields))


def load(source: str | os.PathLike[str]) -> Saved:
    """Return the scenario in a share link, or in the file with this path."""
    if isinstance(source, str) and is_link(source):
        return read_url(source)
    try:
        with Path(source).open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        raise invalid(f"cannot read {str(source)[:200]}: {getattr(error, 'strerror', error)}") from None
    return read_file(content)
