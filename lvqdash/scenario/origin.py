"""The origin that every export carries: its scenario, the version, and the link of its page."""

import csv
import hashlib
import html
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.text import LARGEST_FILE, decode, parse
from lvqdash.schema.errors import ScenarioError
from lvqdash.version import __version__

_PNG = b"\x89PNG\r\n\x1a\n"
_IN_PNG = re.compile(rb"(.{4})tEXt(?=Description\0)", re.DOTALL)
_IN_MARKUP = re.compile(r"<(?:[\w:]*metadata|template)[^<>]{0,200}>\s*(\{[^<]*)")
_IN_TABLE = re.compile(r'(?im)([,;\t])[ "]{0,9}lvqdash_version[ "]*(?:\1|\r?$)|^[ "]{0,9}lvqdash_version[ "]*([,;\t])')
"""The cell `lvqdash_version` in the header of a CSV file, with the delimiter beside it."""
_IN_RESULT = re.compile(r'\s*(\{\s*"scenario"\s*:.*?,\s*"lvqdash_version"\s*:\s*"[^"]*")', re.DOTALL)
"""The beginning of a result in JSON, up to its version."""


def checksum(scenario: Any) -> str:
    """Return a checksum of a scenario's dict, which is the same however a file lays it out."""
    same_numbers = json.loads(json.dumps(scenario, default=str), parse_int=float)
    return hashlib.sha256(json.dumps(same_numbers, sort_keys=True).encode()).hexdigest()[:8]


def origin_of(scenario: Mapping[str, Any], others: Sequence[Scenario] = (), link: str = "") -> dict[str, Any]:
    """Return the origin that an export carries, for its scenario, the `others` that it shows, and its page's link.

    When the file is opened, the entry `link_for` tells whether the scenario was edited after the link was made.
    """
    origin: dict[str, Any] = {"lvqdash_version": __version__, "scenario": scenario}
    if others:
        origin["other_scenarios"] = [other.brief() for other in others]
    if link:
        origin |= {"link": link, "link_for": f"scenario {checksum(scenario)}"}
    return origin


def link_is_current(origin: Mapping[str, Any]) -> bool:
    """Return whether an origin's scenario is still the one that its link was made for."""
    return origin.get("link_for") == f"scenario {checksum(origin['scenario'])}"


def _of_table(text: str, header: re.Match[str]) -> dict[str, Any]:
    """Return the origin in a CSV file, which stands in the first row whose cell `scenario` is filled."""
    lines = text[text.rfind("\n", 0, header.start()) + 1 :].split("\n")
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_FILE))
    rows = csv.DictReader(lines, delimiter=header[1] or header[2], skipinitialspace=True)
    rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
    row = next((row for row in rows if (row.get("scenario") or "").lstrip().startswith("{")), None)
    if row is None:
        raise ScenarioError("this table has lost the cell that holds its scenario")
    return {key: cell.strip() for key, cell in row.items() if key and cell} | {"scenario": parse(row["scenario"])}


def names_its_origin(table: str) -> bool:
    """Return whether the text of a table has the column by which an exported CSV file is known."""
    return _IN_TABLE.search(table) is not None


def _looks_like_table(text: str) -> bool:
    return re.match(r"\s*[^\s=#{\[/`<][^=:\n]*[,;\t][^=:\n]*\n", text) is not None


def read_origin(content: bytes) -> Any:
    """Return the origin of a PNG, an SVG, an HTML report, a CSV or a result too long to read whole, or else None.

    It stands near the file's beginning. An image, a page or a table that has none raises `ScenarioError`.
    """
    if content.startswith(_PNG):
        if chunk := _IN_PNG.search(content):
            description = content[chunk.end() : chunk.end() + int.from_bytes(chunk[1])].partition(b"\0")[2]
            return parse(description.decode("latin-1"))
        raise ScenarioError("this image carries no scenario; those that Export saves do")
    text = decode(content[:LARGEST_FILE])
    if re.match(r"\s*<(\?xml|svg|!doctype|html|!--)", text, re.IGNORECASE):
        if found := _IN_MARKUP.search(text):
            return parse(html.unescape(found[1]))
        raise ScenarioError("this image or page carries no scenario near its beginning; those that Export saves do")
    if len(content) > LARGEST_FILE and (found := _IN_RESULT.match(text)):
        return parse(found[1] + "}")
    header = None if text.lstrip().startswith("{") else _IN_TABLE.search(text)
    if header:
        return _of_table(text, header)
    if _looks_like_table(text):
        raise ScenarioError("this table carries no scenario; keep an export's columns lvqdash_version and scenario")
    return None
