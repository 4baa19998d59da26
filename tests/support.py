"""Scenarios and real servers for the tests."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import psutil
import pytest

from lvqdash.scenario.files import read_file, read_url

ROOT = Path(__file__).parent.parent
LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))
RULE_EXAMPLES = [
    {"name": "lvq1"},
    {"name": "lvq_plus"},
    {"name": "lvq21"},
    {"name": "lvq21", "delta": 2},
    {"name": "lfm"},
    {"name": "lfm", "delta": 3},
    {"name": "glvq", "v_g": 3},
    {"name": "glvq", "v_g": 3, "normalised": True},
    {"name": "rslvq", "v_soft": 1.5},
    {"name": "steps", "edges": [-3, -0.5, 0, 2], "right": [0.2, 1, 1, 0.7, 0], "wrong": [0.1, -0.5, -0.5, -1, 0]},
    {"name": "vq"},
    {"name": "ng", "lambda": 0.7},
]
THREE_CLUSTERS = {
    "clusters": [
        {"p": 0.45, "v": 0.7, "ell": 1.6, "label": 1},
        {"p": 0.35, "v": 1.6, "ell": 1.1, "label": 2},
        {"p": 0.2, "v": 1.0, "ell": 2.0, "label": 1},
    ],
    "overlaps": [[1, 0.3, -0.2], [0.3, 1, 0.1], [-0.2, 0.1, 1]],
}

IRRELEVANT = [{"share": 0.1, "signal": 1}, {"share": 0.9, "signal": 0, "variance": 4}]
STRETCHED = [{"share": 0.8, "signal": 0.5, "variance": 0.25}, {"share": 0.2, "signal": 0.5, "variance": 4}]
UNLIKE = [{"share": 0.6, "signal": 0.3, "variance": [0.5, 2]}, {"share": 0.4, "signal": 0.7, "variance": [3, 1]}]
"""Groups of features for two clusters. In the last, the clusters differ in shape."""


def slow_but_for(quick, cases):
    """Return the cases as a test's parameters, of which `make test` runs only the quick ones."""
    assert set(quick) <= set(cases)
    return [pytest.param(case, marks=[] if case in quick else pytest.mark.slow) for case in cases]


def rule_id(rule):
    return "-".join(str(value) for value in rule.values() if not isinstance(value, list))


def reference(name):
    return json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_text())


def two_clusters(p=0.7, v=(1, 1), ell=1):
    return [{"p": p, "v": v[0], "ell": ell}, {"p": 1 - p, "v": v[1], "ell": ell}]


def scenario(**changes):
    """A small scenario; a change to None leaves the key out."""
    fields = {"clusters": two_clusters(), "rule": {"name": "lvq21", "delta": 1}, "eta": 0.1, "times": [1, 10, 40]}
    return {key: value for key, value in (fields | changes).items() if value is not None}


def scenario_of_file(content):
    return read_file(content).scenario


def scenario_of_link(url):
    return read_url(url).scenario


def wait_for(attempt):
    """What it returns, once the program that it calls on has begun to listen."""
    for _ in range(600):
        with contextlib.suppress(OSError):
            return attempt()
        time.sleep(0.1)
    return attempt()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def fetch(url, **options):
    with LOCAL.open(urllib.request.Request(url, **options), timeout=60) as response:
        return response.read()


def callback(**request):
    """The body of a request as the browser sends it."""
    return json.dumps({
        "output": "reply.data", "outputs": {"id": "reply", "property": "data"}, "changedPropIds": ["request.data"],
        "inputs": [{"id": "request", "property": "data", "value": request}],
    }).encode()  # fmt: skip


def with_file(content, secret, **request):
    """The body of a request that carries a table's file."""
    table = {"secret": secret, "name": "table.csv", "size": len(content)}
    return json.dumps(request | {"table": table}).encode() + b"\n" + content


def post(url, body):
    return json.loads(fetch(f"{url}/_dash-update-component", data=body, headers={"Content-Type": "application/json"}))


