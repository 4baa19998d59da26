"""The size of a saved file, and the time that `lvqdash export` takes for it."""

import os
import tempfile
import time
from collections.abc import Iterator
from unittest import mock

from benchmarks.timing import Figure, yardstick_seconds
from lvqdash.web.command import parts_of_file

_SAVED = {
    "The learning page, with η": ("http://localhost/", [], 10),
    "The same with η and δ": ("http://localhost/", ["eta", "rule.delta"], 25),
    "The equilibrium page, with α̃": ("http://localhost/equilibrium", [], 10),
    "A lesson, with up to two sliders in a step": ("/lessons#v=1&view.lesson=2-windows&end", [], 25),
}


def saving() -> Iterator[Figure]:
    """`lvqdash export` on one core, with an empty cache. About 2.2 MB of a file are Plotly and the page itself."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, LVQDASH_CACHE_DIR=folder):
        for name, (link, sliders, limit) in _SAVED.items():
            before, began = yardstick_seconds(), time.perf_counter()
            size = sum(len(text.encode()) for text, _ in parts_of_file(link, sliders))
            spent = time.perf_counter() - began
            yield Figure(f"{name}: size", size / 1e6, "MB", limit)
            yield Figure(f"{name}: time", 2 * spent / (before + yardstick_seconds()), "Y")
