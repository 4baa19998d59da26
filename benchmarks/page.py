"""What a user waits for: the start, the first load, a repaint, and the slowest answers of each page."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.timing import Figure, in_yardsticks, seconds, yardstick_seconds
from tests.driver import Visitor, launch
from tests.support import Server
from tests.web.asking import ask, finish

DRAGGING = Path(__file__).with_name("dragging.js").read_text("utf-8")
_DRAGS = (("Learning", "/", "rule.delta", 0.7), ("Equilibrium", "/equilibrium", "alphas", 0.9))
"""For each page: its name, its path, the key of the slider, and the target over a bare `Plotly.react`."""
_SLOWEST = {
    "Learning: K = 5, Neural Gas": ("/", [("preset", "14-five")]),
    "Learning: K = 3, RSLVQ, α = 10⁴": ("/", [("K", 3), ("rule.name", "rslvq"), ("alpha_max", 1e4)]),
    "Equilibrium: K = 3, λ = 0.3": ("/equilibrium", [("K", 3), ("lambda", 0.3)]),
    "Equilibrium: K = 5, λ = 0.3": ("/equilibrium", [("K", 5), ("lambda", 0.3)]),
    "Studies: the default sweep at K = 5": ("/studies", [("K", 5), ("eta", 0.5)]),
}
_TARGETS = {"Equilibrium: K = 5, λ = 0.3": 600}


def _start(folder: Path, browser: Browser) -> tuple[list[float], float]:
    """Return the seconds until an answer, the first curve and all kernels, and the megabytes that one worker adds."""
    server = Server(folder, env={"LVQDASH_KERNEL_DIR": str(folder), "LVQDASH_CACHE_MB": "0"})
    visitor = Visitor(browser, server.url)
    try:
        stages = (lambda: server.launch().ready(compiled=False), lambda: visitor.open("/"), server.ready)
        times = list(accumulate(seconds(stage) for stage in stages))
        visitor.open("/equilibrium").open("/#view.simulate=true")
        return times, max(worker.memory_full_info().uss for worker in server.workers()) / 1e6
    finally:
        visitor.page.context.close()
        server.stop()


def start() -> Iterator[Figure]:
    """From the command to an answer, the first curve in Chromium and the last kernel, and then once more."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, before = launch(playwright), yardstick_seconds()
        (answer, curve, compiled), first_memory = _start(Path(folder), browser)
        (later, _, _), later_memory = _start(Path(folder), browser)
        Y = (before + yardstick_seconds()) / 2
    yield Figure("A first start: the page that says so", answer / Y, "Y")
    yield Figure("A first start: the first curve", curve / Y, "Y", 550)
    yield Figure("A first start: all kernels", compiled / Y, "Y")
    yield Figure("A first start: the memory that a worker does not share", first_memory, "MB")
    yield Figure("A later start", later, "s", 5)
    yield Figure("A later start: the memory that a worker does not share", later_memory, "MB")


def repaint() -> Iterator[Figure]:
    """A drag at K = 2 in headless Chromium, with software rendering at 1366 × 768, as the median of 60 steps.

    The first time runs from the slider's movement to the painted frame, and includes the server. It is compared with
    `Plotly.react` and the painted frame alone, for the same figures. Both begin just after a frame. The steady drag
    moves the slider before every frame, for five seconds.
    """
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        visitor = Visitor(launch(playwright), server.url).open("/")
        loaded = visitor.page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.transferSize)")
        yield Figure("The first load", sum(loaded) / 1e6, "MB")
        for name, path, key, target in _DRAGS:
            page = visitor.open(path).page
            page.evaluate(DRAGGING)
            frames = page.evaluate("(key) => dragging.countFrames(key, 5)", key)
            page.goto("about:blank")
            visitor.open(path).page.evaluate(DRAGGING)
            times = [visitor.settle().page.evaluate("(key) => dragging.timeStep(key)", key) for _ in range(63)]
            whole, bare = (statistics.median(column) for column in zip(*times[3:], strict=True))
            yield Figure(f"{name}: from a slider to the repaint", whole / 1000 / yardstick_seconds(), "Y")
            yield Figure(f"{name}: the same, over a bare Plotly.react", whole / bare, "×", target)
            yield Figure(f"{name}: frames a second in a steady drag", frames, "")


def slowest() -> Iterator[Figure]:
    """The slowest things that one slider can ask for with two clusters, without the cache."""
    for name, (path, edits) in _SLOWEST.items():
        yield in_yardsticks(f"{name}: the first answer", partial(ask, *edits, path=path))
        whole = seconds(partial(finish, *edits, path=path)) / yardstick_seconds()
        yield Figure(f"{name}: all parts", whole, "Y", _TARGETS.get(name))
