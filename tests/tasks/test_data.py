"""Real training, against a separate implementation, plain NumPy and the theory."""

import csv
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import strategies as st

import lvqdash
from lvqdash import ScenarioError
from lvqdash.cli import main
from lvqdash.jobs.runner import Runner
from lvqdash.scenario import read_scenario
from lvqdash.tables.arrays import table_of
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from lvqdash.tasks.sweep import compute
from lvqdash.tasks.verdict import Gaps, verdict_on
from tests.properties import unless_refused
from tests.support import RULE_EXAMPLES, rule_id, scenario
from tests.tables.samples import HEADER, LABELS, NUMBERS, ROWS, text

HALVES, WINDOW = [range(5), range(5, 10)], {"name": "lvq21", "delta": 5}


def on(dataset=None, **changes):
    return scenario(**{"task": "data", "clusters": None, "dataset": dataset, "rule": "lvq1", "eta": 0.5} | changes)


def largest_gap(result):
    loss = result.scenario.loss
    return np.nanmax(np.abs(getattr(result, f"train_{loss}") - getattr(result, f"theory_{loss}"))[result.times >= 1])


def gaussian(rows=4000, N=60):
    random = np.random.default_rng(0)
    y = (random.random(rows) < 0.3).astype(int)
    return random.standard_normal((rows, N)) + 1.2 * np.eye(2, N)[y], y


@pytest.mark.parametrize(
    ("whiten", "rule", "theory", "train", "test"),
    [
        (True, "lvq1", [0.170, 0.112, 0.093, 0.091], [0.158, 0.108, 0.093, 0.091], [0.184, 0.143, 0.129, 0.126]),
        (True, "lfm", [0.259, 0.185, 0.141, 0.128], [0.252, 0.181, 0.144, 0.131], [0.268, 0.208, 0.173, 0.168]),
        (False, "lvq1", [0.242, 0.171, 0.142, 0.139], [0.337, 0.248, 0.193, 0.200], [0.352, 0.262, 0.211, 0.217]),
        (False, WINDOW, [0.242, 0.177, 0.150, 0.141], [0.311, 0.196, 0.118, 0.097], [0.322, 0.213, 0.151, 0.140]),
    ],
)
def test_the_digits_give_the_separate_implementations_errors(whiten, rule, theory, train, test):
    """It held out other rows, which alone moves the held-out error by about 0.015. Its clusters were always round."""
    result = lvqdash.run(
        on({"name": "digits", "classes": HALVES, "whiten": whiten}, rule=rule, times=[0.5, 2, 10, 40], runs=40)
    )
    assert lvqdash.run(result.fitted.to_dict() | {"features": None}).error == pytest.approx(theory, abs=0.01)
    assert result.train_error == pytest.approx(train, abs=0.03)
    assert result.test_error == pytest.approx(test, abs=0.035)
    assert (result.model_fits, largest_gap(result) < (0.02 if whiten else 0.03)) == (True, True)
    assert abs(result.theory_error[0] - result.train_error[0]) < (0.02 if whiten else 0.05)
    assert np.array_equal(lvqdash.run(result.to_dict()["fitted"]).error, result.theory_error)


def test_a_run_is_plain_training_on_the_rows():
    X, y = gaussian(200, 8)
    result = lvqdash.run(on(times=[0, 30], runs=1, seed=4, init={"off_plane": 0}), data=(X, y))
    fit, w = fit_to(table_of(X, y), Dataset(), 4), np.zeros((2, 8))
    for row in (np.random.default_rng([4, 0, 4]).random(240) * len(fit.train.xi)).astype(int):
        S = np.sum((fit.train.xi[row] - w) ** 2, axis=1).argmin()
        w[S] += 0.5 / 8 * (1 if fit.train.classes[row] == S else -1) * (fit.train.xi[row] - w[S])
    for rows, name in (fit.train, "train"), (fit.test, "test"):
        d = np.sum((rows.xi[:, None] - w) ** 2, axis=2)
        assert getattr(result, f"{name}_error")[-1] == np.mean(d.argmin(axis=1) != rows.classes)
        excess = np.mean(d.min(axis=1) - np.sum(rows.xi**2, axis=1)) / 2
        assert getattr(result, f"{name}_quantisation_error")[-1] == pytest.approx(excess)
    assert result.prototypes == pytest.approx(fit.units.mean + fit.units.spread * fit.units.standardised(w))


