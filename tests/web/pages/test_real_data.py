"""The learning page with a table."""

import csv
import io
import json
import sqlite3
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lvqdash
from lvqdash.tables.reading import read_table
from lvqdash.tables.table import ON_A_PAGE
from lvqdash.web.server.cache import Cache
from tests.properties import examples
from tests.tables.samples import FILES, HEADER, ROWS, changed, text, with_column
from tests.web.asking import ask, check_figures, dialog, dropped, finish, plotted, state_of

OWN = [("view.table", "abc123"), ("view.checked", ""), ("view.runs", 2)]
OPEN = {"plots": {"preview": True}}


def table(rows=(HEADER, *ROWS)):
    return replace(read_table(text(rows).encode(), ON_A_PAGE), name="trees.csv")


def test_the_page_shows_what_the_library_gives():
    reply = finish(("preset", "17-digits"), ("view.runs", 3), ("view.seed", 1))
    check_figures(reply)
    fields = {"task": "data", "dataset": {"name": "digits", "classes": [range(5), range(5, 10)]}, "rule": "lvq1"}
    result = lvqdash.run(fields | {"eta": 0.5, "alpha_max": 40, "runs": 3, "seed": 1, "points": 60})
    curves = {name: y for name, _, y, _ in plotted(reply["figures"]["curve"])}
    assert np.array_equal(curves["held-out rows"], result.test_error)
    assert (state_of(reply).scenario, reply["texts"]["remark"]) == (result.fitted, result.verdict)
    assert (reply["values"]["preset"], "Alpaydin" in ask(link=reply["link"])["slots"]) == ("17-digits", True)


def test_the_theory_comes_before_any_training():
    reply = ask(("view.source", "wine"), ("eta", 1))
    assert [name for name, *_ in plotted(reply["figures"]["curve"])] == ["theory"]
    assert (reply["pending"]["label"], reply["notes"], state_of(reply).scenario.labels) == ("Training", [], (0, 1, 2))


def test_a_link_holds_the_model_and_no_rows_and_says_so():
    own = finish(*OWN, table=table())
    assert not any(str(value) in own["link"] for row in ROWS for value in row[2:3])
    other = finish(link=own["link"], **OPEN)
    assert "The rows stayed in their owner's browser" in other["texts"]["remark"]
    assert (other["link"], "prototypes" in other["figures"]) == (own["link"], False)
    assert np.array_equal(plotted(other["figures"]["curve"])[0][2], plotted(own["figures"]["curve"])[0][2])


def test_the_cache_gets_nothing_of_a_table_but_the_theory_of_its_link(tmp_path):
    def stored(name, *edits, **request):
        reply = finish(*edits, cache=Cache(tmp_path / name, 10**8), **request)
        return reply, set(sqlite3.connect(tmp_path / name / "cache.db").execute("SELECT key FROM Cache"))

    own, with_rows = stored("owner", *OWN, table=table())
    assert with_rows <= stored("other", link=own["link"])[1]


def test_columns_and_classes_are_chosen():
    rows = with_column("site", ["north", "south", "east"] * 10)
    edits = [("view.label", "0"), ("view.class.2", "1"), ("view.column.1", False)]
    reply = finish(*OWN, *edits, table=table(rows), **OPEN)
    state = state_of(reply)
    assert (state.scenario.classes, state.view.dataset.leave_out) == (("east, south", "north"), ("width",))
    assert reply["texts"]["table-summary"] == "trees.csv · 30 rows · 2 of 4 columns · labels: site"
    assert [reply["texts"][f"column{index}"] for index in range(5)] == ["labels", "left out", "", "", "text"]
    back = ask(("preset", "17-digits"), ("view.source", "own"), link=reply["link"], table=table(rows))
    assert state_of(back).view.dataset == state.view.dataset
    assert state_of(ask(("view.table", "def"), link=reply["link"], table=table(rows))).view.dataset.label == "site"
    assert state_of(ask(("view.table", "def"), link=reply["link"], table=table())).view.dataset.label is None


