"""What a running server does with requests that no page would send."""

import gzip
import re
import urllib.error
import urllib.request

import pytest

import lvqdash.settings
from lvqdash.web.app import create_app
from tests.support import LOCAL, post


def get(server, path, **headers):
    with LOCAL.open(urllib.request.Request(server.url + path, headers=headers)) as response:
        return response.headers, response.read()


def test_static_files_are_compressed_and_kept_by_the_browser(server):
    paths = re.findall(r'(?:src|href)="([^"]+\.(?:js|css)[^"]*)"', get(server, "/")[1].decode())
    assert len(paths) > 15
    for path in paths:
        headers, packed = get(server, path, **{"Accept-Encoding": "gzip, br"})
        assert (headers["Content-Encoding"], "immutable" in headers["Cache-Control"]) == ("gzip", True), path
        assert gzip.decompress(packed) == get(server, path)[1]


def test_security_headers(server):
    headers = get(server, "/gallery")[0]
    assert headers["Content-Security-Policy"].endswith("frame-ancestors 'self'")
    assert "unsafe-eval" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_setting_says_who_may_embed_the_page(monkeypatch):
    monkeypatch.setenv("LVQDASH_EMBED_ORIGINS", "https://a.example/, https://*.b.example:8443")
    policy = create_app().server.test_client().get("/").headers["Content-Security-Policy"]
    assert policy.endswith("frame-ancestors 'self' https://a.example https://*.b.example:8443")
    monkeypatch.setenv("LVQDASH_EMBED_ORIGINS", "a; script-src *")
    with pytest.raises(lvqdash.settings.SettingError, match="must list sites"):
        create_app()


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"[" * 100_000, 400, "nested too deeply"),
        (b"{", 400, "could not understand"),
        (b'{"output": "other.data"}', 400, "not a request of the dashboard's"),
    ],
    ids=["nested", "broken", "foreign"],
)
def test_a_malformed_request_is_refused_in_plain_words(server, body, status, words):
    with pytest.raises(urllib.error.HTTPError) as raised:
        post(server.url, body)
    assert (raised.value.code, words in raised.value.read().decode()) == (status, True)


def test_too_large_a_request_is_refused_before_it_is_read(server):
    headers = {"Content-Type": "application/json", "Content-Length": str(10**9)}
    with pytest.raises(urllib.error.HTTPError) as raised:
        LOCAL.open(urllib.request.Request(f"{server.url}/_dash-update-component", b"{", headers))
    assert (raised.value.code, raised.value.read()) == (413, b"A request may have at most 6,000,000 bytes.")


def test_an_unknown_path_is_not_found(server):
    with pytest.raises(urllib.error.HTTPError, match="404"):
        get(server, "/nowhere")


def test_the_server_checks_what_the_sliders_would_not_allow(server):
    assert "whole number from 2 to 5" in server.ask(("K", 10**6))["refused"]["K"]
    assert "at most 60 items" in server.ask(*[("eta", 1)] * 1000)["failed"]
    assert "longer than 200,000" in server.ask(link="x" * 300_000)["faults"][0]
    assert "edits" in server.ask(("eta", {"times": [[1]]}))["failed"]
