"""Training on points with many prototypes, against plain NumPy and scikit-learn."""

import json

import numpy as np
import pandas
import pytest
from hypothesis import strategies as st
from sklearn import datasets, metrics
from sklearn.cluster import KMeans

import lvqdash
from lvqdash import ScenarioError
from lvqdash.prices.limit import training_estimate, whole_estimate
from lvqdash.scenario import read_scenario
from lvqdash.solvers.data.clusters import table_of_clusters
from lvqdash.tasks.sweep import compute
from tests.properties import unless_refused
from tests.support import RULE_EXAMPLES, rule_id
from tests.tasks.test_data import InParts

RAW = {"standardise": False, "test_share": 0}
X = np.random.default_rng(1).standard_normal((90, 3)) * [1, 2, 0.5] + [10, -3, 0]
SHAPES = ["blobs", "ring", "moons", "spirals", "xor"]


def fields(dataset=None, **changes):
    given = {"task": "data", "dataset": dataset, "rule": "vq", "eta": 0.3, "epochs": 3, "runs": 1} | changes
    return {key: value for key, value in given.items() if value is not None}


def run(dataset=None, data=None, **changes):
    return lvqdash.run(fields(dataset, **changes), data=data)


def distances(rows, w):
    return np.sum((rows[:, None] - w) ** 2, axis=2)


def trained(start, strengths, eta=lambda share: 0.3):
    """Show the rows of X three times in turn. Both functions get the share of the run that has passed."""
    w, count = np.array(start, float), 3 * len(X)
    for n in range(count):
        x, share = X[n % len(X)], (n + 0.5) / count
        w += eta(share) / 3 * strengths(np.sum((x - w) ** 2, axis=1), share)[:, None] * (x - w)
    return w


