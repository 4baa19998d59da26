"""Any two features work together on each page that offers both, in each export, and on the way to the other pages."""

from itertools import combinations

import pytest

from tests.web.asking import ask, assert_not_blank, check_figures
from tests.web.test_one_path import Shown, assert_csv_gives, assert_python_gives

pytestmark = pytest.mark.slow

SHARED = {
    "label noise": [("label_noise", 0.1)],
    "groups": [("features.1.share", 0.5)],
    "metric": [("metric_rate", 0.3)],
}
DRIFT = {"drift": [("drift", 0.2), ("drift.shape", "switch")]}
PIN = {"pin": [("pin.add", ""), ("clusters.0.v", 0.8)]}
LEARNER = [("rule.name", "glvq"), ("eta", 0.5), ("alpha_max", 10)]
PLACES = {
    "learning": (
        "/",
        [*LEARNER, ("view.simulate", True), ("view.N", 30), ("view.runs", 2)],
        PIN | SHARED | DRIFT | {"stored set": [("view.training_set", 2)]},
    ),
    "playground": (
        "/playground",
        [("source", "clusters"), ("rule.name", "glvq"), ("K", 2), ("init.at", "origin"), ("dataset.dimension", 20)],
        PIN | SHARED,
    ),
    "sweep": ("/studies", [*LEARNER, ("view.across.count", 3), ("view.measure", "class_error_2")], SHARED | DRIFT),
    "long run": ("/studies", [*LEARNER, ("weight_decay", 0.05), ("view.study", "asymptotics")], SHARED | DRIFT),
    "training set": (
        "/studies",
        [*LEARNER, ("view.set.N", 30), ("view.set.runs", 2), ("view.study", "training_set")],
        SHARED | DRIFT,
    ),
}
PAIRS = {
    f"{place}: {one}, {other}": (path, [*start, *features[one], *features[other]])
    for place, (path, start, features) in PLACES.items()
    for one, other in combinations(features, 2)
}


@pytest.mark.parametrize("pair", PAIRS)
def test_the_exports_give_what_is_shown(pair, shared_cache, monkeypatch):
    shown = Shown(*PAIRS[pair], shared_cache)
    for plot, figure in shown.figures.items():
        assert_not_blank(figure)
        shown.assert_reopens(shown.dialog("scenario", plot)["text"])
        shown.assert_reopens(shown.dialog("run_csv", plot)["text"])
        assert_csv_gives(figure, shown.dialog("plot_csv", plot)["text"])
        assert shown.dialog("figure", plot)["figure"]["data"]
        assert_python_gives(figure, shown.dialog("python", plot)["text"], monkeypatch)


@pytest.mark.parametrize("pair", PAIRS)
def test_work_that_is_stopped_at_once_can_be_exported(pair):
    path, edits = PAIRS[pair]
    reply = ask(*edits, path=path, advance=True)
    check_figures(reply)
    page = {"path": path, "link": reply["link"], "work": reply["work"], "stopped": True}
    for plot in reply["figures"]:
        for kind in ("figure", "plot_csv", "run_csv", "scenario", "python"):
            assert "problem" not in ask(dialog={"kind": kind, "plot": plot}, **page)["dialog"], (plot, kind)


@pytest.mark.parametrize("pair", PAIRS)
def test_each_way_to_another_page_opens_it(pair):
    path, edits = PAIRS[pair]
    reply = ask(*edits, path=path)
    for other, link in reply["links"].values():
        there = ask(path=other, link=link)
        check_figures(there)
        assert not there["texts"]["remark"].startswith("Not ")
    for other in ("/", "/playground", "/studies", "/equilibrium"):
        if other != path:
            there = ask(("data", reply["link"]), path=other)
            check_figures(there)
            back = ask(("data", there["link"]), path=path, link=reply["link"]) if other != "/playground" else reply
            assert (back["refused"], back["link"]) == ({}, reply["link"])
