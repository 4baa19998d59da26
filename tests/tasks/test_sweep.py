"""The one sweep engine."""

import json

import numpy as np
import pytest
from pytest import approx

import lvqdash
from lvqdash.cli import main
from lvqdash.export.overview import main_figures
from lvqdash.jobs.runner import Runner
from lvqdash.prices.limit import affordable, whole_estimate
from lvqdash.scenario import read_scenario
from lvqdash.scenario.links import Link, write_link
from lvqdash.scenario.sweeps import Sweep
from lvqdash.tables.reading import load_table
from lvqdash.tasks.sweep import compute
from tests.support import scenario


def test_a_point_that_fails_leaves_a_gap(monkeypatch):
    solve = lvqdash.solvers.online.trajectory.solve
    monkeypatch.setattr(
        "lvqdash.solvers.online.trajectory.solve",
        lambda given: 1 / 0 if given.eta == 2 else solve(given),
    )
    result = lvqdash.run(scenario(sweep=[{"key": "eta", "values": [1, 2, 3]}]))
    assert [point["result"]["status"] for point in result.to_dict()["points"]] == ["ok", "failed", "ok"]
    assert "failed" in [trace["name"] for trace in main_figures(result)["sweep"]["data"]]


def test_jobs_share_out_a_sweep_and_change_nothing(tmp_path):
    fields = scenario(sweep=[{"key": "eta", "values": [0.5, 1, 2]}, {"key": "rule.delta", "values": [1, None]}])
    (tmp_path / "in.json").write_text(json.dumps(fields))
    assert main(["run", str(tmp_path / "in.json"), "--jobs", "2", "-o", str(tmp_path / "out.json")]) == 0
    assert json.loads((tmp_path / "out.json").read_text()) == lvqdash.run(fields).to_dict()


def swept(*axes, **changes):
    return lvqdash.run(scenario(sweep=list(axes), **changes))


@pytest.mark.parametrize(
    ("axis", "values"),
    [
        ({"key": "rule.delta", "low": 1, "high": 100, "count": 3}, [1, 10, 100]),
        ({"key": "rule.delta", "low": 1, "high": 3, "count": 3, "spacing": "linear"}, [1, 2, 3]),
        ({"key": "drift", "low": 0, "high": 1, "count": 3}, [0, 0.5, 1]),
        ({"key": "clusters.0.p", "low": "0,9", "high": 0.5, "count": 3}, [0.9, 0.7, 0.5]),
        ({"key": "eta", "low": 1, "high": 1.000001, "count": 3}, [1, 1.0000005, 1.000001]),
        ({"key": "K", "low": 2, "high": 3, "count": 9}, [2, 3]),
    ],
)
def test_a_range_follows_the_scale_of_its_slider(axis, values):
    result = swept(axis)
    assert [value for (value,), _ in result.points] == values
    assert result.to_dict()["points"] == swept({"key": axis["key"], "values": values}).to_dict()["points"]
    assert lvqdash.run(result.to_dict()["scenario"]).to_dict() == result.to_dict()


def test_whole_rules_are_an_axis_and_may_share_a_swept_parameter():
    rules = ["LVQ 1", {"name": "rslvq", "v_soft": 2}, lvqdash.Rule(name="ng", lam=0.5)]
    result = swept({"key": "rule", "values": rules})
    for rule, (_, point) in zip(rules, result.points, strict=True):
        assert point.to_dict() == lvqdash.run(scenario(rule=rule)).to_dict()
    assert json.loads(json.dumps(result.to_dict()))["points"][2]["values"] == [{"name": "ng", "lambda": 0.5}]
    assert lvqdash.run("#" + write_link(Link(result.scenario.brief()))).to_dict() == result.to_dict()
    assert result.figures()["sweep"].data[2].y.tolist() == [point.error[-1] for _, point in result.points]
    both = swept({"key": "rule.delta", "values": [2, None]}, {"key": "rule", "values": ["lvq21", "lfm"]})
    assert [point.scenario.rule.title for _, point in both.points] == ["LVQ 2.1", "LFM-W", "LVQ 2.1", "LFM"]
    assert [(row["rule"], row["rule.delta"]) for row in both.rows()[::3]][:2] == [("lvq21", 2), ("lfm", 2)]