def on_grid(rows, lam):
    def strengths(d, share):
        row, column = np.divmod(np.arange(len(d)), len(d) // rows)
        g2 = (row - row[d.argmin()]) ** 2 + (column - column[d.argmin()]) ** 2
        return np.exp(-g2 / (2 * lam(share) ** 2))

    return strengths


def by_rank(lam):
    def strengths(d, share):
        weights = np.exp(-d.argsort().argsort() / lam(share))
        return weights / weights.sum()

    return strengths


def winner(d, share):
    return 1.0 * (d == d.min())


@pytest.mark.parametrize(
    ("rule", "K", "strengths"),
    [
        ("vq", 1, winner),
        ("vq", 64, winner),
        ({"name": "ng", "lambda": 3}, 20, by_rank(lambda _: 3)),
        ({"name": "som", "lambda": 1.5}, 7, on_grid(1, lambda _: 1.5)),
        ({"name": "som", "lambda": 0.8, "rows": 3}, 12, on_grid(3, lambda _: 0.8)),
        ({"name": "som", "lambda": 0, "rows": 2}, 6, winner),
    ],
)
def test_a_run_is_a_few_lines_of_numpy(rule, K, strengths):
    result = run(RAW, X, rule=rule, order="in_turn", init={"at": X[-K:] + 0.1})
    w = trained(X[-K:] + 0.1, strengths)
    assert result.prototypes == pytest.approx(w)
    assert result.distortion[-1] == pytest.approx(distances(X, w).min(axis=1).mean())
    assert np.array_equal(result.predict(X + 0.3), distances(X + 0.3, w).argmin(axis=1))
    assert (result.times[-1], result.epochs[-1]) == (90, 3)
    assert (result.train_error, result.test_distortion, result.confusion, result.fitted) == (None,) * 4


@pytest.mark.parametrize(("name", "strengths"), [("ng", by_rank), ("som", lambda lam: on_grid(1, lam))])
def test_the_rate_and_the_neighbourhood_fall_by_their_factors(name, strengths):
    changes = {"rule": {"name": name, "lambda": 2}, "eta_decay": 10, "lambda_decay": 8}
    result = run(RAW, X, order="in_turn", init={"at": X[:4]}, **changes)
    w = trained(X[:4], strengths(lambda share: 2 / 8**share), lambda share: 0.3 / 10**share)
    assert result.prototypes == pytest.approx(w, abs=0.02)
    assert np.abs(w - trained(X[:4], strengths(lambda _: 2))).max() > 0.3


def test_the_theory_follows_a_decay_and_counts_epochs():
    result = run("wine", rule="lvq1", eta=1, eta_decay=100, epochs=2)
    end = 2 * (178 - len(result.test_rows)) / 13
    assert result.fitted.end == pytest.approx(end)
    assert result.fitted.eta.at(np.array([0, end / 2, end])) == pytest.approx([1, 0.1, 0.01], rel=0.01)
    assert np.isfinite(result.theory_error).all()


@pytest.mark.parametrize(("dataset", "K"), [("blobs", 5), ("ring", 20), ({"name": "digits"} | RAW, 10)], ids=str)
def test_batch_k_means_is_scikit_learns(dataset, K):
    result = run(dataset, K=K, init={"at": "rows"})
    rows = result.training_rows
    theirs = KMeans(K, init=result.start, n_init=1, tol=0, algorithm="lloyd").fit(rows)
    assert result.k_means == pytest.approx(theirs.cluster_centers_, abs=1e-9)
    assert result.k_means_distortion == pytest.approx(theirs.inertia_ / len(rows))


def test_on_line_k_means_with_a_falling_rate_ends_where_batch_k_means_does():
    result = run("blobs", init={"at": "means"}, epochs=40, eta_decay=100)
    assert result.distortion[-1] == pytest.approx(result.k_means_distortion, rel=0.01)


def test_the_distortion_of_rows_far_from_the_origin_keeps_its_digits():
    near, far = (run(RAW, rows, K=4) for rows in (X, X + 1e8))
    assert far.distortion == pytest.approx(near.distortion, rel=1e-5)
    assert far.k_means_distortion == pytest.approx(near.k_means_distortion, rel=1e-5)


@pytest.mark.parametrize(("name", "K"), [("breast_cancer", 2), ("breast_cancer", 8), ("iris", 3), ("digits", 20)])
def test_a_classifier_is_judged_as_by_scikit_learn(name, K):
    rows, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    result = run({"name": name, "whiten": False}, rule="lvq1", K=K)
    true, given = labels[result.test_rows], result.predict(rows[result.test_rows])
    assert np.array_equal(result.confusion, metrics.confusion_matrix(true, given))
    assert result.test_error[-1] == pytest.approx(1 - metrics.accuracy_score(true, given))
    assert result.class_error[-1] == pytest.approx(1 - metrics.recall_score(true, given, average=None))
    if name != "breast_cancer":
        assert (result.roc, result.auc) == (None, None)
        return
    spread = result.training_rows.std(axis=0)
    d = distances(rows[result.test_rows] / spread, result.prototypes / spread)
    score = d[:, 0::2].min(axis=1) - d[:, 1::2].min(axis=1)
    assert result.auc == pytest.approx(metrics.roc_auc_score(true, score))
    assert result.roc == pytest.approx(np.column_stack(metrics.roc_curve(true, score)[:2]))
    assert result.class_names == ["malignant", "benign"]


@pytest.mark.parametrize(("name", "K"), [("iris", 1), ("iris", 12), ("digits", 2)])
def test_few_or_many_prototypes_without_labels_each_take_the_most_frequent_label(name, K):
    rows, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    result = run(RAW, (rows, labels), K=K)
    winners = distances(result.training_rows, result.prototypes).argmin(axis=1)
    right = sum(np.bincount(labels[winners == S]).max(initial=0) for S in set(winners))
    assert result.train_error[-1] == pytest.approx(1 - right / len(rows))
    assert np.trace(result.confusion) == right == np.sum(result.predict(rows) == labels)


def test_the_starts():
    rows, labels = datasets.load_iris(return_X_y=True)

    def start(at, **changes):
        return run({"test_share": 0}, (rows, labels), rule="lvq1", init={"at": at}, **changes).start

    means = np.array([rows[labels == label].mean(axis=0) for label in range(3)])
    assert start("means") == pytest.approx(means)
    twice = start("means", K=6)
    assert (np.abs(twice[:3] - twice[3:]).min() > 0, np.abs(twice[3:] - means).max() < 0.03) == (True, True)
    assert start("origin", K=6) == pytest.approx(np.tile(rows.mean(axis=0), (6, 1)), abs=0.03)
    assert start(means + 1) == pytest.approx(means + 1)
    d = distances(start("rows", K=30), rows)
    assert (d.min(axis=1).max() < 1e-18, labels[d.argmin(axis=1)].tolist()) == (True, [0, 1, 2] * 10)
    assert start(None, K=6) == pytest.approx(start("rows", K=6))
    assert start(None) == pytest.approx(start("origin"))


def test_a_prototype_that_wins_no_row_is_dead():
    result = run(RAW, X, init={"at": [X[0], [99, 99, 99], X[1]]})
    assert (result.dead.tolist(), result.scene.dead.tolist()) == ([1], [False, True, False])


@pytest.mark.parametrize(
    ("dataset", "changes", "why"),
    [
        ("moons", {}, "Gaussian clusters in many dimensions"),
        ("iris", {"K": 6}, "2 to 5 prototypes"),
        ("iris", {"init": {"at": "rows"}}, "start at the origin"),
        ("iris", {"rule": {"name": "som", "lambda": 1}}, "a map"),
        ({"name": "iris", "labelled": False}, {}, "no labels"),
    ],
)
def test_one_phrase_says_why_there_is_no_theory(dataset, changes, why):
    result = run(dataset, **changes)
    assert (result.theory, result.model_fits, why in result.verdict) == (None, None, True)


@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_clusters_shown_once_in_turn_are_a_walkthrough(rule):
    learner = {
        "clusters": [{"p": 0.6, "ell": 2}, {"p": 0.4, "v": 2}], "overlaps": [[1, -0.3], [-0.3, 1]], "K": 3,
        "rule": rule, "eta": 0.1, "alpha_max": 20, "seed": 3, "label_noise": 0.1, "weight_decay": 0.02,
        "init": {"R": [[0, 1], [1, -1], [0.5, 2]]},
    }  # fmt: skip
    dataset = {"name": "clusters", "rows": 40, "test_share": 0}
    ours = run(dataset, epochs=None, order="in_turn", **learner).scene
    theirs = lvqdash.run(learner | {"task": "walkthrough"}).scene
    for name in ("points", "classes", "times", "w", "k_means", "half_widths", "dead", "arrive_in_turn"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name)), name
    for name in ("points", "winners", "moves"):
        assert getattr(ours.singles, name) == pytest.approx(getattr(theirs.singles, name)), name


