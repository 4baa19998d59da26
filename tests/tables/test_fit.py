import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.covariance import ledoit_wolf
from sklearn.decomposition import PCA

from lvqdash.tables.arrays import table_of
from lvqdash.tables.built_in import built_in_table, named_table
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import FOLDS, fit_to
from tests.properties import examples


def correlated(rows, columns):
    random, y = np.random.default_rng(0), np.arange(rows) % 3
    return (random.standard_normal((rows, columns)) + y[:, None]) @ random.standard_normal((columns, columns)) + 50, y


@pytest.mark.parametrize("shape", [(200, 12), (30, 50)], ids=["tall", "wide"])
def test_the_fit_is_the_method_written_out(shape):
    X, y = correlated(*shape)
    fit = fit_to(table_of(X, y), Dataset(), 3)
    train, y = X[fit.split.train], y[fit.split.train]
    within = train - np.array([train[y == label].mean(axis=0) for label in range(3)])[y]
    Z = (X - train.mean(axis=0)) / within.std(axis=0)
    means = np.array([Z[fit.split.train][y == label].mean(axis=0) for label in range(3)])
    sizes, axes = np.linalg.eigh(ledoit_wolf(Z[fit.split.train] - means[y], assume_centered=True)[0])
    white = axes / np.sqrt(sizes) @ axes.T
    assert fit.test.xi == pytest.approx(Z[fit.split.test] @ white, abs=1e-8)
    for label, cluster in enumerate(fit.model["clusters"]):
        own = Z[fit.split.train][y == label] @ white
        expected = {"p": np.mean(y == label), "v": own.var(axis=0).mean(), "ell": np.linalg.norm(own.mean(axis=0))}
        assert cluster == pytest.approx(expected | {"label": label}, rel=1e-6)
    assert fit.units.mean + fit.units.spread * fit.units.standardised(fit.train.xi) == pytest.approx(train)


@pytest.mark.parametrize("whiten", [True, False])
@pytest.mark.parametrize("fold", [None, 2])
def test_nothing_of_the_held_out_rows_enters(whiten, fold):
    X, y = correlated(90, 6)
    X[:, 0], X[::7, 1], dataset = 0.5, np.nan, Dataset(whiten=whiten)
    before, held_out = (fit_to(table_of(X, y), dataset, 0, each) for each in (fold, None))
    unseen = np.union1d(before.split.test, held_out.split.test)
    X[unseen] = np.random.default_rng(1).normal(0, 1e4, (len(unseen), 6))
    after = fit_to(table_of(X, y), dataset, 0, fold)
    assert (after.model, after.N) == (before.model, 5)
    assert np.array_equal(after.train.xi, before.train.xi)


def test_the_folds_share_out_the_training_rows():
    table, dataset = built_in_table("wine"), Dataset(test_share=0.25)
    whole, folds = fit_to(table, dataset, 0), [fit_to(table, dataset, 0, fold).split for fold in range(FOLDS)]
    assert np.bincount(whole.test.classes).tolist() == [15, 18, 12]
    assert sorted(np.concatenate([fold.test for fold in folds])) == whole.split.train.tolist()
    assert all(np.array_equal(np.union1d(*fold), whole.split.train) for fold in folds)
    assert not np.array_equal(fit_to(table, dataset, 1).split.test, whole.split.test)


def test_the_two_warning_numbers_are_those_of_the_separate_implementation():
    raw, white = (fit_to(built_in_table("breast_cancer"), Dataset(whiten=whiten), 0) for whiten in (False, True))
    assert [raw.elongation, white.elongation] == pytest.approx([6.0, 1.5], rel=0.1)
    assert [raw.roundness, white.roundness] == pytest.approx([0.20, 0.77], abs=0.03)
    assert np.mean(
        np.concatenate([raw.train.xi[raw.train.classes == c] - raw.means[c] for c in (0, 1)]) ** 2
    ) == pytest.approx(1)


SWITCH = st.sampled_from([None, False, True])


