import json
import subprocess
import sys

import numpy as np
import pytest

import lvqdash
from lvqdash import Cluster, Dynamics, Rule, ScenarioError, Schedule
from tests.support import scenario, two_clusters

RAMP = {"times": [0, 1], "values": [0.2, 0.4]}
FAULTS = [
    ({"clusters": None}, "clusters: is required"),
    ({"etta": 1}, "etta: unknown key; did you mean 'eta'?"),
    ({"rule": {"name": "lvq21", "detla": 1}}, "rule.detla: unknown key; did you mean 'delta'?"),
    ({"each_run": True}, "each_run: unknown key for the task dynamics; leave it out, or set `task` to one that takes"),
    ({"delta": 1}, "delta: belongs inside `rule`"),
    ({"lambda": 1}, "lambda: belongs inside `rule`"),
    ({"rule": {"name": "lvq3"}}, "rule.name: 'lvq3' is not known"),
    ({"rule": {"name": "lvq1", "delta": 1}}, "rule.delta: is not used by lvq1"),
    ({"rule": {"name": "glvq"}}, "rule.v_g: is required for glvq"),
    ({"rule": {"name": "lvq1", "normalised": True}}, "rule.normalised: is for glvq alone"),
    ({"task": "dinamics"}, "task: 'dinamics' is not known; did you mean 'dynamics'?"),
    ({"version": 2}, "version: this release reads format 1"),
    ({"eta": -1}, "eta: must be a number from 0 to 1000, not -1"),
    ({"eta": float("nan")}, "eta: must be a number"),
    ({"eta": True}, "eta: must be a number"),
    ({"eta": 10**400}, "eta: must be a number"),
    ({"eta": "1,000"}, "eta: the comma in '1,000' is ambiguous"),
    ({"eta": None}, "eta: is required"),
    ({"eta_ratio": 1}, "eta_ratio: stands in place of eta"),
    ({"eta": None, "eta_ratio": 1}, "eta_ratio: is for glvq and rslvq"),
    ({"eta": {"times": [0, 1], "values": [1, -1]}}, "eta.values.1: must be a number from 0"),
    ({"eta": {"times": [0, 1], "values": [1]}}, "eta.values: must have one entry for each"),
    ({"times": [2, 1]}, "times.1: must be in ascending order"),
    ({"times": range(20_000)}, "times: must list from 1 to 10,000"),
    ({"times": None}, "alpha_max: is required"),
    ({"clusters": [{"p": 0.7}, {"p": 0.4}]}, "clusters: the priors p must sum to 1, not 1.1"),
    ({"clusters": [{"p": 1 / 13}] * 13}, "clusters: must list from 1 to 12"),
    ({"clusters": [{"p": 0.5}, {"p": 0.5, "v": 0}]}, "clusters.1.v: must be a number from 0.0001"),
    ({"clusters": [{"p": RAMP}, {"p": RAMP}]}, "clusters.1.p: only one prior may follow a schedule"),
    ({"clusters": [{"p": 1}]}, "clusters: LVQ 2.1 needs two classes"),
    ({"prototypes": [1, 1]}, "prototypes: LVQ 2.1 needs a prototype for each class, and class 2 has none"),
    ({"prototypes": [1, 2, 3]}, "prototypes: no cluster has the label 3"),
    ({"K": 2.5}, "K: must be a whole number from 2"),
    ({"K": 3, "prototypes": [1, 2]}, "K: is 3, but `prototypes` lists 2"),
    ({"overlaps": [[1, 0.5], [0.2, 1]]}, "overlaps: must be symmetric"),
    ({"overlaps": [[1, 2], [2, 1]]}, "overlaps: must have 1 on the diagonal"),
    ({"overlaps": [[1]]}, "overlaps: must have 2 rows of 2"),
    ({"init": {"R": [[1, 0], [0, 1]], "Q": [[0.5, 0], [0, 1]]}}, "init.Q: is too small for R"),
    ({"overlaps": [[1, -1], [-1, 1]], "init": {"R": [[1, 1], [0, 0]]}}, "init.R: no prototype has these overlaps"),
    ({"sweep": [{"key": "eta"}]}, "sweep.0.values: is required, unless low, high and count"),
    ({"sweep": [{"key": "eta", "low": 1, "high": 2}]}, "sweep.0.count: is required"),
    ({"sweep": [{"key": "eta", "values": [1], "low": 1}]}, "sweep.0.low: stands in place of values"),
    (
        {"sweep": [{"key": "drift", "low": 0, "high": 1, "count": 2, "spacing": "log"}]},
        "sweep.0.spacing: can be log only",
    ),
    ({"sweep": [{"key": "rule", "low": 1, "high": 2, "count": 2}]}, "sweep.0.values: is required: a list of rules"),
    ({"sweep": [{"key": "rule", "values": ["lvq1", "glvq"]}]}, "sweep.0.values.1.v_g: is required for glvq"),
    ({"sweep": [{"key": "rule", "values": [1]}]}, "sweep.0.values.0: must be a table"),
    ({"measure": "limit"}, "measure: is for a sweep"),
    (
        {"sweep": [{"key": "eta", "values": [1]}], "measure": "lmit"},
        "measure: 'lmit' is not known; did you mean 'limit'",
    ),
    (
        {"sweep": [{"key": "eta", "values": [1]}], "measure": "early_stopping"},
        "measure: early_stopping looks at the whole",
    ),
    ({"task": "comparison", "rule": "vq", "clusters": [{"p": 1}]}, "clusters: the comparison needs two classes"),
    ({"sweep": [{"key": "eta", "values": [0, 1]}]}, "sweep.0.values: may not mix 0"),
    ({"sweep": [{"key": "rule.detla", "values": [1]}]}, "sweep: at rule.detla = 1.0: rule.detla: unknown key"),
    (
        {"sweep": [{"key": f"clusters.{sigma}.p", "values": [0.2]} for sigma in (0, 1)]},
        "sweep: at clusters.0.p = 0.2, clusters.1.p = 0.2: clusters.0.p: cannot be varied together with clusters.1.p",
    ),
    ({"sweep": [{"key": "clusters.5.v", "values": [1]}]}, "sweep: at clusters.5.v = 1.0: clusters.5.v: the index"),
    (
        {"sweep": [{"key": key, "values": range(1, 200)} for key in ("eta", "drift")]},
        "sweep: may have at most 10,000",
    ),
]


