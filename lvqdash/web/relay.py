"""The one callback: a link and some edits come in; the new link and all that is shown of it go out.

`assets/relay.js` keeps one such request in flight. The server remembers nothing between them.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from dash import html
from pydantic import BaseModel, Field

from lvqdash.figures.theme import Theme
from lvqdash.scenario.base import ScenarioError
from lvqdash.scenario.links import write_link
from lvqdash.web.cache import Cache
from lvqdash.web.page import Drawing, Page, Slot, State
from lvqdash.web.pages import PAGES
from lvqdash.web.work import Held, Work

Edit = tuple[Annotated[str, Field(max_length=80)], Any]


class Request(BaseModel):
    serial: int = 0
    path: str = "/"
    link: str = ""
    edits: Annotated[list[Edit], Field(max_length=300)] = []
    shapes: dict[str, str] = {}
    """The mark of each slot as the browser has it now."""
    dark: bool = False
    compact: bool = False
    work: Annotated[dict[str, Held], Field(max_length=40)] = {}
    advance: bool = False
    """The sliders are at rest, so a part of the long work may be done."""


def _applied(page: Page[Any, Any], state: State[Any, Any], edits: Sequence[Edit]) -> State[Any, Any]:
    link = state.link()
    for key, value in edits:
        link = page.edit(link, key, value)
    return page.read(link)


def _edited(
    page: Page[Any, Any], state: State[Any, Any], edits: Sequence[Edit]
) -> tuple[State[Any, Any], dict[str, str]]:
    """The state after all the edits, or else after those that are valid one by one; and why the others are not."""
    refused = {}
    try:
        return (_applied(page, state, edits) if edits else state), {}
    except ScenarioError:
        for key, value in edits:
            try:
                state = _applied(page, state, [(key, value)])
            except ScenarioError as error:
                refused[key] = error.problem
    return state, refused


def answer(request: Request, cache: Cache) -> tuple[dict[str, Any], dict[str, html.Div]]:
    """The reply, and the new content of each slot that the browser lacks."""
    page = PAGES.get(request.path.rstrip("/") or "/", PAGES["/"])
    state, faults = page.open(request.link)
    state, refused = _edited(page, state, request.edits)
    drawing = Drawing(Theme(request.dark, request.compact), Work(cache, request.work, request.advance))
    page.draw(state, drawing)

    slots = drawing.slots
    frame = Slot(page.name, lambda: page.frame(lambda name: html.Div(slots[name].content(), id=name, className="slot")))
    changed = {name: slot for name, slot in slots.items() if request.shapes.get(name) != slot.mark}
    if request.shapes.get("page") != frame.mark:
        changed = {"page": frame}
    reply = {
        "serial": request.serial,
        "title": page.title,
        "link": write_link(state.link()),
        "faults": faults,
        "refused": refused,
        "shapes": {name: slot.mark for name, slot in (slots | {"page": frame}).items()},
        "values": drawing.values,
        "texts": drawing.texts,
        "figures": drawing.figures,
        "timeline": drawing.timeline,
        "cursor": drawing.cursor,
        "openings": drawing.openings,
        "work": drawing.work.kept,
        "pending": drawing.work.pending,
    }
    return reply, {name: slot.content() for name, slot in changed.items()}