def test_many_points_of_clusters_follow_their_own_theory():
    clusters = {"clusters": [{"p": 0.7}, {"p": 0.3}], "rule": "lvq1", "eta": 0.5, "alpha_max": 10}
    result = run({"name": "clusters", "rows": 5000, "dimension": 50}, epochs=None, runs=10, **clusters)
    assert (result.model_fits, result.theory_error[-1]) == (True, lvqdash.run(clusters).error[-1])
    assert result.distortion[-1] == pytest.approx(result.theory_distortion[-1], abs=0.1)


def test_the_frames_of_a_scene_are_moments_of_the_run():
    scene = run("ring", K=8, epochs=20).scene
    singles, steps = scene.singles, np.diff(scene.shown)
    assert (np.all(steps[:60] == 1), steps[-1] > 100, scene.shown[-1]) == (True, True, 20 * scene.epoch)
    assert np.diff(scene.w[:61], axis=0) == pytest.approx(
        singles.moves[..., None] * (singles.points[:, None] - scene.w[:60])
    )
    assert scene.w[-9] == pytest.approx(run("ring", K=8, epochs=None, alpha_max=scene.times[-9]).prototypes)


def test_a_run_with_many_prototypes_does_not_depend_on_how_it_is_cut():
    given = fields("digits", rule={"name": "som", "lambda": 1, "rows": 8}, K=64, epochs=20, runs=2, points=9)
    whole, cut = lvqdash.run(given), compute(read_scenario(given), InParts())
    assert (cut.to_dict(), cut.scene.w.tolist()) == (whole.to_dict(), whole.scene.w.tolist())


