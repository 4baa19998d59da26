"""The equilibrium page, without a browser."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lvqdash
from lvqdash.figures.labels import upright
from lvqdash.figures.parts import Canvas, blank
from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import without_numbers
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.pages.equilibrium.view import TABS
from tests.properties import examples
from tests.strategies import data, slider
from tests.web.asking import ask, assert_not_blank, check_figures, finish, replies, state_of

EQUILIBRIUM = {"path": "/equilibrium"}


@pytest.mark.parametrize("tab", TABS)
def test_every_tab_of_the_equilibrium_with_a_pin(tab, shared_cache):
    edits = [("pin.add", ""), ("lambda", 0.3), ("view.tab", tab), ("view.relief", "surface"), ("view.against", "beta")]
    check_figures(reply := finish(*edits, **EQUILIBRIUM, dark=True, cache=shared_cache))
    assert len(reply["figures"]) == 2 + {"branches": 6, "theory": 0}.get(tab, 1)
    for figure in reply["figures"].values():
        assert_not_blank(figure)


@examples(25)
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


def test_spinodals_are_named_where_they_can_be_told_from_their_transition_and_hidden_with_the_numbers(shared_cache):
    def labels(*edits):
        edits = [("preset", "02-first-order"), ("view.plots", "branches"), *edits]
        figure = finish(*edits, **EQUILIBRIUM, cache=shared_cache)["figures"]["branches"]
        return [note["text"] for note in figure["layout"]["annotations"]]

    spinodals = ["new valley appears at 4.369: spinodal", "old valley vanishes at 4.407: spinodal"]
    assert labels() == ["jump at 4.374: first order", *spinodals]
    assert labels(("view.zoom", [3, 6])) == ["jump at 4.374: first order"]
    assert labels(("view.hide", True)) == []


def test_a_transition_at_a_round_number_and_the_heights_in_relief_are_hidden_too():
    assert without_numbers(blank(Theme(), "", "No result"), Theme())["layout"]["annotations"]
    canvas = Canvas()
    upright(canvas, "continuous 4", 4)
    marked = canvas.figure("", {}, {})
    assert without_numbers(marked, Theme())["layout"]["annotations"] == []
    relief = ask(("view.relief", "surface"), ("view.hide", True), **EQUILIBRIUM)["figures"]["landscape"]
    assert relief["layout"]["scene"]["zaxis"]["showticklabels"] is False


def test_in_relief_each_minimum_has_its_number_above_the_surface_and_the_axes_are_in_words():
    edits = [("preset", "02-first-order"), ("view.plots", "landscape"), ("view.relief", "surface")]
    figure = ask(*edits, **EQUILIBRIUM)["figures"]["landscape"]
    surface, *_, stems, heads = figure["data"]
    assert sorted(note["text"] for note in figure["layout"]["scene"]["annotations"]) == ["1", "1", "1", "2"]
    assert heads["z"].exact.min() > np.nanmax(surface["z"].exact)
    assert np.nanmin(stems["z"].exact) == 0
    titles = [figure["layout"]["scene"][f"{name}axis"]["title"]["text"] for name in "xy"]
    assert titles == ["w₁ away from w₂", "w₃ away from w₁, w₂"]


def test_on_a_phone_the_branches_have_a_legend_of_what_is_drawn():
    edits = [("view.plots", "branches"), ("pin.add", ""), ("clusters.0.p", 0.7), ("view.hide", True)]
    (key,) = finish(*edits, **EQUILIBRIUM, compact=True)["figures"]["branches"]["layout"]["annotations"]
    shown = [word in key["text"] for word in ("lowest", "metastable", "unstable", "p₁ = 0.8")]
    assert shown == [True, False, True, True]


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
