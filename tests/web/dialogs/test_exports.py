import csv
import io
import json
from itertools import islice

import numpy as np
import pytest

import lvqdash
from lvqdash.export.report import as_html
from lvqdash.export.table import as_csv
from lvqdash.jobs.job import PART
from tests.support import scenario
from tests.web.asking import ask, dialog, dropped, finish, replies, state_of


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def points(rows, series):
    return np.array([list(row.values())[1:3] for row in rows if row["series"] == series], dtype=float)


def run_program(text):
    exec(text, names := {})
    return names


def test_the_python_of_the_learning_page_gives_its_curves_pins_and_simulation():
    edits = [("pin.add", ""), ("rule.delta", 2), ("view.simulate", True), ("view.runs", 3)]
    names = run_program(dialog("python", *edits, plot="curve")["text"])
    rows = rows_of(dialog("plot_csv", *edits, plot="curve")["text"])
    assert points(rows, "δ = 2")[:, 1].tolist() == names["result"].error.tolist()
    assert points(rows, "δ = 5")[:, 1].tolist() == names["result_2"].error.tolist()
    assert points(rows, "simulated mean")[-1, 1] == pytest.approx(names["result_3"].error[-1], abs=1e-12)


def test_the_python_of_the_comparison_is_one_scenario_with_all_five_curves():
    program = dialog("python", ("preset", "06-rules"), plot="rivals", request={"path": "/studies"})["text"]
    assert program.count("lvqdash.run(") == 1
    assert list(run_program(program)["result"].curves) == ["LVQ 2.1", "LFM-W", "GLVQ", "RSLVQ", "LVQ1"]


def test_a_paused_plane_exports_its_moment():
    then = lvqdash.run(state_of(ask()).scenario.model_copy(update={"times": [3]}))
    rows = rows_of(dialog("plot_csv", plot="plane", cursor=3)["text"])
    figure = run_program(dialog("python", plot="plane", cursor=3)["text"])["figure"]
    for S, name in enumerate(("w₁", "w₂")):
        np.testing.assert_allclose(points(rows, name)[-1], then.R[0, S], atol=1e-3)
        assert points(rows, name)[-1, 0] == [trace.x[-1] for trace in figure.data if trace.name == name][-1]
    assert state_of(dropped(dialog("scenario", plot="plane", cursor=3)["text"])).view.cursor == 3
    assert state_of(dropped(dialog("scenario", ("view.cursor", 3), plot="plane")["text"])).view.cursor is None


def test_a_landscape_exports_the_free_energy_itself():
    rows = rows_of(dialog("plot_csv", plot="landscape", request={"path": "/equilibrium"})["text"])
    lowest = lvqdash.run(json.loads(rows[0]["scenario"])).minima[0][0].f
    assert min(float(row["value"]) for row in rows if row["value"]) == pytest.approx(lowest, abs=1e-3)


@pytest.mark.parametrize(
    ("path", "plot", "edits"),
    [
        ("/", "curve", []),
        ("/studies", "sweep", [("view.across.count", 3)]),
        ("/studies", "verdicts", [("view.study", "rules")]),
        ("/equilibrium", "branches", []),
    ],
)
def test_the_csv_of_a_whole_result_is_what_the_command_writes(path, plot, edits):
    rows = rows_of(dialog("run_csv", *edits, plot=plot, request={"path": path})["text"])
    of_command = rows_of(as_csv(lvqdash.run(json.loads(rows[0]["scenario"]))))
    assert [{key: cell for key, cell in row.items() if not key.startswith("link")} for row in rows] == of_command


