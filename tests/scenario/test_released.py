"""Links and files of format 1, as they were written. Add to these; never change one."""

import json
from pathlib import Path

import pytest

import lvqdash
from tests.support import scenario_of_file
from tests.web.asking import dropped, finish, opened, plotted

DATA = "clusters.0.p=0.7&clusters.1.p=0.3"
FILES = Path(__file__).parent / "released"
RESULTS = json.loads((FILES / "results.json").read_text("utf-8"))


def test_the_defaults_that_a_link_leaves_out():
    state, faults = opened(f"v=1&{DATA}&K=3&rule.name=lvq21&rule.delta=5&eta=0.2&alpha_max=40&pin2.rule.delta=&end")
    assert (faults, state.pins[2].rule.delta) == ([], None)
    assert state.scenario.filled() == {
        "version": 1, "task": "dynamics", "overlaps": [[1, 0], [0, 1]], "prototypes": [1, 2, 1],
        "clusters": [{"p": 0.7, "v": 1, "ell": 1, "label": 1}, {"p": 0.3, "v": 1, "ell": 1, "label": 2}],
        "rule": {"name": "lvq21", "delta": 5}, "eta": 0.2, "drift": 0, "weight_decay": 0, "alpha_max": 40,
        "init": {"R": [[0, 0]] * 3, "Q": [[1e-4, 0, 0], [0, 1e-4, 0], [0, 0, 1e-4]], "asymmetry": 1e-3},
        "label_noise": 0, "metric_rate": 0,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("path", "link", "view"),
    [
        (
            "/",
            f"v=1&{DATA}&rule.name=lvq1&eta.times=0,9&eta.values=1,0.1&alpha_max=9&view.simulate=true&view.N=50&view.tab=cost"
            "&view.title=Week%203&view.hide=true&view.plots=curve&view.sliders=eta,clusters.*.ell&view.cursor=2&end",
            {"simulate": True, "N": 50, "tab": "cost", "title": "Week 3", "hide": True, "plots": ["curve"], "cursor": 2}
            | {"sliders": ["eta", "clusters.*.ell"]},
        ),
        (
            "/equilibrium",
            f"v=1&task=equilibrium&{DATA}&lambda=0.2&alphas=4&view.zoom=3,5&view.relief=surface&view.quantity=delta&end",
            {"zoom": [3, 5], "relief": "surface", "quantity": "delta"},
        ),
        (
            "/studies",
            f"v=1&{DATA}&rule.name=lfm&eta=1&alpha_max=9&view.up.key=eta&view.up.values=1,2&view.measure=limit&end",
            {"up": {"key": "eta", "values": [1, 2]}, "measure": "limit"},
        ),
    ],
)
def test_a_link_opens_whole(path, link, view):
    state, faults = opened(link, path)
    assert (faults, state.link().view) == ([], view)


def test_an_exported_scenario():
    content = b"""{"lvqdash_version": "0.1.0", "scenario": {"version": 1, "clusters": [{"p": 0.6}, {"p": 0.4}],
        "rule": {"name": "lfm"}, "eta": 1.0, "init": {"off_plane": 0.0001, "asymmetry": 0.001}, "alpha_max": 5000.0}}"""
    assert lvqdash.run(scenario_of_file(content)).error[-1] == pytest.approx(0.3155, abs=1e-4)


@pytest.mark.parametrize("name", ["plot.csv", "plot.png", "plot.svg", "run.csv", "scenario.json"])
def test_an_export_opens(name):
    place = dropped((FILES / name).read_bytes())
    state, _ = opened(place["link"])
    assert (place["path"], place["notes"]) == ("/", [])
    assert (state.scenario.rule.delta, state.scenario.eta, state.scenario.clusters[0].p) == (2, 0.5, 0.7)


def assert_holds(now, then):
    """All that was there still is."""
    if isinstance(then, dict):
        for key in then.keys() - {"lvqdash_version"}:
            assert_holds(now[key], then[key])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == (pytest.approx(then, rel=1e-3, abs=1e-3) if isinstance(then, float) else then)


@pytest.mark.parametrize("name", RESULTS)
def test_a_saved_result_runs_again_and_gives_its_keys_columns_and_figures(name):
    saved = RESULTS[name]
    result = lvqdash.run(scenario_of_file(json.dumps(saved["result"]).encode()))
    assert result.to_dict().keys() >= saved["result"].keys()
    assert {column for row in result.rows() for column in row} >= set(saved["columns"])
    assert result.figures().keys() >= set(saved["figures"])
    if name != "simulation":  # a seed repeats only within one release
        assert_holds(result.to_dict(), saved["result"])


def test_a_link_with_an_older_fit_of_a_table_still_trains_its_pin():
    reply = finish(link=(FILES / "table-link.txt").read_text("utf-8").strip())
    names = [name for name, *_ in plotted(reply["figures"]["curve"])]
    assert (reply["faults"], "η = 0.2, held-out rows" in names) == ([], True)
