"""Files that are easily misread, and their relatives. All are made up."""

import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lvqdash
from lvqdash import ScenarioError
from lvqdash.tables.arrays import table_of
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import FOLDS, fit_to
from tests.properties import examples
from tests.tables.samples import (
    FILES,
    HEADER,
    LABELS,
    NUMBERS,
    ROWS,
    changed,
    fitted,
    read,
    text,
    with_column,
    workbook,
)

ABC, NUMBERED = ["a", "b", "c"], ["column 1", "column 2", "column 3"]
RANDOM = np.random.default_rng(5)


def trained(data, seed=0, **dataset):
    fields = {"task": "data", "rule": "lvq1", "eta": 0.2, "times": [40], "runs": 4, "seed": seed, "dataset": dataset}
    return lvqdash.run(fields, data=FILES / data if isinstance(data, str) else data)


@pytest.mark.parametrize(
    ("name", "dataset", "label", "classes", "columns", "note"),
    [
        ("id-without-header.data", {}, "column 2", ("A", "B"), ["column 3", "column 4", "column 5"], "r: 'column 1'"),
        ("ids-that-repeat.csv", {}, "class", ("high", "low"), ABC, "identifier: 'Sample Number', 'id'"),
        ("letter-case.csv", {}, "passed", ("no", "yes"), [f"f{n}" for n in range(12)], "'no', 'No'; 'yes', 'Yes'"),
        ("text-column-before-label.csv", {}, "bought", (0, 1), ABC, "as text: 'colour'"),
        ("minus-999.csv", {}, "class", ("high", "low"), ABC, "-999 in the column 'a'"),
        ("utf8.csv", {}, "class", ("maçã", "pêra"), [*ABC, "d"], "'class'"),
        ("cp1252.csv", {}, "class", ("hyvä", "väärä"), [*ABC, "d"], "read as windows-1252"),
        ("savetxt.txt", {}, "column 4", (0, 1), NUMBERED, "no header"),
        ("r-write-table.txt", {}, "class", ("high", "low"), ABC, "identifier: 'column 1'"),
        ("doubled-tab.txt", {}, "column 4", (1, 2), NUMBERED, "no header"),
        ("savetxt-commas.csv", {}, "label", (0, 1), ABC, "'label'"),
        ("weka.arff", {}, "class", ("p", "q", "r"), [*ABC, "d"], "'class'"),
        ("tickets.csv", {"label": "Survived"}, "Survived", (0, 1), ABC, "as text: 'Ticket', 'Port'"),
        ("merged-labels.xlsx", {}, "site", ("north", "south", "west"), ABC, "'site'"),
        ("thousands.csv", {"decimal": ","}, "Klasse", ("groß", "klein"), ["Miete", "Alter", "Zimmer"], "'Klasse'"),
    ],
)
def test_a_hard_file_is_read_rightly(name, dataset, label, classes, columns, note):
    result = trained(name, **dataset)
    assert (result.to_dict()["label"], result.classes, result.columns) == (label, classes, columns)
    assert note in " ".join(result.notes)


@pytest.mark.parametrize(
    "name", ["cp1250.csv", "gbk.csv", "savetxt.txt", "savetxt-commas.csv", "r-write-table.txt", "doubled-tab.txt"]
)
def test_the_same_numbers_are_found_in_each_form(name):
    clean, table = np.loadtxt(FILES / "savetxt.txt")[:, :3], read((FILES / name).read_bytes())
    assert np.column_stack([column.numbers for column in table.columns[-4:-1]]) == pytest.approx(clean)
    assert any("is read as windows-1252" in note for note in table.notes) == (name in ("cp1250.csv", "gbk.csv"))


@pytest.mark.parametrize("name", ["repeated-rows.csv", "student-numbers.csv", "shuffled-index.csv"])
def test_nothing_is_learnt_from_pure_noise(name):
    results = [trained(name, seed) for seed in range(12)]
    assert np.mean([result.test_error[-1] for result in results]) == pytest.approx(0.5, abs=0.1)
    assert abs(results[0].test_error[-1] - 0.5) < 2 * results[0].test_error_uncertainty[-1]
    assert any("identifier" in note or "repeat another: 120 of 160" in note for note in results[0].notes)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("thousands.csv", "dataset.decimal: '1.441' in row 2, column 'Miete', may be 1.441 or 1441"),
        ("formulas-without-values.xlsx", "the formulas have no saved values, first in cell E2"),
    ],
)
def test_a_hard_file_is_refused_for_its_true_reason(name, words):
    with pytest.raises(ScenarioError) as caught:
        trained(name)
    assert words in str(caught.value)


