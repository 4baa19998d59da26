"""The one callback: a link and some edits come in; the new link and all that is shown of it go out.

`assets/relay.js` keeps one such request in flight. The server remembers nothing between them.
"""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from lvqdash.figures.theme import PROJECTOR, Theme
from lvqdash.scenario.links import LONGEST_LINK, read_link, write_link
from lvqdash.web.dialogs.export import Handout, Wish
from lvqdash.web.framework.jobs import Held, Work
from lvqdash.web.framework.page import Page
from lvqdash.web.framework.reply import Drawing
from lvqdash.web.pages import PAGES
from lvqdash.web.server.cache import Cache

MOST_EDITS = 60
Name = Annotated[str, Field(max_length=80)]
Value = Annotated[str, Field(max_length=LONGEST_LINK)] | bool | int | float | tuple[float, float] | None


class Request(BaseModel):
    path: Name = "/"
    link: str = ""
    edits: Annotated[list[tuple[Name, Value]], Field(max_length=MOST_EDITS)] = []
    shapes: Annotated[dict[Name, Name], Field(max_length=40)] = {}
    """The mark of each slot as the browser has it now."""
    plots: Annotated[dict[Name, bool], Field(max_length=200)] = {}
    """Whether the browser wants each of the plots that it has a card for."""
    dark: bool = False
    compact: bool = False
    projector: bool = False
    work: Annotated[dict[Name, Held], Field(max_length=60)] = {}
    advance: bool = False
    """The sliders are at rest, so a part of the long work may be done."""
    stopped: bool = False
    wish: Wish | None = None


def answer(request: Request, cache: Cache) -> dict[str, Any]:
    """The reply, with the new content of each slot that the browser lacks."""
    page, wish = PAGES.get(request.path.rstrip("/") or "/", PAGES["/"]), request.wish
    theme = Theme(request.dark, request.compact, PROJECTOR if request.projector and not request.compact else 1)
    in_view = request.plots | ({wish.plot: True} if wish and wish.plot else {})
    drawing = Drawing(theme, Work(cache, dict(request.work), request.advance), in_view)
    try:
        page.respond(read_link(request.link), request.edits, drawing)
    except (ValueError, LookupError, TypeError, ArithmeticError):
        if not request.work:
            raise
        # Progress can have the right types and still not fit its job. The work then begins again.
        return answer(request.model_copy(update={"work": {}}), cache)

    link, slots = write_link(drawing.link), {"page": drawing.frame} | drawing.slots
    changed = [name for name, slot in slots.items() if request.shapes.get(name) != slot.mark]
    reply = {
        "title": page.title,
        "link": link,
        "carries": isinstance(page, Page),
        "faults": drawing.link.faults,
        "shapes": {name: slot.mark for name, slot in slots.items()},
        "slots": {name: slots[name].content() for name in (["page"] if "page" in changed else changed)},
        "work": dict(drawing.work.kept),
        "pending": drawing.work.pending,
        "busy": drawing.work.busy,
    }
    for name in ("refused", "values", "texts", "figures", "lasting", "timeline", "cursor", "openings"):
        reply[name] = getattr(drawing, name)
    if wish and (not wish.plot or not drawing.work.pending or request.stopped):
        reply["handout"] = Handout(wish, page, link, drawing.work).make()
    return reply