def test_an_identifier_can_be_ticked_and_unticked():
    own = table(with_column("n", range(30)))
    ticked = ask(*OWN, ("view.column.0", True), table=own, **OPEN)
    unticked = ask(("view.column.0", False), link=ticked["link"], table=own, **OPEN)
    assert [reply["values"]["view.column.0"] for reply in (ticked, unticked)] == [True, False]
    assert "view.dataset.keep" not in unticked["link"] and "leave_out" not in unticked["link"]


def test_a_table_that_cannot_be_used_shows_why_and_no_curve():
    own = table(changed(4, "mass", "heavy"))
    reply = ask(*OWN, table=own, **OPEN)
    assert (reply["figures"], reply["texts"]["column2"]) == ({}, "has text")
    assert reply["texts"]["table-problem"].startswith("Row 4, column 'mass': 'heavy' is not a number")
    assert "curve" in ask(("view.column.2", False), OWN[1], link=reply["link"], table=own)["figures"]
    unlabelled = ask(*OWN, table=table([row[:3] for row in ROWS]), **OPEN)
    assert unlabelled["texts"]["table-problem"].startswith("No column can hold the labels")


def test_of_too_many_labels_the_page_takes_five_in_the_open():
    reply = ask(*OWN, table=table(with_column("class", list("abcdef") * 5)), **OPEN)
    assert state_of(reply).scenario.classes == tuple("abcde")
    assert "The rows labelled 'f' are left out" in reply["texts"]["table-notes"]


@pytest.mark.parametrize("edit", [("clusters.0.v", 2), ("drift", 0.1), ("pin.open", 1), ("priors.shape", "ramp")])
def test_other_clusters_leave_the_table_with_a_word(edit):
    reply = ask(edit, link=ask(("pin.add", ""), ("view.source", "wine"))["link"])
    assert (state_of(reply).view.source, "real training is off" in reply["notes"][-1]) == ("model", True)


@pytest.mark.parametrize("path", ["/studies", "/equilibrium"])
def test_the_fitted_model_goes_to_another_page_and_the_table_waits(path):
    link = ask(("view.source", "breast_cancer"))["link"]
    there = ask(("data", link), path=path)
    check_figures(there)
    assert state_of(there, path).scenario.clusters == state_of({"link": link}).scenario.clusters
    assert ask(("data", there["link"]), link=link)["link"] == link


def test_a_pin_on_the_same_rows_is_trained_too():
    edits = [("pin.add", ""), ("view.source", "wine"), ("view.runs", 2), ("pin.add", ""), ("rule.name", "lvq1")]
    names = [name for name, *_ in plotted(finish(*edits)["figures"]["curve"])]
    assert [name for name in names if name.endswith(", held-out rows")] == [
        "LVQ 2.1, δ = 5, held-out rows",
        "mean, held-out rows",
    ]


def test_six_pins_and_a_ranking_are_not_too_much_for_a_page():
    pins = [edit for eta in range(1, 7) for edit in (("eta", eta / 10), ("pin.add", ""))]
    reply = finish(*OWN, ("alpha_max", 5), *pins, ("eta", 1), ("view.rank", True), table=table())
    held_out = [y for name, _, y, _ in plotted(reply["figures"]["curve"]) if name.startswith("η") and "held" in name]
    assert (list(map(len, held_out)), reply["texts"]["remark"][:5]) == ([60] * 6, "Cross")


