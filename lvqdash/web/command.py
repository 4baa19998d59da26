"""What `lvqdash export` does: it asks for a saved file part by part, as a browser would."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from lvqdash import settings
from lvqdash.content.lesson import Lesson
from lvqdash.content.loader import Content, ContentLoader, built_in, name_of
from lvqdash.scenario.files import is_link, load
from lvqdash.scenario.links import Address, Link, page_of, read_link, write_link
from lvqdash.schema.errors import ScenarioError
from lvqdash.web.dialogs.opening import opened
from lvqdash.web.framework.callback import Site, answer
from lvqdash.web.framework.jobs import Held
from lvqdash.web.framework.request import DialogRequest, Request
from lvqdash.web.server.cache import Cache
from lvqdash.web.site import GALLERY, LESSONS, PAGES, SCENARIO_PAGES, SITE


class _OneLesson(ContentLoader):
    def __init__(self, name: str, lesson: Lesson) -> None:
        self._content = Content(built_in().presets, {name: lesson})

    def load(self) -> Content:
        return self._content


def _of_link(url: str) -> Address:
    place, _, fragment = url.strip().partition("#")
    link, last = read_link(fragment), "/" + place.partition("?")[0].rstrip("/").rpartition("/")[2]
    if "lesson" in link.view:
        return Address(LESSONS.path, fragment)
    return Address(last if last in PAGES else SCENARIO_PAGES[page_of(url, link.scenario.get("task"))].path, fragment)


def _say(faults: Sequence[str]) -> None:
    for fault in faults:
        print(f"lvqdash: {fault}", file=sys.stderr)


def _of_scenario(path: Path, fault_as_content: str) -> Address:
    try:
        place = opened(SCENARIO_PAGES, load(path))
    except ScenarioError as error:
        # A fault in a key shows that the file was meant as a scenario.
        raise (error if error.key else ScenarioError(fault_as_content)) from None
    _say(place["notes"])
    return Address(place["path"], place["link"])


def _of_file(path: Path) -> tuple[Site, Address]:
    item, faults = SITE.content.read(path)
    if item is None:
        return SITE, _of_scenario(path, faults[0])
    _say(faults)
    if not isinstance(item, Lesson):
        return SITE, Address(SCENARIO_PAGES[item.page].path, write_link(item.as_link()))
    address = Address(LESSONS.path, write_link(Link(view={"lesson": name_of(path)})))
    return SITE._replace(content=_OneLesson(name_of(path), item)), address


def parts_of_file(source: str, sliders: Sequence[str]) -> Iterator[tuple[str, float]]:
    """For a link, a lesson, a preset or a scenario: each part's text, and the share of the work that is done."""
    site, address = (SITE, _of_link(source)) if is_link(source) else _of_file(Path(source))
    cache, work = Cache(settings.cache_dir(), settings.cache_bytes()), dict[str, Held]()
    asked = DialogRequest.model_construct(kind="file", text=str(address), sliders=list(sliders))
    while True:
        # A dialog is asked for beside a page, and the gallery with nothing in view costs nothing.
        reply = answer(Request(path=GALLERY.path, dialog=asked, work=work), site, cache)
        part = reply["dialog"] or {}
        if "problem" in part:
            raise ScenarioError(part["problem"])
        yield part["text"], part["share"]
        if "progress" not in part:
            _say(part["notes"])
            return
        asked.progress = part["progress"]
        work = {name: Held(**held) if held else work[name] for name, held in reply["work"].items()}
