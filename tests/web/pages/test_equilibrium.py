"""The equilibrium page, without a browser."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lvqdash
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.pages.equilibrium.view import TABS
from tests.strategies import data, slider
from tests.web.asking import ask, assert_not_blank, check_figures, finish, replies, state_of

EQUILIBRIUM = {"path": "/equilibrium"}


@pytest.mark.parametrize("tab", TABS)
def test_every_tab_of_the_equilibrium_with_a_pin(tab):
    edits = [("pin.add", ""), ("lambda", 0.3), ("view.tab", tab), ("view.relief", "surface"), ("view.against", "beta")]
    check_figures(reply := finish(*edits, **EQUILIBRIUM, dark=True))
    assert len(reply["figures"]) == 2 + {"branches": 6, "theory": 0}.get(tab, 1)
    for figure in reply["figures"].values():
        assert_not_blank(figure)


@settings(max_examples=25)
@given(data(most=4), st.integers(2, 3), slider("lambda", lvqdash.Equilibrium), st.floats(0.05, 100))
def test_no_position_of_the_sliders_leaves_the_landscape_empty(fields, K, lam, alpha):
    scenario = lvqdash.Equilibrium(**fields, K=K, lam=lam, alphas=[alpha])
    reply = finish(link=write_link(Link(scenario.to_dict(), {"plots": ["landscape", "prototypes"]})), **EQUILIBRIUM)
    assert np.isfinite(reply["figures"]["landscape"]["data"][0]["z"].exact).any()


@pytest.mark.parametrize("K", [2, 3])
def test_the_landscape_is_coarse_at_once_and_then_sharpens(K):
    first, *_, last = (r["figures"]["landscape"]["data"][0]["z"].exact for r in replies(("K", K), **EQUILIBRIUM))
    assert (first.shape, last.shape) == ((21, 21), (61, 61))
    assert np.isfinite(first).all()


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
