import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx

import lvqdash
from tests.support import RULE_EXAMPLES, THREE_CLUSTERS, rule_id, scenario, two_clusters


def simulation(**changes):
    return lvqdash.run(scenario(**{"task": "simulation", "seed": 1} | changes))


def plain_training(result, runs):
    """R and Q at the end of runs that keep all N coordinates."""
    given, random = result.scenario, np.random.default_rng(5)
    N, (R, Q), mixture, rule = given.N, given.start, given.mixture, given.rule
    K, M = R.shape
    frame = np.tile(np.eye(N)[:M], (runs, 1, 1))
    outside = np.linalg.cholesky(Q - mixture.in_span(R))
    w = np.tile(np.column_stack([mixture.positions(R), outside, np.zeros((K, N - M - K))]), (runs, 1, 1))
    right = np.equal.outer(given.cluster_labels, given.labels)
    for eta, parameter, drift, *priors in given.settings((np.arange(round(given.end * N)) + 0.5) / N):
        which, f = random.choice(M, runs, p=priors), np.zeros((runs, K))
        xi = np.einsum("rm,rmn->rn", mixture.centres[which], frame)
        xi += np.sqrt(mixture.v[which])[:, None] * random.standard_normal((runs, N))
        for d, sigma, row in zip(np.sum((xi[:, None] - w) ** 2, axis=2), which, f, strict=True):
            rule.modulate(d, right[sigma], parameter, row)
        w = (1 - given.weight_decay / N) * (w + eta / N * f[:, :, None] * (xi[:, None] - w))
        if drift:
            fresh = random.standard_normal((runs, N, M))
            fresh = np.linalg.qr(fresh - frame.mT @ (frame @ fresh))[0].mT * random.choice([-1, 1], (runs, M, 1))
            frame = (cos := 1 - drift / N) * frame + np.sqrt(1 - cos**2) * fresh
    return w @ (mixture.B @ frame).mT, w @ w.mT


@pytest.mark.parametrize(
    "changes",
    [
        {"rule": "lvq1"},
        {"rule": {"name": "lvq21", "delta": 2}, **THREE_CLUSTERS},
        {"rule": {"name": "rslvq", "v_soft": 1}, "drift": 0.3, "weight_decay": 0.1},
        {"rule": "lvq1", "drift": {"times": [1, 1, 3, 3.5], "values": [0, 2, 0.5, 0]}},
        {"rule": {"name": "steps", "edges": [-1, 1], "right": [0.3, 1, 0], "wrong": [0, -0.4, -1]}},
    ],
    ids=["plain", "overlapping", "drifting", "drifting for a while", "drawn"],
)
def test_the_reduction_has_the_mean_and_spread_of_plain_training_in_ten_dimensions(changes):
    runs = 3000
    result = simulation(N=10, runs=runs, eta=1, times=[4], init={"off_plane": 0.05}, **changes)
    for name, plain in zip("RQ", plain_training(result, runs), strict=True):
        mean, spread = getattr(result, name)[0], getattr(result, f"{name}_std")[0]
        np.testing.assert_array_less(np.abs(plain.mean(axis=0) - mean), 4 * spread * np.sqrt(2 / runs))
        np.testing.assert_allclose(plain.std(axis=0), spread, rtol=0.1)


def assert_agrees_with_the_theory(result, slack=0.0):
    """Within 4.5 standard errors, and the bias of order 1/N."""
    for name in ("R", "Q", "error", "class_error"):
        mean, spread, theory = getattr(result, name), getattr(result, f"{name}_std"), getattr(result.theory, name)
        allowed = 4.5 * spread / np.sqrt(result.runs) + (3 / result.scenario.N + slack) * (1 + np.abs(theory))
        np.testing.assert_array_less(np.abs(mean - theory), allowed)


@pytest.mark.parametrize("K", [2, 3, 4, 5])
@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_means_agree_with_the_equations(rule, K):
    start = {"R": np.random.default_rng(K).uniform(-0.7, 0.7, (K, 3)), "off_plane": 0.2}
    result = simulation(**THREE_CLUSTERS, K=K, rule=rule, eta=0.5, init=start, times=[1, 3], N=4000, runs=30)
    assert_agrees_with_the_theory(result, slack=5e-3 * (rule["name"] == "rslvq" and K > 3))


