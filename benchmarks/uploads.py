"""One user drags a slider while others upload large tables, and then work with them, as their browsers would."""

import asyncio
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import csv_file, workbook_file
from benchmarks.load import CALLBACK, Hall
from benchmarks.timing import Figure, yardstick_seconds
from tests.support import ONE_WORKER, Server, callback, with_file

_RETRY_SECONDS, _MOVES = 1.5, 6


class Owner:
    """A user with a table, who asks as `assets/scripts/transport/own-table.js` does."""

    def __init__(self, hall: Hall, number: int, content: bytes) -> None:
        self.hall, self.secret, self.content = hall, f"{number:032x}", content
        self.line: list[Any] = []
        self.tables_read = 0

    async def _attempt(self, request: dict[str, Any]) -> dict[str, Any]:
        named = {"secret": self.secret, "size": len(self.content)}
        _, answer = await self.hall.exchange(self.line, CALLBACK, callback(**request, table=named))
        reply = json.loads(answer)["response"]["reply"]["data"]
        if not reply.get("lacks_table"):
            return reply
        # The server hangs up on a file for which it has no room, so each goes over a connection of its own.
        line: list[Any] = []
        try:
            _, answer = await self.hall.exchange(line, "/_table", with_file(self.content, self.secret, **request))
        except (OSError, asyncio.IncompleteReadError):
            return {"must_wait": True}
        finally:
            line[1].transport.abort()
        reply = json.loads(answer)
        self.tables_read += "must_wait" not in reply
        return reply

    async def _ask(self, **request: Any) -> dict[str, Any]:
        while (reply := await self._attempt(request)).get("must_wait"):
            await asyncio.sleep(_RETRY_SECONDS * (0.5 + self.hall.random.random()))
        self.hall.errors += "figures" not in reply
        return reply

    async def work(self) -> None:
        await self._ask(path="/gallery")
        reply = await self._ask(edits=[("view.table", "abc")], plots={"preview": True})
        reply = await self._ask(link=reply["link"], edits=[("view.checked", "")])
        for _ in range(_MOVES):
            await self._ask(link=reply["link"], edits=[("eta", self.hall.random.random())], advance=True)
            await asyncio.sleep(0.5)


def _beside(what: str, count: int, content: bytes) -> Iterator[Figure]:
    """One worker takes them all, which is the worst that can happen to it."""
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), ONE_WORKER) as server:
        hall, Y = Hall(server), yardstick_seconds()
        owners = [Owner(hall, number, content) for number in range(count)]

        async def together() -> None:
            dragging = asyncio.create_task(hall.dragging(1 / 6, 10**6))
            await asyncio.gather(*(owner.work() for owner in owners))
            dragging.cancel()

        began = time.perf_counter()
        asyncio.run(together())
        (worker,) = server.workers()
        status = Path(f"/proc/{worker.pid}/status").read_text()
        peak = int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
        yield Figure(f"A drag beside {what}: 95th percentile", np.percentile(hall.waits, 95) / Y, "Y", 20)
        yield Figure("The longest wait of that drag", max(hall.waits) / Y, "Y")
        yield Figure("The worker's peak memory", peak, "MB", 700)
        yield Figure("Until all have been served", (time.perf_counter() - began) / Y, "Y")
        yield Figure("Tables that had to be read again", sum(max(owner.tables_read - 1, 0) for owner in owners), "")
        yield Figure("Failed requests", hall.errors, "", 0)


def uploads() -> Iterator[Figure]:
    """One user drags at K = 2, while the others each upload a table at once, confirm it and move a slider six times.

    One worker serves them all, which is the worst case for its memory. The first kind of file has 49,000 rows of 52
    columns, and a workbook has ten columns.
    """
    yield from _beside("ten CSV files of 19 MB", 10, csv_file(49_000, 52))
    yield from _beside("ten such files of 999 columns", 10, csv_file(2550, 999))
    yield from _beside("eight workbooks of 50,000 rows", 8, workbook_file(50_000, 9))
