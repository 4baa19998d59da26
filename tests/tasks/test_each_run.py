"""The list `each_run`, and the length of the plateau in a simulated run."""

import csv
import io
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx

import lvqdash
from lvqdash.export.formats import as_json
from lvqdash.export.table import as_csv
from lvqdash.scenario import read_scenario
from lvqdash.solvers.online import runs as simulated
from lvqdash.tasks.sweep import compute
from tests.jobs_in_parts import InParts
from tests.support import two_clusters
from tests.web.asking import ask, dropped, state_of

VQ = {"task": "simulation", "clusters": two_clusters(0.5), "rule": "vq", "eta": 0.5, "each_run": True}
SHORT = VQ | {"N": 50, "runs": 4, "times": [0, 1, 1.001, 20]}
GROUPS = [{"share": 0.5, "signal": 0.8}, {"share": 0.5, "signal": 0.2, "variance": 2}]
LEARNED = {"rule": {"name": "glvq", "v_g": 2}, "prototypes": [1, 1, 2], "features": GROUPS, "metric_rate": 0.1}
IRIS = {"task": "data", "dataset": "iris", "rule": "lvq1", "eta": 0.2, "epochs": 2, "points": 5, "runs": 4}
IRIS |= {"each_run": True}
KINDS = {
    "fresh": SHORT,
    "groups, drift and noise": SHORT | LEARNED | {"drift": 0.1, "label_noise": 0.1},
    "stored": SHORT | {"training_set": 2},
    "stored with relevances": SHORT | LEARNED | {"training_set": 2},
    "labelled": IRIS,
    "unlabelled": IRIS | {"dataset": {"name": "ring", "test_share": 0, "labelled": False}, "rule": "vq", "K": 3},
    "matrix": IRIS | {"dataset": "moons", "rule": LEARNED["rule"], "metric_rate": 0.1},
    "function": pytest.param(SHORT | {"rule": lambda d: 1.0 * (d == d.min())}, marks=pytest.mark.slow),
}
each_kind = pytest.mark.parametrize("fields", KINDS.values(), ids=KINDS)


def listed(result):
    return result.to_dict()["each_run"]


def lengths(**changes):
    result = lvqdash.run(VQ | ({} if "times" in changes else {"points": 2}) | changes)
    return np.array([run.plateau_length for run in result.each_run], float)


def theory(**changes):
    fields = {key: value for key, value in (VQ | changes).items() if key not in ("task", "each_run")}
    return lvqdash.run(fields).plateau_length


def check_means(result):
    names = {name for name in result.series if not name.endswith(("_std", "_uncertainty")) and "theory" not in name}
    for name in names | {"times"}:
        if getattr(result, name) is None:
            assert all(run[name] is None for run in result.each_run), name
            continue
        own = np.array([getattr(run, name)[: len(result.times)] for run in result.each_run])
        assert own.mean(axis=0) == approx(getattr(result, name), rel=1e-10, abs=1e-12), name
        if hasattr(result, f"{name}_std"):
            assert own.std(axis=0, ddof=1) == approx(getattr(result, f"{name}_std"), rel=1e-8, abs=1e-12), name


@each_kind
def test_the_runs_give_the_means_and_leave_them_as_they_are(fields):
    result, without = lvqdash.run(fields), lvqdash.run(fields | {"each_run": False})
    check_means(result)
    assert len(result.each_run) == 4
    assert without.each_run is None
    assert result.rows() == without.rows()
    ours, theirs = json.loads(as_json(result)), without.to_dict()
    assert ours.keys() - theirs.keys() == {"each_run"}
    assert all(ours[key] == theirs[key] for key in theirs.keys() - {"scenario"})
    assert ours["each_run"][3].keys() - theirs.keys() <= {"stopped_at", "plateau_length"}
    assert ours["each_run"][3]["times"] == pickle.loads(pickle.dumps(result.each_run))[3]["times"].tolist()


@each_kind
def test_a_run_depends_neither_on_the_other_runs_nor_on_who_does_the_work(fields):
    whole = listed(lvqdash.run(fields))
    assert listed(lvqdash.run(fields | {"runs": 1})) == whole[:1]
    assert listed(compute(read_scenario(fields), InParts())) == whole
    with ThreadPoolExecutor(2) as executor:
        assert listed(lvqdash.run(fields | {"runs": 3}, executor)) == whole[:3]