@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_on_gaussian_rows_every_rule_follows_its_theory(rule):
    start = {"R": [[0.3, -0.3], [-0.2, 0.2]], "off_plane": 0.1}
    result = lvqdash.run(on(rule=rule, times=[0, 2, 10], init=start, weight_decay=0.02), data=gaussian())
    loss = result.scenario.loss
    theory, real, spread = (getattr(result, name) for name in (f"theory_{loss}", f"train_{loss}", f"train_{loss}_std"))
    assert np.all(np.abs(real - theory) < 0.015 + 0.03 * np.abs(theory) + spread)
    assert result.model_fits if largest_gap(result) <= 0.03 else result.model_fits is None, result.verdict


def test_the_verdict_says_why_the_model_does_not_fit():
    X, y = gaussian(2000, 20)
    spiky = X.copy()
    spiky[:, :2] = 2 * np.eye(2)[y] + 0.1 * X[:, :2] + np.random.default_rng(1).choice([-6, 6, *[0] * 38], (2000, 2))
    # The classes are stretched across each other, so that their pooled covariance is round.
    crossed = X.copy()
    crossed[:, :2] = (np.array([[1, 1], [1, -1]]) @ (X[:, :2] * np.array([[0.2, 1.2], [2.0, 0.2]])[y]).T).T / 2**0.5
    crossed[:, :2] += y[:, None]
    for fields, data, words in [
        (on({"name": "breast_cancer", "whiten": False}, rule="lfm"), None, "class 0 fails a test for being Gaussian"),
        (on(), (X[:24], y[:24]), "17 training rows for 20 columns"),
        (on(), (spiky, y), "fails a test for being Gaussian"),
        (on({"whiten": False}), (crossed, y), "its cluster's variance along a line between two means"),
        (
            on({"name": "iris", "classes": [1, 2], "whiten": False}, rule="vq", runs=100),
            None,
            "for many columns, and this table has 4",
        ),
    ]:
        result = lvqdash.run(fields, data=data)
        assert (result.model_fits, words in result.verdict) == (False, True), result.verdict


@pytest.mark.parametrize(("factor", "is_beyond"), [(1e5, True), (1e-5, True), (30, False), (0.03, False)])
def test_the_verdict_says_when_rows_are_too_large_or_too_small_for_the_model(factor, is_beyond):
    X, y = gaussian(2000, 20)
    result = lvqdash.run(on({"standardise": False}, runs=1), data=(factor * X, y))
    assert result.verdict.endswith("beyond the limits of the model's clusters; standardise them.") == is_beyond


def test_noisy_runs_far_from_the_theory_do_not_count_as_a_fit():
    result = lvqdash.run(on(rule=WINDOW, eta=2.7, runs=3, times=None, alpha_max=40), data=(NUMBERS, LABELS))
    assert (result.model_fits is True, f"up to {largest_gap(result):.3f} from" in result.verdict) == (False, True)


def test_whitening_does_not_harm_rows_of_the_model():
    y = np.arange(1000) % 2
    X = np.random.default_rng(0).standard_normal((1000, 100)) + 4 * np.eye(1, 100) * y[:, None]
    result = lvqdash.run(on(eta=0.2, times=[40]), data=(X, y))
    assert [result.theory_error[-1], result.test_error[-1]] == pytest.approx([0.023, 0.023], abs=0.01)
    assert result.model_fits


def test_a_theory_that_diverges_is_known_up_to_there_and_is_compared():
    fields = on({"name": "wine", "classes": [0, 1]}, rule="lvq21", eta=2, times=None, alpha_max=100)
    result = lvqdash.run(fields)
    known = result.times <= result.theory.stopped_at
    assert (known.sum() > 100, np.array_equal(np.isfinite(result.theory_error), known)) == (True, True)
    exact = lvqdash.run(result.fitted.to_dict() | {"alpha_max": None, "times": result.times[known].tolist()})
    assert result.theory_error[known] == pytest.approx(exact.error)
    assert (result.model_fits, "In the theory: The prototypes diverge" in result.message) == (False, True)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"runs": 1}, "a single run"),
        ({"times": [0.5]}, "from α = 1 on"),
        ({"rule": "lvq21", "eta": 1, "runs": 3, "times": None, "alpha_max": 40}, "3 runs leave too much noise"),
    ],
)
def test_the_verdict_says_when_it_cannot_tell(changes, words):
    result = lvqdash.run(on("wine", **changes))
    assert (result.to_dict()["model_fits"], "cannot tell" in result.verdict) == (None, True)
    assert words in result.verdict


