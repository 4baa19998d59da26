"""A page's figure, changed for another use."""

import re
from typing import Any

from lvqdash.figures.paper import fit_to_width, legend_height
from lvqdash.figures.parts import RUNS, SILENT, Figure, Packed, Trace, blank
from lvqdash.figures.text import symbols
from lvqdash.figures.theme import Theme
from lvqdash.figures.withheld import without_scale

_PRINT_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_LEAST_ROOM = 440
"""The width in pixels that a legend is sure to have in a report or a notebook."""


def _with_legend(figure: Figure) -> Figure:
    """Return the figure with a legend for the runs that it compares. On a page, the list of pins is that legend."""
    data, layout = figure["data"], figure["layout"]
    if layout["showlegend"] or sum(trace.get("legendgroup") == RUNS for trace in data) < 2:
        return figure
    data = [trace | {"showlegend": trace.get("legendgroup") == RUNS, "legendgroup": ""} for trace in data]
    return {"data": data, "layout": layout | {"showlegend": True}}


def _still_trace(trace: Trace) -> Trace:
    meta = trace.get("meta") or {}
    if "edit" in meta:
        return trace | SILENT | {"meta": None}
    return trace | {"visible": False} if "live" in meta else trace


def still(figure: Figure) -> Figure:
    """Return the figure with a legend of its own, and with nothing in it that edits a page."""
    figure = _with_legend(figure)
    layout = figure["layout"] | {"meta": {"title": figure["layout"]["meta"]["title"]}}
    return {"data": list(map(_still_trace, figure["data"])), "layout": layout}


def stand_alone(figure: Figure) -> Figure:
    """Return the figure with its title drawn, and without what only a page can use."""
    figure = still(figure)
    layout, size = figure["layout"], figure["layout"]["font"]["size"]
    title = symbols(layout["meta"]["title"])
    layout["title"] = {"text": title, "x": 0.01, "y": 0.985, "yanchor": "top", "font": {"size": 1.15 * size}}
    top = layout["margin"]["t"] + 2.4 * size + legend_height(figure, _LEAST_ROOM, size)
    layout["margin"] = layout["margin"] | {"t": top}
    return figure


def _lettered(node: Any, size: float) -> Any:
    """Return a copy of a part of a figure, in which every font is the one for print and has this size."""
    if isinstance(node, list):
        return [_lettered(item, size) for item in node]
    if not isinstance(node, dict) or isinstance(node, Packed):
        return node
    font = {"size": size, "family": _PRINT_FONT}
    return {key: value | font if key.endswith("font") else _lettered(value, size) for key, value in node.items()}


def for_paper(figure: Figure, width: float, titled: bool, caution: str = "") -> Figure:
    """Return the figure at a width in pixels, with all its type in one size and in a font that every computer has.

    A `caution` stands above the plot, even if the title does not.
    """
    drawn = _lettered(still(figure), figure["layout"]["font"]["size"])
    meta = figure["layout"]["meta"]
    heading = [meta["title"] if titled else "", caution]
    fit_to_width(drawn, width, "<br>".join(map(symbols, filter(None, heading))))
    drawn["layout"]["meta"] = meta
    return drawn


def _gives_a_result(note: dict[str, Any]) -> bool:
    """Return whether a note labels an upright line or holds a decimal number. The numbers in a key are settings."""
    name = note.get("name")
    return name == "upright" or (name != "key" and bool(re.search(r"\d\.\d", note["text"])))


def without_numbers(figure: Figure, theme: Theme) -> Figure:
    """Return the figure's shapes without its scale, the hover labels, and the cells and notes that give a result."""
    layout, data = figure["layout"], []
    for trace in figure["data"]:
        if trace["type"] == "table":
            return blank(theme, layout["meta"]["title"], "The numbers are hidden.")
        trace = trace | {"showscale": False} if "colorbar" in trace else trace
        trace = trace | {"texttemplate": ""} if trace["type"] == "heatmap" else trace
        data.append(trace | {"name": "least"} if trace.get("name", "").startswith("least:") else trace)
    notes = [note for note in layout.get("annotations", []) if not _gives_a_result(note)]
    hidden = without_scale(layout) | {"hovermode": False, "annotations": notes}
    if scene := layout.get("scene"):
        hidden["scene"] = scene | {"zaxis": scene["zaxis"] | {"showticklabels": False}}
    return {"data": data, "layout": layout | hidden}
