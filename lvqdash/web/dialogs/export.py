"""The dialog "Export": a plot for print, its numbers, its scenario, or Python."""

import json
from dataclasses import replace
from typing import Any

from lvqdash.export.program import as_python
from lvqdash.export.table import as_csv, figure_as_csv
from lvqdash.figures.plot import Plot
from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import for_paper
from lvqdash.scenario.links import Address, read_link, write_link
from lvqdash.scenario.origin import origin_of
from lvqdash.scenario.simulation import Simulation
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import number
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


def _origin(plot: Plot, address: Address, filled: bool = True) -> dict[str, Any]:
    """A simulation comes first, since its result holds the theory too."""
    scenario, *others = sorted([plot.scenario, *plot.beside.values()], key=lambda each: type(each) is not Simulation)
    return origin_of(scenario.filled() if filled else scenario.to_dict(), others, str(address))


def _for_print(asked: DialogRequest, plot: Plot, address: Address, context: Context) -> DialogReply:
    width = _typed(asked.width, 50, 500, "Width") * _PIXELS_PER_MM
    theme = Theme(scale=_typed(asked.size, 5, 36, "Type size") * _PIXELS_PER_POINT / Theme().type_size)
    if width < 20 * theme.type_size:
        raise ScenarioError("type of this size leaves no room for the plot; choose smaller type or a greater width")
    figure = for_paper(plot.draw(context.result, theme), width, asked.titled)
    return {"figure": figure, "origin": json.dumps(_origin(plot, address))}


def export(asked: DialogRequest, plot: Plot, address: Address, context: Context) -> DialogReply:
    plot, address = replace(plot, options=plot.options._replace(cursor=asked.cursor)), _at_cursor(address, asked.cursor)
    if asked.kind == "figure":
        return _for_print(asked, plot, address, context)
    if asked.kind == "scenario":
        return {"text": json.dumps(_origin(plot, address, filled=False), indent=2, ensure_ascii=False) + "\n"}
    if asked.kind == "run_csv":
        # The theory knows nothing of a stored set.
        runs = plot.beside.get("simulation")
        return {"text": as_csv(context.result(runs if isinstance(runs, Simulation) and runs.stored else plot.scenario))}
    figure = plot.draw(context.result, Theme())
    if asked.kind == "python":
        return {"text": as_python(plot, figure, table.name if (table := context.runner.table) else "")}
    return {"text": figure_as_csv(figure, _origin(plot, address))}