@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
@pytest.mark.parametrize("rule", ["lvq1", "lvq21", "vq", {"name": "ng", "lambda": 0.5}], ids=str)
def test_the_verdict_states_the_gap_of_the_drawn_error_and_excuses_none(name, rule):
    result = lvqdash.run(on(name, rule=rule, times=None, alpha_max=40))
    assert f"{largest_gap(result):.3f}" in result.verdict
    assert (result.model_fits is True) == (largest_gap(result) <= 0.03)


@pytest.mark.parametrize("shape", [(4000, 60), (300, 60), (150, 80), (200, 12)])
def test_gaussian_rows_are_never_blamed_for_their_shape(shape):
    X, y = gaussian(*shape)
    stretched = X @ np.random.default_rng(1).standard_normal((shape[1],) * 2)
    for rows, whiten in (X, True), (X, False), (stretched, False):
        fit = fit_to(table_of(rows, y), Dataset(whiten=whiten), 0)
        verdict = verdict_on(fit, Gaps(np.array([0.2]), np.array([0.001]), 20))
        assert verdict == (
            False,
            "The model does not fit these data: the training rows are up to 0.200 from the theory.",
        )


def test_the_verdict_on_generated_points_speaks_of_points_and_does_not_blame_a_class_of_two_clusters():
    clusters = [{"p": 0.25, "ell": 6, "label": 1}, {"p": 0.25, "ell": 0, "label": 1}, {"p": 0.5, "label": 2}]
    fit = lvqdash.run(on({"name": "clusters", "rows": 1000}, clusters=clusters, runs=1)).setup.fit
    assert verdict_on(fit, Gaps(np.array([0.2]), np.array([0.001]), 20)).words == (
        "The model does not fit these data: the training points are up to 0.200 from the theory. "
        "The theory is for many dimensions, and these points have 3."
    )


@pytest.mark.parametrize("rule", ["lvq1", "vq"])
def test_the_uncertainty_is_the_scatter_over_other_tables(rule):
    results = []
    for seed in range(40):
        y = np.arange(400) % 2
        X = np.random.default_rng(seed).standard_normal((400, 10)) + 2 * np.eye(1, 10) * y[:, None]
        results.append(lvqdash.run(on(rule=rule, times=[20], runs=3), data=(X, y)))
    name = f"test_{results[0].scenario.loss}"
    stated = np.mean([getattr(result, f"{name}_uncertainty") for result in results])
    assert stated == pytest.approx(np.std([getattr(result, name) for result in results]), rel=0.35)


def test_the_ranking_says_whether_the_theory_fits():
    fields = on({"name": "breast_cancer"}, task="ranking", times=[10])
    white, raw = (lvqdash.run(fields | {"dataset": fields["dataset"] | {"whiten": each}}) for each in (True, False))
    assert (white.model_fits, raw.to_dict()["model_fits"], "does not fit" in raw.verdict) == (True, False, True)
    for row in [*white.table, *raw.table]:
        assert (row.model_fits is True) == (abs(row.train_error - row.theory_error) <= 0.03)
    assert "off by" in str(raw.figures()["ranking"].data[0].cells.values)


def test_an_unsupervised_function_is_ranked_with_the_labels_that_suit_it():
    def k_means(d):
        return 1.0 * (d == d.min())

    ranked = lvqdash.run(on("wine", task="ranking", rule=k_means, times=[20], runs=6))
    row = next(row for row in ranked.table if row.title == "k_means")
    alone = lvqdash.run(on("wine", rule=k_means, eta=row.eta, times=[20], runs=6))
    assert [row.test_error, row.train_error] == pytest.approx([alone.test_error[-1], alone.train_error[-1]])
    assert (row.uncertainty, row.test_error < 0.1) == (pytest.approx(alone.test_error_uncertainty[-1]), True)