@pytest.mark.parametrize("eta", [0, 0.5])
def test_the_least_error_over_time_is_that_of_a_fine_grid(eta):
    fields = {"rule": "lvq21", "eta": eta, "times": None, "alpha_max": 300}
    result = swept({"key": "clusters.0.p", "values": [0.7, 0.9]}, measure="least error over time", **fields)
    for row, (_, point) in zip(result.rows(), result.points, strict=True):
        fine = lvqdash.run(point.scenario.model_copy(update={"times": np.linspace(0.001, 10, 10_000)}))
        assert (row["error"], row["time"]) == (
            approx(fine.error.min(), abs=2e-7),
            approx(fine.times[fine.error.argmin()], abs=3e-3),
        )
        assert row["error"] < point.error[-1]


def test_a_limit_may_be_swept_over_the_training_time_and_does_not_depend_on_it():
    result = swept({"key": "alpha_max", "values": [1, 50]}, measure="limit", rule="lvq1")
    limit = lvqdash.run(scenario(task="asymptotics", rule="lvq1", times=None)).error
    assert result.to_dict()["measured"] == [[limit], [limit]]


@pytest.mark.parametrize("task", ["dynamics", "asymptotics", "simulation"])
def test_a_sweep_of_vq_plots_the_quantisation_error(task):
    times = None if task == "asymptotics" else [5]
    result = swept({"key": "eta", "values": [0.2, 0.5]}, rule="vq", task=task, times=times)
    figure = result.figures()["sweep"]
    assert figure.layout.yaxis.title.text.startswith("quantisation error E")
    assert figure.data[0].y.tolist() == [np.ravel(point.quantisation_error)[-1] for _, point in result.points]


@pytest.mark.parametrize("measure", lvqdash.Dynamics.measures)
@pytest.mark.parametrize("K", [2, 4])
def test_a_sweep_in_parts_gives_the_readings_of_the_whole_one(measure, K):
    axis = {"key": "clusters.0.p", "low": 0.5, "high": 0.8, "count": 2}
    given = read_scenario(scenario(sweep=[axis], measure=measure, rule="vq", K=K, eta=0.5, times=None, alpha_max=60))
    runner = Runner()
    runner.in_parts = True
    parts, whole = compute(given, runner), lvqdash.run(given)
    assert (parts.points, [r.status for r in parts.readings]) == ([], [r.status for r in whole.readings])
    np.testing.assert_allclose(parts.measured, whole.measured, rtol=1e-4)


@pytest.mark.parametrize("task", ["dynamics", "simulation"])
def test_the_price_of_a_sweep_is_the_sum_of_its_points(task):
    axes = [{"key": "K", "values": [2, 3, 5]}, {"key": "rule.delta", "values": [1, 2, None]}]
    sweep = Sweep(read_scenario(scenario(task=task, sweep=axes)))
    total = sum(whole_estimate(sweep.point(sweep.values(index))).seconds for index in range(sweep.count))
    affordable(sweep.scenario, total * 1.001)
    with pytest.raises(lvqdash.ScenarioError, match="use fewer points"):
        affordable(sweep.scenario, total * 0.999)


ROWS = np.random.default_rng(0).normal(size=(30, 3))
ELBOW = {"task": "data", "rule": "vq", "eta": 0.3, "epochs": 2, "runs": 2, "measure": "distortion"}


class InParts(Runner):
    """A runner that, like a page's, passes each job's progress through JSON after every part."""

    in_parts = True

    def run(self, job):
        self.job, progress = job, job.begin()
        while not job.is_done(progress):
            job.advance(progress)
            progress = progress.model_validate_json(progress.model_dump_json())
        return progress


def test_a_sweep_in_parts_has_the_users_table_and_is_private_to_it():
    fields = ELBOW | {"sweep": {"key": "K", "values": [1, 2, 5]}}
    one, other = (InParts(table=load_table(rows)) for rows in (ROWS, ROWS[1:]))
    found, _ = (compute(read_scenario(fields), runner) for runner in (one, other))
    assert np.array_equal(found.measured, lvqdash.run(fields, data=ROWS).measured)
    assert (one.job.private, one.job.question != other.job.question) == (True, True)
    compute(read_scenario(fields | {"dataset": "moons"}), one)
    assert not one.job.private


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"sweep": {"key": "K", "values": [2, 40, 3]}}, "at K = 40: K: there are 21 training rows"),
        (
            {"rule": {"name": "som", "lambda": 1}, "sweep": {"key": "rule.rows", "values": [1, 3, 2]}},
            "at rule.rows = 3: rule.rows: is 3, but K = 2",
        ),
    ],
)
def test_a_number_of_prototypes_that_does_not_suit_the_table_is_refused_by_name(changes, words):
    with pytest.raises(lvqdash.ScenarioError, match=words):
        lvqdash.run(ELBOW | changes, data=ROWS)
