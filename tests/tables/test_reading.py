"""A file as people save it gives the clean table, or a message that names the place."""

import io
import zipfile

import numpy as np
import pandas
import pytest
from hypothesis import strategies as st

from lvqdash import ScenarioError
from lvqdash.tables.arrays import table_of
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from tests.properties import unless_refused
from tests.tables.samples import HEADER, LABELS, NUMBERS, ROWS, changed, fitted, read, text, with_column, workbook

GERMAN = str.maketrans(",.", ".,")
WHOLE, CLEAN = [HEADER, *ROWS], text([HEADER, *ROWS])


def spelt(spell):
    return [HEADER, *([*map(spell, row[:3]), row[3]] for row in ROWS)]


FORMS = {
    "tabs": text(WHOLE, "\t"),
    "bars": text(WHOLE, "|"),
    "quoted": text(WHOLE, quoting=1),
    "spaces": CLEAN.replace(",", " ,  "),
    "decimal commas": text(spelt(lambda x: str(x).replace(".", ",")), ";"),
    "quoted decimal commas": text(spelt(lambda x: str(x).replace(".", ","))),
    "thousands": text(spelt("{:,.2f}".format)),
    "German thousands": text(spelt(lambda x: f"{x:,.2f}".translate(GERMAN)), ";"),
    "French thousands": text(spelt(lambda x: f"{x:,.2f}".translate(str.maketrans(",.", "\u202f,"))), ";"),
    "currency": text(spelt(lambda x: f"(${-x})" if x < 0 else f"${x}")),
    "per cent": text(spelt(lambda x: f"{100 * x:.0f}%")),
    "true minus": CLEAN.replace("-", "−"),
    "title": "Trees, 2024\n\n" + CLEAN,
    "wide comment": "# made by x, y, z, w, and v\n" + CLEAN,
    "padded quotes": text(WHOLE, quoting=1).replace('",', '" , '),
    "padded title": text([["Trees", "", "", ""], [""] * 4, *WHOLE]),
    "Excel's hint": "sep=;\n" + text(WHOLE, ";"),
    "units": text([HEADER, ["cm", "cm", "g", ""], *ROWS]),
    "footer": CLEAN + "\nSource: a wood\n",
    "empty rows": CLEAN.replace("\r\n", "\r\n,,,\r\n\r\n"),
    "header again": text([*WHOLE[:9], HEADER, *WHOLE[9:]]),
    "trailing commas": CLEAN.replace("\r\n", ",,\r\n"),
    "empty first column": text([["", *row] for row in WHOLE]),
    "old Mac": CLEAN.replace("\r\n", "\r"),
    **{code: ("Bäume\n" + CLEAN).encode(code) for code in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "utf-16-be": ("\ufeffBäume\n" + CLEAN).encode("utf-16-be"),
    "Shift JIS": ("木、森\n" + CLEAN).encode("shift_jis"),
    "single spaces": text(WHOLE, " "),
    "aligned by spaces": "".join("".join(f"{cell:>12}" for cell in row) + " \n" for row in WHOLE),
    "spaces and decimal commas": text(spelt(lambda x: str(x).replace(".", ",")), " "),
    "spaces and a tab": "".join(f"{a} {b}  {c}\t{kind}\n" for a, b, c, kind in WHOLE),
    "NumPy's header": "# " + text(WHOLE, " "),
    "NumPy's header with commas": "# " + CLEAN,
    "doubled tabs": text(WHOLE, "\t").replace("\tash", "\t\tash").replace("\tkind", "\t\tkind"),
    "workbook": workbook(WHOLE),
    "workbook with a title": workbook([["Trees"], [], *([None, *row] for row in WHOLE)]),
    "workbook with a cover": workbook([["Read me"]], WHOLE),
    "workbook with German text": workbook(spelt(lambda x: x if x < 9 else f"{x:,.2f}".translate(GERMAN))),
    "workbook of text": workbook(spelt(str)),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_like_the_clean_file(form):
    table = read(FORMS[form])
    assert table.names == HEADER
    np.testing.assert_allclose([column.numbers for column in table.columns[:3]], NUMBERS.T, rtol=1e-12)
    assert [table.columns[3].cell(row) for row in range(30)] == LABELS


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [[row[3], *row[:3]] for row in WHOLE],
        [[row[0], row[3], *row[1:3]] for row in ROWS],
        [[0, 1, 2, "label"], *ROWS],
        [[400, 450, 500, "kind"], *ROWS],
        with_column("", range(30)),
        [["", *HEADER], ["-", "mm", "mm", "g", "-"], *with_column("", range(30))[1:]],
        with_column("remark", [f"a;b|{index}" for index in range(30)]),
        with_column("remark", ["pain, fever, cough,\nnausea, rash, itch, more", *"abcdefghijklmnopqrstuvwxyzABC"]),
        [HEADER, *([f"r{index}", *row] for index, row in enumerate(ROWS))],
    ],
    ids=[
        "no header",
        "labels first",
        "labels between",
        "numbered",
        "wavelengths",
        "pandas' index",
        "index and units",
        "other delimiters",
        "two lines",
        "R's row names",
    ],
)
def test_a_layout_gives_the_same_fit(rows):
    assert fitted(rows).model == fitted(CLEAN).model


