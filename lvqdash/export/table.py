"""A result as CSV."""

import csv
import io
import json
from typing import Any

from lvqdash.tasks.result import Result


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def as_csv(result: Result) -> str:
    """One header and plain rows, so that any program reads it. The first row's last cells say where it came from."""
    rows = result.rows() or [{}]
    columns = list(dict.fromkeys(name for row in rows for name in row))
    origin = {
        "run_status": result.status,
        "lvqdash_version": result.lvqdash_version,
        "scenario": json.dumps(result.scenario.filled()),
    }
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, [*columns, *origin]))
    for index, row in enumerate(rows):
        writer.writerow(map(_cell, [*map(row.get, columns), *(origin.values() if index == 0 else [""] * len(origin))]))
    return text.getvalue()
