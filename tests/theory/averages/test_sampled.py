"""The Gaussian averages against plain vectors and sampled examples."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import quad
from scipy.special import expit, logsumexp, ndtr
from scipy.stats import norm

import lvqdash
from lvqdash.theory.averages.gaussian import bivariate
from lvqdash.theory.averages.softmax import MIXTURE_SCALES, MIXTURE_WEIGHTS
from tests.support import RULE_EXAMPLES, THREE_CLUSTERS, rule_id

COUNT = 60_000


class Sample:
    """Random prototypes and examples, in just enough dimensions to hold them."""

    def __init__(self, K, **fields):
        random = np.random.default_rng(K)
        clusters, T = THREE_CLUSTERS["clusters"], np.array(THREE_CLUSTERS["overlaps"])
        self.B = np.column_stack([np.linalg.cholesky(T), np.zeros((3, K))])
        self.w = 0.5 * random.standard_normal((K, 3 + K))
        p, v, ell, label = np.array([list(cluster.values()) for cluster in clusters]).T
        which = random.choice(3, COUNT, p=p)
        self.v, self.label, self.mean_v = v[which], label[which], p @ v
        self.xi = (ell[:, None] * self.B)[which] + np.sqrt(self.v)[:, None] * random.standard_normal((COUNT, 3 + K))
        self.d = np.sum((self.xi[:, None] - self.w) ** 2, axis=2)
        self.right = self.label[:, None] == np.arange(K) % 2 + 1
        start = {"R": self.w @ self.B.T, "Q": self.w @ self.w.T}
        self.result = lvqdash.run(THREE_CLUSTERS | {"K": K, "init": start, "eta": 1, "times": [0, 1e-4]} | fields)


def assert_mean(samples, expected):
    error = samples.std(axis=0) / np.sqrt(len(samples))
    np.testing.assert_array_less(np.abs(samples.mean(axis=0) - expected), 4.5 * error + 3e-4)


@pytest.mark.parametrize("K", [2, 3, 4, 5])
@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_the_flow_is_the_mean_step_of_the_rule(rule, K):
    sample, f = Sample(K, rule=rule), np.zeros((COUNT, K))
    definition = lvqdash.Rule(**rule)
    widths = rule.get(definition.parameter_key, np.inf) * (sample.v / sample.mean_v) ** rule.get("normalised", 0)
    for row in zip(sample.d, sample.right, widths, f, strict=True):
        definition.modulate(*row)
    steps = f[:, :, None] * (sample.xi[:, None] - sample.w)
    half = steps @ sample.w.T
    assert_mean(steps @ sample.B.T, np.diff(sample.result.R, axis=0)[0] / 1e-4)
    noise = sample.v[:, None, None] * f[:, :, None] * f[:, None]
    assert_mean(half + half.transpose(0, 2, 1) + noise, np.diff(sample.result.Q, axis=0)[0] / 1e-4)


@pytest.mark.parametrize("K", [2, 3, 4, 5])
def test_errors(K):
    sample = Sample(K, rule="lvq1")
    wrong = ~sample.right[np.arange(COUNT), sample.d.argmin(axis=1)]
    assert_mean(wrong, sample.result.error[0])
    for index, label in enumerate(sample.result.classes):
        assert_mean(wrong[sample.label == label], sample.result.class_error[0, index])
    assert_mean((sample.d.min(axis=1) - np.sum(sample.xi**2, axis=1)) / 2, sample.result.quantisation_error[0])


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("width", [0.1, 2, 30])
def test_costs(K, width):
    sample = Sample(K, rule={"name": "glvq", "v_g": width})
    gap = np.where(sample.right, sample.d, np.inf).min(axis=1) - np.where(sample.right, np.inf, sample.d).min(axis=1)
    assert_mean(ndtr(gap / width), sample.result.cost[0])
    logits = -sample.d / (2 * width)
    costs = logsumexp(logits, axis=1) - logsumexp(np.where(sample.right, logits, -np.inf), axis=1)
    assert_mean(costs, Sample(K, rule={"name": "rslvq", "v_soft": width}).result.cost[0])


def test_geometry_and_the_best_linear_decision():
    sample = Sample(2, rule="lvq1")
    result, gap = sample.result, sample.w[0] - sample.w[1]
    best = result.best_planes[0]
    normal = best.normal @ np.linalg.solve(result.scenario.mixture.B, sample.B)
    assert result.delta_q[0] == approx(np.linalg.norm(gap))
    assert np.cos(result.angle[0]) == approx(gap @ normal / np.linalg.norm(gap))
    assert_mean((sample.xi @ normal > best.threshold) != (sample.label == 1), result.best_linear_error[0])
    random = np.random.default_rng(0)
    for _ in range(200):
        rival = normal + random.standard_normal(3) @ sample.B * random.choice([0.1, 1])
        threshold = best.threshold + 0.3 * random.standard_normal()
        assert np.mean((sample.xi @ rival > threshold) != (sample.label == 1)) > result.best_linear_error[0] - 0.005


@given(st.floats(-10, 10), st.floats(-10, 10), st.floats(-0.99, 0.99))
def test_the_bivariate_normal(h, k, rho):
    exact = quad(
        lambda x: norm.pdf(x) * ndtr((k - rho * x) / np.sqrt(1 - rho**2)), -12, h, epsabs=1e-13, epsrel=1e-13, limit=200
    )[0]
    probability, by_h, _ = bivariate(h, k, rho)
    assert probability == approx(exact, abs=1e-11)
    assert by_h == approx((bivariate(h + 1e-5, k, rho)[0] - bivariate(h - 1e-5, k, rho)[0]) / 2e-5, abs=1e-8)


def test_the_mixture_is_the_logistic():
    t = np.linspace(-40, 40, 2001)
    assert np.abs(ndtr(np.outer(t, MIXTURE_SCALES)) @ MIXTURE_WEIGHTS - expit(t)).max() < 2.2e-9
