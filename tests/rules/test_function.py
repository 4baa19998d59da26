import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numba
import numpy as np
import pytest

import lvqdash
from lvqdash import Rule, ScenarioError
from lvqdash.scenario.files import read_file
from tests.support import scenario
from tests.web.asking import opened

RATE = 1.0


def lvq1(d, labels, label):
    f = np.zeros(len(d))
    f[d.argmin()] = 1 if labels[d.argmin()] == label else -1
    return f


def vq(d):
    return [RATE * (each == d.min()) for each in d]


def simulated(rule, executor=None, **changes):
    return lvqdash.run(scenario(**{"task": "simulation", "rule": rule, "eta": 1, "runs": 4} | changes), executor)


@pytest.mark.parametrize(("function", "K"), [(lvq1, 3), (vq, 2)])
def test_a_function_gives_the_very_runs_of_the_rule_that_it_states(function, K):
    own, built_in = simulated(function, K=K, runs=1), simulated(function.__name__, K=K, runs=1)
    np.testing.assert_allclose(own.error, built_in.error, rtol=1e-9)
    np.testing.assert_allclose(np.sort(own.Q, axis=None), np.sort(built_in.Q, axis=None), atol=1e-9)
    assert (own.theory, own.scenario.loss) == (None, built_in.scenario.loss)


def test_like_prototypes_are_matched_before_the_runs_are_averaged():
    clusters = [{"p": 0.5, "ell": 2}, {"p": 0.5, "ell": 2}]
    result = simulated(vq, clusters=clusters, eta=0.3, runs=20, times=[80])
    np.testing.assert_allclose(result.R[-1], 2 * np.eye(2), atol=0.35)


def test_prototypes_with_rates_of_their_own_are_not_exchanged():
    result = simulated(lambda d: (1.0 * (d[0] < d[1]), 0.0), runs=20, clusters=[{"p": 0.5}, {"p": 0.5}])
    assert result.Q_std[-1, 1, 1] < 1e-12 < 0.3 < result.Q[-1, 0, 0]


def test_the_distances_are_whole_and_named_labels_are_counted():
    def near_n(d, labels, label):
        return np.where(labels == 2, 1.0 * (label == 2) * (0.9e4 < d[0] < 1.1e4), 0.0)

    clusters = [{"p": 0.5, "label": "cat"}, {"p": 0.5, "label": "dog"}]
    result = simulated(near_n, clusters=clusters, N=10_000, times=[10], runs=1)
    np.testing.assert_allclose(result.R[-1], [[0, 0], [0, 1]], atol=0.04)


def test_a_constant_that_has_changed_is_not_remembered(monkeypatch):
    before = simulated(vq, eta=2)
    monkeypatch.setitem(vq.__globals__, "RATE", 2.0)
    np.testing.assert_allclose(simulated(vq, eta=1).Q, before.Q)


def test_it_goes_through_sweeps_processes_figures_and_json():
    result = simulated(Rule(function=numba.njit(lvq1)), times=None, alpha_max=5)
    assert json.loads(json.dumps(result.to_dict()))["scenario"]["rule"] == {"name": "function", "function": "lvq1"}
    assert list(result.figures()) == ["curve", "plane", "R", "Q"]
    np.testing.assert_allclose(result.figure("curve").data[0].y, result.error)
    assert len(result.figure("curve", {"pin1": lvqdash.run(scenario())}).data) > len(result.figure("curve").data)
    swept = simulated("lfm", sweep=[{"key": "rule", "values": [lvq1, "lvq1"]}, {"key": "eta", "values": [1, 2]}])
    errors = [point.error for _, point in swept.points]
    np.testing.assert_allclose(errors[:2], errors[2:])
    assert [row["rule"] for row in swept.rows()[::6]] == ["function", "lvq1"]
    assert len(swept.figures()["sweep"].data) >= 2
    with ProcessPoolExecutor(1) as executor:
        np.testing.assert_allclose(simulated(lvq1, executor).error, errors[0])


def helper(d):
    return d


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda d: helper(d), r"cannot be compiled: Untyped global name 'helper'.*\(line \d+\).*@numba.njit"),
        (lambda d: json.dumps(d), "cannot be compiled: .*dumps"),
        (lambda d: 1.0, "cannot be compiled: it must return a list or an array"),
        (lambda d: [1.0], "failed on an example: it must return one number for each prototype"),
        (lambda d: d * np.nan, "failed on an example: it returned NaN"),
        (lambda d: d * d[7], "failed on an example: index is out of bounds"),
        (lambda d, labels: d, r"must take \(d, labels, label\), or \(d\) alone"),
        (partial(lvq1, label=1), "must be a plain function, made with def or lambda, not a partial"),
    ],
)
def test_a_fault_in_the_function_is_named(rule, message):
    with pytest.raises(ScenarioError, match=f"^rule.function: .*{message}"):
        simulated(rule)


def test_a_fault_deep_in_a_run_is_not_swallowed():
    with pytest.raises(ScenarioError, match="it returned NaN"):
        simulated(lambda d: np.full(2, np.nan if d[0] > 3000 else -1.0))


@pytest.mark.parametrize("task", ["dynamics", "comparison", "sample"])
def test_it_has_no_theory(task):
    with pytest.raises(ScenarioError, match="rule: a function has no theory: give it to the task simulation"):
        lvqdash.run(scenario(task=task, rule=lvq1))


def test_code_never_comes_from_a_file_or_a_link():
    with pytest.raises(ScenarioError, match="code never comes from a file or link"):
        read_file(json.dumps(simulated(lvq1).to_dict()).encode())
    state, faults = opened("v=1&clusters.0.p=0.5&clusters.1.p=0.5&rule.function=print&eta=1&alpha_max=5&end")
    assert state.scenario.rule.has_theory
    assert "code never comes" in faults[0]
