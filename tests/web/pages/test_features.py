import json

import numpy as np
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

import lvqdash
from lvqdash.figures.catalogue import figures_for
from lvqdash.figures.names import pin_names
from lvqdash.figures.parts import Canvas
from lvqdash.prices.limit import whole_estimate
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.pages.learning.view import TABS
from tests.properties import examples
from tests.support import IRRELEVANT, UNLIKE, two_clusters
from tests.web.asking import ask, assert_not_blank, check_figures, dropped, finish, plotted, state_of
from tests.web.browsing import EQUILIBRIUM, LEARNING, STUDIES, Tab

SHARE, VARIANCE, SIGNAL = (f"features.1.{name}" for name in ("share", "variance", "signal"))
RELEVANCES = ("preset", "18-relevances")
FITTED = [
    {"share": 0.5, "variance": [0.3, 0.5], "overlaps": [[0.2, -0.2], [-0.2, 0.2]]},
    {"share": 0.3, "variance": [1, 2], "overlaps": [[0.5, -0.5], [-0.5, 0.5]]},
    {"share": 0.2, "variance": [6, 4], "overlaps": [[0.3, -0.3], [-0.3, 0.3]]},
]


def learner(**changes):
    fields = {"clusters": two_clusters(), "rule": {"name": "lvq21", "delta": 3}, "eta": 0.5, "alpha_max": 10}
    return Dynamics.read(fields | changes)


FROM_A_TABLE = learner(overlaps=[[1, -1], [-1, 1]], features=FITTED)
TABLE_LINK = write_link(Link(FROM_A_TABLE.brief()))


def on_sliders(tab):
    return [tab.values[key] for key in (SHARE, VARIANCE, SIGNAL)]


@pytest.mark.parametrize(("key", "value"), [(SHARE, 0.05), (VARIANCE, 4.1), (SIGNAL, 0.05)])
def test_the_first_move_of_each_slider_makes_features_noisy_and_learning_harder(key, value):
    tab = Tab()
    before = lvqdash.run(tab.scenario).error[-1]
    assert on_sliders(tab) == [0, 4, 0]
    assert tab.edit((key, value)).values[key] == value
    assert ("50\N{NO-BREAK SPACE}% of the features" in tab.notes) == (key != SHARE)
    assert lvqdash.run(tab.scenario).error[-1] > before + 1e-4


def test_a_share_of_zero_makes_the_clusters_round_and_keeps_the_other_sliders():
    tab = Tab()
    before = tab.scenario
    noisy = tab.edit((VARIANCE, 9), (SIGNAL, 0.3), (SHARE, 0.2)).scenario
    assert tab.edit((SHARE, 0)).scenario == before
    assert on_sliders(tab.edit((SHARE, 0))) == [0, 9, 0.3]
    assert tab.edit((SHARE, 0.2)).scenario == noisy
    assert "0.999" in tab.edit((SHARE, 1)).refused[SHARE]


@pytest.mark.parametrize(
    ("away", "back", "words"),
    [
        ([("rule.name", "lvq1")], ("rule.name", "rslvq"), "LVQ1 cannot learn a metric, so ρ waits for LVQ 2.1"),
        ([("rule.normalised", True)], ("rule.normalised", False), "until that form is off"),
        (
            [("rule.name", "lfm"), ("rule.name", "steps"), ("rule.right.0", 0.5)],
            ("rule.wrong.0", -0.5),
            "push as hard as they pull",
        ),
    ],
)
def test_the_metric_waits_for_a_rule_that_can_learn_one(away, back, words):
    tab = Tab().edit(RELEVANCES, *away)
    assert (tab.refused, tab.scenario.metric_rate, tab.values["metric_rate"]) == ({}, 0, 0.2)
    assert "not learned for now" in tab.notes
    assert words in ask(link=tab.links[LEARNING])["texts"]["remark"]
    assert tab.edit(("metric_rate", 0.7)).values["metric_rate"] == 0.7
    assert tab.edit(back).scenario.metric_rate == 0.7
    assert "learned again" in tab.notes
    assert tab.edit(*away[-1:], ("metric_rate", 0), back).scenario.metric_rate == 0


def test_a_rate_that_must_wait_is_explained_even_where_a_verdict_has_the_remark():
    on_wine = [("preset", "12-digits-theory"), ("source", "wine"), ("runs", 1), ("alpha_max", 1)]
    link = ask(*on_wine, path="/playground")["link"]
    [note] = ask(("metric_rate", 0.3), link=link, path="/playground")["notes"]
    assert note.startswith("LVQ1 cannot learn a metric, so ρ waits")


