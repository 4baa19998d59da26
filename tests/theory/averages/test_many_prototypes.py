"""Four and five prototypes, and the short way for two."""

from itertools import product
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import ndtr
from scipy.stats import norm

import lvqdash
from lvqdash.theory.averages.moments import averages
from lvqdash.theory.averages.orthants import orthant, plackett, plackett_rule
from lvqdash.theory.averages.tables import rank_table
from tests.properties import examples
from tests.strategies import learners
from tests.support import RULE_EXAMPLES, rule_id, scenario


@given(st.integers(3, 4), st.integers(0, 10**6))
def test_orthants_against_a_plain_integral_where_one_factor_makes_all_the_correlation(n, seed):
    random = np.random.default_rng(seed)
    mean, loads, slope = 1.5 * random.standard_normal(n), random.uniform(-0.99, 0.99, n), np.empty(n)
    covariance = np.outer(loads, loads) + np.diag(1 - loads**2)
    exact = quad(lambda x: norm.pdf(x) * ndtr((mean + loads * x) / np.sqrt(1 - loads**2)).prod(), -9, 9, limit=200)[0]
    assert orthant(n, mean, covariance, slope) == pytest.approx(exact, abs=1e-7)
    up, down = (orthant(n, mean + step * np.eye(n)[0], covariance, np.empty(n)) for step in (1e-4, -1e-4))
    assert slope[0] == pytest.approx((up - down) / 2e-4, abs=1e-6)


@given(st.integers(3, 4), st.integers(2, 6), st.integers(0, 10**6))
def test_sixteen_nodes_agree_with_forty_also_for_a_singular_covariance(n, rank, seed):
    random = np.random.default_rng(seed)
    vectors, h = random.standard_normal((n, rank)), random.standard_normal(n)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    few, many = (plackett(n, h, vectors @ vectors.T, plackett_rule(count)) for count in (16, 40))
    assert few == pytest.approx(many, abs=5e-6)


@pytest.mark.parametrize("K", [4, 5])
@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_like_prototypes_are_treated_alike(rule, K):
    """They start a hair apart, so that each is integrated on its own."""
    start = {"Q": np.diag(0.01 + 1e-13 * np.arange(K))}
    result = lvqdash.run(scenario(rule=rule, K=K, eta=0.5, init=start, times=[2]))
    np.testing.assert_allclose(result.R[0, 2:], result.R[0, :-2], atol=1e-8)


@pytest.mark.parametrize("rule", ["vq", "lvq1"])
def test_a_symmetric_start_stays_exactly_symmetric(rule):
    result = lvqdash.run(scenario(rule=rule, K=5, eta=0.5, asymmetry=0, times=[2000]))
    np.testing.assert_array_equal(result.R[0, 2:], result.R[0, :-2])


@pytest.mark.parametrize("rule", ["vq", "lvq1"])
def test_a_fifth_prototype_far_away_leaves_the_four_as_they_were(rule):
    R = [[0.3, 0], [0, 0.4], [-0.2, 0.1], [0.1, -0.5], [-25, -25]]
    four, five = (lvqdash.run(scenario(rule=rule, K=K, eta=0.5, init={"R": R[:K], "off_plane": 0.1})) for K in (4, 5))
    np.testing.assert_allclose(five.R[:, :4], four.R, atol=1e-6)
    np.testing.assert_allclose(five.Q[:, :4, :4], four.Q, atol=1e-6)
    np.testing.assert_allclose(five.error, four.error, atol=1e-6)


@pytest.mark.parametrize("K", [4, 5])
def test_rslvq_is_within_its_stated_accuracy(K):
    """With all but three prototypes far away, the sums over points must give the exact curve of three."""
    R = [[0.3, 0], [0, 0.4], [-0.2, 0.1], [-9, -9], [-9.5, -9]]
    fields = scenario(rule={"name": "rslvq", "v_soft": 1}, eta=0.5)
    exact, summed = (lvqdash.run(fields | {"K": n, "init": {"R": R[:n], "off_plane": 0.1}}) for n in (3, K))
    np.testing.assert_allclose(summed.R[:, :3], exact.R, atol=5e-3, rtol=5e-3)
    np.testing.assert_allclose(summed.Q[:, :3, :3], exact.Q, atol=5e-3, rtol=5e-3)
    np.testing.assert_allclose(summed.error, exact.error, atol=5e-3)
    assert lvqdash.run(fields | {"K": K}).approximation_error < 5e-3


@examples(16)
@given(learners(counts=(4, 5), most_clusters=3))
def test_every_run_gives_a_sound_curve(fields):
    with mock.patch("lvqdash.theory.online.integrate.BUDGET", 700):
        result = lvqdash.run(fields)
    assert np.all((result.error >= 0) & (result.error <= 1))
    outside = result.Q - result.scenario.mixture.in_span(result.R)
    assert np.all(np.linalg.eigvalsh(outside)[:, 0] > -3e-4 * (1 + np.abs(result.Q).max(axis=(1, 2))))


@pytest.mark.parametrize("rule", ["lvq1", "lvq_plus", "lvq21", "lfm", "vq"])
def test_the_kernel_for_two_prototypes_gives_what_the_general_one_does(rule):
    learner, random = lvqdash.Dynamics(**scenario(rule=rule)), np.random.default_rng(0)
    for table, windows in (learner.table(), (0.3, 4.0, np.inf)), (rank_table(2, 2, 0.7), (np.inf,)):
        assert table.branch is None
        for window, distance in product(windows, (1e-9, 0.5, 1e4)):
            m, D = distance**0.5 * random.standard_normal(2), distance * (1 - np.eye(2))
            found = np.zeros((2, 5, 2))
            for branch, out in zip((None, table.averaging), found, strict=True):
                averages(branch, table.edges[1], table.values[1], window, 1.3, m, D, out[0], out[1:3], out[3:])
            np.testing.assert_allclose(*found, rtol=1e-12, atol=1e-15)