@pytest.mark.parametrize(
    "changes",
    [
        {"drift": 0.3, "weight_decay": 0.1},
        {"clusters": [{"p": {"times": [2, 2, 4, 6], "values": [0.8, 0.2, 0.2, 0.6]}}, {"p": 0.5}], "drift": 0.05},
        {"eta": {"times": [0, 2, 4], "values": [1, 0, 0.5]}},
        {"rule": {"name": "rslvq", "v_soft": {"times": [0, 6], "values": [4, 1]}}, "eta": None, "eta_ratio": 0.5},
        {"overlaps": [[1, -1], [-1, 1]], "drift": 0.1},
    ],
    ids=["drift", "priors", "eta", "softness", "singular"],
)
def test_the_simulation_follows_whatever_changes(changes):
    assert_agrees_with_the_theory(simulation(**{"eta": 1, "times": [1, 3, 6], "N": 2000, "runs": 30} | changes))


def test_the_spread_falls_as_one_over_the_root_of_n():
    small, large = (simulation(rule="lvq1", eta=0.5, times=[2], N=N, runs=400).R_std for N in (50, 5000))
    np.testing.assert_allclose(small / large, 10, rtol=0.2)


def test_normalised_glvq_has_the_error_that_sklvq_gives():
    rule, start = {"name": "glvq", "v_g": 5, "normalised": True}, {"Q": 0.01 * np.eye(2)}
    result = simulation(
        clusters=two_clusters(0.7, (2, 5)), rule=rule, eta=0.5, init=start, times=[10], N=100, runs=1000
    )
    assert result.error[0] == approx(0.3177, abs=0.002)


def test_runs_are_aligned_before_they_are_averaged():
    result = simulation(clusters=two_clusters(0.5), rule="vq", eta=0.5, times=[200], N=300, runs=20)
    assert result.R[0, 0, 0] == approx(1.11, abs=0.05)


def test_real_runs_leave_a_symmetric_plateau_later_for_larger_n():
    fields = {"clusters": two_clusters(0.5, ell=1.5), "rule": "vq", "eta": 0.3, "asymmetry": 0, "times": range(1, 80)}
    results = [simulation(**fields, N=N, runs=6) for N in (100, 10_000)]
    early, late = (np.argmax(np.ptp(result.R[:, :, 0], axis=1) > 1) for result in results)
    assert 0 < early < late
    assert np.ptp(results[0].theory.R, axis=1).max() == 0


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_a_seed_gives_the_same_result_on_any_number_of_workers(pool):
    fields = scenario(task="simulation", N=4000, runs=7, seed=3)
    with pool(2) as executor:
        assert lvqdash.run(fields, executor).to_dict() == lvqdash.run(fields).to_dict()
    assert lvqdash.run(fields | {"seed": 4}).R.tolist() != lvqdash.run(fields).R.tolist()


def test_a_run_that_diverges_is_a_result():
    result = simulation(clusters=two_clusters(0.9), rule="lvq21", eta=1, times=[1, 500], runs=3)
    assert (result.status, result.times.tolist()) == ("diverged", [1])
    assert "between α = 1 and 500" in result.message


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"eta": 0}, "eta: must be above 0"),
        ({"N": 4}, "N: must be at least 5"),
        ({"N": 10**8, "runs": 100}, "runs: this would take about .* lower N, the runs or the training time"),
    ],
)
def test_a_refusal_says_what_to_change(changes, message):
    with pytest.raises(lvqdash.ScenarioError, match=message):
        simulation(**changes)


def test_the_first_simulation_of_a_process_may_run_on_threads():
    fields = scenario(task="simulation", runs=8)
    program = "import lvqdash, concurrent.futures as pools; "
    program += f"print(lvqdash.run({fields}, pools.ThreadPoolExecutor(4)).error[-1])"
    assert float(subprocess.check_output([sys.executable, "-c", program])) == lvqdash.run(fields).error[-1]
