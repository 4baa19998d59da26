"""Examples that carry another class's label."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import lvqdash
from lvqdash.scenario.links import Link, write_link
from tests.properties import examples
from tests.simulation.test_training import assert_agrees_with_the_theory
from tests.support import RULE_EXAMPLES, THREE_CLUSTERS, rule_id, scenario, scenario_of_file, two_clusters
from tests.web.asking import ask, check_figures, dialog, finish, plotted, state_of

SUPERVISED = [rule for rule in RULE_EXAMPLES if rule["name"] not in ("vq", "ng")]
THREE_CLASSES = THREE_CLUSTERS | {
    "clusters": [cluster | {"label": label} for cluster, label in zip(THREE_CLUSTERS["clusters"], "abc", strict=True)]
}


def started(K, **changes):
    start = {"R": np.random.default_rng(K).uniform(-0.7, 0.7, (K, 3)), "off_plane": 0.2}
    return scenario(**THREE_CLASSES if K > 2 else THREE_CLUSTERS, K=K, eta=0.5, init=start, times=[1, 3]) | changes


def with_a_cluster_for_each_label(fields, noise):
    """The same examples without any noise, as copies of each cluster that lie on top of it."""
    classes = list(dict.fromkeys(cluster["label"] for cluster in fields["clusters"]))
    copies = [
        cluster | {"label": label, "p": cluster["p"] * chance}
        for label in classes
        for cluster in fields["clusters"]
        for chance in [1 - noise if label == cluster["label"] else noise / (len(classes) - 1)]
    ]
    start = fields["init"] | {"R": np.tile(fields["init"]["R"], len(classes))}
    return fields | {"clusters": copies, "overlaps": np.tile(fields["overlaps"], (len(classes),) * 2), "init": start}


def test_the_least_error_is_not_known():
    assert lvqdash.run(scenario(label_noise=0.2)).least_error is None


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("rule", SUPERVISED, ids=rule_id)
def test_noise_is_learnt_as_copies_of_the_clusters_with_the_other_labels(rule, K):
    noisy = lvqdash.run(started(K, rule=rule, label_noise=0.3))
    copied = lvqdash.run(with_a_cluster_for_each_label(started(K, rule=rule), 0.3))
    np.testing.assert_allclose(noisy.R, copied.R[:, :, :3], atol=1e-6)
    np.testing.assert_allclose(noisy.Q, copied.Q, atol=1e-6)
    if noisy.cost is not None:
        np.testing.assert_allclose(noisy.cost, copied.cost, atol=1e-6)
    if rule["name"] == "steps":
        np.testing.assert_allclose(noisy.gap_frames()[2], copied.gap_frames()[2], atol=1e-6)
    if K == 2:
        (gaps, densities), (their_gaps, theirs) = noisy.gap_density(), copied.gap_density()
        np.testing.assert_allclose(gaps, their_gaps, atol=1e-5)
        np.testing.assert_allclose(densities, theirs, atol=1e-6)


@pytest.mark.parametrize("K", [2, 3, 4, pytest.param(5, marks=pytest.mark.slow)])
@pytest.mark.parametrize("rule", SUPERVISED, ids=rule_id)
def test_the_simulation_agrees_with_the_theory(rule, K):
    result = lvqdash.run(started(K, task="simulation", rule=rule, label_noise=0.3, N=4000, runs=30))
    assert_agrees_with_the_theory(result, slack=5e-3 if rule["name"] == "rslvq" and K > 3 else 0)


def test_the_simulation_agrees_under_drift_and_changing_priors():
    clusters = [{"p": {"times": [0, 3], "values": [0.9, 0.2]}}, {"p": 0.5, "v": 2}]
    rule = {"name": "glvq", "v_g": 2, "normalised": True}
    fields = scenario(task="simulation", clusters=clusters, rule=rule, eta=1, drift=0.2, times=[2, 4], N=2000)
    assert_agrees_with_the_theory(lvqdash.run(fields | {"label_noise": 0.25}))


@examples(30)
@given(st.floats(0, 1), st.floats(0.1, 0.9), st.sampled_from(SUPERVISED))
def test_flipping_most_labels_is_flipping_few_for_prototypes_that_trade_their_labels(noise, p, rule):
    fields = scenario(clusters=two_clusters(p, v=(1, 2)), rule=rule, eta=0.5, times=[1, 4])
    few = lvqdash.run(fields | {"label_noise": noise})
    most = lvqdash.run(fields | {"label_noise": 1 - noise, "prototypes": [2, 1]})
    np.testing.assert_allclose(few.R, most.R, atol=1e-6)
    assert few.error == approx(1 - most.error, abs=1e-6)


@pytest.mark.parametrize("task", ["dynamics", "simulation"])
@pytest.mark.parametrize("rule", ["vq", {"name": "ng", "lambda": 0.5}], ids=["vq", "ng"])
def test_a_rule_without_labels_is_not_affected(rule, task):
    plain, noisy = (lvqdash.run(scenario(task=task, rule=rule, label_noise=noise)) for noise in (0, 0.4))
    assert noisy.R.tolist() == plain.R.tolist()


def test_a_function_gets_the_label_that_the_example_carries():
    def lvq1(d, labels, label):
        return (d == d.min()) * np.where(labels == label, 1.0, -1.0)

    own, built_in = (lvqdash.run(scenario(task="simulation", rule=rule, label_noise=0.3)) for rule in (lvq1, "lvq1"))
    np.testing.assert_allclose(own.R, built_in.R, atol=1e-9)


def test_a_stored_set_and_single_examples_have_that_share_of_wrong_labels():
    fields = scenario(clusters=two_clusters(0.5, ell=30), rule="lvq1", label_noise=0.2, times=None, alpha_max=1000)
    single = lvqdash.run(fields | {"task": "walkthrough"})
    assert np.mean(single.examples.argmax(axis=1) + 1 != single.labels) == approx(0.2, abs=0.03)
    stored = lvqdash.run(fields | {"task": "simulation", "training_set": 50, "N": 20, "runs": 4, "points": 2})
    assert (stored.train_error[-1], stored.error[-1]) == (approx(0.2, abs=0.03), approx(0, abs=1e-6))


def test_a_sweep_and_the_long_run_take_it():
    axis = {"key": "label_noise", "values": [0, 0.1, 0.3]}
    fields = scenario(clusters=two_clusters(0.5), rule="lfm", eta=0.5, times=[2000])
    swept, limits = (lvqdash.run(fields | {"sweep": axis, "measure": name}) for name in ("error", "limit"))
    assert np.all(np.diff(swept.measured[:, 0]) > 0.01)
    np.testing.assert_allclose(limits.measured, swept.measured, atol=1e-5)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (scenario(task="data", clusters=None, dataset="wine"), "must be 0 with a table"),
        (scenario(task="ranking", clusters=None, dataset="wine"), "must be 0 with a table"),
        *(
            ({"task": task, "clusters": two_clusters(), "alphas": [1]} | more, "must be left out: this task is for")
            for task, more in [("training_set", {"rule": "vq"}), ("batch", {"rule": "vq"}), ("equilibrium", {})]
        ),
    ],
)
def test_a_task_that_cannot_take_it_says_so(fields, words):
    with pytest.raises(lvqdash.ScenarioError, match=f"label_noise: {words}"):
        lvqdash.run(fields | {"label_noise": 0.1})


def test_its_slider_reaches_the_curve_the_link_a_pin_and_an_export():
    assert "label_noise" not in ask()["link"]
    reply = ask(("label_noise", 0.2), ("pin.add", ""), ("label_noise", 0.1))
    check_figures(reply)
    assert "range-label_noise" in reply["slots"]
    assert (reply["values"]["label_noise"], reply["texts"]["pin1"].replace("\xa0", " ")) == (0.1, "label noise ν = 0.2")
    state = state_of(reply)
    assert (state.scenario.label_noise, state.pins[1].label_noise) == (0.1, 0.2)
    curves = [y.tolist() for _, _, y, _ in plotted(reply["figures"]["curve"])]
    assert all(lvqdash.run(each).error.tolist() in curves for each in (state.scenario, state.pins[1]))
    saved = dialog("scenario", plot="curve", request={"link": reply["link"]})["text"]
    assert scenario_of_file(saved.encode()).label_noise == 0.1
    assert ask(("label_noise", 2))["refused"] == {"label_noise": "must be a number from 0 to 1, not 2"}


def test_the_pages_say_where_it_is_left_out():
    link = write_link(Link(scenario(rule={"name": "rslvq", "v_soft": 1}, label_noise=0.2, times=None, alpha_max=5)))
    study = ask(("view.study", "training_set"), path="/studies", link=link, plots={"errors": False, "costs": False})
    assert "The label noise is left out here" in study["texts"]["remark"]
    table = ask(("source", "clusters"), ("label_noise", 0.2), ("source", "wine"), path="/playground")
    assert state_of(table, "/playground").scenario.label_noise == 0
    assert any("label noise is now 0" in note for note in table["notes"])


def test_the_studies_sweep_it():
    reply = finish(("view.across.key", "label_noise"), ("view.across.count", 3), ("eta", 0.5), path="/studies")
    check_figures(reply)
    _, x, y, _ = plotted(reply["figures"]["sweep"])[0]
    assert (x.tolist(), y[0] < y[-1]) == ([0, 0.25, 0.5], True)
