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

# Both times begin just after a frame, and end when the frame with the new plots has been painted.
_REPAINT = """async ([key, step]) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const slider = document.getElementById(`range-${key}`);
    const shown = () => [...lvq.plots.values()].filter((plot) => plot.visible);
    const copy = (plot) => structuredClone(lvq.compose(plot, plot.figure));
    const before = shown().map(copy);
    slider.dispatchEvent(new Event("pointerdown", { bubbles: true }));
    await painted();
    let began = performance.now();
    const answered = new Promise((done) => document.addEventListener("lvq:reply", done, { once: true }));
    slider.value = Number(slider.value) + step;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await answered;
    await painted();
    const whole = performance.now() - began;

    const react = (figures) => shown().forEach(({ element }, i) => {
        const { width, height } = element.layout;
        Plotly.react(element, figures[i].data, { ...figures[i].layout, width, height });
    });
    const after = shown().map(copy);
    react(before);
    await painted();
    await painted();
    began = performance.now();
    react(after);
    await painted();
    const bare = performance.now() - began;
    dispatchEvent(new Event("pointerup"));
    return [whole, bare];
}"""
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
    `Plotly.react` and the painted frame alone, for the same figures.
    """
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        visitor = Visitor(launch(playwright), server.url).open("/")
        loaded = visitor.page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.transferSize)")
        yield Figure("The first load", sum(loaded) / 1e6, "MB")
        for name, path, key in (("Learning", "/", "rule.delta"), ("Equilibrium", "/equilibrium", "alphas")):
            visitor.open(path)
            times = [visitor.settle().page.evaluate(_REPAINT, [key, 1]) for _ in range(63)]
            whole, bare = (statistics.median(column) for column in zip(*times[3:], strict=True))
            yield Figure(f"{name}: from a slider to the repaint", whole / 1000 / yardstick_seconds(), "Y")
            yield Figure(f"{name}: the same, over a bare Plotly.react", whole / bare, "×", 1.3)


def slowest() -> Iterator[Figure]:
    """The slowest things that one slider can ask for with two clusters, without the cache."""
    for name, (path, edits) in _SLOWEST.items():
        yield in_yardsticks(f"{name}: the first answer", partial(ask, *edits, path=path))
        whole = seconds(partial(finish, *edits, path=path)) / yardstick_seconds()
        yield Figure(f"{name}: all parts", whole, "Y", _TARGETS.get(name))
