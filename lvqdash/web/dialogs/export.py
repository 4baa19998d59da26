"""The dialog "Export": a plot for print, its numbers, its scenario, or Python."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from lvqdash.export.program import as_python
from lvqdash.export.table import figure_as_csv, runs_as_csv
from lvqdash.figures.plot import Plot
from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import for_paper
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.links import Address, read_link, write_link
from lvqdash.scenario.origin import origin_of
from lvqdash.scenario.simulation import Simulation
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import number
from lvqdash.tasks.result import Result, plain
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.reply import DialogReply
from lvqdash.web.framework.request import DialogRequest

_PIXELS_PER_POINT, _PIXELS_PER_MM = 96 / 72, 96 / 25.4


def _typed(value: str, low: float, high: float, name: str) -> float:
    try:
        return number(value, low, high)
    except ScenarioError as error:
        raise error.within(name) from None


def _at_cursor(address: Address, cursor: float | None) -> Address:
    link = read_link(address.link)
    link.view = {key: value for key, value in (link.view | {"cursor": cursor}).items() if value is not None}
    return address._replace(link=write_link(link))


def _unfinished(results: Iterable[Result]) -> str:
    """Return a sentence on what was done before Stop, or nothing if all was."""
    done = dict.fromkeys(result.progress for result in results if not result.complete)
    return f"Stopped after {'; '.join(done)}." if done else ""


def _origin(scenarios: Iterable[Scenario], address: Address, filled: bool = True) -> dict[str, Any]:
    """A simulation comes first, since its result holds the theory too."""
    scenario, *others = sorted(scenarios, key=lambda each: type(each) is not Simulation)
    return origin_of(scenario.filled() if filled else scenario.to_dict(), others, str(address))


def _theme_for_print(asked: DialogRequest) -> tuple[Theme, float]:
    """Return the theme, and the width in pixels."""
    width = _typed(asked.width, 50, 500, "Width") * _PIXELS_PER_MM
    theme = Theme(scale=_typed(asked.size, 5, 36, "Type size") * _PIXELS_PER_POINT / Theme().type_size)
    if width < 20 * theme.type_size:
        raise ScenarioError("type of this size leaves no room for the plot; choose smaller type or a greater width")
    return theme, width


def _named_results(plot: Plot, context: Context, details: tuple[str, ...] = ()) -> dict[str, Result]:
    """Return the plot's results by the names that a CSV file gives them."""
    result, beside = plot.results(context.result, details)
    runs = beside.get("simulation")
    # The theory knows nothing of a stored set, so the runs on one are what the plot is about.
    if isinstance(runs, SimulationResult) and runs.scenario.stored:
        return {"simulation": runs, "theory": result} | beside
    return {"main": result} | beside


class _Done(NamedTuple):
    plot: Plot
    """Its scenarios have the numbers of runs that were made."""
    unfinished: str
    origin: dict[str, Any]


def _work_done(plot: Plot, address: Address, context: Context, details: tuple[str, ...]) -> _Done:
    result, beside = plot.results(context.result)
    done = replace(plot, scenario=result.as_done, beside={role: each.as_done for role, each in beside.items()})
    unfinished = _unfinished(_named_results(plot, context, details).values())
    status = {"run_status": "unfinished", "unfinished": unfinished} if unfinished else {}
    return _Done(done, unfinished, status | _origin([done.scenario, *done.beside.values()], address))


def export(asked: DialogRequest, plot: Plot, address: Address, context: Context, stopped: bool) -> DialogReply:
    """If the work was `stopped`, the file says how much of it was done."""
    plot, address = replace(plot, options=plot.options._replace(cursor=asked.cursor)), _at_cursor(address, asked.cursor)
    details = ("best_planes", "cost") if asked.kind == "run_csv" else ()
    results = _named_results(plot, context, details)
    done = _work_done(plot, address, context, details)
    if asked.kind == "scenario":
        origin = _origin([plot.scenario, *plot.beside.values()], address, filled=False)
        if stopped and (unfinished := _unfinished(results.values())):
            origin["note"] = f"This file holds no results, and asks for the whole work. On the page: {unfinished}"
        return {"text": json.dumps(origin, indent=2, ensure_ascii=False) + "\n"}

    if asked.kind == "run_csv":
        rows = {name: result.rows() for name, result in results.items()}
        status = {"run_status": plain(next(iter(results.values())).status)}
        return {"text": runs_as_csv(rows, status | done.origin)}
    if asked.kind == "figure":
        theme, width = _theme_for_print(asked)
        figure = plot.draw(context.result, theme)
        return {"figure": for_paper(figure, width, asked.titled, done.unfinished), "origin": json.dumps(done.origin)}
    figure = plot.draw(context.result, Theme())
    if asked.kind == "python":
        table = context.runner.table
        return {"text": as_python(done.plot, figure, table.name if table else "", done.unfinished)}
    return {"text": figure_as_csv(figure, done.origin)}
