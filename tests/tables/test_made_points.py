"""Shapes and drawn points."""

import numpy as np
import pytest

from lvqdash import ScenarioError
from lvqdash.scenario.links import Link, read_link, write_link
from lvqdash.tables.arrays import table_of_points
from lvqdash.tables.built_in import BUILT_IN, named_table
from lvqdash.tables.dataset import TABLE_NAMES, Dataset
from lvqdash.tables.fit import fit_to
from lvqdash.tables.shapes import SHAPES, shape_points


def fitted(seed=0, **fields):
    dataset = Dataset(**fields)
    return fit_to(named_table(dataset, seed), dataset, seed)


def test_each_built_in_table_can_be_named():
    assert tuple(BUILT_IN) == TABLE_NAMES


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_is_trained_on_as_it_is_made(name):
    X, classes = shape_points(name, 500, 1.0, 4)
    fit = fitted(4, name=name, rows=500, test_share=0)
    assert np.array_equal(fit.train.xi, X)
    assert np.array_equal(fit.train.classes, classes)
    assert (fit.labels, fit.notes, fit.test.xi.shape) == (list(range(1, SHAPES[name].classes + 1)), [], (0, 2))
    assert np.quantile(np.abs(X), 0.995) < 3.6 < 1.4 * np.abs(X).max()
    assert not np.array_equal(X, shape_points(name, 500, 1.0, 5)[0])
    nearest = np.argsort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)[:, 1]
    assert np.mean(classes[nearest] == classes) > 0.97


@pytest.mark.parametrize("name", SHAPES)
def test_the_blur_moves_each_point_in_proportion(name):
    sharp, usual, double = (shape_points(name, 60, noise, 2**32 - 1)[0] for noise in (0.0, 1.0, 2.0))
    assert double - sharp == pytest.approx(2 * (usual - sharp))
    assert [sum(map(len, fitted(name=name, rows=rows).split)) for rows in (1, 2, 7)] == [1, 2, 7]


def test_drawn_points_come_back_from_a_link():
    dataset = Dataset(points=[[0.5, -1, "b"], [1e-7, 2, 2.0], [3, 4, "a, c"]])
    assert (dataset.name, dataset.points) == ("drawn", ((0.5, -1, "b"), (1e-7, 2, 2), (3, 4, "a, c")))
    for each in dataset, Dataset(points=[[1, 2]]), Dataset(points=[]):
        assert Dataset.read(read_link(write_link(Link({"dataset": each.to_dict()}))).scenario["dataset"]) == each
    assert Dataset(points=np.array([[1, 2, 1]], float)).points == ((1, 2, 1),)
    fit = fitted(points=dataset.points)
    assert (fit.labels, fit.train.classes.tolist()) == ([2, "a, c", "b"], [2, 0, 1])
    assert fit.class_titles == ["class 2", "a, c", "b"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"points": [[0, 0], [1, 1, "a"]]}, "points: must all have a label, or all have none; point 2 has one"),
        ({"points": [[0, 0], [1]]}, "points.1: must be [x, y] or [x, y, label], not a list of 1"),
        ({"points": [1, 2]}, "points.0: must be [x, y]"),
        ({"points": [[0, "nan"]]}, "points.0: must be a number"),
        ({"points": [[0, 0, ""]]}, "points.0: must have a whole number or a short name"),
        ({"points": [[0, 0]] * 501}, "500 entries, not 501"),
        ({"points": [[0, 0, n] for n in range(33)]}, "at most 32 different labels"),
        ({"points": [[0, 0]], "name": "moons"}, "points: must be left out for moons"),
        ({"points": [[0, 0]], "labelled": True}, "the points have no labels"),
        ({"points": [[0, 0]], "whiten": True}, "all training rows are the same"),
        ({"name": "drawn"}, "there are no points yet"),
        ({"name": "iris", "rows": 50}, "rows: must be left out for iris"),
        ({"name": "clusters", "noise": 1}, "noise: must be left out for clusters"),
        ({"dimension": 3}, "dimension: must be left out for your own table"),
    ],
)
def test_a_fault_is_named(fields, words):
    with pytest.raises(ScenarioError) as caught:
        fitted(**fields)
    assert words in str(caught.value)


@pytest.mark.parametrize("points", [[[1, 999]], [[1, 999, "a"]], [[n, 999, n % 2] for n in range(4)], [[1, 1]] * 2])
@pytest.mark.parametrize("standardise", [False, True])
def test_nothing_is_guessed_about_drawn_points(points, standardise):
    fit = fitted(points=points, standardise=standardise)
    assert fit.values(fit.train.xi) == pytest.approx(np.array([point[:2] for point in points]))
    assert (fit.notes, len(fit.held_out_sets), fit.view.is_whole) == ([], 0, True)
    assert np.isfinite([fit.elongation, fit.roundness, *fit.across, *fit.B.ravel()]).all()


def test_the_classes_keep_their_order_and_may_be_empty():
    X, classes = np.random.default_rng(0).standard_normal((12, 4)), np.array([2] * 10 + [0] * 2)
    table = table_of_points(X, classes, ["z", 1, "a", "rare"])
    fit = fit_to(table, Dataset(), 0)
    assert [(each["label"], each["p"] * 9) for each in fit.model["clusters"]] == [
        ("z", pytest.approx(2)), (1, 0), ("a", pytest.approx(7)), ("rare", 0),
    ]  # fmt: skip
    assert fit.test.classes.tolist() == [2, 2, 2]
    assert np.array_equal(fit.train.xi @ fit.view.axes.T, X[fit.split.train, :2])
    assert (fit.view.names, fit.view.is_whole, np.isfinite(fit.elongation)) == (("x1", "x2"), False, True)
    others = [(X + 1e-9, classes, ["z", 1, "a", "rare"]), (X, classes, ["z", 1, "a"]), (X, None, [])]
    assert len({table.digest, *(table_of_points(*other).digest for other in others)}) == 4
