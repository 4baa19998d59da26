"""The requests that the server refuses, and the headers that tell a browser what the page may do."""

import logging
from collections.abc import Collection

import dash
import flask
from werkzeug.exceptions import HTTPException

from lvqdash import settings
from lvqdash.tables.table import ON_A_PAGE

LARGEST_REQUEST = 6_000_000
LARGEST_WITH_TABLE = LARGEST_REQUEST + ON_A_PAGE.size
_FOR_A_SANDBOX = {
    "Access-Control-Allow-Origin": "null",
    "Access-Control-Allow-Headers": "*",
    "Access-Control-Max-Age": "7200",
}
"""The headers that let a sandboxed frame, whose origin is "null", read the replies.

Any site can make such a frame, so only a server that may be embedded sends them.
"""
_log = logging.getLogger(__name__)


def _headers(app: dash.Dash) -> dict[str, str]:
    """Return the headers that every response gets."""
    # Plotly writes style sheets of its own, and an exported figure passes through a data or blob address.
    policy = {
        "default-src": ["'self'"],
        "script-src": ["'self'", *app.csp_hashes()],
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:", "blob:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'none'"],
        "frame-ancestors": ["'self'", *settings.embedders()],
    }
    return {
        "Content-Security-Policy": "; ".join(" ".join([name, *sources]) for name, sources in policy.items()),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
        **(_FOR_A_SANDBOX if settings.embedders() else {}),
    }


def _check_callback() -> None:
    """Refuse a request to the callback unless it has the form that the dashboard's own scripts send."""
    try:
        body = flask.request.get_json()
    except RecursionError:
        flask.abort(400, "The request is nested too deeply.")
    inputs = body.get("inputs") if isinstance(body, dict) and body.get("output") == "reply.data" else None
    if not isinstance(inputs, list) or len(inputs) != 1 or not isinstance(inputs[0], dict):
        flask.abort(400, "This is not a request of the dashboard's.")


def secure(app: dash.Dash, pages: Collection[str]) -> None:
    """Make the app refuse odd and oversized requests, send the security headers, and report errors in plain text.

    `pages` are the paths of the pages. Any other path that no route serves gets a 404.
    """
    server, headers = app.server, _headers(app)
    server.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST

    @server.before_request
    def refuse() -> None:
        rule, path = flask.request.url_rule, flask.request.path
        # Dash answers every path with the page.
        if rule and rule.rule == "/<path:path>" and path.rstrip("/") not in pages:
            flask.abort(404, "There is no such page.")
        if rule and path == "/_dash-update-component" and flask.request.method != "OPTIONS":
            _check_callback()

    @server.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(headers)
        return response

    @server.errorhandler(Exception)
    def in_plain_words(error: Exception) -> flask.Response:
        if not isinstance(error, HTTPException):
            _log.error("A request failed", exc_info=error)
            return flask.Response("The server could not answer this request.", 500, mimetype="text/plain")
        most = flask.request.max_content_length
        words = f"A request may have at most {most:,} bytes." if error.code == 413 else error.description
        return flask.Response(words, error.code, mimetype="text/plain")
