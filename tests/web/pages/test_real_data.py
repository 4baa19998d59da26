"""The playground with a table."""

import csv
import io
import json
import sqlite3
from dataclasses import replace
from functools import partial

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
from tests.web import asking
from tests.web.asking import check_figures, dropped, plotted

PATH = "/playground"
ask, finish = partial(asking.ask, path=PATH), partial(asking.finish, path=PATH)
state_of = partial(asking.state_of, path=PATH)

OWN = [("view.table", "abc123"), ("view.checked", ""), ("runs", 2), ("K", 2), ("init.at", "origin")]
WINE = [("preset", "12-digits-theory"), ("source", "wine")]
OPEN = {"plots": {"preview": True}}


def theory_in(reply):
    return next(y for name, _, y, _ in plotted(reply["figures"]["curve"]) if name == "theory")


def fitted_in(reply, button="learning"):
    path, link = reply["links"][f"fitted.{button}"]
    return state_of({"link": link}, path=path).scenario


def exported(kind, plot, **request):
    return asking.dialog(kind, plot=plot, request={"path": PATH} | request)["text"]


def table(rows=(HEADER, *ROWS)):
    return replace(read_table(text(rows).encode(), ON_A_PAGE), name="trees.csv")


def test_the_page_shows_what_the_library_gives():
    reply = finish(("preset", "12-digits-theory"), ("runs", 3), ("seed", 1))
    check_figures(reply)
    fields = {"task": "data", "dataset": {"name": "digits", "classes": [range(5), range(5, 10)]}, "rule": "lvq1"}
    result = lvqdash.run(fields | {"eta": 0.5, "alpha_max": 40, "runs": 3, "seed": 1, "points": 60})
    curves = {name: y for name, _, y, _ in plotted(reply["figures"]["curve"])}
    assert np.array_equal(curves["held-out rows"], result.test_error)
    assert (fitted_in(reply), reply["texts"]["remark"]) == (result.fitted, result.verdict)
    fresh = ask(("runs", 20), ("seed", 0), link=reply["link"])
    assert (fresh["values"]["preset"], "Alpaydin" in fresh["slots"]) == ("12-digits-theory", True)


def test_the_theory_comes_before_any_training():
    reply = ask(*WINE, ("eta", 1), ("alpha_max", 10**5))
    assert [name for name, *_ in plotted(reply["figures"]["curve"])] == ["theory"]
    assert (reply["pending"]["label"], reply["notes"], fitted_in(reply).labels) == ("Training", [], (0, 1, 2))


def test_a_link_holds_the_model_and_no_rows_and_says_so():
    own = finish(*OWN, table=table())
    assert not any(str(value) in own["link"] for row in ROWS for value in row[2:3])
    other = finish(link=own["link"], **OPEN)
    assert "The rows stayed in their owner's browser" in other["texts"]["remark"]
    assert (other["link"], "prototypes" in other["figures"]) == (own["link"], False)
    assert np.allclose(plotted(other["figures"]["curve"])[0][2], theory_in(own), rtol=1e-9)


def test_the_cache_gets_nothing_of_a_table_but_the_theory_of_its_link(tmp_path):
    def stored(name, *edits, **request):
        reply = finish(*edits, cache=Cache(tmp_path / name, 10**8), **request)
        return reply, set(sqlite3.connect(tmp_path / name / "cache.db").execute("SELECT key FROM Cache"))

    own, with_rows = stored("owner", *OWN, table=table())
    assert with_rows <= stored("other", link=own["link"])[1]
    assert stored("elbow", *OWN, ("view.beside", "elbow"), table=table())[1] == with_rows


def test_columns_and_classes_are_chosen():
    rows = with_column("site", ["north", "south", "east"] * 10)
    edits = [("view.label", "0"), ("view.class.2", "1"), ("view.column.1", False)]
    reply = finish(*OWN, *edits, table=table(rows), **OPEN)
    state = state_of(reply)
    assert (fitted_in(reply).classes, state.scenario.dataset.leave_out) == (("east, south", "north"), ("width",))
    assert reply["texts"]["table-summary"] == "trees.csv · 30 rows · 2 of 4 columns · labels: site"
    assert [reply["texts"][f"column{index}"] for index in range(5)] == ["labels", "left out", "", "", "text"]
    back = ask(("preset", "12-digits-theory"), ("source", "own"), link=reply["link"], table=table(rows))
    assert state_of(back).scenario.dataset == state.scenario.dataset
    assert state_of(ask(("view.table", "def"), link=reply["link"], table=table(rows))).scenario.dataset.label == "site"
    assert state_of(ask(("view.table", "def"), link=reply["link"], table=table())).scenario.dataset.label is None


