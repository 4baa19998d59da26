"""That one α̃ finds its minima, whatever else is asked for and whatever the units."""

import math

import pytest
from pytest import approx

import lvqdash

ON_THE_TAILS = [(0.12, 0.73, 2.1), (0.5, 8.6, 1.95), (0.38, 0.49, 4.45)]


def heights(data, alphas, unit=1.0, **more):
    """The f of each minimum, by α̃, for (p, v, ℓ) in some unit of length."""
    clusters = [{"p": p, "v": v * unit**2, "ell": ell * unit} for p, v, ell in data]
    result = lvqdash.run(lvqdash.Equilibrium(clusters=clusters, alphas=[alpha / unit**2 for alpha in alphas], **more))
    return [[state.f + len(state.R) * math.log(unit) for state in minima] for minima in result.minima]


@pytest.mark.parametrize("unit", [1, 0.02, 20])
def test_a_prototype_on_the_tails_of_a_wide_cluster(unit):
    assert heights(ON_THE_TAILS, [0.478], unit) == [approx([-3.353286, -3.350997], abs=1e-6)]


@pytest.mark.parametrize(
    ("data", "alpha", "lam", "count"),
    [(ON_THE_TAILS, 0.478, 0, 2), ([(0.11, 5.91, 1.84), (0.46, 0.61, 0.02), (0.43, 0.12, 2.63)], 3.18, 0.12, 3)],
)
def test_one_size_finds_what_a_list_finds(data, alpha, lam, count):
    (alone,) = heights(data, [alpha], lam=lam)
    assert (len(alone), alone) == (count, approx(heights(data, [alpha, 1.5 * alpha], lam=lam)[0]))


@pytest.mark.parametrize("alpha", [1.1, 1.44])
def test_one_prototype_between_two_small_clusters(alpha):
    data = [(0.65, 1.78, 4.15), (0.245, 0.41, 2.79), (0.062, 0.2, 2.92), (0.043, 0.18, 3.5)]
    assert len(heights(data, [alpha], K=3)[0]) == 1


def test_a_small_beta_counts_where_the_variance_is_large():
    data = [(0.8, 1, 1), (0.2, 1, 1)]
    assert heights(data, [20], 100, beta=9e-7)[0] == approx(heights(data, [20], beta=9e-3)[0], abs=1e-7)


def test_either_of_two_distant_clusters_may_be_shared():
    far, near = (heights([(0.8, 1, ell), (0.2, 1, ell)], [10], unit, K=3)[0] for ell, unit in ((1e5, 0.01), (20, 1)))
    assert far[1] - far[0] == approx(near[1] - near[0], abs=1e-3)
