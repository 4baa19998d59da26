"""The text of a saved file: a head, blocks with the replies for each state, and a tail."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from typing import Any

from dash.development.base_component import Component

from lvqdash.scenario.origin import origin_of
from lvqdash.version import __version__
from lvqdash.web.framework.components import attributes_of
from lvqdash.web.framework.page import Page
from lvqdash.web.offline.elements import html_of
from lvqdash.web.offline.scenes import Subject
from lvqdash.web.server.scripts import saved_file_elements
from lvqdash.web.server.static import ASSETS, ICON, PLOTLY_JS
from lvqdash.web.shell import shell

_POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data: blob:"


def _block(content: bytes, **data: str) -> str:
    """Return compressed content in a script element that the browser does not run, with these data attributes."""
    named = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
    packed = base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
    return f'<script type="application/gzip"{named}>{packed}</script>\n'


@cache
def _plotly() -> str:
    return _block(PLOTLY_JS.read_bytes(), library="plotly")


def _style_sheets() -> str:
    """Return the text of the dashboard's style sheets in Dash's order, and then that of a saved file's own."""
    paths = sorted(ASSETS.glob("*.css")) + sorted((ASSETS / "offline").glob("*.css"))
    return "".join(path.read_text("utf-8") for path in paths)


def _needs_server(component: Component) -> bool:
    """Return whether a part of the shell is of no use without a server, so that a saved file leaves it out."""
    given, kind = attributes_of(component), type(component).__name__
    return (
        kind in ("Nav", "Dialog", "Store")
        or "data-dialog" in given
        or "intro" in (given.get("className"), given.get("id", "").removeprefix("toggle-"))
    )


def head(subject: Subject, pages: Mapping[str, Page]) -> str:
    """Return the beginning of the file, with its origin, the style sheets, the shell, the scripts and Plotly."""
    page, link = subject.shown
    state = page.read(link)
    origin = origin_of(state.scenario.filled(), link=str(page.address(state)))
    return f"""<!DOCTYPE html>
<html lang="en" class="saved">
<head>
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<template>{escape(json.dumps(origin), quote=False)}</template>
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(subject.title)}</title><link rel="icon" href="{ICON}">
<style>{_style_sheets()}</style>
</head>
<body><noscript>This page needs JavaScript.</noscript>{html_of(shell(pages), _needs_server)}
{saved_file_elements()}
{_plotly()}"""


def state_block(scene: str, at: Sequence[int], link: str, record: str) -> str:
    """Return the block that holds the `record` of one state. `at` has the index of each slider's position."""
    return _block(record.encode(), state=" ".join([scene, *map(str, at)]), link=link)


def tail(subject: Subject, scenes: Mapping[str, Any]) -> str:
    """Return the end of the file. `scenes` maps each scene's name to the positions of its sliders, by their keys."""
    contents = {"title": subject.title, "version": __version__, "scenes": scenes}
    return f'<div id="contents" hidden>{escape(json.dumps(contents))}</div>\n</body>\n</html>\n'
