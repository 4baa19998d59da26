"""Examples that are drawn from clusters with groups of features: in a walkthrough, a sample and a table."""

import numpy as np
import pytest
from pytest import approx

import lvqdash
from lvqdash import ScenarioError
from lvqdash.solvers.data.clusters import table_of_clusters, upright
from tests.simulation.test_groups import GLVQ, NOISY, STRETCHED, THREE, UNLIKE, fields
from tests.tasks.test_walkthrough import f_of


def walkthrough(**changes):
    return lvqdash.run(fields(**{"task": "walkthrough", "times": None, "alpha_max": 5, "N": 10} | changes))


@pytest.mark.parametrize("rate", [0, 0.3])
@pytest.mark.parametrize("rule", [GLVQ, {"name": "lfm"}, {"name": "rslvq", "v_soft": 2}], ids=lambda rule: rule["name"])
def test_each_step_is_grlvq_written_out(rule, rate):
    start = {"R": [[1, 0], [0, 1], [0.5, -1]], "off_plane": 0.1}
    result = walkthrough(rule=rule, features=THREE, metric_rate=rate, K=3, weight_decay=0.05, init=start)
    w, omega, shares, member = result.w[0], np.ones(3), np.array([0.3, 0.3, 0.4]), np.eye(3)[result.groups]
    assert member.sum(axis=0).tolist() == [3, 3, 4]
    assert result.R[0] == approx(np.array(start["R"]))
    for n, (xi, label) in enumerate(zip(result.examples, result.labels, strict=True)):
        parts = (xi - w) ** 2 @ member
        d = parts @ omega**2
        moves = f_of(rule, d, np.array([1, 2, 1]) == label, 1) / 10
        w = (1 - 0.05 / 10) * (w + moves[:, None] * (member @ omega**2) * (xi - w))
        omega -= rate * omega * (moves @ parts) / shares
        omega /= np.sqrt(omega**2 @ shares)
        assert (result.distances[n], result.winners[n]) == (approx(d), d.argmin())
        assert (result.w[n + 1], result.relevances[n + 1]) == (approx(w), approx(omega**2))
    assert (np.ptp(result.relevances[-1]) > 0.1) == bool(rate)
    assert result.rows()[-1]["relevances_3"] == result.relevances[-1, 2]


def test_the_errors_of_a_walkthrough_are_those_of_new_examples_in_the_learned_metric():
    result, random = walkthrough(metric_rate=1, alpha_max=10), np.random.default_rng(0)
    clusters = random.choice(2, 200_000, p=[0.6, 0.4])
    v = np.array([[0.5, 2], [1.5, 1]])[:, result.groups]
    xi = result.centres[clusters] + np.sqrt(v)[clusters] * random.standard_normal((len(clusters), 10))
    weighted = result.relevances[-1, result.groups] * result.w[-1]
    d = np.sum(weighted * result.w[-1], axis=1) - 2 * xi @ weighted.T
    assert result.error[-1] == approx(np.mean(d.argmin(axis=1) != clusters), abs=0.004)
    assert result.quantisation_error[-1] == approx(d.min(axis=1).mean() / 2, abs=0.01)


def test_a_scene_in_the_plane_has_the_learned_metric():
    features = [{"share": 0.5, "signal": 0, "variance": 4}, {"share": 0.5, "signal": 1}]
    result = walkthrough(features=features, overlaps=[[1, -1], [-1, 1]], metric_rate=0.1, eta=0.5, N=2, alpha_max=40)
    scene = result.scene
    apart = scene.points[:, None] - scene.w[:-1]
    assert np.sum(apart @ scene.metrics[:-1] * apart, axis=2) == approx(result.distances)
    assert scene.metrics[-1, 0, 0] > 2 * scene.metrics[-1, 1, 1]
    assert "learned distance" in str(result.figure("walkthrough"))


def test_a_walkthrough_in_too_few_dimensions_says_what_to_change():
    with pytest.raises(
        ScenarioError, match=r"N: must be at least 5: group 1 .* gets 1 of the 2 dimensions, and needs 2"
    ):
        walkthrough(features=THREE, N=2)
    with pytest.raises(ScenarioError, match=r"may be at most 100: group 1 .*; give that group a larger share"):
        walkthrough(features=[{"share": 0.01}, {"share": 0.99}])


def sample(**changes):
    return lvqdash.run(fields(**{"task": "sample", "metric_rate": 1, "times": [10]} | changes))


def test_a_sample_has_each_groups_variance_and_the_theorys_error():
    result = sample()
    drawn, theory = result.drawn, result.theory
    for cluster, v in enumerate(np.array([[0.5, 2], [1.5, 1]])):
        assert drawn.xi[drawn.cluster == cluster, : drawn.size].var(axis=0) == approx(v[result.groups], rel=0.15)
    assert drawn.xi == approx(drawn.centres[drawn.cluster] + drawn.spreads[drawn.cluster, None] * drawn.noise)
    weighted = theory.relevances[-1, result.groups] * result._w[-1]
    assert result._w[-1] @ result._w[-1].T == approx(theory.Q[-1])
    threshold = np.sum((weighted * result._w[-1]).T @ [1, -1]) / 2 / np.linalg.norm(weighted[0] - weighted[1])
    given_second = drawn.xi[:, : drawn.size] @ result.prototype_axes[-1, 0] < threshold
    assert np.mean(given_second != drawn.cluster) == approx(theory.error[-1], abs=0.025)


def test_a_random_direction_has_the_mean_variance_and_kohonens_window_fills_up():
    result = sample(features=NOISY, N=10**6)
    assert np.var(result.drawn.xi @ result.drawn.random_directions.T, axis=0) == approx(3.7, rel=0.1)
    assert result.message is None
    assert result.window_shares.kohonen[0] < result.window_shares.kohonen[-1] == 1


def test_a_sample_says_that_it_needs_more_dimensions():
    assert sample(features=NOISY, N=20).message.endswith("too few features, so the examples have 55 dimensions.")


def points(features, **dataset):
    keys = fields(task="data", features=features, dataset={"name": "clusters", "rows": 4000} | dataset)
    *columns, labels = table_of_clusters(lvqdash.Data.read(keys)).columns
    return np.column_stack([column.numbers for column in columns]), labels.numbers


@pytest.mark.parametrize(
    ("features", "variances", "first_centre"),
    [
        (NOISY[::-1], [1, 1] + [4] * 18, [1] + [0] * 19),
        (STRETCHED, [0.25] * 16 + [4] * 4, np.sqrt(0.5) * np.isin(range(20), [0, 16])),
    ],
)
def test_each_column_lies_in_one_group_and_the_first_two_part_the_clusters(features, variances, first_centre):
    X, labels = points(features, dimension=20)
    assert np.cov(X[labels == 0].T / np.sqrt(variances)[:, None]) == approx(np.eye(20), abs=0.1)
    assert X[labels == 0].mean(axis=0) == approx(first_centre, abs=0.13)
    assert X[labels == 1, 1].mean() == approx(first_centre[0], abs=0.08)


def test_the_points_are_the_examples_of_a_walkthrough():
    result = walkthrough(features=UNLIKE)
    assert points(UNLIKE, dimension=10, rows=50)[0] == approx(upright(result.examples, result.scenario.mixture))


def test_points_get_the_columns_that_their_groups_need():
    assert points(NOISY)[0].shape == (4000, 15)
    with pytest.raises(ScenarioError, match=r"dataset.dimension: must be at least 15: group 1 of the features gets 1"):
        points(NOISY, dimension=10)
