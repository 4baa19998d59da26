import numpy as np
import pytest

import lvqdash
from lvqdash.figures.online.group_plane import GroupPlane
from lvqdash.figures.plane import covariances
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.theory.plane import Plane
from tests.support import IRRELEVANT, STRETCHED, UNLIKE, two_clusters

THREE = [{"share": 0.5, "signal": 0.2, "variance": 0.3}, {"share": 0.3, "signal": 0.5}]
THREE.append({"share": 0.2, "signal": 0.3, "variance": 6})
ONE_WITH_SIGNAL = [{"share": 0.5, "signal": 1}, {"share": 0.3, "signal": 0, "variance": 2}]
ONE_WITH_SIGNAL.append({"share": 0.2, "signal": 0, "variance": 9})
GROUPS = {"irrelevant": IRRELEVANT, "stretched": STRETCHED, "unlike": UNLIKE, "three": THREE, "one": ONE_WITH_SIGNAL}


def learner(features, **changes):
    fields = {"clusters": two_clusters(0.6), "rule": {"name": "lvq21", "delta": 3}, "eta": 0.5, "alpha_max": 6}
    return Dynamics.read(fields | {"features": features} | changes)


def points_of(figure, name):
    trace = next(trace for trace in figure.data if trace.name == name)
    points = np.column_stack([trace.x, trace.y])
    return points[np.isfinite(points[:, 0])]


@pytest.mark.parametrize("features", GROUPS.values(), ids=GROUPS)
def test_the_plane_shows_the_places_and_the_distances_of_actual_prototypes(features):
    scenario = learner(features, metric_rate=0.3, alpha_max=3)
    run = lvqdash.run(scenario.as_task(lvqdash.Walkthrough, {"N": 60}))
    plane, w, weights = GroupPlane(scenario.mixture, (0, 1)), run.w[-1], run.relevances[-1][run.groups]
    gap, directions = run.centres[0] - run.centres[1], []
    for g in range(len(features)):
        part = (run.groups == g) * gap
        part = part if part.any() else (run.groups == g) * (w[0] - w[1])
        directions.append(part / np.linalg.norm(part))
    axes, origin = plane.mixing @ directions, run.centres.mean(axis=0)
    np.testing.assert_allclose(axes @ axes.T, np.eye(2), atol=1e-12)
    np.testing.assert_allclose(origin + plane.centres @ axes, run.centres, atol=1e-12)
    variances = scenario.mixture.variances[run.groups].T
    np.testing.assert_allclose(covariances(plane), (axes * variances[:, None]) @ axes.T, atol=1e-12)

    paths, weighted, lengths = (part[-1] for part in plane.sight(run.group_R, run.group_Q, run.relevances))
    np.testing.assert_allclose(paths, (w - origin) @ axes.T, atol=1e-9)
    x = np.random.default_rng(0).normal(size=(5, 2))
    distances = ((origin + x @ axes)[:, None] - w) ** 2 @ weights
    np.testing.assert_allclose(np.diff(lengths - 2 * x @ weighted.T), np.diff(distances), atol=1e-9)


def test_the_boundary_in_the_plane_of_the_directions_follows_the_learned_distance():
    scenario = learner(STRETCHED, metric_rate=0.5)
    result = lvqdash.run(scenario)
    R, Q, weights = result.group_R[-1], result.group_Q[-1], result.relevances[-1]
    assert weights.max() > 2 * weights.min()
    # The clusters' directions are at right angles, so a point x of the plane has w^g·x = R^g x.
    x = points_of(result.figure("plane"), "boundary")
    distances = np.einsum("g,gkk->k", weights, Q) - 2 * x @ np.einsum("g,gkm->mk", weights, R)
    assert len(x) >= 2
    np.testing.assert_allclose(distances[:, 0], distances[:, 1], atol=1e-9)


@pytest.mark.parametrize("features", [STRETCHED, THREE, IRRELEVANT], ids=["two", "three", "irrelevant"])
def test_the_dotted_line_is_fishers_boundary_for_the_ellipses_that_are_drawn(features):
    scenario = learner(features)
    figure = lvqdash.run(scenario).figure("ellipses")
    rims = [points_of(figure, f"cluster {number}, class {number}")[:-1] for number in (1, 2)]
    first, second = (rim.mean(axis=0) for rim in rims)
    normal = np.linalg.solve(2 * np.cov(rims[0].T, bias=True), first - second)
    ends = points_of(figure, "best linear decision")
    np.testing.assert_allclose((ends - (first + second) / 2) @ normal, -np.log(0.6 / 0.4), atol=1e-8)


def test_the_examples_in_the_plane_of_the_directions_have_the_variance_along_those():
    plane = Plane(learner(IRRELEVANT).mixture, (0, 1))
    np.testing.assert_allclose(covariances(plane), [np.eye(2)] * 2, atol=1e-12)
    plane = Plane(learner(STRETCHED).mixture, (0, 1))
    np.testing.assert_allclose(covariances(plane), [np.eye(2) * (0.25 + 4) / 2] * 2, atol=1e-12)


def test_vq_is_seen_to_split_the_noise():
    noise = [{"share": 0.8, "signal": 1}, {"share": 0.2, "signal": 0, "variance": 3}]
    scenario = learner(noise, clusters=two_clusters(0.5, ell=1.5), rule="vq", eta=0.2, alpha_max=300)
    across, up = np.abs(np.diff(points_of(lvqdash.run(scenario).figure("ellipses"), "boundary")[:2], axis=0)[0])
    assert up < 0.05 * across


def test_a_result_has_the_ellipses_with_groups_and_the_relevances_with_a_metric():
    assert list(lvqdash.run(learner(None, metric_rate=0.2)).figures()) == ["curve", "plane", "R", "Q"]
    assert list(lvqdash.run(learner(IRRELEVANT)).figures()) == ["curve", "ellipses", "plane", "R", "Q"]
    result = lvqdash.run(learner(IRRELEVANT, metric_rate=0.2))
    curves = result.figures()["relevances"].data
    assert [curve.name for curve in curves] == ["quiet features", "noisy features"]
    np.testing.assert_array_equal(np.column_stack([curve.y for curve in curves]), result.relevances)
