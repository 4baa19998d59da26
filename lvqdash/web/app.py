"""The Dash application."""

import logging
import sys
from typing import Any

import dash
import flask
import plotly
from dash import ClientsideFunction, Input, Output
from pydantic import ValidationError

from lvqdash import settings
from lvqdash.kernels import announce_compiling
from lvqdash.schema.errors import ScenarioError
from lvqdash.threads import use_one_thread
from lvqdash.version import __version__
from lvqdash.web.framework.callback import answer
from lvqdash.web.framework.own_table import TableLacking, own_table
from lvqdash.web.framework.reply import Reply
from lvqdash.web.framework.request import Request
from lvqdash.web.server.cache import Cache
from lvqdash.web.server.prefix import under_prefix
from lvqdash.web.server.security import secure
from lvqdash.web.server.serve import LOG_FORMAT
from lvqdash.web.server.static import ASSETS, ICON, PLOTLY_JS, keep_compressed
from lvqdash.web.server.uploads import Uploads
from lvqdash.web.server.warm_up import warm_up
from lvqdash.web.shell import shell
from lvqdash.web.site import PAGES, SITE

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="ICON">{%css%}</head>
<body><noscript>lvqdash needs JavaScript.</noscript>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""
_log = logging.getLogger(__name__)


def _answer(request: Request, cache: Cache, uploads: Uploads) -> Reply | dict[str, Any]:
    try:
        table = own_table(request.table, uploads) if request.table else None
    except TableLacking:
        return {"lacks_table": True}
    except ScenarioError as error:
        return {"table_problem": str(error)}
    return answer(request, SITE, cache, table)


def _respond(fields: Any, cache: Cache, uploads: Uploads) -> Reply | dict[str, Any]:
    try:
        request = Request.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{part}: " for part in first["loc"][:1])
        return {"failed": f"The server refused the request: {where}{first['msg']}."}
    try:
        return _answer(request, cache, uploads)
    except Exception:
        _log.exception("A request failed")
        return {"failed": "The server could not compute this. Change a setting, or go back."}


def create_app() -> dash.Dash:
    """The app, with its kernels compiled and ready to be shared by forked workers."""
    logging.basicConfig(stream=sys.stdout, format=LOG_FORMAT)
    use_one_thread()
    prefix, cache = settings.url_prefix(), Cache(settings.cache_dir(), settings.cache_bytes())
    uploads = Uploads()
    plotly_file = f"plotly-{plotly.__version__}.js"
    app = dash.Dash(
        __name__,
        title="lvqdash",
        update_title="",
        routes_pathname_prefix="/",
        requests_pathname_prefix=prefix,
        assets_folder=str(ASSETS),
        assets_path_ignore=["offline"],
        index_string=_INDEX.replace("ICON", ICON),
        external_scripts=[prefix + plotly_file],
        suppress_callback_exceptions=True,
        add_log_handler=False,
    )
    app.layout = shell(PAGES)
    app.server.wsgi_app = under_prefix(app.server.wsgi_app, prefix)
    app.server.add_url_rule("/healthz", "healthz", lambda: {"status": "ok", "version": __version__})
    app.server.add_url_rule(f"/{plotly_file}", "plotly", lambda: flask.send_file(PLOTLY_JS))

    @app.callback(Output("reply", "data"), Input("request", "data"), prevent_initial_call=True)
    def respond(fields: Any) -> Reply | dict[str, Any]:
        return _respond(fields, cache, uploads)

    app.clientside_callback(ClientsideFunction("lvq", "start"), Input("app", "id"))
    secure(app, PAGES)
    keep_compressed(app.server, prefix)
    announce_compiling()
    warm_up(lambda fields: answer(Request(**fields), SITE, Cache.none()))
    return app
