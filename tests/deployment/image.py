"""`make image-test`: builds the image, runs it as its own user, and loads every page from it."""

import argparse
import contextlib
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.driver import Visitor, launch
from tests.programs import apt_install
from tests.support import ROOT, Server

NAME = "localhost/lvqdash-image-test"
DOCKERFILE = (ROOT / "Dockerfile").read_text()
BASE = re.match(r"FROM (\S+)", DOCKERFILE)[1]
HEALTH, SERVE = map(json.loads, re.findall(r"CMD (\[.*\])", DOCKERFILE))


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def works(engine):
    return shutil.which(engine) and subprocess.run([engine, "info"], capture_output=True).returncode == 0


@contextlib.contextmanager
def with_engine(engine, folder):
    """The running image, and what goes before a command to run it in there."""
    subprocess.run([engine, "build", *["--format=docker"] * (engine == "podman"), "-t", NAME, ROOT], check=True)
    name, options = folder.name, ["--read-only", "--tmpfs=/tmp", "--cap-drop=ALL", "--env=PORT={port}"]
    try:
        command = [engine, "run", f"--name={name}", *options, "--publish=127.0.0.1:{port}:{port}", NAME]
        with Server(folder, command) as server:
            yield server, [engine, "exec", name]
    finally:
        subprocess.run([engine, "rm", "--force", name], capture_output=True)


def commit_stand_in(buildah, folder):
    """A minimal Debian with a Python environment in /usr/local, under the base image's name."""
    run("debootstrap", "--variant=minbase", "--include=python3-venv,ca-certificates", "bookworm", folder)
    run("chroot", folder, "sh", "-c", "python3 -m venv /usr/local && apt-get clean")
    container = run(*buildah, "from", "scratch")
    run(*buildah, "add", container, folder, "/")
    path = "PATH=/usr/local/bin:/usr/sbin:/usr/bin"
    run(*buildah, "config", "--env", path, "--env", "PIP_CERT=/etc/ssl/certs/ca-certificates.crt", container)
    run(*buildah, "commit", "--quiet", "--rm", "--format=docker", container, f"docker.io/library/{BASE}")


@contextlib.contextmanager
def with_buildah(folder):
    """The same without an engine, a registry or namespaces."""
    tools = ("buildah", "debootstrap")
    if os.geteuid() != 0 or not (all(map(shutil.which, tools)) or apt_install("--no-install-recommends", *tools)):
        sys.exit("This needs a running Docker or Podman, or else root's rights, buildah and debootstrap.")
    print(f"Building with buildah, on a stand-in for {BASE}.", flush=True)
    buildah = ["buildah", "--storage-driver=vfs", f"--root={folder}/storage", f"--runroot={folder}/run"]
    commit_stand_in(buildah, folder / "base")
    # A network may show pip a certificate that only this machine trusts.
    trusted = f"--volume={ssl.get_default_verify_paths().cafile}:/etc/ssl/certs/ca-certificates.crt:ro"
    options = ["--isolation=chroot", "--format=docker", "--pull-never", trusted]
    subprocess.run([*buildah, "build", *options, "-t", NAME, ROOT], check=True)
    container = run(*buildah, "from", "--pull-never", NAME)
    inside = [*buildah, "run", "--isolation=chroot", "--env=PORT={port}", container, "--"]
    with Server(folder, inside + SERVE) as server:
        yield server, server.command[: len(inside)]


def visit_every_page(visitor):
    assert len(visitor.open("/").traces("curve")[0][1]) == 200
    for page in ("Equilibrium", "Studies", "Gallery", "Lessons", "Playground"):
        visitor.page.get_by_role("navigation", name="Pages").get_by_role("link", name=page).click()
        assert visitor.settle().page.title().startswith(page)
        assert (visitor.notice, visitor.errors) == ("", [])
    assert "The model fits" in visitor.choose("Preset", "Digits against the theory").text(".remark")


def check(server, inside):
    assert run(*inside, "id", "-u") != "0"
    run(*inside, *HEALTH)
    with sync_playwright() as playwright:
        visit_every_page(Visitor(launch(playwright), server.url))
    assert not re.search("compiling|bypassed|Traceback", server.log.read_text()), server.log.read_text()
    size = run(*inside, "du", "-smc", "/usr/local", "/app").split()[-2]
    print(f"The image serves every page. Its /usr/local and /app hold {size} MiB.")


def main():
    parser = argparse.ArgumentParser("make image-test ARGS=", description=__doc__)
    parser.add_argument("engine", nargs="?", choices=["docker", "podman", "buildah"], help="default: the first there")
    engine = parser.parse_args().engine or next(filter(works, ["docker", "podman"]), "buildah")
    with tempfile.TemporaryDirectory(prefix="lvqdash-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        with with_buildah(folder) if engine == "buildah" else with_engine(engine, folder) as (server, inside):
            check(server, inside)


if __name__ == "__main__":
    main()
