"""The playground with shapes, Gaussian clusters and painted points."""

import json
from functools import partial

import numpy as np
import pytest

import lvqdash
from lvqdash.content.loader import built_in
from lvqdash.scenario.links import read_link
from lvqdash.web.pages.lessons.exercise import quick_context
from lvqdash.web.pages.lessons.quantities import QuantitySource
from lvqdash.web.pages.playground.notes import notes_on
from lvqdash.web.site import SCENARIO_PAGES
from tests.web import asking
from tests.web.asking import check_figures, dropped, plotted

PATH, PAGE = "/playground", SCENARIO_PAGES["playground"]
ask, finish = partial(asking.ask, path=PATH), partial(asking.finish, path=PATH)
state_of = partial(asking.state_of, path=PATH)
BLANK = [("source", "drawn"), ("paint.clear", "")]


def after(*edits):
    reply = ask(*edits)
    assert reply["refused"] == {}
    return state_of(reply).scenario


def of_preset(name, **changes):
    return lvqdash.run(built_in().presets["playground"][name].scenario.to_dict() | changes)


def test_the_page_opens_on_a_finished_run_of_the_library():
    reply, result = ask(), of_preset("01-moons", points=60)
    check_figures(reply)
    headline = f"LVQ1 gets {100 * result.test_error[-1]:#.3g} % wrong on the held-out points after 10 epochs."
    assert (reply["pending"], reply["texts"]["headline"].replace("\xa0", " ")) == (None, headline)
    assert "points" not in read_link(reply["link"]).scenario


def test_the_presets_show_what_they_say():
    assert of_preset("03-xor").test_error[-1] < 0.05 < 0.25 < of_preset("03-xor", K=2).test_error[-1]
    assert len(of_preset("05-dead").dead) > len(of_preset("05-dead", rule={"name": "ng", "lambda": 0.5}).dead) == 0
    assert of_preset("05-dead", rule={"name": "ng", "lambda": 0.5}).distortion[-1] < 0.5
    online = of_preset("04-k-means")
    assert online.distortion[-1] == pytest.approx(online.k_means_distortion, rel=0.02)
    mistakes = of_preset("10-iris").confusion * (1 - np.eye(3))
    assert mistakes.sum() == mistakes[1:, 1:].sum() > 0


@pytest.mark.parametrize("name", ["01-moons", "03-xor", "10-iris", "11-digits", "13-breast-cancer"])
def test_the_curves_of_the_presets_show_learning(name):
    errors = of_preset(name, points=2).test_error
    assert errors[-1] < min(errors[0] / 3, 0.07)


def test_every_rule_with_labels_learns_on_the_page_as_it_opens():
    for name in ("lvq_plus", "lvq21", "lfm", "glvq", "rslvq"):
        errors = lvqdash.run(after(("rule.name", name))).test_error
        assert errors[-1] < errors[0] / 2, name
    assert "start on one spot" in ask(("rule.name", "lvq21"), ("init.at", "means"), ("seed", 0))["texts"]["remark"]


def test_the_roc_curve_of_breast_cancer_finds_the_malignant():
    link = ask(("preset", "13-breast-cancer"), ("runs", 1))["link"]
    figure = finish(link=link.replace("&end", "&view.plots=roc&end"))["figures"]["roc"]
    assert "malignant found" in figure["layout"]["yaxis"]["title"]["text"]


def test_a_start_by_order_parameters_becomes_points_only_when_it_must():
    fields = 'task = "walkthrough"\nclusters = [{p = 0.5}, {p = 0.5}]\nrule = "vq"\neta = 0.2\nalpha_max = 15\n'
    link = dropped(fields + "init.R = [[0, -1], [2, 3]]")["link"]
    start = lvqdash.run(state_of(ask(link=link)).scenario).start
    for edit, K in (("K", 4), 4), (("K", 1), 1), (("rule.name", "som"), 2):
        reply = ask(edit, link=link)
        points = state_of(reply).scenario.init.points
        assert (len(points), reply["notes"]) == (K, [])
        assert np.allclose(points[:2], start[:K], atol=1e-5)
    assert state_of(ask(("rule.name", "lvq1"), link=link)).scenario.init.is_spelt_out


def test_the_elbow_says_how_to_read_it_beside_any_remark():
    reply = ask(("preset", "02-spirals"))
    assert ("Look for the elbow" in reply["slots"], reply["texts"]["remark"][:8]) == (True, "Straight")


