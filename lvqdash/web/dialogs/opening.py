"""The page, and the state of it, that shows a file."""

import base64
import re
from collections.abc import Mapping
from typing import Any

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.files import Saved, is_link, read_file
from lvqdash.scenario.links import Link, page_of, write_link
from lvqdash.scenario.origin import names_its_origin
from lvqdash.scenario.text import LARGEST_FILE
from lvqdash.schema.decoding import decoded
from lvqdash.schema.errors import ScenarioError
from lvqdash.web.framework.reply import DialogReply
from lvqdash.web.framework.scenario_page import ScenarioPage

Pages = Mapping[str, ScenarioPage[Any, Any]]
_OF_TABLES, _OF_WORKBOOKS = ("csv", "tsv", "tab", "dat", "data", "arff"), ("xlsx", "xlsm", "xls", "ods")
_NO_SWEEP = "its sweep cannot be shown on a page, and was left out; `lvqdash run` computes it"
_EDITED = "its scenario was edited after it was saved, so the page follows the scenario and not the saved view"


def _page_for(pages: Pages, scenario: Scenario) -> tuple[ScenarioPage[Any, Any], Link]:
    for page in pages.values():
        if link := page.link_for(scenario):
            return page, link
    page, link = _page_for(pages, scenario.as_task(type(scenario)))
    link.faults.append(_NO_SWEEP)
    return page, link


def _place_of(pages: Pages, saved: Saved) -> tuple[ScenarioPage[Any, Any], Link]:
    link = saved.link
    task = link.scenario.get("task", "dynamics")
    saved_page = pages[page_of(saved.url, task)]
    fits = task in ("dynamics", "equilibrium") and "sweep" not in link.scenario
    if link.has_scenario and fits and not saved.edited:
        return saved_page, link
    page, own = _page_for(pages, saved.scenario)
    if saved.edited:
        own.pins = link.pins if page is saved_page else {}
        own.faults.append(_EDITED)
    return page, own


def _begins_like_a_scenario(text: str) -> bool:
    """Return whether the first line that is no comment is JSON, TOML, markup or a link."""
    lines = (line.strip() for line in text.split("\n"))
    first = next((line for line in lines if line and not line.startswith(("#", "%", "//"))), "")
    return is_link(text) or re.match(r"[{\[<`]|[\w.\"']+\s*=", first) is not None


def _is_table(content: bytes, name: str) -> bool:
    """By its name, unless it is an export."""
    ending = name.lower().rpartition(".")[2]
    if ending in _OF_WORKBOOKS or content.startswith(b"PK\3\4"):
        return True
    if ending not in _OF_TABLES and ending != "txt":
        return False
    text = found.text if (found := decoded(content[:LARGEST_FILE])) else ""
    return not names_its_origin(text) and (ending != "txt" or not _begins_like_a_scenario(text))


def opened(pages: Pages, saved: Saved) -> DialogReply:
    page, link = _place_of(pages, saved)
    state, faults = page.open(link)
    return {"path": page.path, "link": write_link(state.link()), "notes": faults}


def open_file(pages: Pages, encoded: str, name: str = "") -> DialogReply:
    try:
        content = base64.b64decode(encoded)
    except ValueError:
        raise ScenarioError("the file did not arrive whole; try again") from None
    if _is_table(content, name):
        return {"is_table": True}
    return opened(pages, read_file(content))
