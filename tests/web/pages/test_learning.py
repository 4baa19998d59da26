import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lvqdash
from lvqdash.content.loader import built_in
from lvqdash.figures.parts import packed
from lvqdash.scenario import read_scenario
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.pages.learning.page import TABS
from tests.properties import examples
from tests.strategies import learners
from tests.web.asking import ask, assert_not_blank, check_figures, finish, replies, state_of


@pytest.mark.parametrize("preset", built_in().presets["learning"])
def test_every_preset_draws_valid_figures(preset, shared_cache):
    for index, tab in enumerate(TABS):
        reply = ask(("preset", preset), ("view.tab", tab), dark=index % 2, compact=index == 2, cache=shared_cache)
        check_figures(reply)
        assert reply["values"]["preset"] == preset


@examples(120)
@given(learners(), st.sampled_from(list(TABS)), st.booleans())
def test_no_position_of_the_sliders_leaves_a_plot_empty(fields, tab, log_time):
    reply = finish(link=write_link(Link(read_scenario(fields).to_dict(), {"tab": tab, "log_time": log_time})))
    assert reply["faults"] == []
    for figure in reply["figures"].values():
        assert_not_blank(figure)
    curve = reply["figures"]["curve"]["data"][0]["y"].exact
    assert len(curve) and np.isfinite(curve).all()


def test_the_check_for_a_blank_plot_can_fail():
    figure = ask()["figures"]["R"]
    for data in ([], [trace | {"y": packed(np.nan * trace["y"].exact)} for trace in figure["data"]]):
        with pytest.raises(AssertionError):
            assert_not_blank(figure | {"data": data})


def test_controls_that_the_rule_does_not_use_are_hidden():
    values = ask(("rule.name", "rslvq"))["values"]
    assert {"rule.v_soft", "hold", "prototypes"} <= set(values)
    assert not {"rule.delta", "rule.lambda", "init.asymmetry"} & set(values)


def test_pins_are_named_by_what_differs_and_limited_to_six():
    texts = ask(("pin.add", ""), ("rule.delta", "∞"), ("pin.add", ""), ("clusters.1.v", 2), ("rule.delta", 5))["texts"]
    assert (texts["pin1"], texts["pin2"]) == ("variance v₂ = 1", "variance v₂ = 1, no window")
    reply = ask(*(edit for delta in range(1, 8) for edit in [("rule.delta", delta), ("pin.add", "")]))
    assert "at most 6" in reply["refused"]["pin.add"]
    assert len({trace["line"]["dash"] for trace in reply["figures"]["curve"]["data"][:7]}) == 7


def test_a_preset_keeps_the_users_pins_and_drops_those_of_the_last_preset():
    state = state_of(ask(("pin.add", ""), ("preset", "02-no-window"), ("preset", "03-lvq1")))
    assert list(state.pins.values()) == [state_of(ask()).scenario]


def test_only_the_plots_in_view_are_drawn():
    assert list(ask(plots={"curve": True, "R": False, "Q": False})["figures"]) == ["curve", "plane"]


def test_a_slow_run_grows_in_parts_to_the_same_curve():
    parts = list(replies(("preset", "14-five")))
    curves = [reply["figures"]["curve"]["data"][0] for reply in parts]
    lengths = [len(curve["x"].exact) for curve in curves]
    assert len(set(lengths)) > 3
    assert lengths == sorted(lengths)
    whole = lvqdash.run(state_of(parts[-1]).scenario)
    np.testing.assert_allclose(curves[-1]["y"].exact, whole.quantisation_error, atol=1e-5)


def test_where_two_sets_of_points_disagree_the_page_offers_the_simulation():
    edits = [("rule.name", "rslvq"), ("K", 4), ("eta", 0.5), ("alpha_max", 5)]
    hard, soft = (finish(*edits, ("rule.v_soft", width)) for width in (0.05, 5))
    assert "disagree" in hard["texts"]["remark"]
    assert ("offer" in hard["values"], "offer" in soft["values"]) == (True, False)


@pytest.mark.parametrize(
    ("shape", "priors"),
    [("ramp", [0.7, 0.5, 0.3, 0.3]), ("switch", [0.7, 0.7, 0.3, 0.3]), ("oscillation", [0.7, 0.5, 0.3, 0.7])],
)
def test_the_priors_follow_a_course_with_the_error_by_class_beside_it(shape, priors):
    reply = ask(("priors.shape", shape), ("priors.time", 10), ("priors.other", 0.3))
    np.testing.assert_allclose(state_of(reply).scenario.priors(np.array([0.0, 5, 10, 20]))[:, 0], priors)
    assert reply["values"]["priors.shape"] == shape
    names = [trace["name"] for trace in reply["figures"]["curve"]["data"]]
    assert names[1:] == ["best linear decision", "class 1", "class 2"]


def test_the_page_explains_why_real_runs_leave_a_plateau():
    assert "never leaves the plateau" in finish(("preset", "13-symmetric"))["texts"]["remark"]


@pytest.mark.parametrize(("edit", "cause"), [(("eta", 0), "η must be above 0"), (("view.N", 10**8), "lower N")])
def test_a_simulation_that_cannot_be_done_is_refused_beside_a_live_theory(edit, cause):
    reply = ask(("view.simulate", True), edit)
    assert cause in reply["texts"]["remark"]
    assert (reply["pending"], len(reply["figures"]["curve"]["data"][0]["y"].exact)) == (None, 200)


def test_kohonens_window_takes_in_everything_as_n_grows_and_the_rescaled_one_does_not():
    kohonen, rescaled = (t["y"].exact for t in ask(("view.tab", "dimensions"))["figures"]["shares"]["data"])
    assert kohonen[0] < 0.5 < kohonen[-1] == 1
    assert rescaled[-1] == pytest.approx(rescaled[-5], abs=0.02)
    assert 0.2 < rescaled[-1] < 0.8


def test_on_a_logarithmic_axis_no_line_comes_from_time_zero():
    traces = ask(("preset", "02-no-window"), ("rule.name", "lfm"))["figures"]["curve"]["data"]
    assert all(np.nanmin(trace["x"].exact) > 0 for trace in traces)


def test_no_view_of_the_sample_depends_on_which_others_are_drawn():
    names = ("span", "learnt", "random", "shares")
    together = ask(("view.tab", "dimensions"))["figures"]
    for name in names:
        alone = ask(("view.tab", "dimensions"), plots={other: other == name for other in names})["figures"]
        assert alone[name] == together[name]
    assert ask(("view.tab", "dimensions"), ("view.N", 5000))["figures"]["shares"] == together["shares"]


def test_the_note_on_an_opened_point_goes_with_its_scenario():
    opened = ask(("view.point.measure", "delta_q"))
    assert "Δq = " in ask(("view.tab", "cost"), link=opened["link"])["texts"]["remark"]
    assert "view.point" not in ask(("eta", 1), link=opened["link"])["link"]
