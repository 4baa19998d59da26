"""Recording one state of a scene, as the replies that the server would give in every look."""

import json
import re
from itertools import product
from typing import Any, NamedTuple

from lvqdash.figures.theme import Theme
from lvqdash.scenario.links import read_link
from lvqdash.web.framework.callback import theme_for, with_refusals
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.reply import reply_for
from lvqdash.web.offline.elements import html_of
from lvqdash.web.offline.scenes import Scene

_LOOKS: dict[str, Theme] = {
    f"{shade} {size}": theme_for(shade == "dark", size == "compact", size == "projector")
    for size in ("wide", "projector", "compact")
    for shade in ("light", "dark")
}
_MOST_DRAWING = 70_000
"""The most work, in the units of `_drawing`, that one request spends on the replies of a state."""
_ARRAY = re.compile(r'"bdata":"([^"]*)"')


def _with_arrays_shared(fields: object) -> str:
    """Return two lines of JSON: the different arrays in the `fields`, and the fields with an index for each array.

    The looks differ in little but colours and sizes, and their equal arrays lie too far apart for gzip to notice.
    """
    arrays = dict[str, int]()
    text = json.dumps(fields, separators=(",", ":"), allow_nan=False)
    text = _ARRAY.sub(lambda found: f'"bdata":{arrays.setdefault(found[1], len(arrays))}', text)
    return f"{json.dumps(list(arrays))}\n{text}"


def _drawing(scene: Scene) -> int:
    """Return the work of one reply, in the units of a job's work.

    Each pin is read and drawn like the scenario itself.
    """
    return 4000 + len(scene.link) * (1 + len(read_link(scene.link).pins))


def _wanted(scene: Scene) -> list[tuple[bool, str]]:
    """Return a pair for each reply that a state needs: whether what is held back has been revealed, and the look."""
    return list(product([False, True] if scene.reveal else [False], _LOOKS))


def drawing_seconds(scene: Scene) -> float:
    """Return the estimated time to draw all the replies of one state."""
    return 1e-6 * _drawing(scene) * len(_wanted(scene))


class Recording(NamedTuple):
    """Some or all of the replies of one state."""

    link: str
    text: str
    """The replies and their slots' HTML, in the form that `assets/scripts/transport/saved-states.js` reads."""
    replies: int
    """The number of replies in the text."""
    is_last: bool
    """This is true if the state has no further replies."""


def recorded(page: Page, scene: Scene, edits: Edits, first: int, context: Context) -> Recording | None:
    """Return the replies of the state that the `edits` lead to, or None while its results are still being computed.

    They begin with the reply whose index is `first`, and are as many as one request may draw.
    """
    runner = context.runner
    work, left = _drawing(scene), _wanted(scene)[first:]
    replies, slots = dict[str, Any](), dict[str, str]()
    for revealed, look in left[: max(_MOST_DRAWING // work, 1)]:
        mark = runner.mark()
        own = Context(_LOOKS[look], runner, context.content)
        with runner.own_limits():
            made = [*edits, *scene.reveal] if revealed else edits
            answer = with_refusals(page.respond(read_link(scene.link), made, own), runner)
        if not runner.release(mark):
            return None
        parts = {"page": answer.frame} | answer.screen.slots
        reply = reply_for(page, answer, runner, {name: slot.mark for name, slot in parts.items()}, None)
        replies[f"revealed {look}" if revealed else look] = reply | {"work": {}, "pending": None, "busy": False}
        # A frame holds its slots as they were in its first look; the browser puts each right.
        for name, slot in parts.items():
            if name + slot.mark not in slots:
                slots[name + slot.mark] = html_of(slot.content())
    runner.spend(work * len(replies))
    link = next((reply["link"] for reply in replies.values()), "")
    text = _with_arrays_shared({"replies": replies, "slots": slots})
    return Recording(link, text, len(replies), is_last=len(replies) == len(left))