def test_the_way_to_the_other_pages_names_a_rule_that_stands_in():
    digits = ask(("preset", "11-digits"))
    assert read_link(digits["links"]["fitted.learning"][1]).scenario["rule"]["name"] == "vq"
    assert (digits["texts"]["onward"], "onward" in ask()["texts"]) == ("There VQ stands in for LVQ1.", False)


def test_only_a_rule_with_labels_is_said_to_need_a_prototype_for_each_class():
    before = state_of(ask())
    bare = state_of(ask(("dataset.labelled", False), ("K", 2)))
    assert list(notes_on(before, bare, "view.table"))[-1] == "There are now 2 prototypes."


def test_the_learner_follows_the_classes_and_the_labels():
    more = ask(("preset", "03-xor"), ("source", "blobs"))
    assert (more["values"]["K"], more["notes"]) == (5, ["There are now 5 prototypes: LVQ1 needs one for each class."])
    assert after(("source", "blobs"), ("K", 1)).K == 5
    bare = ask(("rule.name", "lvq21"), ("rule.delta", 3), ("dataset.labelled", False))
    assert bare["notes"] == ["The rule is VQ for now: LVQ 2.1 needs labels."]
    assert "learns from labels" in ask(("rule.name", "lvq1"), link=bare["link"])["refused"]["rule.name"]
    rule = state_of(ask(("source", "ring"), link=bare["link"])).scenario.rule
    assert (rule.name, rule.delta) == ("lvq21", 3)


@pytest.mark.parametrize(("edits", "K"), [([], 9), ([("K", 13)], 12), ([("K", 64)], 63), ([("K", 1)], 3)])
def test_the_prototypes_fill_the_grid(edits, K):
    assert after(("rule.name", "som"), ("rule.rows", 3), *edits).count == K


def test_the_settings_suit_a_table_and_a_plane():
    on_table = ask(("source", "wine"))
    assert "η = 0.5" in on_table["notes"][0]
    assert lvqdash.run(state_of(on_table).scenario).theory.scenario.labels == (0, 1, 2)
    assert after(("preset", "11-digits"), ("eta", 5), ("source", "moons")).eta == 0.2


def test_dragged_starts_survive_another_count_but_not_other_data():
    drag = ("start.1", (0.5, -2))
    before, points = of_preset("01-moons").start, after(drag).init.points
    before[1] = 0.5, -2
    assert np.allclose(points, before, atol=1e-5)
    assert (after(drag, ("K", 4)).init.points, after(drag, ("K", 12)).init.points[:8]) == (points[:4], points)
    other = ask(drag, ("source", "ring"))
    assert (state_of(other).scenario.init.points, "Your starts" in other["notes"][0]) == ((), True)


def test_painting_begins_with_the_points_shown_and_goes_on_while_nothing_is_trained():
    rows = of_preset("01-moons").training_rows.round(2)
    assert set(map(tuple, rows)) <= {point[:2] for point in after(BLANK[0]).dataset.points}
    one = ask(*BLANK, ("K", 2), ("dataset.test_share", 0), ("paint", "0,0;1,1;2,2"))
    assert "needs two classes" in one["texts"]["remark"]
    assert "paints" in one["figures"]["points"]["layout"]["meta"]
    exported = ask(link=one["link"], dialog={"kind": "plot_csv", "plot": "points"})
    assert "nothing is trained" in exported["dialog"]["problem"]
    two = ask(("view.brush", 2), ("paint", "-3,1"), ("view.brush", 0), ("paint", "1.2,1.2"), link=one["link"])
    assert state_of(two).scenario.dataset.points == ((0, 0, 1), (2, 2, 1), (-3, 1, 2))
    assert two["texts"]["headline"].startswith("LVQ1 gets 0")


def test_painting_stops_at_500_points():
    full = ask(BLANK[0], ("paint", ";".join(["1,1"] * 150)))
    assert (len(state_of(full).scenario.dataset.points), "full" in full["notes"][-1]) == (500, True)
    assert "erase some" in ask(("paint", "0,0"), link=full["link"])["refused"]["paint"]


@pytest.mark.parametrize("away", [("source", "iris"), ("preset", "03-xor"), ("reset", "")])
def test_painted_points_come_back(away):
    assert after(*BLANK, ("paint", "1,2"), away, BLANK[0]).dataset.points == ((1, 2, 1),)


def test_points_that_were_cleared_or_replaced_can_be_restored():
    for away in BLANK[1], ("preset", "09-paint"):
        assert after(*BLANK, ("paint", "1,2"), away, ("paint.restore", "")).dataset.points == ((1, 2, 1),)
    assert "painted" not in ask(BLANK[0], ("source", "ring"))["link"]


