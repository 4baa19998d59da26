"""A result, or the numbers of one figure, as CSV."""

import csv
import html
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from lvqdash.figures.parts import Figure, Trace
from lvqdash.figures.text import csv_name
from lvqdash.scenario.origin import origin_of
from lvqdash.tasks.on_table import TableResult
from lvqdash.tasks.result import Result, plain


def _cell(value: Any) -> Any:
    """Return a value for a cell, with an apostrophe before any text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def _table(rows: Sequence[Mapping[str, Any]], origin: Mapping[str, Any]) -> str:
    """Return the rows as CSV with a single header, which any program can read.

    The `origin` says where the numbers came from. Its keys are the last columns, which are filled in the first row
    only.
    """
    columns = list(dict.fromkeys(name for row in rows for name in row))
    last_cells = [value if isinstance(value, str) else json.dumps(value) for value in origin.values()]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, [*columns, *origin]))
    for row in rows or [{}]:
        writer.writerow(map(_cell, [*map(row.get, columns), *last_cells]))
        last_cells = [""] * len(origin)
    return text.getvalue()


def runs_as_csv(runs: Mapping[str, Sequence[Mapping[str, Any]]], origin: Mapping[str, Any]) -> str:
    """Return the rows of each run in turn. If there are several, the column `run` has the name of each one."""
    joined = [{"run": name, **row} if len(runs) > 1 else row for name, rows in runs.items() for row in rows]
    return _table(joined, origin)


def as_csv(result: Result) -> str:
    """Return the result's rows, with its status and its scenario in the last columns.

    If it lists each run, their rows follow, and the column `run` tells them from the means.
    """
    rows = result.rows()
    if of_runs := result.rows_of_runs():
        # A sweep's measure has a `time`, which belongs in one column with the runs' `alpha`.
        means = [{"alpha" if key == "time" else key: value for key, value in row.items()} for row in rows]
        rows = [{"run": "mean"} | row for row in means] + of_runs
    facts = {"run_status": plain(result.status)}
    if isinstance(result, TableResult):
        facts["label_column"] = result.label or ""
    return _table(rows, facts | origin_of(result.scenario.filled()))


def _words(markup: str) -> str:
    """Return the plain text by which a CSV file knows a label in Plotly's markup."""
    return html.unescape(re.sub("<[^>]*>", "", csv_name(markup).replace("<sub>", "_").replace("<br>", ", ")))


def _of_column(trace: Trace, index: int) -> dict[str, Any]:
    """Return the further cells of a point that stands for a table's column: its name, and the value in its units."""
    if "hovertext" not in trace or "customdata" not in trace:
        return {}
    name, values = trace["hovertext"], trace["customdata"].exact
    for place in np.unravel_index(index, values.shape):
        name = name[place]
    return {"column": _words(name), "column_value": float(values.flat[index])}


def _trace_rows(trace: Trace, number: int, x_name: str, y_name: str) -> Iterator[dict[str, Any]]:
    """Yield a row for each point of a curve or of a map, or for each row of a table. `number` counts the traces.

    The `names` in a trace's meta list, for an axis, what its places 0, 1 and so on stand for.
    """
    if trace["type"] == "table":
        heads = list(map(_words, trace["header"]["values"]))
        for cells in zip(*trace["cells"]["values"], strict=True):
            yield dict(zip(heads, map(_words, cells), strict=True))
        return
    columns = {x_name: trace["x"].exact, y_name: trace["y"].exact}
    z = trace.get("z")
    if z is not None and z.exact.ndim == 2:
        columns = dict(zip(columns, np.meshgrid(*columns.values()), strict=True))
        columns["value"] = z.exact if z.stands_for is None else z.stands_for
    meta = trace.get("meta") or {}
    kind = meta.get("bars", "std")
    columns |= {f"{name}_{kind}": trace[f"error_{name}"]["array"].exact for name in "xy" if f"error_{name}" in trace}
    points = np.column_stack([column.ravel() for column in columns.values()]).tolist()
    for index, values in enumerate(points):
        if np.isfinite(values[0]):
            row: dict[str, Any] = {"series": _words(trace.get("name", ""))} | dict(
                zip(columns, plain(values), strict=True)
            )
            for axis, names in meta.get("names", {}).items():
                column = x_name if axis == "x" else y_name
                row[column] = _words(names[round(row[column])])
            yield row | {"line": number} | _of_column(trace, index)


def figure_as_csv(figure: Figure, origin: Mapping[str, Any]) -> str:
    """Return a row for each point of a figure. The column `line` tells curves of the same name apart."""
    axes = figure["layout"].get("scene", figure["layout"])
    x_name, y_name = (_words(axes[f"{name}axis"].get("title", {}).get("text") or name) for name in "xy")
    traces = [(number, trace) for number, trace in enumerate(figure["data"], 1) if trace.get("opacity") != 0]
    return _table([row for number, trace in traces for row in _trace_rows(trace, number, x_name, y_name)], origin)
