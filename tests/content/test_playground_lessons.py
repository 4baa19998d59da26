"""What the lessons on many prototypes and on judging a classifier say in words. `test_answers.py` has their numbers."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_breast_cancer

import lvqdash
from tests.content.runs import RARE_CLASS, SEEDS, distances, run_of, step_at
from tests.web.asking import plotted, replies

BLOBS = np.array([(-1.9, 1.7), (1.9, -1.7), (1.7, 2.2), (-2.0, -2.0), (0.0, -0.1)])
CORNERS = np.array([(-1.7, 1.7), (1.7, 1.7), (-1.7, -1.7), (1.7, -1.7)])


def in_each_blob(prototypes, centres=BLOBS):
    """Return how many prototypes lie in each blob."""
    return (distances(centres, prototypes) < 0.9).sum(axis=1).tolist()


def cell_means(run, prototypes):
    winners = distances(run.training_rows, prototypes).argmin(axis=1)
    return np.array([run.training_rows[winners == S].mean(axis=0) for S in range(len(prototypes))])


def steps_between_the_nearest_two(run, columns):
    """Return, for each point, how many steps lie on the map between its two nearest prototypes."""
    nearest = distances(run.training_rows, run.prototypes).argsort(axis=1)[:, :2]
    return np.abs(np.diff(np.divmod(nearest, columns), axis=2)).max(axis=(0, 2))


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_each_digit_gets_three_different_prototypes_that_look_like_it(seed):
    one, three = run_of("9.6", seed=seed), run_of("9.6", seed=seed, K=30)
    labels = np.array(three.prototype_labels)
    assert np.array_equal(np.array(one.prototype_labels)[distances(three.prototypes, one.prototypes).argmin(1)], labels)
    for label in one.prototype_labels:
        # A pixel goes from 0 to 16.
        assert min(np.abs(a - b).max() for a, b in combinations(three.prototypes[labels == label], 2)) > 3
    assert (len(three.dead), three.test_error[-1] < one.test_error[-1]) == (0, True)


def test_from_a_good_start_both_methods_leave_only_the_spread_within_the_blobs():
    run = run_of("10.1")
    assert in_each_blob(run.prototypes) == in_each_blob(run.k_means) == [1] * 5
    assert run.prototypes == approx(cell_means(run, run.prototypes), abs=0.1)
    assert run.distortion[-1] == approx(np.mean(distances(run.training_rows, run.prototypes).min(axis=1) ** 2))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bad_start_ends_in_a_local_minimum_which_a_dragged_ring_avoids(seed):
    given, long = run_of("10.2", seed=seed), run_of("10.2", seed=seed, epochs=100)
    for prototypes in (given.k_means, given.prototypes, long.prototypes):
        assert in_each_blob(prototypes, CORNERS) == [2, 1, 0, 0]
        assert prototypes == approx(cell_means(given, prototypes), abs=0.25)
    assert long.distortion[-1] == approx(given.distortion[-1], abs=0.05)
    for ring in (0, 1):
        start = given.start.copy()
        start[ring] = CORNERS[2]
        dragged = run_of("10.2", seed=seed, init={"at": start.tolist()})
        assert in_each_blob(dragged.prototypes, CORNERS) == in_each_blob(dragged.k_means, CORNERS) == [1] * 4


def test_two_prototypes_are_left_behind():
    run = run_of("10.3")
    assert len(run.dead) == 2
    assert distances(run.training_rows, run.prototypes[list(run.dead)]).min() > 0.5


@pytest.mark.parametrize("seed", SEEDS)
def test_neural_gas_leaves_none_behind_and_huddles_unless_it_shrinks(seed):
    plain, huddled, shrunk = (
        run_of("10.3", seed=seed),
        run_of("10.4", seed=seed),
        run_of("10.4", seed=seed, lambda_decay=30),
    )
    assert np.array_equal(plain.start, huddled.start)
    assert (len(plain.dead) > 0, len(huddled.dead), in_each_blob(shrunk.prototypes)) == (True, 0, [1] * 5)
    assert huddled.prototypes.std(axis=0).max() < 0.6 * shrunk.prototypes.std(axis=0).min()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_map_pays_for_its_order_and_a_chain_parts_near_points(seed):
    grid, tangled, chain = (
        run_of("10.5", seed=seed, rule={"name": "som", "lambda": reach, "rows": rows})
        for reach, rows in ((3, 6), (0.3, 6), (3, 1))
    )
    assert np.mean(steps_between_the_nearest_two(grid, 6) > 1) < 0.01
    assert np.mean(steps_between_the_nearest_two(tangled, 6) > 1) > 0.5
    assert tangled.distortion[-1] < grid.distortion[-1]
    assert steps_between_the_nearest_two(chain, 36).max() > 8


def test_the_distortion_is_least_at_the_end_and_has_an_elbow_that_noise_removes():
    def drawn(*edits):
        link = "view.lesson=10-without-labels&view.step=6&view.guess=3"
        *_, reply = replies(*edits, path="/lessons", link=link)
        _, counts, values, _ = plotted(reply["figures"]["elbow"])[0]
        assert list(counts) == list(range(1, 13))
        return np.array(values)

    clear, merged = drawn(), drawn(("dataset.noise", 3))
    assert np.all(np.diff(clear) < 0)
    assert (clear[4] / clear[3], clear[5] / clear[4] > 0.8) == (approx(0.5, abs=0.05), True)
    assert merged[4] / merged[3] == approx(merged[5] / merged[4], abs=0.1)


@pytest.mark.parametrize("seed", SEEDS)
def test_many_prototypes_overfit(seed):
    few, many = run_of("11.1", seed=seed), run_of("11.1", seed=seed, K=64)
    assert (len(few.training_rows), len(few.test_rows)) == (80, 720)
    assert many.train_error[-1] < few.train_error[-1] / 2
    assert many.test_error[-1] > few.test_error[-1] + 0.03


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rare_class_suffers_while_the_error_falls(seed):
    equal, rare = run_of("11.2", seed=seed), run_of("11.2", seed=seed, clusters=RARE_CLASS)
    assert equal.class_error[-1, 0] == approx(equal.class_error[-1, 1], abs=0.1)
    assert rare.class_error[-1, 1] > equal.class_error[-1, 1] + 0.08
    assert rare.test_error[-1] < 0.6 * equal.test_error[-1]


def test_only_versicolor_and_virginica_are_confused():
    runs = [run_of("11.3", seed=seed) for seed in range(20)]
    assert list(runs[0].class_names) == ["setosa", "versicolor", "virginica"]
    assert runs[0].confusion.tolist() == [[15, 0, 0], [0, 14, 1], [0, 0, 15]]
    total = sum(run.confusion for run in runs)
    assert total[0, 1:].sum() + total[1:, 0].sum() < 0.1 * (total[1, 2] + total[2, 1])
    assert len({run.confusion.tobytes() for run in runs}) > 3


def test_malignant_is_positive_and_the_area_is_the_chance_of_the_right_order():
    run, table = run_of("11.4"), load_breast_cancer()
    assert list(run.class_names) == ["benign", "malignant"]
    held_out = run.setup.fit.test
    is_malignant = table.target_names[table.target[run.test_rows]] == "malignant"
    assert np.array_equal(held_out.classes == 1, is_malignant)
    assert run_of("11.4", dataset={"classes": [[0], [1]]}).auc == approx(run.auc)
    # Each stretch to the right passes some benign tumours, and its height is the share of malignant ones ahead of them.
    assert run.auc == approx(np.diff(run.roc[:, 0]) @ run.roc[1:, 1])


def test_no_rule_is_clearly_behind_on_the_wines_and_the_first_depends_on_the_seed():
    scenario = step_at("11.5").scenario
    tables = [lvqdash.run(scenario.as_task(lvqdash.Ranking, {"seed": seed})).table for seed in range(2)]
    assert [[row.within_noise for row in table] for table in tables] == [[True] * 5] * 2
    assert tables[0][0].title != tables[1][0].title
    run = run_of("11.5")
    assert (len(run.test_rows), len(run.test_rows) + len(run.training_rows)) == (53, 178)


def test_four_times_the_held_out_rows_halve_the_standard_error():
    few, many = (run_of("11.2", dataset={"rows": rows}).test_error_uncertainty[-1] for rows in (1000, 4000))
    assert many / few == approx(0.5, abs=0.06)


def test_malignant_tumours_are_missed_more_than_twice_as_often_as_the_headline_says():
    run = run_of("11.6", dataset={"test_share": 0.5})
    benign, malignant = run.confusion
    assert run.class_error[-1, 1] == approx(malignant[0] / malignant.sum())
    assert run.class_error[-1, 1] > 2 * run.test_error[-1]
    assert (benign.sum() > malignant.sum(), benign[1] <= 1) == (True, True)
