"""Requests to a page, without a browser."""

import base64
import functools
import json

import numpy as np
import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

from lvqdash.scenario.links import Link, read_link, write_link
from lvqdash.web.framework.callback import answer
from lvqdash.web.framework.request import Request
from lvqdash.web.server.cache import Cache
from lvqdash.web.site import PAGES, SITE


def ask(*edits, cache=None, table=None, **request):
    reply = answer(Request(edits=list(edits), **request), SITE, cache or Cache.none(), table)
    reply["slots"] = to_json_plotly(reply["slots"])
    json.dumps(reply, allow_nan=False)
    return reply


def replies(*edits, **request):
    """As the browser does: asks for part after part, holds the progress, and keeps the figures that are final."""
    reply, work, count = ask(*edits, **request), request.get("work", {}), 0
    yield reply
    while reply["pending"]:
        assert (count := count + 1) < 20_000, "the work does not end"
        final = {name: reply["figures"][name] for name in reply["lasting"]}
        work = json.loads(json.dumps({name: held or work[name] for name, held in reply["work"].items()}))
        again = {"link": reply["link"], "shapes": reply["shapes"], "work": work, "advance": True}
        reply = ask(**request | again | {"plots": request.get("plots", {}) | dict.fromkeys(final, False)})
        reply["figures"] |= final
        reply["lasting"] = [name for name in request.get("plots", ()) if name in final or name in reply["lasting"]]
        yield reply


def finish(*edits, **request):
    *_, last = replies(*edits, **request)
    return last


def opened(fragment, path="/"):
    return PAGES[path].open(read_link(fragment))


def state_of(reply, path="/"):
    state, faults = opened(reply["link"], path)
    assert faults == []
    return state


def check_figures(reply):
    """Plain dicts get no checks from Plotly unless they go through its classes."""
    assert reply["refused"] == {}
    assert reply["faults"] == []
    for figure in reply["figures"].values():
        assert go.Figure(figure).layout.meta["title"]


def dialog(kind, *edits, plot="", cache=None, request=None, **asked):
    """What a dialog gets, once the page's work is done."""
    return finish(*edits, dialog={"kind": kind, "plot": plot} | asked, cache=cache, **request or {})["dialog"]


@functools.cache
def _shapes_of_the_lessons():
    return ask(path="/lessons")["shapes"]


def dropped(content, name=""):
    """What a file gives that is dropped on a page."""
    content = content.encode() if isinstance(content, str) else content
    asked = {"kind": "open", "text": base64.b64encode(content).decode(), "name": name}
    return ask(path="/lessons", shapes=_shapes_of_the_lessons(), dialog=asked)["dialog"]


def plotted(figure):
    """(name, x, y, z) for each trace but a table, with a landscape's true heights."""
    return [
        (trace.get("name"), *(None if axis not in trace else true_values(trace[axis]) for axis in "xyz"))
        for trace in figure["data"]
        if trace["type"] != "table"
    ]


def true_values(array):
    return array.exact if array.stands_for is None else array.stands_for


def assert_not_blank(figure):
    """Some curve, grid or table has numbers, and a curve's lie within the axes."""
    for trace in figure["data"]:
        if trace["type"] == "table":
            assert "…" not in str(trace["cells"]["values"])
            return
        if "z" in trace and np.isfinite(trace["z"].exact).any():
            return
    inside = []
    for trace in figure["data"]:
        within = np.ones(len(trace["x"].exact), dtype=bool)
        for name in "xy":
            axis = figure["layout"][f"{name}axis"]
            low, high = 10.0 ** np.array(axis["range"]) if axis["type"] == "log" else axis["range"]
            assert low < high
            within &= (low <= trace[name].exact) & (trace[name].exact <= high)
        inside.append(within.any())
    assert any(inside), figure["layout"]["meta"]["title"]


def at_step(lesson, step=1, *edits):
    return ask(*edits, path="/lessons", link=write_link(Link(view={"lesson": lesson, "step": step})))


def assert_answers_rightly(server):
    for eta in (0.3, 0.3, 0.4):
        assert server.ask(("eta", eta))["figures"]["curve"] == ask(("eta", eta))["figures"]["curve"]
