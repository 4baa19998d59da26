"""The page, and the state of it, that shows a file."""

from collections.abc import Mapping
from typing import Any

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.files import Saved, read_file
from lvqdash.scenario.links import Link, page_of, write_link
from lvqdash.scenario.origin import looks_like_table, names_its_origin
from lvqdash.schema.decoding import text_of
from lvqdash.web.framework.own_table import file_in
from lvqdash.web.framework.reply import DialogReply
from lvqdash.web.framework.scenario_page import ScenarioPage

Pages = Mapping[str, ScenarioPage[Any, Any]]
_OF_TABLES, _OF_WORKBOOKS = ("csv", "tsv", "tab", "dat", "data"), ("xlsx", "xlsm", "xls", "ods")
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


def _is_table(content: bytes, name: str) -> bool:
    """By its name, unless it is an export."""
    ending = name.lower().rpartition(".")[2]
    if ending in _OF_WORKBOOKS or content.startswith(b"PK\3\4"):
        return True
    if ending not in _OF_TABLES and ending != "txt":
        return False
    text = text_of(content) or ""
    return not names_its_origin(text) and (ending != "txt" or looks_like_table(text))


def opened(pages: Pages, saved: Saved) -> DialogReply:
    page, link = _place_of(pages, saved)
    state, faults = page.open(link)
    return {"path": page.path, "link": write_link(state.link()), "notes": faults}


def open_file(pages: Pages, encoded: str, name: str = "") -> DialogReply:
    if _is_table(content := file_in(encoded), name):
        return {"is_table": True}
    return opened(pages, read_file(content))
