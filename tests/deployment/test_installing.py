"""The ways to install and start the dashboard, each carried out for real."""

import json
import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.driver import assert_serves_the_styled_page
from tests.support import ROOT, Server, fetch

PIP = [sys.executable, "-m", "pip", "--quiet"]


def test_from_a_wheel_and_from_a_git_url(visit, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for command in ("init -q", "add -A", "-c user.name=test -c user.email=test@example.org commit -qm test"):
        subprocess.run(["git", *command.split()], cwd=source, check=True)
    subprocess.run([*PIP, "wheel", "--no-deps", "-w", tmp_path, source], check=True)
    # Both go to one place, so that the second start shows that the compiled kernels are kept.
    target, said = tmp_path / "installed", []
    for package in (next(tmp_path.glob("*.whl")), f"git+{source.as_uri()}"):
        shutil.rmtree(target, ignore_errors=True)
        subprocess.run([*PIP, "install", "--no-deps", "--target", target, package], check=True)
        env = {"PYTHONPATH": str(target), "LVQDASH_KERNEL_DIR": str(tmp_path / "kernels")}
        with Server(tmp_path, [str(target / "bin" / "lvqdash")], env) as server:
            assert_serves_the_styled_page(visit, server)
            assert fetch(f"{server.url}/assets/base.css") == (target / "lvqdash/assets/base.css").read_bytes()
        said.append("compiling" in server.log.read_text())
        server.log.unlink()
    assert said == [True, False]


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


class Image:
    """The Dockerfile's steps in an empty folder, with a new virtual environment in place of the base image."""

    def __init__(self, root):
        self.root, self.folder, self.env, self.commands = root, root, {}, {}
        for line in (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
            if line.strip() and not line.startswith("#"):
                instruction, rest = line.split(maxsplit=1)
                getattr(self, f"do_{instruction.lower()}")(rest)

    def do_from(self, _):
        base = Path(sys.base_prefix)
        python = Path(sys.executable).resolve()
        if not all(folder.stat().st_mode & stat.S_IXOTH for folder in base.parents):
            # This Python lies in a private home, which the image's user may not enter.
            copy = shutil.copytree(base, self.root / "base", ignore=shutil.ignore_patterns("site-packages", "test"))
            python, self.env["LD_LIBRARY_PATH"] = copy / python.relative_to(base), str(copy / "lib")
        subprocess.run([python, "-m", "venv", self.root / "python"], check=True)
        self.env["PATH"] = f"{self.root / 'python/bin'}:/usr/bin:/bin"

    def do_env(self, rest):
        for key, value in (word.split("=", 1) for word in shlex.split(rest)):
            self.env[key] = f"{self.root}{value}" if value.startswith("/") else value

    def do_workdir(self, path):
        self.folder = self.root / path.lstrip("/")
        self.folder.mkdir()

    def do_copy(self, rest):
        *sources, target = rest.split()
        (self.folder / target).mkdir(parents=True, exist_ok=True)
        for name in sources:
            assert f"!{name}" in (ROOT / ".dockerignore").read_text().split()
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, self.folder / target, dirs_exist_ok=True)
            else:
                shutil.copy(ROOT / name, self.folder / target)

    def do_run(self, command):
        subprocess.run(command, shell=True, cwd=self.folder, env=os.environ | self.env, check=True)

    def do_user(self, rest):
        self.user, self.group = map(int, rest.split(":"))

    def do_expose(self, port):
        assert not {"PORT", "LVQDASH_PORT"} & set(self.env), "it would overrule the platform's"
        assert port == "8050"

    def do_healthcheck(self, rest):
        self.commands["health"] = json.loads(re.sub(r"^.*?CMD ", "", rest))

    def do_cmd(self, rest):
        self.commands["serve"] = json.loads(rest)


@pytest.fixture
def public_folder():
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def test_the_dockerfile(visit, public_folder, tmp_path):
    image = Image(public_folder)
    assert image.user != 0
    (public_folder / "tmp").mkdir()
    (public_folder / "tmp").chmod(0o1777)
    # Only root can become the image's user.
    ids = [f"--reuid={image.user}", f"--regid={image.group}", "--clear-groups"]
    as_user = ["setpriv", *ids] if os.geteuid() == 0 else []
    env = image.env | {"HOME": "/", "TMPDIR": str(public_folder / "tmp"), "LVQDASH_PORT": "", "PORT": "{port}"}
    server = Server(tmp_path, as_user + image.commands["serve"], env, cwd=image.folder)

    def healthy():
        return subprocess.run(as_user + image.commands["health"], env=server.env, capture_output=True).returncode == 0

    with server:
        assert healthy()
        assert_serves_the_styled_page(visit, server)
        assert server.ask(("view.source", "wine"))["figures"]["curve"]["data"]
    assert not healthy()
    assert not re.search("compiling|bypassed|Traceback", server.log.read_text())