@pytest.mark.parametrize("features", [None, [{"share": 0.5, "signal": 1}, {"share": 0.5, "variance": 4, "signal": 0}]])
def test_a_walkthrough_in_the_plane_opens_with_its_own_metric_and_not_with_a_matrix(features):
    run = learner(overlaps=[[1, -1], [-1, 1]], features=features, metric_rate=0.3).as_task(lvqdash.Walkthrough)
    opened = dropped(json.dumps(run.to_dict()))
    assert (opened["path"], opened["notes"]) == (LEARNING, [])
    curves = {name: y for name, _, y, _ in plotted(finish(link=opened["link"])["figures"]["run_curve"])}
    assert curves["this run"][-1] == lvqdash.run(run).error[-1]


def test_a_stored_set_that_is_too_large_through_its_groups_is_not_blamed_on_n():
    many = learner(features=[{"share": 0.125, "variance": g + 1} for g in range(8)], K=5)
    stored = many.as_task(lvqdash.Simulation, {"N": 100, "training_set": 3})
    assert "fewer groups of features" in whole_estimate(stored).advice
    assert whole_estimate(stored.as_task(lvqdash.Simulation, {"N": 2000})).advice.startswith("lower N")


def test_a_drawn_rule_takes_the_groups_and_the_metric_to_the_playground():
    here = ask(("rule.name", "steps"), ("metric_rate", 0.3), link=TABLE_LINK)
    path, link = here["links"]["rule.play"]
    there = state_of({"link": link}, path).scenario
    assert (there.features, there.metric_rate) == (FROM_A_TABLE.features, 0.3)


def test_an_opened_pin_keeps_its_own_rate_of_the_metric():
    tab = Tab().edit(RELEVANCES, ("rule.name", "lvq1"), ("pin.open", 1), ("eta", 1))
    assert (tab.scenario.rule.name, tab.scenario.metric_rate, tab.values["metric_rate"]) == ("glvq", 0, 0)


def test_round_clusters_leave_the_metric_nothing_to_weigh():
    reply = ask(("metric_rate", 0.5))
    assert "nothing to weigh" in reply["texts"]["remark"]
    assert {"ellipses", "relevances"}.isdisjoint(reply["figures"])


def test_the_headline_and_the_formulas_say_what_is_learned():
    reply = ask(RELEVANCES, ("view.tab", "rule"))
    assert list(reply["figures"]) == ["curve", "relevances", "ellipses"]
    assert reply["texts"]["headline"].endswith("The quiet features count 20 times as much.")
    assert "The relevances follow" in reply["slots"]
    assert "No metric is learned" in ask(RELEVANCES, ("metric_rate", 0), ("view.tab", "rule"))["slots"]


def test_groups_from_a_table_stay_whole_through_edits_and_pages():
    tab = Tab(TABLE_LINK)
    assert SHARE not in tab.values
    assert "3\N{NO-BREAK SPACE}groups of features, with 0.3 to 6 times" in ask(link=TABLE_LINK)["texts"]["groups"]
    assert "make the clusters round first" in tab.edit((SHARE, 0.5)).refused[SHARE]
    tab.edit(("K", 4), ("rule.name", "vq"), ("clusters.add", ""))
    assert tab.scenario.features[2].variance == (6, 4, 5)
    np.testing.assert_allclose(tab.scenario.mixture.group_T[:, 2], np.outer([0.5, 0.3, 0.2], [0, 0, 1]), atol=1e-9)
    tab.go(STUDIES, EQUILIBRIUM).edit(("clusters.remove", 2)).go(LEARNING)
    assert tab.scenario.features == FROM_A_TABLE.features
    tab.edit(("overlaps.0.1", 0.3))
    assert (tab.refused, "their own overlaps" in tab.notes) == ({}, True)
    np.testing.assert_allclose(tab.scenario.mixture.T, [[1, 0.3], [0.3, 1]], atol=1e-8)


@pytest.mark.parametrize("edit", [("features.round", ""), ("preset", "03-lvq1"), ("reset", "")])
def test_groups_from_a_table_are_put_aside_and_can_be_restored(edit):
    tab = Tab(TABLE_LINK).edit(edit)
    assert tab.scenario.features is None
    assert "Restore the groups" in tab.notes
    tab.edit((VARIANCE, 2), ("overlaps.0.1", -1), ("features.restore", ""))
    assert tab.scenario.features == FROM_A_TABLE.features


