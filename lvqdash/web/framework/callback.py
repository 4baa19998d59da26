"""The one callback: a link and some edits come in; the new link and all that is shown of it go out.

`assets/scripts/core/relay.js` keeps one such request in flight. The server remembers nothing between them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from lvqdash.content.loader import ContentLoader
from lvqdash.figures.theme import PROJECTOR, Theme
from lvqdash.scenario.links import read_link
from lvqdash.scenario.moved_names import RENAMED
from lvqdash.tables.table import Table
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.framework.moved import PATHS, from_learning
from lvqdash.web.framework.page import Page
from lvqdash.web.framework.reply import DialogReply, Reply, reply_for
from lvqdash.web.framework.request import Request
from lvqdash.web.framework.screen import Answer, Importance, as_sentence
from lvqdash.web.server.cache import Cache


class Site(NamedTuple):
    """All that can answer a request: the pages, their presets and lessons, and the dialogs."""

    pages: Mapping[str, Page]
    """The pages by their path."""
    content: ContentLoader
    dialogs: Callable[[Request, Answer, Context], DialogReply | None]


def theme_for(dark: bool, compact: bool, projector: bool) -> Theme:
    """Return the theme for what the browser says of itself. A compact screen is never a projector."""
    return Theme(dark, compact, PROJECTOR if projector and not compact else 1)


def with_refusals(answered: Answer, runner: RequestRunner) -> Answer:
    """Add to an answer's screen what the limits of a page have refused, and return the answer."""
    refusals = runner.limits.refusals
    answered.screen.say(Importance.TOO_MUCH_WORK, runner.limits.refusal(refusals))
    if next(iter(refusals.values()), ""):
        answered.screen.headline = "Too much work for a page"
    return answered


def answer(request: Request, site: Site, results: Cache, table: Table | None = None) -> Reply:
    """Return the reply to a request. `table` is the user's own table, if the request names one.

    If another page answers than the one that was asked, the reply's `moved` has its `path`, and the `names` that plots
    and controls have there.
    """
    page = asked = site.pages.get(request.path.rstrip("/") or "/", site.pages["/"])
    link = read_link(request.link)
    notes: Sequence[str] = ()
    if asked.path == PATHS["learning"]:
        name, link, notes = from_learning(link, table)
        page = site.pages[PATHS[name]]
    theme = theme_for(request.dark, request.compact, request.projector)
    saving = request.dialog is not None and request.dialog.kind == "file"
    runner = RequestRunner(results, request.work, request.advance or saving, table)
    context = Context(theme, runner, cache(site.content.load), request.plots)
    answered = page.respond(link, request.edits, context)
    answered = replace(answered, notes=[*map(as_sentence, notes), *answered.notes])
    dialog = site.dialogs(request, answered, context)
    reply = reply_for(page, with_refusals(answered, runner), runner, request.shapes, dialog)
    if page is not asked:
        reply["moved"] = {"path": page.path, "names": RENAMED}
    return reply
