import base64
import csv
import io
import json

import numpy as np
import plotly.graph_objects as go
import pytest

import lvqdash
from lvqdash.export import FORMATS
from lvqdash.scenario import read_scenario
from lvqdash.scenario.files import scenario_of_file
from lvqdash.web.server.cache import Cache
from tests.support import scenario, two_clusters
from tests.web.asking import ask, finish, opened

TASKS = {
    "dynamics": scenario(),
    "simulation": scenario(task="simulation", N=50, runs=3, seed=2),
    "asymptotics": scenario(task="asymptotics", times=None),
    "schedule": scenario(task="schedule", times=None, alpha_max=1, bounds=[1, 2]),
    "equilibrium": {"task": "equilibrium", "clusters": two_clusters(0.8), "alphas": [3, 5]},
    "sweep": scenario(sweep=[{"key": "eta", "values": [0.1, 0.3, 2]}]),
}


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    cache = Cache(tmp_path_factory.mktemp("cache"), 10**8)

    def make(kind, plot, *edits, path="/", **wish):
        reply = finish(*edits, path=path, wish={"kind": kind, "plot": plot} | wish, cache=cache)
        return reply["handout"]

    return make


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def column(rows, series, index):
    return [float(list(row.values())[index]) for row in rows if row["series"] == series]


def run_program(text):
    exec(text, names := {})
    return names


def test_the_python_of_the_learning_page_gives_its_curves_pins_and_simulation(handout):
    edits = [("pin.add", ""), ("rule.delta", 2), ("view.simulate", True), ("view.runs", 3)]
    names, rows = (
        run_program(handout("python", "curve", *edits)["text"]),
        rows_of(handout("plot_csv", "curve", *edits)["text"]),
    )
    assert column(rows, "δ = 2", 2) == names["result"].error.tolist()
    assert column(rows, "δ = 5", 2) == names["result_2"].error.tolist()
    assert column(rows, "simulated mean", 2)[-1] == pytest.approx(names["result_3"].error[-1], abs=1e-12)


@pytest.mark.parametrize(
    ("path", "plot", "edits", "series", "numbers"),
    [
        ("/studies", "sweep", [], "α̃ = 5", lambda result: [point.error[1] for _, point in result.points]),
        ("/studies", "limit", [("preset", "05-long-run")], "ε(∞)", lambda result: [result.error] * 2),
        ("/equilibrium", "profile", [], "minimum", lambda result: [result.minima[0][0].f]),
        ("/gallery", "online-06-a", [], "v_G = 5", lambda result: result.cost[1:]),  # log time has no α = 0
    ],
    ids=["sweep", "limit", "equilibrium", "gallery"],
)
def test_the_python_of_every_other_page_gives_its_numbers(handout, path, plot, edits, series, numbers):
    result = run_program(handout("python", plot, *edits, path=path)["text"])["result"]
    rows = rows_of(handout("plot_csv", plot, *edits, path=path)["text"])
    np.testing.assert_allclose(column(rows, series, 2), numbers(result), atol=1e-7)
    assert (rows[0]["lvqdash_version"], json.loads(rows[0]["scenario"])) == (
        lvqdash.__version__,
        result.scenario.filled(),
    )
    assert scenario_of_file(handout("scenario", plot, *edits, path=path)["text"].encode()) == result.scenario


def test_a_landscape_exports_the_free_energy_itself(handout):
    rows = rows_of(handout("plot_csv", "landscape", path="/equilibrium")["text"])
    lowest = lvqdash.run(json.loads(rows[0]["scenario"])).minima[0][0].f
    assert min(float(row["value"]) for row in rows if row["value"]) == pytest.approx(lowest, abs=1e-3)


def test_a_figure_for_paper_is_light_and_has_its_size_and_a_key_for_the_pins(handout):
    layout = handout("figure", "curve", ("pin.add", ""), ("eta", 1), width="85,0", size="7.5")["figure"]["layout"]
    assert (layout["width"], layout["font"]["size"], layout["showlegend"]) == (321, pytest.approx(10), True)
    assert handout("figure", "curve", width="wide")["problem"].startswith("Width: must be a number from 50 to 500")


def test_a_label_stays_text_in_every_export(handout):
    label = "=1+1</script><img src=x>"
    result = lvqdash.run(scenario(clusters=[{"p": 0.5, "label": label}, {"p": 0.5}], drift=0.1))
    assert label[4:] not in FORMATS[".html"](result)
    edits = [("clusters.0.label", label), ("drift", 0.1)]
    for text in (FORMATS[".csv"](result), handout("plot_csv", "curve", *edits)["text"]):
        assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(text)) for cell in row)
    assert run_program(handout("python", "curve", *edits)["text"])["result"].classes[0] == label


@pytest.mark.parametrize("task", TASKS)
def test_every_result_gives_json_csv_a_report_and_figures(task):
    result = lvqdash.run(TASKS[task])
    assert json.loads(FORMATS[".json"](result)) == result.to_dict()
    assert json.loads(rows_of(FORMATS[".csv"](result))[0]["scenario"]) == result.scenario.filled()
    report, figures = FORMATS[".html"](result), result.figures()
    assert figures
    for name, figure in figures.items():
        assert isinstance(figure, go.Figure)
        assert figure.layout.title.text
        assert f'id="{name}"' in report


@pytest.mark.parametrize(
    ("task", "path", "view"),
    [
        ("dynamics", "/", {}),
        ("simulation", "/", {"simulate": True, "N": 50, "runs": 3, "seed": 2}),
        ("asymptotics", "/studies", {"study": "asymptotics"}),
        ("schedule", "/studies", {"study": "schedule", "low": 1, "high": 2}),
        ("equilibrium", "/equilibrium", {"low": 3, "high": 5}),
        ("sweep", "/studies", {"across": {"key": "eta", "values": [0.1, 0.3, 2]}, "at": [1, 10, 40]}),
    ],
)
def test_a_file_opens_on_the_page_for_its_task(task, path, view):
    text = base64.b64encode(json.dumps(TASKS[task]).encode("utf-16")).decode()
    place = ask(wish={"kind": "open", "text": text})["handout"]
    state, faults = opened(place["link"], place["path"])
    assert (place["path"], state.link().view, faults, place["notes"]) == (path, view, [], [])
    assert state.scenario.clusters == read_scenario(TASKS[task]).clusters


def test_a_link_too_long_for_a_qr_code_says_so():
    assert "too long" in ask(wish={"kind": "qr", "text": "x" * 3000})["handout"]["problem"]
