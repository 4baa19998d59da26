"""The one callback: a link and some edits come in; the new link and all that is shown of it go out.

`assets/relay.js` keeps one such request in flight. The server remembers nothing between them.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from lvqdash.content.loader import ContentLoader
from lvqdash.figures.theme import PROJECTOR, Theme
from lvqdash.scenario.links import read_link
from lvqdash.tables.table import Table
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.framework.page import Page
from lvqdash.web.framework.reply import DialogReply, Reply, reply_for
from lvqdash.web.framework.request import Request
from lvqdash.web.framework.screen import Answer
from lvqdash.web.server.cache import Cache


class Site(NamedTuple):
    pages: Mapping[str, Page]
    """By path."""
    content: ContentLoader
    dialogs: Callable[[Request, Answer, Context], DialogReply | None]


def theme_for(dark: bool, compact: bool, projector: bool) -> Theme:
    return Theme(dark, compact, PROJECTOR if projector and not compact else 1)


def with_refusals(answered: Answer, runner: RequestRunner) -> Answer:
    return replace(answered, screen=replace(answered.screen, **runner.limits.words()))


def answer(request: Request, site: Site, results: Cache, table: Table | None = None) -> Reply:
    page = site.pages.get(request.path.rstrip("/") or "/", site.pages["/"])
    theme = theme_for(request.dark, request.compact, request.projector)
    saving = request.dialog is not None and request.dialog.kind == "file"
    runner = RequestRunner(results, request.work, request.advance or saving, table)
    context = Context(theme, runner, cache(site.content.load), request.plots)
    answered = page.respond(read_link(request.link), request.edits, context)
    dialog = site.dialogs(request, answered, context)
    return reply_for(page, with_refusals(answered, runner), runner, request.shapes, dialog)
