"""One state of a scene, as the replies that the server would give in every look."""

import json
import re
from typing import Any

from lvqdash.figures.theme import Theme
from lvqdash.scenario.links import read_link
from lvqdash.web.framework.callback import theme_for, with_refusals
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.reply import reply_for
from lvqdash.web.offline.elements import as_html
from lvqdash.web.offline.scenes import Scene

LOOKS: dict[str, Theme] = {
    f"{shade} {size}": theme_for(shade == "dark", size == "compact", size == "projector")
    for size in ("wide", "projector", "compact")
    for shade in ("light", "dark")
}
DRAWING = 4000
"""The work of drawing one reply, in the units of a job's."""
_ARRAY = re.compile(r'"bdata":"([^"]*)"')


def _with_arrays_shared(fields: object) -> str:
    """The looks differ in little but colours and sizes. Their arrays lie too far apart for gzip to notice."""
    arrays = dict[str, int]()
    text = json.dumps(fields, separators=(",", ":"), allow_nan=False)
    text = _ARRAY.sub(lambda found: f'"bdata":{arrays.setdefault(found[1], len(arrays))}', text)
    return f"{json.dumps(list(arrays))}\n{text}"


def recorded(page: Page, scene: Scene, edits: Edits, context: Context) -> tuple[str, str] | None:
    """The state's link, and what `assets/offline/replies.js` reads. None while some of its work is left."""
    runner, replies, slots = context.runner, list[dict[str, Any]](), dict[str, str]()
    for made in [edits, [*edits, *scene.reveal]][: 1 + bool(scene.reveal)]:
        replies.append({})
        for look, theme in LOOKS.items():
            mark = runner.mark()
            with runner.own_limits():
                answer = page.respond(read_link(scene.link), made, Context(theme, runner, context.content))
                answer = with_refusals(answer, runner)
            if not runner.release(mark):
                return None
            parts = {"page": answer.frame} | answer.screen.slots
            shapes = {name: slot.mark for name, slot in parts.items()}
            reply = reply_for(page, answer, runner, shapes, None)
            # A frame holds its slots as they were in its first look; the browser puts each right.
            slots |= {
                k: as_html(slot.content()) for name, slot in parts.items() if (k := name + slot.mark) not in slots
            }
            replies[-1][look] = reply | {"work": {}, "pending": None, "busy": False}
    return replies[0]["light wide"]["link"], _with_arrays_shared({"replies": replies, "slots": slots})