def test_an_identifier_can_be_ticked_and_unticked():
    own = table(with_column("n", range(30)))
    ticked = ask(*OWN, ("view.column.0", True), table=own, **OPEN)
    unticked = ask(("view.column.0", False), link=ticked["link"], table=own, **OPEN)
    assert [reply["values"]["view.column.0"] for reply in (ticked, unticked)] == [True, False]
    assert "dataset.keep" not in unticked["link"] and "leave_out" not in unticked["link"]


def test_a_table_that_cannot_be_used_shows_why_and_no_curve():
    own = table(changed(4, "mass", "heavy"))
    reply = ask(*OWN, table=own, **OPEN)
    assert (reply["figures"], reply["texts"]["column2"]) == ({}, "has text")
    assert reply["texts"]["table-problem"].startswith("Row 4, column 'mass': 'heavy' is not a number")
    assert "curve" in ask(("view.column.2", False), OWN[1], link=reply["link"], table=own)["figures"]


def test_a_table_is_learnt_without_labels():
    bare = finish(*OWN, table=table([row[:3] for row in ROWS]), **OPEN)
    assert (bare["values"]["view.label"], bare["texts"]["headline"][:23]) == ("none", "VQ reaches a distortion")
    off = ask(*OWN, ("view.label", "none"), table=table(), **OPEN)
    on = ask(("view.label", "3"), link=off["link"], table=table())
    assert [state_of(reply).scenario.rule.name for reply in (off, on)] == ["vq", "lvq1"]
    assert [state_of(reply).view.model is None for reply in (off, on)] == [True, False]


def test_of_too_many_labels_the_page_takes_32_in_the_open():
    rows = [["x", "y", "class"], *([np.sin(n), np.cos(3 * n), f"c{n % 33:02}"] for n in range(132))]
    reply = ask(*OWN, table=table(rows), **OPEN)
    assert (len(state_of(reply).scenario.dataset.classes), reply["values"]["K"]) == (32, 32)
    assert "The rows labelled 'c32' are left out" in reply["texts"]["table-notes"]


def test_a_pin_on_the_same_rows_is_trained_too():
    edits = [*WINE, ("rule.name", "lvq21"), ("rule.delta", 5), ("runs", 2), ("pin.add", ""), ("rule.name", "lvq1")]
    names = [name for name, *_ in plotted(finish(*edits)["figures"]["curve"])]
    assert [name for name in names if name.endswith(", held-out rows")] == [
        "LVQ 2.1, δ = 5, held-out rows",
        "mean, held-out rows",
    ]


def test_six_pins_and_a_ranking_are_not_too_much_for_a_page():
    pins = [edit for eta in range(1, 7) for edit in (("eta", eta / 10), ("pin.add", ""))]
    reply = finish(*OWN, ("alpha_max", 5), *pins, ("eta", 1), ("view.beside", "ranking"), table=table())
    curve = finish(("view.beside", "curve"), link=reply["link"], table=table())["figures"]["curve"]
    held_out = [y for name, _, y, _ in plotted(curve) if name.startswith("η") and "held" in name]
    assert (list(map(len, held_out)), reply["texts"]["remark"][:5]) == ([60] * 6, "Cross")


def test_the_first_of_the_ranking_can_be_used():
    reply = finish(*OWN, ("alpha_max", 5), ("view.beside", "ranking"), table=table())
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


