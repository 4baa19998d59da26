"""The reply that the browser gets to a request."""

from collections.abc import Mapping
from typing import Any, TypedDict

from lvqdash.figures.parts import Figure
from lvqdash.scenario.links import write_link
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.framework.page import Page
from lvqdash.web.framework.screen import Answer


class DialogReply(TypedDict, total=False):
    """The answer to a `DialogRequest`. Each kind of request fills only the fields that it needs."""

    problem: str
    text: str
    image: str
    figure: Figure
    origin: str
    path: str
    link: str
    notes: list[str]
    share: float
    progress: dict[str, Any]
    is_table: bool


Reply = dict[str, Any]
"""A reply as JSON. Its keys mean what the fields of `Answer`, `Screen` and `RequestRunner` do."""


def reply_for(
    page: Page, answer: Answer, runner: RequestRunner, shapes: Mapping[str, str], dialog: DialogReply | None
) -> Reply:
    """Return a page's answer as a reply. `shapes` holds the mark of each slot as the browser has it.

    The reply holds the mark of every slot, but the content only of those that the browser lacks.
    """
    screen = answer.screen
    slots = {"page": answer.frame} | screen.slots
    changed = [name for name, slot in slots.items() if shapes.get(name) != slot.mark]
    if "page" in changed:
        changed = ["page"]  # The frame holds all other slots.
    return {
        "title": page.title,
        "link": write_link(answer.link),
        "has_scenario": page.has_scenario,
        "faults": answer.link.faults,
        "refused": answer.refused,
        "notes": list(answer.notes),
        "subject": answer.subject,
        "shapes": {name: slot.mark for name, slot in slots.items()},
        "slots": {name: slots[name].content() for name in changed},
        "values": screen.values,
        "texts": {"headline": screen.headline, "remark": screen.remark} | screen.texts | screen.numbers,
        "figures": screen.figures,
        "lasting": list(screen.lasting),
        "timeline": screen.timeline._asdict() if screen.timeline else None,
        "cursor": screen.cursor,
        "links": {key: list(address) for key, address in screen.links.items()},
        "scroll_to": screen.scroll_to,
        "question": screen.question,
        "work": runner.to_hold(),
        "pending": runner.pending or screen.waiting,
        "busy": runner.busy,
        "dialog": dialog,
    }
