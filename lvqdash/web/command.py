"""The work of `lvqdash export`, which asks for a saved file part by part, as a browser would."""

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
    """A loader whose only lesson is the one that is being exported."""

    def __init__(self, name: str, lesson: Lesson) -> None:
        self._content = Content(built_in().presets, {name: lesson})

    def load(self) -> Content:
        return self._content


def _of_link(url: str) -> Address:
    place, _, fragment = url.strip().partition("#")
    link = read_link(fragment)
    if "lesson" in link.view:
        return Address(LESSONS.path, fragment)
    # The dashboard may have stood under a prefix, so only the last part of the path names the page.
    last = "/" + place.partition("?")[0].rstrip("/").rpartition("/")[2]
    return Address(last if last in PAGES else SCENARIO_PAGES[page_of(url, link.scenario.get("task"))].path, fragment)


def _say(faults: Sequence[str]) -> None:
    for fault in faults:
        print(f"lvqdash: {fault}", file=sys.stderr)


def _of_scenario(path: Path, fault_as_content: str) -> Address:
    """Return the address that shows a scenario's file. `fault_as_content` says why it is no lesson or preset."""
    try:
        place = opened(SCENARIO_PAGES, load(path))
    except ScenarioError as error:
        # A fault in a key shows that the file was meant as a scenario.
        raise (error if error.key else ScenarioError(fault_as_content)) from None
    _say(place["notes"])
    return Address(place["path"], place["link"])


def _of_file(path: Path) -> tuple[Site, Address]:
    """Return the site that can show a lesson's, a preset's or a scenario's file, and its address there."""
    item, faults = SITE.content.read(path)
    if item is None:
        return SITE, _of_scenario(path, faults[0])
    _say(faults)
    if not isinstance(item, Lesson):
        return SITE, Address(SCENARIO_PAGES[item.page].path, write_link(item.as_link()))
    address = Address(LESSONS.path, write_link(Link(view={"lesson": name_of(path)})))
    return SITE._replace(content=_OneLesson(name_of(path), item)), address


def parts_of_file(source: str, sliders: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Yield the text of each part of a saved file, with the share of the work that is done.

    `source` is a share link, or the path of a lesson, a preset or a scenario. `sliders` are the keys of the controls
    that are to work.
    """
    site, address = (SITE, _of_link(source)) if is_link(source) else _of_file(Path(source))
    cache = Cache(settings.cache_dir(), settings.cache_bytes())
    work: dict[str, Held] = {}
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
