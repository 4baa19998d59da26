"""The vectorised normal distribution, and the orthants that come in pairs."""

import numpy as np
import pytest
from scipy.special import ndtr

from lvqdash.theory.averages.batches import add_wedges, bell, cdfs
from lvqdash.theory.averages.gaussian import bivariate
from lvqdash.theory.averages.orthants import opposite_orthants, orthant


def test_the_bell_is_the_exponential():
    squares = np.linspace(0, 400, 4001)
    np.testing.assert_allclose(list(map(bell, squares)), np.exp(-squares / 2), rtol=1e-13)
    assert 0 <= bell(np.inf) < 1e-80


def test_the_distribution_function_is_scipys():
    x = np.append(np.linspace(-12, 12, 4801), [-np.inf, np.inf])
    cdfs(x, found := np.empty_like(x))
    np.testing.assert_allclose(found, ndtr(x), rtol=0, atol=1e-15)


def test_two_wedges_make_the_bivariate_normal():
    random = np.random.default_rng(0)
    h, k = random.standard_normal((2, 3000)) * random.choice([1e-100, 1e-3, 1, 5], (2, 3000))
    rho, total, work = np.tanh(3 * random.standard_normal(3000)), np.zeros(3000), np.empty((4, 3000))
    add_wedges(h, k, rho, ndtr(h), total, work)
    add_wedges(k, h, rho, ndtr(k), total, work)
    np.testing.assert_allclose(total, [bivariate(*each)[0] for each in zip(h, k, rho, strict=True)], rtol=0, atol=1e-12)


@pytest.mark.parametrize("reach", [0, 1, 20])
@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_the_opposite_orthant_is_that_of_the_opposite_mean(n, reach):
    random = np.random.default_rng(n)
    for _ in range(50):
        mean, root, slopes = reach * random.standard_normal(n), random.standard_normal((n, n + 1)), np.empty((4, n))
        cov = root @ root.T
        apart = orthant(n, mean, cov, slopes[2]), orthant(n, -mean, cov, slopes[3])
        assert opposite_orthants(n, mean, cov, slopes[0], slopes[1]) == pytest.approx(apart, abs=1e-14)
        np.testing.assert_allclose(slopes[:2], slopes[2:] * [[1], [-1]], rtol=0, atol=1e-14)
