"""Share links: the state of a page as dotted keys in the URL's fragment. `docs/formats.md` describes the format."""

import contextlib
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from lvqdash.scenario.common import FORMAT_VERSION
from lvqdash.scenario.keys import Fields, flatten, lookup, nest, put
from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.schema.model import AnyModel

LONGEST_LINK = 200_000
MOST_PINS = 6
_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,30}(\.[A-Za-z0-9_]{1,30}){0,5}")
_PIN = re.compile(rf"pin([1-{MOST_PINS}])(?:\.(.+))?")


@dataclass
class Link:
    """The contents of a link. Values that were read from one are still text, which validation turns into numbers."""

    scenario: Fields = field(default_factory=dict)
    view: Fields = field(default_factory=dict)
    pins: dict[int, Fields] = field(default_factory=dict)
    """The pinned scenarios by their number, which gives each its line style."""
    faults: list[str] = field(default_factory=list)
    """A clause for each part of the link that could not be read."""

    @property
    def has_scenario(self) -> bool:
        """Return whether the link holds any key of a scenario besides the version."""
        return any(key != "version" for key in self.scenario)


class Address(NamedTuple):
    """A page, and a state of it."""

    path: str
    link: str
    """The fragment, without its #."""

    def __str__(self) -> str:
        return f"{self.path}#{self.link}"


def page_of(url: str, task: object) -> str:
    """Return the name of the page that a link with a scenario of this task is for, wherever it was served."""
    if task == "equilibrium":
        return "equilibrium"
    if task in ("data", "ranking"):
        return "playground"
    return "studies" if re.split("[?#]", url)[0].rstrip("/").endswith("/studies") else "learning"


def _written(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_written, value))
    if isinstance(value, str):
        return quote(value, safe="*")
    return "null" if value is None else str(value).lower().removesuffix(".0").replace("+", "")


def _entries(fields: Fields) -> dict[str, str]:
    return {key: _written(value) for key, value in flatten(fields).items() if key != "version"}


def write_link(link: Link) -> str:
    """Return the fragment for a link, without its #. A pin is written as its differences from the scenario."""
    main = _entries(link.scenario)
    parts = [f"v={FORMAT_VERSION}", *(f"{key}={value}" for key, value in main.items())]
    for number, fields in sorted(link.pins.items()):
        own = _entries(fields)
        changes = {key: own.get(key, "") for key in main | own if own.get(key) != main.get(key)}
        parts += [f"pin{number}.{key}={value}" for key, value in changes.items()] or [f"pin{number}"]
    parts += [f"view.{key}={value}" for key, value in _entries(link.view).items()]
    return "&".join([*parts, "end"])


def _read_values(entries: dict[str, str]) -> Fields:
    """Return a link's entries as a tree. An empty entry is left out, and commas make a list."""
    flat: Fields = {}
    for key, written in entries.items():
        nullable = key.endswith(".values")
        items = [None if nullable and item == "null" else unquote(item) for item in written.split(",")]
        if written:
            flat[key] = items if len(items) > 1 or nullable else items[0]
    return nest(flat)


def read_link(fragment: str) -> Link:
    """Return whatever can be read from a fragment, with a fault for each part that cannot."""
    if len(fragment) > LONGEST_LINK:
        return Link(faults=[f"the link is longer than {LONGEST_LINK:,} characters"])
    # Mail wraps long lines and escapes ampersands; some programs escape the whole fragment.
    fragment = re.sub(r"\s+", "", fragment).removeprefix("#").replace("&amp;", "&")
    if "=" not in fragment and "%3d" in fragment.lower():
        fragment = unquote(fragment)
    # A link at the end of a sentence may have taken the punctuation along.
    parts = re.sub(r"(?<=&end)[.,;:!?)>\]'\"]+$", "", fragment).split("&")
    faults = []
    if parts[0].startswith("v=") and "end" not in parts:
        faults.append("the link is cut short, so its last settings are missing")
        parts = parts[:-1]
    main: dict[str, str] = {}
    view: dict[str, str] = {}
    pins: dict[int, dict[str, str]] = {}
    for part in parts:
        key, equals, value = part.partition("=")
        pin = _PIN.fullmatch(key)
        if part in ("", "end"):
            continue
        if not _KEY.fullmatch(key) or not (equals or pin):
            faults.append(f"{quoted(part)} is not of the form key=value")
        elif pin:
            changes = pins.setdefault(int(pin[1]), {})
            if pin[2]:
                changes[pin[2]] = value
        elif key.startswith("view."):
            view[key.removeprefix("view.")] = value
        else:
            main["version" if key == "v" else key] = value
    pinned = {number: _read_values(main | changes) for number, changes in pins.items()}
    return Link(_read_values(main), _read_values(view), pinned, faults)


def _repairs(fields: Fields, fallback: Fields, key: str) -> Iterator[tuple[str, Any]]:
    """Yield the changes that may mend a fault at `key`, the smallest first, each as a key and its new value."""
    parts = key.split(".")
    for place in (".".join(parts[:length]) for length in range(len(parts), 0, -1)):
        for value in (lookup(fallback, place), None):
            if lookup(fields, place) != value:
                yield place, value


def repaired(model: type[AnyModel], fields: Fields, fallback: Fields) -> tuple[AnyModel, list[ScenarioError]]:
    """Return the nearest valid model to `fields`, mended from `fallback`, and the faults that were found."""
    fields = copy.deepcopy(fields)
    faults: dict[str, ScenarioError] = {}
    tried: list[tuple[str, Any]] = []
    while len(tried) < 40:
        try:
            return model.read(fields), list(faults.values())
        except ScenarioError as error:
            faults.setdefault(error.key.split(".")[0], error)
            repair = next((change for change in _repairs(fields, fallback, error.key) if change not in tried), None)
        if repair is None:
            break
        tried.append(repair)
        place, value = repair
        with contextlib.suppress(ScenarioError):
            put(fields, place, copy.deepcopy(value))
    return model.read(fallback), list(faults.values())
