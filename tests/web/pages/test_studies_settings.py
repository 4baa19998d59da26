"""The studies' own settings stay as they were typed."""

import pytest

from tests.web.asking import ask
from tests.web.browsing import STUDIES, Tab


def axis(tab, name="across"):
    return [tab.values.get(f"view.{name}.{part}") for part in ("key", "low", "high", "count")]


def typed(low, high, count, name="across"):
    return [(f"view.{name}.low", low), (f"view.{name}.high", high), (f"view.{name}.count", count)]


@pytest.mark.parametrize(("rule", "key"), [("glvq", "rule.v_g"), ("lvq1", "eta")])
def test_after_a_change_of_rule_the_range_is_what_is_typed_and_the_old_one_waits(rule, key):
    tab = Tab(path=STUDIES).edit(*typed(1, 9, 5), ("rule.name", rule))
    assert tab.notes.startswith("The sweep now varies")
    assert axis(tab.edit(*typed(2, 3, 4))) == [key, 2, 3, 4]
    assert axis(tab.edit(("rule.name", "lvq21"), ("view.across.key", "rule.delta"))) == ["rule.delta", 1, 9, 5]


def test_from_and_to_never_edit_each_other_and_the_sweep_runs_between_them():
    tab = Tab(path=STUDIES).edit(("view.across.low", 60))
    assert axis(tab)[1:3] == [60, 50]
    drawn = ask(("view.across.count", 2), path=STUDIES, link=tab.links[STUDIES])["figures"]["sweep"]
    assert drawn["data"][0]["x"].exact.tolist() == [50, 60]
    assert axis(tab.edit(("view.across.high", 80)))[1:3] == [60, 80]


def test_the_second_axis_waits_for_its_parameter_and_trades_places_with_the_first():
    tab = Tab(path=STUDIES).edit(("view.up.key", "eta"), *typed(1, 2, 3, "up"))
    first, second = axis(tab), axis(tab, "up")
    assert axis(tab.edit(("view.up.key", "none"), ("view.up.key", "eta")), "up") == second
    assert axis(tab.edit(("rule.name", "lvq1")), "up") == second
    tab.edit(("rule.name", "lvq21"), ("view.across.key", "eta"))
    assert (axis(tab), axis(tab, "up")) == (second, first)
    assert "varied already" in tab.edit(("view.up.key", "none"), ("view.up.key", "eta")).refused["view.up.key"]


def test_a_sweep_stays_on_its_cluster_when_an_earlier_one_goes():
    tab = Tab(path=STUDIES).edit(("clusters.add", ""), ("view.across.key", "clusters.2.v"), *typed(1, 2, 3))
    assert axis(tab.edit(("clusters.remove", 0))) == ["clusters.1.v", 1, 2, 3]


@pytest.mark.parametrize(
    "detour",
    [
        [("view.own", "none"), ("view.own", "parameter")],
        [("view.own", "eta"), ("view.course.values.1", 0.3), ("view.own", "parameter")],
        [("rule.name", "glvq"), ("view.high", 7), ("view.course.values.1", 3), ("rule.name", "lvq21")],
        [("rule.name", "lvq1"), ("rule.name", "lfm")],
    ],
)
def test_ones_own_schedule_and_the_range_of_the_search_return_with_their_parameter(detour):
    tab = Tab(path=STUDIES).edit(("view.own", "parameter"), ("view.course.values.1", 42), ("view.low", 2))
    before = tab.state.view
    for edit in detour:
        tab.edit(edit)
    assert (tab.state.view.course, tab.state.view.low, tab.state.view.high) == (before.course, 2, None)


def test_a_sweep_says_when_it_replaces_a_schedule():
    reply = ask(("priors.shape", "ramp"), ("view.across.key", "clusters.1.p"), ("view.across.count", 2), path=STUDIES)
    assert reply["texts"]["remark"].endswith("take the place of the schedule of the priors.")
