"""Learning a matrix on actual points, against a plain GMLVQ in NumPy."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import norm
from sklearn import metrics

import lvqdash
from lvqdash import ScenarioError
from lvqdash.export.table import as_csv
from lvqdash.figures.catalogue import figures_for
from lvqdash.figures.parts import Canvas
from lvqdash.prices.limit import whole_estimate
from lvqdash.scenario import read_scenario
from lvqdash.simulation.matrix import MOST_COLUMNS
from lvqdash.tasks.sweep import compute
from tests.properties import unless_refused
from tests.tasks.test_data import InParts

RANDOM = np.random.default_rng(5)
LABELS = np.arange(90) % 3
X = RANDOM.standard_normal((90, 4)) * [1, 2, 0.5, 1] + np.outer(LABELS, [1.5, 0, 0.5, 0]) + [10, -3, 0, 0]
START = X[:5] + 0.1
CLASS_OF = np.arange(5) % 3
ETA, RHO = 0.1, 0.4
GLVQ = {"task": "data", "rule": {"name": "glvq", "v_g": 5}, "eta": 1, "metric_rate": 0.5, "alpha_max": 10, "runs": 1}
HALVES = [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]


def of_pair(strengths):
    """Return a rule that moves the nearest right and wrong prototype, by `strengths` of their distances."""

    def rule(d, right):
        f, J, W = np.zeros(len(d)), np.where(right, d, np.inf).argmin(), np.where(right, np.inf, d).argmin()
        f[[J, W]] = strengths(d[J], d[W])
        return f

    return rule


def sato_and_yamada(d_J, d_W):
    variance = np.mean([X[label == LABELS].var(axis=0) for label in range(3)])
    total, C = d_J + d_W, 2 * 4 * variance / 3
    return 4 * C * norm.pdf(C * (d_J - d_W) / total) / total**2 * np.array([d_W, -d_J])


def lvq21(d, right):
    first, second = d.argsort()[:2]
    f = np.zeros(len(d))
    if right[first] != right[second] and d[second] - d[first] <= 4:
        f[[first, second]] = np.where(right[[first, second]], 1, -1)
    return f


def rslvq(d, right):
    weights = np.exp(-(d - d.min()) / 4)
    return (weights * right / weights[right].sum() - weights / weights.sum()) / 2


RULES = {
    "lvq21": ({"name": "lvq21", "delta": 4}, lvq21),
    "lfm": ({"name": "lfm"}, of_pair(lambda J, W: np.array([1, -1]) * (J > W))),
    "glvq": ({"name": "glvq", "v_g": 3}, of_pair(lambda J, W: np.array([2, -2]) / 3 * norm.pdf((J - W) / 3))),
    "sato and yamada": ({"name": "glvq", "v_g": 3, "normalised": True}, of_pair(sato_and_yamada)),
    "rslvq": ({"name": "rslvq", "v_soft": 2}, rslvq),
}


def distances(rows, w, metric):
    x = rows[:, None] - w
    return np.einsum("rki,ij,rkj->rk", x, metric, x)


def plain_gmlvq(rule, decay):
    """Show the rows of X twice in turn, and return the prototypes and Λ at the start and after each."""
    w, omega, N = START, np.eye(4), 4
    history = [(w, omega)]
    for n in range(2 * len(X)):
        x, metric = X[n % len(X)] - w, omega.T @ omega
        f = rule(np.sum(x @ metric * x, axis=1), LABELS[n % len(X)] == CLASS_OF)
        w = (1 - decay / N) * (w + ETA / N * f[:, None] * x @ metric)
        omega = omega - RHO * ETA / N * omega @ (f * x.T) @ x
        omega *= np.sqrt(N / np.sum(omega**2))
        history.append((w, omega.T @ omega))
    return map(np.array, zip(*history, strict=True))


@pytest.mark.parametrize(("name", "decay"), [*((name, 0) for name in RULES), ("lfm", 0.001)])
def test_every_step_and_measurement_is_that_of_plain_training(name, decay):
    rule, strengths = RULES[name]
    fields = {"rule": rule, "eta": ETA, "metric_rate": RHO, "weight_decay": decay, "order": "in_turn", "runs": 1}
    fields |= {"dataset": {"standardise": False, "test_share": 0}, "init": {"at": START.tolist()}}
    result = lvqdash.run({"task": "data", "times": (np.arange(181) / 4).tolist()} | fields, data=(X, LABELS))
    w, metric = plain_gmlvq(strengths, decay)
    assert np.abs(metric[-1] - np.eye(4)).max() > 0.1
    assert result.first_run.trained.path == approx(w)
    assert result.relevances == approx(np.diagonal(metric, axis1=1, axis2=2))
    assert result.relevance_matrix == approx(metric[-1])
    d = np.array([distances(X, *state) for state in zip(w, metric, strict=True)])
    assert result.distortion == approx(d.min(axis=2).mean(axis=1))
    lengths = np.einsum("ri,tij,rj->t", X, metric, X) / len(X)
    assert result.train_quantisation_error == approx((result.distortion - lengths) / 2)
    given = CLASS_OF[d.argmin(axis=2)]
    assert result.train_error == approx(np.mean(given != LABELS, axis=1))
    assert result.predict(X).tolist() == given[-1].tolist()
    assert result.confusion.tolist() == metrics.confusion_matrix(LABELS, given[-1]).tolist()
    assert result.scene.singles.winners.tolist() == [d[n, n % len(X)].argmin() for n in range(180)]
    assert result.k_means_distortion == approx(distances(X, result.k_means, np.eye(4)).min(axis=1).mean())


def test_the_held_out_rows_are_judged_by_the_learned_distance():
    result = lvqdash.run(GLVQ | {"dataset": "breast_cancer", "init": {"at": "rows"}})
    fit = result.setup.fit
    d = distances(fit.test.xi, fit.coordinates(result.prototypes), result.relevance_matrix)
    assert result.test_error[-1] == approx(np.mean(d.argmin(axis=1) != fit.test.classes))
    assert result.test_distortion[-1] == approx(d.min(axis=1).mean())
    assert result.test_distortion_uncertainty is None
    assert result.auc == approx(metrics.roc_auc_score(fit.test.classes, d[:, 0] - d[:, 1]))


@pytest.mark.parametrize(
    ("dataset", "errors", "largest"),
    [
        ({"name": "iris"}, [0.265, 0.178, 0.067], 0.61),
        ({"name": "wine"}, [0.066, 0.024, 0.007], 0.27),
        pytest.param({"name": "breast_cancer"}, [0.055, 0.027, 0.018], 0.11, marks=pytest.mark.slow),
        pytest.param({"name": "digits", "classes": HALVES}, [0.233, 0.131, 0.106], 0.079, marks=pytest.mark.slow),
    ],
)
def test_training_agrees_with_the_means_of_30_runs_of_another_program(dataset, errors, largest):
    dataset = dataset | {"whiten": False, "test_share": 0}
    result = lvqdash.run(GLVQ | {"dataset": dataset, "alpha_max": None, "times": [2, 10, 40], "runs": 30})
    assert np.all(np.abs(result.train_error - errors) <= 3 * result.train_error_std * (2 / 30) ** 0.5)
    assert np.linalg.eigvalsh(result.relevance_matrix)[-1] / len(result.columns) == approx(largest, rel=0.2)
    assert np.corrcoef(result.relevances[-1], result.theory_relevances[-1])[0, 1] > 0.8


@pytest.mark.parametrize("whiten", [True, False])
def test_the_relevances_belong_to_the_users_columns_whatever_their_order_and_units(whiten):
    random, labels = np.random.default_rng(1), np.arange(600) % 2
    rows = random.standard_normal((600, 6)) + 0.7 * random.standard_normal((600, 1))
    rows[:, 4] += 2.5 * labels
    fields, order = GLVQ | {"dataset": {"whiten": whiten}, "alpha_max": 100, "init": {"at": "rows"}}, [4, 0, 5, 2, 1, 3]
    result = lvqdash.run(fields, data=(rows, labels))
    assert result.relevances[0] == approx(np.ones(6))
    assert result.relevances[-1, 4] > 2 * np.delete(result.relevances[-1], 4).max()
    other = lvqdash.run(fields, data=((rows * [1, 1e3, 1, 5, 1e-2, 1])[:, order], labels))
    assert other.relevances == approx(result.relevances[:, order])


def test_the_result_is_the_same_in_parts_and_reaches_json_csv_and_figures():
    fields = GLVQ | {"dataset": "wine", "runs": 3, "points": 20}
    result, runner = lvqdash.run(fields), InParts()
    written = result.to_dict()
    assert compute(read_scenario(fields), runner).to_dict() == written
    assert np.shape(written["relevances"]) == np.shape(written["theory_relevances"]) == (20, 13)
    assert np.trace(written["relevance_matrix"]) == approx(13)
    assert written["theory_is_approximate"]
    assert "approximate theory" in written["verdict"]
    assert not {"fitted", "theory_distortion"} & written.keys()
    last = list(csv.DictReader(io.StringIO(as_csv(result))))[-1]
    assert (float(last["relevances_13"]), last["theory_is_approximate"]) == (result.relevances[-1, -1], "True")
    figures = result.figures()
    assert {"relevances", "matrix", "eigenvalues", "learned_plane"} <= figures.keys() - {"plane"}
    assert "plane" not in figures
    for name in ("curve", "relevances"):
        assert "approximate theory" in [trace.name for trace in figures[name].data]
    without = lvqdash.run(fields | {"metric_rate": 0})
    assert not [key for key in without.to_dict() if "relevance" in key or "approximate" in key]


@pytest.mark.slow
def test_a_long_run_does_not_depend_on_how_it_is_cut():
    fields, runner = GLVQ | {"dataset": "digits", "alpha_max": 300, "points": 30}, InParts()
    assert compute(read_scenario(fields), runner).to_dict() == lvqdash.run(fields).to_dict()
    assert runner.parts > 2


def test_the_learned_plane_ends_on_the_scaled_eigenvectors_and_never_flips():
    result = lvqdash.run(GLVQ | {"dataset": {"name": "wine", "whiten": False, "test_share": 0}, "alpha_max": 40})
    plane, fit = result.first_run.learned_plane, result.setup.fit
    sizes, vectors = np.linalg.eigh(result.relevance_matrix)
    axes = vectors[:, :-3:-1] * np.sqrt(sizes[:-3:-1])
    assert plane.eigenvalues[-1] == approx(sizes[::-1])
    axes *= np.sign(np.sum(plane.points[-1] * (fit.train.xi @ axes), axis=0))
    assert plane.points[-1] == approx(fit.train.xi @ axes)
    assert plane.w[-1] == approx(fit.coordinates(result.prototypes) @ axes)
    # No turn or mirror image of a moment lies nearer to the next one.
    overlaps = plane.points[:-1].mT @ plane.points[1:]
    assert np.trace(overlaps, axis1=1, axis2=2) == approx(np.linalg.svd(overlaps, compute_uv=False).sum(axis=1))
    first, last = (metrics.silhouette_score(plane.points[moment], plane.classes) for moment in (0, -1))
    assert first < 0.3 < 0.6 < last


def test_where_the_second_eigenvalue_ties_the_plane_shows_a_direction_in_which_the_rows_vary():
    result = lvqdash.run(GLVQ | {"dataset": {"name": "breast_cancer", "whiten": False}, "init": {"at": "means"}})
    plane, xi = result.first_run.learned_plane, result.setup.fit.train.xi
    assert plane.is_tied
    assert plane.eigenvalues[-1, 2] == approx(plane.eigenvalues[-1, 1], rel=0.05)
    assert plane.points[-1, :, 1].std() > 3 * (xi @ np.linalg.eigh(result.relevance_matrix)[1][:, -2]).std()


def wide(N):
    return np.random.default_rng(0).standard_normal((40, N)), np.arange(40) % 2


@pytest.mark.parametrize(
    ("changes", "data", "reason"),
    [
        ({"rule": {"name": "glvq", "v_g": 5, "normalised": True}}, wide(5), "Sato and Yamada"),
        ({}, wide(101), "up to 100 columns, and there are 101"),
        ({"init": {"at": "rows"}}, wide(5), "start at the origin"),
    ],
)
def test_a_matrix_without_a_theory_says_why_and_shows_no_other(changes, data, reason):
    result = lvqdash.run(GLVQ | {"alpha_max": 1, "points": 3} | changes, data=data)
    assert reason in result.verdict
    assert (result.theory, result.theory_error, result.theory_relevances, result.model_fits) == (None,) * 4


def test_too_many_columns_are_refused_and_the_matrix_is_priced():
    with pytest.raises(ScenarioError, match=f"201 columns: a matrix is learned for at most {MOST_COLUMNS}, so leave"):
        lvqdash.run(GLVQ, data=wide(MOST_COLUMNS + 1))
    digits = GLVQ | {"dataset": "digits", "K": 10, "alpha_max": 1000}
    with_it, without = (whole_estimate(read_scenario(digits | {"metric_rate": rate})) for rate in (1, 0))
    assert with_it.seconds > 5 * without.seconds
    assert with_it.numbers_held > without.numbers_held + 64**2


def test_a_sweep_over_the_rate_gives_each_runs_error():
    fields = GLVQ | {"dataset": {"name": "iris", "whiten": False, "test_share": 0}, "init": {"at": "means"}, "runs": 5}
    swept = lvqdash.run(fields | {"sweep": {"key": "metric_rate", "values": [0, 0.5]}, "measure": "error"})
    errors = [lvqdash.run(fields | {"metric_rate": rate}).train_error[-1] for rate in (0, 0.5)]
    assert swept.values[:, -1] == approx(errors)
    assert errors[1] != errors[0]


def test_in_a_ranking_all_rules_but_lvq1_learn_the_matrix():
    fields = {"dataset": {"name": "iris", "whiten": False}, "alpha_max": 20, "runs": 2}
    result = lvqdash.run(fields | {"task": "ranking", "metric_rate": 0.3})
    assert {row.title for row in result.table if not row.metric_rate} == {"LVQ1"}
    assert "LVQ1 cannot learn a metric" in result.verdict
    for row in result.table:
        alone = lvqdash.run(fields | {"task": "data", "rule": row.rule, "eta": row.eta, "metric_rate": row.metric_rate})
        assert (row.test_error, row.theory_error) == (approx(alone.test_error[-1]), None)


def test_a_run_that_diverges_has_no_matrix_and_still_its_figures():
    result = lvqdash.run(
        GLVQ | {"dataset": "iris", "rule": "lvq21", "eta": 2, "alpha_max": 400, "init": {"at": "rows"}}
    )
    assert (result.status, result.relevance_matrix) == ("diverged", None)
    assert result.relevances.mean(axis=1) == approx(1)
    assert {"relevances", "learned_plane"} <= result.figures().keys() - {"matrix"}


BRIEF = {"task": "data", "epochs": 2, "runs": 2, "points": 5}
ON_ONE_SPOT = {"points": [[0, 0, 1], [0, 0, 2], [1, 1e-6, 1]], "test_share": 0}
ANY_RATES = st.fixed_dictionaries({
    "dataset": st.sampled_from(["iris", "moons", ON_ONE_SPOT, {"name": "xor", "noise": 0}]),
    "rule": st.sampled_from([rule for rule, _ in RULES.values()]),
    "eta": st.sampled_from([0.01, 1, 10, 1000]),
    "metric_rate": st.sampled_from([0.01, 2, 100]),
    "K": st.sampled_from([3, 7]),
    "init": st.sampled_from([{"at": "rows"}, {"at": "means"}]),
})  # fmt: skip


@unless_refused(ANY_RATES, lambda drawn: lvqdash.run(BRIEF | drawn), count=30, least_accepted=0.7)
def test_any_rate_keeps_the_trace_or_is_said_to_diverge(result):
    assert result.relevances.mean(axis=1) == approx(np.ones(len(result.times)))
    assert result.status == "ok" or "diverge" in result.message
    offered = figures_for(result, Canvas())
    for name in ("points", "learned_plane", "relevances", "matrix", "eigenvalues"):
        json.dumps(offered[name](), allow_nan=False)
