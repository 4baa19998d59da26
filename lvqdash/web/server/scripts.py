"""The page's scripts, which are ES modules in `assets/scripts/`. Browsers load them without a build step."""

import base64
import hashlib
import json
import posixpath
import re
from collections.abc import Mapping
from functools import cache

import flask

from lvqdash.web.server.static import ASSETS

SCRIPTS = ASSETS / "scripts"
_IMPORT = re.compile(r'^(import [^;"]*")(\.[^"]+)(";)$', re.MULTILINE)
"""It matches an import as Biome formats it. The second group is the imported module's relative path."""


def _resolved(importer: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))


@cache
def modules_of(entry: str) -> Mapping[str, str]:
    """Return the source of a module and of all that it imports, directly or not, by their paths within `SCRIPTS`."""
    sources: dict[str, str] = {}
    waiting = [entry]
    while waiting:
        path = waiting.pop()
        if path not in sources:
            sources[path] = (SCRIPTS / path).read_text("utf-8")
            waiting += [_resolved(path, match[2]) for match in _IMPORT.finditer(sources[path])]
    return sources


def _served() -> dict[str, str]:
    return {**modules_of("live.js"), **modules_of("sandbox.js")}


@cache
def _folder() -> str:
    """Return the folder under which the scripts are served. Its name changes with them, so browsers may keep them."""
    return "scripts-" + hashlib.sha256(json.dumps(_served(), sort_keys=True).encode()).hexdigest()[:12]


def serve_scripts(server: flask.Flask) -> None:
    """Add the route of the dashboard's scripts."""
    sources = _served()

    def script(path: str) -> str:
        return sources.get(path) or flask.abort(404, "There is no such script.")

    server.add_url_rule(f"/{_folder()}/<path:path>", "script", script)


def dashboard_elements(prefix: str) -> str:
    """Return the HTML that loads the dashboard's scripts. It names each module, so that all are fetched at once."""
    folder = prefix + _folder()
    preloads = "".join(f'<link rel="modulepreload" href="{folder}/{path}">' for path in modules_of("live.js"))
    return (
        f'{preloads}<script type="module" src="{folder}/live.js"></script>'
        f'<script defer src="{folder}/sandbox.js"></script>'
    )


def _data_address(path: str, source: str) -> str:
    """Return a module as a `data:` address, with its imports changed to the names of the import map."""
    named = _IMPORT.sub(lambda match: f"{match[1]}lvqdash/{_resolved(path, match[2])}{match[3]}", source)
    return "data:text/javascript;base64," + base64.b64encode(named.encode()).decode()


def saved_file_elements() -> str:
    """Return the HTML that holds and starts the scripts of a saved file.

    An import map gives each module as a `data:` address. Nothing is relative to such an address, so the modules import
    each other by the names of that map.
    """
    addresses = {f"lvqdash/{path}": _data_address(path, source) for path, source in modules_of("saved.js").items()}
    return (
        f'<script type="importmap">{json.dumps({"imports": addresses})}</script>\n'
        '<script type="module">import "lvqdash/saved.js";</script>'
    )
