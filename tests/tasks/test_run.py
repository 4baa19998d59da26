"""What every task has in common."""

import json
import pickle
import typing

import pandas as pd
import plotly.graph_objects as go
import pytest
from pytest import approx

import lvqdash
from lvqdash.export.formats import FORMATS
from lvqdash.scenario import TASKS
from lvqdash.scenario.files import Saved, read_file
from lvqdash.scenario.links import Link, write_link
from tests.support import TASK_EXAMPLES, scenario


def test_every_task_has_an_example_and_a_public_type():
    assert set(TASKS) < set(TASK_EXAMPLES)
    assert all(getattr(lvqdash, model.__name__) is model for model in TASKS.values())


@pytest.mark.parametrize("task", TASK_EXAMPLES)
def test_every_result_gives_json_a_table_a_report_and_figures(task):
    result = lvqdash.run(TASK_EXAMPLES[task])
    assert type(result).__name__ in lvqdash.__all__
    assert (result.complete, result.status, repr(result.status)) == (True, "ok", "'ok'")
    files = {suffix: write(result, Saved(result.scenario)) for suffix, write in FORMATS.items()}
    assert json.loads(files[".json"]) == result.to_dict() == pickle.loads(pickle.dumps(result)).to_dict()
    for text in files.values():
        assert read_file(text.encode()[:1_000_001]).scenario.filled() == result.scenario.filled()
    frame = pd.DataFrame(result.rows())
    assert len(frame) and not frame.map(lambda cell: isinstance(cell, (list, dict, tuple))).any(axis=None)
    figures = result.figures()
    assert bool(figures) == (task not in ("transitions", "langevin"))
    for name, figure in figures.items():
        assert isinstance(figure, go.Figure)
        assert figure.layout.title.text
        assert f'id="{name}"' in files[".html"]


def test_a_path_and_a_link_are_scenarios(tmp_path):
    (path := tmp_path / "mine.json").write_text(json.dumps(scenario()))
    for source in (path, str(path), "https://example.org/#" + write_link(Link(scenario()))):
        assert lvqdash.run(source).to_dict() == lvqdash.run(scenario()).to_dict()
    for source in (tmp_path / "none.toml", tmp_path, "a\0b"):
        with pytest.raises(lvqdash.ScenarioError, match="cannot read"):
            lvqdash.run(source)


def test_the_declared_result_of_each_typed_scenario_is_the_true_one():
    for name, model in TASKS.items():
        (declared,) = typing.get_args(model.__orig_bases__[-1])
        assert declared.__forward_arg__ == type(lvqdash.run(TASK_EXAMPLES[name])).__name__


def test_the_comparison_holds_the_runs_and_the_limits_of_its_rules():
    result = lvqdash.run(TASK_EXAMPLES["comparison"])
    soft = scenario(rule={"name": "rslvq", "v_soft": 2}, eta=None, eta_ratio=1)
    assert result.curves["RSLVQ"].error.tolist() == lvqdash.run(soft).error.tolist()
    row = result.table[3]
    assert (row.rule, row.widths, row.statuses) == ("RSLVQ", [1, 2, 20], ["ok"] * 3)
    assert (row.limits[0], row.least) == (approx(0.2385, abs=1e-4), approx(0.2062, abs=1e-4))
    assert row.above_best_linear == row.least - result.curves["LVQ1"].best_linear_error[-1]


def test_barriers_are_found_when_asked_for():
    fields = {"task": "equilibrium", "clusters": [{"p": 0.5}, {"p": 0.5}], "alphas": [1, 2]}
    none, ((barrier,),) = lvqdash.run(fields | {"barriers": True}).barriers
    profile = lvqdash.run(fields | {"task": "profile", "alphas": 2})
    assert (none, barrier.to, lvqdash.run(fields).barriers) == ([], None, None)
    assert barrier.height == approx(profile.f[profile.lengths > 2.47].max() - profile.minima[0][0].f, rel=0.02)


def test_a_landscape_in_a_notebook_is_drawn_within_its_colour_scale():
    ground = lvqdash.run(TASK_EXAMPLES["equilibrium"]).figures()["landscape"].data[0]
    assert ground.z.max() == approx(ground.zmax)


def test_an_unknown_figure_is_refused_with_those_that_there_are():
    with pytest.raises(lvqdash.ScenarioError, match="did you mean 'curve'"):
        lvqdash.run(scenario()).figure("curves")


def test_a_notebook_is_told_what_it_can_ask_for():
    result = lvqdash.run(scenario(rule="kmeans", sweep={"key": "eta", "values": [0.1, 0.2]}))
    assert repr(result) == "<lvqdash sweep of dynamics over eta, 2 points: points, measured>"
    assert result.scenario.rule.name == "vq"
    with pytest.raises(TypeError, match="no option 'logtime'; did you mean 'log_time'"):
        result.points[0][1].figure("curve", logtime=True)
    assert {name for name in dir(lvqdash) if not name.startswith("__")} <= set(lvqdash.__all__)
