import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx

import lvqdash
from lvqdash.cli import main
from lvqdash.figures.results import figures_for
from lvqdash.solvers.online.stepwise import growing, grown
from lvqdash.tasks.dynamics import DynamicsResult
from tests.strategies import learners
from tests.support import scenario, two_clusters


def limit(p, rule, v=(1, 1), ell=1, **more):
    return lvqdash.run({"task": "asymptotics", "clusters": two_clusters(p, v, ell), "rule": rule} | more)


@pytest.mark.parametrize(
    ("p", "v", "rule", "rate", "behaviour", "error"),
    [
        (0.6, (1, 1), {"name": "lfm"}, {"eta": 0.5}, "stationary", 0.3155),
        (0.6, (1, 1), {"name": "lfm", "delta": 8}, {"eta": 1}, "stationary", 0.3145),
        (0.6, (1, 1), {"name": "lfm", "delta": 3}, {"eta": 0.5}, "stationary", 0.3082),
        (0.6, (1, 1), {"name": "lfm", "delta": 4.5}, {"eta": 1}, "stationary", 0.2765),
        (0.6, (1, 1), {"name": "lfm", "delta": 3}, {"eta": 1}, "divergent", 0.23093),
        (0.8, (1, 1), {"name": "lvq21", "delta": 5}, {"eta": 0}, "divergent", 0.15814),
        (0.8, (1, 1), {"name": "lvq21", "delta": 1}, {"eta": 1}, "divergent", 0.15814),
        (0.8, (1, 1), {"name": "lvq21"}, {"eta": 0}, "divergent", 0.2),
        (0.7, (2, 5), {"name": "glvq", "v_g": 5}, {"eta_ratio": 0.1}, "divergent", 0.23246),
        (0.7, (1, 1), {"name": "rslvq", "v_soft": 1}, {"eta_ratio": 1}, "stationary", 0.2385),
        (0.7, (1, 1), {"name": "rslvq", "v_soft": 20}, {"eta_ratio": 1}, "stationary", 0.2062),
        (0.6, (1, 4), {"name": "rslvq", "v_soft": 3}, {"eta": 0}, "stationary", 0.2499),
    ],
)
def test_the_limit_lies_within_its_uncertainty(p, v, rule, rate, behaviour, error):
    result = limit(p, rule, v, **rate)
    assert result.behaviour == behaviour
    assert abs(result.error - error) <= result.uncertainty + 5e-5 < 1e-3


def test_a_collapse_and_an_unstable_root_are_not_called_stationary():
    assert limit(0.6, "lfm", eta=0).behaviour == "collapsed"
    symmetric = limit(0.5, "vq", eta=0.5, asymmetry=0)
    assert (symmetric.behaviour, "unstable" in symmetric.message) == ("undecided", True)


@pytest.mark.parametrize(("v", "eta"), [((1, 1), 1), ((2, 2), 0.3), ((1, 3), 0.5)])
def test_the_critical_window_parts_the_runs_that_settle_from_those_that_diverge(v, eta):
    critical = limit(0.6, {"name": "lfm", "delta": 20}, v, eta=eta).critical_delta
    below, above = (limit(0.6, {"name": "lfm", "delta": share * critical}, v, eta=eta) for share in (0.97, 1.03))
    assert (below.behaviour, above.behaviour) == ("divergent", "stationary")
    assert v[0] != v[1] or critical == approx(4 * eta * v[0])


@pytest.mark.parametrize(("v", "ell"), [(1, 1), (2, 1.5)])
def test_the_critical_rate_of_vq(v, ell):
    expected = 2 / math.pi * ((1 + ell**2 / v) ** 2 - 1)
    assert limit(0.5, "vq", (v, v), ell, eta=0.5).critical_eta == approx(expected, rel=1e-4)


