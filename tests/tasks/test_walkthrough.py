import numpy as np
import pytest
from pytest import approx
from scipy.cluster.vq import kmeans2
from scipy.special import softmax
from scipy.stats import norm

import lvqdash
from tests.support import RULE_EXAMPLES, THREE_CLUSTERS, rule_id, scenario, two_clusters

START = [[1, -1], [0.5, 2], [-1, 0], [2, 1], [0, 0.3]]


def steps(**changes):
    usual = {
        "task": "walkthrough",
        "clusters": two_clusters(0.6, (1, 2), 2),
        "times": None,
        "alpha_max": 30,
        "eta": 0.3,
    }
    return lvqdash.run(scenario(**usual | changes))


def f_of(rule, d, right, usual_distance):
    """The table of rules in `docs/model.md`."""
    one, (first, second, *_), delta = np.eye(len(d)), np.argsort(d), rule.get("delta", np.inf)
    J, W = (min(np.flatnonzero(side), key=d.__getitem__) for side in (right, ~right))
    sign, gap, v_g, v_soft = np.where(right, 1, -1), d[J] - d[W], rule.get("v_g", 1), rule.get("v_soft", 1)
    if rule.get("normalised"):
        # The gradient of Φ(C (d_J − d_W)/(d_J + d_W)).
        C, total = 2 * usual_distance / v_g, d[J] + d[W]
        return norm.pdf(C * gap / total) * 4 * C / total**2 * (d[W] * one[J] - d[J] * one[W])
    if rule["name"] == "steps":
        step = np.digitize(gap, rule["edges"])
        return rule["right"][step] * one[J] + rule["wrong"][step] * one[W]
    return {
        "vq": one[first],
        "ng": softmax(-np.argsort(np.argsort(d)) / rule.get("lambda", 1)),
        "lvq1": sign * one[first],
        "lvq_plus": right * one[first],
        "lvq21": sign * (one[first] + one[second]) * (right[first] != right[second] and d[second] - d[first] <= delta),
        "lfm": (one[J] - one[W]) * (0 <= gap <= delta),
        "glvq": (one[J] - one[W]) * 2 / v_g * norm.pdf(gap / v_g),
        "rslvq": (softmax(np.where(right, -d / (2 * v_soft), -np.inf)) - softmax(-d / (2 * v_soft))) / v_soft,
    }[rule["name"]]


@pytest.mark.parametrize(("K", "N", "decay"), [(2, 2, 0), (3, 2, 0.05), (4, 3, 0), (5, 2, 0)])
@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_each_step_is_the_rule_written_out(rule, K, N, decay):
    start = {"R": START[:K], "off_plane": 0}
    result = steps(rule=rule, K=K, N=N, init=start, weight_decay=decay, alpha_max=40 / N)
    w, labels = np.pad(START[:K], [(0, 0), (0, N - 2)]), np.array([1, 2, 1, 2, 1][:K])
    assert len(result.examples) == 40
    for n, (xi, label) in enumerate(zip(result.examples, result.labels, strict=True)):
        d = np.sum((xi - w) ** 2, axis=1)
        move = 0.3 / N * f_of(rule, d, labels == label, N * 1.4)
        w = (1 - decay / N) * (w + move[:, None] * (xi - w))
        assert result.winners[n] == d.argmin()
        np.testing.assert_allclose(result.moves[n], move, atol=1e-6)
        np.testing.assert_allclose(result.w[n + 1], w, rtol=1e-6, atol=1e-6)


def test_the_examples_are_of_their_clusters_and_the_error_is_that_on_new_ones():
    fields = {"overlaps": [[1, 0.4], [0.4, 1]], "rule": "lvq1"}
    result, fresh = steps(**fields), steps(**fields, alpha_max=4000, seed=1)
    labels = np.array(fresh.labels)
    assert fresh.centres @ fresh.centres.T == approx(np.array([[4, 1.6], [1.6, 4]]))
    assert np.mean(labels == 1) == approx(0.6, abs=0.02)
    for label, centre in zip((1, 2), fresh.centres, strict=True):
        assert fresh.examples[labels == label].mean(axis=0) == approx(centre, abs=0.08)
        assert np.cov(fresh.examples[labels == label].T) == approx(label * np.eye(2), abs=0.15)
    nearest = np.sum((fresh.examples[:, None] - result.w[-1]) ** 2, axis=2).argmin(axis=1)
    assert np.mean(nearest + 1 != labels) == approx(result.error[-1], abs=0.015)


def test_a_seed_gives_the_same_examples_for_any_rule_and_any_length():
    short = steps(seed=5).examples
    assert np.array_equal(short, steps(seed=5, rule="vq", K=4, alpha_max=50).examples[:60])
    assert not np.array_equal(short, steps(seed=6).examples)


def test_schedules_are_followed():
    jump = {"times": [10, 10], "values": [1, 0]}
    result = steps(rule="vq", eta=jump, clusters=[{"p": jump}, {"p": 1}])
    assert result.labels == [1] * 20 + [2] * 40
    assert result.moves.sum(axis=1).tolist() == [0.5] * 20 + [0] * 40


@pytest.mark.parametrize("K", [2, 3, 5])
def test_k_means_is_scipys(K):
    result = steps(rule="vq", K=K, init={"R": START[:K]})
    assert result.k_means[-1] == approx(kmeans2(result.examples, result.w[0], 100, minit="matrix")[0])


def test_a_centre_without_examples_stays():
    assert steps(rule="vq", init={"R": [[0, 0], [50, 50]]}).k_means[-1, 1] == approx([50, 50])


def test_a_run_that_diverges_ends_and_says_so():
    result = steps(rule={"name": "lvq21"}, eta=3, alpha_max=500)
    assert (result.status, result.stopped_at) == ("diverged", len(result.examples) / 2)
    assert f"ends with example {len(result.examples)}" in result.message
    assert np.isfinite(result.error).all()
    assert "far out" in result.figure("walkthrough").layout.annotations[-1].text


def test_a_start_outside_the_plane_is_projected_with_a_word():
    assert steps().message is None
    assert "is projected" in steps(init={"off_plane": 1}).message


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (THREE_CLUSTERS, "3 clusters need 3 dimensions"),
        ({"eta": 0}, "only the theory"),
        ({"drift": 0.1}, "must be 0"),
        ({"weight_decay": 2}, "below N = 2"),
        ({"alpha_max": 5001}, "at most 5000"),
        ({"N": 1}, "2 to 100"),
    ],
)
def test_what_cannot_be_simulated_is_refused(changes, words):
    with pytest.raises(lvqdash.ScenarioError, match=words):
        steps(**changes)
