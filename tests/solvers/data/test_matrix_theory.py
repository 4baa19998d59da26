"""The theory of a learned matrix on a table: its numbers, its start, its parts and its limits."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lvqdash
from lvqdash.jobs.job import LONGEST_STEP, PART
from lvqdash.jobs.runner import Idle, Runner
from lvqdash.solvers.data import matrix_theory as module
from lvqdash.solvers.data.matrix_theory import matrix_theory, starting_state
from lvqdash.solvers.data.starts import start_of
from lvqdash.status import Status
from lvqdash.tables.arrays import table_of
from lvqdash.tasks.on_table import prepared
from tests.jobs_in_parts import InParts
from tests.properties import examples
from tests.support import THREE_CLUSTERS, two_clusters

LEARNER = {"rule": {"name": "glvq", "v_g": 5}, "eta": 1, "metric_rate": 0.5}
DIGITS = {"name": "digits", "classes": [list(range(5)), list(range(5, 10))]}


def setup_of(dataset, table=None, **changes):
    dataset = {"whiten": False, "test_share": 0} | ({"name": dataset} if isinstance(dataset, str) else dataset)
    length = {} if changes.keys() & {"times", "epochs"} else {"alpha_max": 40}
    return prepared(lvqdash.Data.read(LEARNER | length | {"dataset": dataset} | changes), Runner(table=table))[1]


def random_table(columns, classes=2, rows=60, seed=0):
    labels = np.arange(rows) % classes
    return table_of(np.random.default_rng(seed).normal(labels[:, None] / 2, 1, (rows, columns)), labels)


@pytest.mark.parametrize(
    ("dataset", "errors", "largest"),
    [
        ("iris", [0.196, 0.166, 0.072], 0.60),
        ("wine", [0.039, 0.018, 0.014], 0.24),
        (DIGITS, [0.217, 0.126, 0.105], 0.073),
        ("breast_cancer", [0.062, 0.049, 0.044], 0.10),
    ],
)
def test_it_agrees_with_a_separate_implementation(dataset, errors, largest):
    setup = setup_of(dataset, times=[2, 10, 40])
    theory = matrix_theory(setup, Runner())
    assert (theory.status, theory.complete, theory.message) == (Status.OK, True, None)
    assert theory.error == pytest.approx(errors, abs=6e-4)
    assert np.linalg.eigvalsh(theory.metric)[-1] / setup.fit.N == pytest.approx(largest, rel=0.02)
    assert theory.relevances[-1] == pytest.approx(np.diag(theory.metric))


@pytest.mark.parametrize(("dataset", "K"), [("wine", 4), ("iris", 5)])
def test_the_start_has_the_moments_of_the_runs_starts(dataset, K):
    setup = setup_of(dataset, K=K)
    starts, state = np.array([start_of(setup, run).ravel() for run in range(1000)]), starting_state(setup)
    assert state.w.ravel() == pytest.approx(starts.mean(axis=0), abs=4e-4)
    assert np.abs(np.cov(starts.T) - state.C).max() < 0.25 * state.C.max()
    assert np.trace(state.C) == pytest.approx(starts.var(axis=0).sum(), rel=0.01)


def test_on_a_scenarios_own_clusters_all_runs_start_alike():
    setup = setup_of({"name": "clusters", "dimension": 6}, clusters=two_clusters(), rule="lfm", alpha_max=5)
    state = starting_state(setup)
    assert np.array_equal(state.w, start_of(setup, 7))
    assert not state.C.any()
    assert matrix_theory(setup, Runner()).error[-1] < 0.4


def test_the_cuts_do_not_change_the_result(monkeypatch):
    setup = setup_of("wine", rule="lfm", K=4, eta_decay=3, alpha_max=5)
    monkeypatch.setattr(module, "PART", np.inf)
    monkeypatch.setattr(module, "_QUICK", 0)
    whole = matrix_theory(setup, Runner())
    monkeypatch.setattr(module, "PART", 1)
    cut = matrix_theory(setup, runner := InParts())
    assert len(runner.held) > 30
    assert np.array_equal(cut.times, setup.timed.times_until(5))
    for name in ("error", "class_error", "relevances", "metric"):
        assert getattr(cut, name) == pytest.approx(getattr(whole, name), abs=1e-10)

    begun = matrix_theory(setup, InParts(25))
    assert not begun.complete
    assert 1 < len(begun.times) < len(whole.times)
    assert begun.error == pytest.approx(whole.error[: len(begun.times)], abs=1e-10)
    assert np.trace(begun.metric) == pytest.approx(13)


def test_before_any_work_there_are_no_times():
    theory = matrix_theory(setup_of("iris"), Idle())
    assert (theory.complete, theory.error.shape, theory.relevances.shape) == (False, (0,), (0, 4))
    assert np.array_equal(theory.metric, np.eye(4))


def test_the_largest_problem_fits_a_page():
    setup = setup_of({}, random_table(100, classes=5), rule={"name": "rslvq", "v_soft": 1})
    assert not setup.why_no_theory
    assert not matrix_theory(setup, runner := InParts(1)).complete
    assert runner.work[0] < PART + LONGEST_STEP
    assert len(runner.held[0]) < 2e6


def test_a_job_is_known_by_what_its_outcome_depends_on():
    def job(dataset, table=None, **changes):
        matrix_theory(setup_of(dataset, table, **changes), runner := InParts(0, table))
        return runner.job

    plain, own = job("iris"), job({}, random_table(3))
    assert (plain.private, own.private) == (False, True)
    assert plain.question == job("iris", runs=3).question
    assert plain.question != job("iris", metric_rate=1).question
    assert own.question != job({}, random_table(3, seed=1)).question


def test_prototypes_that_run_away_end_the_curve():
    theory = matrix_theory(setup_of("breast_cancer", rule="lvq21"), Runner())
    assert (theory.status, theory.complete) == (Status.DIVERGED, True)
    assert 0 < theory.times[-1] <= theory.stopped_at < 1
    assert f"diverge: at α = {theory.stopped_at:.3g}" in theory.message


@pytest.mark.parametrize(
    ("dataset", "table", "changes", "clause"),
    [
        ("iris", None, {"rule": {"name": "glvq", "v_g": 5, "normalised": True}}, "Sato and Yamada's form"),
        ({}, random_table(101), {}, "up to 100 columns, and there are 101"),
        ({}, random_table(100), {"K": 5, "times": list(range(1000))}, "too costly"),
        ("clusters", None, THREE_CLUSTERS, "a class has several"),
        ("iris", None, {"K": 6}, "2 to 5 prototypes"),
        ("iris", None, {"init": {"at": "means"}}, "start at the origin"),
    ],
)
def test_it_says_why_it_does_not_apply(dataset, table, changes, clause):
    assert clause in setup_of(dataset, table, **changes).why_no_theory


def spread(least, most):
    return st.floats(np.log(least), np.log(most)).map(lambda exponent: float(np.exp(exponent)))


RULES = st.one_of(
    st.sampled_from(["lfm", "lvq21", {"name": "steps", "edges": [-1, 2], "right": [0, 1, 0], "wrong": [0, -1, 0]}]),
    st.builds(dict, name=st.sampled_from(["lfm", "lvq21"]), delta=spread(0.1, 50)),
    st.builds(dict, name=st.just("glvq"), v_g=spread(0.1, 100)),
    st.builds(dict, name=st.just("rslvq"), v_soft=spread(0.1, 100)),
)


@examples(50, deadline=None, derandomize=True)
@given(
    rule=RULES, K=st.integers(2, 5), eta=spread(0.01, 10), metric_rate=spread(0.01, 2),
    weight_decay=st.sampled_from([0, 0.3]), columns=st.integers(1, 12), rows=st.sampled_from([8, 60]),
    off_plane=st.sampled_from([0, 1e-4, 1]),
)  # fmt: skip
def test_any_learner_gives_errors_and_a_metric(columns, rows, off_plane, **learner):
    setup = setup_of({}, random_table(columns, rows=rows), init={"off_plane": off_plane}, alpha_max=3, **learner)
    theory = matrix_theory(setup, InParts(3))
    assert len(theory.times) == len(theory.error) > 0
    assert np.all((theory.class_error >= 0) & (theory.class_error <= 1))
    assert theory.relevances.min() >= 0
    assert theory.relevances.sum(axis=1) == pytest.approx(columns)
    assert np.linalg.eigvalsh(theory.metric)[0] > -1e-12
    assert (theory.times[-1] == 3) == (theory.complete and theory.status == Status.OK)