def test_new_rows_are_taken_by_name_or_with_the_columns_that_were_left_out():
    frame = pandas.DataFrame(X, columns=list("abc")).assign(same=1.0, town="Aa")
    result = run(None, (frame, np.where(X[:, 0] > 10, "big", "small")), rule="lvq1")
    given = result.predict(X)
    assert (result.columns, np.mean((given == "big") == (X[:, 0] > 10)) > 0.85) == (list("abc"), True)
    assert given.tolist() == result.predict(frame[["c", "a", "b"]]).tolist() == result.predict(frame.values).tolist()
    with pytest.raises(ScenarioError, match="with 3 or 5 columns"):
        result.predict(X[:, :2])


def test_the_elbow_is_a_sweep_over_the_prototypes():
    swept = run("blobs", measure="distortion", sweep={"key": "K", "values": [1, 5]}, eta=0.05, init={"at": "means"})
    one, five = swept.measured[:, -1]
    assert one == pytest.approx(swept.points[0].result.training_rows.var(axis=0).sum(), rel=0.05)
    assert five < 0.2 * one


@pytest.mark.parametrize(("changes", "words"), [({"eta": 9}, "overshoots; lower η"), ({"rule": "lvq21"}, "pushes")])
def test_a_run_that_diverges_says_why(changes, words):
    result = run("blobs", epochs=200, **changes)
    assert (result.status, words in result.message, "after epoch" in result.message) == ("diverged", True, True)
    assert (result.confusion, np.isfinite(result.scene.w).all()) == (None, True)


@pytest.mark.parametrize(
    ("given", "data", "words"),
    [
        (fields(RAW, K=11), X[:10], "K: there are 10 training rows for 11 prototypes"),
        (fields(rule="lvq1"), X, "rule: LVQ1 learns from labels, and these rows have none; choose vq, ng or som"),
        (fields(task="ranking"), X, "these rows have none"),
        (fields({"points": [[0, 0, 1], [1, 1, 1]]}, rule="lvq1"), None, "needs two classes"),
        (fields("ring", rule={"name": "som", "lambda": 1, "rows": 3}, K=10), None, "rule.rows: is 3, .* K = 9 or 12"),
        (fields("ring", rule={"name": "som", "lambda": 1, "rows": 3}), None, "K = 2 prototypes do not fill"),
        (fields("ring", K=65), None, "K: must be a whole number from 1 to 64"),
        (fields("ring", alpha_max=3), None, "epochs: stands in place of alpha_max"),
        (fields("ring", epochs=None), None, "alpha_max: is required, unless epochs"),
        (fields("ring", K=3, init={"at": [[0, 0]]}), None, "init.at: must list a point for each of the 3"),
        (fields("ring", init={"at": [[0, 0, 1]]}), None, "init.at.0: must have a number for each of the 2 columns"),
        (fields("ring", init={"at": "row s?"}), None, "init.at: .* is not known"),
        (fields("ring", init={"R": [[0, 1], [1, 0]]}), None, "init.R: is a start for the theory"),
        (fields("ring", eta={"times": [0, 1], "values": [1, 0]}, eta_decay=2), None, "eta_decay: must be 1"),
        (fields("clusters"), None, "clusters: is required"),
        (fields({"name": "iris", "test_share": 0}, task="ranking"), None, "test_share: must be above 0"),
        ({"clusters": [{"p": 1}], "rule": {"name": "som", "lambda": 1}, "eta": 1, "alpha_max": 1}, None, "a map is"),
    ],
)
def test_what_cannot_be_trained_gets_a_message(given, data, words):
    with pytest.raises(ScenarioError, match=words):
        lvqdash.run(given, data=data)


