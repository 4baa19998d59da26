"""What the lessons on stretched clusters and on relevances say in words. `test_answers.py` has their numbers."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

import lvqdash
from lvqdash.rules import RULES
from tests.content.runs import SEEDS, distances, run_of, step_at, theory_of
from tests.web.asking import finish, plotted

SOME_SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SEEDS[1:])]


def tilt(run):
    """Return the part of w₁ − w₂ along the noisy features' signal over that along the quiet features' equal signal.

    It is 1 along the line between the centres, and 1/u in Fisher's direction.
    """
    quiet, noisy = np.einsum("gSs,S,s->g", run.group_R[-1], [1, -1], [1, -1])
    return noisy / quiet


def gap(run):
    return run.error[-1] - run.best_linear_error[-1]


def test_lvq1_keeps_to_the_line_between_the_centres_however_long_and_carefully_it_learns():
    short = [theory_of("12.1", features__1__variance=u) for u in (1, 4, 16)]
    long = [theory_of("12.2", eta=eta) for eta in (0.5, 0.05)]
    assert [tilt(run) for run in short + long] == approx([1] * 5, abs=0.02)
    assert long[0].times[-1] == 25 * short[-1].times[-1]
    assert gap(long[1]) > 0.9 * gap(long[0]) > 0.89 * gap(short[-1])


def test_lvq1_is_misled_only_by_clusters_that_lie_askew():
    none, *between, whole = (gap(theory_of("12.3", features__1__signal=mu)) for mu in np.linspace(0, 1, 11))
    assert whole < 5e-4 < none < min(between)
    assert gap(theory_of("12.3", features__1__signal=0, eta=0.005, alpha_max=1e4)) < none / 8


def test_a_narrow_window_turns_the_boundary_to_fishers():
    wide, (lvq1,) = theory_of("12.4"), map(lvqdash.run, step_at("12.4").pinned.values())
    assert (lvq1.scenario.rule.title, tilt(wide)) == ("LVQ1", approx(1, abs=0.01))
    assert wide.error == approx(np.interp(wide.times, lvq1.times, lvq1.error), abs=0.002)
    runs = [theory_of("12.4", rule__delta=2, alpha_max=time) for time in (40, 1e3, 1e6)]
    assert tilt(runs[0]) < 0.15
    assert tilt(runs[-1]) == approx(1 / 16, rel=0.02)
    assert gap(runs[0]) > gap(runs[1]) > 1e-3 > gap(runs[2]) > 0


def test_no_window_reaches_the_goal_without_more_time():
    step = step_at("12.5")
    assert min(theory_of("12.5", rule__delta=delta).error[-1] for delta in np.geomspace(0.05, 200, 25)) > 0.17
    assert f"Fisher's error is {theory_of('12.5').best_linear_error[-1]:.3f}," in step.words


@pytest.mark.parametrize(("mu", "u"), [(0.5, 16), (0.5, 4), (0.2, 0.3)])
def test_the_formula_for_fishers_error_is_right(mu, u):
    run = theory_of("12.6", features__1__signal=mu, features__1__variance=u)
    assert run.best_linear_error[-1] == approx(norm.cdf(-np.sqrt(8 * (1 - mu + mu / u)) / 2))


def test_irrelevant_features_only_slow_learning_down():
    plain, noisy = theory_of("13.1"), theory_of("13.1", features__1__variance=10, alpha_max=1e4)
    assert noisy.best_linear_error[-1] == approx(plain.best_linear_error[-1])
    assert noisy.error[-1] < plain.error[-1] < np.interp(1000, noisy.times, noisy.error)


def test_learned_relevances_remove_a_third_of_the_mistakes_and_real_training_agrees():
    plain, learned = theory_of("13.2"), theory_of("13.2", metric_rate=0.2)
    assert 1 - learned.error[-1] / plain.error[-1] == approx(1 / 3, abs=0.03)
    assert gap(learned) < 0.1 * gap(plain)
    trained = lvqdash.run(learned.scenario.to_dict() | {"task": "simulation", "N": 200, "runs": 10})
    assert trained.mean_run.error[-1] == approx(learned.error[-1], abs=0.005)
    assert trained.mean_run.relevances[-1] == approx(learned.relevances[-1], rel=0.15)


@pytest.mark.parametrize("u", [0.25, 4])
def test_lfm_and_rslvq_make_the_clusters_round_and_glvq_favours_the_signal(u):
    def relevances(rule, time=100):
        return theory_of("13.3", rule=rule, features__1__variance=u, alpha_max=time).relevances[-1]

    rslvq, glvq = (RULES[name].usual().to_dict() for name in ("rslvq", "glvq"))
    inverse = np.array([1, 1 / u]) / np.mean([1, 1 / u])
    assert relevances("lfm") == approx(inverse, abs=0.005)
    assert relevances(rslvq) == approx(inverse, abs=0.05)
    assert relevances(rslvq, time=3000) == approx(inverse, abs=0.001)
    assert relevances(glvq) == approx([2, 0], abs=0.01)


def test_the_goal_with_few_examples_needs_a_moderate_rate():
    misses = [theory_of("13.4", metric_rate=rate) for rate in (0.1, 5)] + [theory_of("13.4", alpha_max=500)]
    assert all(run.error[-1] > step_at("13.4").goal.below for run in misses)


def test_two_mixed_directions_hold_the_weight_and_draw_the_cultivars_apart():
    run = run_of("13.5")
    weights, directions = np.linalg.eigh(run.relevance_matrix)
    assert weights[-1] < 2 / 3 * 13 < weights[-2:].sum()
    assert (directions[:, -2:] ** 2).max() < 0.5
    relevances = run.relevances[-1]
    assert {run.columns[i] for i in np.argsort(relevances)[-3:]} == {"color_intensity", "alcohol", "proline"}
    assert (len(relevances), len(run.classes), relevances.min() > 0.25) == (13, 3, True)

    def separation(mapping):
        """Return the mean distance between the classes' means, in units of the spread about them."""
        train = run.setup.fit.train
        rows = [train.xi[train.classes == label] @ mapping for label in np.unique(train.classes)]
        means = np.array([each.mean(axis=0) for each in rows])
        return distances(means, means).mean() / np.sqrt(np.mean([each.var(axis=0).sum() for each in rows]))

    assert separation(directions[:, -2:] * np.sqrt(weights[-2:])) > 2 * separation(np.eye(13))


