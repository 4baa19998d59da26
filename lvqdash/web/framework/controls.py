"""The controls and other parts of which a page's layout is built.

Each control carries a `data-key`, and `assets/scripts/controls/controls.js` reports its changes as edits of that key.
A control is hidden while the screen has no value under its key.

They are native inputs, which come with keyboard and touch handling. Dash's own would pass each value through its
scheduler, at 20 to 30 ms a repaint.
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
    """Return keyword arguments for `data-*` and `aria-*` attributes, with hyphens for underscores and without None."""
    return {name.replace("_", "-"): value for name, value in named.items() if value is not None}


def rich(text: str) -> list[Any]:
    """Return a text as elements, in which what follows an underscore, as in v_G, is a subscript."""
    parts = re.split(r"(?<=\b\w)_([\w⊥]+)", unbroken(text))
    return [html.Sub(part) if index % 2 else part for index, part in enumerate(parts) if part]


def _spoken(text: str) -> str:
    """Return a text as a screen reader should get it."""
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
    key: str,
    parameter: Parameter,
    index: str = "",
    rescales: bool = False,
    positions: int = 200,
    symbol_text: str = "",
    understood: str = "",
) -> html.Div:
    """Return a slider for a declared parameter, with a box for typing.

    Args:
        index: The text that follows the symbol, such as a subscript.
        rescales: If it is true, the plots' axes follow a drag. Otherwise they hold still until the drag ends.
        positions: The number of stops on a logarithmic track.
        symbol_text: The name of the screen's text that holds the symbol, if the symbol depends on the state.
        understood: The first words of the parameter's name, if a heading in the panel says them already.
    """
    symbol = parameter.symbol + index
    name = _spoken(f"{parameter.name} {symbol}")
    scale = {key: getattr(parameter, key) for key in ("slider", "step", "zero", "unlimited", "whole")}
    scale |= {"rescales": rescales, "positions": positions}
    shown = text(symbol_text, "symbol") if symbol_text else html.Span(rich(symbol), className="symbol")
    lead = [html.Span(understood, className="understood")] if understood else []
    label = html.Label([*lead, parameter.name.removeprefix(understood), " ", shown], htmlFor=f"range-{key}")
    track = Input(type="range", id=f"range-{key}", aria_label=name, data_scale=json.dumps(scale), **_described(key))
    box = _box(key, f"{name}, typed", inputMode="decimal", **_described(key))
    return _control(key, "slider", [label, box, track], parameter.help)


def field(key: str, name: str, help_text: str, label: str | None = None) -> html.Div:
    """Return a box for typing. The `label` names it fully, where the `name` leans on its neighbours."""
    box = _box(key, label or name, **_described(key))
    return _control(key, "field", [html.Label(name, htmlFor=f"box-{key}"), box], help_text)


def _options(options: Mapping[Any, str]) -> list[html.Option]:
    return [html.Option(text, value=str(value), disabled=value == "") for value, text in options.items()]


def _select(key: str, items: Sequence[Component], **more: Any) -> html.Select:
    return html.Select(items, id=f"select-{key}", **more)


def select(
    key: str,
    name: str,
    options: Mapping[Any, str],
    help_text: str,
    groups: Mapping[str, Mapping[Any, str]] | None = None,
) -> html.Div:
    """Return a menu, whose `options` map values to words. The value "" shows a state, and cannot be chosen.

    `groups` holds further options, by the heading under which they stand.
    """
    label = html.Label(name, htmlFor=f"select-{key}")
    grouped = [html.Optgroup(_options(members), label=heading) for heading, members in (groups or {}).items()]
    return _control(key, "select", [label, _select(key, [*_options(options), *grouped], **_described(key))], help_text)


def select_row(key: str, name: str, entries: Mapping[str, str], options: Mapping[Any, str], help_text: str) -> html.Div:
    """Return a row of like menus. `entries` maps the last part of each menu's key to its name."""
    described = {"aria_describedby": f"help-{key}"}
    choices = [
        _select(
            f"{key}.{part}", _options(options), **attributes(data_key=f"{key}.{part}", aria_label=label, **described)
        )
        for part, label in entries.items()
    ]
    return _control(key, "select", [html.Span(name), html.Div(choices, className="row")], help_text)


def switch(key: str, name: str | list[Any], help_text: str) -> html.Div:
    """Return a switch, whose edits are true and false."""
    box = Input(type="checkbox", role="switch", id=f"switch-{key}", **_described(key))
    label = html.Label([box, html.Span(rich(name) if isinstance(name, str) else name)])
    return _control(key, "switch", [label], help_text)


def tabs(key: str, name: str, options: Mapping[str, str], kind: str = "tabs") -> html.Div:
    """Return a row of choices. They are radio buttons, so the arrow keys move among them."""
    choices = [
        html.Label(
            [Input(type="radio", id=f"radio-{key}-{value}", name=key, value=value, data_key=key), html.Span(text)]
        )
        for value, text in options.items()
    ]
    return html.Div(choices, className=kind, role="radiogroup", **attributes(aria_label=name, data_control=key))