class InParts(Runner):
    def run(self, job):
        progress, self.parts = job.begin(), 0
        while not job.is_done(progress):
            job.advance(progress := progress.model_validate_json(progress.model_dump_json()))
            self.parts += 1
        return progress


@pytest.mark.parametrize(
    "changes", [{"times": [0, 0, 7, 6e4], "runs": 2}, {"task": "ranking", "times": [20], "runs": 3}]
)
def test_a_result_does_not_depend_on_how_it_is_cut(changes):
    whole, runner = lvqdash.run(fields := on("wine", **changes)), InParts()
    assert compute(read_scenario(fields), runner).to_dict() == pickle.loads(pickle.dumps(whole)).to_dict()
    assert runner.parts > 1


def test_a_run_does_not_depend_on_the_times_that_are_measured():
    fine, coarse = (lvqdash.run(on("wine", times=None, alpha_max=9, points=points)) for points in (None, 2))
    assert (len(fine.times), coarse.times.tolist()) == (200, [0, 9])
    assert coarse.test_error == pytest.approx(fine.test_error[[0, -1]])


def test_runs_that_diverge_end_the_curves():
    result = lvqdash.run(on("breast_cancer", rule="lvq21", eta=3, times=None, alpha_max=500))
    assert (result.status, result.stopped_at < 500, "diverge" in result.message) == ("diverged", True, True)
    assert np.isfinite(result.test_error).all()
    assert list(result.figures()) == ["curve", "plane", "prototypes", "class_errors", "points", "kmeans"]


def lvq1(d, labels, label):
    return (d == d.min()) * np.where(labels == label, 1.0, -1.0)


def test_a_function_is_trained_and_ranked_like_the_rule_that_it_copies():
    own, built_in = (lvqdash.run(on("wine", rule=rule)) for rule in (lvq1, "lvq1"))
    assert np.array_equal(own.test_error, built_in.test_error)
    assert (own.theory_error, own.fitted, "no theory" in own.verdict) == (None, None, True)
    assert list(own.figures()) == ["curve", "prototypes", "class_errors", "confusion", "points", "kmeans"]
    ranked = lvqdash.run(on("wine", task="ranking", rule=lvq1, times=[5], runs=3))
    copy, original = (
        next(row for row in ranked.table if row.title == title) for title in (own.scenario.rule.title, "LVQ1")
    )
    assert (copy.test_error, copy.theory_error) == (original.test_error, None)
    assert json.dumps([own.to_dict(), ranked.to_dict(), ranked.rows()])


def test_the_ranking_chooses_without_the_held_out_rows():
    X, y = gaussian(300, 10)
    before = lvqdash.run(fields := on(task="ranking", times=[10], runs=4), data=(X, y))
    best = lvqdash.run(on(rule=before.table[0].rule, eta=before.table[0].eta, times=[10], runs=4), data=(X, y))
    assert before.table[0].test_error == pytest.approx(best.test_error[-1])
    error = before.table[0].test_error
    assert before.table[0].uncertainty == pytest.approx((error * (1 - error) / 90) ** 0.5, rel=0.2)
    assert [row.validation_error for row in before.table] == sorted(
        min(each.validation_error for each in before.settings if each.title == row.title) for row in before.table
    )
    assert "within noise" in before.verdict
    X[best.test_rows] *= -1
    after = lvqdash.run(fields, data=(X, y))
    assert (after.settings, after.table[0].test_error > 0.5) == (before.settings, True)


def test_a_sweep_reads_the_held_out_error():
    fields = on(times=[5], runs=2, measure="error", sweep={"key": "dataset.test_share", "values": [0.2, 0.5]})
    alone = lvqdash.run(on({"test_share": 0.5}, times=[5], runs=2), data=(NUMBERS, LABELS))
    assert lvqdash.run(fields, data=(NUMBERS, LABELS)).measured[1] == alone.test_error
    both = lvqdash.run(
        on({"name": "wine", "classes": [0, 1]}, runs=1, sweep={"key": "dataset.whiten", "values": [0, 1]})
    )
    assert ([point.scenario.dataset.whiten for _, point in both.points], len(both.notes)) == ([False, True], 1)