@pytest.mark.parametrize(
    ("rows", "note", "N"),
    [
        (changed(7, "mass", "NA"), "Missing values get their column's mean: 1, first in row 7, column 'mass'", 3),
        (changed(2, "width", ""), "first in row 2, column 'width'", 3),
        (changed(9, "kind", ""), "Rows without a label are left out: 1, first row 9", 3),
        (changed(5, "kind", "oak"), "The rows labelled 'oak' are left out, since a class needs 3: 1, first row 5", 3),
        (with_column("site", ["north", "south", "east"] * 10), "Column left out as text: 'site'", 3),
        (with_column("day", [f"2024-01-{day:02}" for day in range(1, 31)]), "as text: 'day'", 3),
        (with_column("n", range(101, 131)), "as an identifier: 'n'", 3),
        (with_column("tree_id", np.random.default_rng(0).permutation(9999)[:30]), "as an identifier: 'tree_id'", 3),
        (with_column("year", [0.1] * 30), "as constant: 'year'", 3),
        (with_column("age", [3, 5, 4, *[""] * 27]), "as mostly empty: 'age'", 3),
        (with_column("price", np.random.default_rng(0).permutation(9999)[:30]), "labels are taken from", 4),
        (ROWS, "There is no header", 3),
        ([HEADER, ["", "", "", "ash"], [1, "", "", "ash"], *ROWS], "mean: 2, first in row 3, column 'height'", 3),
        (with_column("code", [0, 1] * 15), "give the labels away: 'code'", 4),
        (with_column("felled", [True, False, False] * 10), "labels are taken from the column 'kind'", 4),
        (with_column("No. of leaves", [3 * (index * 7 % 30) ** 2 for index in range(30)]), "labels are taken from", 4),
    ],
)
def test_nothing_is_dealt_with_silently(rows, note, N):
    fit = fitted(rows)
    assert (note in " ".join(fit.notes), fit.N) == (True, N), fit.notes


def test_the_user_overrules_what_is_left_out():
    assert fitted(with_column("n", range(30)), keep="n", leave_out=["WIDTH", 3]).used.tolist() == [0, 3]
    assert fitted(changed(4, "mass", "heavy"), leave_out="mass").N == 2


def test_a_doubtful_comma_is_settled_by_the_other_numbers_or_in_the_open():
    def first(rows, delimiter):
        others = [[f"{n * 4 % 9 + 1}{rows[0][0][1:]}", rows[0][1], "xy"[n % 2]] for n in range(1, 18)]
        choice = fitted(text([["a", "b", "kind"], *rows, *others], delimiter)).choice
        return choice.features[0][0], any("is read as" in note for note in choice.notes)

    assert first([["1,234", "0.5", "x"]], ";") == (1234, True)
    assert first([["1.234", "0,5", "x"]], ";") == (1234, True)
    assert first([["1,234", "0,5", "x"]], "\t") == (1.234, False)
    assert first([["1.234", "1.234,56", "x"]], "\t") == (1234, True)
    assert first([["1,234", "1,234.56", "x"]], ";") == (1234, True)
    assert first([["1,234", "5", "x"]], ";") == (1.234, True)
    assert first([["1.234", "5", "x"]], ";") == (1.234, True)
    assert first([["1,234", "5", "x"]], ",") == (1234, True)
    assert first([["1.234", "5", "x"]], ",") == (1.234, False)
    assert read("a;b;kind\n" + "1;2;x\n" * 150 + "4,250;2;x").columns[0].numbers[-1] == 4.25


