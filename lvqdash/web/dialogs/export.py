"""The dialog "Export": a plot for print, its numbers, its scenario, or Python."""

import json
from dataclasses import replace
from typing import Any

from lvqdash.export.program import as_python
from lvqdash.export.table import figure_as_csv, runs_as_csv
from lvqdash.figures.plot import Plot
from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import for_paper
from lvqdash.scenario.data import OnTable
from lvqdash.scenario.keys import put
from lvqdash.scenario.links import Address, read_link, write_link
from lvqdash.scenario.origin import origin_of
from lvqdash.scenario.simulation import Simulation
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import number
from lvqdash.tasks.result import Result
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.reply import DialogReply
from lvqdash.web.framework.request import DialogRequest

_PIXELS_PER_POINT, _PIXELS_PER_MM = 96 / 72, 96 / 25.4


def _typed(value: str, low: float, high: float, name: str) -> float:
    """Return the number that was typed into the box with this `name`, or refuse it."""
    try:
        return number(value, low, high)
    except ScenarioError as error:
        raise error.within(name) from None


def _at_cursor(address: Address, cursor: float | None) -> Address:
    """Return the address with the player at this time, or at its usual place if there is no `cursor`."""
    link = read_link(address.link)
    put(link.view, "cursor", cursor)
    return address._replace(link=write_link(link))


def _origin(plot: Plot, address: Address, filled: bool = True) -> dict[str, Any]:
    """Return the origin that a plot's export carries. Its scenario has every default written out if it is `filled`.

    A simulation is taken as that scenario if there is one, since its result holds the theory too.
    """
    scenario, *others = sorted([plot.scenario, *plot.beside.values()], key=lambda each: type(each) is not Simulation)
    return origin_of(scenario.filled() if filled else scenario.to_dict(), others, str(address))


def _theme_for_print(asked: DialogRequest) -> tuple[Theme, float]:
    """Return the theme with the size of type that is asked for, and the figure's width in pixels."""
    width = _typed(asked.width, 50, 500, "Width") * _PIXELS_PER_MM
    theme = Theme(scale=_typed(asked.size, 5, 36, "Type size") * _PIXELS_PER_POINT / Theme().type_size)
    if width < 20 * theme.type_size:
        raise ScenarioError("type of this size leaves no room for the plot; choose smaller type or a greater width")
    return theme, width


def _by_name(result: Result, beside: dict[str, Result]) -> dict[str, Result]:
    """Return a plot's results by the names that a CSV file gives them. The one that the plot is about comes first."""
    runs = beside.get("simulation")
    # The theory knows nothing of a stored set, so the runs on one are what the plot is about.
    if isinstance(runs, SimulationResult) and runs.scenario.stored:
        return {"simulation": runs, "theory": result} | beside
    return {"main": result} | beside


def _scenario_file(plot: Plot, address: Address, unfinished: str) -> str:
    """Return the text of a file that asks for all of a plot's work, even if that was left `unfinished` on the page."""
    origin = _origin(plot, address, filled=False)
    if unfinished:
        origin["note"] = f"This file holds no results, and asks for the whole work. On the page: {unfinished}"
    return json.dumps(origin, indent=2, ensure_ascii=False) + "\n"


def export(asked: DialogRequest, plot: Plot, address: Address, context: Context, stopped: bool) -> DialogReply | None:
    """Return the export of a plot that is shown at this `address`, or None while it waits for its results.

    Once the user has `stopped` the work, the export holds what has been done, and says how much that is.
    """
    plot = replace(plot, options=plot.options._replace(cursor=asked.cursor))
    address = _at_cursor(address, asked.cursor)
    if asked.kind == "scenario" and plot.refusal:
        return {"text": _scenario_file(plot, address, "")}
    # The CSV of a whole run of the theory has columns that the plot may not need.
    needs_more = asked.kind == "run_csv" and not isinstance(plot.scenario, OnTable)
    result, beside = plot.results(context.result, ("best_planes", "cost") if needs_more else ())
    results = _by_name(result, beside)
    reached = dict.fromkeys(each.progress for each in results.values() if not each.complete)
    unfinished = f"Stopped after {'; '.join(reached)}." if reached else ""
    if asked.kind == "scenario":
        return {"text": _scenario_file(plot, address, unfinished if stopped else "")}
    if refusal := context.runner.limits.refusal([plot.scenario, *plot.beside.values()]):
        raise ScenarioError(refusal)
    if unfinished and not stopped:
        return None

    # These scenarios have the numbers of runs that were really made.
    done = replace(plot, scenario=result.as_done, beside={role: each.as_done for role, each in beside.items()})
    origin = _origin(done, address)
    if unfinished:
        origin = {"run_status": "unfinished", "unfinished": unfinished} | origin
    if asked.kind == "run_csv":
        rows = {name: each.rows() for name, each in results.items()}
        status = next(iter(results.values())).status
        return {"text": runs_as_csv(rows, {"run_status": status.value} | origin)}
    if asked.kind == "figure":
        theme, width = _theme_for_print(asked)
        figure = plot.draw(context.result, theme)
        return {"figure": for_paper(figure, width, asked.titled, unfinished), "origin": json.dumps(origin)}
    figure = plot.draw(context.result, Theme())
    if asked.kind == "python":
        table = context.runner.table
        return {"text": as_python(done, figure, table.name if table else "", unfinished)}
    return {"text": figure_as_csv(figure, origin)}
