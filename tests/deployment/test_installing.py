"""The ways to install and start the dashboard, each carried out for real."""

import os
import re
import shutil
import subprocess
import sys
import time
import tomllib

import pytest
from packaging.requirements import Requirement

from lvqdash.content.loader import built_in
from lvqdash.web.site import SCENARIO_PAGES
from tests.deployment.image import DOCKERFILE, HEALTH
from tests.driver import assert_serves_the_styled_page
from tests.support import ROOT, Server, fetch, free_port

PIP = [sys.executable, "-m", "pip", "--quiet"]


def ask_for_every_preset_until_all_is_compiled(server):
    """Each request must be answered or be told to wait, whichever kernels have arrived."""
    while True:
        is_last_round = not server.health()["compiling"]
        for page, presets in built_in().presets.items():
            for preset in presets:
                reply = server.ask(("preset", preset), path=SCENARIO_PAGES[page].path, advance=True)
                assert "figures" in reply or (reply == {"compiling": True} and not is_last_round), preset
                time.sleep(0.3 * (not is_last_round))
        if is_last_round:
            return


@pytest.mark.slow
def test_from_a_wheel_and_from_a_git_url(visit, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "node_modules"))
    for command in ("init -q", "add -A", "-c user.name=test -c user.email=test@example.org commit -qm test"):
        subprocess.run(["git", *command.split()], cwd=source, check=True)
    subprocess.run([*PIP, "wheel", "--no-deps", "-w", tmp_path, source], check=True)
    # Both go to one place, so that the second start shows that the compiled kernels are kept.
    target, said = tmp_path / "installed", []
    for package in (next(tmp_path.glob("*.whl")), f"git+{source.as_uri()}"):
        shutil.rmtree(target, ignore_errors=True)
        subprocess.run([*PIP, "install", "--no-deps", "--target", target, package], check=True)
        env = {"PYTHONPATH": str(target), "LVQDASH_KERNEL_DIR": str(tmp_path / "kernels")}
        server = Server(tmp_path, [str(target / "bin" / "lvqdash")], env)
        try:
            assert_serves_the_styled_page(visit, server.launch().ready(compiled=False))
            still_compiling = server.health()["compiling"]
            assert fetch(f"{server.url}/assets/base.css") == (target / "lvqdash/assets/base.css").read_bytes()
            ask_for_every_preset_until_all_is_compiled(server)
        finally:
            server.stop()
        assert not re.search("Traceback|ERROR", server.log.read_text())
        said.append(("compiling" in server.log.read_text(), still_compiling))
        server.log.unlink()
    assert said == [(True, True), (False, False)]


@pytest.mark.slow
def test_gunicorn_from_a_checkout(visit, tmp_path):
    command = [sys.executable, "-m", "gunicorn", "app:server", "--bind", "127.0.0.1:{port}", "--threads", "2"]
    with Server(tmp_path, command, cwd=ROOT) as server:
        assert_serves_the_styled_page(visit, server)


def test_the_pinned_requirements_meet_the_projects():
    pins = [
        Requirement(line) for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")
    ]
    assert all(str(pin.specifier).startswith("==") for pin in pins)
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == wanted.name]
        assert versions
        assert all(version in wanted.specifier for version in versions)


@pytest.mark.slow
def test_the_dockerfile_as_far_as_it_can_be_checked_without_building(server):
    """`make image-test` builds it."""
    copied = [name for line in re.findall(r"^COPY (.*)", DOCKERFILE, re.M) for name in line.split()[:-1]]
    assert copied and {f"!{name}" for name in copied} <= set((ROOT / ".dockerignore").read_text().split())
    assert re.search(r"^USER [1-9]\d*:\d+\nEXPOSE 8050$", DOCKERFILE, re.M)
    assert "PORT=" not in DOCKERFILE, "it would overrule the platform's"
    for port, is_healthy in (server.port, True), (free_port(), False):
        env = os.environ | {"LVQDASH_PORT": "", "PORT": str(port)}
        check = subprocess.run([sys.executable, *HEALTH[1:]], env=env, capture_output=True)
        assert (check.returncode == 0) == is_healthy
