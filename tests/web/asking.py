"""Requests to a page, without a browser."""

import json

import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

from lvqdash.scenario.links import read_link
from lvqdash.web.framework.callback import Request, answer
from lvqdash.web.pages import PAGES
from lvqdash.web.server.cache import Cache


def ask(*edits, cache=None, **request):
    reply = answer(Request(edits=list(edits), **request), cache or Cache.none())
    reply["slots"] = to_json_plotly(reply["slots"])
    json.dumps(reply, allow_nan=False)
    return reply


def replies(*edits, **request):
    """As the browser does: asks for part after part, and holds the progress."""
    reply, work = ask(*edits, **request), {}
    yield reply
    while reply["pending"]:
        work = json.loads(json.dumps({name: held or work[name] for name, held in reply["work"].items()}))
        again = {"link": reply["link"], "shapes": reply["shapes"], "work": work, "advance": True}
        yield (reply := ask(**request | again))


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