def test_the_csv_of_the_whole_run_has_all_that_the_plot_has_and_opens_its_page():
    edits = [("pin.add", ""), ("eta", 1), ("view.simulate", True), ("view.runs", 3)]
    text = dialog("run_csv", *edits, plot="curve", cursor=3)["text"]
    drawn = rows_of(dialog("plot_csv", *edits, plot="curve")["text"])
    last = {row["run"]: float(row["error"]) for row in rows_of(text)}
    series = {"main": "η = 1", "pin1": "η = 0.2", "simulation": "simulated mean"}
    assert last == {run: points(drawn, name)[-1, 1] for run, name in series.items()}
    assert dropped(text, "run.csv")["link"] == ask(*edits, ("view.cursor", 3))["link"]


def stopped(kind, plot, *edits, parts=1, path="/"):
    """What is exported after so many parts of the work, and Stop."""
    work, asked = {}, {"kind": kind, "plot": plot}
    for last in islice(replies(*edits, path=path), parts + 1):
        work = {name: held or work[name] for name, held in last["work"].items()}
    return ask(path=path, link=last["link"], work=work, stopped=True, dialog=asked)["dialog"]


@pytest.mark.parametrize(
    ("path", "edits"),
    [
        ("/", [("view.simulate", True), ("view.N", 2000), ("view.runs", 300)]),
        ("/playground", [("preset", "12-digits-theory"), ("runs", 300)]),
    ],
    ids=["simulation", "table"],
)
def test_after_stop_each_file_has_the_runs_that_were_made(path, edits):
    def exported(kind):
        return stopped(kind, "curve", *edits, path=path)

    picture = exported("figure")
    origin = json.loads(picture["origin"])
    words = f"Stopped after {origin['scenario']['runs']} of 300 runs."
    assert (origin["scenario"]["runs"] < 300, origin["unfinished"]) == (True, words)
    assert picture["figure"]["layout"]["title"]["text"] == words
    for kind in "plot_csv", "run_csv":
        first = rows_of(text := exported(kind)["text"])[0]
        assert (first["run_status"], first["unfinished"]) == ("unfinished", words)
        assert (json.loads(first["scenario"]), dropped(text)["notes"]) == (origin["scenario"], [])
    again = lvqdash.run(origin["scenario"]).rows()[-1]
    name = "test_error" if "test_error" in again else "error"
    assert float(rows_of(text)[-1][name]) == pytest.approx(again[name])
    assert f"'runs': {origin['scenario']['runs']}," in exported("python")["text"]
    assert words in json.loads(exported("scenario")["text"])["note"]


def test_the_csv_of_a_run_waits_for_its_cost_or_says_that_it_was_stopped_before(monkeypatch):
    # The plot does not need the cost, which is made so dear that it takes several parts.
    monkeypatch.setattr("lvqdash.solvers.online.details.flow_price", lambda _: PART / 50)
    edits, asked = [("rule.name", "glvq"), ("alpha_max", 2)], {"kind": "run_csv", "plot": "curve"}
    shown = finish(*edits)
    request = {"link": shown["link"], "dialog": asked}
    *waiting, last = replies(**request)
    assert [reply["dialog"] for reply in waiting] == [None] * len(waiting) != []
    rows = rows_of(last["dialog"]["text"])
    assert (rows[0]["run_status"], "unfinished" in rows[0]) == ("ok", False)
    assert [float(row["cost"]) for row in rows] == pytest.approx(lvqdash.run(state_of(shown).scenario).cost)

    first = rows_of(ask(**request, stopped=True)["dialog"]["text"])[0]
    assert (first["run_status"], first["cost"]) == ("unfinished", "")
    assert first["unfinished"] == "Stopped after the run without all that derives from it."


def test_after_stop_a_sweep_says_how_many_points_it_has():
    edits = [("view.at", "5"), ("view.up.key", "clusters.0.v"), ("view.across.count", 40), ("view.up.count", 36)]
    rows = rows_of(stopped("run_csv", "sweep", *edits, path="/studies")["text"])
    assert (rows[0]["run_status"], rows[0]["unfinished"]) == (
        "unfinished",
        f"Stopped after {len(rows)} of 1,440 points.",
    )


