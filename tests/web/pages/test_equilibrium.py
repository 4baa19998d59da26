"""The equilibrium page and the studies, without a browser."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lvqdash
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.pages import WORKBENCHES
from lvqdash.web.pages.equilibrium.plots import TABS
from lvqdash.web.pages.studies.view import STUDIES
from lvqdash.web.server.cache import Cache
from tests.strategies import data, learners, slider
from tests.web.asking import ask, check_figures, finish, replies, state_of

EQUILIBRIUM, STUDY = {"path": "/equilibrium"}, {"path": "/studies"}


@pytest.mark.parametrize(
    ("page", "preset"), [(name, preset) for name in ("equilibrium", "studies") for preset in WORKBENCHES[name].presets]
)
def test_every_preset_draws_valid_figures(page, preset):
    fewer = [("view.across.count", 4)] * (preset == "02-critical")
    reply = finish(("preset", preset), *fewer, path=f"/{page}")
    check_figures(reply)
    assert all(figure["data"] for figure in reply["figures"].values())


@pytest.mark.parametrize("tab", TABS)
def test_every_tab_of_the_equilibrium_with_a_pin(tab):
    edits = [("pin.add", ""), ("lambda", 0.3), ("view.tab", tab), ("view.relief", "surface"), ("view.against", "beta")]
    check_figures(finish(*edits, **EQUILIBRIUM, dark=True))


@settings(max_examples=25)
@given(data(most=4), st.integers(2, 3), slider("lambda", lvqdash.Equilibrium), st.floats(0.05, 100))
def test_no_position_of_the_sliders_leaves_the_landscape_empty(fields, K, lam, alpha):
    scenario = lvqdash.Equilibrium(**fields, K=K, lam=lam, alphas=[alpha])
    reply = finish(link=write_link(Link(scenario.to_dict(), {"plots": ["landscape", "prototypes"]})), **EQUILIBRIUM)
    assert np.isfinite(reply["figures"]["landscape"]["data"][0]["z"].exact).any()


def test_the_landscape_is_coarse_at_once_and_then_sharpens():
    sizes = [len(reply["figures"]["landscape"]["data"][0]["x"].exact) for reply in replies(**EQUILIBRIUM)]
    assert (sizes[0], sizes[-1]) == (21, 61)


def test_four_prototypes_get_coordinates_that_part_their_minima_and_a_caveat():
    reply = finish(("preset", "05-trap"), ("K", 4), ("view.plots", "landscape"), **EQUILIBRIUM)
    wells = reply["figures"]["landscape"]["data"][-1]
    points = np.column_stack([wells["x"].exact, wells["y"].exact])
    assert len(np.unique(points.round(1), axis=0)) == len(points) > 1
    assert "not known to be complete" in reply["texts"]["remark"]


def test_the_data_carry_over_both_ways():
    learning = ask(("clusters.0.p", 0.6), ("clusters.1.v", 2), ("K", 3))
    there = ask(("data", learning["link"]), ("clusters.*.ell", 2), **EQUILIBRIUM)
    back = state_of(ask(("data", there["link"]))).scenario
    assert [(c.p, c.v, c.ell) for c in back.clusters] == [(0.6, 1, 2), (0.4, 2, 2)]
    assert len(back.labels) == 3


def test_langevin_training_lays_points_over_the_branches():
    reply = finish(("view.simulate", True), ("view.N", 20), ("view.beta", 0.2), **EQUILIBRIUM)
    (points,) = [trace for trace in reply["figures"]["branches"]["data"] if trace["name"] == "simulated"]
    assert len(points["x"].exact) == 16


def test_a_sweep_fills_in_and_is_the_same_from_the_cache_and_through_the_library(tmp_path):
    edits = [("view.up.key", "clusters.0.v"), ("view.across.count", 20), ("view.up.count", 12), ("view.at", "5")]
    cache = Cache(tmp_path, 10**8)
    maps = [r["figures"]["sweep"]["data"][0]["z"].exact for r in replies(*edits, **STUDY, cache=cache)]
    assert [np.isfinite(each).sum() for each in maps[:2]] < [0, 240]
    again = ask(*edits, **STUDY, cache=cache)
    ground = again["figures"]["sweep"]["data"][0]
    np.testing.assert_array_equal(ground["z"].exact, maps[-1])
    fields = state_of(again, "/studies").scenario.to_dict() | {"alpha_max": 5}
    fields["rule"]["delta"], fields["clusters"][0]["v"] = ground["x"].exact[7], ground["y"].exact[3]
    assert maps[-1][3, 7] == pytest.approx(lvqdash.run(fields).error[-1], abs=1e-7)


def test_a_map_marks_the_divergent_region_and_the_best_point():
    edits = [("preset", "02-critical"), ("view.across.count", 3), ("view.up.count", 7)]
    _, diverging, best = finish(*edits, **STUDY)["figures"]["sweep"]["data"]
    assert (diverging["name"], best["name"][:13]) == ("diverges", "least: 0.2309")
    assert np.all(diverging["x"].exact < 4 * diverging["y"].exact)


def test_a_faster_drift_is_tracked_best_by_a_larger_rate():
    traces = finish(("preset", "03-drift"), **STUDY)["figures"]["sweep"]["data"]
    slow, middling, fast = (trace["x"].exact[0] for trace in traces if trace["name"].startswith("least"))
    assert slow < middling < fast < 10


def test_too_large_a_sweep_is_refused_at_once():
    edits = [("K", 5), ("view.up.key", "clusters.0.v"), ("view.across.count", 100), ("view.up.count", 100)]
    reply = ask(*edits, **STUDY)
    assert (reply["pending"], "use fewer points" in reply["texts"]["remark"]) == (None, True)


def test_a_schedule_of_ones_own_is_compared():
    edits = [("view.study", "schedule"), ("rule.name", "lvq1"), ("eta", 1), ("view.own", "eta")]
    reply = finish(*edits, *((f"view.course.values.{i}", "0,5") for i in range(5)), **STUDY)
    constant = lvqdash.run(state_of(reply, "/studies").scenario.to_dict() | {"eta": 0.5})
    assert reply["texts"]["headline"].endswith(f"yours {constant.error[-1]:.5g}")


@settings(max_examples=40)
@given(learners(most_clusters=3), st.sampled_from(list(STUDIES)), st.sampled_from(["error", "angle", "plateau_length"]))
def test_any_study_of_any_learner_begins(fields, study, measure):
    view = {"study": study, "measure": measure, "own": "parameter", "across": {"count": 3}}
    reply = ask(link=write_link(Link(lvqdash.Dynamics(**fields).to_dict(), view)), advance=True, **STUDY)
    assert reply["faults"] == []
    assert reply["figures"]
