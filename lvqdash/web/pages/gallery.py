"""The gallery: every figure of the two papers, each drawn by the page that can show it live."""

import tomllib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from dash import html

from lvqdash.content.loader import CONTENT, Shelf
from lvqdash.content.schema import Entry, Panel
from lvqdash.figures.parts import blank
from lvqdash.figures.variants import still
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.framework import controls
from lvqdash.web.framework.page import Page
from lvqdash.web.framework.reply import Drawing, Edits, Slot

_MOST_AT_ONCE = 6


def panel_names(name: str, entry: Entry) -> list[str]:
    return [f"{name}-{letter}" for letter in "abcdef"[: len(entry.panels)]]


class Gallery:
    path, title = "/gallery", "Gallery"

    def __init__(self, workbenches: Mapping[str, Page[Any, Any]]) -> None:
        self.workbenches, self.entries = workbenches, Shelf(Entry, "gallery").ours

    @cached_property
    def panels(self) -> dict[str, Panel]:
        return {
            plot: panel
            for name, entry in self.entries.items()
            for plot, panel in zip(panel_names(name, entry), entry.panels, strict=True)
        }

    def _card(self, name: str, source: str) -> html.Figure:
        panel = self.panels[name]
        page, label = self.workbenches[panel.page], f"{source}: {panel.title}".replace("_", " ")
        link = write_link(page.read(panel.as_link()).link(brief=True))
        live = controls.anchor("Open live", page.path, link, **controls.attributes(aria_label=f"Open live: {label}"))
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

    @cached_property
    def _frame(self) -> html.Div:
        contents, sections = [], []
        for key, paper in tomllib.loads((CONTENT / "papers.toml").read_text("utf-8")).items():
            entries = {name: entry for name, entry in self.entries.items() if entry.paper == key}
            links = [
                controls.anchor(
                    [
                        html.B(entry.source.replace("Figure ", "").replace("Table ", "T")),
                        html.Span(controls.rich(entry.title)),
                    ],
                    self.path,
                    write_link(Link(view={"entry": name})),
                )
                for name, entry in entries.items()
            ]
            contents += [html.H2(paper["heading"]), *links]
            heading = [html.H2(paper["heading"]), html.P(f"After {paper['citation']}", className="aside")]
            sections.append(html.Section([*heading, *(self._article(name, entry) for name, entry in entries.items())]))
        index = html.Nav(contents, className="contents", **controls.attributes(aria_label="Figures"))
        return html.Div([index, html.Div([*sections, controls.progress()], className="reading")], className="gallery")

    def draw_panel(self, name: str, drawing: Drawing) -> None:
        panel, work = self.panels[name], drawing.work
        page, own = self.workbenches[panel.page], Drawing(drawing.theme, work, only=[panel.plot])
        work.prefix, unfinished = f"{name} ", work.unfinished
        page.draw(page.read(panel.as_link()), own)
        drawing.figures[name] = still(own.figures[panel.plot], panel.title)
        drawing.scenarios, drawing.result = own.scenarios, own.result
        if work.unfinished == unfinished:
            drawing.lasting.append(name)
            work.kept = {job: held for job, held in work.kept.items() if not job.startswith(work.prefix)}

    def respond(self, link: Link, edits: Edits, drawing: Drawing) -> None:
        drawing.frame = Slot("gallery", lambda: self._frame)
        if isinstance(entry := link.view.get("entry"), str) and entry in self.entries:
            drawing.link.view["entry"] = drawing.values["scroll"] = entry
        wanted = drawing.only or [name for name, in_view in drawing.in_view.items() if in_view]
        for index, name in enumerate(name for name in wanted if name in self.panels):
            if index < _MOST_AT_ONCE:
                self.draw_panel(name, drawing)
            else:
                drawing.figures[name] = blank(drawing.theme, self.panels[name].title, "Waiting…")
                drawing.work.pending = drawing.work.pending or {"label": "Drawing", "share": 0}