def test_the_table_of_minima_is_exported_with_its_barriers_as_it_is_shown():
    edits, request = [("preset", "05-trap")], {"path": "/equilibrium"}
    shown = finish(*edits, **request)
    listed, rows = (
        rows_of(dialog(kind, *edits, plot="minima", request=request)["text"]) for kind in ("plot_csv", "run_csv")
    )
    for index, row in enumerate(listed):
        assert [row["f"], row["barriers"]] == [shown["texts"][f"state{index}.{n}"].replace("\n", ", ") for n in (0, 4)]
    assert listed[0]["⟨e⟩"] == shown["texts"]["chosen.1"]
    states = [row for row in rows if row["kind"] in ("minimum", "runaway")]
    on_screen = [float(row["f"].replace("−", "-").replace("∞", "inf")) for row in listed]
    assert ([float(row["f"]) for row in states], on_screen[-1]) == (pytest.approx(on_screen), -np.inf)
    assert any(row["kind"] == "barrier" and float(row["height"]) > 0 for row in rows)
    assert dropped(dialog("run_csv", *edits, plot="minima", request=request)["text"])["link"] == shown["link"]
    assert run_program(dialog("python", *edits, plot="minima", request=request)["text"])["result"].barriers


def test_a_figure_for_paper_is_light_and_has_its_size_and_a_key_for_the_pins():
    asked = {"plot": "curve", "request": {"dark": True}}
    layout = dialog("figure", ("pin.add", ""), ("eta", 1), width="85,0", size="7.5", **asked)["figure"]["layout"]
    assert (layout["width"], layout["font"]["size"], layout["showlegend"]) == (321, pytest.approx(10), True)
    assert layout["paper_bgcolor"] == "#ffffff"
    assert dialog("figure", width="wide", **asked)["problem"].startswith("Width: must be a number from 50 to 500")


def test_a_figure_for_paper_wraps_its_title_and_grows_with_its_legend():
    def layout(width):
        return dialog("figure", plot="random", width=width, size="9", titled=True)["figure"]["layout"]

    assert ["<br>" in layout(width)["title"]["text"] for width in ("64", "120")] == [True, False]
    pins = [edit for eta in (0.3, 0.4, 0.5, 0.6, 0.7) for edit in (("pin.add", ""), ("eta", eta))]
    few, many = (dialog("figure", *some, plot="curve", width="85")["figure"]["layout"] for some in (pins[:2], pins))
    assert many["height"] - few["height"] == pytest.approx(many["margin"]["t"] - few["margin"]["t"], abs=1)
    assert many["height"] > few["height"]


def test_a_plot_that_is_refused_still_saves_its_page():
    edits, request = [("view.across.key", "clusters.0.p"), ("view.across.high", 2)], {"path": "/studies"}
    assert (
        dropped(dialog("scenario", *edits, plot="sweep", request=request)["text"])["link"]
        == ask(*edits, **request)["link"]
    )
    assert run_program(dialog("python", *edits, plot="sweep", request=request)["text"])["result"].status == "ok"
    assert dialog("scenario", plot="none")["problem"] == "there is no such plot on this page"


def test_a_label_stays_text_in_every_export():
    label = "=1+1</template><img a>"
    result = lvqdash.run(scenario(clusters=[{"p": 0.5, "label": label}, {"p": 0.5}], drift=0.1))
    assert label[4:] not in (report := as_html(result))
    assert state_of(dropped(report.encode()[:1_000_001])).scenario.classes[0] == label
    edits = [("clusters.0.label", label), ("drift", 0.1)]
    sample = lvqdash.run(result.scenario.as_task(lvqdash.Sample))
    for text in (as_csv(result), as_csv(sample), dialog("plot_csv", *edits, plot="curve")["text"]):
        assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(text)) for cell in row)
    assert run_program(dialog("python", *edits, plot="curve")["text"])["result"].classes[0] == label


def test_a_link_too_long_for_a_qr_code_says_so():
    assert "too long" in dialog("qr", text="x" * 3000)["problem"]
