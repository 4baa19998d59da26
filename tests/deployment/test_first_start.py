"""A server whose kernels are missing answers at once, and fills the pages in. `test_installing.py` begins with none."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from playwright.sync_api import expect

from lvqdash.kernel_cache import kernel_folder
from tests.deployment.test_hosts import AS_ON_MACOS
from tests.support import ROOT, Server, bound_by_permissions
from tests.web.asking import ask, assert_answers_rightly

WAITING = {"compiling": True}
SIMULATE_VQ = [("rule.name", "vq"), ("view.simulate", True), ("view.runs", 1), ("alpha_max", 1)]


def server_without(folder, *kernels, command=Server.SERVE, **options):
    """Return a server that has all kernels but these."""
    copy = shutil.copytree(kernel_folder(), folder / "kernels" / kernel_folder().name)
    for kernel in kernels:
        files = list(copy.rglob(f"{kernel}-*.nbc"))
        assert files, kernel
        for file in files:
            file.unlink()
    return Server(folder, command, {"LVQDASH_KERNEL_DIR": str(copy.parent)}, **options)


@contextlib.contextmanager
def with_compilers_halted(server):
    """Start the server, and yield its compilers, which are its first two children."""
    server.launch()
    try:
        while len(compilers := server.workers()) < 2:
            assert server.process.poll() is None, server.log.read_text()
            time.sleep(0.002)
        for compiler in compilers:
            compiler.suspend()
        server.ready(compiled=False)
        yield compilers
    finally:
        server.stop()


def test_a_page_says_that_it_waits_and_then_fills_in_with_the_edit(visit, tmp_path):
    server = server_without(tmp_path, "vq.VQ.modulate", "free_energy.offset")
    with with_compilers_halted(server) as compilers:
        assert server.health()["compiling"]
        assert server.ask(*SIMULATE_VQ, advance=True) == server.ask(path="/equilibrium") == WAITING
        visitor = visit(origin=server.url)
        card, workers = visitor.page.locator("#compiling"), set(server.workers()) - set(compilers)
        expect(card).to_be_hidden()

        visitor.page.get_by_role("link", name="Equilibrium").click()
        expect(card).to_contain_text("The page will fill in by itself")
        expect(card).to_be_visible(timeout=60_000)
        expect(visitor.page.get_by_role("slider")).to_have_count(0)
        assert visitor.text("nav [aria-current]") == "Equilibrium"
        assert len(visitor.click("Learning", "link").traces("curve")[0][1]) == 200
        expect(card).to_be_hidden()

        visitor.page.get_by_role("combobox", name="Rule").select_option("vq")
        visitor.settle().page.get_by_role("switch", name="Simulate").check()
        expect(card).to_be_visible(timeout=60_000)
        visitor.page.evaluate("void (window.waits = []) || probe.on('compiling', (now) => waits.push(now))")
        assert visitor.until("() => waits.length > 2").page.evaluate("waits.every(Boolean)"), "the card flickers"
        for compiler in compilers:
            compiler.resume()
        assert "simulated mean" in dict(visitor.settle().traces("curve"))
        assert "minima" in dict(visitor.click("Equilibrium", "link").traces("landscape"))
        expect(card).to_be_hidden()
        assert (visitor.notice, set(server.ready().workers()) - set(compilers)) == ("", workers)
        server.process.terminate()
        assert server.process.wait(60) == 0
    assert "compiling the kernels" in server.log.read_text()
    assert not any(word in server.log.read_text() for word in ("Traceback", "ERROR"))


def test_the_first_page_needs_none_of_the_kernels_that_take_long():
    program = """
from lvqdash.theory.observables import _measure
from lvqdash.theory.online.flow import flow
from tests.web.asking import ask
ask()
print(*(str(types[place]) for kernel, place in ((flow, 4), (_measure, 0)) for types in kernel.signatures))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT).split() == ["none", "none"]


@pytest.mark.slow
def test_a_worker_compiles_for_itself_if_the_compilers_die(tmp_path):
    server = server_without(tmp_path, "vq.VQ.modulate")
    with with_compilers_halted(server) as compilers:
        assert server.ask(*SIMULATE_VQ, advance=True) == WAITING
        for compiler in compilers:
            compiler.kill()
        figures = server.ready().ask(*SIMULATE_VQ, advance=True)["figures"]
        assert figures["curve"] == ask(*SIMULATE_VQ, advance=True)["figures"]["curve"]


@pytest.mark.slow
@pytest.mark.parametrize("how", ["Ctrl-C", "SIGTERM"])
def test_the_compilers_end_quietly_with_the_server(tmp_path, how):
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job would ignore Ctrl-C
    server = server_without(tmp_path, "*", preexec_fn=heed)
    with with_compilers_halted(server) as compilers:
        for compiler in compilers:
            compiler.resume()
        while not list((tmp_path / "kernels").rglob("*.nbc")):
            time.sleep(0.05)
        if how == "Ctrl-C":
            os.killpg(server.process.pid, signal.SIGINT)
        else:
            server.process.terminate()
        server.process.wait(60)
        for compiler in compilers:
            with contextlib.suppress(psutil.NoSuchProcess):
                while compiler.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.05)
    assert not list((tmp_path / "kernels").rglob("grid.*")), "they went on to the end"
    assert "Traceback" not in server.log.read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, "-c", AS_ON_MACOS],
        [sys.executable, "-m", "gunicorn", "app:server", "--bind", "127.0.0.1:{port}", "--chdir", str(ROOT)],
    ],
    ids=["without-fork", "plain-gunicorn"],
)
def test_other_servers_leave_the_kernels_to_the_compilers_too(tmp_path, command):
    with server_without(tmp_path, "vq.VQ.modulate", command=command) as server:
        assert len(list((tmp_path / "kernels").rglob("vq.VQ.modulate-*.nbc"))) == 1
        assert_answers_rightly(server)
    assert "Traceback" not in server.log.read_text()


@pytest.mark.slow
def test_kernels_that_cannot_be_kept_are_compiled_before_the_first_answer(tmp_path):
    server = server_without(tmp_path, "vq.VQ.modulate", command=[*bound_by_permissions(), *Server.SERVE])
    folders = [path for path in (tmp_path / "kernels").rglob("*") if path.is_dir()]
    for folder in folders:
        folder.chmod(0o555)
    try:
        assert server.launch().ready(compiled=False).ask(*SIMULATE_VQ, advance=True)["figures"]
    finally:
        server.stop()
        for folder in folders:
            folder.chmod(0o755)
    assert not list((tmp_path / "kernels").rglob("vq.VQ.modulate-*"))
