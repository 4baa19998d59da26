"""The user's own table, which a request names and carries only where the process lacks it."""

import base64
from dataclasses import replace

from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.reading import read_table
from lvqdash.tables.spelling import tidy
from lvqdash.tables.table import ON_A_PAGE, Table
from lvqdash.web.framework.request import OwnTable
from lvqdash.web.server.uploads import Uploads


class TableLacking(Exception):
    """The browser is to ask again, with the file."""


def file_in(encoded: str) -> bytes:
    try:
        return base64.b64decode(encoded)
    except ValueError:
        raise ScenarioError("the file did not arrive whole; try again") from None


def own_table(named: OwnTable, uploads: Uploads) -> Table | None:
    """Raises a `ScenarioError` for a file that cannot be read."""
    if named.forget:
        uploads.forget(named.secret)
        return None
    if (content := named.content) is not None:
        return uploads.add(
            named.secret, lambda: replace(read_table(file_in(content), ON_A_PAGE), name=tidy(named.name))
        )
    if (table := uploads.get(named.secret)) is None:
        raise TableLacking
    return table