def bound_by_permissions():
    """What goes before a command so that file permissions bind it, as they do not bind root."""
    dropped = "-dac_override,-dac_read_search,-fowner"
    return ["setpriv", f"--bounding-set={dropped}", f"--inh-caps={dropped}"] if os.geteuid() == 0 else []


class Server:
    """A process that serves the dashboard. `{port}` in its command or environment stands for its port."""

    SERVE = (sys.executable, "-m", "lvqdash", "serve", "--workers", "2")

    def __init__(self, folder, command=SERVE, env=None, **options):
        self.port, self.log = free_port(), folder / "server.log"
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [word.replace("{port}", str(self.port)) for word in command]
        own = {"LVQDASH_CACHE_DIR": str(folder / "cache"), "LVQDASH_PORT": "{port}"} | (env or {})
        self.env = os.environ | {key: value.replace("{port}", str(self.port)) for key, value in own.items()}
        self.options = {"cwd": folder} | options

    def launch(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, stdout=log, stderr=log, start_new_session=True, **self.options
            )
        return self

    def health(self):
        return json.loads(fetch(f"{self.url}/healthz"))

    def ready(self, compiled=True):
        """Wait until it answers, and usually until it has all its kernels too."""
        deadline = time.monotonic() + 400
        while time.monotonic() < deadline and self.process.poll() is None:
            with contextlib.suppress(OSError):
                health = self.health()
                if health["status"] == "ok" and not (compiled and health["compiling"]):
                    return self
            time.sleep(0.1)
        self.stop()
        raise AssertionError(f"The server did not start:\n{self.log.read_text()}")

    def ask(self, *edits, **request):
        return post(self.url, callback(edits=edits, **request))["response"]["reply"]["data"]

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def stop(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self.launch().ready()

    def __exit__(self, *_):
        self.stop()


ONE_WORKER = (*Server.SERVE[:-1], "1")
_STORED = {"clusters": two_clusters(0.8), "alphas": [3, 5]}
TASK_EXAMPLES = {
    "dynamics": scenario(),
    "simulation": scenario(task="simulation", N=50, runs=3, seed=2),
    "asymptotics": scenario(task="asymptotics", times=None),
    "schedule": scenario(task="schedule", times=None, alpha_max=1, bounds=[1, 2]),
    "rule_search": scenario(
        task="rule_search",
        rule={"name": "steps", "edges": [0], "right": [1, 0], "wrong": [0, -1]},
        times=None,
        alpha_max=1,
    ),
    "comparison": scenario(task="comparison", rule=None, eta=1),
    "sample": scenario(task="sample", N=30),
    "walkthrough": scenario(task="walkthrough", times=None, alpha_max=10, seed=3),
    "equilibrium": _STORED | {"task": "equilibrium", "barriers": True},
    "landscape": _STORED | {"task": "landscape", "alphas": [5], "points": 11},
    "profile": _STORED | {"task": "profile", "alphas": [5]},
    "branches": _STORED | {"task": "branches"},
    "transitions": _STORED | {"task": "transitions"},
    "langevin": _STORED | {"task": "langevin", "N": 20, "training_beta": 0.2},
    "training_set": _STORED | {"task": "training_set", "rule": "vq", "beta": 0.5, "alphas": [1, 4, 30]},
    "batch": _STORED
    | {"task": "batch", "rule": {"name": "rslvq", "v_soft": 1}, "weight_decay": 0.1, "N": 20, "runs": 2},
    "data": scenario(task="data", clusters=None, dataset={"name": "wine"}, runs=3, seed=2),
    "ranking": scenario(task="ranking", clusters=None, dataset={"name": "wine"}, times=[2], runs=2),
    "sweep": scenario(sweep=[{"key": "eta", "values": [0.1, 0.3, 2]}]),
    "phases": _STORED | {"task": "transitions", "sweep": [{"key": "lambda", "values": [0, 0.1]}]},
}
