"""What is read off a run depends neither on the times asked for nor on the data's units."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import lvqdash
from tests.properties import examples
from tests.support import RULE_EXAMPLES, THREE_CLUSTERS, rule_id, scenario, two_clusters

GRIDS = [{"times": [0, 10_000]}, {"times": [32]}, {"alpha_max": 40}, {"alpha_max": 1e9}]


def run(**changes):
    return lvqdash.run(scenario(**{"times": None} | changes))


def in_other_units(fields, s):
    """With every length s times as large."""
    areas = fields["rule"].keys() & {"delta", "v_g", "v_soft", "edges"}
    rule = fields["rule"] | {key: np.multiply(fields["rule"][key], s**2).tolist() for key in areas}
    return fields | {
        "clusters": [cluster | {"v": cluster["v"] * s**2, "ell": cluster["ell"] * s} for cluster in fields["clusters"]],
        "rule": rule,
        "eta": fields["eta"] * (s**2 if rule["name"] in ("glvq", "rslvq") else 1),
        "init": {"off_plane": 1e-4 * s**2, "asymmetry": 1e-3 * s},
    }


@pytest.mark.parametrize("grid", GRIDS)
def test_the_plateau_ends_where_the_prototypes_differ_by_a_fifth(grid):
    learner = {"clusters": two_clusters(0.6), "rule": "vq", "eta": 0.1}
    length = run(**learner, **grid).plateau_length
    assert length == approx(31.8464, abs=1e-4)
    assert np.ptp(run(**learner, times=[length]).R[0], axis=0).max() == approx(0.2, abs=1e-6)
    assert run(**learner, times=[31.8]).plateau_length is None


def test_the_least_error_is_the_same_however_long_the_run_goes_on():
    ends = {"key": "alpha_max", "values": [30, 1e3, 1e9]}
    result = run(rule="lvq21", eta=0.2, alpha_max=1, sweep=[ends], measure="early_stopping")
    assert np.ptp(result.measured) < 1e-8
    assert np.ptp([row["time"] for row in result.rows()]) < 1e-3


def test_the_approximation_error_is_that_of_the_whole_run():
    learner = {"rule": {"name": "rslvq", "v_soft": 1}, "K": 4, "eta": 0.5}
    assert run(**learner, times=[0, 0.3]).approximation_error == run(**learner, alpha_max=0.3).approximation_error > 0


def test_the_best_linear_error_under_a_schedule_is_that_of_each_moment():
    first, *others = THREE_CLUSTERS["clusters"]
    ramp = THREE_CLUSTERS | {"clusters": [first | {"p": {"times": [0, 10], "values": [0.95, 0.02]}}, *others]}
    many, few = run(**ramp, times=np.linspace(0, 10, 41)), run(**ramp, times=[0.25, 7.5])
    assert few.best_linear_error == approx(many.best_linear_error[[1, 30]], abs=1e-12)
    for priors, error in zip(many.settings[::4, 2:], many.best_linear_error[::4], strict=True):
        clusters = [cluster | {"p": p} for cluster, p in zip(THREE_CLUSTERS["clusters"], priors, strict=True)]
        assert run(**ramp | {"clusters": clusters}, times=[0]).best_linear_error[0] == approx(error, abs=1e-10)


@examples(40)
@given(st.sampled_from(RULE_EXAMPLES), st.sampled_from([0.03, 30]), st.sampled_from([2, 3]), st.booleans())
def test_a_run_is_the_same_in_any_units(rule, s, K, small_steps):
    soft = rule["name"] in ("glvq", "rslvq")
    fields = scenario(rule=rule, eta=0 if small_steps and not soft else 0.5, K=K, times=[0.01, 1, 20, 200])
    usual, other = lvqdash.run(fields), lvqdash.run(in_other_units(fields, s))
    assert (other.status, other.stopped_at or 0) == (usual.status, approx(usual.stopped_at or 0, rel=0.05))
    assert other.error == approx(usual.error, abs=1e-5)
    assert approx(usual.R, rel=1e-4, abs=1e-5) == other.R / s


@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_a_limit_is_the_same_in_any_units(rule):
    fields = scenario(task="asymptotics", rule=rule, eta=0.5, times=None)
    usual, *others = (lvqdash.run(in_other_units(fields, s)) for s in (1, 0.03, 30))
    for other in others:
        assert (other.behaviour, other.error) == (usual.behaviour, approx(usual.error, abs=usual.uncertainty))


@pytest.mark.parametrize(
    "changes",
    [
        {"rule": "lvq1", "init": {"off_plane": 1e6}},
        {"rule": "vq", "clusters": two_clusters(ell=1000)},
        {"rule": "vq", "init": {"R": [[3000, 0], [0, 3000]]}},
        {"rule": "lfm", "eta": 1000},
        {"rule": {"name": "rslvq", "v_soft": 1e4}, "eta": 0, "alpha_max": 1e7},
        {"rule": "lvq1", "eta": 0, "init": {"off_plane": 1e-10}},
    ],
)
def test_neither_large_nor_small_is_taken_for_an_end(changes):
    assert run(**{"eta": 0.5, "alpha_max": 100} | changes).status == "ok"


@pytest.mark.parametrize("grid", [{"alpha_max": 400}, {"times": [400]}])
def test_a_split_that_rounding_decides_is_said_to_be(grid):
    gas, alike = {"rule": {"name": "ng", "lambda": 1}, "eta": 1} | grid, [{"p": 0.25, "ell": 2.5}] * 4
    assert "Clusters 3 and 4 are exactly alike, so rounding decided" in run(clusters=alike, **gas).message
    assert run(clusters=[*alike[:3], alike[0] | {"v": 1.01}], **gas).message is None
    assert run(clusters=two_clusters(0.5, ell=2.5), **gas).message is None


def test_prototypes_that_merge_and_part_again_are_said_to():
    falling = {"times": [100, 101], "values": [8, 0.5]}
    assert "Prototypes 1 and 2 came so close" in run(rule="vq", eta=falling, alpha_max=2000).message
    assert run(rule="vq", eta=8, alpha_max=2000).message is None


@pytest.mark.parametrize("rule", [rule for rule in RULE_EXAMPLES if rule["name"] not in ("vq", "ng")], ids=rule_id)
def test_identical_prototypes_learn_in_the_simulation_as_in_the_theory(rule):
    fields = {"rule": rule, "eta": 0.5, "init": {"off_plane": 0, "asymmetry": 0}, "times": [5]}
    assert run(**fields, task="simulation", N=2000, runs=10).error == approx(run(**fields).error, abs=0.01)


def test_an_approximate_theory_says_so_in_python():
    soft = scenario(K=5, rule={"name": "rslvq", "v_soft": 0.1}, eta=0.05, times=[20])
    result = lvqdash.run(soft)
    assert f"two sets of points disagree by {result.approximation_error:.2g}" in result.to_dict()["message"]
    assert lvqdash.run(soft | {"rule": {"name": "rslvq", "v_soft": 2}}).message is None
    swept = soft | {"times": [0.1], "measure": "error", "sweep": {"key": "eta", "values": [0.05, 0.1]}}
    assert "RSLVQ is approximate" in lvqdash.run(swept).message
