"""Serving under a path, whether a proxy passes that path on or strips it."""

from collections.abc import Iterable
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


def under_prefix(application: WSGIApplication, prefix: str) -> WSGIApplication:
    """Return the application mounted at the `prefix`. It answers a path alike with the prefix and without it."""
    start = unquote(prefix, "latin-1").removesuffix("/")  # as WSGI spells a path

    def without_prefix(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(f"{start}/"):
            environ["PATH_INFO"] = path.removeprefix(start)
        environ["SCRIPT_NAME"] = start
        return application(environ, respond)

    return without_prefix if start else application
