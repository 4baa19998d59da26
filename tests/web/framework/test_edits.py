"""Edits that no control would send, and edits that are valid only together."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqdash.web.site import PAGES
from tests.properties import examples
from tests.web.asking import ask, state_of
from tests.web.browsing import Tab

KEYS = st.one_of(
    st.sampled_from(
        [
            "K",
            "eta",
            "rule",
            "rule.name",
            "clusters",
            "clusters.0",
            "clusters.*.p",
            "clusters.0.p.times",
            "init",
            "init.R",
            "init.R.0",
            "overlaps.0.1",
            "alphas",
            "alpha_max",
            "times",
            "sweep",
            "task",
            "jump",
            "data",
            "preset",
            "pin.add",
            "pin.open",
            "start.0",
            "priors.shape",
            "priors.time",
            "drift",
            "drift.shape",
            "drift.time",
            "hold",
            "guess",
            "view",
            "view.tab",
            "view.zoom",
            "view.plots",
            "view.across",
            "view.across.key",
            "view.across.values",
            "view.up.low",
            "view.course",
            "view.course.times.0",
            "view.at",
            "view.N",
            "view.study",
            "view.own",
            "prototypes",
            "prototypes.0",
            "clusters.remove",
            "beta",
            "measure",
            "barriers",
            "clusters.1",
            "clusters.0.p",
            "clusters.1.label",
            "init.R.0.0",
            "init.Q.0.9",
            "view.point",
            "view.point.measure",
            "view.point.time",
            "view.up.key",
            "view.up.rules",
            "view.measure",
        ]
    ),
    st.text("abK.*0129", max_size=8),
)
VALUES = st.one_of(
    st.sampled_from(
        [
            None,
            True,
            0,
            -1,
            2,
            1e300,
            "",
            "x",
            "1 2 3",
            "0",
            "eta",
            "switch",
            "schedule",
            "rule",
            "limit",
            "v=1&end",
            (1, 2),
        ]
    ),
    st.text(max_size=5),
)


@examples(300)
@given(st.sampled_from(list(PAGES)), st.lists(st.tuples(KEYS, VALUES), min_size=1, max_size=3))
def test_any_edit_is_made_or_refused(path, edits):
    unseen = dict.fromkeys(["landscape", "branches", "curve", "plane", "R", "Q"], False)
    reply = ask(*edits, path=path, link="view.lesson=2-windows" * (path == "/lessons"), plots=unseen)
    assert ask(path=path, link=reply["link"], plots=unseen)["faults"] == []


@pytest.mark.parametrize("path", ["/", "/equilibrium"])
def test_cells_that_are_only_valid_together(path):
    cells = [(f"overlaps.{pair}", "0.9") for pair in ("0.1", "0.2", "1.2")]
    assert list(ask(("clusters.add", ""), *cells[:2], path=path)["refused"]) == ["overlaps.0.2"]
    assert state_of(ask(("clusters.add", ""), *cells, path=path), path).scenario.mixture.T.min() == 0.9


def test_a_refused_edit_is_made_once_a_later_one_allows_it():
    reply = ask(("view.low", 20), ("view.high", 30), path="/equilibrium")
    assert (reply["refused"], reply["values"]["view.low"]) == ({}, 20)
    times = [(f"view.course.times.{index}", 100 + index) for index in range(5)]
    reply = ask(("view.study", "schedule"), ("view.own", "parameter"), *times, path="/studies")
    assert (reply["refused"], reply["values"]["view.course.times.0"]) == ({}, 100)


def test_a_fault_in_an_edit_is_not_passed_off_as_a_refusal(monkeypatch):
    monkeypatch.setattr("lvqdash.scenario.edits.prototypes.fitted", lambda *_: {}["missing"])
    with pytest.raises(KeyError):
        ask(("K", 3), ("eta", 1))


@pytest.mark.parametrize(
    ("path", "of_the_view", "of_the_work"),
    [
        ("/", [("pin.add", ""), ("view.tab", "cost"), ("view.hide", True), ("view.x", 1)], ("view.seed", 1)),
        ("/equilibrium", [("view.relief", "surface"), ("view.quantity", "f"), ("view.state", 1)], ("lambda", 1)),
        ("/studies", [("view.cluster", 1), ("view.title", "A")], ("view.across.count", 3)),
    ],
)
def test_only_an_edit_that_asks_for_other_work_undoes_a_stop(path, of_the_view, of_the_work):
    before, same, other = (Tab(path=path).edit(*edits).state.subject for edits in ([], of_the_view, [of_the_work]))
    assert before == same != other
