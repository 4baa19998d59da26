"""Files that are dropped on a page."""

import csv
import io
import json

import pytest

import lvqdash
from lvqdash.export.table import as_csv
from lvqdash.scenario import read_scenario
from lvqdash.web.site import SCENARIO_PAGES
from tests.support import TASK_EXAMPLES, scenario
from tests.web.asking import ask, dialog, dropped, finish, plotted, state_of

OPENED = {
    "dynamics": ("/", {}),
    "simulation": ("/", {"simulate": True, "N": 50, "runs": 3, "seed": 2}),
    "asymptotics": ("/studies", {"study": "asymptotics"}),
    "schedule": ("/studies", {"study": "schedule", "low": 1, "high": 2}),
    "rule_search": ("/", {"search": True}),
    "comparison": ("/studies", {"study": "rules"}),
    "sample": ("/", {"tab": "dimensions", "N": 30}),
    "walkthrough": ("/playground", {"beside": "kmeans"}),
    "data": ("/playground", {}),
    "ranking": ("/playground", {"beside": "ranking"}),
    "equilibrium": ("/equilibrium", {"low": 3, "high": 5}),
    "landscape": ("/equilibrium", {}),
    "profile": ("/equilibrium", {"tab": "profile"}),
    "branches": ("/equilibrium", {"low": 3, "high": 5}),
    "transitions": ("/equilibrium", {"low": 3, "high": 5}),
    "langevin": ("/equilibrium", {"low": 3, "high": 5, "simulate": True, "N": 20, "beta": 0.2}),
    "training_set": (
        "/studies",
        {"study": "training_set", "set": {"alpha": 30, "low": 1, "high": 30, "weight_decay": 0, "beta": 0.5}},
    ),
    "batch": (
        "/studies",
        {
            "study": "training_set",
            "set": {"alpha": 5, "low": 3, "high": 5, "weight_decay": 0.1, "simulate": True, "N": 20, "runs": 2},
        },
    ),
    "sweep": ("/studies", {"across": {"key": "eta", "values": [0.1, 0.3, 2]}, "at": [1, 10, 40]}),
    "phases": ("/equilibrium", {"tab": "phases"}),
}


@pytest.mark.parametrize("task", TASK_EXAMPLES)
def test_a_file_opens_on_the_page_for_its_task(task):
    place, (path, view) = dropped(json.dumps(TASK_EXAMPLES[task]).encode("utf-16")), OPENED[task]
    state = state_of(place, place["path"])
    assert (place["path"], state.link().view, len(place["notes"])) == (path, view, task == "phases")
    given = read_scenario(TASK_EXAMPLES[task])
    assert state.scenario.clusters == given.clusters
    if not given.clusters:
        assert (state.scenario.dataset, state.scenario.runs, state.scenario.seed) == (
            given.dataset,
            given.runs,
            given.seed,
        )


@pytest.mark.parametrize(
    "changes",
    [
        {"sweep": [{"key": "rule", "values": ["lvq1", {"name": "ng", "lambda": 1}]}, {"key": "K", "values": [2, 3]}]},
        {"sweep": [{"key": "eta", "low": 0.1, "high": 2, "count": 4}], "measure": "limit"},
        {"sweep": [{"key": "eta", "low": 0.1, "high": 2, "count": 4, "spacing": "linear"}], "rule": "vq"},
    ],
)
def test_a_sweep_from_a_file_shows_the_figure_that_the_library_draws(changes):
    place = dropped(json.dumps(fields := scenario(**changes)))
    shown = plotted(finish(path=place["path"], link=place["link"])["figures"]["sweep"])
    drawn = lvqdash.run(fields).figures()["sweep"].data
    assert [(name, y.tolist()) for name, _, y, _ in shown] == [(trace.name, trace.y.tolist()) for trace in drawn]


def test_a_sweep_that_no_page_shows_is_left_out_with_a_word():
    place = dropped(json.dumps(scenario(task="simulation", sweep=[{"key": "N", "values": [10, 20]}])))
    assert (state_of(place).view.simulate, "sweep cannot be shown" in place["notes"][0]) == (True, True)


def test_a_saved_file_follows_an_edit_of_its_scenario_and_keeps_its_pins():
    saved = json.loads(dialog("scenario", ("pin.add", ""), ("eta", 1), ("view.tab", "cost"), plot="curve")["text"])
    relaid = json.dumps(saved, sort_keys=True).replace("1.0", "1")
    assert (state_of(dropped(relaid)).view.tab, dropped(relaid)["notes"]) == ("cost", [])
    saved["scenario"]["eta"] = 2
    state = state_of(place := dropped(json.dumps(saved)))
    assert (state.scenario.eta, state.pins[1].eta, "was edited" in place["notes"][0]) == (2, 0.2, True)


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_csv_opens_after_a_spreadsheet_has_sorted_and_saved_it(delimiter, encoding):
    edits = [("pin.add", ""), ("eta", 1)]
    head, *rows = csv.reader(io.StringIO(dialog("plot_csv", *edits, plot="curve")["text"]))
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([["Week 3"], [], head, *reversed(rows)])
    assert dropped(text.getvalue().encode(encoding, "replace"))["link"] == ask(*edits)["link"]


@pytest.mark.parametrize("heading", [str.upper, " {} ".format])
@pytest.mark.parametrize("first", ["lvqdash_version", "scenario", "link"])
def test_a_csv_opens_with_its_columns_moved_and_its_header_retyped(heading, first):
    edits = [("pin.add", ""), ("eta", 1)]
    head, *rows = csv.reader(io.StringIO(dialog("plot_csv", *edits, plot="curve")["text"]))
    order = [(head.index(first) + step) % len(head) for step in range(len(head))]
    table = [list(map(heading, head)), *(row + [""] * (len(head) - len(row)) for row in rows)]
    csv.writer(text := io.StringIO()).writerows([row[column] for column in order] for row in table)
    assert dropped(text.getvalue().encode())["link"] == ask(*edits)["link"]


def test_a_table_beyond_the_limit_of_a_file_opens_by_its_beginning():
    content = as_csv(lvqdash.run(scenario(times=list(range(1, 10_001))))).encode()
    assert len(content) > 2_000_000
    assert state_of(dropped(content[:1_000_001])).scenario.alpha_max == 10_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "this image carries no scenario"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"></svg>', "carries no scenario"),
        (b"alpha,lvqdash_version,scenario\n1,,\n", "lost the cell that holds its scenario"),
        (b"alpha,error\n1,0.3\n", "this table carries no scenario"),
    ],
)
def test_a_file_without_a_scenario_says_so(content, cause):
    assert cause in dropped(content)["problem"]


def test_the_file_of_a_task_that_no_page_shows_is_refused(monkeypatch):
    for page in SCENARIO_PAGES.values():
        monkeypatch.setattr(page, "link_for", lambda _: None)
    assert "no page shows the task dynamics" in dropped(json.dumps(scenario()))["problem"]
