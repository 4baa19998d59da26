import numpy as np
import pytest
from sklearn.covariance import ledoit_wolf

from lvqdash.tables.arrays import table_of
from lvqdash.tables.built_in import built_in_table
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import FOLDS, fit_to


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