def button(
    key: str,
    text: Any,
    value: Any = "",
    label: str | None = None,
    kind: str = "",
    control: str | None = None,
    **more: Any,
) -> html.Button:
    """Return a button that makes the edit of `key` to `value`.

    Args:
        label: Its name for a screen reader, if the text does not tell.
        kind: Its classes in the style sheet.
        control: The button shows only while the screen has a value under this key. None shows it always.
        more: Further attributes. A `title` becomes its help, which shows on focus and touch too.
    """
    marks = attributes(data_key=key, aria_label=label, data_help=more.pop("title", label), data_control=control)
    return plain_button(text, id=f"button-{key}-{value}", value=str(value), className=kind, **marks | more)


def plain_button(text: Any = None, **named: Any) -> html.Button:
    """Return a button that makes no edit by itself. A script knows it by its `attributes`."""
    return html.Button(text, **attributes(**named))


def cell(key: str, name: str) -> Input:
    """Return a box for a grid. Its id differs from that of a slider's box for the same key."""
    return _box(f"cell-{key}", name, data_key=key)


def grid(caption: str, columns: Sequence[str], rows: Iterable[tuple[Any, Sequence[Any]]], kind: str = "") -> html.Div:
    """Return a table whose rows are each a name and some cells. Without `columns` it has no head and no caption."""
    head = html.Tr([html.Td(), *(html.Th(rich(name), scope="col") if name else html.Td() for name in columns)])
    body = [html.Tr([html.Th(name, scope="row"), *map(html.Td, cells)]) for name, cells in rows]
    heading = [html.Caption(rich(caption)), html.Thead(head)] if columns else []
    table = html.Table([*heading, html.Tbody(body)])
    return html.Div(table, className=f"grid {kind}", tabIndex=0 if kind else None)


def group(title: Any, *children: Any) -> html.Section:
    """Return a section of the panel, under its title."""
    return html.Section([html.H2(title), *children], className="group")


def more(title: str, *children: Any) -> html.Details:
    """Return a section that is folded away until the user opens it."""
    return html.Details([html.Summary(title), *children], className="more")


def text(name: str, kind: str = "", **more: Any) -> html.Span:
    """Return a place for the screen's text of this name."""
    return html.Span(className=kind, **attributes(data_text=name), **more)


def plot(name: str, *tools: Any, label: str | None = None, under: Any = None, kind: str = "") -> html.Figure:
    """Return the card for the plot of this name.

    Args:
        tools: The controls beside its title.
        label: The words that tell it from other cards with the same title.
        under: An element to stand under the plot.
        kind: Its further classes in the style sheet.
    """
    unzoom = html.Button("Reset zoom", className="quiet unzoom", hidden=True)
    enlarge = plain_button(className="quiet enlarge", aria_label="Enlarge", data_help="This plot fills the screen.")
    # The keyboard asks for a plot's terms at its title, or at its link where it has one.
    title = html.Span(className="title", tabIndex=None if any(isinstance(tool, html.A) for tool in tools) else 0)
    caption = html.Figcaption([title, html.Div([unzoom, *tools, enlarge], className="tools")])
    layers = [html.Div(id=f"plot-{name}", className="plot"), html.Div(className="overlay")]
    marks = attributes(data_plot=name, data_label=label)
    parts = [caption, html.Div(layers, className="canvas")]
    if under is not None:
        parts.append(under)
    return html.Figure(parts, className=f"card {kind}".strip(), **marks)


def held_tables() -> html.Details:
    """Return the place where `assets/scripts/tables/list.js` lists the tables that this browser holds."""
    return html.Details([html.Summary("Tables held in this browser"), html.Ul(className="plain")], className="held")


def address(path: str, link: str = "") -> str:
    """Return the URL of a page's state, under the server's prefix."""
    return settings.url_prefix() + path[1:] + (f"#{link}" if link else "")


def anchor(text: Any, path: str, link: str = "", kind: str | None = None, **more: Any) -> html.A:
    """Return a link to a page, which is followed without loading the app again."""
    return html.A(text, href=address(path, link), className=kind, **attributes(data_path=path), **more)


def progress() -> html.Div:
    """Return the bar that shows long work, with the button Stop."""
    bar = html.Progress(id="progress-bar", max="1", **attributes(aria_label="Work done"))
    stop = html.Button("Stop", id="stop", className="quiet")
    return html.Div([html.Span(id="progress-label"), bar, stop], id="progress", hidden=True)


def lead() -> html.Div:
    """Return the place of the headline, the remark and the bar of progress."""
    lines = [text("headline", "headline"), text("remark", "remark")]
    return html.Div([html.Div(lines, className="summary", role="status", tabIndex=0), progress()], className="lead")


def cards(children: Iterable[Any]) -> html.Div:
    """Return a row of cards that wraps."""
    return html.Div(list(children), className="cards")


def two_columns(
    panel: list[Any], main: list[Any], under: list[Any], details: list[Any], above: Any = None
) -> list[Any]:
    """Return the layout of a page, with the controls on one side and the results on the other.

    Args:
        panel: The controls.
        main: The main plots, which follow the headline.
        under: The tools under the main plots.
        details: The further plots.
        above: An element to stand above the headline.
    """
    top = html.Div(
        [above, lead(), html.Div(main, className="main-plots"), html.Div(under, className="under")], className="top"
    )
    return [
        html.Div([
            html.Section(panel, className="panel", **attributes(aria_label="Settings")),
            html.Div([top, html.Div(details, className="details")], className="results"),
        ], className="two-columns")
    ]  # fmt: skip
