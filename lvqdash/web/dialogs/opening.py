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
from lvqdash.web.framework.moved import from_learning
from lvqdash.web.framework.reply import DialogReply
from lvqdash.web.framework.scenario_page import ScenarioPage

Pages = Mapping[str, ScenarioPage[Any, Any]]
_TABLE_ENDINGS = ("csv", "tsv", "tab", "dat", "data", "arff")
_WORKBOOK_ENDINGS = ("xlsx", "xlsm", "xls", "ods")
_NO_SWEEP = "its sweep cannot be shown on a page, and was left out; `lvqdash run` computes it"
_NO_LIST = "a page shows the means over the runs, so `each_run` was left out; `lvqdash run` lists them"
_EDITED = "its scenario was edited after it was saved, so the page follows the scenario and not the saved view"


def _page_for(pages: Pages, scenario: Scenario) -> tuple[ScenarioPage[Any, Any], Link]:
    """Return the first page that can show a scenario, and its link there. A sweep that no page shows is left out."""
    for page in pages.values():
        if link := page.link_for(scenario):
            if getattr(scenario, "each_run", False):
                link.faults.append(_NO_LIST)
            return page, link
    if not scenario.sweep:
        raise ScenarioError(f"no page shows the task {scenario.task}; `lvqdash run` computes it")
    page, link = _page_for(pages, scenario.as_task(type(scenario)))
    link.faults.append(_NO_SWEEP)
    return page, link


def _place_of(pages: Pages, saved: Saved) -> tuple[ScenarioPage[Any, Any], Link]:
    """Return the page and the link for a file: those that it was saved with if they apply, else its scenario's."""
    link = saved.link
    task = link.scenario.get("task", "dynamics")
    is_usable = link.has_scenario and task in ("dynamics", "equilibrium", "data") and "sweep" not in link.scenario
    name = page_of(saved.url, task)
    if name == "learning":
        name, link, notes = from_learning(link)
        link.faults += notes
    saved_page = pages[name]
    if is_usable and not saved.edited:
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
    """Return whether a file is a table of data.

    Its ending decides, except that any ZIP file is a workbook, that our own exports are no tables, and that a `.txt`
    file may also be a scenario.
    """
    ending = name.lower().rpartition(".")[2]
    if ending in _WORKBOOK_ENDINGS or content.startswith(b"PK\3\4"):
        return True
    if ending not in _TABLE_ENDINGS and ending != "txt":
        return False
    found = decoded(content[:LARGEST_FILE])
    text = found.text if found else ""
    return not names_its_origin(text) and (ending != "txt" or not _begins_like_a_scenario(text))


def opened(pages: Pages, saved: Saved) -> DialogReply:
    """Return the path and the link that show a saved scenario, with notes on what had to be changed."""
    page, link = _place_of(pages, saved)
    state, faults = page.open(link)
    return {"path": page.path, "link": write_link(state.link()), "notes": faults}


def open_file(pages: Pages, encoded: str, name: str) -> DialogReply:
    """Return the reply to a file that the browser sent in base64: where to show it, or that it is a table."""
    try:
        content = base64.b64decode(encoded)
    except ValueError:
        raise ScenarioError("the file did not arrive whole; try again") from None
    if _is_table(content, name):
        return {"is_table": True}
    return opened(pages, read_file(content))
