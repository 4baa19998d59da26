"""The gallery: figures of the papers, each drawn by the page that can show it live."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from dash import html

from lvqdash.content.loader import CONTENT, gallery_entries
from lvqdash.content.schema import Entry, Panel
from lvqdash.figures.plot import Plot
from lvqdash.scenario.links import Address, Link, write_link
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.scenario_page import ScenarioPage
from lvqdash.web.framework.screen import Answer, Slot
from lvqdash.web.framework.stills import screen_of_stills


def panel_names(name: str, entry: Entry) -> list[str]:
    """Return the names of an entry's plots on the page, which are its own name with -a, -b and so on."""
    return [f"{name}-{letter}" for letter in "abcdef"[: len(entry.panels)]]


class Gallery(Page):
    """The page with every entry of the gallery. An entry is a figure of a paper, and each of its panels is a plot."""

    path, title = "/gallery", "Gallery"

    def __init__(self, pages: Mapping[str, ScenarioPage[Any, Any]]) -> None:
        self.pages, self.entries = pages, gallery_entries()

    @cached_property
    def panels(self) -> dict[str, Panel]:
        """Return the panels of all entries, by the names of their plots."""
        return {
            plot: panel
            for name, entry in self.entries.items()
            for plot, panel in zip(panel_names(name, entry), entry.panels, strict=True)
        }

    def address_of(self, name: str) -> Address:
        """Return the address that shows a panel with all its controls."""
        page = self.pages[self.panels[name].page]
        return page.address(page.read(self.panels[name].as_link()))

    def _card(self, name: str, source: str) -> html.Figure:
        label = f"{source}: {self.panels[name].title}".replace("_", " ")
        path, link = self.address_of(name)
        href = controls.address(f"{path}?plot={self.panels[name].plot}", link)
        live = html.A("Open live", href=href, **controls.attributes(data_path=path, aria_label=f"Open live: {label}"))
        return controls.plot(name, live, label=label)

    def _article(self, name: str, entry: Entry) -> html.Article:
        notes = [
            html.P([html.B(f"{heading}. "), *controls.rich(words)], className="aside")
            for heading, words in (("Our choice", entry.chosen), ("Unlike the paper", entry.differs))
            if words
        ]
        cards = [self._card(plot, f"{entry.source} ({entry.paper})") for plot in panel_names(name, entry)]
        return html.Article([
            html.H3([html.Span(entry.source, className="source"), *controls.rich(entry.title)]),
            html.P(controls.rich(entry.caption)),
            *notes,
            html.Div(cards, className=f"panels of-{len(cards)}"),
        ], id=name)  # fmt: skip

    def _anchor(self, name: str, entry: Entry) -> html.A:
        """Return an entry's line in the contents, which shortens "Figure 3" to "3" and "Table 1" to "T1"."""
        number = re.sub(r"^Figure |(?<=^.)\D*", "", entry.source)
        words = [html.B(number), html.Span(controls.rich(entry.title))]
        return controls.anchor(words, self.path, write_link(Link(view={"entry": name})))

    @cached_property
    def _frame(self) -> html.Div:
        contents, sections = [], []
        for key, paper in tomllib.loads((CONTENT / "papers.toml").read_text("utf-8")).items():
            entries = {name: entry for name, entry in self.entries.items() if entry.paper == key}
            contents += [html.H2(paper["heading"]), *(self._anchor(name, entry) for name, entry in entries.items())]
            heading = [html.H2(paper["heading"]), html.P(f"After {paper['citation']}", className="aside")]
            sections.append(html.Section([*heading, *(self._article(name, entry) for name, entry in entries.items())]))
        index = html.Nav(contents, className="contents", **controls.attributes(aria_label="Figures"))
        return html.Div([index, html.Div([*sections, controls.progress()], className="reading")], className="gallery")

    def _plot(self, name: str, context: Context) -> Plot:
        """Return a panel's plot as its own page states it, under the panel's title."""
        panel = self.panels[name]
        page = self.pages[panel.page]
        undrawn = context.undrawn([panel.plot])
        return replace(page.show(page.read(panel.as_link()), undrawn).plots[panel.plot](), title=panel.title)

    def respond(self, link: Link, edits: Edits, context: Context) -> Answer:
        """Draw the panels that are in view, and scroll to the entry that the link names."""
        screen = screen_of_stills({name: partial(self._plot, name) for name in self.panels}, context)
        entry = link.view.get("entry")
        screen.scroll_to = entry if isinstance(entry, str) and entry in self.entries else None
        view = {"entry": screen.scroll_to} if screen.scroll_to else {}
        return Answer(Link(view=view), Slot("gallery", lambda: self._frame), screen, address_of=self.address_of)
