"""What the user has made outlasts other edits, and no display says what is not so."""

import numpy as np
import pytest

from tests.web.asking import ask, check_figures, finish, plotted, state_of

PIN = ("pin.add", "")
DRAWN = [("rule.name", "steps"), ("rule.wrong.1", -0.4)]
OWN_SCHEDULE = [
    ("view.study", "schedule"),
    ("eta", 1),
    ("alpha_max", 2),
    ("view.own", "parameter"),
    ("view.course.values.1", 3),
]


def pinned_at(*rates):
    return [edit for eta in rates for edit in (("eta", eta), PIN)]


def test_the_search_does_not_begin_unless_the_drawing_can_be_pinned():
    full = ask(*pinned_at(1, 2, 3, 4, 5, 6), *DRAWN)["link"]
    reply = ask(("view.search", True), link=full)
    assert (reply["link"], "remove one" in reply["refused"]["view.search"]) == (full, True)
    among_them = ask(*pinned_at(1, 2, 3, 4, 5), *DRAWN, PIN, ("view.search", True))
    assert (among_them["refused"], state_of(among_them).view.search) == ({}, True)


@pytest.mark.parametrize("path", ["/", "/studies"])
@pytest.mark.parametrize("kind", ["preset", "reset"])
def test_a_drawing_and_the_pins_outlast_a_preset_and_reset(path, kind):
    before = ask(*pinned_at(1, 2), *DRAWN, path=path)
    after = ask((kind, "01-window"), path=path, link=before["link"])
    assert (state_of(after, path).pins, "Your drawing" in after["notes"][0]) == (state_of(before, path).pins, True)
    restored = ask((kind, "01-window"), ("rule.restore", ""), path=path, link=after["link"])
    assert state_of(restored, path).scenario.rule == state_of(before, path).scenario.rule


def test_reset_says_that_the_pins_stay_and_a_presets_own_rule_is_no_drawing():
    assert "Your pins stay" in ask(("lambda", 1), PIN, ("reset", ""), path="/equilibrium")["notes"][0]
    assert ask(("preset", "16-own-rule"), ("reset", ""))["link"] == ask()["link"]


def test_a_schedule_of_ones_own_outlasts_a_preset():
    before = ask(*OWN_SCHEDULE, path="/studies")
    after = ask(("preset", "01-window"), path="/studies", link=before["link"])
    again = ask(("view.own", "parameter"), path="/studies", link=after["link"])
    assert "Your schedule is put aside" in after["notes"][0]
    assert state_of(again, "/studies").view.course == state_of(before, "/studies").view.course


def test_a_pin_beside_runs_on_a_stored_set_says_that_it_is_the_theory():
    reply = ask(("view.simulate", True), ("view.training_set", 2), PIN)
    assert (reply["texts"]["pin1"], "not the runs on the stored set" in reply["notes"][0]) == ("theory only", True)


@pytest.mark.parametrize(("second", "is_marked"), [(2, False), (0.5, True)])
def test_the_diagram_against_ell_marks_only_settings_that_lie_in_it(second, is_marked):
    edits = [("clusters.0.ell", 0.5), ("clusters.1.ell", second), ("view.tab", "phases")]
    figure = ask(*edits, ("view.against", "clusters.*.ell"), path="/equilibrium")["figures"]["phases"]
    assert ("your settings" in [name for name, *_ in plotted(figure)]) == is_marked
    assert ("unlike your settings" in figure["layout"]["meta"]["title"]) != is_marked


def test_schedules_of_two_settings_each_have_their_plot():
    reply = finish(*OWN_SCHEDULE, ("view.searched", "eta"), path="/studies")
    check_figures(reply)
    best, own = (reply["figures"][name] for name in ("schedules", "own_schedule"))
    assert [figure["layout"]["yaxis"]["title"]["text"][-1] for figure in (best, own)] == ["η", "δ"]
    assert [np.ptp(y) > 0 for _, _, y, _ in plotted(best)] == [False, True, True]
    assert ([name for name, *_ in plotted(own)], len(own["layout"]["meta"]["grips"])) == (["as set", "yours"], 5)


def test_setting_the_range_ends_a_zoom():
    zoomed = ask(("jump", "3.7 3.5 4"), path="/equilibrium")["link"]
    reply = finish(("view.high", 20), path="/equilibrium", link=zoomed)
    assert (
        reply["figures"]["branches"]
        == finish(("alphas", 3.7), ("view.high", 20), path="/equilibrium")["figures"]["branches"]
    )
    assert "still reach to α̃ = 3.7" in ask(("view.high", 2), path="/equilibrium", link=zoomed)["notes"][0]


@pytest.mark.parametrize(
    ("typed", "times"),
    [
        ("5 10", (5, 10)),
        ("5, 10", (5, 10)),
        ("5,10,20", (5, 10, 20)),
        ("0.5,1", (0.5, 1)),
        ("0,5", (0.5,)),
        ("2,5; 10", (2.5, 10)),
        ("5,10", None),
        ("2,5", None),
        ("5,10 20", None),
    ],
)
def test_typed_times_are_read_as_meant_or_refused(typed, times):
    reply = ask(("view.at", ""), ("view.at", typed), path="/studies")
    assert state_of(reply, "/studies").view.at == (times or ())
    assert ("may be two times or one" in reply["refused"].get("view.at", "")) == (times is None)


@pytest.mark.parametrize(("K", "is_listed"), [(2, True), (4, False)])
def test_the_planes_key_lists_the_window_where_it_can_be_seen(K, is_listed):
    assert ("window" in str(finish(("K", K))["figures"]["plane"]["layout"]["annotations"])) == is_listed
