"""The study "Training set", and the stored set on the other pages."""

import json

import numpy as np
import pytest

import lvqdash
from lvqdash.content.loader import built_in
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.pages.studies.set_view import SetScenarios
from lvqdash.web.panels.phrases import NO_BREAK, percent, significant
from tests.support import THREE_CLUSTERS, scenario, two_clusters
from tests.web.asking import ask, assert_not_blank, check_figures, dialog, dropped, finish, plotted, replies, state_of
from tests.web.browsing import LEARNING, STUDIES, Tab

RSLVQ = {"name": "rslvq", "v_soft": 1}


def request(rule=RSLVQ, data=None, **view):
    learner = scenario(rule=rule, times=None, alpha_max=40, **data or {})
    return {"path": "/studies", "link": write_link(Link(learner, {"study": "training_set", "set": view}))}


def curves(reply, name):
    return {label: (x, y) for label, x, y, _ in plotted(reply["figures"][name])}


def notes(reply, name):
    return [note["text"] for note in reply["figures"][name]["layout"]["annotations"]]


def test_the_curves_follow_a_drag_at_once_and_are_those_of_the_library():
    reply = ask(("view.set.weight_decay", 0.05), ("view.set.alpha", 2), **request())
    drawn = curves(reply, "errors")
    alphas, errors = drawn["test error"]
    fields = {"clusters": two_clusters(), "rule": RSLVQ, "weight_decay": 0.05, "alphas": alphas}
    assert errors == pytest.approx(lvqdash.run(fields | {"task": "training_set"}).error)
    assert set(drawn) == {"test error", "training error", "best linear", "least possible"}
    said = "With 2 examples per dimension, RSLVQ gets 4.00 % of them wrong, and 29.6 % of new ones."
    assert reply["texts"]["headline"].replace(NO_BREAK, " ") == said
    assert not {"eta", "alpha_max", "weight_decay", "init", "view.set.beta", "view.set.hot"} & reply["values"].keys()


def test_the_star_is_at_the_best_decay_and_the_ring_on_its_curve(shared_cache):
    reply = finish(**request(alpha=2.5, weight_decay=0.01), cache=shared_cache)
    check_figures(reply)
    drawn = curves(reply, "decay")
    (decays, errors), ring = drawn["test error"], drawn["your settings"]
    assert "least: 0.2805 at 0.16" in drawn
    assert ring[1] == pytest.approx(np.interp(ring[0], decays, errors), abs=1e-6)
    assert not ask(("view.set.weight_decay", 0.2), **request(alpha=2.5), cache=shared_cache)["pending"]


def test_an_approximation_is_dashed_and_a_gap_is_named():
    reply = finish(**request("vq", {"clusters": two_clusters(0.5)}, beta=1))
    check_figures(reply)
    lines = [trace for trace in reply["figures"]["match"]["data"] if trace["name"].startswith("axis match")]
    solid, dashed = (trace["x"].exact[np.isfinite(trace["y"].exact)] for trace in lines)
    assert [trace["line"]["dash"] for trace in lines] == ["solid", "dash"]
    assert (1 < dashed.min() < 1.5, 6 < dashed.max() == solid.min() < 8) == (True, True)
    assert [note.partition(":")[0] for note in notes(reply, "costs")] == ["no state", "glass", "specialised"]
    assert all(words in reply["texts"]["remark"] for words in ("only an approximation", "runs away"))


