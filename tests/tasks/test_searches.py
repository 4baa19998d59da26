"""The least possible error, and the searches that come near it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import lvqdash
from lvqdash import ScenarioError
from tests.properties import examples
from tests.strategies import slider, step_rules
from tests.support import RULE_EXAMPLES, THREE_CLUSTERS, rule_id, scenario, two_clusters

WINDOW = np.array([0, 0, 1, 1, 1, 1, 1, 1, 0, 0])
TEN_STEPS = {"name": "steps", "edges": [-8, -4, -2, -1, 0, 1, 2, 4, 8], "right": WINDOW, "wrong": -WINDOW}
MARGIN = {"name": "steps", "edges": [-2], "right": [0, 1], "wrong": [0, -1]}


def searched(task, **changes):
    return lvqdash.run(scenario(**{"task": task, "eta": 0.5, "times": None, "alpha_max": 10} | changes))


def test_the_least_error_has_the_values_of_the_theory():
    result = lvqdash.run(scenario(times=[0, 0.5, 2, 10, 40]))
    assert result.least_error == approx([0.3, 0.2889, 0.2554, 0.2208, 0.2089], abs=5e-5)
    assert result.to_dict()["least_error"][-1] == result.rows()[-1]["least_error"] == result.least_error[-1]
    late = lvqdash.run(scenario(rule="lvq1", times=[1e8], overlaps=[[1, -1], [-1, 1]]))
    assert late.least_error == approx(late.best_linear_error, abs=1e-7)


def test_lvq_plus_minus_reaches_it_at_equal_priors():
    result = lvqdash.run(scenario(clusters=two_clusters(0.5), rule="lvq+/-", eta=1e-3, init={"off_plane": 1e-12}))
    assert result.error == approx(result.least_error, abs=1e-5)


@pytest.mark.parametrize(
    "changes",
    [
        {"clusters": two_clusters(v=(1, 2))},
        {"clusters": [{"p": {"times": [0, 9], "values": [0.5, 0.9]}}, {"p": 0.5}]},
        {"clusters": [{"p": 0.5, "label": 1}, {"p": 0.5, "label": 1}], "rule": "vq"},
        THREE_CLUSTERS,
        {"drift": 0.1},
        {"eta": 0},
        {"init": {"R": [[0.1, 0], [0, 0]]}},
        {"K": 3},  # the asymmetry points along a cluster
    ],
)
def test_there_is_none_where_the_bound_does_not_hold(changes):
    assert "least_error" not in lvqdash.run(scenario(**changes)).to_dict()


@examples(150)
@given(st.one_of(step_rules(), st.sampled_from(RULE_EXAMPLES)), st.data(), st.integers(2, 3), st.integers(-10, 10))
def test_no_rule_gets_below_the_least_error(rule, data, K, overlap):
    keys = ("clusters.*.p", "clusters.*.v", "clusters.*.ell", "clusters.*.ell", "weight_decay", "init.off_plane")
    p, v, first, second, decay, off_plane = (data.draw(slider(key)) for key in keys)
    result = lvqdash.run({
        "clusters": [{"p": p, "v": v, "ell": first}, {"p": 1 - p, "v": v, "ell": second}], "rule": rule, "K": K,
        "overlaps": [[1, overlap / 10], [overlap / 10, 1]], "eta": data.draw(slider("eta").filter(bool)),
        "weight_decay": decay, "init": {"asymmetry": 0, "off_plane": off_plane}, "alpha_max": 100,
    })  # fmt: skip
    assert np.all(result.error >= result.least_error - 1e-6)
    assert np.all(np.diff(result.least_error) <= 1e-12)
    assert np.all(result.least_error >= result.best_linear_error - 1e-9)


def test_the_best_rule_of_ten_steps():
    result = searched("rule_search", rule=TEN_STEPS)
    assert (result.status, result.start.error, result.optimised.error) == (
        "ok",
        approx(0.2338, abs=5e-5),
        approx(0.2228, abs=5e-5),
    )
    replayed = lvqdash.run(result.to_dict()["optimised"]["scenario"])
    rule = replayed.scenario.rule
    assert replayed.least_error[-1] < replayed.error[-1] == result.optimised.error
    assert (list(rule.edges), rule.strength) == (TEN_STEPS["edges"], 1)
    assert 2.5 < sum(rule.right[2:8]) / -sum(rule.wrong[2:8]) < 5
    assert [(row["from"], row["right"]) for row in result.rows()] == list(
        zip((None, *rule.edges), rule.right, strict=True)
    )
    assert list(result.figures()) == ["editor", "curve"]


@pytest.mark.parametrize(
    "changes",
    [
        {"K": 3, **THREE_CLUSTERS},
        {"eta": 0, "alpha_max": 3},
        {"rule": {"name": "steps", "right": [3], "wrong": [-3]}, "alpha_max": 400},
        {"drift": 0.1, "eta": {"times": [0, 5], "values": [2, 0.5]}},
    ],
    ids=["three", "small steps", "diverging", "drifting"],
)
def test_the_search_improves_on_its_start_within_the_bounds(changes):
    result = searched("rule_search", **{"rule": MARGIN} | changes)
    assert (result.status, result.runs["optimised"].scenario.rule.strength <= 1) == ("ok", True)
    assert result.optimised.error < result.start.error - 1e-3
    assert (result.message is not None) == (result.scenario.rule.strength > 1)


@pytest.mark.parametrize("rule", RULE_EXAMPLES[::2], ids=rule_id)
def test_the_best_schedule_of_eta(rule):
    result = searched("schedule", rule=rule, key="eta", eta=None, bounds=[0, 10], alpha_max=5)
    loss, runs = result.scenario.loss, result.runs
    assert result.optimised[loss] <= min(result.fixed[loss], result.local[loss]) + 1e-9
    constants = [getattr(searched("dynamics", rule=rule, eta=eta, alpha_max=5), loss)[-1] for eta in (0.1, 0.5, 2, 10)]
    assert result.fixed[loss] <= min(constants) + 1e-7
    assert getattr(lvqdash.run(result.optimised.scenario), loss)[-1] == result.optimised[loss]
    assert {run.scenario.rule for run in runs.values()} == {lvqdash.Rule(**rule)}
    assert 0 <= min(row["eta"] for row in result.rows()) <= max(row["eta"] for row in result.rows()) <= 10


@pytest.mark.parametrize(
    ("task", "changes", "message"),
    [
        ("rule_search", {}, "rule.name: must be steps, with the edges and the heights to start from, not lvq21"),
        ("schedule", {"rule": "lvq1"}, "lvq1 has no parameter to schedule; set key to eta"),
        ("schedule", {"key": "v_g"}, "key: must be eta or delta for lvq21"),
        ("schedule", {"key": "rate"}, "key: 'rate' is not known"),
        ("schedule", {"key": "eta", "eta": 0}, "eta: must be above 0"),
        ("schedule", {"key": "eta", "bounds": [1, 5000]}, "bounds: .* of eta, from 0 to 1000"),
    ],
)
def test_a_search_that_cannot_be_done_says_why(task, changes, message):
    with pytest.raises(ScenarioError, match=message):
        searched(task, **{"bounds": [1, 2] if task == "schedule" else None} | changes)


def test_a_limit_gives_way_to_early_stopping_only_where_the_run_diverges():
    def measured(measure):
        fields = scenario(times=None, alpha_max=100, sweep={"key": "rule", "values": ["lfm", "lvq+/-"]})
        return lvqdash.run(fields | {"measure": measure}).measured[:, 0]

    limit, least = measured("limit"), measured("early_stopping")
    assert measured("limit_or_least").tolist() == [limit[0], least[1]]
    assert np.all(np.abs(least - limit) > 0.005)
