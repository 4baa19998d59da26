"""A drift that follows a schedule, in each task."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import lvqdash
from lvqdash.scenario.simulation import least_dimension
from lvqdash.solvers.online.stationary import critical_window
from tests.properties import examples
from tests.support import IRRELEVANT, scenario, two_clusters

ONSET = {"times": [2, 2], "values": [0, 0.3]}
ENDING = {"times": [2, 2], "values": [0.3, 0]}
NONE = {"times": [1.3, 2.7], "values": [0, 0]}
PAUSED = {"times": [0], "values": [0]}
LEARNERS = {
    "plain": {},
    "label noise": {"label_noise": 0.2},
    "small steps": {"eta": 0},
    "relevances": {"features": IRRELEVANT, "rule": {"name": "rslvq", "v_soft": 1}, "metric_rate": 0.3},
}


def run(**changes):
    return lvqdash.run(scenario(**{"rule": "lvq1", "eta": 1, "times": [1, 2, 5]} | changes))


@examples(40)
@given(
    knots=st.lists(st.tuples(st.integers(0, 4), st.sampled_from([0, 0.1, 0.5, 1])), min_size=1, max_size=5),
    features=st.sampled_from([None, [{"share": 0.3, "signal": 0.6}, {"share": 0.7, "signal": 0.4}]]),
)
def test_while_learning_is_paused_the_overlaps_fade_by_the_integral_of_the_drift(knots, features):
    times, values = zip(*sorted(knots, key=lambda knot: knot[0]), strict=True)
    R = np.array([[1, 0.2], [-0.5, 0.7]])
    result = run(eta=PAUSED, drift={"times": times, "values": values}, init={"R": R}, features=features, times=[0, 5])
    integral = np.trapezoid([values[0], *values, values[-1]], [0, *times, 5])
    np.testing.assert_allclose(result.R[-1], R * np.exp(-integral), rtol=1e-5)
    np.testing.assert_allclose(result.Q[-1], result.Q[0], rtol=1e-9)


@pytest.mark.parametrize("name", ["plain", "label noise", "small steps"])
@pytest.mark.parametrize("drift", [ONSET, ENDING], ids=["onset", "ending"])
def test_a_jump_joins_two_runs_under_constant_drifts(name, drift):
    whole, (before, after) = run(**LEARNERS[name], drift=drift), drift["values"]
    first = run(**LEARNERS[name], drift=before, times=[1, 2])
    second = run(**LEARNERS[name], drift=after, times=[3], init={"R": first.R[-1], "Q": first.Q[-1]})
    for quantity in ("R", "Q", "class_error"):
        joined = np.concatenate([getattr(first, quantity), getattr(second, quantity)])
        np.testing.assert_allclose(getattr(whole, quantity), joined, atol=1e-6)


@pytest.mark.parametrize("name", ["plain", "label noise", pytest.param("relevances", marks=pytest.mark.slow)])
def test_a_simulation_keeps_its_numbers_until_the_drift_sets_in_and_then_follows_the_theory(name):
    def simulated(drift):
        return run(**LEARNERS[name], task="simulation", drift=drift, N=1000, runs=12)

    still, result = simulated(0), simulated(ONSET)
    assert result.R[:2].tolist() == still.R[:2].tolist()
    allowed = 4.5 * result.R_std / np.sqrt(12) + 0.005
    np.testing.assert_array_less(np.abs(result.R - result.theory.R), allowed)
    assert np.any(np.abs(result.R - still.theory.R) > 2 * allowed)


def test_a_schedule_that_stays_the_same_simulates_as_its_number_does():
    steady, number = (run(task="simulation", drift=drift, runs=2) for drift in (NONE | {"values": [0.3, 0.3]}, 0.3))
    assert steady.R.tolist() == number.R.tolist()


def test_a_simulation_makes_room_for_the_fastest_drift():
    least = [least_dimension(lvqdash.Dynamics.read(scenario(drift=drift))) for drift in (0, NONE, ONSET, ENDING, 1)]
    assert least == [5, 5, 7, 7, 7]
    with pytest.raises(lvqdash.ScenarioError, match="drift: must be below N = 10"):
        run(task="simulation", N=10, drift={"times": [0, 1, 2], "values": [0, 10, 0]})


@pytest.mark.parametrize("drift", [ONSET, ENDING], ids=["onset", "ending"])
def test_in_the_long_run_the_last_value_holds(drift):
    scheduled, constant = (run(task="asymptotics", times=None, drift=each) for each in (drift, drift["values"][-1]))
    assert (scheduled.status, scheduled.error) == ("ok", approx(constant.error, abs=1e-6))


def test_the_critical_window_holds_once_a_drift_has_ended():
    def critical(drift):
        return critical_window(lvqdash.Dynamics.read(scenario(rule={"name": "lfm", "delta": 8}, eta=1, drift=drift)))

    assert [critical(drift) for drift in (0, ENDING, ONSET)] == [approx(4), approx(4), None]


def test_the_least_possible_error_is_known_only_without_drift():
    assert run(drift=NONE).least_error.tolist() == run().least_error.tolist()
    assert run(drift=ONSET).least_error is run(drift=ENDING).least_error is None


@pytest.mark.parametrize(
    "task",
    [
        {"task": "simulation", "training_set": 2, "runs": 1},
        {"task": "walkthrough", "times": None, "alpha_max": 5},
        {"task": "data", "dataset": "iris", "clusters": None, "runs": 1},
        {"task": "data", "dataset": "clusters", "runs": 1},
    ],
    ids=["stored set", "walkthrough", "table", "drawn once"],
)
def test_examples_that_stay_refuse_any_drift_but_a_schedule_of_zeros(task):
    with pytest.raises(lvqdash.ScenarioError, match="drift: must be 0"):
        run(**task, drift=ENDING)
    assert run(**task, drift=NONE).rows() == run(**task).rows()


@pytest.mark.parametrize(
    ("key", "drift"),
    [
        ("drift", 1),
        ("drift.values.1", ONSET | {"values": [0, 1]}),
        ("drift.times.0", ONSET | {"times": [1, 2]}),
        ("drift.times.*", ONSET | {"times": [1, 1]}),
    ],
)
def test_a_sweep_varies_the_whole_drift_or_a_knot(key, drift):
    swept = run(drift=ONSET, times=[5], sweep=[{"key": key, "values": [1]}])
    assert swept.rows()[0]["error"] == approx(run(drift=drift).error[-1], abs=1e-6)


def test_a_value_out_of_range_is_named():
    with pytest.raises(lvqdash.ScenarioError, match=r"drift\.values\.1: must be a number from 0 to 1000"):
        run(drift=ONSET | {"values": [0, -1]})


@pytest.mark.slow
def test_the_best_rate_rises_again_when_a_drift_sets_in():
    drift = {"times": [10, 10], "values": [0, 0.3]}
    search = {"task": "schedule", "key": "eta", "bounds": [0.02, 5], "times": None, "alpha_max": 20}
    result = run(**search, clusters=two_clusters(0.5), drift=drift)
    before, after = result.runs["local"].scenario.eta.at(np.array([9.0, 19.0]))
    assert after > 2 * before
    for found in result.runs.values():
        assert found.scenario.drift.to_dict() == drift
    assert result.runs["optimised"].error[-1] <= result.runs["fixed"].error[-1]