PAINTED = st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2), st.integers(1, 3)), min_size=1, max_size=30)
UNLABELLED = [rule for rule in RULE_EXAMPLES if rule["name"] in ("vq", "ng")] + [{"name": "som", "lambda": 2}]
ANY_RUN = st.builds(
    fields,
    st.builds(dict, name=st.sampled_from([*SHAPES, "iris"]), test_share=st.sampled_from([0, 0.3, 0.9]))
    | st.builds(dict, points=PAINTED, labelled=st.sampled_from([None, None, False])),
    rule=st.sampled_from(UNLABELLED) | st.sampled_from(RULE_EXAMPLES),
    K=st.sampled_from([None, None, None, 1, 6, 64]),
    eta=st.sampled_from([0.01, 0.5, 10]),
    eta_decay=st.sampled_from([1, 1000]),
    epochs=st.sampled_from([0.001, 2]),
    init=st.builds(dict, at=st.sampled_from(["origin", "rows", "means"])),
    points=st.just(5),
)


@unless_refused(ANY_RUN, lvqdash.run, 80, least_accepted=0.4)
def test_any_run_on_points_is_trained_or_refused_in_words(result):
    assert np.all(result.distortion >= 0)
    assert result.k_means_distortion <= result.distortion[0] + 1e-9
    assert result.scene.w.shape[:2] == (len(result.scene.times), len(result.prototypes))
    assert json.dumps([result.to_dict(), result.rows()], allow_nan=False)
    assert result.figures()


def test_prototypes_that_are_too_few_for_the_classes_take_those_of_their_rows():
    points = [[x, 0, x] for x in (0, 1, 1, 1, 10, 11, 11, 11)]
    result = run({"points": points, "test_share": 0}, init={"at": [[0, 0], [10, 0]]})
    assert (result.prototype_labels, result.train_error[-1]) == ([1, 11], 0.25)


def test_label_noise_on_one_class_gets_the_message_of_one_class():
    with pytest.raises(ScenarioError, match="needs two classes"):
        run("clusters", clusters=[{"p": 1}], rule="lvq1", label_noise=0.2)


def test_the_points_of_clusters_are_drawn_anew_only_if_they_change():
    def table(**changes):
        given = {"clusters": [{"p": 0.5}, {"p": 0.5}], "rule": "lvq1"} | changes
        return table_of_clusters(read_scenario(fields("clusters", **given)))

    assert table() is table(eta=1, K=6, rule="vq", epochs=7)
    assert table(label_noise=0.3, rule="vq").digest == table().digest
    others = [table(), table(seed=1), table(label_noise=0.3), table(clusters=[{"p": 0.2}, {"p": 0.8}])]
    assert len({each.digest for each in others}) == 4


def test_a_built_in_table_is_priced_at_its_own_size():
    scenario = read_scenario(fields("iris", K=3))
    assert whole_estimate(scenario) == training_estimate(scenario, lvqdash.run(scenario).setup.fit, 3)


def test_an_example_on_both_prototypes_moves_neither_under_sato_and_yamadas_form():
    result = run({"points": [[1, 2, 1], [1, 2, 2]]}, rule={"name": "glvq", "v_g": 1, "normalised": True})
    assert (result.status, result.prototypes.tolist()) == ("ok", [[1, 2], [1, 2]])
