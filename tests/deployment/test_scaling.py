"""Replicas behind nginx, and a Dask cluster."""

import contextlib
import json
import re
import socket
import subprocess
import sys

import pytest
from distributed import Client, LocalCluster

import lvqdash
from lvqdash.cli import main
from lvqdash.web.app import create_app
from tests.deployment.sweeping import HeldSweep, assert_the_map_is_whole_and_right
from tests.programs import nginx
from tests.support import ONE_WORKER, ROOT, Server, free_port, scenario, wait_for
from tests.tables.samples import HEADER, ROWS, text


@contextlib.contextmanager
def proxy(folder, replicas, *changes):
    """nginx with the configuration that the manual gives, beside Debian's default site, on ports of our own."""
    port, site = free_port(), (ROOT / "deploy/nginx.conf").read_text()
    ports = [(f":{given};", f":{replica.port};") for given, replica in zip((8050, 8051), replicas, strict=True)]
    for old, new in [*ports, ("listen 80;", f"listen 127.0.0.1:{port};"), ("listen [::]:80;", ""), *changes]:
        assert old in site
        site = site.replace(old, new)
    default = f"server {{ listen 127.0.0.1:{port} default_server; server_name _; return 404; }}"
    paths = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    logs = "log_format chosen $upstream_addr; access_log access.log chosen;"
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {paths} {logs} {site} {default} }}"
    )
    with subprocess.Popen([nginx(), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            wait_for(lambda: socket.create_connection(("127.0.0.1", port)).close())
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.mark.slow
def test_two_replicas_under_a_prefix_share_nothing_and_one_stops_in_the_middle_of_a_study(visit, tmp_path):
    with contextlib.ExitStack() as running:
        replicas = []
        for name in "ab":
            (tmp_path / name).mkdir()
            replica = Server(tmp_path / name, ONE_WORKER, {"LVQDASH_URL_PREFIX": "/lvq"})
            replicas.append(running.enter_context(replica))
        visitor = visit("/gallery", origin=running.enter_context(proxy(tmp_path, replicas)) + "/lvq")
        assert visitor.click("Equilibrium", "link").link.startswith(f"{visitor.origin}/equilibrium#v=1")
        sweep = HeldSweep(visitor)
        assert 0 < sweep.share_after(4) < 1
        replicas[0].stop()
        assert_the_map_is_whole_and_right(sweep.finish())
    assert {f"127.0.0.1:{replica.port}" for replica in replicas} <= set((tmp_path / "access.log").read_text().split())


@pytest.mark.slow
def test_behind_a_proxy_that_strips_its_prefix_as_jupyterhub_does(visit, tmp_path):
    prefix = "/user/zo%C3%AB@example.org/proxy/8050"
    stripping = ("location /lvq/", "location /user/zoë@example.org/proxy/8050/"), ("://lvqdash;", "://lvqdash/;")
    server = Server(tmp_path, ONE_WORKER, {"LVQDASH_URL_PREFIX": prefix.replace("%C3%AB", "ë")})
    with server, proxy(tmp_path, [server] * 2, *stripping) as origin:
        visitor = visit(f"{prefix.replace('@', '%40')}/equilibrium", origin=origin)
        assert visitor.link.startswith(f"{origin}{prefix}/equilibrium#v=1")
        visitor.drop("trees.csv", text([HEADER, *ROWS * 400]).encode())
        visitor.until("() => document.getElementById('table')?.open").settle()
        assert visitor.link.startswith(f"{origin}{prefix}/playground#v=1")
        for path in (prefix, "/", "/lessons"):
            assert visit(path, origin=server.url).page.title().startswith("Lessons") == (path == "/lessons")


def test_under_a_prefix_every_address_of_the_page_has_it_and_is_served_with_or_without_it(monkeypatch):
    monkeypatch.setenv("LVQDASH_URL_PREFIX", "/lvq")
    client = create_app().server.test_client()
    addresses = re.findall(r'(?:src|href)="(/[^"]+)"', client.get("/lvq/gallery").text)
    assert len(addresses) > 20 and all(address.startswith("/lvq/") for address in addresses)
    for address in (*addresses, "/lvq/healthz", "/healthz", "/gallery"):
        with client.get(address) as response:
            assert response.status_code == 200, address
    assert '"data-prefix":"/lvq/"' in client.get("/lvq/_dash-layout").text.replace("\\u002f", "/")


@pytest.mark.slow
def test_a_dask_cluster_gives_the_serial_result(tmp_path):
    sweep = scenario(sweep=[{"key": "eta", "values": [0.5, 1, 2]}, {"key": "K", "values": [2, 3]}])
    runs = scenario(task="simulation", runs=6, seed=2)
    (tmp_path / "in.json").write_text(json.dumps(sweep))
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        assert lvqdash.run(runs, client.get_executor()).to_dict() == lvqdash.run(runs).to_dict()
        arguments = ["run", tmp_path / "in.json", "--scheduler", cluster.scheduler_address]
        printed = subprocess.check_output([sys.executable, "-m", "lvqdash", *arguments])
    assert json.loads(printed) == lvqdash.run(sweep).to_dict()


@pytest.mark.parametrize(("installed", "cause"), [(True, "cannot reach a Dask scheduler"), (False, "needs Dask")])
def test_a_scheduler_that_cannot_be_used_is_explained(tmp_path, capsys, monkeypatch, installed, cause):
    if not installed:
        monkeypatch.setitem(sys.modules, "distributed", None)
    (tmp_path / "in.json").write_text(json.dumps(scenario()))
    assert main(["run", str(tmp_path / "in.json"), "--scheduler", "nonsense://"]) == 2
    assert cause in capsys.readouterr().err