def test_names_stay_text_in_figures_and_exports(tmp_path, monkeypatch):
    header, labels = ["=1+1", "<b>tall</b>", "@x & y", "kind"], {"ash": "<i>ash", "birch": "=cmd()"}
    rows = [header, *([*row[:3], labels[row[3]]] for row in ROWS)]
    reply = finish(*OWN, table=table(rows), **OPEN)
    assert "<b>tall" not in str(reply["figures"]) + reply["slots"].replace("\\u003c", "<").replace("\\u003e", ">")
    assert "<i>ash" not in str(reply["figures"])

    def saved_as(kind):
        return exported(kind, "prototypes", link=reply["link"], table=table(rows))

    saved = list(csv.DictReader(io.StringIO(saved_as("plot_csv"))))
    assert [row["column"] for row in saved[:3]] == ["'=1+1", "<b>tall</b>", "'@x & y"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trees.csv").write_text(text(rows))
    exec(saved_as("python"), names := {})
    assert [float(row["column_value"]) for row in saved] == pytest.approx(names["result"].prototypes.ravel())
    assert dropped(saved_as("plot_csv"), "export.csv")["link"] == reply["link"]
    assert dropped(saved_as("run_csv"), "run.csv")["link"] == reply["link"]
    opened = dropped(json.dumps(json.loads(saved_as("scenario"))["scenario"]), "scenario.json")
    assert "Drop a CSV" in ask(link=opened["link"])["texts"]["remark"]
    assert finish(*OWN[:2], link=opened["link"], table=table(rows))["figures"] == reply["figures"]


@pytest.mark.parametrize(("name", "is_table"), [("a.CSV", True), ("a.txt", True), ("a.xlsx", True), ("a.toml", False)])
def test_a_dropped_file_is_a_table_by_its_name(name, is_table):
    assert dropped(text([HEADER, *ROWS]), name).get("is_table", False) == is_table


_EDITS = {
    "source": ["clusters", "wine", "digits", "own", "iris", "drawn", "blobs", "model"],
    "view.table": ["ab", None, "<"],
    "view.checked": [""],
    "view.choices": ['{"label": "site"}', '{"label": "none"}', "[", 3],
    "dataset.decimal": [",", "file", "x"],
    "view.beside": ["ranking", "elbow", "kmeans", "editor"],
    "view.label": ["0", "4", "2", "99", "none"],
    "view.class.0": ["0", "2", "5"],
    "view.class.2": ["0", "1", "4"],
    "view.column.1": [True, False],
    "view.column.x": [True],
    "dataset.whiten": [True, False],
    "seed": [1, -1],
    "dataset.test_share": [0, 0.9, 2],
    "dataset.name": ["wine"],
    "dataset.label": ["nothing"],
    "K": [1, 2, 3, 7, 64],
    "rule.name": ["vq", "steps", "rslvq", "som", "ng"],
    "eta": [0, 50],
    "hold": [True],
    "pin.add": [""],
    "pin.open": [1],
    "reset": [""],
    "init.at": ["means", "points", "rows", "x"],
    "rule.rows": [3, 0],
    "rule.restore": [""],
    "paint": ["0,0;1,1", "x"],
    "paint.clear": [""],
    "paint.restore": [""],
    "view.brush": [0, 5],
    "dataset.labelled": [True, False],
    "dataset.rows": [1, 30],
    "dataset.dimension": [3],
    "clusters.add": [""],
    "clusters.remove": [0],
    "clusters.0.label": ["2"],
    "overlaps.0.1": [1],
    "label_noise": [0.2],
    "eta_decay": [3],
    "data": ["clusters.0.p=1", "x"],
    "start.0": [(1.0, 1.0)],
    "drift": [0.1],
    "view.hide": [True],
    "view.tab": ["theory", "prototypes", "rule"],
    "preset": ["12-digits-theory", "09-paint"],
    "prototypes.0": ["2"],
}


@examples(50)
@given(st.lists(st.sampled_from([(key, value) for key, values in _EDITS.items() for value in values]), max_size=7))
def test_any_edits_leave_a_page_that_opens_again_as_it_is(edits):
    request = {"table": table(with_column("site", ["north", "south", "east"] * 10)), "advance": True} | OPEN
    reply = ask(*OWN, ("alpha_max", 2), *edits, **request)
    again = ask(link=reply["link"], **request)
    assert again["faults"] == []
    assert again["link"] == reply["link"]


def test_a_new_table_is_not_trained_until_it_has_been_checked():
    new = finish(OWN[0], table=table())
    assert (new["figures"], new["work"], "table.choices" in new["values"]) == ({}, {}, False)
    assert new["texts"]["table-reading"].startswith("The labels are in the column 'kind': 'ash', 'birch'.")
    away_and_back = finish(("preset", "09-paint"), ("source", "own"), link=new["link"], table=table())
    assert away_and_back["figures"] == {}
    checked = finish(OWN[1], link=new["link"], table=table())
    assert (state_of(checked).scenario.dataset.label, "held out" in checked["texts"]["headline"]) == ("kind", True)


def test_the_choices_that_the_browser_keeps_come_back():
    own = table(with_column("site", ["north", "south", "east"] * 10))
    first = ask(*OWN, ("view.label", "0"), ("view.column.1", False), ("dataset.whiten", False), table=own)
    again = ask(OWN[0], ("view.choices", first["values"]["table.choices"]), table=own)
    assert state_of(again).scenario.dataset == state_of(first).scenario.dataset


def test_a_doubtful_decimal_mark_is_chosen_in_the_dialog():
    own = read_table((FILES / "thousands.csv").read_bytes(), ON_A_PAGE)
    asked = ask(*OWN, table=own, **OPEN)
    assert (asked["values"]["dataset.decimal"], "may be 1.441" in asked["texts"]["table-problem"]) == (
        "file",
        True,
    )
    assert "curve" in ask(("dataset.decimal", ","), OWN[1], link=asked["link"], table=own)["figures"]
    assert "dataset.decimal" not in ask(*OWN, table=table(), **OPEN)["values"]


def test_the_headlines_plus_minus_is_the_uncertainty_and_so_are_the_bars():
    reply = finish(WINE[0], ("source", "breast_cancer"))
    result = lvqdash.run(state_of(reply).scenario.brief() | {"points": 60})
    test, train, theory = (100 * each[-1] for each in (result.test_error, result.train_error, result.theory.error))
    assert reply["texts"]["headline"].replace("\xa0", " ") == (
        f"LVQ1 gets {test:#.3g} % wrong on the rows held out "
        f"({result.test_error[-1]:.3f} ± {result.test_error_uncertainty[-1]:.3f}). "
        f"Training rows give {train:#.3g} %, the theory {theory:#.3g} %."
    )
    saved = csv.DictReader(io.StringIO(exported("plot_csv", "curve", link=reply["link"])))
    *_, last = (row for row in saved if row["series"] == "mean, held-out rows")
    assert float(last["y_uncertainty"]) == result.test_error_uncertainty[-1]


@pytest.mark.parametrize("name", ["savetxt.txt", "r-write-table.txt", "doubled-tab.txt", "weka.arff", "gbk.csv"])
def test_a_dropped_table_is_known_for_one(name):
    assert dropped((FILES / name).read_bytes(), name) == {"is_table": True}


@pytest.mark.parametrize("edit", [("clusters.0.v", 2), ("drift", 0.1), ("label_noise", 0.1), ("eta", 0)])
def test_what_a_table_cannot_have_is_refused(edit):
    link = ask(*WINE)["link"]
    reply = ask(edit, link=link)
    assert (reply["link"], list(reply["refused"])) == (link, [edit[0]])


@pytest.mark.parametrize("button", ["learning", "studies", "equilibrium"])
def test_the_fitted_model_goes_to_another_page_and_the_table_waits(button):
    reply = ask(WINE[0], ("source", "breast_cancer"))
    path, link = reply["links"][f"fitted.{button}"]
    check_figures(ask(link=link, path=path))
    assert fitted_in(reply, button).clusters == lvqdash.run(state_of(reply).scenario).fitted.clusters
    assert state_of(ask(("data", link), link=reply["link"])).scenario == state_of(reply).scenario


def test_the_rows_stay_where_training_is_refused():
    reply = finish(*WINE, ("runs", 10**6))
    assert "would take about" in reply["texts"]["remark"]
    assert sum(np.isfinite(x).sum() for _, x, _, _ in plotted(reply["figures"]["points"])) == 178


def test_no_row_of_the_users_gets_into_a_link_as_a_start():
    on_rows = ask(*OWN, ("init.at", "rows"), table=table())
    for edit in ("init.at", "points"), ("start.0", (0, 0)):
        reply = ask(edit, link=on_rows["link"], table=table())
        assert (reply["link"], "no link may hold" in reply["refused"][edit[0]]) == (on_rows["link"], True)
    grown = ask(*OWN, ("start.0", (0, 0)), ("K", 3), table=table())
    assert state_of(grown).scenario.init.points == ()


def test_the_verdict_does_not_hide_that_a_table_is_too_wide_for_a_matrix():
    cells = np.random.default_rng(0).standard_normal((30, 201)).round(2).tolist()
    wide = table([[*(f"x{j}" for j in range(201)), "class"], *([*row, "ab"[i % 2]] for i, row in enumerate(cells))])
    reply = finish(*OWN, ("rule.name", "lfm"), ("alpha_max", 2), ("metric_rate", 0.3), table=wide)
    assert "theory, does not fit" in [name for name, *_ in plotted(reply["figures"]["curve"])]
    assert "at most 200 columns, and there are 201" in reply["texts"]["remark"]
