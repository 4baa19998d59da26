"""What differs between hosts: Windows and macOS, a platform's variables, and a container's limits."""

import contextlib
import http.client
import os
import subprocess
import sys

import pytest

from lvqdash import settings
from lvqdash.cli import main
from tests.driver import assert_serves_the_styled_page
from tests.support import ROOT, Server, free_port
from tests.web.asking import assert_answers_rightly

SERVE = Server.SERVE[:-2]
AS_ON_WINDOWS = """
import mimetypes, sys
sys.modules["gunicorn"] = None
for ending in (".js", ".css"):
    mimetypes.add_type("text/plain", ending)
from lvqdash.cli import main
main([])
"""
AS_ON_MACOS = """
import os, resource, sys
import lvqdash.web.app
from lvqdash.cli import main
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 4096))
sys.platform, os.fork = "darwin", None
main(["--workers", "2"])
"""


@pytest.mark.parametrize("program", [AS_ON_WINDOWS, AS_ON_MACOS], ids=["windows", "macos"])
@pytest.mark.slow
def test_without_gunicorn_a_class_loads_the_page_at_once(visit, tmp_path, program):
    with Server(tmp_path, [sys.executable, "-c", program]) as server, contextlib.ExitStack() as held:
        # More connections than the server holds, and none is given up. The last are let in as idle ones are closed.
        for _ in range(6 * (90 if program is AS_ON_WINDOWS else 50)):
            connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
            held.callback(connection.close)
            connection.request("GET", "/healthz")
            assert b"ok" in connection.getresponse().read()
        held.close()
        assert_serves_the_styled_page(visit, server)
    assert "gunicorn" not in server.log.read_text()
    assert ("can run one worker" in server.log.read_text()) == (program is AS_ON_MACOS)


@pytest.mark.parametrize(
    ("own", "platforms", "port"),
    [("", "", 8050), ("", "9000", 9000), (" 9001", "9000", 9001), ("tcp://10.0.0.11:80", "", 8050)],
)
def test_the_port(monkeypatch, own, platforms, port):
    monkeypatch.setenv("LVQDASH_PORT", own)
    monkeypatch.setenv("PORT", platforms)
    assert settings.port() == port


@pytest.mark.parametrize(
    ("name", "value"),
    [("PORT", "http"), ("LVQDASH_PORT", "70000"), ("LVQDASH_WORKERS", "0"), ("LVQDASH_URL_PREFIX", "https://a.b/c")],
)
def test_a_setting_that_cannot_be_used_is_named(monkeypatch, capsys, name, value):
    monkeypatch.setenv("PORT", str(free_port()))
    monkeypatch.setenv(name, value)
    assert main(["serve"]) == 2
    assert f"lvqdash: {name} must be" in capsys.readouterr().err


def contained(script):
    """The server's command, after a script in a mount namespace of its own."""
    unshare = ["unshare", "--mount", *["--map-root-user"] * (os.geteuid() != 0)]
    if sys.platform != "linux" or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("this system lets no process make a mount namespace")
    return [*unshare, "sh", "-ec", f'{script}\nexec "$@"', "-", *SERVE]


@pytest.mark.parametrize(("setting", "workers"), [("", 1), ("3", 3)])
@pytest.mark.slow
def test_in_a_pod_with_one_cpu(tmp_path, setting, workers):
    limit = "mount -t tmpfs tmpfs /sys/fs/cgroup; echo 100000 100000 > /sys/fs/cgroup/cpu.max"
    env = {"LVQDASH_PORT": "tcp://10.0.0.11:80", "PORT": "{port}", "LVQDASH_WORKERS": setting}
    with Server(tmp_path, contained(limit), env) as server:
        assert_answers_rightly(server)
        server.process.terminate()  # gunicorn attends to it once all workers are forked
        server.process.wait(60)
    assert server.log.read_text().count("Booting worker") == workers


@pytest.mark.parametrize(("memory", "uses_gunicorn"), [("rw", True), ("ro", False)])
@pytest.mark.slow
def test_a_read_only_root_without_a_temporary_folder(tmp_path, memory, uses_gunicorn):
    script = f"""for path in "$HOME" "$KERNELS" "$PROJECT" "$PWD" "${{TMPDIR:-/tmp}}" /tmp /var/tmp /; do
            mount -o remount,bind,ro "$(findmnt -no TARGET -T "$path")"
        done
        mount -t tmpfs -o {memory} tmpfs /dev/shm
        test ! -w "$KERNELS"
    """
    with Server(tmp_path, contained(script), {"KERNELS": str(settings.kernel_dir()), "PROJECT": str(ROOT)}) as server:
        assert_answers_rightly(server)
        assert server.ask(("source", "wine"), path="/playground")["figures"]["curve"]["data"]
    assert "compiling" not in server.log.read_text()
    assert ("gunicorn" in server.log.read_text()) == uses_gunicorn
