"""A result, or the numbers of one figure, as CSV."""

import csv
import html
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from lvqdash.figures.parts import Figure, Packed, Trace
from lvqdash.kernels import Floats
from lvqdash.scenario.origin import origin_of
from lvqdash.tasks.on_table import TableResult
from lvqdash.tasks.result import Result, plain


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def _table(rows: Sequence[Mapping[str, Any]], origin: Mapping[str, Any]) -> str:
    """One header and plain rows, so that any program reads it. The first row's last cells say where it came from."""
    columns, text = list(dict.fromkeys(name for row in rows for name in row)), io.StringIO()
    first = [value if isinstance(value, str) else json.dumps(value) for value in origin.values()]
    writer = csv.writer(text)
    writer.writerow(map(_cell, [*columns, *origin]))
    for index, row in enumerate(rows or [{}]):
        writer.writerow(map(_cell, [*map(row.get, columns), *(first if index == 0 else [""] * len(origin))]))
    return text.getvalue()


def runs_as_csv(runs: Mapping[str, Sequence[Mapping[str, Any]]], origin: Mapping[str, Any]) -> str:
    """Return the rows of each run in turn. If there are several, the column `run` has the name of each one."""
    return _table(
        [{"run": name, **row} if len(runs) > 1 else row for name, rows in runs.items() for row in rows], origin
    )


def as_csv(result: Result) -> str:
    facts = {"run_status": plain(result.status)}
    if isinstance(result, TableResult):
        facts["label_column"] = result.label
    return _table(result.rows(), facts | origin_of(result.scenario.filled()))


def _words(markup: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", markup.replace("<sub>", "_").replace("<br>", ", ")))


def _true_values(array: Packed) -> Floats:
    return array.exact if array.stands_for is None else array.stands_for


def _of_column(trace: Trace, index: int) -> dict[str, Any]:
    """A point may stand for a column of a table, and has a value in that column's units."""
    if "hovertext" not in trace:
        return {}
    return {"column": _words(trace["hovertext"][index]), "column_value": float(trace["customdata"].exact[index])}


def _trace_rows(trace: Trace, number: int, x_name: str, y_name: str) -> Iterator[dict[str, Any]]:
    if trace["type"] == "table":
        heads, rows = list(map(_words, trace["header"]["values"])), zip(*trace["cells"]["values"], strict=True)
        yield from (dict(zip(heads, map(_words, row), strict=True)) for row in rows)
        return
    columns = {x_name: trace["x"].exact, y_name: trace["y"].exact}
    if "z" in trace and trace["z"].exact.ndim == 2:
        columns = dict(zip(columns, np.meshgrid(*columns.values()), strict=True)) | {"value": _true_values(trace["z"])}
    kind = (trace.get("meta") or {}).get("bars", "std")
    columns |= {f"{name}_{kind}": trace[f"error_{name}"]["array"].exact for name in "xy" if f"error_{name}" in trace}
    points = np.column_stack([column.ravel() for column in columns.values()]).tolist()
    for index, values in enumerate(points):
        if np.isfinite(values[0]):
            row = {"series": _words(trace.get("name", ""))} | dict(zip(columns, plain(values), strict=True))
            yield row | {"line": number} | _of_column(trace, index)


def figure_as_csv(figure: Figure, origin: Mapping[str, Any]) -> str:
    """A row for each point. The column `line` tells curves of the same name apart."""
    axes = figure["layout"].get("scene", figure["layout"])
    x_name, y_name = (_words(axes[f"{name}axis"].get("title", {}).get("text") or name) for name in "xy")
    traces = [(number, trace) for number, trace in enumerate(figure["data"], 1) if trace.get("opacity") != 0]
    return _table([row for number, trace in traces for row in _trace_rows(trace, number, x_name, y_name)], origin)
