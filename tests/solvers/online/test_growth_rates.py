"""The state at rest and its growth rates, against exact cases and against the learning curves themselves."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import lvqdash
from tests.properties import examples
from tests.support import two_clusters

NOISY = [{"share": 0.5, "signal": 1}, {"share": 0.5, "signal": 0, "variance": 4}]


def limit(rule, p=0.7, **more):
    return lvqdash.run({"task": "asymptotics", "clusters": two_clusters(p), "rule": rule, "eta": 1} | more)


def curve(found, **changes):
    return lvqdash.run(found.scenario.as_task(lvqdash.Dynamics, changes))


@examples(10)
@given(st.floats(0.2, 0.8), st.floats(0.1, 2), st.floats(0, 2))
def test_linear_equations_give_their_exact_state_and_rates(p, eta, drift):
    found = limit("lvq+-", p, eta=eta, weight_decay=2, drift=drift)
    # Under LVQ+/−, a prototype relaxes at the rate γ + η (own prior − other prior).
    one, two = relaxing = 2 + eta * np.array([2 * p - 1, 1 - 2 * p])
    of_R, of_Q = [*(relaxing + drift)] * 2, [2 * one, 2 * two, one + two]
    assert found.growth_rates == approx(-np.sort([*of_R, *of_Q]), abs=1e-7)
    assert approx(eta * np.array([[p, p - 1], [-p, 1 - p]]) / (relaxing + drift)[:, None], abs=1e-8) == found.R


@pytest.mark.parametrize(
    ("rule", "more"), [("lvq1", {}), ("lvq1", {"eta": 0, "p": 0.9}), ("vq", {"K": 3, "label_noise": 0.1})]
)
def test_a_run_nears_the_state_at_rest_at_the_slowest_rate(rule, more):
    found = limit(rule, **more)
    slowest = found.growth_rates[0]
    run = curve(found, times=(np.array([9, 11, 40]) / -slowest).tolist())
    gaps = np.abs(run.Q - found.Q).max(axis=(1, 2))
    assert math.log(gaps[1] / gaps[0]) == approx(-2, abs=0.15)
    assert approx(found.R, abs=1e-6) == run.R[-1] and approx(found.Q, abs=1e-6) == run.Q[-1]


def test_the_positive_rate_of_a_symmetric_state_is_that_of_leaving_the_plateau():
    found = limit("vq", 0.5, eta=0.5, asymmetry=0)
    lengths = [curve(found, alpha_max=500, init={"asymmetry": a}).plateau_length for a in (1e-4, 1e-6)]
    assert found.behaviour == "undecided" and found.growth_rates[1] < 0
    assert lengths[1] - lengths[0] == approx(math.log(100) / found.growth_rates[0], rel=1e-3)
    # Biehl, Freking and Reents (1997) give the rate η at which that mode turns stable.
    critical = 2 / math.pi * ((1 + 1) ** 2 - 1)
    above, below = (limit("vq", 0.5, eta=factor * critical, asymmetry=0) for factor in (1.01, 0.99))
    assert above.growth_rates[0] < 0 < below.growth_rates[0]


def test_a_shift_along_the_boundary_is_neutral_and_scaling_the_relevances_is_no_mode():
    assert np.sign(limit("lfm").growth_rates).tolist() == [0, 0, -1, -1, -1, -1, -1]
    signal = [NOISY[0] | {"signal": 0.6}, NOISY[1] | {"signal": 0.4, "variance": 2}]
    found = limit({"name": "glvq", "v_g": 2}, features=signal, metric_rate=0.2, weight_decay=0.1)
    assert len(found.growth_rates) == 2 * 7 + 1 and found.growth_rates[0] < -0.01
    assert found.relevances == approx(curve(found, alpha_max=1000).relevances[-1], abs=1e-6)


def test_a_relevance_that_vanishes_is_at_rest_and_its_fading_is_a_rate():
    found = limit({"name": "glvq", "v_g": 2}, features=NOISY, metric_rate=0.2, weight_decay=0.1, drift=0.1)
    run = curve(found, times=[2000, 3000, 20_000])
    assert (found.behaviour, found.message, len(found.growth_rates)) == ("stationary", None, 15)
    assert found.relevances == approx([2, 0]) and approx(run.R[-1], abs=1e-6) == found.R
    fading = math.log(run.relevances[1, 1] / run.relevances[0, 1]) / 1000
    assert np.abs(found.growth_rates / fading - 1).min() < 0.01


def test_merged_prototypes_rest_only_if_they_would_not_part():
    soft = {"name": "rslvq", "v_soft": 3}
    merged = limit(soft, K=3, weight_decay=0.1)
    assert merged.R[0] == approx(merged.R[2], abs=1e-6) and len(merged.growth_rates) == 12
    # Without the decay, two prototypes that start as one stay so for a long time, and then part.
    parted = limit(soft, K=3, init={"off_plane": 0, "asymmetry": 0})
    assert parted.Q[0, 0] - 2 * parted.Q[0, 2] + parted.Q[2, 2] > 1 and parted.growth_rates[0] == 0


def test_only_a_fixed_point_has_a_state_and_it_reaches_json_rows_and_figures():
    diverged, found = limit({"name": "lvq21", "delta": 5}), limit("lvq1")
    assert not {"R", "Q", "growth_rates"} & diverged.to_dict().keys() and list(diverged.figures()) == ["limit", "size"]
    assert found.to_dict()["growth_rates"] == found.growth_rates.tolist() and "relevances" not in found.to_dict()
    (row,) = found.rows()
    assert (row["R_1_2"], row["Q_2_2"], row["growth_rates_7"]) == (found.R[0, 1], found.Q[1, 1], found.growth_rates[6])
    assert found.figure("growth_rates").data[-1].y == approx(found.growth_rates)
