"""The files that `lvqdash run` writes."""

import json
from collections.abc import Callable

from lvqdash.export.report import as_html
from lvqdash.export.table import as_csv
from lvqdash.scenario.files import Saved
from lvqdash.tables.table import Table
from lvqdash.tasks.result import Result


def as_json(result: Result) -> str:
    """Return the result's `to_dict` as strict JSON, which has no NaN."""
    return json.dumps(result.to_dict(), allow_nan=False)


FORMATS: dict[str, Callable[[Result, Saved, Table | None], str]] = {
    ".json": lambda result, *_: as_json(result),
    ".csv": lambda result, *_: as_csv(result),
    ".html": as_html,
}
"""This maps a file's ending to what makes its text from a result, the opened scenario and the user's table."""
