"""The Dash application."""

import logging
import sys

import dash
import flask
import plotly
from dash import ClientsideFunction, Input, Output
from plotly.io.json import to_json_plotly
from werkzeug.exceptions import ClientDisconnected

from lvqdash import settings
from lvqdash.threads import share_one_heap, use_one_thread
from lvqdash.version import __version__
from lvqdash.web.framework.responder import Responder
from lvqdash.web.server.cache import Cache
from lvqdash.web.server.prefix import under_prefix
from lvqdash.web.server.scripts import dashboard_elements, serve_scripts
from lvqdash.web.server.security import LARGEST_WITH_TABLE, secure
from lvqdash.web.server.serve import LOG_FORMAT
from lvqdash.web.server.static import ASSETS, ICON, PLOTLY_JS, keep_compressed
from lvqdash.web.server.uploads import Uploads
from lvqdash.web.shell import shell
from lvqdash.web.site import PAGES, SITE
from lvqdash.web.warm_up import warm_up

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="ICON">{%css%}SCRIPTS</head>
<body><noscript>lvqdash needs JavaScript.</noscript>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""
_STALLED_SECONDS = 60


def _body_with_file() -> bytes:
    """Return the body, or nothing if it stalls: under gunicorn it would keep its place and a thread for good."""
    if connection := flask.request.environ.get("gunicorn.socket"):
        connection.settimeout(_STALLED_SECONDS)
    try:
        return flask.request.get_data(cache=False)
    except ClientDisconnected:
        return b""


def _upload(responder: Responder) -> flask.Response:
    """Answer a request that comes with the file of a user's table."""
    flask.request.max_content_length = LARGEST_WITH_TABLE
    if (size := flask.request.content_length) is None or size > LARGEST_WITH_TABLE:
        flask.abort(411 if size is None else 413)
    reply = responder.respond_with_file(size, _body_with_file)
    return flask.Response(to_json_plotly(reply), mimetype="application/json")


def create_app(wait_for_kernels: bool = True) -> dash.Dash:
    """Return the app, with its kernels loaded and ready to be shared by forked workers.

    Unless `wait_for_kernels` is true, it returns while missing kernels are still being compiled. The workers then load
    those as they arrive.
    """
    logging.basicConfig(stream=sys.stdout, format=LOG_FORMAT)
    use_one_thread()
    share_one_heap()
    prefix = settings.url_prefix()
    cache = Cache(settings.cache_dir(), settings.cache_bytes())
    compilers = warm_up(wait_for_kernels)
    responder = Responder(SITE, cache, Uploads())
    plotly_file = f"plotly-{plotly.__version__}.js"
    app = dash.Dash(
        __name__,
        title="lvqdash",
        update_title="",
        routes_pathname_prefix="/",
        requests_pathname_prefix=prefix,
        assets_folder=str(ASSETS),
        assets_path_ignore=["offline", "scripts"],
        index_string=_INDEX.replace("ICON", ICON).replace("SCRIPTS", dashboard_elements(prefix)),
        external_scripts=[prefix + plotly_file],
        suppress_callback_exceptions=True,
        add_log_handler=False,
    )
    # Modules run after the document has been read, and Dash needs the components that they define.
    app.renderer = 'addEventListener("DOMContentLoaded", () => new DashRenderer());'
    app.layout = shell(PAGES)
    app.server.wsgi_app = under_prefix(app.server.wsgi_app, prefix)
    health = {"status": "ok", "version": __version__}
    app.server.add_url_rule("/healthz", "healthz", lambda: health | {"compiling": compilers.are_running()})
    app.server.add_url_rule(f"/{plotly_file}", "plotly", lambda: flask.send_file(PLOTLY_JS))
    app.server.add_url_rule("/_table", "table", lambda: _upload(responder), methods=["POST"])
    serve_scripts(app.server)
    app.callback(Output("reply", "data"), Input("request", "data"), prevent_initial_call=True)(responder.respond)
    app.clientside_callback(ClientsideFunction("lvq", "start"), Input("app", "id"))
    secure(app, PAGES)
    keep_compressed(app.server, prefix)
    return app
