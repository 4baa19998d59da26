"""Scripts and style sheets: compressed once, and kept by the browser for as long as their address stays the same."""

import re
from os.path import normpath
from pathlib import Path
from urllib.parse import quote

import flask
import plotly
from dash.fingerprint import check_fingerprint
from flask_compress import Compress, DictCache

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the assets inside the package; a checkout has them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
PLOTLY_JS = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
# Inline, since a browser asks for an icon again whenever the address changes.
ICON = "data:image/svg+xml," + quote((ASSETS / "icon.svg").read_bytes())
_YEAR = 365 * 24 * 3600
_TYPES = {".js": "text/javascript", ".css": "text/css"}
"""The media type for each ending.

Python would ask the system, and a Windows registry may call a script plain text, which no browser runs.
"""
_VERSIONED = ("plotly", "script")
"""The routes whose addresses change with their content."""


def _file_name(request: flask.Request) -> str:
    """Return one name for all spellings of a file's path, so that they cannot fill the store of compressed files."""
    return normpath(check_fingerprint(request.path)[0]).lower()


def keep_compressed(server: flask.Flask, prefix: str) -> None:
    """Make the server compress each script and style sheet once, and tell browsers how long to keep it.

    Call this after all routes are added. It fetches the files of the first page, so that forked workers share them.
    """
    server.config.update(
        COMPRESS_MIMETYPES=list(_TYPES.values()),
        COMPRESS_ALGORITHM="gzip",
        COMPRESS_MIN_SIZE=0,
        COMPRESS_STREAMS=False,
        COMPRESS_CACHE_BACKEND=DictCache,
        COMPRESS_CACHE_KEY=_file_name,
    )
    Compress(server)

    @server.after_request
    def keep(response: flask.Response) -> flask.Response:
        request = flask.request
        if response.status_code == 200 and (kind := _TYPES.get(Path(_file_name(request)).suffix)):
            response.mimetype = kind
            # Flask-Compress, which runs next, keeps only what is not streamed.
            response.direct_passthrough = False
            response.make_sequence()
            versioned = check_fingerprint(request.path)[1] or "m" in request.args or request.endpoint in _VERSIONED
            response.headers["Cache-Control"] = f"public, max-age={_YEAR}, immutable" if versioned else "max-age=3600"
        return response

    client = server.test_client()
    for url in re.findall(r'(?:src|href)="(/[^"]+)"', client.get(prefix).text):
        client.get(url, headers={"Accept-Encoding": "gzip"}).close()
