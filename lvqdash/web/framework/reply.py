"""The reply that the browser gets to a request."""

from collections.abc import Mapping
from typing import Any, TypedDict

from dash import html

from lvqdash.figures.parts import Figure
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.links import write_link
from lvqdash.web.framework.jobs import Pending, RequestRunner
from lvqdash.web.framework.page import Page
from lvqdash.web.framework.screen import Answer, Question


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


class Reply(TypedDict):
    """The reply as JSON. Its fields mean what those of `Answer`, `Screen` and `RequestRunner` do."""

    title: str
    link: str
    has_scenario: bool
    faults: list[str]
    refused: dict[str, str]
    notes: list[str]
    subject: str
    shapes: dict[str, str]
    """The mark of each slot, by its name."""
    slots: dict[str, html.Div]
    """The content of the slots that the browser lacks."""
    values: Fields
    texts: dict[str, str]
    figures: dict[str, Figure]
    lasting: list[str]
    timeline: dict[str, Any] | None
    cursor: float | None
    links: dict[str, list[str]]
    scroll_to: str | None
    question: Question | None
    work: dict[str, dict[str, str] | None]
    pending: Pending | None
    busy: bool
    dialog: DialogReply | None


def reply_for(
    page: Page, answer: Answer, runner: RequestRunner, shapes: Mapping[str, str], dialog: DialogReply | None
) -> Reply:
    """Return a page's answer as a reply. `shapes` holds the mark of each slot as the browser has it."""
    screen = answer.screen
    slots = {"page": answer.frame} | screen.slots
    changed = [name for name, slot in slots.items() if shapes.get(name) != slot.mark]
    if "page" in changed:
        changed = ["page"]  # The frame holds all other slots.
    return Reply(
        title=page.title,
        link=write_link(answer.link),
        has_scenario=page.has_scenario,
        faults=answer.link.faults,
        refused=answer.refused,
        notes=list(answer.notes),
        subject=answer.subject,
        shapes={name: slot.mark for name, slot in slots.items()},
        slots={name: slots[name].content() for name in changed},
        values=screen.values,
        texts={"headline": screen.headline, "remark": screen.remark} | screen.texts | screen.numbers,
        figures=screen.figures,
        lasting=list(screen.lasting),
        timeline=screen.timeline._asdict() if screen.timeline else None,
        cursor=screen.cursor,
        links={key: list(address) for key, address in screen.links.items()},
        scroll_to=screen.scroll_to,
        question=screen.question,
        work=runner.to_hold(),
        pending=runner.pending or screen.waiting,
        busy=runner.busy,
        dialog=dialog,
    )
