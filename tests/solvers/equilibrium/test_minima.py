import json
import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import lvqdash
from lvqdash.solvers.equilibrium.barriers import RUNAWAY, Barriers
from lvqdash.solvers.equilibrium.landscape import Coordinates, LandscapeGrid
from lvqdash.solvers.equilibrium.langevin import LangevinTraining
from lvqdash.solvers.equilibrium.minima import MinimaSearch
from lvqdash.solvers.equilibrium.profile import ProfileCurve
from lvqdash.solvers.equilibrium.starts import start_vectors
from tests.properties import examples
from tests.strategies import data, slider
from tests.support import THREE_CLUSTERS, reference, two_clusters


def equilibrium(alphas, p=0.8, **more):
    return lvqdash.Equilibrium(**{"clusters": two_clusters(p), "alphas": alphas} | more)


def minima_of(scenario):
    search = MinimaSearch(scenario.ensemble(), scenario.alphas[0])
    return search.minima(search.finish())


def same_state(state, expected, swappable):
    """Up to the order of the prototypes, and a swap of equal clusters."""
    return any(
        np.allclose(state.R[np.ix_(order, clusters)], expected["R"], 1e-5, 1e-5)
        and np.allclose(state.Q[np.ix_(order, order)], expected["Q"], 1e-5, 1e-5)
        for order in permutations(range(len(state.R)))
        for clusters in [(0, 1), (1, 0)][: 1 + swappable]
    )


@pytest.mark.parametrize("case", reference("equilibrium"), ids=lambda case: case["name"])
def test_reference(case):
    result, (first, second) = lvqdash.run(case["scenario"]), case["scenario"]["clusters"]
    for found, expected in zip(result.minima, case["expected"]["minima"], strict=True):
        for state, wanted in zip(found, expected, strict=True):
            assert same_state(state, wanted, first == second)
            numbers = {name: value for name, value in wanted.items() if name not in "RQ"}
            assert {name: state[name] for name in numbers} == approx(numbers, rel=1e-5, abs=1e-5)
    for wanted in case["expected"]["transitions"]:
        wanted = {key: value if key == "kind" else approx(value, rel=1e-4) for key, value in wanted.items()}
        assert wanted in [{key: each.get(key) for key in wanted} for each in result.transitions]


@pytest.mark.parametrize(("p", "ell", "lam"), [(0.8, 1, 0), (0.6, 0.8, 0), (0.7, 1.1, 0.6), (0.55, 0.9, 1.5)])
def test_the_closed_form_of_the_critical_training_set(p, ell, lam):
    t, b = math.tanh(1 / (2 * lam)) if lam else 1, 2 * ell**2 * p * (1 - p)
    critical = math.pi / (2 * b * (1 + b) * t**2)
    result = lvqdash.run(equilibrium([0.9 * critical, 1.2 * critical], clusters=two_clusters(p, ell=ell), lam=lam))
    assert [(each.kind, each.alpha_c) for each in result.transitions] == [("continuous", approx(critical, rel=1e-5))]


def test_the_annealed_approximation_tends_to_the_hot_limit():
    hot, *annealed = (lvqdash.run(equilibrium([6], lam=0.2, beta=beta)).minima[0][-1] for beta in (0, 1e-4, 1e-6))
    gaps = [abs(state.f - hot.f) for state in annealed]
    assert gaps[1] == approx(gaps[0] / 100, rel=0.05)
    assert (annealed[1].e_train, annealed[1].e_test) == approx((hot.energy, hot.energy), abs=1e-4)


@pytest.mark.parametrize(("changes", "message"), [({"beta": 1}, "exists only for"), ({"beta": 0.1, "K": 3}, "for two")])
def test_where_the_annealed_approximation_does_not_exist(changes, message):
    with pytest.raises(lvqdash.ScenarioError, match=message):
        equilibrium([3], **changes)


@pytest.mark.parametrize(("K", "lam"), [(2, 0), (3, 0), (3, 0.5), (4, 0)])
def test_on_line_learning_with_small_steps_ends_in_a_minimum_of_a_huge_training_set(K, lam):
    clusters, R = two_clusters(0.7, ell=2), np.random.default_rng(K).uniform(0, 2, (K, 2))
    start = {"R": R, "off_plane": 0.1}
    rule = {"name": "ng", "lambda": lam}
    end = lvqdash.run({"clusters": clusters, "K": K, "rule": rule, "eta": 0, "init": start, "times": [5000]})
    minima = lvqdash.run(equilibrium([1e5], clusters=clusters, K=K, lam=lam)).minima[0]
    # Prototypes that share a cluster can turn about its centre at no cost, which changes R and Q but not these.
    (reached,) = [state for state in minima if state.quantisation_error == approx(end.quantisation_error[0], abs=3e-5)]
    lengths = np.diag(reached.Q)
    gaps = np.sqrt(np.abs(lengths[:, None] + lengths - 2 * reached.Q))
    assert np.sort(gaps.ravel())[K] == approx(np.sort(end.distances[0].ravel())[K], abs=2e-3)


