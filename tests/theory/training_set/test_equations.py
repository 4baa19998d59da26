"""The averages against plain sums, and the derivatives against differences."""

import math

import numpy as np
import pytest
from scipy.special import log_expit, logsumexp, ndtr
from scipy.stats import norm

from lvqdash import TrainingSet
from lvqdash.theory.training_set import averages, equations
from lvqdash.theory.training_set.averages import COST, COUNT, G1, GG, PSI, WRONG, G
from lvqdash.theory.training_set.equations import CHI, FOUND, RHO, F, Y
from tests.support import two_clusters

Z = (np.arange(3000) + 0.5) / 200 - 7.5
WEIGHTS = norm.pdf(Z) / 200


@pytest.mark.parametrize("probit", [False, True])
@pytest.mark.parametrize(
    ("mean", "spread", "give"), [(0.5, 1, 0.3), (-1, 2, 4.2), (2, 3, 9), (1, 8, 300), (0, 0.05, 1)]
)
def test_a_trained_margin_is_the_minimum_for_its_example(probit, mean, spread, give):
    x0, x = mean + spread * Z, np.linspace(mean - 8 * spread, mean + 8 * spread + 12, 4001)
    cost = ndtr(-x) if probit else -log_expit(x)
    objective = cost + (x - x0[:, None]) ** 2 / (2 * give)
    best = objective.argmin(axis=1)
    g = (x[best] - x0) / give
    averages.of_margins(out := np.zeros(COUNT), probit, mean, spread, give)
    plain = WEIGHTS @ np.column_stack([-objective.min(axis=1), g, Z * g / spread, g * g, cost[best], x[best] < 0])
    assert out[[PSI, G, G1, GG, COST, WRONG]] == pytest.approx(plain, rel=0.01, abs=1e-3 / give**0.5)


@pytest.mark.parametrize("excess", np.geomspace(1e-6, 1e12, 37))
def test_the_two_ends_of_a_jump_tie(excess):
    give = (1 + excess) / norm.pdf(1)
    ends = np.array(averages._jump(give))
    x0 = ends - give * norm.pdf(ends)
    assert ends[0] < -1 < ends[1]
    assert np.diff(x0) == pytest.approx(0, abs=1e-5 * np.ptp(ends))
    assert np.diff(ndtr(-ends) + give * norm.pdf(ends) ** 2 / 2) == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize(("mean", "spread", "k", "beta"), [(0.3, 1, 0.1, 1), (-2, 0.1, -0.5, 0.2), (0, 2, 0, 30)])
def test_a_shaken_example_has_the_weight_that_the_theory_says(mean, spread, k, beta):
    t, give, x0, x = 0.8, 0.7, mean + spread * Z, np.linspace(-25, 25, 5001)
    logs = -beta * (-t * np.abs(x) + k * x + (x - x0[:, None]) ** 2 / (2 * give))
    total = logsumexp(logs, axis=1)
    weights = np.exp(logs - total[:, None])
    g, psi = (weights @ x - x0) / give, (total + math.log(0.01 / math.sqrt(2 * math.pi * give / beta))) / beta
    averages.of_wedge(out := np.zeros(COUNT), mean, spread, t, k, give, beta)
    plain = WEIGHTS @ np.column_stack([psi, g, Z * g / spread, g * g, -t * weights @ np.abs(x)])
    assert out[[PSI, G, G1, GG, COST]] == pytest.approx(plain, abs=3e-5)


@pytest.mark.parametrize(
    ("rule", "beta"),
    [({"name": "rslvq", "v_soft": 1}, None), ({"name": "glvq", "v_g": 1}, None), ("vq", None), ("vq", 0.3), ("vq", 20)],
)
def test_the_equations_are_the_gradient_of_f_and_have_its_curvatures(rule, beta):
    setting = TrainingSet(clusters=two_clusters(0.7, (1, 2)), rule=rule, beta=beta, weight_decay=0.1, alphas=2).setting

    def evaluated(point):
        z, system, found = point.copy(), np.zeros((6, 7)), np.zeros(FOUND)
        z[[CHI, Y]] = np.log(z[[CHI, Y]])
        equations._gradient(setting, 2.0, z, system, found, np.zeros(COUNT))
        return system[:, :6], np.append(system[:, 6], found[F])

    point = np.array([0.2, 0.8, 0.3, 0.6, 0.5, -0.4])
    jacobian, (*gradient, _) = evaluated(point)
    slopes = np.array([evaluated(point + step)[1] - evaluated(point - step)[1] for step in 1e-3 * np.eye(6)]).T / 2e-3
    # The gradient is by U = y + ρ² + χ/β, and the slopes are by y.
    gradient[CHI] += gradient[Y] / setting.beta
    gradient[RHO:] += 2 * point[RHO:] * gradient[Y]
    assert slopes[:6] == pytest.approx(jacobian, abs=3e-5)
    assert slopes[6] == pytest.approx(gradient, abs=3e-5)
