"""Loading every kernel before the first request, and before gunicorn forks."""

from lvqdash.rules import RULES
from lvqdash.web.cache import Cache
from lvqdash.web.pages import PAGES
from lvqdash.web.relay import Request, answer


def warm() -> None:
    for path in PAGES:
        answer(Request(path=path), Cache.none())
    for name in RULES:
        answer(Request(edits=[("rule.name", name), ("view.tab", "window")]), Cache.none())