@pytest.mark.parametrize(("K", "lam", "beta"), [(2, 0, 0), (2, 0.4, 0.2), (3, 0.5, 0), (4, 0.3, 0), (5, 0, 0)])
def test_the_gradient(K, lam, beta):
    ensemble = equilibrium([4], **THREE_CLUSTERS, K=K, lam=lam, beta=beta).ensemble()
    W = start_vectors(ensemble, 4, tuple(k % 4 for k in range(K)))
    x = ensemble.from_vectors(W) + 0.1 * np.random.default_rng(0).standard_normal(ensemble.size)
    slopes = [(ensemble.evaluate(4, x + h)[0] - ensemble.evaluate(4, x - h)[0]) / 2e-5 for h in 1e-5 * np.eye(len(x))]
    np.testing.assert_allclose(ensemble.evaluate(4, x)[1], slopes, atol=1e-6)


def test_with_few_examples_a_prototype_can_only_run_away():
    result = lvqdash.run(equilibrium([1]))
    (alone,) = result.runaway[0]
    assert result.minima == [[]]
    assert (alone.R.tolist(), alone.Q[0, 0]) == ([approx([0.8, 0.2])], approx(0.68 + 1))


def test_the_well_and_the_barrier_of_figure_2():
    (well,) = minima = minima_of(equilibrium([2], 0.5))
    profile, barriers = ProfileCurve(well.ensemble, 2, minima), Barriers(minima)
    profile.lengths = np.array([2.4661, 5.2, 5.306, 5.4])
    low, before, top, after = profile.finish().f
    assert (well.Q[1, 1], low) == (approx(2.4661, abs=1e-4), approx(well.f))
    assert before < top > after
    assert barriers.passes(barriers.finish())[0][RUNAWAY].height == approx(top - low, abs=1e-6)


@pytest.mark.parametrize(("K", "alpha", "wells"), [(2, 3.6, 1), (2, 4.2, 2), (3, 4.36, 1), (3, 4.375, 4), (3, 4.42, 3)])
def test_the_landscape_has_its_wells_where_the_minima_are(K, alpha, wells):
    minima = minima_of(equilibrium([alpha], K=K))
    coordinates = Coordinates(minima[0].ensemble, alpha, minima, (0, 1))
    landscape = LandscapeGrid(coordinates, 61)
    f = landscape.surface(landscape.finish()).f
    assert len(coordinates.marks) == wells
    for index, (x, y) in coordinates.marks:
        row, column = np.abs(landscape.up - y).argmin(), np.abs(landscape.across - x).argmin()
        assert 0 <= f[row, column] - minima[index].f + 1e-8 < 1e-3 * np.ptp(f)


def test_langevin_training_finds_the_state_of_the_free_energy():
    (state,) = minima_of(equilibrium([6]))
    job = LangevinTraining(equilibrium([6]).as_task(lvqdash.Langevin, {"N": 100, "training_beta": 0.05}))
    (samples,) = job.states(job.finish())
    assert np.mean([each.specialisation for each in samples]) == approx(state.specialisation, abs=0.15)
    lengths = np.mean([np.sort(np.diag(each.Q)) for each in samples], axis=0)
    np.testing.assert_allclose(lengths, np.sort(np.diag(state.Q)), rtol=0.15)


@examples(40)
@given(data(most=4), st.integers(2, 3), slider("lambda", lvqdash.Equilibrium), st.floats(0.05, 100))
def test_every_minimum_is_stationary_and_stable(fields, K, lam, alpha):
    scenario = equilibrium([alpha], **fields, K=K, lam=lam)
    json.dumps(lvqdash.run(scenario).to_dict(), allow_nan=False)
    minima = minima_of(scenario)
    assert minima or not scenario.ensemble().weights[-1] > 1e-30
    for state in minima:
        assert np.abs(state.gradient * state.ensemble.spread(state.x)).max() < 1e-4
        assert state.modes[0][0] > -1e-4


@pytest.mark.parametrize("position", [0.0, 1e8, 5e22])
def test_the_curvature_of_a_far_prototype_is_the_same_wherever_it_lies_within_its_spread(position):
    clusters = [{"p": 0.5, "ell": 0.285, "v": 0.0263}, {"p": 0.5, "ell": 0.281, "v": 0.601}]
    ensemble = lvqdash.Equilibrium(clusters=clusters, K=3, lam=0.01, alphas=[10]).ensemble()
    near = [0.17, 0.113, -1.09, -0.247, 0.524, -0.261, 0.654]
    rho = -0.5 * math.log(10 * ensemble.weights[2])
    hessian = ensemble.scaled_hessian(10.0, np.array([*near, position, -position, 0, 0, rho]))
    assert np.isfinite(hessian).all()
    assert np.diag(hessian)[7:9] == approx(1, abs=1e-2)
