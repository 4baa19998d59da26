"""Controls. Each carries a `data-key`; `assets/controls.js` reports its changes as edits of that key.

They are native inputs, which come with keyboard and touch handling; Dash's own would pass each value through its
scheduler, at 20 to 30 ms a repaint. A control is hidden while its key has no value.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from lvqdash import settings
from lvqdash.schema.parameters import Parameter
from lvqdash.web.framework.markup import unbroken


class Input(Component):
    """An <input>, which `dash.html` lacks. Unlike `dcc.Input` it takes ARIA attributes and leaves its value to us."""

    _namespace, _type = "lvq", "Input"

    def __init__(self, **attributes: Any) -> None:
        self._prop_names = self.available_properties = ["attributes"]
        self._valid_wildcard_attributes = self.available_wildcard_properties = []
        # For each property that it is given, Dash would search the disk for a package named after the namespace.
        super().__init__()
        self.attributes = {name.replace("_", "-"): value for name, value in attributes.items()}


def attributes(**named: Any) -> dict[str, Any]:
    """Keyword arguments for `data-*` and `aria-*` attributes."""
    return {name.replace("_", "-"): value for name, value in named.items() if value is not None}


def rich(text: str) -> list[Any]:
    """Text in which v_G has its subscript."""
    parts = re.split(r"(?<=\b\w)_([\w⊥]+)", unbroken(text))
    return [html.Sub(part) if index % 2 else part for index, part in enumerate(parts) if part]


def _spoken(text: str) -> str:
    return text.replace("_", " ").strip()


def _control(key: str, kind: str, children: list[Any], help_text: str) -> html.Div:
    tip = html.P(rich(help_text), id=f"help-{key}", className="help")
    return html.Div([*children, tip], className=f"control {kind}", **attributes(data_control=key))


def _described(key: str) -> dict[str, Any]:
    return attributes(data_key=key, aria_describedby=f"help-{key}")


def _box(key: str, name: str, **more: Any) -> Input:
    return Input(
        type="text", id=f"box-{key}", aria_label=name, autoComplete="off", spellCheck=False, maxLength=200, **more
    )


def slider(
    key: str, parameter: Parameter, index: str = "", rescales: bool = False, positions: int = 200, symbol_text: str = ""
) -> html.Div:
    """A slider with typed entry. Axes hold still while it is dragged, unless it `rescales` them.

    A symbol that depends on the state comes with each answer, as the text named `symbol_text`.
    """
    symbol = parameter.symbol + index
    name = _spoken(f"{parameter.name} {symbol}")
    scale = {key: getattr(parameter, key) for key in ("slider", "step", "zero", "unlimited", "whole")}
    scale |= {"rescales": rescales, "positions": positions}
    shown = text(symbol_text, "symbol") if symbol_text else html.Span(rich(symbol), className="symbol")
    label = html.Label([parameter.name, " ", shown], htmlFor=f"range-{key}")
    track = Input(type="range", id=f"range-{key}", aria_label=name, data_scale=json.dumps(scale), **_described(key))
    box = _box(key, f"{name}, typed", inputMode="decimal", **_described(key))
    return _control(key, "slider", [label, box, track], parameter.help)


def field(key: str, name: str, help_text: str, label: str | None = None) -> html.Div:
    """Typed entry alone. The `label` names it fully where the `name` leans on its neighbours."""
    box = _box(key, label or name, **_described(key))
    return _control(key, "field", [html.Label(name, htmlFor=f"box-{key}"), box], help_text)


def _select(key: str, options: Mapping[Any, str], **more: Any) -> html.Select:
    items = [html.Option(text, value=str(value), disabled=value == "") for value, text in options.items()]
    return html.Select(items, id=f"select-{key}", **more)


def select(key: str, name: str, options: Mapping[Any, str], help_text: str) -> html.Div:
    """The option with the value "" shows a state, and cannot be chosen."""
    label = html.Label(name, htmlFor=f"select-{key}")
    return _control(key, "select", [label, _select(key, options, **_described(key))], help_text)


def select_row(key: str, name: str, entries: Mapping[str, str], options: Mapping[Any, str], help_text: str) -> html.Div:
    """One choice for each of `entries`, which maps a key's last part to its name."""
    described = {"aria_describedby": f"help-{key}"}
    choices = [
        _select(f"{key}.{part}", options, **attributes(data_key=f"{key}.{part}", aria_label=label, **described))
        for part, label in entries.items()
    ]
    return _control(key, "select", [html.Span(name), html.Div(choices, className="row")], help_text)


def switch(key: str, name: str | list[Any], help_text: str) -> html.Div:
    box = Input(type="checkbox", role="switch", id=f"switch-{key}", **_described(key))
    label = html.Label([box, html.Span(rich(name) if isinstance(name, str) else name)])
    return _control(key, "switch", [label], help_text)


