"""A lecture hall: the request that Chromium really sends during a drag, replayed against gunicorn on loopback.

Every value is new, so the cache never helps. Like a browser, a user has one request in flight, and a wait counts from
the moment at which the slider was due to move.
"""

import asyncio
import itertools
import json
import math
import random
import re
import statistics
import tempfile
import time
from collections.abc import Coroutine, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.heavy_links import HEAVIEST
from benchmarks.timing import Figure, yardstick_seconds
from tests.driver import Visitor, launch
from tests.support import Server, callback

CALLBACK = "/_dash-update-component"
_SECONDS = 20
_HEAVY = [
    ("/studies", "view.up.key=clusters.0.v&view.across.count=60&view.up.count=60"),
    ("/studies", "view.measure=limit&view.up.key=clusters.0.v"),
    ("/", "view.simulate=true&view.N=10000&view.runs=500"),
    ("/", "view.simulate=true&view.N=100&view.runs=1000"),
    ("/", "clusters.0.p=0.6&clusters.1.p=0.4&K=5&rule.name=ng&rule.lambda=0.4&eta=0.5&alpha_max=50"),
]


def _recorded(server: Server) -> bytes:
    with sync_playwright() as playwright:
        visitor, bodies = Visitor(launch(playwright), server.url).open("/"), []
        visitor.page.on("request", lambda request: bodies.append(request.post_data_buffer))
        visitor.drag("Window δ", 0.4, 0.6, steps=4)
    return next(body for body in reversed(bodies) if body and b'[["rule.delta",' in body)


class Hall:
    def __init__(self, server: Server) -> None:
        self.server, self.drag, self.random = server, _recorded(server), random.Random(0)
        self.waits: list[float] = []
        self.errors = 0

    async def exchange(self, line: list[Any], path: str, body: bytes) -> tuple[bool, bytes]:
        """Return whether a request succeeded, and its reply. The `line` is opened anew if the server has closed it."""
        if not line or line[0].at_eof():
            line[:] = await asyncio.open_connection("127.0.0.1", self.server.port)
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        line[1].write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        headers = await line[0].readuntil(b"\r\n\r\n")
        content = await line[0].readexactly(int(re.findall(rb"Content-Length: (\d+)", headers)[0]))
        return b" 200 " in headers[:16], content

    async def _post(self, line: list[Any], body: bytes) -> bytes:
        succeeded, content = await self.exchange(line, CALLBACK, body)
        self.errors += not succeeded or b'"headline"' not in content
        return content

    async def dragging(self, every: float, count: int) -> None:
        line, due = [], time.perf_counter() + self.random.random() * every
        for _ in range(count):
            await asyncio.sleep(due - time.perf_counter())
            edit = b'[["rule.delta",%r]]' % (0.05 * 2000 ** self.random.random())
            try:
                await self._post(line, re.sub(rb'\[\["rule.delta",[^]]*]]', edit, self.drag))
            except (OSError, asyncio.IncompleteReadError):
                line, self.errors = [], self.errors + 1
            self.waits.append(time.perf_counter() - due)
            due = max(due + every, time.perf_counter())

    async def working(self, path: str, link: str, parts: float = math.inf) -> None:
        """After so many parts, or at the end of the work, this user moves a slider."""
        line: list[Any] = []
        while True:
            request = {"path": path, "link": link, "edits": [("clusters.1.v", 1 + self.random.random())], "work": {}}
            for part in itertools.count(1):
                reply = json.loads(await self._post(line, callback(**request)))["response"]["reply"]["data"]
                if not reply["pending"] or part >= parts:
                    break
                await asyncio.sleep(0.15 * reply["busy"])
                work = {name: held or request["work"][name] for name, held in reply["work"].items()}
                request = {
                    "path": path,
                    "link": reply["link"],
                    "shapes": reply["shapes"],
                    "work": work,
                    "advance": True,
                }

    def run(self, users: list[Coroutine[Any, Any, None]], heavy: Sequence[tuple[Any, ...]] = ()) -> list[float]:
        async def together() -> None:
            others = [asyncio.create_task(self.working(*work)) for work in heavy]
            await asyncio.gather(*users)
            self.errors += sum(not task.cancel() for task in others)

        self.waits = []
        asyncio.run(together())
        return self.waits

    def cost(self, count: int) -> float:
        """The workers' CPU time for one request, in yardsticks measured just before and after."""
        Y, before = yardstick_seconds(), self._cpu()
        self.run([self.dragging(0, count)])
        return (self._cpu() - before) / count / ((Y + yardstick_seconds()) / 2)

    def _cpu(self) -> float:
        return sum(sum(worker.cpu_times()[:2]) for worker in self.server.workers())


def load() -> Iterator[Figure]:
    """Users against two workers, on the same cores. Each request has a new δ, so that the cache never helps.

    Each user has one request in flight, and a wait counts from when the slider was due to move. A dragging user moves
    six times a second, and each case lasts 20 s. The five long jobs are two sweeps, two simulations and Neural Gas at K
    = 5. A request's CPU depends on the processor more than Y does.
    """
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        hall = Hall(server)
        hall.run([hall.dragging(0, 20) for _ in range(8)])
        yield Figure("CPU of a K = 2 request", statistics.median(hall.cost(150) for _ in range(9)), "Y", 1 / 6)
        for heavy in (False, True):
            for count, every, name in ((30, 1 / 6, "30 users dragging"), (200, 2, "200 users, a move every 2 s")):
                time.sleep(2)
                Y = yardstick_seconds()
                waits = hall.run([hall.dragging(every, round(_SECONDS / every)) for _ in range(count)], _HEAVY * heavy)
                beside = ", beside five long jobs" * heavy
                yield Figure(f"{name}{beside}: 95th percentile", np.percentile(waits, 95) / Y, "Y", 20 if heavy else 5)
        yield Figure("Failed requests in all of these", hall.errors, "", 0)


def crowding() -> Iterator[Figure]:
    """One user drags for K = 2, beside each three of the heaviest links in turn. The worst three are shown."""
    links = list(HEAVIEST.values())
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        hall = Hall(server)
        for doing, parts in (("wait for", math.inf), ("drag", 1)):
            worst = 0.0
            for first in range(0, len(links), 3):
                time.sleep(2)
                Y, three = yardstick_seconds(), [(*link, parts) for link in (links * 2)[first : first + 3]]
                worst = max(worst, np.percentile(hall.run([hall.dragging(1 / 6, 40)], three), 95) / Y)
            yield Figure(f"A drag, beside three users who {doing} the heaviest links: 95th percentile", worst, "Y", 20)
        yield Figure("Failed requests among them", hall.errors, "", 0)


def memory() -> Iterator[Figure]:
    """The server and requests of `load`. A worker's size is its resident memory, with what it shares."""
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), env={"LVQDASH_CACHE_MB": "50"}) as server:
        hall, sizes = Hall(server), []
        for count in (10_000, 90_000):
            hall.run([hall.dragging(0, count // 10) for _ in range(10)])
            sizes.append(max(worker.memory_info().rss for worker in server.workers()) / 1e6)
        yield Figure("A worker after 100,000 distinct requests", sizes[1], "MB", 400)
        yield Figure("The same, over that after 10,000", sizes[1] / sizes[0], "×", 1.05)
        used = sum(file.stat().st_size for file in Path(folder, "cache").iterdir())
        yield Figure("The cache's files, over its limit of 50 MB", used / 50e6, "×", 1)
        yield Figure("Failed requests among them", hall.errors, "", 0)
