"""Clusters that are fitted with bands of a table's spectrum."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lvqdash
from benchmarks.timing import peak_memory
from lvqdash.scenario.links import Link, read_link, write_link
from lvqdash.tables.arrays import table_of
from lvqdash.tables.built_in import built_in_table
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from tests.properties import examples

RAW = Dataset(whiten=False, test_share=0)
RULES = ["lvq1", {"name": "lvq21", "delta": 5}, "lfm", {"name": "rslvq", "v_soft": 1}]
HALVES = {"name": "digits", "classes": [range(5), range(5, 10)]}


def learner_on(fit):
    return lvqdash.Dynamics(**fit.model, rule="vq", eta=0.1, times=[0.1])


def trained(dataset, rule, data=None, **changes):
    fields = {"task": "data", "dataset": dataset | {"whiten": False}, "rule": rule, "eta": 0.5, "times": [2, 10, 40]}
    return lvqdash.run(fields | {"runs": 40} | changes, data=data)


@pytest.mark.parametrize(("rows", "columns", "classes"), [(300, 30, 2), (300, 30, 3), (24, 40, 3)])
def test_the_bands_are_the_method_written_out(rows, columns, classes):
    random, y = np.random.default_rng(0), np.arange(rows) % classes
    X = random.standard_normal((rows, columns)) * (1 + y[:, None]) + random.standard_normal((classes, columns))[y]
    fit = fit_to(table_of(X @ random.standard_normal((columns, columns)), y), RAW, 0)
    xi, y = fit.train
    means = np.array([xi[y == label].mean(axis=0) for label in range(classes)])
    sizes, axes = np.linalg.eigh(np.cov((xi - means[y]).T))
    logs = np.log(np.maximum(sizes, 1e-3 * sizes[-1]))
    band = np.digitize(logs, np.linspace(logs[0], logs[-1], 9)[1:-1])
    B = means / np.linalg.norm(means, axis=1, keepdims=True) @ axes
    for group, index in zip(learner_on(fit).mixture.groups, np.unique(band)[::-1], strict=True):
        own = band == index
        variances = [(xi[y == label] @ axes[:, own]).var(axis=0).mean() for label in range(classes)]
        assert group.share == pytest.approx(own.mean())
        assert group.v == pytest.approx(variances, rel=1e-3, abs=2e-4)
        np.testing.assert_allclose(group.T, B[:, own] @ B[:, own].T, atol=3e-6)


def test_whitened_rows_shapes_and_rows_that_are_nearly_round_get_round_clusters():
    y = np.arange(2000) % 2
    nearly_round = table_of(np.random.default_rng(0).standard_normal((2000, 4)) + y[:, None], y)
    assert "features" not in fit_to(nearly_round, RAW, 0).model
    assert "features" not in fit_to(built_in_table("wine"), Dataset(), 0).model
    assert "features" not in trained({"name": "moons"}, "lvq1", runs=1).setup.model


@st.composite
def awkward_tables(draw):
    """Draw rows with labels, whose classes may be tiny or flat, and whose columns may repeat or have any scale."""
    random = np.random.default_rng(draw(st.integers(0, 9999)))
    classes, columns = draw(st.integers(2, 12)), draw(st.sampled_from([2, 3, 8, 40, 150]))
    y = np.repeat(np.arange(classes), random.choice([3, 3, 4, 25], classes))
    spreads = 10.0 ** random.uniform(-draw(st.integers(0, 4)), 0, (classes, columns))
    spreads[0, 1:] *= draw(st.sampled_from([0, 1]))
    X = random.standard_normal((len(y), columns)) * spreads[y]
    X += draw(st.sampled_from([0, 1e-6, 1, 100])) * random.standard_normal((classes, columns))[y]
    extras = [X[:, 0], np.ones(len(y)), y + 0.5, X[:, 0] - X[:, 1]]
    X = np.column_stack([X, *(extra for extra in extras if draw(st.booleans()))])
    return (X + draw(st.sampled_from([0, 1e3]))) * 10.0 ** draw(st.integers(-6, 6)), y


@examples(30)
@given(awkward_tables(), st.booleans(), st.sampled_from([0, 0.3]))
def test_the_model_of_every_table_is_accepted_and_survives_a_link(table, standardise, test_share):
    fit = fit_to(table_of(*table), Dataset(standardise=standardise, whiten=False, test_share=test_share), 0)
    learner = learner_on(fit)
    link = write_link(Link(learner.brief()))
    assert pytest.approx(fit.B @ fit.B.T, abs=1e-9) == lvqdash.Dynamics(**read_link(link).scenario).mixture.T
    assert len(link) < 1500 + 160 * len(fit.labels) ** 2
    for part, size in zip(learner.mixture.parts_of_B, fit.bands.sizes, strict=True):
        assert part.shape[1] <= size
    assert np.isfinite(lvqdash.run(learner).quantisation_error).all()


def test_thousands_of_columns_need_no_matrix_of_all_pairs_of_them():
    y, columns = np.arange(40) % 2, 2500
    table = table_of(np.random.default_rng(0).standard_normal((40, columns)) + y[:, None], y)
    assert peak_memory(lambda: fit_to(table, RAW, 0).model["features"]) < 8 * columns**2 / 8


@pytest.mark.parametrize(
    ("dataset", "most"),
    [
        pytest.param(HALVES, 0.025, marks=pytest.mark.slow),
        ({"name": "digits", "classes": [3, 8]}, 0.02),
        ({"name": "wine", "classes": [[0], [1, 2]]}, 0.02),
        ({"name": "iris", "classes": [1, 2]}, 0.03),
    ],
    ids=["halves", "3 and 8", "wine", "iris"],
)
def test_the_theory_follows_training_on_rows_that_are_not_whitened(dataset, most):
    for rule in RULES:
        result = trained(dataset, rule, runs=100)
        assert result.theory_error == pytest.approx(result.train_error, abs=most)


def test_the_theory_of_even_and_odd_digits_is_that_of_the_separate_implementation():
    result = trained(
        {"name": "digits", "classes": [range(0, 10, 2), range(1, 10, 2)]}, {"name": "glvq", "v_g": 5}, eta=1
    )
    assert [result.theory_error[-1], result.train_error[-1]] == pytest.approx([0.087, 0.094], abs=0.004)


def test_training_shares_a_long_start_out_over_the_bands_as_the_theory_does():
    y = np.arange(3000) % 2
    X = np.random.default_rng(0).standard_normal((3000, 200)) * np.repeat([2, 0.5], [50, 150]) + 0.15 * y[:, None]
    start = {"R": [[-0.5, 0.5], [0.5, -0.5]], "off_plane": 4}
    dataset = {"standardise": False, "test_share": 0}
    result = trained(dataset, RULES[1], (X - X.mean(axis=0), y), init=start, times=[0, 1, 4], runs=20)
    assert result.theory_error == pytest.approx(result.train_error, abs=0.015)
    assert result.theory_quantisation_error == pytest.approx(result.train_quantisation_error, rel=0.1, abs=0.05)
