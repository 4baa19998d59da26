"""The Hessian from the ties, against differences of the true gradient."""

import numpy as np
import pytest

import lvqdash
from lvqdash.jobs.journal import Journal, Replay
from lvqdash.prices.ensemble import price_list
from lvqdash.solvers.equilibrium.starts import plain_start

UNEQUAL = [{"p": 0.5, "ell": 2}, {"p": 0.3, "v": 0.6}, {"p": 0.2, "v": 1.7, "ell": 1.5}]
ALPHA = 6.0


def ensemble_of(K, lam, beta=0):
    return lvqdash.Equilibrium(clusters=UNEQUAL, K=K, lam=lam, beta=beta, alphas=[ALPHA]).ensemble()


def by_differences(ensemble, x):
    spread = ensemble.spread(x)
    changes = [ensemble.evaluate(ALPHA, x + h)[1] - ensemble.evaluate(ALPHA, x - h)[1] for h in np.diag(1e-5 * spread)]
    return np.array(changes) * spread / 2e-5


def anywhere(ensemble):
    return 0.5 * np.random.default_rng(ensemble.K).standard_normal(ensemble.size)


def symmetric(ensemble):
    return ensemble.settle(ALPHA, plain_start(ensemble, ALPHA, (0,) * ensemble.K), 150).x


def nearly_in_line(ensemble):
    return ensemble.encode(np.outer(np.linspace(-1, 1, ensemble.K), [1, 0.5, 0]), 0.01 * np.eye(ensemble.K))


@pytest.mark.parametrize("state", [anywhere, symmetric, nearly_in_line])
@pytest.mark.parametrize("lam", [0, 0.3, 5])
@pytest.mark.parametrize("K", [2, 3, 4, 5])
def test_it_is_the_slope_of_the_gradient(K, lam, state):
    x = state(ensemble := ensemble_of(K, lam))
    np.testing.assert_allclose(ensemble.scaled_hessian(ALPHA, x), by_differences(ensemble, x), atol=1e-6)


def test_the_prototype_that_stays_alone_has_no_ties():
    x = anywhere(ensemble := ensemble_of(2, 0).staying()[0])
    np.testing.assert_allclose(ensemble.scaled_hessian(ALPHA, x), by_differences(ensemble, x), atol=1e-6)


@pytest.mark.parametrize(("K", "beta"), [(2, 0.2), (2, 0), (5, 0)])
def test_the_kernels_count_the_work_that_is_foreseen(K, beta):
    x = anywhere(ensemble := ensemble_of(K, 0.3, beta))
    replay, prices = Replay(Journal()), price_list(ensemble)
    with ensemble.working_for(replay, prices):
        ensemble.scaled_hessian(ALPHA, x)
    assert replay.spent == pytest.approx(prices["step"] + prices["hessian"])
