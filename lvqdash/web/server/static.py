"""Scripts and style sheets: compressed once, and kept by the browser for as long as their address stays the same."""

import gzip
import re
from typing import NamedTuple

import flask
from dash.fingerprint import check_fingerprint

_YEAR = 365 * 24 * 3600


class _File(NamedTuple):
    plain: bytes
    packed: bytes
    content_type: str | None


def keep_compressed(server: flask.Flask, prefix: str) -> None:
    """Call it last: it fetches the files of the first page, so that forked workers share them."""
    static = re.compile(re.escape(prefix) + r"(assets/|_dash-component-suites/|plotly-)")
    files: dict[str, _File] = {}

    def name() -> str:
        return check_fingerprint(flask.request.path)[0]

    def response_with(file: _File) -> flask.Response:
        request, packed = flask.request, flask.request.accept_encodings["gzip"] > 0
        response = flask.Response(file.packed if packed else file.plain, content_type=file.content_type)
        versioned = request.path != name() or "m" in request.args or "/plotly-" in request.path
        response.headers["Cache-Control"] = f"public, max-age={_YEAR}, immutable" if versioned else "max-age=3600"
        response.headers["Vary"] = "Accept-Encoding"
        response.headers.extend({"Content-Encoding": "gzip"} if packed else {})
        return response

    @server.before_request
    def from_memory() -> flask.Response | None:
        flask.g.kept = flask.request.method == "GET" and name() in files
        return response_with(files[name()]) if flask.g.kept else None

    @server.after_request
    def into_memory(response: flask.Response) -> flask.Response:
        request = flask.request
        whole = request.method == "GET" and response.status_code == 200
        # Other spellings of a path are served, but not kept: there is no end to them.
        if flask.g.get("kept") or not whole or not static.match(request.path) or re.search(r"/[./]", request.path):
            return response
        response.direct_passthrough = False
        plain = response.get_data()
        response.close()
        files[name()] = _File(plain, gzip.compress(plain, 6, mtime=0), response.content_type)
        return response_with(files[name()])

    client = server.test_client()
    for url in re.findall(r'(?:src|href)="(/[^"]+)"', client.get(prefix).text):
        client.get(url)