@pytest.mark.parametrize(("changes", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_named(changes, message):
    with pytest.raises(ScenarioError) as raised:
        lvqdash.run(scenario(**changes))
    assert str(raised.value).startswith(message)
    assert isinstance(raised.value, ValueError)


def test_a_typed_scenario_is_the_same_as_a_dict():
    rule = Rule(name="ng", lam=Schedule(**RAMP))
    typed = Dynamics(clusters=[Cluster(p=0.75), Cluster(p=0.25)], rule=rule, eta=0.1, times=np.array([1, 10, 40]))
    plain = scenario(clusters=two_clusters(0.75), rule={"name": "ng", "lambda": RAMP})
    assert lvqdash.run(typed).to_dict() == lvqdash.run(plain).to_dict()
    with pytest.raises(ScenarioError, match="v: must be"):
        Cluster(p=1, v=-1)
    with pytest.raises(ValueError, match="frozen"):
        typed.eta = 1


def test_a_result_holds_a_filled_scenario_that_repeats_it():
    printed = json.loads(json.dumps(lvqdash.run(scenario(K=3)).to_dict()))
    filled = printed["scenario"]
    assert (filled["version"], filled["task"], filled["prototypes"]) == (1, "dynamics", [1, 2, 1])
    assert (filled["clusters"][1]["label"], filled["overlaps"]) == (2, [[1, 0], [0, 1]])
    assert lvqdash.run(filled).to_dict() == printed


@pytest.mark.parametrize("changes", [{"asymmetry": 0.1}, {"init": {"asymmetry": 0.1}}])
def test_like_prototypes_are_nudged_round_their_clusters(changes):
    result = lvqdash.run(scenario(rule="vq", K=3, times=[0], **changes))
    np.testing.assert_allclose(result.R[0], [[0.1, 0], [0, 0.2], [0.3, 0]])
    np.testing.assert_allclose(result.Q[0], result.R[0] @ result.R[0].T + 1e-4 * np.eye(3), atol=1e-15)


def test_a_sweep_varies_its_last_axis_fastest_and_rescales_the_priors():
    axes = [{"key": "clusters.0.p", "values": [0.6, 0.8]}, {"key": "clusters.*.ell", "values": [1, 2]}]
    points = lvqdash.run(scenario(sweep=axes)).to_dict()["points"]
    assert [point["values"] for point in points] == [[0.6, 1], [0.6, 2], [0.8, 1], [0.8, 2]]
    alone = lvqdash.run(scenario(clusters=two_clusters(0.8, ell=2)))
    np.testing.assert_allclose(points[3]["result"]["error"], alone.error)


def test_running_needs_neither_dash_nor_the_cache():
    program = (
        f"import sys, lvqdash; lvqdash.run({scenario()}); print({{'dash', 'plotly', 'diskcache'}} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_scenarios_that_have_been_run_still_compare_and_hash():
    one, other = (lvqdash.run(scenario(K=3)).scenario for _ in range(2))
    assert one == other != lvqdash.run(scenario(K=3, eta=1)).scenario
    assert len({one, other}) == 1


@pytest.mark.parametrize("deep", [False, True])
@pytest.mark.parametrize(
    ("update", "changes"),
    [
        ({"clusters": (Cluster(p=0.5, ell=2), Cluster(p=0.5, ell=2))}, {"clusters": two_clusters(0.5, ell=2)}),
        ({"K": 3}, {}),
        ({"rule": Rule(name="vq")}, {}),
        ({"rule": {"name": "ng", "lambda": RAMP}}, {}),
        ({"eta": RAMP}, {}),
        ({"init": {"R": [[1, 0], [0, 1]]}}, {}),
        ({"alpha_max": 3}, {"times": None}),
    ],
)
def test_a_copy_of_a_scenario_that_has_been_run_gives_its_own_numbers(update, changes, deep):
    typed = Dynamics(**scenario())
    assert typed.start and lvqdash.run(typed).to_dict()
    for original in (typed, lvqdash.run(typed).scenario):
        copy = original.model_copy(update=update, deep=deep)
        assert lvqdash.run(copy).to_dict() == lvqdash.run(scenario(**update | changes)).to_dict()


def test_a_copy_is_checked_when_it_is_run():
    with pytest.raises(ScenarioError, match="eta: must be a number"):
        lvqdash.run(Dynamics(**scenario()).model_copy(update={"eta": -1}))
    with pytest.raises(ScenarioError, match="did you mean 'eta'"):
        Dynamics(**scenario()).model_copy(update={"etta": 1})
