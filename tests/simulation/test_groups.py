"""Simulations with groups of features, and with a learned relevance for each."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import softmax
from scipy.stats import norm

import lvqdash
from lvqdash import ScenarioError
from lvqdash.prices.training import example_price
from lvqdash.scenario.simulation import least_dimension
from lvqdash.simulation.coordinates import group_sizes, least_total
from lvqdash.simulation.reduced import train_reduced
from tests.properties import examples
from tests.simulation.test_training import assert_agrees_with_the_theory
from tests.support import RULE_EXAMPLES, THREE_CLUSTERS, rule_id, scenario, two_clusters

GLVQ, RSLVQ = {"name": "glvq", "v_g": 5}, {"name": "rslvq", "v_soft": 1}
NOISY = [{"share": 0.1, "signal": 1}, {"share": 0.9, "signal": 0, "variance": 4}]
STRETCHED = [{"share": 0.8, "signal": 0.5, "variance": 0.25}, {"share": 0.2, "signal": 0.5, "variance": 4}]
UNLIKE = [{"share": 0.4, "signal": 0.7, "variance": [0.5, 1.5]}, {"share": 0.6, "signal": 0.3, "variance": [2, 1]}]
THREE = [
    {"share": 0.3, "signal": 0.6, "variance": 0.5},
    {"share": 0.3, "signal": 0, "variance": 2},
    {"share": 0.4, "signal": 0.4},
]


def fields(**changes):
    usual = {"task": "simulation", "clusters": two_clusters(0.6), "features": UNLIKE, "rule": GLVQ, "eta": 1, "seed": 1}
    return scenario(**usual | changes)


def simulation(**changes):
    return lvqdash.run(fields(**changes))


def strengths(rule, d, right):
    """Return f [run, prototype] for two prototypes of different classes."""
    sign = np.where(right, 1, -1)
    gap = np.sum(sign * d, axis=1, keepdims=True)
    if rule["name"] == "glvq":
        return sign * 2 / rule["v_g"] * norm.pdf(gap / rule["v_g"])
    if rule["name"] == "rslvq":
        return (right - softmax(-d / (2 * rule["v_soft"]), axis=1)) / rule["v_soft"]
    if rule["name"] == "lvq21":
        return sign * (np.abs(gap) <= rule["delta"])
    return sign * (d == d.min(axis=1, keepdims=True))


def plain_training(keys, runs):
    """Train two prototypes on two orthogonal clusters with all N coordinates, from the keys of a scenario alone.

    It returns each run's R, Q, relevances and error at each of the times.
    """
    N, groups, rate = keys["N"], keys["features"], keys.get("metric_rate", 0)
    random, shares = np.random.default_rng(7), np.array([group["share"] for group in groups])
    member = np.repeat(np.eye(len(groups)), np.round(shares * N).astype(int), axis=1)
    v = np.array([np.broadcast_to(group.get("variance", 1), 2) for group in groups]).T @ member
    p, B = np.array([cluster["p"] for cluster in keys["clusters"]]), np.zeros((runs, 2, N))
    w, omega, found = np.zeros((runs, 2, N)), np.ones((runs, len(groups))), []
    for group, first in zip(groups, member.argmax(axis=1), strict=True):
        B[:, :, first : first + 2] = np.sqrt(group["signal"]) * np.eye(2)
        w[:, :, first + 2 : first + 4] = np.sqrt(1e-4 * group["share"]) * np.eye(2)
    for shown in range(1, round(keys["times"][-1] * N) + 1):
        cluster = random.choice(2, runs, p=p)
        x = (B[np.arange(runs), cluster] + np.sqrt(v)[cluster] * random.standard_normal((runs, N)))[:, None] - w
        parts, weights = x**2 @ member.T, (omega**2 @ member)[:, None]
        f = strengths(keys["rule"], np.sum(omega[:, None] ** 2 * parts, axis=2), cluster[:, None] == np.arange(2))
        moves = keys["eta"] / N * f[:, :, None]
        w = (1 - keys.get("weight_decay", 0) / N) * (w + moves * weights * x)
        omega -= rate * omega * np.sum(moves * parts, axis=1) / shares
        omega /= np.sqrt(omega**2 @ shares)[:, None]
        drift = keys.get("drift", 0)
        if isinstance(drift, dict):
            drift = np.interp((shown - 0.5) / N, drift["times"], drift["values"])
        for group, own in zip(groups, member.astype(bool), strict=True) if drift else ():
            frame, cos = B[:, :, own] / np.sqrt(group["signal"]), 1 - drift / N
            fresh = random.standard_normal((runs, own.sum(), 2))
            fresh = np.linalg.qr(fresh - frame.mT @ (frame @ fresh))[0].mT * random.choice([-1, 1], (runs, 2, 1))
            B[:, :, own] = np.sqrt(group["signal"]) * (cos * frame + np.sqrt(1 - cos**2) * fresh)
        if shown / N in keys["times"]:
            normal = (omega**2 @ member) * (w[:, 0] - w[:, 1])
            margins = np.sum(normal[:, None] * (B - w.mean(axis=1, keepdims=True)), axis=2) * [1, -1]
            found.append((w @ B.mT, w @ w.mT, omega**2, norm.cdf(-margins / np.sqrt(normal**2 @ v.T)) @ p))
    return dict(zip(("R", "Q", "relevances", "error"), map(np.array, zip(*found, strict=True)), strict=True))


@pytest.mark.parametrize(
    "changes",
    [
        {"rule": {"name": "lvq1"}},
        {"metric_rate": 0.2},
        {"rule": RSLVQ, "eta": 0.5, "metric_rate": 0.1, "drift": 0.3, "weight_decay": 0.1},
        pytest.param(
            {"metric_rate": 0.2, "drift": {"times": [0.5, 1, 1.5, 1.5], "values": [0, 2, 2, 0]}}, marks=pytest.mark.slow
        ),
    ],
    ids=["plain", "relevances", "drifting", "drifting for a while"],
)
def test_the_reduction_has_the_mean_and_spread_of_plain_training_in_twenty_dimensions(changes):
    runs = 1000
    keys = fields(N=20, runs=runs, times=[2], **changes)
    result = lvqdash.run(keys)
    for name, plain in plain_training(keys, runs).items():
        mean, spread = getattr(result, name), getattr(result, f"{name}_std")
        assert np.all(np.abs(plain.mean(axis=1) - mean) <= 4 * spread * np.sqrt(2 / runs) + 1e-12), name
        assert plain.std(axis=1) == approx(spread, rel=0.15), name


AT_400 = {
    "noisy": {"features": NOISY, "eta": 2},
    "noisy, with relevances": {"features": NOISY, "eta": 2, "metric_rate": 0.2},
    "noisy, RSLVQ": {"features": NOISY, "rule": RSLVQ, "eta": 0.5, "metric_rate": 0.2},
    "stretched, LVQ1": {"features": STRETCHED, "rule": {"name": "lvq1"}, "eta": 0.5},
    "stretched, a window": {"features": STRETCHED, "rule": {"name": "lvq21", "delta": 5}, "eta": 0.5},
    "unlike": {"clusters": two_clusters(0.6), "metric_rate": 0.2},
}


@pytest.mark.slow
@pytest.mark.parametrize("changes", AT_400.values(), ids=AT_400)
def test_the_theory_has_the_error_of_plain_training_in_400_dimensions(changes):
    keys = fields(**{"clusters": two_clusters(0.5), "N": 400, "runs": 1, "times": [2, 10, 20]} | changes)
    errors = plain_training(keys, 40)["error"]
    gaps = np.abs(errors.mean(axis=1) - lvqdash.run(keys).theory.error)
    assert np.all(gaps < 0.002 + 3 * errors.std(axis=1) / 40**0.5)


def assert_follows_the_theory(result):
    assert_agrees_with_the_theory(result)
    for name in ("group_R", "relevances", "quantisation_error"):
        mean, spread, theory = getattr(result, name), getattr(result, f"{name}_std"), getattr(result.theory, name)
        allowed = 4.5 * spread / np.sqrt(result.runs) + 10 / result.scenario.N * (1 + np.abs(theory))
        np.testing.assert_array_less(np.abs(mean - theory), allowed)


@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_three_prototypes_follow_the_theory_under_every_rule(rule):
    start = {"R": np.random.default_rng(3).uniform(-0.7, 0.7, (3, 3)), "off_plane": 0.2}
    keys = {**THREE_CLUSTERS, "features": THREE, "K": 3, "rule": rule, "eta": 0.5, "init": start, "times": [1, 3]}
    read = lvqdash.Rule.read(rule)
    rate = 0.3 if read.can_learn_metric and not read.normalised else 0
    assert_follows_the_theory(simulation(**keys, metric_rate=rate, N=2000, runs=20))


@pytest.mark.parametrize(
    "changes",
    [
        {"features": NOISY, "eta": 2},
        {"features": NOISY, "eta": 2, "metric_rate": 0.2},
        {"features": THREE, "drift": 0.3, "weight_decay": 0.1, "metric_rate": 0.5},
        {"rule": "lfm", "label_noise": 0.2, "metric_rate": 0.1, "eta": {"times": [0, 6], "values": [1, 0.2]}},
        {"clusters": [{"p": {"times": [0, 6], "values": [0.8, 0.2]}}, {"p": 0.5}], "metric_rate": 0.5},
        {"features": [{"share": 0.5, "overlaps": np.diag(own)} for own in ([1, 0], [0, 1])], "drift": 0.1},
    ],
    ids=["noisy", "relevances", "drift", "label noise", "priors", "own overlaps"],
)
def test_two_prototypes_follow_the_theory(changes):
    assert_follows_the_theory(simulation(**{"times": [1, 3, 6], "N": 2000, "runs": 20} | changes))


def test_a_function_sees_the_whole_distances():
    seen = []
    for features in None, NOISY:

        def beyond_250(d, labels, label):
            return np.full(len(d), 1e-3 if d.min() > 250 else 0.0)

        seen.append(simulation(rule=beyond_250, features=features, runs=1, times=[1]).R[-1].any())
    assert seen == [False, True]


@pytest.mark.parametrize("changes", [{}, {"drift": 0.1}, {"training_set": 2}], ids=["new", "drift", "stored"])
def test_one_group_is_round_clusters(changes):
    keys = {"runs": 2, "times": [1, 3]} | changes
    plain, grouped = simulation(features=None, **keys), simulation(features=[{"share": 1}], metric_rate=1, **keys)
    assert (plain.relevances, plain.relevances_std, plain.theory.relevances) == (None, None, None)
    assert (grouped.relevances.tolist(), grouped.relevances_std.tolist()) == ([[1], [1]], [[0], [0]])
    assert (grouped.Q.tolist(), grouped.error.tolist()) == (plain.Q.tolist(), plain.error.tolist())
    assert plain.singles[0]["group_R"][:, 0].tolist() == plain.singles[0]["R"].tolist()
    assert plain.singles[0]["relevances"].tolist() == [[1], [1]]


def test_a_single_run_is_its_own_mean():
    result = simulation(features=THREE, metric_rate=0.5, runs=1, times=[0, 2, 5])
    (single,), mean = result.singles, result.mean_run
    for name in ("group_R", "group_Q", "R", "Q", "relevances", "error", "class_error"):
        assert single[name] == approx(getattr(result, name)), name
        assert getattr(mean, name) == approx(getattr(result, name)), name
    assert result.group_Q[0] == approx(result.theory.group_Q[0])
    assert result.relevances @ [0.3, 0.3, 0.4] == approx(1)
    assert {"relevances", "relevances_std"} <= result.to_dict().keys()
    assert {"relevances_3", "relevances_std_3"} <= result.rows()[0].keys()


def test_a_set_too_large_to_repeat_gives_the_runs_on_new_examples():
    keys = {"features": THREE, "metric_rate": 0.3, "N": 20, "runs": 60, "times": [1, 3]}
    reused, fresh = simulation(**keys, training_set=300), simulation(**keys)
    for name in ("error", "quantisation_error", "group_R", "Q", "relevances"):
        noise = np.hypot(getattr(reused, f"{name}_std"), getattr(fresh, f"{name}_std")) / 60**0.5
        assert np.all(np.abs(getattr(reused, name) - getattr(fresh, name)) <= 4.2 * noise), name
    assert reused.train_error == approx(reused.error, abs=0.005)
    assert reused.train_quantisation_error == approx(reused.quantisation_error, abs=0.01)


@pytest.mark.parametrize("changes", [{"N": 40_000, "times": [1, 6]}, {"training_set": 2, "times": [7, 1500]}], ids=str)
def test_parts_and_executors_give_the_result_of_one_piece(changes):
    whole = simulation(metric_rate=0.2, runs=2, **changes)
    with ThreadPoolExecutor(2) as executor:
        assert lvqdash.run(whole.scenario, executor).to_dict() == whole.to_dict()
    progress, parts = whole._job.begin(), 0
    while not (job := type(whole._job)(whole.scenario, whole.theory.R[-1], whole.theory.Q[-1])).is_done(progress):
        job.advance(progress := progress.model_validate_json(progress.model_dump_json()))
        parts += 1
    assert (progress.model_dump(), parts > 1) == (whole._averages.model_dump(), True)


def test_an_example_takes_the_same_work_in_a_hundred_million_dimensions(monkeypatch):
    shapes = []

    def noted(modulate, training, state, *others):
        shapes.append([np.shape(each) for each in (state, *training)])
        return train_reduced(modulate, training, state, *others)

    monkeypatch.setattr("lvqdash.solvers.online.runs.train_reduced", noted)
    small, large = (simulation(metric_rate=0.2, N=N, runs=1, times=[10**4 / N]) for N in (100, 10**8))
    assert shapes == [shapes[0]] * 2
    assert example_price(small.scenario) == example_price(large.scenario)
    assert approx(large.theory.R, rel=0.2, abs=2e-6) == large.R


def test_prototypes_that_diverge_end_the_run():
    for stored in 0, 2:
        keys = {"rule": "lvq21", "clusters": two_clusters(0.9), "metric_rate": 0.2, "training_set": stored}
        result = simulation(**keys, times=[0.1, 3000], runs=2)
        assert (result.status, result.relevances.shape) == ("diverged", (1, 2))


@pytest.mark.parametrize(
    ("changes", "least", "words"),
    [
        ({"features": NOISY}, 45, "group 1 of the features gets 2 of the 20 dimensions, and needs 5 to hold"),
        (
            {"features": NOISY[::-1], "drift": 0.1},
            66,
            "group 2 of the features gets 2 of the 20 dimensions, and needs 7",
        ),
    ],
)
def test_a_group_that_is_too_small_is_named_with_the_least_n(changes, least, words):
    with pytest.raises(ScenarioError, match=f"N: must be at least {least}: {words}"):
        simulation(N=20, **changes)
    with pytest.raises(ScenarioError, match="raise it, or give that group a larger share"):
        simulation(N=least - 1, **changes)
    result = simulation(N=least, runs=1, **changes)
    assert (result.status, least_dimension(result.scenario)) == ("ok", least)


@examples(100, derandomize=True)
@given(
    share=st.floats(0.05, 0.95),
    variance=st.floats(0.1, 20),
    signal=st.floats(0, 1),
    rate=st.floats(0, 2),
    eta=st.floats(0.01, 10),
    rule=st.sampled_from([GLVQ, RSLVQ, "lfm", "lvq21"]),
    changes=st.sampled_from([{}, {"drift": 0.5}, {"training_set": 1}, {"K": 3}]),
)
def test_the_least_n_gives_sound_runs_over_the_sliders_range(share, variance, signal, rate, eta, rule, changes):
    features = [{"share": 1 - share, "signal": 1 - signal}, {"share": share, "variance": variance, "signal": signal}]
    keys = {
        "features": features,
        "metric_rate": rate,
        "eta": eta,
        "rule": rule,
        "times": [0, 1, 3],
        "runs": 2,
    } | changes
    result = simulation(**keys, N=least_dimension(lvqdash.Simulation.read(fields(**keys, N=1000))))
    assert np.all((result.error >= 0) & (result.error <= 1))
    assert np.isfinite(result.group_Q).all()
    assert result.relevances @ [1 - share, share] == approx(1)


@examples(200)
@given(st.lists(st.tuples(st.integers(1, 20), st.integers(1, 9)), min_size=1, max_size=8), st.integers(2, 10**9))
def test_the_groups_sizes_sum_to_n_and_never_shrink(groups, N):
    weights, needs = np.array(groups).T
    shares = weights / weights.sum()
    least = least_total(shares, needs)
    assert np.any(group_sizes(shares, least - 1) < needs)
    assert np.all(group_sizes(shares, least) >= needs)
    for total in least, N:
        sizes = group_sizes(shares, total)
        assert sizes.sum() == total
        assert np.all(group_sizes(shares, total + 1) >= sizes)
        assert sizes == approx(shares * total, abs=len(shares) / 2)
    assert group_sizes(shares, 3 * weights.sum()).tolist() == (3 * weights).tolist()
