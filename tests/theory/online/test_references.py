"""The reference results, exact limits, and values published with the theory."""

import numpy as np
import pytest
from pytest import approx

import lvqdash
from benchmarks.baseline import learning_curve
from tests.support import reference, scenario, two_clusters

PLATEAU = next(case["scenario"] for case in reference("dynamics") if "plateau" in case["name"])


@pytest.mark.parametrize("case", reference("dynamics") + reference("feature-groups"), ids=lambda case: case["name"])
def test_reference(case):
    result = lvqdash.run(case["scenario"])
    assert result.status == "ok"
    for name, expected in case["expected"].items():
        np.testing.assert_allclose(getattr(result, name), expected, rtol=1e-5, atol=1e-5)


def test_the_papers_closed_forms():
    times = np.linspace(0, 200, 50)
    result = lvqdash.run(scenario(times=times, eta=0.3, rule={"name": "lvq21", "delta": 2}))
    states = np.column_stack([result.R.reshape(-1, 4), result.Q.reshape(-1, 4)])
    np.testing.assert_allclose(states, learning_curve(0.7, 0.3, 2, times).T, atol=1e-6)


@pytest.mark.parametrize(
    ("p", "v", "error"),
    [(0.8, (1, 1), 0.15814), (0.7, (1, 1), 0.20412), (0.7, (2, 5), 0.23246), (0.6, (1, 4), 0.24691)],
)
def test_best_linear_error_also_with_a_cluster_split_in_two(p, v, error):
    first, second = two_clusters(p, v)
    assert lvqdash.run(scenario(clusters=[first, second])).best_linear_error[0] == approx(error, abs=6e-6)
    half = first | {"p": p / 2, "label": 1}
    split = scenario(clusters=[half, half, second | {"label": 2}], overlaps=[[1, 1, 0], [1, 1, 0], [0, 0, 1]])
    assert lvqdash.run(split).best_linear_error[0] == approx(error, abs=6e-6)
    np.testing.assert_allclose(
        lvqdash.run(split).error, lvqdash.run(scenario(clusters=[first, second])).error, atol=1e-7
    )


@pytest.mark.parametrize("eta", [0.2, 1])
def test_lfm_settles_at_a_distance_proportional_to_eta(eta):
    result = lvqdash.run(scenario(clusters=two_clusters(0.6), rule="lfm", eta=eta, times=[5000]))
    assert (result.error[0], result.delta_q[0] / eta) == approx((0.3155, 1.5216), abs=1e-4)


def test_rslvq_with_small_steps_finds_the_best_linear_decision():
    result = lvqdash.run(scenario(rule={"name": "rslvq", "v_soft": 2}, eta=0, times=[1e4]))
    assert result.time_unit == "alpha_tilde"
    assert (result.error[0], result.delta_q[0]) == approx((result.best_linear_error[0], 2 * np.sqrt(2)), abs=1e-6)
    assert result.angle[0] < 1e-3


def test_glvq_in_both_forms():
    fields = scenario(clusters=two_clusters(0.7, (2, 5)), eta=0.5, times=[10], init={"Q": 0.01 * np.eye(2)})
    errors = [
        lvqdash.run(fields | {"rule": {"name": "glvq", "v_g": 5, "normalised": on}}).error[0] for on in (True, False)
    ]
    assert errors == approx([0.3169, 0.3300], abs=6e-5)


def test_the_limit_of_small_eta():
    limit, small = lvqdash.run(scenario(eta=0, times=[2])), lvqdash.run(scenario(eta=1e-5, times=[2e5]))
    np.testing.assert_allclose(small.Q, limit.Q, atol=1e-4)


def test_neural_gas_without_a_neighbourhood_is_vq():
    gas, vq = (lvqdash.run(scenario(K=3, rule=rule)) for rule in ({"name": "ng", "lambda": 0}, "vq"))
    np.testing.assert_allclose(gas.Q, vq.Q, atol=1e-6)


def test_with_learning_paused_drift_and_decay_are_exponential():
    start = {"R": [[0.5, 0], [0, 0.25]], "Q": [[1, 0.2], [0.2, 1]]}
    result = lvqdash.run(
        scenario(eta={"times": [0], "values": [0]}, drift=0.3, weight_decay=0.1, init=start, times=[2])
    )
    assert result.time_unit == "alpha"
    np.testing.assert_allclose(result.R[0], np.exp(-0.8) * np.array(start["R"]), atol=1e-7)
    np.testing.assert_allclose(result.Q[0], np.exp(-0.4) * np.array(start["Q"]), atol=1e-7)


def test_a_jump_in_the_priors_is_two_runs_end_to_end():
    jump = {"times": [5, 5], "values": [0.8, 0.3]}
    whole = lvqdash.run(scenario(clusters=[{"p": jump}, {"p": 0.5}], times=[9]))
    first = lvqdash.run(scenario(clusters=two_clusters(0.8), times=[5]))
    second = lvqdash.run(scenario(clusters=two_clusters(0.3), times=[4], init={"R": first.R[0], "Q": first.Q[0]}))
    np.testing.assert_allclose(whole.Q, second.Q, atol=1e-7)
    assert (whole.error[0], whole.best_linear_error[0]) == approx((second.error[0], second.best_linear_error[0]))


def test_eta_ratio_follows_a_schedule_of_the_softness():
    rule = {"name": "rslvq", "v_soft": {"times": [0, 20], "values": [4, 1]}}
    held = lvqdash.run(scenario(rule=rule, eta=None, eta_ratio=0.5))
    np.testing.assert_allclose(held.Q, lvqdash.run(scenario(rule=rule, eta={"times": [0, 20], "values": [2, 0.5]})).Q)


def test_an_exactly_symmetric_start_never_splits():
    result = lvqdash.run(PLATEAU | {"init": {"R": np.zeros((3, 6)), "Q": 1e-4 * np.eye(3)}, "times": [5000]})
    assert result.status == "ok"
    np.testing.assert_array_equal(result.R[0, 0], result.R[0, 1])


def test_divergence_is_a_result():
    result = lvqdash.run(scenario(clusters=two_clusters(0.8), rule="lvq21", eta=0, times=[5, 20, 100]))
    assert (result.status, result.times.tolist()) == ("diverged", [5, 20])
    assert 22 < result.stopped_at < 24
    assert result.error[-1] == approx(0.2)


def test_collapse_is_a_result_with_a_full_curve_up_to_it():
    fields = scenario(clusters=two_clusters(0.6), rule="lfm", eta=0)
    result = lvqdash.run(fields | {"times": None, "alpha_max": 10})
    assert (result.status, result.stopped_at) == ("collapsed", approx(0.034, abs=1e-3))
    assert "finite η" in result.message
    assert (len(result.times), result.times[-1]) == (200, result.stopped_at)
    assert lvqdash.run(fields).to_dict()["error"] == []


def test_a_spent_budget_is_a_result(monkeypatch):
    whole = lvqdash.run(scenario(times=[0.01, 40]))
    monkeypatch.setattr("lvqdash.theory.online.integrate.BUDGET", 120)
    cut = lvqdash.run(scenario(times=[0.01, 40]))
    assert (cut.status, cut.times.tolist()) == ("stopped", [0.01])
    np.testing.assert_array_equal(cut.Q[0], whole.Q[0])