@examples(30)
@given(st.integers(0, 99), st.sampled_from([0.1, 0.3, 0.7]), st.booleans())
def test_equal_rows_stay_on_one_side_of_every_split(seed, share, with_slips):
    random = np.random.default_rng(seed)
    X, kinds = random.standard_normal((60, 5)), random.permutation(np.repeat(np.arange(60), random.integers(1, 5, 60)))
    X[::9, 0], X[::7, 1] = np.nan, 0.0
    y = np.where(with_slips & (random.random(len(kinds)) < 0.1), 1 - kinds % 2, kinds % 2)
    table = table_of(np.column_stack([np.arange(len(kinds)), X[kinds]]), y)
    splits = [fit_to(table, Dataset(test_share=share), seed, fold).split for fold in (None, *range(FOLDS))]
    assert all(len(test) and not set(kinds[train]) & set(kinds[test]) for train, test in splits)
    assert sorted([*splits[0].train, *splits[0].test]) == list(range(len(kinds)))


def test_copies_of_a_row_do_not_make_its_error_more_certain():
    X, y = RANDOM.standard_normal((80, 6)), np.arange(80) % 2
    once, five_times = (trained((np.repeat(X, copies, 0), np.repeat(y, copies))) for copies in (1, 5))
    assert five_times.test_error_uncertainty == pytest.approx(once.test_error_uncertainty, rel=0.15)


def test_rows_that_are_equal_by_chance_are_split_one_by_one():
    y = np.arange(2000) % 2
    result = trained(((RANDOM.random((2000, 2)) < np.where(y, 0.8, 0.2)[:, None]).astype(int), y))
    assert (len(result.test_rows), "so few values" in result.notes[0]) == (600, True)
    assert result.test_error[-1] == pytest.approx(0.2, abs=0.04)


