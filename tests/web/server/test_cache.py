import contextlib
import pickle
import sqlite3
from pathlib import Path

import numpy as np
import pytest

from lvqdash.web.server.cache import Cache


def tamper(folder, statement, *values):
    with contextlib.closing(sqlite3.connect(folder / "cache.db")) as database, database:
        database.execute(statement, values)


@pytest.fixture
def cache(tmp_path):
    filled = Cache(tmp_path, 10**6)
    filled.remember("question", lambda: {"times": np.arange(3.0)})
    return filled


def test_an_answer_is_kept_for_other_workers_and_not_for_other_code(cache, tmp_path, monkeypatch):
    assert Cache(tmp_path, 10**6).remember("question", pytest.fail)["times"].tolist() == [0, 1, 2]
    monkeypatch.setattr("lvqdash.web.server.cache.source_digest", lambda: "another release")
    assert cache.get("question") is None


def test_a_truncated_value_is_computed_again(cache, tmp_path):
    tamper(tmp_path, "UPDATE Cache SET value = substr(value, 1, length(value) - 3)")
    assert cache.remember("question", lambda: "fresh") == cache.get("question") == "fresh"


def test_a_pickled_row_is_never_loaded(cache, tmp_path):
    class Witness:
        def __reduce__(self):
            return Path.touch, (tmp_path / "unpickled",)

    tamper(tmp_path, "UPDATE Cache SET mode = 4, value = ?", pickle.dumps(Witness()))
    assert cache.remember("question", lambda: "fresh") == "fresh"
    assert not (tmp_path / "unpickled").exists()


def test_the_cache_keeps_to_its_size(cache, tmp_path):
    for index in range(500):
        cache.remember(index, lambda: np.zeros(1500))
    assert cache.get(499) is not None
    tamper(tmp_path, "PRAGMA wal_checkpoint(TRUNCATE)")
    assert (tmp_path / "cache.db").stat().st_size < cache.size


def test_a_failed_cache_is_bypassed_and_tried_again(tmp_path, caplog):
    (tmp_path / "cache.db").write_bytes(b"not a database" * 100)
    cache = Cache(tmp_path, 10**6, retry_after=0)
    assert cache.remember("question", lambda: 1) == 1
    assert "bypassed" in caplog.text
    (tmp_path / "cache.db").unlink()
    assert cache.remember("question", lambda: 2) == cache.get("question") == 2
