"""The Dash application."""

import logging
from pathlib import Path
from typing import Any

import dash
import flask
import plotly
from dash import ClientsideFunction, Input, Output, dcc, html

from lvqdash import settings
from lvqdash.kernels import announce_compiling
from lvqdash.version import __version__
from lvqdash.web.cache import Cache
from lvqdash.web.controls import attributes
from lvqdash.web.pages import PAGES
from lvqdash.web.relay import Request, answer
from lvqdash.web.warm import warm

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the assets inside the package; a checkout has them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
PLOTLY_JS = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="ICON">{%css%}</head>
<body><noscript>lvqdash needs JavaScript.</noscript>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""
_log = logging.getLogger(__name__)


def _layout(prefix: str) -> html.Div:
    links = [html.A(page.title, href=prefix + path[1:], **attributes(data_page=path)) for path, page in PAGES.items()]
    theme = html.Button(id="theme", className="icon", title="Light or dark", **attributes(aria_label="Dark theme"))
    header = html.Header([
        html.H1([html.Span("lvq"), "dash"]),
        html.Nav(links, **attributes(aria_label="Pages")),
        html.Div(theme, className="actions"),
    ])  # fmt: skip
    notice = html.Div(
        [html.P(id="notice-text", role="alert"), html.Button("Dismiss", id="dismiss", className="quiet")],
        id="notice", hidden=True,
    )  # fmt: skip
    return html.Div(
        [header, html.Main(id="page"), notice, dcc.Store(id="request"), dcc.Store(id="reply")],
        id="app", **attributes(data_prefix=prefix),
    )  # fmt: skip


def _add_routes(server: flask.Flask, prefix: str, plotly_url: str) -> None:
    for path in {"/healthz", f"{prefix}healthz"}:
        server.add_url_rule(path, path, lambda: {"status": "ok", "version": __version__})
    server.add_url_rule(plotly_url, "plotly", lambda: flask.send_file(PLOTLY_JS, max_age=365 * 24 * 3600))

    @server.before_request
    def refuse_unknown_paths() -> None:
        # Dash answers every path with the page.
        rule = flask.request.url_rule
        if (
            rule
            and rule.rule == f"{prefix}<path:path>"
            and flask.request.path[len(prefix) - 1 :].rstrip("/") not in PAGES
        ):
            flask.abort(404)


def create_app() -> dash.Dash:
    """The app, with its kernels compiled and ready to be shared by forked workers."""
    prefix, cache = settings.url_prefix(), Cache(settings.cache_dir(), settings.cache_bytes())
    announce_compiling()
    warm()
    plotly_url = f"{prefix}plotly-{plotly.__version__}.js"
    app = dash.Dash(
        __name__,
        title="lvqdash",
        update_title="",
        url_base_pathname=prefix,
        assets_folder=str(ASSETS),
        index_string=_INDEX.replace("ICON", f"{prefix}assets/icon.svg"),
        external_scripts=[plotly_url],
        suppress_callback_exceptions=True,
    )
    app.layout = _layout(prefix)
    _add_routes(app.server, prefix, plotly_url)

    @app.callback(Output("reply", "data"), Input("request", "data"), prevent_initial_call=True)
    def respond(fields: Any) -> dict[str, Any]:
        try:
            reply, slots = answer(Request.model_validate(fields), cache)
        except Exception:
            _log.exception("A request failed")
            return {"serial": fields.get("serial") if isinstance(fields, dict) else None, "failed": True}
        for name, content in slots.items():
            dash.set_props(name, {"children": content})
        return reply

    # Dash holds this back while `respond` is pending and then runs it, whether an answer came or not.
    app.clientside_callback(ClientsideFunction("lvq", "settle"), Input("request", "data"), Input("reply", "data"))
    return app
