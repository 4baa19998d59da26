"""A page's figure, changed for another use."""

import re

from lvqdash.figures.parts import RUNS, Figure, blank, symbols
from lvqdash.figures.theme import Theme


def with_key(figure: Figure) -> Figure:
    """With a legend for the runs that it compares. On a page, the list of pins is that legend."""
    data, layout = figure["data"], figure["layout"]
    if layout["showlegend"] or sum(trace.get("legendgroup") == RUNS for trace in data) < 2:
        return figure
    data = [trace | {"showlegend": trace.get("legendgroup") == RUNS, "legendgroup": ""} for trace in data]
    return {"data": data, "layout": layout | {"showlegend": True}}


def still(figure: Figure, title: str) -> Figure:
    """With its own key and another title, and with nothing in it that edits a page."""
    figure, inert = with_key(figure), {"meta": None, "hoverinfo": "skip", "hovertemplate": None}
    data = [trace | inert if "edit" in (trace.get("meta") or {}) else trace for trace in figure["data"]]
    data = [trace | {"visible": False} if "live" in (trace.get("meta") or {}) else trace for trace in data]
    return {"data": data, "layout": figure["layout"] | {"meta": {"title": title}}}


def stand_alone(figure: Figure, titled: bool = True) -> Figure:
    """With the title drawn, and without what only a page can use."""
    title = figure["layout"]["meta"]["title"]
    figure = still(figure, title)
    layout, size = figure["layout"], figure["layout"]["font"]["size"]
    if titled:
        layout["title"] = {"text": symbols(title), "x": 0.01, "y": 0.985, "yanchor": "top"}
        layout["title"]["font"] = {"size": 1.15 * size}
        top = layout["margin"]["t"] + size * (5.4 if layout["showlegend"] else 2.4)
        layout["margin"] = layout["margin"] | {"t": top}
    return figure


def without_numbers(figure: Figure, theme: Theme) -> Figure:
    """The shapes stay. The vertical scale, the hover labels and all notes that give a result go."""
    layout, data = figure["layout"], []
    for trace in figure["data"]:
        if trace["type"] == "table":
            return blank(theme, layout["meta"]["title"], "The numbers are hidden.")
        trace = trace | {"showscale": False} if "colorbar" in trace else trace
        data.append(trace | {"name": "least"} if trace.get("name", "").startswith("least:") else trace)
    notes = [note for note in layout.get("annotations", []) if not re.search(r"\d\.\d", note["text"])]
    hidden = {"yaxis": layout["yaxis"] | {"showticklabels": False}, "hovermode": False, "annotations": notes}
    return {"data": data, "layout": layout | hidden}
