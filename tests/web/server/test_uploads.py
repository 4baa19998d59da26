"""How much of users' tables a process takes on."""

import contextlib
import threading
import time

import numpy as np
import pytest

from lvqdash.tables.arrays import table_of
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from lvqdash.web.framework.responder import Responder
from lvqdash.web.server.cache import Cache
from lvqdash.web.server.uploads import Crowded, Uploads
from lvqdash.web.site import SITE
from tests.tables.samples import LABELS, NUMBERS


def table():
    return table_of(NUMBERS, LABELS)


SIZE = table().nbytes


def test_a_process_holds_only_so_much_and_only_so_long():
    uploads = Uploads(seconds=0.2, room=2.5 * SIZE)
    for secret in "abc":
        uploads.add(secret, table)
        uploads.get("a")
    assert [uploads.get(secret) is not None for secret in "abc"] == [True, False, True]
    uploads.forget("a")
    assert uploads.get("a") is None
    deadline = time.monotonic() + 30
    while uploads._held and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not uploads._held


def test_fits_make_room_before_tables_do():
    uploads = Uploads(room=2.2 * SIZE)
    fit_to(first := uploads.add("a", table), Dataset(), 0)
    assert first.derived_nbytes > 0.2 * SIZE
    uploads.add("b", table)
    assert (uploads.get("a"), first.derived_nbytes) == (first, 0)


def test_a_newcomer_waits_for_tables_in_use_and_not_for_idle_ones():
    busy, idle = Uploads(room=2.5 * SIZE), Uploads(room=2.5 * SIZE, in_use=0)
    for secret in "ab":
        busy.add(secret, table)
        idle.add(secret, table)
    request = {"table": {"secret": "c" * 32, "size": SIZE}}
    replies = [Responder(SITE, Cache.none(), uploads).respond(request) for uploads in (busy, idle)]
    assert replies == [{"must_wait": True}, {"lacks_table": True}]


def test_a_file_without_a_place_is_not_read_and_a_small_one_passes_large_ones():
    responder = Responder(SITE, Cache.none(), Uploads())
    with contextlib.ExitStack() as stack:
        for size in 20_000_000, 20_000_000, 20_000_000, 100_000:
            stack.enter_context(responder.uploads.receiving(size))
        assert responder.respond_with_file(20_000_000, lambda: pytest.fail("it was read")) == {"must_wait": True}
    assert "failed" in responder.respond_with_file(20_000_000, lambda: b"")


def test_only_a_few_requests_wait_for_their_turn_at_a_large_table():
    uploads, large = Uploads(), table_of(np.zeros((2000, 100)), np.arange(2000) % 2)
    outcomes = []

    def work():
        try:
            with uploads.working_on(large):
                outcomes.append("served")
        except Crowded:
            outcomes.append("told to wait")

    threads = [threading.Thread(target=work) for _ in range(6)]
    with uploads.working_on(large), uploads.working_on(table()):
        for thread in threads:
            thread.start()
        deadline = time.monotonic() + 30
        while len(outcomes) < 3 and time.monotonic() < deadline:
            time.sleep(0.01)
    for thread in threads:
        thread.join()
    assert outcomes == ["told to wait"] * 3 + ["served"] * 3