@pytest.mark.parametrize(
    ("content", "dataset", "words"),
    [
        (changed(4, "mass", "12 kg"), {}, "row 4, column 'mass': '12 kg' is not a number"),
        (changed(2, "mass", "inf"), {}, "row 2, column 'mass': 'inf' is not a number"),
        (workbook([["Trees"], [], *changed(4, "mass", "#REF!")]), {}, "row 6, column 'mass'"),
        (changed(5, "kind", "oak"), {"classes": ["ash", "oak"]}, "'oak' stands only in row 5 of the column 'kind'"),
        (CLEAN, {"classes": ["ash", "brich"]}, "no row has the label 'brich' in the column 'kind'; did you mean"),
        (CLEAN, {"classes": [["ash", "birch"]]}, "two classes"),
        (CLEAN, {"label": "knid"}, "dataset.label: the table has no column 'knid'; did you mean 'kind'"),
        (CLEAN, {"leave_out": HEADER[:3]}, "no column is left"),
        ([["x", "class"], *([n / 7, n % 33] for n in range(99))], {}, "has 33 labels; pick or group them"),
        (text([*WHOLE[:6], [1, 5, 2, 3, "ash"], *WHOLE[6:]]), {}, "row 7 has 5 cells, and the table 4 columns"),
        (CLEAN.replace("birch", '"birch', 1), {}, "row 3 has a quotation mark"),
        (CLEAN.replace("birch", '"birch', 2), {}, "row 3 has a quotation mark"),
        ("mass,kind\n" + "1,5,ash\n2,5,birch\n" * 9, {}, "row 2 has 3 cells, and the table 2 columns"),
        ("", {}, "empty"),
        (CLEAN.encode("utf-16-be"), {}, "save it as CSV in UTF-8"),
        (text([*WHOLE[:6], [1, 2, "ash"], *WHOLE[6:]], " "), {}, "row 7 has 3 cells, and the table 4 columns; where"),
        ("a,b,c\n", {}, "only one row"),
        ("1\n2\n3\n", {}, "has one cell"),
        ('{"a": [1, 2], "b": 3}', {}, "JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\x81\x8d", {}, "neither text nor a workbook"),
        (workbook(WHOLE)[:900], {}, "damaged"),
        (b"\xd0\xcf\x11\xe0", {}, "old Excel file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 70 else "",
)
def test_a_fault_is_named(content, dataset, words):
    with pytest.raises(ScenarioError) as caught:
        fitted(content, **dataset)
    assert words in str(caught.value)


def with_sheet(xml):
    with (
        zipfile.ZipFile(io.BytesIO(workbook(WHOLE))) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", 8, True, 1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, xml(old.read(name)) if "sheet1" in name else old.read(name))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lambda: b"1" * 20_000_001, "larger than 20 MB"),
        (lambda: b"1,2,a\n" * 50_001, "more than 50,000 rows"),
        (lambda: b"1,2,a\n" + b"\n" * 10**7, "more than 50,000 rows"),
        (lambda: (b"1," * 1000 + b"a\n") * 9, "more than 1,000 columns"),
        (lambda: b"1," * 10**6 + b"a\n", "more than 1,000 columns"),
        (lambda: with_sheet(lambda xml: xml + b" " * 10**8), "unpacks to more than 100 MB"),
        (lambda: with_sheet(lambda xml: xml.replace(b"A1:D31", b"A1:XFD1048576")), "reaches to row 1,048,576"),
        (lambda: with_sheet(lambda xml: xml.replace(b'row r="31"', b'row r="9999999999"')), "more than 50,000 rows"),
    ],
)
def test_a_file_past_a_limit_is_refused(content, words):
    with pytest.raises(ScenarioError, match=f"{words}.*lvqdash run --data"):
        read(content())


def test_a_file_at_the_limits_is_read():
    assert len(read(b"x,y,kind\n" + b"1,2,a\n" * 50_000).lines) == 50_000
    assert len(read((b"1," * 999 + b"a\n") * 9).columns) == 1000
    assert len(read(with_sheet(lambda xml: xml.replace(b"A1:D31", b"A1:A1"))).lines) == 30


def test_arrays_and_frames_give_the_files_fit():
    frame = pandas.DataFrame(NUMBERS, columns=HEADER[:3]).assign(site="north").convert_dtypes()
    for X, y in (NUMBERS, LABELS), (NUMBERS.tolist(), np.array(LABELS, "S")), (frame, pandas.Categorical(LABELS)):
        assert fit_to(table_of(X, y), Dataset(), 0).model == fitted(CLEAN).model
    masked = table_of(np.ma.masked_less(NUMBERS, 0), np.float32([0.1, 0.2] * 15))
    assert (np.nanmin(masked.columns[0].numbers) > 0, masked.columns[3].labels.names) == (True, ["0.1", "0.2"])
    assert "'width' is not used" in fit_to(table_of(frame, LABELS), Dataset(label="width"), 0).notes[0]
    assert table_of(frame, LABELS).names == [*HEADER[:3], "site", "label"]


def test_labels_keep_their_spelling_and_classes_get_names_that_fit():
    long = "a very long name for one kind of tree, "
    for labels, names in [
        (["+", "-"], ["+", "-"]),
        (["1.0", "-1"], [-1, 1]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["2E1", "20"], [20, "2E1"]),
        (["None", "=1+1"], ["=1+1", "None"]),
        ([f"{long}a", f"{long}b"], ["a very long name for on…", "a very long name fo… (2)"]),
    ]:
        model = fitted([HEADER, *([*row[:3], label] for row, label in zip(ROWS, labels * 15, strict=True))]).model
        assert [cluster["label"] for cluster in model["clusters"]] == names


def mangled(changes):
    content = CLEAN
    for place, letters in changes:
        content = content[:place] + letters + content[place + 1 :]
    return content


SLIPS = st.tuples(st.integers(0, len(CLEAN)), st.sampled_from([*",;\t\n\"'.-e\ufeff", "1e999", "nan", ""]))


@unless_refused(st.lists(SLIPS, min_size=1, max_size=4).map(mangled), fitted, 300, least_accepted=0.1)
def test_a_mangled_file_is_fitted_or_refused_in_words(fit):
    assert np.isfinite(fit.train.xi).all()
    assert sum(cluster["p"] for cluster in fit.model["clusters"]) == pytest.approx(1, abs=1e-6)


def test_empty_cells_between_tabs_keep_their_columns():
    rows = [HEADER, *(["" if n % 3 == place else cell for place, cell in enumerate(row)] for n, row in enumerate(ROWS))]
    assert fitted(text(rows, "\t")).model == fitted(rows).model
