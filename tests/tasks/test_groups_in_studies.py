"""Groups of features and their relevances in sweeps, the long run, the comparison and the searches."""

import numpy as np
import pytest
from pytest import approx

import lvqdash
from lvqdash.scenario.links import Link, write_link
from tests.support import IRRELEVANT, STRETCHED, UNLIKE, scenario, slow_but_for, two_clusters
from tests.web.asking import ask, check_figures, finish, plotted

GLVQ = {"name": "glvq", "v_g": 5}
EVEN = two_clusters(0.5)


def limit(**changes):
    return lvqdash.run(scenario(task="asymptotics", times=None, clusters=EVEN, eta=0.5) | changes)


def study(name, view=(), **changes):
    fields = scenario(clusters=EVEN, features=IRRELEVANT, rule=GLVQ, eta=2, times=None, alpha_max=10) | changes
    return {
        "path": "/studies",
        "link": write_link(Link(lvqdash.Dynamics.read(fields).brief(), {"study": name, **dict(view)})),
    }


@pytest.mark.parametrize("name", ["share", "signal"])
def test_a_swept_share_leaves_the_rest_to_the_other_groups_in_proportion(name):
    features = [
        {"share": 0.2, "signal": 0.1},
        {"share": 0.2, "signal": 0.6, "variance": 4},
        {"share": 0.6, "signal": 0.3},
    ]
    swept = lvqdash.run(scenario(features=features, sweep={"key": f"features.1.{name}", "values": [0.4]}, times=[5]))
    by_hand = [group | {name: part} for group, part in zip(features, (0.15, 0.4, 0.45), strict=True)]
    assert swept.values.ravel() == approx(lvqdash.run(scenario(features=by_hand, times=[5])).error)


def test_lvq1_stays_far_from_the_boundary_that_a_window_finds():
    assert limit(features=STRETCHED, rule="lvq1").error == approx(0.324, abs=5e-4)
    for metric_rate in (0, 0.2):
        windowed = limit(features=STRETCHED, rule={"name": "lvq21", "delta": 5}, metric_rate=metric_rate)
        assert abs(windowed.error - windowed.run.best_linear_error[-1]) <= windowed.uncertainty < 1e-4


def test_a_state_at_rest_is_found_with_its_relevances():
    settings = {"features": UNLIKE, "rule": {"name": "rslvq", "v_soft": 1}, "metric_rate": 0.2}
    found, late = limit(**settings), lvqdash.run(scenario(clusters=EVEN, eta=0.5, times=[1e5], **settings))
    assert (found.behaviour, found.message) == ("stationary", None)
    assert (found.error, found.delta_q) == approx((late.error[0], late.delta_q[0]), abs=1e-6)


@pytest.mark.parametrize("features", [STRETCHED, UNLIKE])
def test_the_critical_window_parts_rest_from_divergence(features):
    delta = limit(features=features, rule={"name": "lfm", "delta": 1}).critical_delta
    fates = [
        limit(features=features, rule={"name": "lfm", "delta": delta * factor}).behaviour for factor in (0.98, 1.02)
    ]
    assert fates == ["divergent", "stationary"]


def test_the_critical_rate_of_vq_parts_finding_the_clusters_from_missing_them():
    eta = limit(features=STRETCHED, rule="vq").critical_eta
    below, above = (limit(features=STRETCHED, rule="vq", eta=eta * factor).error for factor in (0.95, 1.05))
    assert below < 0.49
    assert above == approx(0.5, abs=1e-5)


def test_the_comparison_lets_each_rule_learn_the_metric_that_can():
    result = lvqdash.run(
        {"task": "comparison", "clusters": EVEN, "features": IRRELEVANT, "eta": 0.5, "times": [10], "metric_rate": 0.2}
    )
    learned = {title: bool(np.ptp(curve.relevances) > 0.1) for title, curve in result.curves.items()}
    assert learned == {"LVQ 2.1": True, "LFM-W": True, "GLVQ": True, "RSLVQ": True, "LVQ1": False}
    assert result.message == "LVQ1 cannot learn a metric, and keeps the plain distance."
    assert all(row.above_best_linear > -1e-4 for row in result.table)


def test_the_search_for_a_rule_keeps_it_fit_for_a_metric():
    start = {"name": "steps", "edges": [0], "right": [0, 1], "wrong": [0, -1]}
    fields = scenario(clusters=EVEN, features=IRRELEVANT, rule=start, eta=0.5, metric_rate=0.2, times=None, alpha_max=5)
    found = lvqdash.run(fields | {"task": "rule_search"})
    assert found.optimised.error < found.start.error - 0.01
    replayed = lvqdash.run(found.optimised.scenario)
    assert replayed.error[-1] == approx(found.optimised.error)
    assert replayed.relevances[-1, 0] > 1.5


@pytest.mark.slow
def test_a_schedule_is_found_that_beats_the_best_constant():
    fields = scenario(features=IRRELEVANT, rule=GLVQ, metric_rate=0.2, times=None, alpha_max=10)
    found = lvqdash.run(fields | {"task": "schedule", "key": "eta", "bounds": [0.05, 10]})
    assert found.optimised.error < found.fixed.error < found.local.error + 0.02
    assert lvqdash.run(found.optimised.scenario).error[-1] == approx(found.optimised.error)


@pytest.mark.parametrize(
    "key",
    slow_but_for(
        ["metric_rate", "rule", "features.1.variance"],
        ["metric_rate", "rule", "features.1.share", "features.1.variance", "features.1.signal"],
    ),
)
def test_the_page_sweeps_the_groups_and_the_metric(key):
    reply = finish(("view.across.key", key), **study("sweep", metric_rate=0.2))
    check_figures(reply)
    assert reply["values"]["view.across.key"] == key
    errors = np.concatenate([y for _, _, y, _ in plotted(reply["figures"]["sweep"])])
    assert np.ptp(errors) > 0.01
    assert ("cannot learn a metric are left out" in reply["texts"]["remark"]) == (key == "rule")
    headline = reply["texts"]["headline"]
    assert ("does best" in headline) != key.startswith("features")
    assert ("the noisy features'" in headline) == key.startswith("features")


def test_the_study_of_a_stored_set_simulates_the_bands_of_a_table():
    table = {"task": "data", "dataset": {"name": "wine", "whiten": False}, "runs": 1}
    fitted = lvqdash.run(table | {"rule": GLVQ, "eta": 1, "alpha_max": 1}).fitted.brief()
    reply = ask(**study("training_set", **fitted, metric_rate=0.3))
    assert "Not" not in reply["texts"]["remark"]
    assert reply["pending"]


def test_the_study_of_a_stored_set_says_that_its_theory_is_for_round_clusters():
    reply = ask(**study("training_set"))
    assert "The theory of a stored set is for round clusters" in reply["texts"]["remark"]


def test_the_study_of_a_stored_set_shows_the_metrics_slider_just_where_its_simulation_heeds_it():
    assert ask(**study("training_set", metric_rate=0.2))["values"]["metric_rate"] == 0.2
    assert "metric_rate" not in ask(**study("training_set", features=None))["values"]
