"""Tables without labels, and telling labels from measurements."""

import numpy as np
import pandas
import pytest
from sklearn.datasets import load_digits, load_iris

from lvqdash import ScenarioError
from lvqdash.scenario.edits import dataset as edits
from lvqdash.tables.built_in import built_in_table
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from lvqdash.tables.labels import label_column
from lvqdash.tables.reading import load_table
from tests.tables.samples import FILES, HEADER, LABELS, NUMBERS, ROWS, fitted, read, text, with_column

RANDOM = np.random.default_rng(2)
MEASURED = RANDOM.standard_normal((240, 2)).round(4).tolist()


def table_with(name, values, place):
    rows = [["a", "b"], *MEASURED]
    return read(text([*row[:place], value, *row[place:]] for row, value in zip(rows, [name, *values], strict=False)))


def mixed(values, rows=240):
    return RANDOM.permutation(np.resize(list(values), rows)).tolist()


@pytest.mark.parametrize(
    ("name", "values", "places"),
    [
        ("c", mixed([0, 1]), {0, 1, 2}),
        ("c", mixed([10, 20, 30, 40, 50]), {0, 1, 2}),
        ("c", mixed("abcdefghijklmnop"), {0, 1, 2}),
        ("c", mixed([0.5, 1.5]), {2}),
        ("c", mixed(range(10)), {0, 2}),
        ("c", mixed(range(1, 41)), {0, 2}),
        ("quality", mixed(range(3, 9)), {2}),
        ("type", mixed(range(10, 90, 10)), {0, 1, 2}),
        ("c", mixed(range(18, 45)), set()),
        ("rating", mixed(range(1, 11)), set()),
        ("subject", mixed(range(1, 11)), set()),
        ("y", mixed(np.arange(12) / 4), set()),
        ("c", mixed([0] * 20 + [1, 2, 3, 4, 5, 6]), set()),
        ("c", mixed([*range(100, 130), 1, 1, 1, 2, 2, 2], 36), set()),
        ("c", mixed([*"abcdefghijklmnopqrstuvwxyz", *"111222"], 32), set()),
    ],
)
def test_labels_are_told_from_measurements(name, values, places):
    found = [label_column(table_with(name, values, place), Dataset()) for place in range(3)]
    assert found == [place if place in places else None for place in range(3)]


def test_the_digits_are_found_at_either_end_and_no_pixel_is_taken_for_them():
    X, y = load_digits(return_X_y=True)
    X, y = X[:600].astype(int), y[:600]
    tables = [read(text(np.column_stack(parts).tolist())) for parts in ([X, y], [y, X], [X])]
    assert [label_column(table, Dataset()) for table in tables] == [64, 0, None]
    assert label_column(tables[1], Dataset(classes=[3, 8])) == 0


def test_an_identifier_does_not_hide_the_labels_inside_a_table():
    rows = [[n // 6, n % 2, *numbers] for n, numbers in enumerate(MEASURED)]
    assert label_column(read(text([["subject", "ill", "a", "b"], *rows])), Dataset()) == 1


def test_iris_without_its_species_keeps_all_rows():
    fit = fitted([list("abcd"), *load_iris().data.tolist()], test_share=0)
    assert (fit.is_labelled, fit.train.xi.shape) == (False, (150, 4))


def test_classes_that_are_asked_for_find_a_column_that_looks_like_a_measurement():
    assert label_column(table_with("c", mixed(range(18, 45)), 1), Dataset(classes=[[18, 19], [44]])) == 1


def test_a_file_without_labels_is_standardised_unless_labels_are_demanded():
    table, X = load_table(FILES / "no-labels.csv"), np.loadtxt(FILES / "no-labels.csv", delimiter=",", skiprows=1)
    fit = fit_to(table, Dataset(), 0)
    train = X[fit.split.train]
    assert fit.test.xi == pytest.approx((X[fit.split.test] - train.mean(axis=0)) / train.std(axis=0))
    assert (fit.choice.label, fit.labels, fit.class_titles, fit.train.classes.any()) == (None, [], [], False)
    assert "No column of labels was found" in fit.notes[0]
    assert fit_to(table, Dataset(labelled=False), 0).notes == []
    with pytest.raises(ScenarioError, match="no column can hold the labels"):
        fit_to(table, Dataset(labelled=True), 0)


def test_labels_that_are_not_used_are_a_feature_only_if_nothing_names_them():
    rows = with_column("code", [0, 1, 1] * 10)
    assert fitted(rows, labelled=False).columns == ["code", *HEADER[:3]]
    assert fitted(rows, labelled=False, label="code").columns == HEADER[:3]
    assert fit_to(built_in_table("iris"), Dataset(labelled=False), 0).N == 4


def test_a_matrix_alone_has_no_labels_unless_a_column_is_named():
    frame = pandas.DataFrame(NUMBERS, columns=HEADER[:3]).assign(species=LABELS)
    for data in NUMBERS, NUMBERS.tolist(), list(NUMBERS), (NUMBERS, None), frame:
        fit = fit_to(load_table(data), Dataset(standardise=False, test_share=0), 0)
        assert (fit.is_labelled, fit.train.xi.tolist()) == (False, NUMBERS.tolist())
    assert fit_to(load_table(frame), Dataset(label="species"), 0).labels == ["ash", "birch"]
    assert fit_to(load_table([[0.5, 1], [2, 3]]), Dataset(), 0).train.xi.tolist() == [[-1, -1], [1, 1]]
    assert load_table([NUMBERS.tolist(), LABELS]).label == "label"


@pytest.mark.parametrize(
    ("data", "dataset", "words"),
    [
        (NUMBERS, {"labelled": True}, "X comes without labels"),
        (np.ones((9, 2)), {}, "no column is left to learn from. Columns left out as constant"),
        (NUMBERS * 1e100, {"standardise": False}, "too large to train on"),
        (NUMBERS[:, 0], {}, "X must be a dense matrix"),
        ([[1, 2], [3]], {}, "the same length"),
        ({"X": NUMBERS}, {}, "must be a pair"),
        ([], {}, "must be a pair"),
    ],
)
def test_a_matrix_that_cannot_be_used_is_refused_in_words(data, dataset, words):
    with pytest.raises(ScenarioError, match=words):
        fit_to(load_table(data), Dataset(**dataset), 0)


def test_the_labels_can_be_put_aside_and_taken_up_again():
    table = read(text([HEADER, *ROWS]))
    without = edits.with_label_column(table, Dataset(label="kind", classes=["ash", "birch"]), "none")
    assert (without, edits.groups_of(table, without)) == (Dataset(labelled=False), ())
    assert (edits.completed(table, without), edits.suits(table, without)) == (without, True)
    assert not edits.suits(table, Dataset(labelled=False, label="colour"))
    assert edits.with_label_column(table, without, "3") == Dataset(label="kind")
    with pytest.raises(ScenarioError, match="choose a column of labels"):
        edits.with_class(table, without, 0, 1)


def test_of_too_many_labels_a_page_takes_the_most_frequent():
    table = table_with("class", mixed([*range(40), *range(8, 40)], 216), 1)
    assert edits.completed(table, Dataset()).classes == tuple((label,) for label in range(8, 40))


def test_a_row_without_any_value_is_left_out_and_not_made_the_mean():
    X = load_iris().data
    fit, clean = (fit_to(load_table(rows), Dataset(test_share=0), 0) for rows in (np.insert(X, 2, np.nan, axis=0), X))
    assert np.array_equal(fit.train.xi, clean.train.xi)
    assert "Rows without any value are left out: 1, first row 3." in fit.notes
