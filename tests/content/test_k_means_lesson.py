"""What the first lesson's texts and answers claim."""

import numpy as np
import pytest
from pytest import approx

import lvqdash
from lvqdash.content.loader import built_in
from lvqdash.scenario.links import read_link
from lvqdash.web.pages.learning.single_run import one_run
from tests.content import runs
from tests.web.asking import ask, at_step, plotted

NAME = "0-k-means"


def run_of(number, **changes):
    """Return the examples of a step and all that they do, as its plots show them."""
    return lvqdash.run(built_in().lessons[NAME].steps[number - 1].scenario.to_dict() | changes).scene


def test_k_means_cuts_one_cloud_in_two():
    result = run_of(1, clusters=[{"p": 0.5, "ell": 0}] * 2)
    centres = result.k_means[-1]
    assert np.linalg.norm(centres[0] - centres[1]) > 1
    assert 0.3 < np.linalg.norm(result.points[:, None] - centres, axis=2).argmin(axis=1).mean() < 0.7


def test_a_further_centre_leaves_the_starts_of_the_others():
    reply = at_step(NAME, 1, ("K", 3))
    start = read_link(reply["links"]["whole"][1]).scenario["init"]["at"]
    assert (reply["notes"], np.array(start, float)[:2].tolist()) == ([], [[0, -1.5], [3, 4]])


def test_vq_jitters_around_the_centres_and_a_lower_rate_is_calmer_and_slower():
    given, slow = run_of(2), run_of(2, eta=0.2)
    assert np.array_equal(given.points, run_of(1).points)
    assert given.k_means == approx(run_of(1).k_means)
    assert given.singles.moves.sum(axis=1) == approx(runs.step_at("0.2").scenario.eta / 2)
    assert np.abs(given.w[40:].mean(axis=0) - given.k_means[-1]).max() < 0.35
    assert given.w[60:].std(axis=0).mean() > 1.3 * slow.w[60:].std(axis=0).mean() > 0.1
    distances = [np.linalg.norm(each.w - each.k_means[-1], axis=2).max(axis=1) for each in (given, slow)]
    assert 0 < np.argmax(distances[0] < 0.7) < np.argmax(distances[1] < 0.7)


def test_a_step_of_one_over_the_wins_keeps_the_mean():
    result, wins = run_of(2), []
    w = result.w[0].copy()
    for xi in result.points:
        wins.append(S := np.linalg.norm(xi - w, axis=1).argmin())
        w[S] += (xi - w[S]) / wins.count(S)
    assert w == approx(np.array([result.points[np.equal(wins, S)].mean(axis=0) for S in (0, 1)]))


def test_the_boundary_comes_towards_a_mistake_and_may_pass_it():
    result, passed = run_of(3), []
    for n in np.flatnonzero(result.singles.moves.min(axis=1) < 0):
        xi, (wrong, right) = (
            result.points[n],
            result.w[n : n + 2, [result.singles.winners[n], 1 - result.singles.winners[n]]].swapaxes(0, 1),
        )
        beyond = np.sum((xi - (wrong + right) / 2) * (wrong - right), axis=1) / np.linalg.norm(wrong - right, axis=1)
        assert beyond[1] < beyond[0]
        passed.append(beyond[1] < 0)
    assert set(passed) == {True, False}
    assert result.singles.moves[:6].min() < 0, "a student should soon meet a mistake"


def test_the_other_rules_do_what_is_said():
    result = run_of(4)
    assert np.array_equal(result.points, run_of(3).points)
    assert 0 < result.singles.moves.any(axis=1).mean() < 1 / 3
    gas = run_of(4, rule={"name": "ng", "lambda": at_step(NAME, 4, ("rule.name", "ng"))["values"]["rule.lambda"]})
    assert np.all(
        (gas.singles.moves.min(axis=1) > 0.01) & (gas.singles.moves.min(axis=1) < gas.singles.moves.max(axis=1) / 4)
    )
    assert at_step(NAME, 4, ("rule.name", "lvq21"))["values"]["rule.delta"] is None
    windowless = run_of(4, rule="lvq21")
    assert windowless.singles.moves.all()
    assert np.linalg.norm(windowless.w[-1], axis=1).min() > 2 * np.abs(windowless.points).max()


def test_the_last_step_begins_with_the_run_that_was_stepped_through():
    path = next(trace[1:3] for trace in plotted(at_step(NAME, 5)["figures"]["run_plane"]) if trace[0] == "this run")
    assert np.column_stack(path) == approx(run_of(3).w[:, 0])


def test_the_jitter_around_the_theory_shrinks_as_the_root_of_the_dimension():
    scenario = built_in().lessons[NAME].steps[4].scenario
    theory = lvqdash.run(scenario).R[-1]

    def scaled_jitter(N):
        ends = [lvqdash.run(one_run(scenario, N, seed)).R[-1] for seed in range(12)]
        return np.sqrt(N * np.mean((ends - theory) ** 2))

    assert [scaled_jitter(2), scaled_jitter(10_000)] == approx([scaled_jitter(100)] * 2, rel=0.3)


@pytest.mark.parametrize("seed", runs.SEEDS)
def test_more_prototypes_part_the_moons_and_more_epochs_do_not(seed):
    given, longer, more = (runs.run_of("0.6", seed=seed, **each) for each in ({}, {"epochs": 100}, {"K": 8}))
    assert min(given.test_error[-1], longer.test_error[-1]) > 0.15
    assert more.test_error[-1] < 0.02


def test_all_controls_show_the_plots_of_each_step():
    for number, step in enumerate(built_in().lessons[NAME].steps, 1):
        reply = at_step(NAME, number)
        path, link = reply["links"]["whole"]
        whole = ask(path=path, link=link)
        for name in step.plots:
            np.testing.assert_equal(plotted(whole["figures"][name]), plotted(reply["figures"][name]))