SCATTERED, REPEATING = RANDOM.permutation(9999)[:30], RANDOM.permutation(np.arange(30) // 3 * 7)


@pytest.mark.parametrize(
    ("name", "values", "is_identifier"),
    [
        *((name, REPEATING, True) for name in ("", "Unnamed: 0", "PatientID", "case_no", "Subject", "#", "Sample Nr.")),
        ("studentid", SCATTERED, True),
        ("ticket", np.sort(SCATTERED), True),
        ("ticket", np.sort(SCATTERED)[::-1], True),
        ("batch", np.sort(REPEATING), True),
        ("ticket", np.roll(np.sort(SCATTERED), 15), True),
        ("id", ["", *SCATTERED[1:]], True),
        *((name, REPEATING, False) for name in ("age", "uric acid", "glycaemic index", "number of rooms", "humid")),
        ("No. of leaves", SCATTERED, False),
        ("price", SCATTERED, False),
        ("time", np.sort(SCATTERED) + 0.5, False),
    ],
)
def test_an_identifier_is_left_out_and_can_be_kept(name, values, is_identifier):
    rows = with_column(name, values)
    assert fitted(rows).kinds[0] == ("identifier" if is_identifier else "")
    assert fitted(rows, keep=[1]).N == 4


def test_whole_measurements_without_names_stay():
    counts = RANDOM.integers(0, 10, (30, 5)).tolist()
    assert fitted([[*row, label] for row, label in zip(counts, LABELS, strict=True)]).N == 5
    assert fitted([[n, *row, label] for n, row, label in zip(SCATTERED, counts, LABELS, strict=True)]).N == 5
    for X in np.column_stack([NUMBERS, REPEATING]), RANDOM.integers(0, 60_000, (30, 4)):
        assert fit_to(table_of(X, LABELS), Dataset(), 0).N == 4


def labelled(labels):
    return [HEADER, *([*row[:3], label] for row, label in zip(ROWS, labels * 30, strict=False))]


def test_letter_case_makes_no_class_unless_it_is_all_there_is_or_is_asked_for():
    mixed = labelled(["Ash", "birch", "ash", "BIRCH", "ash", "birch"])
    assert [(each["label"], each["p"]) for each in fitted(mixed).model["clusters"]] == [("ash", 0.5), ("birch", 0.5)]
    assert fitted(mixed, classes=["Ash", "ash"]).choice.groups == (("Ash",), ("ash",))
    assert len(fitted(labelled(["Öl", "birch", "O\u0308l"])).choice.groups) == 2
    assert len(fitted(labelled(["AA", "Aa", "aa"])).choice.groups) == 3


def test_a_column_called_class_is_not_passed_over():
    with pytest.raises(ScenarioError, match="the column 'class' gives 1"):
        fitted(with_column("class", [0] * 30))


@pytest.mark.parametrize(("code", "column"), [(-9999, "width"), (999, "width"), (-99.9, "width"), (99999, "mass")])
def test_a_code_for_a_missing_value_is_one_unless_it_is_kept(code, column):
    coded = fitted(changed(5, column, code))
    assert coded.model == fitted(changed(5, column, "NA")).model
    assert f"{code} in the column {column!r}" in " ".join(coded.notes)
    assert "missing" not in " ".join(fitted(changed(5, column, code), keep=[column]).notes)


def test_nines_among_like_values_are_measurements():
    assert "missing" not in " ".join(fitted(changed(5, "mass", 999)).notes)


def rents(spell, delimiter, last="7"):
    rows = [[spell(700 + 37 * (n * 7 % 150)), n * 11 % 13, "ab"[n % 2]] for n in range(150)]
    return text([["rent", "age", "kind"], *rows, [800, last, "a"]], delimiter)


@pytest.mark.parametrize("delimiter", ";\t, ")
@pytest.mark.parametrize("unit", ["", "€"])
def test_a_point_beside_whole_numbers_is_settled_by_the_key_or_by_any_row(delimiter, unit):
    def spell(rent):
        return f"{rent:,}{unit}".replace(",", ".")

    with pytest.raises(ScenarioError, match=r"dataset\.decimal: .* may be 1\.218 or 1218"):
        fitted(rents(spell, delimiter))
    clean = fitted(rents(str, delimiter))
    assert fitted(rents(spell, delimiter), decimal=",").model == clean.model
    assert fitted(rents(spell, delimiter, "7,0")).model == clean.model
    assert fitted(rents(spell, delimiter), decimal="point").model != clean.model
    assert fitted(rents(spell, delimiter), leave_out=["rent"]).N == 1


def test_a_decimal_mark_that_the_file_contradicts_is_refused():
    with pytest.raises(ScenarioError, match=r"dataset\.decimal: the file has a decimal point, as '0\.35' shows"):
        fitted([HEADER, *ROWS], decimal=",")


ARFF = "% trees\n@RELATION t\n@ATTRIBUTE 'größe x' REAL\n@attribute b {0,1}\n@attribute art {Öl,'b c'}\n@DATA\n"


def test_an_arff_file_may_have_gaps_quotes_and_any_letters():
    table = read(ARFF + "1.5,0,Öl\n% between\n?,1,'b c'\n1.234,?,Öl\n" * 3)
    assert (table.names, table.columns[2].labels.names) == (["größe x", "b", "art"], ["b c", "Öl"])
    np.testing.assert_array_equal(
        [each.numbers[:3] for each in table.columns[:2]], [[1.5, np.nan, 1.234], [0, 1, np.nan]]
    )


@pytest.mark.parametrize(("rows", "words"), [("1,0\n", "too few values"), ("1,0,oak\n", "oak")])
def test_a_faulty_arff_file_is_refused_in_words(rows, words):
    with pytest.raises(ScenarioError, match=f"this ARFF file cannot be read.*{words}"):
        read(ARFF + rows)


def test_merged_cells_fill_their_rows_and_a_merged_title_stays_one():
    book = openpyxl.load_workbook(io.BytesIO(workbook([["Trees"], HEADER, *sorted(ROWS, key=lambda row: row[3])])))
    for cells in "A1:D1", "D3:D17", "D18:D32":
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    table = read(file.getvalue())
    assert (table.names, table.columns[3].labels.counts.tolist()) == (HEADER, [15, 15])


def test_a_row_of_totals_without_values_does_not_cost_the_table():
    fit = fitted(workbook([HEADER, *ROWS, ["=SUM(A2:A31)", "=SUM(B2:B31)"]]))
    assert (fit.model, "first in cell A32" in fit.notes[0]) == (fitted([HEADER, *ROWS]).model, True)
