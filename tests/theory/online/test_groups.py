"""Groups of features and their relevances in the theory: invariances, exact limits, and the sliders' whole range."""

import json

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from scipy.special import ndtr

import lvqdash
from lvqdash.export.overview import main_figures
from tests.properties import examples
from tests.strategies import noisy_learners
from tests.support import IRRELEVANT, RULE_EXAMPLES, STRETCHED, THREE_CLUSTERS, UNLIKE, rule_id, scenario, two_clusters

GLVQ = {"name": "glvq", "v_g": 5}
START = {"R": [[0.3, -0.2, 0.1], [-0.1, 0.4, 0.2], [0.2, 0.1, -0.3]], "off_plane": 0.2}


def three_prototypes(rule, **changes):
    metric_rate = 0.4 if lvqdash.Rule.read(rule).can_learn_metric and not rule.get("normalised") else 0
    fields = scenario(**THREE_CLUSTERS, K=3, rule=rule, eta=0.5, init=START, times=[1, 5], metric_rate=metric_rate)
    return lvqdash.run(fields | {"drift": 0.05, "weight_decay": 0.02, "label_noise": 0.1} | changes)


def assert_same_curves(first, second):
    for name in ("R", "Q", "error", "class_error", "quantisation_error", "best_linear_error"):
        np.testing.assert_allclose(getattr(first, name), getattr(second, name), rtol=1e-6, atol=1e-6, err_msg=name)


@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_groups_that_are_all_alike_are_round_clusters(rule):
    plain = three_prototypes(rule, metric_rate=0)
    assert plain.relevances is None
    for features in ([{"share": 1}], [{"share": 0.2}, {"share": 0.5}, {"share": 0.3}]):
        grouped = three_prototypes(rule, features=features)
        assert_same_curves(grouped, plain)
        assert grouped.relevances == approx(np.ones((2, len(features))))


@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_splitting_a_group_changes_nothing(rule):
    quiet, noisy = {"share": 0.6, "signal": 0.2}, {"share": 0.4, "signal": 0.8, "variance": [3, 0.5, 2]}
    pieces = [noisy | {"share": 0.1, "signal": 0.2}, quiet, noisy | {"share": 0.3, "signal": 0.6}]
    whole, split = three_prototypes(rule, features=[quiet, noisy]), three_prototypes(rule, features=pieces)
    assert_same_curves(whole, split)
    assert split.relevances == approx(whole.relevances[:, [1, 0, 1]], abs=1e-6)


def test_one_group_multiplies_the_clusters_variances():
    grouped = lvqdash.run(scenario(features=[{"share": 1, "variance": [2, 3]}]))
    assert_same_curves(grouped, lvqdash.run(scenario(clusters=two_clusters(v=(2, 3)))))


def test_the_best_boundary_is_fishers_and_small_steps_of_rslvq_find_it():
    rule = {"name": "rslvq", "v_soft": 1}
    fields = scenario(clusters=two_clusters(0.5), features=STRETCHED, rule=rule, eta=0, times=[1e4])
    fishers = ndtr(-np.sqrt(2 * (0.5 / 0.25 + 0.5 / 4)) / 2)
    for result in (lvqdash.run(fields), lvqdash.run(fields | {"metric_rate": 0.3})):
        assert (result.error[0], result.best_linear_error[0]) == approx((fishers, fishers), abs=1e-7)
        assert result.angle[0] < 1e-3
        assert result.auc == approx(ndtr(np.sqrt(0.5 / 0.25 + 0.5 / 4)), abs=1e-6)


@pytest.mark.parametrize("rule", ["lfm", {"name": "rslvq", "v_soft": 1}])
def test_relevances_that_only_make_the_clusters_round_stay_so(rule):
    fields = scenario(clusters=two_clusters(0.5), features=IRRELEVANT, rule=rule, eta=0.5, metric_rate=0.2)
    assert lvqdash.run(fields | {"times": [200, 1e5]}).relevances == approx(np.tile([4 / 1.3, 1 / 1.3], (2, 1)))


def test_prototypes_that_run_off_are_said_to_diverge_though_a_relevance_dies_out():
    fields = scenario(clusters=two_clusters(0.9), features=IRRELEVANT, rule="lvq21", eta=2, metric_rate=0.2)
    result = lvqdash.run(fields | {"times": [1, 40]})
    assert result.status == "diverged"
    assert result.relevances[0] == approx([10, 0])


def test_a_long_run_reaches_its_end_though_the_relevances_return_to_1():
    features = [{"share": 0.4, "signal": 0.7}, {"share": 0.6, "signal": 0.3}]
    fields = scenario(clusters=two_clusters(0.5), features=features, rule={"name": "rslvq", "v_soft": 1.3}, eta=5.5)
    result = lvqdash.run(fields | {"metric_rate": 0.24, "times": [1700]})
    assert result.status == "ok"
    assert result.relevances[0] == approx([1, 1])


def test_the_roc_curve_passes_through_the_errors_of_the_classes():
    result = lvqdash.run(scenario(features=UNLIKE, rule=GLVQ, eta=1, metric_rate=0.5))
    false_alarms, misses = result.class_error[-1]
    assert np.interp(false_alarms, *result.roc.T) == approx(1 - misses, abs=1e-9)
    assert np.trapezoid(*result.roc.T[::-1]) == approx(result.auc, abs=1e-4)


def test_the_least_error_is_that_of_the_best_estimate_of_the_centres():
    """The centres are drawn at random, and estimated by their posterior means from the mean of each class."""
    N, alpha, random = 400_000, 0.5, np.random.default_rng(0)
    noisy = np.arange(N) >= 0.8 * N
    prior, v = np.where(noisy, 0.5 / 0.2, 0.5 / 0.8) / N, np.where(noisy, 4, 0.25)
    centres, noise = np.sqrt(prior) * random.standard_normal((2, N)), v / (alpha * N / 2)
    estimates = prior / (prior + noise) * (centres + np.sqrt(noise) * random.standard_normal((2, N)))
    normal = (estimates[0] - estimates[1]) / v
    error = ndtr(-normal @ (centres[0] - centres[1]) / 2 / np.sqrt(normal**2 @ v))
    result = lvqdash.run(scenario(clusters=two_clusters(0.5), features=STRETCHED, times=[alpha]))
    assert result.least_error[0] == approx(error, abs=2e-3)
    assert lvqdash.run(scenario(features=UNLIKE)).least_error is None


@examples(200)
@given(noisy_learners())
def test_every_position_of_the_sliders_gives_a_sound_curve(fields):
    result = lvqdash.run(fields)
    assert "null" not in json.dumps(result.to_dict(), allow_nan=False)
    assert (result.status == "ok") == (result.times[-1] == fields["alpha_max"])
    assert result.status != "stopped"
    assert np.all((result.error >= 0) & (result.error <= 1))
    assert np.all(result.relevances >= 0)
    assert result.relevances @ result.scenario.mixture.shares == approx(1)
    if result.least_error is not None:
        assert np.all(result.error >= result.least_error - 1e-6)
    json.dumps(main_figures(result), allow_nan=False)
