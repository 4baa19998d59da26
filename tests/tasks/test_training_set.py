"""The theory of a stored set: against the reference, closed forms, its limits, and training itself."""

import json
import math

import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import ndtr
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

import lvqdash
from lvqdash import Batch, ScenarioError, TrainingSet
from lvqdash.rules import RULES
from tests.properties import examples
from tests.strategies import data, slider
from tests.support import THREE_CLUSTERS, reference, two_clusters

RSLVQ, GLVQ = {"name": "rslvq", "v_soft": 1}, {"name": "glvq", "v_g": 8}


def solved(rule="vq", p=0.5, alphas=(1, 100), **more):
    return lvqdash.run({"task": "training_set", "clusters": two_clusters(p), "rule": rule, "alphas": alphas} | more)


def onset(result, phase="specialised"):
    return next(change.alpha_c for change in result.transitions if change.above == phase)


@pytest.mark.parametrize("case", reference("training-set"), ids=lambda case: case["name"])
def test_the_reference(case):
    result = json.loads(json.dumps(lvqdash.run(case["scenario"]).to_dict(), allow_nan=False))
    for name, expected in case["expected"].items():
        np.testing.assert_allclose(np.array(result[name], float), np.array(expected, float), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("more", [{}, {"rule": RSLVQ, "weight_decay": 0.1}], ids=["vq", "rslvq"])
def test_a_size_that_differs_from_one_of_the_lattice_only_by_rounding(more):
    size = 3.0**9
    beside = solved(alphas=[math.nextafter(size, math.inf)], **more)
    assert beside.e_test == pytest.approx(solved(alphas=[size], **more).e_test)


def unspecialised_size(beta, zeta, t):
    """The α at which αβU = 1 + ζ, with βt²(1 + φ(τ)/(τΦ(τ))) = ζ/(1 + ζ) and τ = βt√U, for v = 1."""
    tau = brentq(lambda tau: beta * t * t * (1 + norm.pdf(tau) / (tau * ndtr(tau))) - zeta / (1 + zeta), 1e-9, 30)
    return (1 + zeta) * beta * t * t / tau**2


@pytest.mark.parametrize(("p", "beta", "lam"), [(0.5, 0.05, 0), (0.5, 0.2, 0), (0.8, 0.1, 0), (0.7, 0.3, 0.6)])
def test_warm_prototypes_specialise_where_the_closed_form_says(p, beta, lam):
    result = solved({"name": "ng", "lambda": lam}, p, (1, 500), beta=beta)
    expected = unspecialised_size(beta, 1 / (2 * p * (1 - p)), math.tanh(0.5 / lam) if lam else 1)
    assert onset(result) == pytest.approx(expected, rel=1e-5)


def test_the_axis_freezes_where_the_closed_form_says():
    alpha = brentq(lambda alpha: unspecialised_size(0.3, alpha**0.5, 1) - alpha, 1, 20)
    result = solved(p=0.8, alphas=(4, 9), beta=0.3)
    assert [change.above for change in result.transitions][-1] == "glass"
    assert onset(result, "glass") == pytest.approx(alpha, rel=1e-5)


@pytest.mark.parametrize("p", [0.5, 0.8])
def test_k_means_needs_half_pi_times_the_examples_of_principal_components(p):
    result = solved(p=p)
    assert (result.phase, result.exact) == (["glass", "specialised"], [False, False])
    assert onset(result) == pytest.approx(math.pi / 2 / (2 * p * (1 - p)) ** 2, rel=1e-5)


def test_no_temperature_beats_principal_components():
    axis = {"key": "beta", "values": [0.1, 0.25, 0.276906, 0.4, 2]}
    rows = solved(p=0.8, alphas=(5, 50), sweep=axis, measure="phases").rows()
    onsets = pandas.DataFrame(rows).query("phase == 'specialised'").groupby("beta").alpha_from.min()
    assert (onsets.idxmin(), onsets.min()) == (0.276906, pytest.approx(9.765625, rel=1e-4))


@pytest.mark.parametrize(
    ("clusters", "lam", "size"),
    [
        (two_clusters(0.8), 0, 3),
        (two_clusters(0.8), 0, 6),
        (two_clusters(0.6, (1, 2), 1.5), 0, 5),
        (two_clusters(0.7), 0.3, 1),
        (two_clusters(0.7, (0.5, 1)), 0.15, 5),
        (two_clusters(0.5, ell=2), 1, 4),
    ],
)
def test_hot_training_ends_in_the_lowest_minimum_of_the_equilibrium(clusters, lam, size):
    hot = lvqdash.run({"task": "equilibrium", "clusters": clusters, "lambda": lam, "alphas": size}).minima[0][0]
    result = solved({"name": "ng", "lambda": lam}, clusters=clusters, beta=1e-5, alphas=size / 1e-5)
    order = np.argsort(np.diag(hot.Q) - 2 * clusters[0]["ell"] * np.array(hot.R)[:, 0])
    assert result.R[0] == pytest.approx(np.array(hot.R)[order], abs=2e-4)
    assert result.Q[0] == pytest.approx(np.array(hot.Q)[order][:, order], rel=2e-4, abs=2e-4)
    assert [result.e_train[0], result.e_test[0]] == pytest.approx([hot.energy] * 2, abs=2e-4)


def test_the_annealed_approximation_is_exact_at_equal_priors_until_the_axis_freezes():
    annealed = lvqdash.run({"task": "equilibrium", "clusters": two_clusters(0.5), "beta": 0.1, "alphas": [1.7, 1.8, 3]})
    result = solved(alphas=(17, 18, 30), beta=0.1)
    assert result.phase == ["unspecialised", "unspecialised", "specialised"]
    assert 0.1 * onset(result) == pytest.approx(annealed.transitions[-1].alpha_c, rel=1e-4)


def test_a_prototype_that_runs_away_leaves_a_gap_and_one_that_is_held_lies_far_out():
    gap = solved(beta=0.5, alphas=(2, 3))
    fields = gap.to_dict()
    assert fields["phase"] == ["runaway", "glass"]
    assert [fields[name][0] for name in ("R", "Q", "e_train", "e_test", "frozen", "exact", "match")] == [None] * 7
    assert ("runs away" in gap.message, "approximation" in gap.message, gap.status) == (True, True, "ok")
    held = solved({"name": "ng", "lambda": 0.3}, beta=0.5, alphas=1)
    assert (held.phase, np.diff(np.diag(held.Q[0]))[0] / 4) == (["lopsided"], pytest.approx(13.87, abs=0.005))


@pytest.mark.parametrize(
    ("clusters", "lam", "beta", "phases"),
    [
        (two_clusters(0.8), 0.3, 1, ["lopsided", "glass", "specialised"]),
        (two_clusters(0.5, (0.76, 0.76)), 0.38, 0.99, ["lopsided", "glass", "specialised"]),
        (two_clusters(0.86, (0.8, 0.8), 0.5), 0.45, 0.49, ["lopsided", "unspecialised", "glass"]),
    ],
)
def test_a_lopsided_state_is_followed_as_it_freezes_and_until_it_ends(clusters, lam, beta, phases):
    changes = solved({"name": "ng", "lambda": lam}, alphas=(0.2, 100), clusters=clusters, beta=beta).transitions
    assert [changes[0].below, *(change.above for change in changes)] == phases


def test_with_few_examples_splitting_the_common_cluster_beats_serving_a_rare_one():
    result = solved(clusters=two_clusters(0.02, (0.22, 0.22), 2.6), beta=14, alphas=(2.6, 100))
    assert (result.match[0] < 0.3, result.match[1] > 0.95) == (True, True)


def test_glvq_is_approximate_where_its_margins_jump():
    result = solved({"name": "glvq", "v_g": 2}, 0.7, (1, 1000), weight_decay=0.01)
    assert result.exact == [False, True]


def test_the_labels_order_the_prototypes():
    one, other = (solved(RSLVQ, 0.7, weight_decay=0.1, prototypes=order) for order in ([1, 2], [2, 1]))
    assert pytest.approx(one.R[:, ::-1]) == other.R
    assert other.error == pytest.approx(one.error)


def test_with_endless_examples_rslvq_makes_the_best_linear_decision():
    result = solved(RSLVQ, 0.7, 1e7, weight_decay=1e-8)
    errors = [result.error[0], result.train_error[0], result.least_error[0]]
    assert errors == pytest.approx([result.best_linear_error] * 3, abs=1e-6)


@pytest.mark.parametrize("alpha", [2, 5, 20])
def test_rslvq_is_scikit_learns_logistic_regression(alpha):
    """At equal priors the threshold vanishes, and the weight decay is its penalty on the coefficients 2u/v_soft."""
    N, kappa, random, measured = 150, 0.01, np.random.default_rng(alpha), []
    for _ in range(16):
        labels = random.integers(2, size=alpha * N)
        xi = random.standard_normal((alpha * N, N)) + np.eye(N)[labels]
        fit = LogisticRegression(C=2 / (kappa * alpha * N), fit_intercept=False, tol=1e-8).fit(xi, labels)
        w = fit.coef_[0]
        error = ndtr(np.array([w[0], -w[1]]) / np.linalg.norm(w)).mean()
        measured.append([error, 1 - fit.score(xi, labels), w @ w / 4])
    result = solved(RSLVQ, alphas=alpha, weight_decay=kappa)
    gaps = np.mean(measured, axis=0) - [result.error[0], result.train_error[0], result.Q[0, 0, 0]]
    assert np.all(np.abs(gaps) < 3.5 * np.std(measured, axis=0) / 4)


@pytest.mark.parametrize(
    "fields",
    [
        {"rule": RSLVQ, "weight_decay": 1e-3, "alphas": [1, 6]},
        {"rule": GLVQ, "weight_decay": 0.05, "alphas": [1, 6]},
        {"rule": RSLVQ, "weight_decay": 0.02, "alphas": [3], **THREE_CLUSTERS},
        {"rule": "vq", "beta": 0.7, "alphas": [12], "clusters": two_clusters(0.5), "runs": 6},
        {"rule": {"name": "ng", "lambda": 0.4}, "beta": 1, "weight_decay": 0.05, "alphas": [6], "runs": 6}
        | {"clusters": two_clusters(0.7, (1, 1.5), 1.5)},
    ],
    ids=["rslvq", "glvq", "three clusters", "vq", "neural gas"],
)
def test_training_itself_agrees_with_the_exact_theory(fields):
    runs = lvqdash.run({"task": "batch", "clusters": two_clusters(), "N": 150, "runs": 12} | fields)
    assert all(runs.theory.exact)
    for name in ("R", "Q", "e_train", "e_test", *(("match",) if "beta" in fields else ("error", "train_error"))):
        mean, theory, spread = getattr(runs, name), getattr(runs.theory, name), getattr(runs, f"{name}_std")
        # Besides the noise, a finite N shifts the means by about 1/N.
        assert np.all(np.abs(mean - theory) <= 3.5 * spread / runs.runs**0.5 + 0.01 * np.abs(theory)), name


@pytest.mark.parametrize("task", ["training_set", "batch"])
def test_a_sweep_of_rules_measures_the_share_misclassified_and_one_of_vq_alone_its_cost(task):
    def measured(*rules):
        axis = {"key": "rule", "values": list(rules)}
        return solved(task=task, alphas=[2, 60], weight_decay=0.01, sweep=axis, measure="error").measured[:, 0]

    assert measured("vq", RSLVQ) == pytest.approx([0.254, 0.243], abs=0.006)
    assert measured("vq") == pytest.approx(solved(alphas=60, weight_decay=0.01).e_test, abs=0.005)


def test_k_means_is_near_its_approximation_and_never_as_low():
    runs = lvqdash.run(Batch(clusters=two_clusters(0.5), rule="vq", alphas=[2, 8, 30], N=200, runs=6))
    assert runs.e_train == pytest.approx([-1.45, -0.92, -0.81], abs=0.07)  # as scikit-learn's KMeans has them
    assert np.all(runs.e_train[:2] > runs.theory.e_train[:2])
    assert (runs.match[0] < 0.2, runs.match[2]) == (True, pytest.approx(runs.theory.match[2], abs=0.03))


@st.composite
def stored_sets(draw):
    kind = draw(st.sampled_from([kind for kind in RULES.values() if kind.has_pair_cost()]))
    fields = draw(data(2, 6 if kind.supervised else 2))
    parameter = {kind.parameter_key: draw(slider(f"rule.{kind.parameter_key}"))} if kind.parameter_key else {}
    decay = draw(slider("weight_decay", TrainingSet).filter(lambda decay: decay or not kind.supervised))
    beta = None if kind.supervised else draw(slider("beta", TrainingSet))
    rule, alphas = {"name": kind.identifier} | parameter, np.geomspace(0.2, 100, 12)
    return TrainingSet(**fields, rule=rule, weight_decay=decay, beta=beta, alphas=alphas)


@examples(250)
@given(stored_sets())
def test_all_over_the_sliders_a_state_is_one_that_prototypes_can_have(scenario):
    result = lvqdash.run(scenario)
    json.dumps(result.to_dict(), allow_nan=False)
    known, R, Q = result.has_state, result.R[result.has_state], result.Q[result.has_state]
    size = np.abs(Q).max(axis=(1, 2), initial=0)
    assert np.all(np.linalg.eigvalsh(Q - scenario.mixture.in_span(R))[:, 0] >= -1e-6 * size)
    assert np.all((result.frozen[known] >= 0) & (result.frozen[known] <= 1))
    assert np.all(result.e_train[known] <= result.e_test[known] + 1e-7 * (1 + size))
    assert result.stretches[0].begin == 0.2
    if scenario.rule.supervised:
        assert known.all()
        assert np.all(result.error >= result.best_linear_error - 1e-6)
        assert result.least_error is None or np.all(result.error >= result.least_error - 1e-9)
    else:
        assert [phase not in (None, "runaway") for phase in result.phase] == known.tolist()
        # Only a prototype that next to nothing holds can be lost, and only by shaking.
        assert known.all() or (scenario.beta and (1 - scenario.cost.sharpness) / 2 + scenario.weight_decay < 2e-3)
    alone = lvqdash.run(scenario.model_copy(update={"alphas": scenario.alphas[7]}))
    np.testing.assert_allclose(alone.e_train[0], result.e_train[7], rtol=1e-4, atol=1e-7)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"rule": RSLVQ}, "weight_decay: must be above 0 for RSLVQ.*try 0.01"),
        ({"rule": GLVQ, "weight_decay": 1, "beta": 1}, "beta: is for VQ and Neural Gas; leave it out"),
        (
            {"rule": RSLVQ, "clusters": [{"p": 0.5}, {"p": 0.3}, {"p": 0.2}], "K": 3},
            "not 3; give the clusters two labels",
        ),
        ({"rule": RSLVQ, "weight_decay": 1, "prototypes": [1, 1]}, "prototypes: must have one for each class"),
        (THREE_CLUSTERS, "clusters: .*VQ has a theory for two clusters, not 3; remove"),
        ({"K": 3}, "K: .*two prototypes, not 3; set K to 2"),
        ({"rule": "lvq1"}, "LVQ1 has no theory on a stored set; choose GLVQ, RSLVQ, VQ or Neural Gas"),
        ({"rule": lambda d, labels, label: d}, "has no theory on a stored set"),
        ({"rule": GLVQ | {"normalised": True}}, "rule.normalised: .*switch it off"),
        ({"rule": {"name": "ng", "lambda": {"times": [0], "values": [1]}}}, "rule.lambda: must be a number"),
        ({"eta": 1}, "eta: plays no part here"),
        ({"beta": 0}, "beta: must be a number from"),
        ({"task": "batch", "N": 1000}, "100,000 examples of 1,000 numbers are too many to store"),
        ({"task": "batch", "N": 3}, "N: must be"),
    ],
)
def test_what_lies_outside_the_theory_is_told_what_to_change(changes, words):
    with pytest.raises(ScenarioError, match=words):
        solved(**changes)


@pytest.mark.parametrize("beta", [math.inf, "∞", "inf", None])
def test_an_infinite_beta_is_training_to_the_minimum(beta):
    assert solved(beta=beta).scenario == solved().scenario
