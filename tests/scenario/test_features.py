"""The keys `features` and `metric_rate`, and their refusals."""

import numpy as np
import pytest

import lvqdash
from lvqdash import Dynamics, FeatureGroup, ScenarioError
from lvqdash.scenario.links import Link, write_link
from tests.support import IRRELEVANT, UNLIKE, scenario, scenario_of_link, two_clusters

HALF = [[0.5, 0], [0, 0.5]]
UNBALANCED = {"name": "steps", "edges": [0], "right": [0, 1], "wrong": [0, -0.5]}


@pytest.mark.parametrize(
    ("changes", "key", "words"),
    [
        ({"features": [{"share": 0.5}, {"share": 0.4}]}, "features", "shares must sum to 1, not 0.9"),
        ({"features": [{"share": 1, "signal": 0.5}]}, "features", "signals must sum to 1, not 0.5"),
        ({"features": [{"share": 0.2, "signal": 1}, {"share": 0.8}]}, "features", "counts as the group's share"),
        ({"features": [{"share": 1 / 9}] * 9}, "features", "from 1 to 8 entries, not 9"),
        ({"features": [{"share": 0}, {"share": 1}]}, "features.0.share", "must be a number from"),
        ({"features": [{"share": 1, "variance": [1, 2, 3]}]}, "features.0.variance", "each of the 2 clusters, not 3"),
        ({"features": [{"share": 1, "variance": [1, -2]}]}, "features.0.variance.1", "not -2"),
        ({"features": [{"share": 1, "varianse": 2}]}, "features.0.varianse", "did you mean 'variance'"),
        ({"features": [{"share": 1, "signal": 1, "overlaps": HALF}]}, "features.0.overlaps", "give one of them"),
        ({"features": [{"share": 1, "overlaps": HALF}]}, "features", "row 1 and column 1 they give 0.5, not 1"),
        ({"features": [{"share": 1, "overlaps": [[1, 2], [2, 1]]}]}, "features.0.overlaps", "negative eigenvalue"),
        ({"sweep": {"key": "features.1.variance", "values": [2]}}, "sweep", "list their groups as `features`"),
        ({"rule": "lvq1", "metric_rate": 0.2}, "metric_rate", "choose lvq21, lfm, glvq or rslvq"),
        ({"rule": "vq", "metric_rate": 0.2}, "metric_rate", "must be 0 under VQ"),
        ({"rule": UNBALANCED, "metric_rate": 0.2}, "metric_rate", "f_W = −f_J"),
        ({"rule": {"name": "glvq", "v_g": 5, "normalised": True}, "metric_rate": 1}, "metric_rate", "the task data"),
        ({"rule": "GMLVQ"}, "rule.name", "choose glvq with rule.v_g = 5, and set metric_rate = 0.2"),
        ({"rule": {"name": "grlvq", "v_g": 5}}, "rule.name", "GRLVQ is GLVQ with a learned relevance"),
    ],
)  # fmt: skip
def test_a_fault_is_named_with_what_to_change(changes, key, words):
    with pytest.raises(ScenarioError) as refusal:
        lvqdash.run(scenario(**changes))
    assert refusal.value.key == key
    assert words in refusal.value.problem


@pytest.mark.parametrize("task", ["equilibrium", "landscape", "branches", "transitions", "training_set", "batch"])
def test_the_theories_of_round_clusters_refuse_groups(task):
    fields = {"task": task, "clusters": two_clusters(), "features": IRRELEVANT, "alphas": [1, 5]}
    with pytest.raises(ScenarioError, match=r"features: .* is for round clusters"):
        lvqdash.run(fields | ({"rule": "vq"} if task in ("training_set", "batch") else {}))


def test_groups_are_read_as_people_and_programs_write_them():
    typed = [
        {"Share": "0,6", "signal": "0.3", "variance": ["0,5", 2]},
        FeatureGroup(**UNLIKE[1] | {"variance": np.array([3, 1])}),
    ]
    assert Dynamics.read(scenario(features=typed)) == Dynamics.read(scenario(features=UNLIKE))


def test_a_link_and_a_result_keep_the_groups_whole():
    own = [{"share": 0.5, "overlaps": HALF, "variance": [1, 2]}, {"share": 0.5, "overlaps": HALF}]
    for features in (UNLIKE, own):
        given = Dynamics.read(scenario(features=features, metric_rate=0.3))
        assert scenario_of_link("http://localhost/#" + write_link(Link(given.brief()))) == given
        result = lvqdash.run(given).to_dict()
        assert lvqdash.run(result["scenario"]).to_dict() == result