def test_the_phase_diagram_begins_coarse_and_takes_a_click():
    asked = request("vq", {"clusters": two_clusters(0.8)}, second="phases")
    every = list(replies(**asked))
    early, last = every[len(every) // 4], every[-1]
    check_figures(last)
    heights = [curves(each, "phases")["specialised: the true clusters are found"][1] for each in (early, last)]
    assert [np.nanmax(each) for each in heights] == pytest.approx([8, 8], rel=1e-4)
    assert len(heights[0]) < len(heights[1]) / 2
    assert {note.partition(":")[0] for note in notes(last, "phases")} == {
        "no state",
        "glass",
        "unspecialised",
        "specialised",
    }
    for place, alpha, beta, phase in (("13.04 6", 13, 0.167, "unspecialised"), ("2 0", 2, None, "glass")):
        reply = ask(("view.set.place", place), **asked)
        assert (reply["values"]["view.set.alpha"], reply["values"]["view.set.beta"]) == (alpha, beta)
        assert phase in reply["texts"]["headline"]


def test_the_simpler_theories_meet_the_exact_one_when_training_is_hot():
    reply = finish(**request("vq", beta=0.001, alpha=5000, low=2000, high=20000, hot=True, annealed=True))
    for plot, name in (("match", "axis match"), ("costs", "test cost")):
        drawn = curves(reply, plot)
        for simpler in ("hot limit", "annealed"):
            x, y = drawn[simpler]
            end = np.nanargmax(x)
            assert y[end] == pytest.approx(np.interp(x[end], *drawn[name]), abs=2e-3)


@pytest.mark.parametrize(
    ("view", "words"),
    [({}, "finite β"), ({"beta": 0.5, "weight_decay": 0.1}, "no weight decay"), ({"beta": 2}, "β·v < 1")],
)
def test_a_simpler_theory_that_does_not_apply_says_why(view, words):
    reply = finish(**request("vq", annealed=True, **view))
    assert (words in reply["texts"]["remark"], "annealed" in curves(reply, "costs")) == (True, False)


@pytest.mark.parametrize(("rule", "view"), [(RSLVQ, {}), ("vq", {}), ("vq", {"beta": 1})])
def test_training_comes_in_parts_and_gives_the_numbers_of_the_library(rule, view):
    asked = request(rule, simulate=True, N=30, runs=2, high=30, second="costs", **view)
    every = list(replies(**asked))
    text = dialog("scenario", plot="costs", request=asked)["text"]
    across, chosen = map(lvqdash.run, json.loads(text)["other_scenarios"])
    points = sorted([*zip(across.alphas, across.e_train, strict=True), (3, chosen.e_train[0])])
    assert len(every) > 1
    assert curves(every[-1], "costs")["simulated mean, training cost"] == pytest.approx(np.transpose(points))
    simulated = percent(chosen.error[0]) if rule == RSLVQ else significant(chosen.match[0])
    assert every[-1]["texts"]["headline"].endswith(f", and {simulated} in simulation.")
    assert dropped(text)["link"] == every[-1]["link"]


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (request("lvq1"), "LVQ1 has no theory on a stored set; choose GLVQ, RSLVQ, VQ or Neural Gas."),
        (request(data={"K": 3}), "The theory of a stored set is for two prototypes, not 3; set K to 2."),
        (request(weight_decay=0), "The weight decay κ must be above 0 for RSLVQ"),
        (request(data={"clusters": [{"p": 0.5}, {"p": 0.3}, {"p": 0.2}], "K": 3}), "give the clusters two labels"),
        (request("vq", THREE_CLUSTERS), "VQ has a theory for two clusters, not 3; remove the others."),
        (request("lfm", {"eta": 0, "drift": 0.1}), "has no theory"),
    ],
)
def test_what_the_theory_lacks_is_named_and_can_be_simulated(asked, words):
    reply = ask(**asked)
    assert words in reply["texts"]["remark"]
    path, link = reply["links"]["stored.learning"]
    simulated = finish(("view.runs", 2), ("view.N", 30), path=path, link=link)
    assert state_of(simulated).scenario.rule == state_of(reply, "/studies").scenario.rule
    assert simulated["texts"]["remark"].startswith("Each run reuses 90 stored examples")


def test_a_drag_of_the_size_keeps_the_runs_at_the_other_sizes():
    asked = request(simulate=True, N=30, runs=2, high=30, second="costs", alpha=50)
    # There is no cache, so the runs can only come from the progress that the browser holds.
    work = {}
    for before in replies(**asked):
        work = {name: held or work[name] for name, held in before["work"].items()}
    drag = ask(("view.set.alpha", 7), **asked, work=work)
    after = finish(("view.set.alpha", 7), **asked, work=work)
    old, held, new = (
        dict(zip(*curves(each, "errors")["simulated mean, test error"], strict=True)) for each in (before, drag, after)
    )
    assert (old.keys() - held.keys(), new.keys() - held.keys(), len(held)) == ({50}, {7}, 8)
    assert held.items() <= old.items() and held.items() <= new.items()
    assert after["texts"]["headline"].endswith(f"{percent(new[7])} in simulation.")


def test_a_link_without_a_theory_keeps_its_rule_and_opens_on_the_simulation():
    asked = request("lvq1", N=30, runs=2)
    reply = finish(**asked)
    check_figures(reply)
    assert state_of(reply, "/studies") == state_of(asked, "/studies")
    drawn = curves(reply, "curve")
    training, test = (percent(drawn[name][1][-1]) for name in ("training error", "test error"))
    assert reply["texts"]["headline"].endswith(f"LVQ1 gets {training} of them wrong, and {test} of new ones.")
    assert dropped(dialog("scenario", plot="curve", request=asked)["text"])["link"] == reply["link"]


