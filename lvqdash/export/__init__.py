"""Results as files to take away. Each carries its scenario and the version that computed it."""

import json
from collections.abc import Callable

from lvqdash.export.report import as_html
from lvqdash.export.table import as_csv
from lvqdash.tasks.result import Result


def as_json(result: Result) -> str:
    return json.dumps(result.to_dict(), allow_nan=False)


FORMATS: dict[str, Callable[[Result], str]] = {".json": as_json, ".csv": as_csv, ".html": as_html}
