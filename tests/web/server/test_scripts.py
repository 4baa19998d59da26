"""The modules, as the server finds and serves them."""

import re
import urllib.error
import urllib.request

import pytest

from lvqdash.web.server.scripts import SCRIPTS, modules_of
from tests.support import fetch


def test_every_module_belongs_to_the_dashboard_or_a_saved_file():
    found = {*modules_of("live.js"), *modules_of("saved.js"), "sandbox.js", "core/types.js"}
    assert found == {path.relative_to(SCRIPTS).as_posix() for path in SCRIPTS.rglob("*.js")}


def test_only_the_adapter_knows_plotlys_private_fields():
    sources = {**modules_of("live.js"), **modules_of("saved.js")}
    assert [path for path, source in sources.items() if re.search(r"\w\._[a-z]", source)] == ["plots/plotly.js"]


def test_a_browser_may_keep_a_module_and_gets_no_other_file_from_its_folder(server):
    entry = re.search(r'<script type="module" src="([^"]+)"', fetch(server.url).decode())[1]
    with urllib.request.urlopen(server.url + entry) as response:
        assert response.read().decode() == modules_of("live.js")["live.js"]
        assert response.headers.get_content_type() == "text/javascript"
        assert "immutable" in response.headers["Cache-Control"]
    for other in ("globals.d.ts", "../base.css", "missing.js"):
        with pytest.raises(urllib.error.HTTPError, match="404"):
            fetch(server.url + entry.replace("live.js", other))
