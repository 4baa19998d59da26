import json
import math

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import lvqdash
from lvqdash.export.overview import main_figures
from tests.properties import examples
from tests.strategies import learners
from tests.support import RULE_EXAMPLES, two_clusters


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


@examples(25)
@given(learners(most_clusters=3))
def test_any_learner_gets_a_verdict(fields):
    result = lvqdash.run({key: value for key, value in fields.items() if key != "alpha_max"} | {"task": "asymptotics"})
    assert 0 <= result.error <= 1 + 1e-12
    assert result.uncertainty > 0
    json.dumps([result.to_dict(), main_figures(result)], allow_nan=False)


def test_a_start_far_out_and_clusters_far_apart_come_to_rest():
    far = limit(0.5, "lvq1", eta=0.5, init={"off_plane": 1e6})
    assert (far.behaviour, far.error) == ("stationary", approx(0.252380, abs=1e-6))
    assert limit(0.5, "vq", ell=1000, eta=0.5).behaviour == "stationary"


@pytest.mark.parametrize("rule", ["lvq1", {"name": "lvq21", "delta": 9}, {"name": "glvq", "v_g": 2}])
def test_an_error_that_settles_on_one_label_is_a_limit(rule):
    result = limit(0.8, rule, (2, 1), eta=0.2)
    assert (result.status, result.behaviour, result.one_label) == ("ok", "divergent", 1)
    assert abs(result.error - 0.2) <= result.uncertainty < 1e-5
    assert "every example the label 1" in result.message
    assert limit(0.8, rule, eta=0.2).one_label is None


def test_what_has_no_limit_is_not_ok():
    circling = limit(0.98, "lvq1", eta=0)
    assert (circling.status, "swings between" in circling.message) == ("undecided", True)
    assert limit(0.5, "vq", eta=0.5, asymmetry=0).status == "undecided"
    collapsed = limit(0.6, "lfm", eta=0)
    assert (collapsed.status, "collide at α̃ = 0.03" in collapsed.message) == ("collapsed", True)


def test_few_slider_positions_are_undecided_and_the_others_come_near_their_limit():
    random, undecided = np.random.default_rng(1), 0
    for _ in range(150):
        v, rule = 10 ** random.uniform(-1, 1, 2), dict(random.choice(RULE_EXAMPLES))
        rule |= {key: 10 ** random.uniform(-1, 1.7) for key in rule.keys() & {"delta", "v_g", "v_soft"}}
        result = limit(random.uniform(0.01, 0.99), rule, v, random.uniform(0, 5), eta=10 ** random.uniform(-2, 1))
        undecided += result.status == "undecided"
        assert result.status != "ok" or abs(result.run.error[-1] - result.error) <= result.uncertainty < 0.02
    assert undecided < 3
