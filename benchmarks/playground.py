"""Training on points, and the page that shows it."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

import lvqdash
from benchmarks.page import DRAGGING
from benchmarks.timing import Figure, in_yardsticks
from lvqdash.scenario.links import Link, write_link
from tests.driver import Visitor, launch
from tests.support import Server
from tests.web.asking import ask

_RUN = {"task": "data", "K": 20, "epochs": 20, "runs": 1, "eta": 0.2, "eta_decay": 10}
_POINTS = {"name": "spirals", "rows": 500, "test_share": 0}
_RULES = {
    "LVQ1": {"rule": "lvq1"},
    "RSLVQ": {"rule": {"name": "rslvq", "v_soft": 1}},
    "Neural Gas": {"rule": {"name": "ng", "lambda": 5}, "lambda_decay": 50},
    "A map": {"rule": {"name": "som", "lambda": 2, "rows": 4}, "lambda_decay": 10},
}
_WITH_A_MATRIX = {
    "task": "data", "rule": {"name": "glvq", "v_g": 5}, "eta": 1, "metric_rate": 0.5, "alpha_max": 40, "runs": 1,
    "init": {"at": "rows"},  # From the origin, the theory would be solved too.
}  # fmt: skip
_HALVES = {"name": "digits", "classes": [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]}
_BELOW_THE_FOLD = dict.fromkeys(["class_errors", "confusion", "roc"], False)


def _link(scenario: dict[str, Any]) -> str:
    return write_link(Link(lvqdash.Data(**scenario).brief()))


def _request(scenario: dict[str, Any]) -> Callable[[], None]:
    """Return a function that moves η as a drag does, and insists on the finished run."""
    link = _link(scenario)
    shapes = ask(path="/playground", link=link)["shapes"]

    def moved() -> None:
        reply = ask(("eta", 0.25), path="/playground", link=link, shapes=shapes, plots=_BELOW_THE_FOLD)
        assert not reply["pending"]
        assert reply["timeline"]

    return moved


def _in_the_browser(scenario: dict[str, Any]) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        visitor = Visitor(launch(playwright), server.url).open(f"/playground#{_link(scenario)}")
        asked = len(visitor.requests)
        visitor.page.click("#play")
        visitor.until("() => probe.clock.cursor !== null").until("() => probe.clock.cursor === null")
        yield Figure("Requests while the whole run is played", len(visitor.requests) - asked, "", 0)
        visitor.page.evaluate(DRAGGING)
        yield Figure(
            "Frames a second in a steady drag of η", visitor.page.evaluate("dragging.countFrames('eta', 5)"), ""
        )


def playground() -> Iterator[Figure]:
    """One run of 20 epochs. The points are 500 of the spirals, all trained on by 20 prototypes.

    A request is answered without the cache, with batch k-means and the main plots, up to its JSON. The
    browser shows Neural Gas.
    """
    for name, learner in _RULES.items():
        request = _request(_RUN | {"dataset": _POINTS} | learner)
        yield in_yardsticks(f"{name} on the points: trained and answered", request, 1)
    spirals = lvqdash.run(_RUN | {"dataset": _POINTS, "rule": "vq"}).scene
    painted = [[*point, 1 + own] for point, own in zip(spirals.points.round(2).tolist(), spirals.classes, strict=True)]
    request = _request(_RUN | {"dataset": {"points": painted, "test_share": 0}, "rule": "lvq1"})
    yield in_yardsticks("LVQ1 on as many painted points: trained and answered", request, 1)
    digits = _RUN | {"dataset": "digits", "K": 10, "rule": "lvq1"}
    yield in_yardsticks("Ten digit prototypes, measured at 200 times", partial(lvqdash.run, digits), 3)
    yield in_yardsticks("The same on the page: trained and answered", _request(digits), 3)
    halves, all_ten = (_WITH_A_MATRIX | {"dataset": dataset} for dataset in (_HALVES, "digits"))
    yield in_yardsticks("A run of 40 α with a matrix on the digits, 0–4 against 5–9", partial(lvqdash.run, halves), 2)
    yield in_yardsticks("The same with all ten classes", partial(lvqdash.run, all_ten), 2)
    yield in_yardsticks("Ten such runs", partial(lvqdash.run, all_ten | {"runs": 10}), 20)
    yield from _in_the_browser(_RUN | {"dataset": _POINTS} | _RULES["Neural Gas"])
