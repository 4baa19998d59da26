"""The places that train on a stored set point to each other."""

import pytest

from tests.web.asking import ask, state_of

STORED = [("view.simulate", True), ("view.training_set", 3), ("view.N", 40), ("view.runs", 2)]
PLACES = {
    "learning": ("/", [("rule.name", "vq"), *STORED]),
    "studies": ("/studies", [("rule.name", "vq"), ("view.study", "training_set")]),
    "playground": (
        "/playground",
        [("source", "clusters"), ("rule.name", "vq"), ("K", 2), ("dataset.dimension", 7), ("dataset.rows", 30)],
    ),
    "equilibrium": ("/equilibrium", [("alphas", 0.15)]),
}


def followed(reply, page):
    path, link = reply["links"][f"stored.{page}"]
    return state_of({"link": link}, path)


@pytest.mark.parametrize("here", PLACES)
def test_each_place_takes_its_clusters_and_the_size_of_its_set_to_the_others(here):
    path, edits = PLACES[here]
    reply = ask(*edits, ("clusters.0.v", 0.7), path=path)
    others = {page: followed(reply, page) for page in PLACES if page != here}
    assert {key for key in reply["values"] if key.startswith("stored.")} == {f"stored.{page}" for page in others}
    assert {state.scenario.clusters for state in others.values()} == {state_of(reply, path).scenario.clusters}
    sizes = {
        "learning": lambda state: state.view.training_set,
        "studies": lambda state: state.view.set.alpha,
        "playground": lambda state: state.scenario.dataset.rows / 2 / state.scenario.dimension,
    }
    assert {size_of(others[page]) for page, size_of in sizes.items() if page != here} == {3}


def test_the_learner_goes_along_as_far_as_each_place_can_take_it():
    reply = ask(("label_noise", 0.1), ("weight_decay", 0.01), ("eta", 0.5), *STORED)
    mine, study, points = state_of(reply).scenario, followed(reply, "studies"), followed(reply, "playground").scenario
    assert (study.view.set.rule_aside, study.view.set.weight_decay) == (mine.rule, 0.02)
    assert (points.rule, points.eta, points.label_noise, points.dimension) == (mine.rule, 0.5, 0.1, 40)
    assert "stored.equilibrium" not in reply["values"]
    path, link = reply["links"]["stored.studies"]
    there = ask(("drift", 0.1), path=path, link=link)
    assert "The label noise and the drift are left out here" in there["texts"]["remark"]
    back = followed(there, "learning").scenario
    assert (back.label_noise, back.drift, back.weight_decay) == (0.1, 0, pytest.approx(0.02 * back.eta))


def test_nothing_points_where_no_set_is_stored():
    assert "stored" not in ask(("view.simulate", True), ("view.runs", 1))["values"]
    assert "stored" not in ask(path="/playground")["values"]