def tabs(key: str, name: str, options: Mapping[str, str], kind: str = "tabs") -> html.Div:
    """A row of choices, as radio buttons: arrow keys move among them."""
    choices = [
        html.Label(
            [Input(type="radio", id=f"radio-{key}-{value}", name=key, value=value, data_key=key), html.Span(text)]
        )
        for value, text in options.items()
    ]
    return html.Div(choices, className=kind, role="radiogroup", **attributes(aria_label=name, data_control=key))


def button(key: str, text: Any, value: Any = "", label: str | None = None, kind: str = "", **more: Any) -> html.Button:
    """A `title` becomes its help, which unlike the browser's own shows on focus and touch too."""
    marks = attributes(data_key=key, aria_label=label, data_help=more.pop("title", label)) | more
    return html.Button(text, id=f"button-{key}-{value}", value=str(value), className=kind, **marks)


def opener(text: str, plot: str, series: str) -> html.Button:
    """Opens a series of a plot on the learning page, as a click on it does. It shows while `open.SERIES` is set."""
    marks = attributes(data_opens=plot, data_control=f"open.{series}", data_help="Shows this run on the learning page.")
    return html.Button(text, id=f"open-{series}", value=series, **marks)


def cell(key: str, name: str) -> Input:
    """A box in a table. Its id differs from that of a slider's box for the same key."""
    return _box(f"cell-{key}", name, data_key=key)


def grid(caption: str, columns: Sequence[str], rows: Iterable[tuple[Any, Sequence[Any]]], kind: str = "") -> html.Div:
    head = html.Tr([html.Td(), *(html.Th(rich(name), scope="col") if name else html.Td() for name in columns)])
    body = [html.Tr([html.Th(name, scope="row"), *map(html.Td, cells)]) for name, cells in rows]
    table = html.Table([html.Caption(rich(caption)), html.Thead(head), html.Tbody(body)][0 if columns else 2 :])
    return html.Div(table, className=f"grid {kind}", tabIndex=0 if kind else None)


def group(title: Any, *children: Any) -> html.Section:
    return html.Section([html.H2(title), *children], className="group")


def more(title: str, *children: Any) -> html.Details:
    return html.Details([html.Summary(title), *children], className="more")


def text(name: str, kind: str = "", **more: Any) -> html.Span:
    """A place for words that come with each answer."""
    return html.Span(className=kind, **attributes(data_text=name), **more)


def plot(name: str, *tools: Any, label: str | None = None, under: Any = None, kind: str = "") -> html.Figure:
    """A card for the figure of this name. The `label` tells it from others with the same title."""
    unzoom = html.Button("Reset zoom", className="quiet unzoom", hidden=True)
    # The keyboard asks for a plot's terms at its title, or at its link where it has one.
    title = html.Span(className="title", tabIndex=None if any(isinstance(tool, html.A) for tool in tools) else 0)
    caption = html.Figcaption([title, html.Div([unzoom, *tools], className="tools")])
    layers = [html.Div(id=f"plot-{name}", className="plot"), html.Div(className="overlay")]
    marks = attributes(data_plot=name, data_label=label)
    parts = [caption, html.Div(layers, className="canvas"), *[under] * (under is not None)]
    return html.Figure(parts, className=f"card {kind}".strip(), **marks)


def held_tables() -> html.Details:
    """Return the place where `assets/held-tables.js` lists the tables that this browser holds."""
    return html.Details([html.Summary("Tables held in this browser"), html.Ul(className="plain")], className="held")


def address(path: str, link: str = "") -> str:
    return settings.url_prefix() + path[1:] + (link and f"#{link}")


def anchor(text: Any, path: str, link: str = "", kind: str | None = None, **more: Any) -> html.A:
    """A link to a page, which is followed without loading the app again."""
    return html.A(text, href=address(path, link), className=kind, **attributes(data_path=path), **more)


def progress() -> html.Div:
    bar = html.Progress(id="progress-bar", max="1", **attributes(aria_label="Work done"))
    stop = html.Button("Stop", id="stop", className="quiet")
    return html.Div([html.Span(id="progress-label"), bar, stop], id="progress", hidden=True)


def lead() -> html.Div:
    lines = [text("headline", "headline"), text("remark", "remark")]
    return html.Div([html.Div(lines, className="summary", role="status", tabIndex=0), progress()], className="lead")


def cards(children: Iterable[Any]) -> html.Div:
    return html.Div(list(children), className="cards")


def two_columns(
    panel: list[Any], stage: list[Any], under: list[Any], details: list[Any], above: Any = None
) -> list[Any]:
    """Controls on one side; on the other a summary, the main plots with their tools, and further plots."""
    top = html.Div(
        [above, lead(), html.Div(stage, className="stage"), html.Div(under, className="under")], className="top"
    )
    return [
        html.Div([
            html.Section(panel, className="panel", **attributes(aria_label="Settings")),
            html.Div([top, html.Div(details, className="details")], className="results"),
        ], className="two-columns")
    ]  # fmt: skip
