import csv
import io
import json

import numpy as np
import pytest

import lvqdash
from lvqdash.export.report import as_html
from lvqdash.export.table import as_csv
from tests.support import scenario
from tests.web.asking import ask, dialog, dropped, state_of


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
    text = dialog("run_csv", *edits, plot=plot, request={"path": path})["text"]
    assert text == as_csv(lvqdash.run(json.loads(rows_of(text)[0]["scenario"])))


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