@pytest.mark.parametrize("stored", [None, 20])
def test_the_watch_for_the_plateau_goes_on_from_part_to_part(stored, monkeypatch):
    monkeypatch.setattr(simulated, "PART", 1)
    monkeypatch.setattr(simulated, "LONGEST_STEP", 150)
    fields, runner = SHORT | {"training_set": stored}, InParts()
    in_parts = compute(read_scenario(fields), runner)
    assert len(runner.held) > 8
    assert any(run.plateau_length for run in in_parts.each_run)
    assert listed(in_parts) == listed(lvqdash.run(fields))


@pytest.mark.parametrize(
    "fields",
    [
        VQ | {"clusters": two_clusters(0.8), "rule": "lvq21", "N": 10, "eta": 1, "alpha_max": 25, "points": 30},
        IRIS | {"dataset": "breast_cancer", "rule": "lvq21", "eta": 1, "epochs": 5, "points": 30},
    ],
    ids=["simulation", "data"],
)
def test_a_run_that_diverges_does_not_cut_the_others_short(fields):
    result = lvqdash.run(fields | {"runs": 12})
    check_means(result)
    assert {run.status for run in result.each_run} == {"ok", "diverged"}
    end = max(run.times[-1] for run in result.each_run)
    for run in result.each_run:
        assert run.stopped_at == (None if run.status == "ok" else run.times[-1])
        assert (run.times[-1] == end) == (run.status == "ok")
        assert len(run.class_error) == len(run.times)
    assert result.stopped_at == min(run.times[-1] for run in result.each_run)


@pytest.mark.parametrize("keys", [{}, {"training_set": 5}, {"features": GROUPS}], ids=["fresh", "stored", "groups"])
def test_a_plateau_ends_where_the_run_passes_a_fifth_whatever_times_are_reported(keys):
    keys = keys | {"N": 100, "runs": 4, "eta": 0.2, "clusters": two_clusters(0.5, ell=2)}
    found = lengths(**keys, alpha_max=30)
    assert lengths(**keys, times=[3, 40]).tolist() == found.tolist()
    for number, length in enumerate(found):
        run = lvqdash.run(VQ | keys | {"times": [length, 30]}).each_run[number]
        at_length, at_end = np.ptp(run.R, axis=1).max(axis=1)
        assert at_length == approx(0.4, abs=0.02)
        assert at_end > 0.8


@pytest.mark.parametrize("K", [2, 4])
def test_noise_alone_ends_no_plateau(K):
    """The prototypes share one round cluster, so nothing sets them apart along B."""
    result = lvqdash.run(VQ | {"clusters": [{"p": 1}], "K": K, "eta": 1, "alpha_max": 30, "runs": 30})
    assert np.mean([np.ptp(run.R, axis=1).max() > 0.2 for run in result.each_run]) > 0.8
    assert [run.plateau_length for run in result.each_run] == [None] * 30


def test_a_plateau_may_be_absent_unfinished_or_over_at_the_start():
    assert np.isnan(lengths(rule="lvq1", alpha_max=20, runs=2)).all()
    assert np.isnan(lengths(clusters=two_clusters(0.5, ell=0), alpha_max=20, runs=2)).all()
    assert np.isnan(lengths(N=10_000, alpha_max=0.5, runs=2)).all()
    assert lengths(asymmetry=0.5, alpha_max=2, runs=2).tolist() == [0, 0]
    assert lengths(asymmetry=0.5, times=[0], runs=1).tolist() == [0]


@pytest.mark.parametrize(
    ("keys", "N", "within"),
    [
        ({"asymmetry": 0.03, "alpha_max": 2}, 100_000, 0.03),
        ({"asymmetry": 0.1, "alpha_max": 8, "clusters": [{"p": 1}], "eta": 1}, 30_000, 0.05),
        pytest.param({"asymmetry": 0.006, "alpha_max": 12}, 1_000_000, 0.05, marks=pytest.mark.slow),
    ],
)
def test_in_many_dimensions_a_plateau_is_as_long_as_in_the_theory(keys, N, within):
    assert lengths(**keys, N=N, runs=8).mean() == approx(theory(**keys), rel=within)