def test_the_first_of_the_ranking_can_be_used():
    reply = finish(*OWN, ("alpha_max", 5), ("view.rank", True), table=table())
    first = reply["figures"]["ranking"]["data"][0]["cells"]["values"]
    hidden = finish(("view.hide", True), ("view.hide_curves", True), link=reply["link"], table=table())
    assert (hidden["figures"]["ranking"]["layout"]["xaxis"]["visible"], "ranking.use" in hidden["values"]) == (
        False,
        False,
    )
    used = finish(link=reply["links"]["ranking.use"][1], table=table())
    assert (used["figures"]["ranking"], "ranking.use" in used["links"]) == (reply["figures"]["ranking"], False)
    assert used["texts"]["headline"].startswith(f"{first[0][0].partition('<')[0]} gets ")
    assert f"on the rows held out ({first[2][0][:5]}" in used["texts"]["headline"]


@pytest.mark.parametrize(
    ("edit", "words"), [(("eta", 0), "must be above 0"), (("view.runs", 10**6), "would take about")]
)
def test_the_theory_stays_where_training_is_refused(edit, words):
    reply = finish(("view.source", "wine"), edit)
    assert (words in reply["texts"]["remark"], len(plotted(reply["figures"]["curve"])) > 0) == (True, True)


def test_names_stay_text_in_figures_and_exports(tmp_path, monkeypatch):
    header, labels = ["=1+1", "<b>tall</b>", "@x & y", "kind"], {"ash": "<i>ash", "birch": "=cmd()"}
    rows = [header, *([*row[:3], labels[row[3]]] for row in ROWS)]
    reply = finish(*OWN, table=table(rows), **OPEN)
    assert "<b>tall" not in str(reply["figures"]) + reply["slots"].replace("\\u003c", "<").replace("\\u003e", ">")
    assert "<i>ash" not in str(reply["figures"])

    def exported(kind):
        return dialog(kind, plot="prototypes", request={"link": reply["link"], "table": table(rows)})["text"]

    saved = list(csv.DictReader(io.StringIO(exported("plot_csv"))))
    assert [row["column"] for row in saved[:3]] == ["'=1+1", "<b>tall</b>", "'@x & y"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trees.csv").write_text(text(rows))
    exec(exported("python"), names := {})
    assert [float(row["column_value"]) for row in saved] == pytest.approx(names["result"].prototypes.ravel())
    assert dropped(exported("plot_csv"), "export.csv")["link"] == reply["link"]
    assert dropped(exported("run_csv"), "run.csv")["link"] == reply["link"]
    opened = dropped(json.dumps(json.loads(exported("scenario"))["scenario"]), "scenario.json")
    assert "Drop a CSV" in ask(link=opened["link"])["texts"]["remark"]
    assert finish(*OWN[:2], link=opened["link"], table=table(rows))["figures"] == reply["figures"]


@pytest.mark.parametrize(("name", "is_table"), [("a.CSV", True), ("a.txt", True), ("a.xlsx", True), ("a.toml", False)])
def test_a_dropped_file_is_a_table_by_its_name(name, is_table):
    assert dropped(text([HEADER, *ROWS]), name).get("is_table", False) == is_table


_EDITS = {
    "view.source": ["model", "wine", "digits", "own", "iris"],
    "view.table": ["ab", None, "<"],
    "view.checked": [""],
    "view.choices": ['{"label": "site"}', '{"label": "none"}', "[", 3],
    "view.dataset.decimal": [",", "file", "x"],
    "view.rank": [True, False],
    "view.label": ["0", "4", "2", "99"],
    "view.class.0": ["0", "2", "5"],
    "view.class.2": ["0", "1", "4"],
    "view.column.1": [True, False],
    "view.column.x": [True],
    "view.dataset.whiten": [True, False],
    "view.seed": [1, -1],
    "view.dataset.test_share": [0.9, 2],
    "view.dataset.name": ["wine"],
    "view.dataset.label": ["nothing"],
    "K": [2, 3, 4],
    "rule.name": ["vq", "steps", "rslvq"],
    "eta": [0, 50],
    "hold": [True],
    "pin.add": [""],
    "pin.open": [1],
    "reset": [""],
    "init.R.0.0": [0.5],
    "start.0": [(1.0, 1.0)],
    "drift": [0.1],
    "view.main": ["run", "walkthrough"],
    "view.hide": [True],
    "view.tab": ["dimensions", "window"],
    "preset": ["17-digits", "11-drift"],
    "view.search": [True],
    "prototypes.0": ["2"],
}


@examples(50)
@given(st.lists(st.sampled_from([(key, value) for key, values in _EDITS.items() for value in values]), max_size=7))
def test_any_edits_leave_a_page_that_opens_again_as_it_is(edits):
    request = {"table": table(with_column("site", ["north", "south", "east"] * 10)), "advance": True} | OPEN
    reply = ask(*OWN, ("alpha_max", 2), *edits, **request)
    again = ask(link=reply["link"], **request)
    assert again["faults"] == []
    assert again["link"] == reply["link"] or "view.search" in reply["link"]


def test_a_new_table_is_not_trained_until_it_has_been_checked():
    new = finish(OWN[0], table=table())
    assert (new["figures"], new["work"], "table.choices" in new["values"]) == ({}, {}, False)
    assert new["texts"]["table-reading"].startswith("The labels are in the column 'kind': 'ash', 'birch'.")
    away_and_back = finish(("preset", "11-drift"), ("view.source", "own"), link=new["link"], table=table())
    assert away_and_back["figures"] == {}
    checked = finish(OWN[1], link=new["link"], table=table())
    assert (state_of(checked).view.dataset.label, "held out" in checked["texts"]["headline"]) == ("kind", True)


def test_the_choices_that_the_browser_keeps_come_back():
    own = table(with_column("site", ["north", "south", "east"] * 10))
    first = ask(*OWN, ("view.label", "0"), ("view.column.1", False), ("view.dataset.whiten", False), table=own)
    again = ask(OWN[0], ("view.choices", first["values"]["table.choices"]), table=own)
    assert state_of(again).view.dataset == state_of(first).view.dataset


def test_a_doubtful_decimal_mark_is_chosen_in_the_dialog():
    own = read_table((FILES / "thousands.csv").read_bytes(), ON_A_PAGE)
    asked = ask(*OWN, table=own, **OPEN)
    assert (asked["values"]["view.dataset.decimal"], "may be 1.441" in asked["texts"]["table-problem"]) == (
        "file",
        True,
    )
    assert "curve" in ask(("view.dataset.decimal", ","), OWN[1], link=asked["link"], table=own)["figures"]
    assert "view.dataset.decimal" not in ask(*OWN, table=table(), **OPEN)["values"]


def test_the_headlines_plus_minus_is_the_uncertainty_and_so_are_the_bars():
    reply = finish(("view.source", "breast_cancer"))
    fields = {"task": "data", "dataset": "breast_cancer", "points": 60}
    result = lvqdash.run(state_of(reply).scenario.brief() | fields | {"clusters": None, "overlaps": None})
    test, train, theory = (100 * each[-1] for each in (result.test_error, result.train_error, result.theory.error))
    assert reply["texts"]["headline"].replace("\xa0", " ") == (
        f"LVQ 2.1 gets {test:#.3g} % wrong on the rows held out "
        f"({result.test_error[-1]:.3f} ± {result.test_error_uncertainty[-1]:.3f}). "
        f"Training rows give {train:#.3g} %, the theory {theory:#.3g} %."
    )
    saved = csv.DictReader(io.StringIO(dialog("plot_csv", plot="curve", request={"link": reply["link"]})["text"]))
    *_, last = (row for row in saved if row["series"] == "mean, held-out rows")
    assert float(last["y_uncertainty"]) == result.test_error_uncertainty[-1]


@pytest.mark.parametrize("name", ["savetxt.txt", "r-write-table.txt", "doubled-tab.txt", "weka.arff", "gbk.csv"])
def test_a_dropped_table_is_known_for_one(name):
    assert dropped((FILES / name).read_bytes(), name) == {"is_table": True}