def test_more_prototypes_than_rows_leave_the_bare_points():
    reply = ask(("dataset.rows", 20), ("K", 30))
    assert "14 training rows for 30 prototypes" in reply["texts"]["remark"]
    assert sum(np.isfinite(x).sum() for _, x, _, _ in plotted(reply["figures"]["points"])) == 20


@pytest.mark.parametrize("path", ["/", "/equilibrium"])
def test_only_real_clusters_travel_between_the_pages(path):
    there = ask(("clusters.0.v", 3), path=path)["link"]
    waiting = ask(("data", there))
    assert (state_of(waiting).scenario, ask(("data", waiting["link"]), link=there, path=path)["link"]) == (
        after(),
        there,
    )
    shown = ask(("source", "clusters"), ("clusters.1.v", 2), link=waiting["link"])
    back = state_of(ask(("data", shown["link"]), link=there, path=path), path=path).scenario
    assert [cluster.v for cluster in back.clusters] == [3, 2]


def test_a_drawn_rule_comes_from_the_learning_page():
    there = ask(("preset", "16-own-rule"), path="/")
    path, link = there["links"]["rule.play"]
    reply = ask(("rule.right.3", 0.5), link=link, path=path)
    right = list(state_of(there, path="/").scenario.rule.right)
    right[3] = 0.5
    assert (list(state_of(reply).scenario.rule.right), "editor" in reply["figures"]) == (right, True)


def test_single_examples_open_here_and_their_rows_follow_the_time():
    place = dropped('task = "walkthrough"\nclusters = [{p = 0.5}, {p = 0.5}]\nrule = "lvq1"\neta = 0.2\nalpha_max = 15')
    assert (place["path"], "30\xa0examples" in ask(link=place["link"])["texts"]["headline"]) == (PATH, True)
    for times, rows in ([40], 80), ([900], 500), ([900, 10], 20):
        reply = ask(*(("alpha_max", time) for time in times), link=place["link"])
        assert state_of(reply).scenario.dataset.rows == rows


def test_the_elbow_is_a_sweep_of_the_library():
    (_, x, y, _), *_ = plotted(finish(("preset", "04-k-means"), ("view.beside", "elbow"))["figures"]["elbow"])
    assert (x.tolist(), y[4]) == (list(range(1, 13)), pytest.approx(of_preset("04-k-means", runs=3).distortion[-1]))


def test_a_lesson_reads_the_run_and_its_fitted_model():
    state, context = state_of(ask(("preset", "13-breast-cancer"), ("runs", 1))), quick_context()
    source = QuantitySource(state.scenario, lambda: PAGE.show(state, context.undrawn(["R"])).plots, context)
    result = of_preset("13-breast-cancer", runs=1)
    theory = of_preset("13-breast-cancer", runs=1, init={}).theory
    expected = {
        "distortion": result.distortion[-1], "k_means_distortion": result.k_means_distortion, "dead": 0,
        "auc": result.auc, "class_error_2": result.class_error[-1, 1], "held_out_error": result.test_error[-1],
        "error": theory.error[-1], "R_1_2": theory.R[-1, 0, 1],
    }  # fmt: skip
    assert {name: source.value(name).number for name in expected} == pytest.approx(expected, rel=1e-5)
    assert source.value("class_error_3").number is None


@pytest.mark.parametrize(("plot", "epochs"), [("points", 1e6), ("elbow", 1e5), ("ranking", 2e4)])
def test_work_that_is_too_much_for_the_page_can_be_exported_as_a_scenario(plot, epochs):
    edits = [
        ("epochs", epochs),
        ("runs", 20 if plot == "points" else 1),
        ("view.beside", plot.replace("points", "curve")),
    ]
    reply = ask(*edits, dialog={"kind": "scenario", "plot": plot}, plots={"curve": False})
    assert "Export → Scenario file" in reply["texts"]["remark"]
    scenario = json.loads(reply["dialog"]["text"])["scenario"]
    assert (scenario["epochs"], scenario["task"] == "ranking", "sweep" in scenario) == (
        epochs,
        plot == "ranking",
        plot == "elbow",
    )


def test_under_label_noise_the_plane_is_that_of_the_theory():
    link = ask(("source", "clusters"), ("K", 2), ("init.at", "origin"), ("label_noise", 0.2))["link"]
    figure = finish(link=link.replace("&end", "&view.plots=plane&end"))["figures"]["plane"]
    asking.assert_not_blank(figure)
