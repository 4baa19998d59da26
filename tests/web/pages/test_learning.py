import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lvqdash
from lvqdash.figures.section import Plane, boundary_cuts, outline
from lvqdash.rules import RULES
from lvqdash.scenario import read_scenario
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.pages import PAGES
from lvqdash.web.pages.learning.page import TABS
from tests.strategies import learners, slider
from tests.web.asking import ask, check_figures, finish, replies, state_of


@pytest.mark.parametrize("preset", PAGES["/"].presets)
def test_every_preset_draws_valid_figures(preset):
    for index, tab in enumerate(TABS):
        reply = ask(("preset", preset), ("view.tab", tab), dark=index % 2, compact=index == 2)
        check_figures(reply)
        assert reply["values"]["preset"] == preset


@settings(max_examples=120)
@given(learners(), st.sampled_from(list(TABS)), st.booleans())
def test_no_position_of_the_sliders_leaves_a_plot_empty(fields, tab, log_time):
    reply = finish(link=write_link(Link(read_scenario(fields).to_dict(), {"tab": tab, "log_time": log_time})))
    assert reply["faults"] == []
    for figure in reply["figures"].values():
        assert any(trace["y"]["bdata"] for trace in figure["data"])
        assert all(low < high for low, high in (figure["layout"][axis]["range"] for axis in ("xaxis", "yaxis")))


EDITS = st.one_of(
    st.tuples(st.just("rule.name"), st.sampled_from(list(RULES))),
    *(st.tuples(st.just(key), slider(key)) for key in ("K", "eta", "rule.delta", "rule.v_soft")),
    st.tuples(
        st.sampled_from(["clusters.add", "clusters.remove", "pin.add", "pin.open", "pin.remove", "hold", "init.reset"]),
        st.integers(0, 3),
    ),
    st.tuples(
        st.sampled_from(
            [
                "clusters.0.p",
                "clusters.2.p",
                "clusters.1.label",
                "overlaps.0.1",
                "init.R.1.0",
                "init.Q.0.1",
                "prototypes.0",
                "view.x",
            ]
        ),
        st.sampled_from(["0", "1", "2", "0,4", "-1", "", "x"]),
    ),
    st.tuples(st.sampled_from(["start.0", "start.2"]), st.just([1.5, -1])),
)


@settings(max_examples=120)
@given(st.lists(EDITS, max_size=8))
def test_any_edits_leave_a_valid_state_whose_priors_sum_to_one(edits):
    scenario = state_of(ask(*edits)).scenario
    assert sum(cluster.p for cluster in scenario.clusters) == pytest.approx(1, abs=1e-9)


def test_controls_that_the_rule_does_not_use_are_hidden():
    values = ask(("rule.name", "rslvq"))["values"]
    assert {"rule.v_soft", "hold", "prototypes"} <= set(values)
    assert not {"rule.delta", "rule.lambda", "init.asymmetry"} & set(values)


def test_the_ratio_is_held_while_the_softness_changes():
    held = [("rule.name", "glvq"), ("eta", 0.5), ("hold", True), ("rule.v_g", 20)]
    assert ask(*held)["values"]["eta"] == 2
    assert state_of(ask(*held, ("eta", 1))).scenario.eta_ratio == 0.05
    assert state_of(ask(*held, ("rule.name", "lvq1"))).scenario.eta == 2


def test_labels_trade_places_so_that_no_class_is_left_without_a_prototype():
    assert state_of(ask(("prototypes.0", "2"))).scenario.labels == (2, 1)
    assert state_of(ask(("K", 3), ("prototypes.2", "2"))).scenario.labels == (1, 2, 2)
    assert state_of(ask(("clusters.add", ""), ("clusters.2.label", "cat"))).scenario.labels == (1, 2, "cat")


def test_edits_that_are_only_valid_together():
    assert "too small for R" in ask(("init.Q.0.0", "1"), ("init.R.0.0", "2"))["refused"]["init.R.0.0"]
    assert ask(("init.Q.0.0", "1"), ("init.R.0.0", "2"), ("init.Q.0.0", "5"))["refused"] == {}


def test_pins_are_named_by_what_differs_and_limited_to_six():
    texts = ask(("pin.add", ""), ("rule.delta", "∞"), ("pin.add", ""), ("clusters.1.v", 2), ("rule.delta", 5))["texts"]
    assert (texts["pin1"], texts["pin2"]) == ("v₂ = 1", "v₂ = 1, no window")
    reply = ask(*[("pin.add", "")] * 7)
    assert "at most 6" in reply["refused"]["pin.add"]
    assert len({trace["line"]["dash"] for trace in reply["figures"]["curve"]["data"][:7]}) == 7


def test_a_preset_keeps_the_users_pins_and_drops_those_of_the_last_preset():
    state = state_of(ask(("pin.add", ""), ("preset", "02-no-window"), ("preset", "03-lvq1")))
    assert list(state.pins.values()) == [state_of(ask()).scenario]


def test_the_boundary_is_the_section_of_the_full_one():
    w = np.array([[1.0, 0.2, 0.0], [-0.5, 0.4, 2.0], [0.1, -1.0, 0.5]])
    plane = Plane(state_of(ask()).scenario.mixture, (0, 1))
    corners = outline(boundary_cuts([1, 2, 1]), plane.coordinates(w[:, :2]), np.sum(w**2, axis=1), 0, 30)
    corners = corners[np.isfinite(corners[:, 0])]
    d = np.sum((np.column_stack([corners, 0 * corners[:, 0]])[:, None] - w) ** 2, axis=2)
    assert len(corners) >= 4
    np.testing.assert_allclose(d[:, 1], d[:, [0, 2]].min(axis=1))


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


def test_a_course_of_the_priors_survives_adding_and_removing_a_cluster():
    edits = [("priors.shape", "oscillation"), ("clusters.add", ""), ("clusters.remove", 2)]
    assert [ask(*edits[:count])["values"]["priors.shape"] for count in (2, 3)] == ["oscillation"] * 2


def test_on_a_logarithmic_axis_no_line_comes_from_time_zero():
    traces = ask(("preset", "02-no-window"), ("rule.name", "lfm"))["figures"]["curve"]["data"]
    assert all(np.nanmin(trace["x"].exact) > 0 for trace in traces)