@pytest.mark.slow
def test_from_a_symmetric_start_a_plateau_grows_with_the_logarithm_of_the_dimension():
    """An asymmetry of the size 1/√N grows as exp(λα), so the length is ln N/2λ and a constant."""
    keys = {"clusters": two_clusters(0.5, ell=1.5), "alpha_max": 70}
    rate = np.log(10) / (theory(**keys, asymmetry=1e-6) - theory(**keys, asymmetry=1e-5))
    small, large = (lengths(**keys, asymmetry=0, N=N, runs=150).mean() for N in (500, 16_000))
    assert (large - small) / np.log(32) == approx(1 / (2 * rate), rel=0.2)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (VQ | {"alpha_max": 1, "runs": 2000}, "5,200,000 numbers, and the limit is 5,000,000; use fewer runs, or"),
        (VQ | {"times": [1], "runs": 100_001}, "100,001 runs, and the limit is 100,000"),
        (VQ | {"alpha_max": 1, "sweep": {"key": "runs", "values": [1000, 1001]}}, "a smaller sweep"),
        (IRIS | {"points": 200, "runs": 2500}, "5,500,000 numbers"),
        (IRIS | {"points": 200, "runs": 1250, "sweep": {"key": "eta", "values": [0.1, 0.2]}}, "5,500,000 numbers"),
        (SHORT | {"each_run": "some"}, "must be true or false"),
    ],
)
def test_a_list_that_is_too_large_is_refused(fields, cause):
    with pytest.raises(lvqdash.ScenarioError, match=cause) as refusal:
        lvqdash.run(fields)
    assert refusal.value.key == "each_run"


@pytest.mark.parametrize(("fields", "name"), [(SHORT, "quantisation_error"), (IRIS, "test_error")])
def test_a_csv_file_has_the_runs_after_the_means(fields, name):
    result = lvqdash.run(fields)
    rows = list(csv.DictReader(io.StringIO(as_csv(result))))
    for run, curves in {"mean": result, "1": result.each_run[0], "4": result.each_run[3]}.items():
        assert [float(row[name]) for row in rows if row["run"] == run] == getattr(curves, name).tolist()
    assert len(rows) == 5 * len(result.times)
    assert rows[-1]["status"] == "ok"
    assert not as_csv(lvqdash.run(fields | {"each_run": False})).startswith("run,")


@pytest.mark.parametrize("measure", [None, "error"])
def test_each_point_of_a_sweep_lists_its_runs(measure):
    result = lvqdash.run(SHORT | {"sweep": {"key": "N", "values": [30, 50]}, "measure": measure})
    alone = listed(lvqdash.run(SHORT))
    assert result.to_dict()["points"][1]["result"]["each_run"] == alone
    rows = [row for row in csv.DictReader(io.StringIO(as_csv(result))) if row["run"] != "mean"]
    assert [float(row["N"]) for row in rows] == [30] * 16 + [50] * 16
    assert [float(row["plateau_length"]) for row in rows[16:] if row["plateau_length"]][::4] == [
        run["plateau_length"] for run in alone if run["plateau_length"]
    ]


@pytest.mark.parametrize("fields", [SHORT, IRIS], ids=["simulation", "data"])
def test_a_page_opens_a_file_without_the_list_and_says_so(fields):
    place, without = (dropped(json.dumps(fields | {"each_run": value})) for value in (True, False))
    assert place["link"] == without["link"]
    assert ["each_run" in note for note in place["notes"]] == [True]


def test_a_link_cannot_make_the_playground_list_its_runs():
    link = dropped(json.dumps(IRIS))["link"]
    assert ask(path="/playground", link=link.replace("&end", "&each_run=true&end"))["link"] == link


def test_a_saved_result_opens_however_long_its_list_is():
    content = as_json(lvqdash.run(VQ | {"alpha_max": 10, "runs": 30})).encode()
    assert len(content) > 1_200_000
    assert state_of(dropped(content[:1_000_001])).view.runs == 30


def test_a_csv_file_has_a_measure_and_its_runs_at_the_same_times():
    swept = {"times": [1, 2], "runs": 2, "sweep": {"key": "eta", "values": [1]}, "measure": "R_1_1"}
    rows = list(csv.DictReader(io.StringIO(as_csv(lvqdash.run(VQ | swept)))))
    assert [(row["run"], float(row["alpha"])) for row in rows] == [
        (run, t) for run in ("mean", "1", "2") for t in (1, 2)
    ]
    measured, *runs = np.reshape([float(row["R_1_1"]) for row in rows], (3, 2))
    assert measured == approx(np.mean(runs, axis=0))
