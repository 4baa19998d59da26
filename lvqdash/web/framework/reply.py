"""What the browser gets back."""

from collections.abc import Mapping
from typing import Any, TypedDict

from dash import html

from lvqdash.figures.parts import Figure
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.links import write_link
from lvqdash.web.framework.jobs import Pending, RequestRunner
from lvqdash.web.framework.page import Page
from lvqdash.web.framework.screen import Answer, Question, Screen


class DialogReply(TypedDict, total=False):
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
    """Made once, by `reply_for`. The fields mean what those of `Answer`, `Screen` and `RequestRunner` do."""

    title: str
    link: str
    has_scenario: bool
    faults: list[str]
    refused: dict[str, str]
    notes: list[str]
    subject: str
    shapes: dict[str, str]
    slots: dict[str, html.Div]
    """Only those that the browser lacks."""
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


def _values_and_texts(screen: Screen) -> tuple[Fields, dict[str, str]]:
    texts = {"headline": screen.headline, "remark": screen.remark} | screen.texts | screen.numbers
    if not (task := screen.assignment):
        return screen.values, texts
    shown = {"banner": True} | ({"reveal": True} if task.hidden else {})
    return screen.values | shown, texts


def reply_for(
    page: Page, answer: Answer, runner: RequestRunner, shapes: Mapping[str, str], dialog: DialogReply | None
) -> Reply:
    screen, slots = answer.screen, {"page": answer.frame} | answer.screen.slots
    changed = [name for name, slot in slots.items() if shapes.get(name) != slot.mark]
    values, texts = _values_and_texts(screen)
    return Reply(
        title=page.title,
        link=write_link(answer.link),
        has_scenario=page.has_scenario,
        faults=answer.link.faults,
        refused=answer.refused,
        notes=list(answer.notes),
        subject=answer.subject,
        shapes={name: slot.mark for name, slot in slots.items()},
        slots={name: slots[name].content() for name in (["page"] if "page" in changed else changed)},
        values=values,
        texts=texts,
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