@settings(max_examples=25)
@given(learners(most_clusters=3))
def test_any_learner_gets_a_verdict(fields):
    result = lvqdash.run({key: value for key, value in fields.items() if key != "alpha_max"} | {"task": "asymptotics"})
    assert 0 <= result.error <= 1 + 1e-12
    assert result.uncertainty > 0
    json.dumps([result.to_dict(), figures_for(result)], allow_nan=False)


@pytest.mark.parametrize(
    ("p", "end", "delta", "fixed", "local", "optimised"),
    [(0.8, 10, 6.8, 0.18168, 0.185, 0.18144), (0.7, 20, 14.7, 0.22325, 0.226, 0.22004)],
)
def test_the_three_schedules(p, end, delta, fixed, local, optimised):
    fields = {"task": "schedule", "clusters": two_clusters(p), "rule": "lvq21", "eta": 1, "alpha_max": end}
    result = lvqdash.run(fields | {"bounds": [0.05, 100]})
    assert (result.fixed.error, result.fixed.scenario["rule"]["delta"]) == (
        approx(fixed, abs=1e-5),
        approx(delta, 0.02),
    )
    assert result.local.error == approx(local, abs=5e-4)
    assert optimised - 3e-4 < result.optimised.error < optimised + 1e-5
    for found in (result.fixed, result.local, result.optimised):
        assert lvqdash.run(found.scenario).error[-1] == approx(found.error, abs=1e-9)


@pytest.mark.parametrize(("rule", "rate"), [("lfm", {"eta": 1}), ("rslvq", {"eta_ratio": 1}), ("ng", {"eta": 0.5})])
def test_the_best_found_is_never_worse_than_the_other_two(rule, rate):
    result = lvqdash.run(
        scenario(**{"eta": None} | rate, task="schedule", rule=rule, times=None, alpha_max=4, bounds=[0.2, 20])
    )
    name = "quantisation_error" if rule == "ng" else "error"
    assert result.optimised[name] <= min(result.fixed[name], result.local[name]) + 1e-8
    values = np.ravel(result.runs["optimised"].scenario.settings(np.linspace(0, 4, 50))[:, 1])
    assert 0.2 <= values.min() <= values.max() <= 20


def test_a_point_that_fails_leaves_a_gap(monkeypatch):
    solve = lvqdash.tasks.dynamics.solve
    monkeypatch.setattr("lvqdash.tasks.dynamics.solve", lambda given: 1 / 0 if given.eta == 2 else solve(given))
    result = lvqdash.run(scenario(sweep=[{"key": "eta", "values": [1, 2, 3]}]))
    assert [point["result"]["status"] for point in result.to_dict()["points"]] == ["ok", "failed", "ok"]
    assert "failed" in [trace["name"] for trace in figures_for(result)["sweep"]["data"]]


def test_jobs_share_out_a_sweep_and_change_nothing(tmp_path):
    fields = scenario(sweep=[{"key": "eta", "values": [0.5, 1, 2]}, {"key": "rule.delta", "values": [1, None]}])
    (tmp_path / "in.json").write_text(json.dumps(fields))
    assert main(["run", str(tmp_path / "in.json"), "--jobs", "2", "-o", str(tmp_path / "out.json")]) == 0
    assert json.loads((tmp_path / "out.json").read_text()) == lvqdash.run(fields).to_dict()


def test_a_stretch_that_pauses_goes_on_to_the_same_curve(monkeypatch):
    fields = lvqdash.Dynamics(**scenario(K=3, eta=1, times=None, alpha_max=500))
    monkeypatch.setattr("lvqdash.solvers.online.stepwise._allowance", lambda _: 150)
    paused, whole = DynamicsResult(fields, grown(growing(fields).finish(), fields)), lvqdash.run(fields)
    assert set(paused.times) > set(whole.times)
    assert (paused.status, paused.differs_from(whole)) == ("ok", approx(0, abs=1e-6))
    monkeypatch.setattr("lvqdash.solvers.online.stepwise.budget_for", lambda _: 400)
    assert grown(growing(fields).finish(), fields).status == "stopped"
