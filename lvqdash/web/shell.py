"""What surrounds every page: the header, the notice and the dialogs."""

from collections.abc import Mapping

from dash import dcc, html

from lvqdash import settings
from lvqdash.web.dialogs.forms import export_form, share_form
from lvqdash.web.framework.controls import address, attributes
from lvqdash.web.framework.page import Page


def shell(pages: Mapping[str, Page]) -> html.Div:
    links = [html.A(page.title, href=address(path), **attributes(data_page=path)) for path, page in pages.items()]
    actions = [
        html.Button("Share", className="quiet", **attributes(data_dialog="share")),
        html.Button("Export", className="quiet", **attributes(data_dialog="export")),
        html.Button("Projector", id="projector", className="quiet", title="Large type and thick lines"),
        html.Button(id="theme", className="icon", title="Light or dark", **attributes(aria_label="Dark theme")),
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
    return html.Div(
        [header, html.Main(id="page"), notice, share_form(), export_form(), *stores],
        id="app", **attributes(data_prefix=settings.url_prefix()),
    )  # fmt: skip
