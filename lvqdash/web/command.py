"""The work of `lvqdash export`, which asks for a saved file part by part, as a browser would."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from lvqdash import settings
from lvqdash.content.lesson import Lesson
from lvqdash.content.loader import Content, built_in, name_of
from lvqdash.figures.theme import Theme
from lvqdash.scenario.files import is_link, load
from lvqdash.scenario.links import Address, Link, page_of, read_link, write_link
from lvqdash.scenario.moved_names import RENAMED
from lvqdash.schema.errors import ScenarioError
from lvqdash.web.dialogs.opening import opened
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import Held, RequestRunner
from lvqdash.web.framework.moved import PATHS, from_learning
from lvqdash.web.framework.request import DialogRequest
from lvqdash.web.offline.saving import next_part
from lvqdash.web.server.cache import Cache
from lvqdash.web.site import LESSONS, PAGES, SCENARIO_PAGES, SITE


def _of_link(url: str) -> Address:
    place, _, fragment = url.strip().partition("#")
    link = read_link(fragment)
    if "lesson" in link.view:
        return Address(LESSONS.path, fragment)
    # The dashboard may have stood under a prefix, so only the last part of the path names the page.
    last = "/" + place.partition("?")[0].rstrip("/").rpartition("/")[2]
    is_named = last in PAGES and last != PATHS["learning"]
    path = last if is_named else SCENARIO_PAGES[page_of(url, link.scenario.get("task"))].path
    if path != PATHS["learning"]:
        return Address(path, fragment)
    name, link, notes = from_learning(link)
    if link.faults:
        raise ScenarioError(f"the link is damaged: {link.faults[0]}")
    _say(notes)
    return Address(PATHS[name], write_link(link))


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


def _of_source(source: str) -> tuple[Address, Content]:
    """Return the address that shows a link or a file, and the lessons and presets that are on offer there."""
    if is_link(source):
        return _of_link(source), SITE.content.load()
    path = Path(source)
    item, faults = SITE.content.read(path)
    if item is None:
        return _of_scenario(path, faults[0]), SITE.content.load()
    _say(faults)
    if not isinstance(item, Lesson):
        return Address(SCENARIO_PAGES[item.page].path, write_link(item.as_link())), SITE.content.load()
    address = Address(LESSONS.path, write_link(Link(view={"lesson": name_of(path)})))
    return address, Content(built_in().presets, {name_of(path): item})


def parts_of_file(source: str, sliders: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Yield the text of each part of a saved file, with the share of the work that is done.

    `source` is a share link, or the path of a lesson, a preset or a scenario. `sliders` are the keys of the controls
    that are to work.
    """
    address, content = _of_source(source)
    if address.path == PATHS["playground"]:
        sliders = [RENAMED.get(key, key) for key in sliders]
    cache = Cache(settings.cache_dir(), settings.cache_bytes())
    work: dict[str, Held] = {}
    asked = DialogRequest.model_construct(kind="file", text=str(address), sliders=list(sliders))
    while True:
        runner = RequestRunner(cache, work, advance=True)
        part = next_part(PAGES, asked, Context(Theme(), runner, lambda: content))
        yield part["text"], part["share"]
        if "progress" not in part:
            _say(part["notes"])
            return
        asked.progress = part["progress"]
        work = {name: Held(**held) if held else work[name] for name, held in runner.to_hold().items()}
