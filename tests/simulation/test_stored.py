"""On-line training that reuses a stored set."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lvqdash
from lvqdash import ScenarioError
from lvqdash.solvers.online.stored_runs import StoredRuns
from tests.support import RULE_EXAMPLES, THREE_CLUSTERS, rule_id, scenario, two_clusters

RSLVQ = {"name": "rslvq", "v_soft": 1}


def stored(**changes):
    return lvqdash.run(scenario(**{"task": "simulation", "training_set": 2, "eta": 0.5} | changes))


@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_a_set_too_large_to_repeat_gives_the_runs_on_new_examples(rule):
    fields = {"rule": rule, "K": 3, "N": 20, "runs": 60, "times": [1, 3], "asymmetry": 0.3, **THREE_CLUSTERS}
    reused, fresh = stored(**fields, training_set=300), stored(**fields, training_set=0)
    assert fresh.train_error is None
    for name in ("error", "quantisation_error", "R", "Q"):
        noise = np.hypot(getattr(reused, f"{name}_std"), getattr(fresh, f"{name}_std")) / 60**0.5
        assert np.all(np.abs(getattr(reused, name) - getattr(fresh, name)) < 4.2 * noise), name
    assert reused.train_error == pytest.approx(reused.error, abs=0.01)
    assert reused.train_quantisation_error == pytest.approx(reused.quantisation_error, abs=0.02)


def test_small_steps_end_at_the_minimum_that_the_theory_of_the_set_gives():
    runs = stored(rule=RSLVQ, eta=0.05, weight_decay=0.05 * 0.1, times=[1000], runs=12, N=80)
    theory = lvqdash.run(runs.scenario.as_task(lvqdash.TrainingSet, {"weight_decay": 0.1, "alphas": 2}))
    for name in ("error", "train_error", "R", "Q"):
        gap = np.abs(getattr(runs, name) - getattr(theory, name))
        assert np.all(gap < 3.5 * getattr(runs, f"{name}_std") / 12**0.5), name


def test_a_small_set_is_learnt_by_heart_and_early_stopping_helps():
    runs = stored(rule=RSLVQ, times=None, alpha_max=1000, points=40, runs=10)
    time, least = runs.early_stop
    assert (runs.train_error[-1], 5 < time < 60) == (0, True)
    assert runs.theory.error[-1] + 0.05 < least < runs.error[-1] - 0.02
    assert {"train_error", "train_error_std"} <= runs.to_dict().keys() & runs.rows()[0].keys()


def test_a_function_sees_the_same_examples_as_the_rule_that_it_copies():
    def lvq1(d, labels, label):
        f = np.zeros(len(d))
        f[np.argmin(d)] = 1 if labels[np.argmin(d)] == label else -1
        return f

    assert stored(rule=lvq1, runs=2).train_error == pytest.approx(stored(rule="lvq1", runs=2).train_error)


def test_a_run_depends_neither_on_the_times_nor_on_how_it_is_cut():
    whole = stored(times=[0, 0, 7, 3000], runs=2)
    assert stored(times=[3000], runs=2).Q[0] == pytest.approx(whole.Q[-1])
    with ThreadPoolExecutor(2) as executor:
        assert lvqdash.run(whole.scenario, executor).to_dict() == whole.to_dict()
    progress, parts = whole._job.begin(), 0
    while not (job := StoredRuns(whole.scenario, whole.theory.R[-1], whole.theory.Q[-1])).is_done(progress):
        job.advance(progress := progress.model_validate_json(progress.model_dump_json()))
        parts += 1
    assert (progress.model_dump(), parts > 1) == (whole._averages.model_dump(), True)


def test_prototypes_that_diverge_end_the_run():
    runs = stored(rule="lvq21", clusters=two_clusters(0.9), times=[1, 10, 5000], runs=2)
    assert (runs.status, runs.stopped_at, len(runs.train_error)) == ("diverged", 10, 2)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {"N": 10**4},
            "training_set: 20,000 examples of 10,000 numbers are too many to store: the limit is 20,000,000",
        ),
        ({"N": 10**5, "training_set": 1e-3}, "N: may be at most 10,000 with a stored set"),
        ({"N": 1000, "times": [1e5]}, "this would take about"),
        ({"drift": 0.1}, "drift: must be 0 with a stored set"),
        ({"clusters": [{"p": {"times": [0, 1], "values": [0.2, 0.5]}}, {"p": 0.5}]}, "while the priors change"),
    ],
)
def test_what_cannot_be_stored_is_refused(changes, words):
    with pytest.raises(ScenarioError, match=words):
        lvqdash.run(scenario(task="simulation", training_set=2) | changes)


def test_a_result_holds_no_stored_set():
    result = stored(N=20, runs=2, times=[1, 2])
    assert result.runs == 2
    assert not result._job._drawn
