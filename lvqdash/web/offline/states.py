"""One state of a scene, as the replies that the server would give in every look."""

import json
import re
from typing import Any, NamedTuple

from lvqdash.figures.theme import Theme
from lvqdash.scenario.links import read_link
from lvqdash.web.framework.callback import theme_for, with_refusals
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.reply import reply_for
from lvqdash.web.offline.elements import as_html
from lvqdash.web.offline.scenes import Scene

_LOOKS: dict[str, Theme] = {
    f"{shade} {size}": theme_for(shade == "dark", size == "compact", size == "projector")
    for size in ("wide", "projector", "compact")
    for shade in ("light", "dark")
}
_MOST_DRAWING = 70_000
_ARRAY = re.compile(r'"bdata":"([^"]*)"')


def _with_arrays_shared(fields: object) -> str:
    """The looks differ in little but colours and sizes. Their arrays lie too far apart for gzip to notice."""
    arrays = dict[str, int]()
    text = json.dumps(fields, separators=(",", ":"), allow_nan=False)
    text = _ARRAY.sub(lambda found: f'"bdata":{arrays.setdefault(found[1], len(arrays))}', text)
    return f"{json.dumps(list(arrays))}\n{text}"


def _drawing(scene: Scene) -> int:
    """The work of one reply, in the units of a job's. Each pin is read and drawn like the scenario itself."""
    return 4000 + len(scene.link) * (1 + len(read_link(scene.link).pins))


def _wanted(scene: Scene) -> list[tuple[bool, str]]:
    """The replies of one state: whether what is held back has been revealed, and the look."""
    return [(revealed, look) for revealed in (False, True)[: 1 + bool(scene.reveal)] for look in _LOOKS]


def drawing_seconds(scene: Scene) -> float:
    return 1e-6 * _drawing(scene) * len(_wanted(scene))


class Recording(NamedTuple):
    link: str
    text: str
    """What `assets/offline/replies.js` reads."""
    replies: int
    is_last: bool


def recorded(page: Page, scene: Scene, edits: Edits, first: int, context: Context) -> Recording | None:
    """A state's replies from the `first` on, as many as one request may draw. None while some of its work is left."""
    runner, work, left = context.runner, _drawing(scene), _wanted(scene)[first:]
    replies, slots = dict[str, Any](), dict[str, str]()
    for revealed, look in left[: max(_MOST_DRAWING // work, 1)]:
        mark, own = runner.mark(), Context(_LOOKS[look], runner, context.content)
        with runner.own_limits():
            made = [*edits, *scene.reveal] if revealed else edits
            answer = with_refusals(page.respond(read_link(scene.link), made, own), runner)
        if not runner.release(mark):
            return None
        parts = {"page": answer.frame} | answer.screen.slots
        reply = reply_for(page, answer, runner, {name: slot.mark for name, slot in parts.items()}, None)
        replies[f"{'revealed ' * revealed}{look}"] = reply | {"work": {}, "pending": None, "busy": False}
        # A frame holds its slots as they were in its first look; the browser puts each right.
        slots |= {
            key: as_html(slot.content()) for name, slot in parts.items() if (key := name + slot.mark) not in slots
        }
    runner.spend(work * len(replies))
    link = next((reply["link"] for reply in replies.values()), "")
    return Recording(
        link, _with_arrays_shared({"replies": replies, "slots": slots}), len(replies), len(replies) == len(left)
    )