@pytest.mark.parametrize(
    ("page", "preset"), [(page, name) for page in ("studies", "learning") for name in built_in().presets[page]]
)
def test_the_tab_opens_on_a_result_after_each_preset_and_loses_nothing(page, preset):
    tab = Tab(path=STUDIES if page == "studies" else LEARNING).edit(("preset", preset)).go(STUDIES)
    before = tab.edit(("view.study", "sweep")).state
    there = tab.edit(("view.study", "training_set")).state
    assert (there.scenario.clusters, there.scenario.labels) == (before.scenario.clusters, before.scenario.labels)
    assert ("stands in" in tab.notes) == (there.scenario.rule != before.scenario.rule)
    scenarios = SetScenarios(there.scenario, there.view.set)
    is_pair = len(there.scenario.labels) == len(there.scenario.clusters) == 2
    assert scenarios.has_theory == (is_pair and not there.scenario.features)
    assert scenarios.has_theory or scenarios.trained_on_line().stored == 300
    assert tab.edit(("view.study", "sweep")).state == before


def test_from_the_first_state_rslvq_stands_in_until_the_user_chooses_a_rule():
    reply = ask(("rule.delta", 7), ("view.study", "training_set"), path=STUDIES)
    assert_not_blank(reply["figures"]["errors"])
    assert reply["texts"]["remark"].startswith("LVQ 2.1 has no theory on a stored set, so RSLVQ stands in.")
    tab = Tab(reply["link"], STUDIES).edit(("rule.name", "glvq"), ("view.study", "sweep"))
    assert (tab.scenario.rule.name, tab.edit(("rule.name", "lvq21")).scenario.rule.delta) == ("glvq", 7)


def test_a_drawing_returns_whole_when_the_tab_is_left():
    tab = Tab(path=STUDIES).edit(("rule.name", "steps"), ("rule.wrong.1", -0.4))
    before = tab.state
    assert tab.edit(("view.study", "training_set")).scenario.rule.name == "rslvq"
    assert tab.edit(("view.study", "sweep")).state == before


def test_each_kind_of_rule_keeps_its_own_settings():
    there = ask(("view.set.beta", 2), ("view.set.second", "phases"), ("rule.name", "glvq"), **request("vq"))
    assert (there["values"]["view.set.weight_decay"], there["values"]["view.set.second"]) == (0.01, "decay")
    back = ask(("rule.name", "vq"), path="/studies", link=there["link"])["values"]
    assert [back[f"view.set.{key}"] for key in ("weight_decay", "beta", "second")] == [0, 2, "phases"]


def test_the_learning_page_parts_the_training_error_from_the_test_error():
    edits = {"rule.name": "rslvq", "alpha_max": 1000, "view.simulate": True, "view.training_set": 2, "view.runs": 8}
    reply = finish(*edits.items())
    check_figures(reply)
    drawn = curves(reply, "curve")
    assert drawn["training error"][1][-1] < drawn["RSLVQ"][1][-1] < drawn["test error"][1][-1]
    assert drawn["early stopping"][1] == drawn["test error"][1].min()
    assert "Early stopping at the star" in reply["texts"]["remark"]
    assert reply["texts"]["headline"].startswith(f"RSLVQ gets {percent(drawn['test error'][1][-1])} wrong on new")
    table = dialog("run_csv", ("view.runs", 1), plot="curve", request={"link": reply["link"]})["text"]
    assert ("train_error" in table, state_of(dropped(table)).view.training_set) == (True, 2)
    refused = ask(("view.N", 10**4), link=reply["link"])["texts"]["remark"]
    assert refused.startswith("Not simulated: 20,000 examples of 10,000 numbers are too many to store")


def test_the_equilibriums_diagram_against_beta_has_the_exact_line(shared_cache):
    link = Link(
        {"task": "equilibrium", "clusters": two_clusters(0.8), "alphas": 4}, {"tab": "phases", "against": "beta"}
    )
    drawn = curves(finish(path="/equilibrium", link=write_link(link), cache=shared_cache), "phases")
    (beta, exact), (_, approximate) = drawn["exact line"], drawn["its approximate continuation"]
    assert exact[beta.round(6) == 0.1] == pytest.approx(3.359050, rel=1e-5)
    assert (beta[np.isfinite(exact)].max(), np.isfinite(approximate[-1])) == (pytest.approx(0.26), True)