def test_the_equilibrium_says_that_it_leaves_the_groups_out_and_learning_finds_them_again():
    tab = Tab().edit(RELEVANCES)
    before = tab.scenario
    assert tab.go(EQUILIBRIUM).scenario.features is None
    assert "round clusters alone" in tab.notes
    assert tab.go(LEARNING).scenario == before
    assert tab.go(EQUILIBRIUM).edit(("preset", "02-first-order")).go(LEARNING).scenario.features == before.features
    assert "round clusters alone" not in tab.edit((SHARE, 0)).go(EQUILIBRIUM).notes
    assert tab.go(LEARNING).scenario.features is None


def test_pins_are_named_by_their_groups_and_their_metric():
    shown = learner(features=IRRELEVANT, metric_rate=0.2)
    wider = [IRRELEVANT[0], IRRELEVANT[1] | {"variance": 9}]
    changes = [{"metric_rate": 0}, {"metric_rate": 1}, {"features": None}, {"features": wider}]
    pins = {number: shown.as_task(Dynamics, change) for number, change in enumerate(changes, 1)}
    assert list(pin_names(pins, shown).values()) == ["no learned metric", "ρ = 1", "round clusters", "u = 9"]
    assert pin_names({1: pins[1]}, learner()) == {1: "ψ = 0.9, u = 4, μ = 0"}
    assert pin_names({1: FROM_A_TABLE}, FROM_A_TABLE.as_task(Dynamics, {"features": None})) == {
        1: "3 groups of features"
    }


@pytest.mark.parametrize(
    ("edits", "plot", "trace"),
    [
        ([("view.simulate", True), ("view.N", 10), ("view.runs", 2)], "relevances", "simulated mean of group 2"),
        ([("view.simulate", True), ("view.N", 10), ("view.training_set", 2)], "curve", "training error"),
        ([("view.main", "run")], "run_plane", "this run"),
        ([(SHARE, 0.995), ("view.main", "run")], "run_plane", "this run"),
    ],
)
def test_a_small_group_raises_the_dimension_of_the_runs(edits, plot, trace):
    reply = finish(RELEVANCES, ("alpha_max", 2), *edits)
    check_figures(reply)
    assert "N is raised from" in reply["texts"]["remark"]
    assert trace in [each["name"] for each in reply["figures"][plot]["data"]]


def test_examples_that_pass_to_a_cluster_of_another_shape_are_played_as_they_are_drawn():
    clusters = [{"p": {"times": [0, 10], "values": [1, 0]}}, {"p": 1}]
    sample = lvqdash.run(learner(clusters=clusters, features=UNLIKE).as_task(lvqdash.Sample))
    sent = figures_for(sample, Canvas())["span"]()["layout"]["meta"]["projection"]
    played = sent["centres"][0] + sent["spreads"][0] * sent["noise"].exact[: sent["stride"]].reshape(-1, 2)
    drawn = sample.figure("span", cursor=0).data[0]
    np.testing.assert_allclose(played, np.column_stack([drawn.x, drawn.y]), atol=1e-12)


def logarithmic(low, high):
    return st.floats(np.log(low), np.log(high)).map(lambda power: float(f"{np.exp(power):.3g}"))


SLIDERS = {
    SHARE: st.integers(0, 19).map(lambda stop: stop / 20),
    VARIANCE: logarithmic(0.1, 20),
    SIGNAL: st.integers(0, 20).map(lambda stop: stop / 20),
    "metric_rate": st.just(0.0) | logarithmic(0.01, 2),
}


@seed(30)
@examples(150)
@given(
    st.fixed_dictionaries(SLIDERS).flatmap(lambda values: st.permutations(list(values.items()))),
    st.sampled_from(["lvq1", "lvq21", "lfm", "glvq", "rslvq", "vq"]),
    st.sampled_from([[], [("K", 3)], [("clusters.add", "")]]),
    st.sampled_from(list(TABS)),
)
def test_every_position_of_the_four_sliders_gives_true_values_and_plots(moves, rule, further, tab):
    reply = finish(*moves, ("rule.name", rule), *further, ("view.tab", tab))
    check_figures(reply)
    wanted, scenario = dict(moves), state_of(reply).scenario
    # After a share of 0, another of the three sliders brings noisy features back.
    if not wanted[SHARE] and scenario.features:
        del wanted[SHARE]
    assert {key: reply["values"][key] for key in wanted} == wanted
    assert ("ellipses" in reply["figures"]) == bool(scenario.features)
    assert ("relevances" in reply["figures"]) == scenario.learns_relevances
    for figure in reply["figures"].values():
        assert_not_blank(figure)
    assert np.isfinite(reply["figures"]["curve"]["data"][0]["y"].exact).all()
    if scenario.learns_relevances:
        relevances = np.column_stack([trace["y"].exact for trace in reply["figures"]["relevances"]["data"]])
        np.testing.assert_allclose(relevances @ scenario.mixture.shares, 1, rtol=1e-9)