@pytest.mark.parametrize(
    ("fields", "data", "words"),
    [
        (on(), None, "dataset: there is no table; give yours with --data"),
        (on(sweep={"key": "eta", "values": [1, 2]}), None, "dataset: there is no table"),
        (on(), (np.arange(240.0).reshape(120, 2) % 7, np.arange(120) % 40), "the column 'label' has 40 labels"),
        (on("/etc/passwd"), None, "dataset.name: '/etc/passwd' is not known"),
        (on({"file": "table.csv"}), None, "a scenario never names a file"),
        (on("wine"), (NUMBERS, LABELS), "dataset.name: names other data"),
        (scenario(), (NUMBERS, LABELS), "task: must be data or ranking"),
        (on("wine", clusters=[{"p": 1}]), None, "clusters: must be left out"),
        (on("wine", eta=0), None, "eta: must be above 0"),
        (on("wine", drift=1), None, "drift: must be 0"),
        (on("wine", prototypes=[0, 1, 1]), None, "class 2 has none"),
        (on("wine", task="ranking", K=2, rule="vq"), None, "a prototype for each of the 3 classes"),
        (on("wine", times=[1e9]), None, "would take about"),
        (on({"name": "wine", "classes": [[0, 1], [1, 2]]}), None, "the label 1 is listed twice"),
        (on(), (NUMBERS, LABELS[1:]), "a label for each of the 30 rows"),
        (on(), (NUMBERS[:, 0], LABELS), "X must be a dense matrix"),
        (on(), 7, "must be a pair"),
        (on(), "no-such.csv", "cannot read no-such.csv"),
    ],
)
def test_what_cannot_be_trained_is_refused(fields, data, words):
    with pytest.raises(ScenarioError) as caught:
        lvqdash.run(fields, data=data)
    assert words in str(caught.value)


def test_the_command_takes_a_table(tmp_path, capsys):
    table, file, out = (tmp_path / name for name in ("trees.csv", "scenario.json", "out.csv"))
    table.write_text("Trees\n" + text([HEADER, *ROWS], ";"), "utf-16")
    file.write_text(json.dumps(fields := on({"label": "kind"})))
    assert main(["run", str(file), "--data", str(table), "-o", str(out)]) == 0
    assert "Row 1 is left out" in capsys.readouterr().err
    errors = [float(row["test_error"]) for row in csv.DictReader(out.read_text().splitlines())]
    assert errors == lvqdash.run(fields, data=(NUMBERS, LABELS)).test_error.tolist()
    assert next(csv.DictReader(out.read_text().splitlines()))["label_column"] == "kind"
    assert main(["run", str(out), "--data", str(table), "-o", str(table)]) == 2
    assert "would overwrite the table" in capsys.readouterr().err


@pytest.mark.slow
def test_no_request_for_a_built_in_table_has_to_import_anything():
    program = (
        "import sys; from lvqdash.web.app import create_app; create_app();"
        "from lvqdash.web.site import SITE; from lvqdash.web.framework.callback import answer, Cache, Request;"
        "before = set(sys.modules);"
        "edits = [('source', 'breast_cancer'), ('view.beside', 'ranking')];"
        "answer(Request(path='/playground', edits=edits, advance=True), SITE, Cache.none());"
        "sys.exit(', '.join(set(sys.modules) - before | {'openpyxl'} & before) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


SMALL_TABLES = st.tuples(
    st.integers(6, 40), st.integers(1, 30), st.integers(2, 5), st.sampled_from([1e-200, 1, 1e200]), st.booleans(),
    st.booleans(), st.sampled_from(RULE_EXAMPLES), st.sampled_from([0.01, 0.3, 0.9]),
)  # fmt: skip


def trained_on_noise(drawn):
    rows, N, classes, scale, binary, whiten, rule, share = drawn
    X = np.random.default_rng(rows).standard_normal((rows, N))
    fields = on({"whiten": whiten, "test_share": share}, rule=rule, times=[0, 1], runs=2)
    return lvqdash.run(fields, data=(scale * (X > 0 if binary else X), np.arange(rows) % min(classes, 3)))


@unless_refused(SMALL_TABLES, trained_on_noise, 60, least_accepted=0.8)
def test_any_small_table_is_trained_or_refused_in_words(result):
    assert np.all((result.test_error >= 0) & (result.test_error <= 1))
    assert json.dumps(result.to_dict(), allow_nan=False)
    assert result.figures()
