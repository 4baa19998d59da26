"""Requests to a page, without a browser."""

import json

import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

from lvqdash.web.cache import Cache
from lvqdash.web.pages import PAGES
from lvqdash.web.relay import Request, answer


def ask(*edits, **request):
    reply, slots = answer(Request(edits=list(edits), **request), Cache.none())
    json.dumps(reply, allow_nan=False)
    to_json_plotly(slots)
    return reply


def state_of(reply, path="/"):
    state, faults = PAGES[path].open(reply["link"])
    assert faults == []
    return state


def check_figures(reply):
    """Plain dicts get no checks from Plotly unless they go through its classes."""
    assert reply["refused"] == {}
    for figure in reply["figures"].values():
        assert go.Figure(figure).layout.meta["title"]
