"""The shell around every page: its header, introduction, stage, notice, explanations and dialogs."""

from collections.abc import Mapping

from dash import dcc, html

from lvqdash import settings
from lvqdash.web.dialogs.forms import export_form, share_form
from lvqdash.web.framework.controls import address, attributes
from lvqdash.web.framework.page import Page
from lvqdash.web.panels.introduction import introduction, introduction_button
from lvqdash.web.panels.stage import stage_bar, stage_button
from lvqdash.web.panels.terms import explanation


def _action(text: str, help_text: str, **marks: str) -> html.Button:
    return html.Button(text, className="quiet", **attributes(data_help=help_text, **marks))


def _first_start() -> html.Div:
    """Return the card that is shown while a page waits for its kernels."""
    words = (
        "lvqdash is compiling the code that computes this page. That is done once, at the first start, and takes up to "
        "a minute. The page will fill in by itself."
    )
    return html.Div([html.H2("Getting ready"), html.P(words)], id="compiling", role="status", hidden=True)


def shell(pages: Mapping[str, Page]) -> html.Div:
    """Return the app's whole layout, with a link to each of the `pages`.

    The browser puts the open page into its `main`.
    """
    links = [html.A(page.title, href=address(path), **attributes(data_page=path)) for path, page in pages.items()]
    actions = [
        introduction_button(),
        _action("Share", "A link to what you see, its QR code, or an iframe.", data_dialog="share"),
        _action(
            "Export", "Save a figure, its numbers, its Python, or a page that needs no server.", data_dialog="export"
        ),
        _action("Projector", "Large type and thick lines.", id="projector"),
        stage_button(),
        html.Button(id="theme", className="icon", **attributes(aria_label="Dark theme", data_help="Light or dark.")),
    ]
    header = html.Header([
        html.H1([html.Span("lvq"), "dash"]),
        html.Nav(links, **attributes(aria_label="Pages")),
        html.Div(actions, className="actions"),
    ])  # fmt: skip
    notice = html.Div(
        [html.P(id="notice-text", role="alert"), html.Button("Dismiss", id="dismiss", className="quiet")],
        id="notice", hidden=True,
    )  # fmt: skip
    stores = [dcc.Store(id="request"), dcc.Store(id="reply")]
    overlays = [notice, _first_start(), explanation(), share_form(), export_form()]
    return html.Div(
        [header, introduction(), html.Main(id="page"), stage_bar(), *overlays, *stores],
        id="app", **attributes(data_prefix=settings.url_prefix()),
    )  # fmt: skip
