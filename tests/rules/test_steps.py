import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lvqdash
from lvqdash import Rule, ScenarioError
from lvqdash.scenario.edits.steps import as_steps, is_exact, merged, split
from tests.properties import examples
from tests.simulation.test_training import assert_agrees_with_the_theory
from tests.strategies import step_rules
from tests.support import THREE_CLUSTERS, reference, scenario, two_clusters

MARGIN = {"name": "steps", "edges": [-2], "right": [0, 1], "wrong": [0, -1]}


def steps(edges, right, wrong):
    return {"name": "steps", "edges": edges, "right": right, "wrong": wrong}


def assert_same_run(one, other, tolerance=1e-6):
    for name in ("R", "Q", "error"):
        np.testing.assert_allclose(getattr(one, name), getattr(other, name), rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("case", reference("step-rules"), ids=lambda case: case["name"])
def test_the_references(case):
    result = lvqdash.run(case["scenario"])
    for name, expected in case["expected"].items():
        np.testing.assert_allclose(getattr(result, name), expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("eta", [0.4, 2])
@pytest.mark.parametrize(
    ("built_in", "drawn"),
    [
        ({"name": "lvq1"}, steps([0], [1, 0], [0, -1])),
        ({"name": "lvq_plus"}, steps([0], [1, 0], [0, 0])),
        ({"name": "lvq21", "delta": 3}, steps([-3, 0, 3], [0, 1, 1, 0], [0, -1, -1, 0])),
        ({"name": "lfm"}, steps([0], [0, 1], [0, -1])),
        ({"name": "lfm", "delta": 9}, steps([0, 9], [0, 1, 0], [0, -1, 0])),
    ],
    ids=["lvq1", "lvq+", "lvq21", "lfm", "lfm-w"],
)
def test_it_holds_five_built_in_rules(built_in, drawn, eta):
    runs = [lvqdash.run(scenario(clusters=two_clusters(0.6, (1, 2)), rule=rule, eta=eta)) for rule in (built_in, drawn)]
    assert_same_run(*runs)
    assert as_steps(Rule(**built_in)) == Rule(**drawn)


@pytest.mark.parametrize(
    ("rule", "exact"),
    [
        ("lvq1", [True, True]),
        ("vq", [True, True]),
        ("lvq+/-", [True, False]),
        ({"name": "lvq21", "delta": 2}, [True, False]),
        ({"name": "lfm", "delta": 2}, [True, True]),
        ({"name": "ng", "lambda": 1}, [True, False]),
        ({"name": "lvq21", "delta": 0}, [False, False]),
    ],
    ids=str,
)
def test_a_copy_is_called_exact_where_its_run_is_the_same(rule, exact):
    for K, expected in zip((2, 3), exact, strict=True):
        start = {"R": np.random.default_rng(K).uniform(-1, 1, (K, 2))}
        source = lvqdash.run(scenario(rule=rule, K=K, init=start, eta=0.5, times=[3]))
        copy = lvqdash.run(source.scenario.model_copy(update={"rule": as_steps(source.scenario.rule)}))
        assert is_exact(source.scenario.rule, copy.scenario) == np.allclose(source.Q, copy.Q, atol=1e-6) == expected


@pytest.mark.parametrize("rule", [{"name": "glvq", "v_g": 3}, {"name": "rslvq", "v_soft": 2}], ids=str)
def test_the_copy_of_a_soft_rule_learns_nearly_as_it_does(rule):
    soft, copy = (lvqdash.run(scenario(rule=each, eta=1)) for each in (rule, as_steps(Rule(**rule))))
    np.testing.assert_allclose(copy.error, soft.error, atol=0.002)


@pytest.mark.parametrize("K", [2, 3])
def test_the_most_edges_agree_with_the_simulation(K):
    heights = np.random.default_rng(0).uniform(0, 1, (2, 64)) - [[0], [0.8]]
    fields = scenario(task="simulation", **THREE_CLUSTERS, rule=steps(np.linspace(-5, 5, 63), *heights), K=K)
    start = {"R": np.random.default_rng(K).uniform(-0.7, 0.7, (K, 3)), "off_plane": 0.2}
    assert_agrees_with_the_theory(lvqdash.run(fields | {"init": start, "eta": 1, "times": [1, 3], "N": 4000}))


@examples(30)
@given(step_rules(), st.integers(2, 3))
def test_cutting_a_step_changes_no_run_and_can_be_undone(fields, K):
    rule = Rule(**fields)
    cut = split(rule, "", 1.0)
    (new,) = set(cut.edges) - set(rule.edges)
    assert merged(cut, cut.edges.index(new)) == rule
    assert len(merged(cut, "").edges) == len(rule.edges)
    runs = [lvqdash.run(scenario(rule=each, K=K, times=[0.5])) for each in (rule, cut, merged(cut, ""))]
    assert_same_run(*runs[:2])
    assert_same_run(*runs[::2])


def test_heights_and_the_rate_count_as_their_product_in_every_task():
    scaled = {"rule": steps([0], [0, 1e-3], [0, -1e-3]), "eta": 500}
    for task, name in (("dynamics", "error"), ("asymptotics", "error"), ("simulation", "Q"), ("sample", "examples")):
        fields = scenario(task=task, rule="lfm", eta=0.5, times=None if task == "asymptotics" else [5])
        np.testing.assert_allclose(*(getattr(lvqdash.run(fields | each), name) for each in ({}, scaled)), atol=1e-6)


def test_it_joins_the_comparison_and_a_sweep():
    own = lvqdash.run(scenario(rule=MARGIN))
    compared = lvqdash.run(scenario(task="comparison", rule=MARGIN))
    assert_same_run(compared.curves["Your own rule"], own)
    assert compared.table[-1].limits == [lvqdash.run(scenario(task="asymptotics", rule=MARGIN, times=None)).error]
    swept = lvqdash.run(scenario(rule=MARGIN, sweep={"key": "rule.edges.0", "values": [-2, 0]}, measure="error"))
    np.testing.assert_allclose(swept.measured, [own.error, lvqdash.run(scenario(rule="lfm")).error], atol=1e-7)
    rows = lvqdash.run(scenario(sweep={"key": "rule", "values": ["lvq1", MARGIN]}, measure="error")).rows()
    assert (rows[-1]["rule"], rows[-1]["rule.edges"]) == ("steps", "[-2.0]")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (steps([1, 0], [1, 1, 1], [0, 0, 0]), "rule.edges.1: the edges must rise, but 0 follows 1"),
        (steps([1, 1], [1, 1, 1], [0, 0, 0]), "rule.edges.1: the edges must rise"),
        (steps([0], [1], [0, 0]), "rule.right: must have one height more than there are edges, which makes 2, not 1"),
        (steps([0], [1, 1], [0, 0, 0]), "rule.wrong: must have one height more .* not 3"),
        (steps([0], [0, 0], [0, 0]), "rule: with every height at 0 the prototypes would never move"),
        (steps(list(range(64)), [1] * 65, [0] * 65), "rule.edges: must list from 0 to 63 entries, not 64"),
        (steps([0], [1, "tall"], [0, 0]), "rule.right.1: must be a number from -1000 to 1000, not 'tall'"),
        ("steps", "rule.right: is required"),
        ({"name": "lvq1", "edges": [0]}, "rule.edges: is for steps alone"),
    ],
)
def test_a_mistake_is_named(rule, message):
    with pytest.raises(ScenarioError, match=message):
        lvqdash.run(scenario(rule=rule))