@pytest.mark.parametrize("seed", SOME_SEEDS)
def test_the_relevant_pixels_lie_where_an_8_is_closed_and_a_3_is_open(seed):
    run = run_of("13.6", seed=seed)
    three, eight = run.prototypes
    for relevances in (run.relevances[-1], run.theory_relevances[-1]):
        for pixel in np.argsort(relevances)[-3:]:
            row, column = map(int, run.columns[pixel].split("_")[1:])
            assert (2 <= row <= 5, column < 4, eight[pixel] > three[pixel]) == (True, True, True)


@pytest.mark.parametrize("seed", SOME_SEEDS)
def test_the_matrix_gains_less_than_a_standard_error_on_the_digits(seed):
    learned, plain = run_of("13.7", seed=seed), run_of("13.7", seed=seed, metric_rate=0)
    assert 0 < plain.test_error[-1] - learned.test_error[-1] < learned.test_error_uncertainty[-1]
    assert learned.theory_is_approximate


def test_the_study_shows_that_noisy_features_harm_glvq_unless_it_learns_the_metric():
    figure = finish(("preset", "11-noisy-features"), path="/studies")["figures"]["sweep"]
    plain, _, learned = (y for _, x, y, _ in plotted(figure) if len(x) > 10)
    assert (np.all(np.diff(plain) > 0), plain[-1] > 0.45, learned.max() < 0.251) == (True, True, True)
