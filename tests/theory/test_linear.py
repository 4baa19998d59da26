import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import ndtr

import lvqdash
from lvqdash.theory.linear import LinearProblem
from lvqdash.theory.mixture import Group, Mixture
from tests.support import scenario

TAIL = [
    (0.23, 1.4, 0.9, 1), (0.01, 0.22, 0.65, 2), (0.08, 5.9, 1.65, 1), (0.21, 0.72, 1.75, 2), (0.04, 0.56, 4.05, 1),
    (0.43, 10, 0, 2),
]  # fmt: skip


def test_a_cut_that_only_just_beats_one_answer_for_all():
    clusters = [dict(zip(("p", "v", "ell", "label"), cluster, strict=True)) for cluster in TAIL]
    assert lvqdash.run(scenario(clusters=clusters)).best_linear_error == approx(0.345259, abs=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_no_line_in_a_plane_of_clusters_is_better(seed):
    random = np.random.default_rng(seed)
    M = int(random.integers(3, 13))
    turns, ell, v = random.uniform(0, 2 * np.pi, M), random.uniform(0, 5, M), 10 ** random.uniform(-1, 1, M)
    p, first = random.dirichlet(np.full(M, 0.6)), np.arange(M) % 2 == 0
    best = LinearProblem(Mixture.of_round_clusters(v, ell, np.cos(turns[:, None] - turns)), first).best(p)
    along = ell * np.cos(np.linspace(0, 2 * np.pi, 180)[:, None, None] - turns)
    errors = ndtr(np.where(first, 1, -1) * (np.linspace(-15, 15, 300)[:, None] - along) / np.sqrt(v)) @ p
    assert errors.min() - 2e-3 < best.error <= errors.min() + 1e-12


@pytest.mark.parametrize("seed", range(20))
def test_no_descent_finds_a_better_plane_among_clusters_of_unlike_shapes(seed):
    random = np.random.default_rng(seed)
    M, count = int(random.choice([2, 2, 3, 4])), int(random.integers(2, 5))
    parts = random.standard_normal((count, M, 2))
    parts /= np.sqrt(np.sum(parts**2, axis=(0, 2)))[:, None]
    groups = [Group(1 / count, 10 ** random.uniform(-1, 1, M), part @ part.T) for part in parts]
    mixture, p, first = (
        Mixture(random.uniform(0.5, 3, M), groups),
        random.dirichlet(np.full(M, 3)),
        np.arange(M) % 2 == 0,
    )

    def error(plane):
        normal, threshold = plane[:-1], plane[-1]
        spreads = np.sqrt(mixture.variances_along @ normal**2)
        return p @ ndtr(np.where(first, 1, -1) * (threshold - mixture.centres @ normal) / spreads)

    best = LinearProblem(mixture, first).best(p)
    assert error(np.append(best.normal, best.threshold)) == approx(best.error, abs=1e-12)
    starts = random.standard_normal((4, len(best.normal) + 1))
    assert best.error <= min(minimize(error, start).fun for start in starts) + 1e-9
