"""The exact ROC curve, against scikit-learn's on examples that are really drawn."""

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx
from scipy.special import ndtr
from sklearn.metrics import roc_auc_score, roc_curve

import lvqdash
from tests.strategies import learners
from tests.support import scenario

CLUSTERS = [
    {"p": 0.1, "v": 0.3, "ell": 2.0, "label": "a"},
    {"p": 0.3, "v": 1.0, "ell": 1.0, "label": "b"},
    {"p": 0.4, "v": 2.0, "ell": 1.5, "label": "a"},
    {"p": 0.2, "v": 0.5, "ell": 0.5, "label": "b"},
]
EXAMPLES = 100_000


def polygon_area(curve):
    return np.sum(np.diff(curve[:, 0]) * (curve[1:, 1] + curve[:-1, 1]) / 2)


def distance_to(curve, points):
    """Return how far the points lie from a rising curve, measured across the diagonal."""
    return np.abs(np.interp(points.sum(axis=1), curve.sum(axis=1), curve[:, 0]) - points[:, 0])


@pytest.mark.parametrize("labels", ["ab", "ba", "aba", "babba"])
def test_the_curve_and_its_area_are_those_of_drawn_examples(labels):
    rng, own = np.random.default_rng(len(labels)), np.array(list(labels))
    p, v, ell, label = (np.array([cluster[key] for cluster in CLUSTERS]) for key in ("p", "v", "ell", "label"))
    w = 0.4 * rng.standard_normal((len(labels), 7))
    w[:, :4] += own[:, None] == label
    init = {"R": w[:, :4].tolist(), "Q": (w @ w.T).tolist()}
    result = lvqdash.run(scenario(clusters=CLUSTERS, prototypes=list(labels), init=init, times=[0]))

    sigma = rng.choice(4, EXAMPLES, p=p)
    xi = (ell[:, None] * np.eye(4, 7))[sigma] + np.sqrt(v[sigma, None]) * rng.standard_normal((EXAMPLES, 7))
    d = np.sum((xi[:, None] - w) ** 2, axis=2)
    score, is_second = d[:, own == "a"].min(axis=1) - d[:, own == "b"].min(axis=1), label[sigma] == "b"

    assert result.auc == approx(roc_auc_score(is_second, score), abs=0.004)
    assert distance_to(result.roc, np.column_stack(roc_curve(is_second, score)[:2])).max() < 0.005


def test_two_round_clusters_give_the_binormal_curve():
    result = lvqdash.run(scenario(init={"R": [[1, 0], [0, 1]], "off_plane": 0}, times=[0]))
    z = np.linspace(-4, 4, 50)
    assert result.auc == approx(ndtr(1), abs=1e-12)
    assert distance_to(result.roc, np.column_stack([ndtr(z), ndtr(z + 2**0.5)])).max() < 1e-4


@pytest.mark.parametrize("K", [2, 3])
def test_prototypes_that_coincide_guess(K):
    result = lvqdash.run(scenario(K=K, init={"off_plane": 0, "asymmetry": 0}, times=[0]))
    assert result.auc == approx(0.5, abs=1e-9)
    assert result.roc[:, 0] == approx(result.roc[:, 1], abs=1e-9)


def test_the_clusters_count_by_their_priors_at_each_time():
    changing = [CLUSTERS[0] | {"p": {"times": [0, 2], "values": [0.1, 0.7]}}, *CLUSTERS[1:]]
    result = lvqdash.run(scenario(clusters=changing, rule="lvq1", eta=1, times=[0.5, 1, 2]))
    rows, curves = result.roc_frames()
    assert rows.tolist() == [0, 1, 2]
    for row, curve in zip(rows, curves, strict=True):
        fixed = [cluster | {"p": p} for cluster, p in zip(CLUSTERS, result.settings[row, 2:].tolist(), strict=True)]
        init = {"R": result.R[row].tolist(), "Q": result.Q[row].tolist()}
        still = lvqdash.run(scenario(clusters=fixed, init=init, times=[0]))
        assert polygon_area(curve) == approx(still.auc, abs=5e-4)
    assert result.auc == approx(still.auc, abs=1e-9)


@pytest.mark.parametrize(
    "changes", [{"rule": "vq"}, {"clusters": [*CLUSTERS[:3], CLUSTERS[3] | {"label": "c"}], "K": 3}]
)
def test_there_is_none_without_labels_or_for_three_classes(changes):
    result = lvqdash.run(scenario(**changes))
    assert (result.roc, result.auc, "auc" in result.to_dict()) == (None, None, False)


def test_the_json_holds_the_area_for_two_prototypes_alone():
    pair, three = lvqdash.run(scenario()), lvqdash.run(scenario(K=3))
    assert pair.to_dict()["auc"] == pair.auc
    assert "auc" not in three.to_dict()


@settings(max_examples=30)
@given(learners(most_clusters=5))
def test_every_curve_rises_through_the_working_point_and_has_its_area(fields):
    result = lvqdash.run(fields)
    if not result.scenario.rule.supervised or len(result.classes) != 2:
        assert result.roc is None
        return
    curve, (first_error, second_error) = result.roc, result.class_error[-1]
    assert (curve[0].tolist(), curve[-1].tolist()) == ([0, 0], [1, 1])
    assert np.diff(curve, axis=0).min() >= 0
    assert np.abs(curve - [first_error, 1 - second_error]).max(axis=1).min() < 1e-6
    assert 0 <= result.auc <= 1
    assert result.auc == approx(polygon_area(curve), abs=1e-4)