@examples(40)
@given(st.integers(0, 999), st.integers(9, 30), st.integers(1, 12), SWITCH, SWITCH, SWITCH)
def test_coordinates_and_values_undo_each_other(seed, rows, columns, labelled, standardise, whiten):
    random = np.random.default_rng(seed)
    X = random.normal(5, 10.0 ** random.integers(-2, 3, columns), (rows, columns))
    dataset = Dataset(labelled=labelled, standardise=standardise, whiten=whiten)
    fit = fit_to(table_of(X, np.arange(rows) % 3), dataset, seed)
    train, new = X[fit.split.train], random.normal(5, 3, (2, 4, columns))
    assert fit.coordinates(train) == pytest.approx(fit.train.xi)
    assert fit.values(fit.coordinates(new)) == pytest.approx(new, abs=1e-6)
    assert fit.standard_scores(fit.train.xi) == pytest.approx((train - train.mean(0)) / train.std(0), abs=1e-6)
    assert fit.values(fit.coordinates(np.full((1, columns), np.nan)))[0] == pytest.approx(train.mean(axis=0))
    assert fit.view.axes @ fit.view.axes.T == pytest.approx(np.diag([1, columns > 1]), abs=1e-9)


@pytest.mark.parametrize(
    ("fields", "standardised", "whitened"),
    [
        ({"name": "iris"}, True, True),
        ({"name": "iris", "labelled": False}, True, False),
        ({"name": "iris", "standardise": False}, False, False),
        ({"name": "iris", "standardise": False, "whiten": True}, False, False),
        ({"name": "moons"}, False, False),
        ({"name": "moons", "standardise": True}, True, False),
        ({"name": "moons", "whiten": True}, True, True),
    ],
)
def test_the_kind_of_data_decides_what_is_left_open(fields, standardised, whitened):
    dataset = Dataset(**fields)
    fit = fit_to(named_table(dataset, 0), dataset, 0)
    assert (fit.is_standardised, fit.is_whitened) == (standardised, whitened)
    assert any("not whitened" in note for note in fit.notes) == (bool(dataset.whiten) and not whitened)


def test_whitening_without_labels_uses_the_whole_covariance():
    X = correlated(200, 5)[0]
    fit = fit_to(table_of(X, None), Dataset(whiten=True, test_share=0), 0)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    sizes, axes = np.linalg.eigh(ledoit_wolf(Z)[0])
    assert fit.train.xi == pytest.approx(Z @ (axes / np.sqrt(sizes) @ axes.T))


def test_the_view_follows_the_class_means_and_then_the_widest_spread():
    wine = built_in_table("wine")
    three, two, none = (fit_to(wine, Dataset(**each), 0) for each in ({}, {"classes": [0, 2]}, {"labelled": False}))
    for fit, points in (three, three.means), (none, none.train.xi):
        assert np.abs(fit.view.axes @ PCA(2).fit(points).components_.T) == pytest.approx(np.eye(2), abs=1e-9)
    line = (two.means[1] - two.means[0]) / np.linalg.norm(two.means[1] - two.means[0])
    rest = two.train.xi - np.outer(two.train.xi @ line, line)
    assert two.view.axes[0] == pytest.approx(line)
    assert abs(two.view.axes[1] @ PCA(1).fit(rest).components_[0]) == pytest.approx(1)
    petals = fit_to(built_in_table("iris"), Dataset(leave_out=[1, 2], whiten=False), 0).view
    assert (petals.names, petals.is_whole) == (("petal length, standardised", "petal width, standardised"), True)


def test_rows_on_one_line_get_a_whole_plane():
    view = fit_to(table_of(np.outer(np.sin(np.arange(20)), [1, 2, 3]), None), Dataset(), 0).view
    assert view.axes @ view.axes.T == pytest.approx(np.eye(2))
    assert view.axes[0] == pytest.approx(np.full(3, 3**-0.5))


@pytest.mark.parametrize(
    ("name", "classes", "titles"),
    [
        ("breast_cancer", None, ["malignant", "benign"]),
        ("iris", [[0], [1, 2]], ["setosa", "versicolor and virginica"]),
        ("wine", [[0], [1, 2]], ["cultivar 1", "cultivars 2 and 3"]),
        ("digits", [[0, 1, 2, 3, 4], [5, 7, 9], [8]], ["digits 0–4", "digits 5, 7 and 9", "digit 8"]),
    ],
)
def test_the_classes_have_their_names(name, classes, titles):
    assert fit_to(built_in_table(name), Dataset(classes=classes), 0).class_titles == titles
