"""The CPU time of the longest request, as the whole server answers it: from the request's bytes to the reply's."""

import base64
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

from benchmarks.baseline import yardstick
from benchmarks.heavy_links import HEAVIEST, clusters, drawn
from benchmarks.timing import Figure
from lvqdash.scenario.links import Address
from lvqdash.web.app import create_app
from tests.support import callback

_TARGET = 12
_PARTS, _DRAWN, _PARTS_OF_DRAWN = 80, 120, 10


def _cpu(task: Callable[[], object]) -> float:
    began = time.process_time()
    task()
    return time.process_time() - began


class Asker:
    def __init__(self) -> None:
        self.client, self.failed = create_app().server.test_client(), 0

    def longest(self, address: Address, parts: int, **first: Any) -> float:
        """In Y, over the first so many requests. The yardstick runs before and after, and after each slow request."""
        request: dict[str, Any] = {"path": address.path, "link": address.link, "work": {}} | first
        before, ratios = statistics.median(_cpu(yardstick) for _ in range(3)), []
        for _ in range(parts):
            body, began = callback(**request), time.process_time()
            response = self.client.post("/_dash-update-component", data=body, content_type="application/json")
            spent = time.process_time() - began
            after = _cpu(yardstick) if spent > 0.5 * _TARGET * before else before
            ratios.append(2 * spent / (before + after))
            reply = response.get_json()["response"]["reply"]["data"] if response.status_code == 200 else {}
            self.failed += "figures" not in reply
            if progress := (reply.get("dialog") or {}).get("progress"):
                request["dialog"] = request["dialog"] | {"progress": progress}
            elif not reply.get("pending") or reply["dialog"]:
                break
            work = {name: held or request["work"][name] for name, held in reply["work"].items()}
            request |= {"link": reply["link"], "edits": [], "shapes": reply["shapes"], "work": work, "advance": True}
        return max(ratios)


def _dialogs_and_edits(asker: Asker) -> Iterator[tuple[str, float]]:
    knotted, plain = HEAVIEST["Twelve clusters, 400 knots, six pins"], Address("/", "")
    for kind in ("figure", "plot_csv", "run_csv", "python"):
        yield f"Export: {kind}", asker.longest(knotted, _PARTS, dialog={"kind": kind, "plot": "R"})
    yield "Export: a saved page", asker.longest(knotted, _PARTS, dialog={"kind": "file", "text": str(knotted)})
    yield "Sixty edits at once", asker.longest(knotted, 1, edits=[("eta", 1 + i / 100) for i in range(60)])
    yield "The largest QR code", asker.longest(plain, 1, dialog={"kind": "qr", "text": knotted.link[:2900]})
    scenario = {"clusters": clusters(12, 400), "rule": "lvq1", "eta": 1, "times": list(range(10_000))}
    padded = base64.b64encode(json.dumps(scenario, indent=40).ljust(999_000).encode("cp1252")).decode()
    yield "A file of 1 MB", asker.longest(plain, 1, dialog={"kind": "open", "text": padded})


def requests() -> Iterator[Figure]:
    """The CPU time of the longest request, with an empty cache.

    The named links of `heavy_links.py` are followed for up to 80 requests, and the drawn ones for 10. Some of them are
    refused in part or as a whole.
    """
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, LVQDASH_CACHE_DIR=folder):
        asker = Asker()
        for name, address in HEAVIEST.items():
            yield Figure(name, asker.longest(address, _PARTS), "Y", _TARGET)
        others = max(ratio for _, ratio in _dialogs_and_edits(asker))
        yield Figure("Exports, sixty edits, a QR code and a file, each at its limit", others, "Y", _TARGET)
        longest = max(asker.longest(address, _PARTS_OF_DRAWN) for address in drawn(_DRAWN))
        yield Figure(f"{_DRAWN} links drawn from the documented ranges", longest, "Y", _TARGET)
        yield Figure("Failed requests among them", asker.failed, "", 0)
