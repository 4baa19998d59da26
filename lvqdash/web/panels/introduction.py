"""The few words with which each page opens. `assets/scripts/page/introduction.js` decides whether they show."""

import tomllib

from dash import html

from lvqdash.content.loader import CONTENT
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.framework.controls import anchor, attributes, plain_button


def _of_page(path: str, text: str, lesson: str, invitation: str) -> html.Div:
    onward = anchor(f"{invitation} →", "/lessons", write_link(Link(view={"lesson": lesson})))
    return html.Div([html.P(text), " ", onward], hidden=True, **attributes(data_introduces=path))


def introduction() -> html.Section:
    """Return the introductions of all pages, each of them hidden."""
    pages = tomllib.loads((CONTENT / "introductions.toml").read_text("utf-8"))
    dismiss = plain_button("×", id="close-intro", className="quiet", aria_label="Hide the introduction")
    parts = [*(_of_page(path, **entry) for path, entry in pages.items()), dismiss]
    return html.Section(parts, className="intro", hidden=True, **attributes(aria_label="Introduction"))


def introduction_button() -> html.Button:
    """Return the button that shows and hides the introduction."""
    marks = attributes(aria_label="Introduction", data_help="Shows or hides what this page is about.")
    return html.Button("?", id="toggle-intro", className="icon", hidden=True, **marks)
