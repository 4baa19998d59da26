"""The way from what the browser has sent to the reply, which may need the user's own table.

A request names its table by a secret. A process that lacks the table says so, and gets the same request again with the
file: one line of JSON, and after it the file's bytes. So replicas need share nothing.

In place of a page's reply there may be a short one, with one of the keys `failed`, `lacks_table`, `table_problem`,
`must_wait` and `compiling`.
"""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from lvqdash.kernels import NotCompiled
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.reading import read_table
from lvqdash.tables.spelling import tidy
from lvqdash.tables.table import ON_A_PAGE, Table
from lvqdash.web.framework.callback import Site, answer
from lvqdash.web.framework.figure_parts import in_parts
from lvqdash.web.framework.reply import Reply
from lvqdash.web.framework.request import Request
from lvqdash.web.server.cache import Cache
from lvqdash.web.server.uploads import Crowded, Uploads

_log = logging.getLogger(__name__)


def _guarded(respond: Callable[[], Reply]) -> Reply:
    """Return the reply, or the short reply that stands for an exception."""
    try:
        return respond()
    except Crowded:
        return {"must_wait": True}
    except NotCompiled:
        return {"compiling": True}
    except Exception:
        _log.exception("A request failed")
        return {"failed": "The server could not compute this. Change a setting, or go back."}


def _refusal(error: ValidationError) -> Reply:
    first = error.errors()[0]
    where = "".join(f"{part}: " for part in first["loc"][:1])
    return {"failed": f"The server refused the request: {where}{first['msg']}."}


@dataclass(frozen=True)
class Responder:
    """This checks what the browser has sent, finds the table that it names, and has a page answer."""

    site: Site
    cache: Cache
    uploads: Uploads

    def _page_reply(self, request: Request, table: Table | None = None) -> Reply:
        reply = answer(request, self.site, self.cache, table)
        return reply if request.known_parts is None else in_parts(reply, request.known_parts)

    def _answer(self, request: Request) -> Reply:
        named = request.table
        if named and named.forget:
            self.uploads.forget(named.secret)
        if not named or named.forget:
            return self._page_reply(request)
        table = self.uploads.get(named.secret)
        if table is None:
            self.uploads.check_room(named.size)
            return {"lacks_table": True}
        with self.uploads.working_on(table):
            return self._page_reply(request, table)

    def respond(self, fields: Any) -> Reply:
        """Return the reply to a request, which is given as the JSON that the browser has sent."""
        try:
            request = Request.model_validate(fields)
        except ValidationError as error:
            return _refusal(error)
        return _guarded(lambda: self._answer(request))

    def _receive(self, size: int, read_body: Callable[[], bytes]) -> Reply:
        with self.uploads.receiving(size):
            line, _, content = read_body().partition(b"\n")
            try:
                request = Request.model_validate(json.loads(line))
            except ValidationError as error:
                return _refusal(error)
            except (ValueError, RecursionError):
                return {"failed": "The file did not arrive whole; try again."}
            named = request.table
            if named is None:
                return {"failed": "The server refused the request: it names no table."}
            try:
                self.uploads.add(named.secret, lambda: replace(read_table(content, ON_A_PAGE), name=tidy(named.name)))
            except ScenarioError as error:
                return {"table_problem": str(error)}
            content = b""  # The file is not held in memory while the page answers.
        return self._answer(request)

    def respond_with_file(self, size: int, read_body: Callable[[], bytes]) -> Reply:
        """Return the reply to a request with a file. Its body of `size` bytes is read only if there is room for it."""
        return _guarded(lambda: self._receive(size, read_body))
