"""Real faults of real processes. The user waits a moment, and then has the right plot."""

import contextlib
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lvqdash
from tests.deployment.sweeping import HeldSweep, assert_the_map_is_whole_and_right
from tests.support import ONE_WORKER, Server, bound_by_permissions, scenario_of_link
from tests.web.asking import assert_answers_rightly


@pytest.mark.slow
def test_a_worker_is_killed_during_a_drag_and_during_a_sweep_and_then_the_server_restarts(visit, tmp_path):
    with Server(tmp_path, ONE_WORKER) as server:
        visitor = visit(origin=server.url).drag("Window δ", 0.3, 0.5, steps=5, release=False)
        area, (worker,) = visitor.slider("Window δ").bounding_box(), server.workers()
        worker.suspend()  # so that a request is in flight when it dies
        visitor.page.mouse.move(area["x"] + 0.8 * area["width"], area["y"] + 5, steps=5)
        worker.kill()
        visitor.page.mouse.up()
        result = lvqdash.run(scenario_of_link(visitor.settle().link))
        assert result.scenario.rule.delta == float(visitor.box("Window δ").input_value()) > 10
        np.testing.assert_allclose(visitor.traces("curve")[0][1], result.error, atol=1e-6)

        sweep = HeldSweep(visitor)
        begun, (worker,) = sweep.share_after(2), server.workers()
        worker.suspend()
        sweep.allow(3)
        visitor.page.wait_for_timeout(200)
        worker.kill()
        assert 0 < begun < sweep.share_after(sweep.parts_allowed) < 1
        server.stop()
        sweep.allow(10**6)
        visitor.until("() => document.body.classList.contains('offline')")
        server.launch().ready()
        assert_the_map_is_whole_and_right(sweep.finish())


@pytest.mark.slow
def test_sigterm_lets_requests_finish_and_the_logs_are_on_stdout(tmp_path):
    with Server(tmp_path, ["sh", "-c", 'exec "$@" 2>stderr', "-", *ONE_WORKER]) as server, ThreadPoolExecutor() as pool:
        (worker,) = server.workers()
        idle = sum(worker.cpu_times()[:2])
        slow = pool.submit(server.ask, ("preset", "14-five"), advance=True)
        while sum(worker.cpu_times()[:2]) < idle + 0.05 and not slow.done():
            time.sleep(0.005)
        server.process.send_signal(signal.SIGTERM)
        assert slow.result()["texts"]["headline"].startswith("Neural Gas")
        assert server.process.wait(60) == 0
    assert "Shutting down" in server.log.read_text()
    assert (tmp_path / "stderr").read_text() == ""


def filled_cache(folder):
    with Server(folder, ONE_WORKER) as server:
        assert_answers_rightly(server)
    with contextlib.closing(sqlite3.connect(folder / "cache/cache.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return folder / "cache/cache.db"


@pytest.mark.slow
def test_a_cache_that_is_corrupt_truncated_or_locked(tmp_path):
    file = filled_cache(tmp_path)
    sound = file.read_bytes()
    with Server(tmp_path, ONE_WORKER) as server:

        def after(content):
            (worker,) = server.workers()
            worker.suspend()
            for part in file.parent.iterdir():
                part.unlink()
            file.write_bytes(content)
            worker.kill()
            server.ready()

        for content in (
            np.random.default_rng(0).bytes(len(sound)),
            sound[: len(sound) // 2],
            sound.replace(b"AAA", b"AAB"),
        ):
            after(content)
            assert_answers_rightly(server)
        after(sound)
        with contextlib.closing(sqlite3.connect(file, isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            assert_answers_rightly(server)
    assert "bypassed" in server.log.read_text()
    assert "Traceback" not in server.log.read_text()


@pytest.mark.slow
def test_a_cache_on_a_full_disk(tmp_path):
    with Server(tmp_path, ["sh", "-c", 'ulimit -f 200; exec "$@"', "-", *ONE_WORKER]) as server:
        for eta in np.linspace(1, 2, 20):
            server.ask(("eta", eta))
        assert_answers_rightly(server)
    assert "bypassed" in server.log.read_text()


@pytest.mark.slow
def test_a_read_only_cache(tmp_path):
    file = filled_cache(tmp_path)
    for path in (*file.parent.iterdir(), file.parent):
        path.chmod(0o555)
    with Server(tmp_path, [*bound_by_permissions(), *ONE_WORKER]) as server:
        assert_answers_rightly(server)
    assert "bypassed" in server.log.read_text()
    file.parent.chmod(0o755)
