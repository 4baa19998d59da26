"""The task `data`: real training on actual points, beside the theory of the clusters that stand for them."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lvqdash.jobs.job import PART
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats, Ints
from lvqdash.prices.limit import training_estimate
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.schema.errors import ScenarioError
from lvqdash.simulation.matrix import matrix_in
from lvqdash.solvers.data.curves import LOSSES, Curves
from lvqdash.solvers.data.first_run import FirstRun, Trained
from lvqdash.solvers.data.judging import standard_error
from lvqdash.solvers.data.matrix_theory import MatrixTheory, matrix_theory
from lvqdash.solvers.data.setup import Setup
from lvqdash.solvers.data.trainer import TableTrainer
from lvqdash.solvers.tally import NO_RUNS, mean_and_spread
from lvqdash.tables.new_rows import used_columns
from lvqdash.tables.table import Table
from lvqdash.tasks import dynamics
from lvqdash.tasks.columns import Offer
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.in_time import RunRecord, TalliedResult, run_record
from lvqdash.tasks.on_table import TableJob, TableResult, prepared
from lvqdash.tasks.result import Measure, Reading
from lvqdash.tasks.scene import Scene
from lvqdash.tasks.table_run import TableRun
from lvqdash.tasks.verdict import MATRIX_THEORY, Gaps, Verdict, cannot_tell, no_theory, trained_on, verdict_on
from lvqdash.threads import on_one_thread

_SETTLED = 1.0
"""The α from which theory and training are compared. Before it, few examples have been seen."""
_QUICK_RUNS = PART / 4
"""Further runs follow a slider at once if all of them take less work than this."""
_OVERSHOOTING = 2.0
"""A step of more than this share of the way leaves a prototype further from the example than it was."""
_OF_EACH_RUN = (
    "train_error", "test_error", "distortion", "test_distortion", "train_quantisation_error", "test_quantisation_error",
    "class_error", "relevances",
)  # fmt: skip


class DataResult(TableResult, TalliedResult):
    """Real training on actual points. Its curves are means over the runs, which all hold out the same rows.

    What is said of the held-out rows is None if there are none, and what needs labels is None without them.

    Attributes:
        times: The times α, in examples per column, with the shape [time]. They end where a run diverges.
        time_unit: It is always "alpha".
        epochs: The same times in epochs.
        stopped_at: The last of the times if a run diverges after it, or else None.
        train_error, test_error: The shares of the training rows and of the held-out rows that are misclassified, with
            the shape [time].
        distortion, test_distortion: The mean squared distance from those rows to their nearest prototypes, in the
            coordinates and under the metric with which they are trained, with the shape [time].
        train_quantisation_error, test_quantisation_error: The means of (min_S d_S − ξ²)/2 over those rows, with the
            shape [time].
        train_error_std, test_error_std, distortion_std, test_distortion_std, train_quantisation_error_std,
            test_quantisation_error_std: The standard deviations of those over the runs, with the shape [time].
        test_error_uncertainty, test_distortion_uncertainty, test_quantisation_error_uncertainty: The standard errors
            of the means, which count the held-out rows as well as the runs, with the shape [time]. With a learned
            matrix there is only the first.
        class_error: The share of each class that is misclassified, with the shape [time, class]. Like the next three,
            it is of the held-out rows, or of the training rows if none are held out.
        confusion: The number of rows by their true and their given class, at the end of the first run.
        roc, auc: The ROC curve of that run for two classes, as [point, (false positive rate, true positive rate)], and
            the area under it. The second class is the positive one.
        relevances: The diagonal of the learned matrix Λ, with the shape [time, column] and the mean 1 over the
            `columns`. It is None without a `metric_rate`. Λ acts on the coordinates that are trained on. Whitening
            keeps one of those for each column, and takes from it what it shares with the others within the classes.
        relevance_matrix: The first run's last Λ, with the shape [column, column].
        theory_error, theory_distortion, theory_quantisation_error: The theory's predictions for the training rows, with
            the shape [time]. They are NaN after the theory has stopped, and None where there is no theory. That of a
            learned matrix predicts the error alone.
        theory_is_approximate: It is true if the theory is that of a learned matrix, and else None.
        theory_relevances: That theory's `relevances`, with the shape [time, column].
        fitted: The `Dynamics` scenario of the clusters that stand for the rows. It is None where there is no theory,
            and with a learned matrix.
        theory: The `DynamicsResult` of that scenario, or None likewise.
        model_fits: It is true if the theory describes the training rows, and None if that cannot be told.
        verdict: The same judgement in sentences, or the reason why there is no theory.
        elongation: The classes' variance along the line between two means, over their average variance.
        roundness: The share of the directions over which the classes spread, which is near 1 for balls.
        label: The name of the column that the labels were taken from.
        classes: The labels of the classes.
        class_names: The name of each class, as a page shows it.
        columns: The names of the columns that were used.
        prototypes: The last prototypes of the first run, in the table's units, with the shape [prototype, column].
        start: Its first prototypes, likewise.
        prototype_labels: The label that each of them gives at the end.
        dead: The indices of those that are the nearest to no training row at the end, from 0.
        k_means: The centres of batch k-means on the training rows from the same start, like `prototypes`.
        k_means_distortion: Their distortion.
        training_rows: The training rows in the table's units, with the shape [row, column].
        test_rows: The indices of the held-out rows, from 0.
        notes: A list of sentences on what was left out of the table, filled in or guessed.
        runs: The number of runs that have been made.
        each_run: If the scenario's `each_run` is true, a list with a record for each run, and else None. A record's
            keys are attributes too. It has the run's own `status`, `stopped_at`, `times` and `epochs`, which go on
            where another run has diverged, and its own errors, distortions, `class_error` and `relevances`, by the
            names above. `rows_of_runs()` gives the list as a table.
    """

    series = (
        "theory_error", "theory_quantisation_error", "train_error", "train_error_std", "train_quantisation_error",
        "train_quantisation_error_std", "test_error", "test_error_std", "test_quantisation_error",
        "test_quantisation_error_std", "test_error_uncertainty", "test_quantisation_error_uncertainty", "epochs",
        "theory_distortion", "distortion", "distortion_std", "test_distortion", "test_distortion_std",
        "test_distortion_uncertainty", "class_error", "relevances", "theory_relevances",
    )  # fmt: skip
    reported = (
        "stopped_at", "time_unit", "times", "label", "classes", "class_names", *series, "confusion", "roc", "auc",
        "fitted", "verdict", "elongation", "roundness", "notes", "columns", "prototypes", "prototype_labels", "dead",
        "k_means", "k_means_distortion", "test_rows", "relevance_matrix", "theory_is_approximate", "each_run",
    )  # fmt: skip
    scenario: Data

    def __init__(
        self, table: Table, curves: Curves, trained: Trained | None, tally: Floats, listed: list[Floats],
        theory: DynamicsResult | None, compared: DynamicsResult | MatrixTheory | None,
    ) -> None:  # fmt: skip
        """`theory` is the whole curve, and `compared` the same run at the times that are measured.

        With a learned matrix there is no `theory`, and `compared` is the matrix's own. `listed` has the flat rows
        of each run, if the scenario asks for them.
        """
        self.setup: Setup[Data] = curves.trainer.setup
        self.scenario, self.theory, fit = self.setup.scenario, theory, self.setup.fit
        self.first_run = trained and TableRun(self.setup, trained)
        """The first run, or None while a page waits for it."""
        self.matrix_theory = compared if isinstance(compared, MatrixTheory) else None
        """The approximate theory of a learned matrix, if there is one."""
        self.theory_is_approximate = True if self.matrix_theory else None
        self.fitted = theory.scenario if theory else None
        self.classes, self.class_names = self.setup.classes or None, fit.class_titles or None
        self.label, self.notes, self.test_rows = fit.choice.label, fit.notes, fit.split.test
        self.columns, self.image = fit.columns, table.image
        self._read_errors(curves, tally)
        if self.scenario.each_run:
            self.each_run = [self._record(curves, measured) for measured in listed]
        self.complete = self.runs == self.scenario.runs and all(
            each is None or each.complete for each in (theory, compared)
        )
        self.theory_error = self._at_own_times(compared, "error") if fit.is_labelled else None
        self.theory_quantisation_error = self._at_own_times(compared, "quantisation_error") if theory else None
        self.theory_relevances = self._at_own_times(self.matrix_theory, "relevances")
        self.model_fits, self.verdict = self._judged()

    def _read_errors(self, curves: Curves, tally: Floats) -> None:
        fit, found = self.setup.fit, self._read_tally(tally, curves.layout, curves.times)
        self.epochs = self.times * fit.N / len(fit.train.xi)
        losses = [loss for loss in LOSSES if fit.is_labelled or loss != "error"]
        known = {f"train_{loss}": found[f"train_{loss}"] for loss in losses}
        uncertainty = {}
        for loss in losses if len(fit.test.xi) else ():
            mean, spread = known[f"test_{loss}"] = found[f"test_{loss}"]
            if loss != "error" and self.setup.has_matrix:
                continue
            over_rows = mean * (1 - mean) if loss == "error" else found[f"variance_{loss}"][0]
            uncertainty[loss] = standard_error(fit, over_rows, spread**2 / max(self.runs, 1), loss != "distortion")

        def read(name: str) -> tuple[Any, Any]:
            return known.get(name, (None, None))

        self.train_error, self.train_error_std = read("train_error")
        self.test_error, self.test_error_std = read("test_error")
        self.distortion, self.distortion_std = read("train_distortion")
        self.test_distortion, self.test_distortion_std = read("test_distortion")
        self.train_quantisation_error, self.train_quantisation_error_std = read("train_quantisation_error")
        self.test_quantisation_error, self.test_quantisation_error_std = read("test_quantisation_error")
        self.test_error_uncertainty: Any = uncertainty.get("error")
        self.test_distortion_uncertainty: Any = uncertainty.get("distortion")
        self.test_quantisation_error_uncertainty: Any = uncertainty.get("quantisation_error")
        self.class_error: Any = found["class_error"][0] if fit.is_labelled else None
        self.relevances: Any = found["relevances"][0] if self.setup.has_matrix else None

    def _record(self, curves: Curves, measured: Floats) -> RunRecord:
        fit, run = self.setup.fit, curves.layout.rows(measured)
        own: dict[str, Floats | None] = dict.fromkeys(_OF_EACH_RUN)
        for name in _OF_EACH_RUN:
            if getattr(self, name) is not None:
                own[name] = run["train_distortion" if name == "distortion" else name].copy()
        return run_record(curves.times, len(run), epochs=curves.times[: len(run)] * fit.N / len(fit.train.xi), **own)

    def _at_own_times(self, theory: DynamicsResult | MatrixTheory | None, name: str) -> Floats | None:
        """Return a quantity of the theory at the times of real training, with NaN after the theory has stopped."""
        if theory is None:
            return None
        values, places = getattr(theory, name), {time: index for index, time in enumerate(theory.times.tolist())}
        padded = np.concatenate([values, np.full((1, *values.shape[1:]), np.nan)])
        return padded[[places.get(time, -1) for time in self.times.tolist()]]

    @property
    def any_theory(self) -> DynamicsResult | MatrixTheory | None:
        """Return whichever theory is laid over training: that of the clusters, or that of a learned matrix."""
        return self.theory or self.matrix_theory

    @property
    def theory_name(self) -> str:
        """Return what that theory is called, without an article."""
        return MATRIX_THEORY if self.matrix_theory else "theory"

    def distortion_of(self, quantisation_error: Floats) -> Floats:
        """Return the distortion of the training rows that goes with a quantisation error E, which is 2E + ⟨ξ²⟩."""
        xi = self.setup.fit.train.xi
        return 2 * quantisation_error + np.vdot(xi, xi) / len(xi)

    @property
    def theory_distortion(self) -> Floats | None:
        """Return the theory's distortion at each of the `times`."""
        return None if self.theory_quantisation_error is None else self.distortion_of(self.theory_quantisation_error)

    def _judged(self) -> Verdict:
        """Compare the rule's own loss on the training rows with the theory's."""
        loss, fit, has_matrix = self.scenario.loss, self.setup.fit, self.setup.has_matrix
        if self.any_theory is None:
            return no_theory(self.setup.why_no_theory)
        if not self.runs:
            return Verdict(None, f"The {self.theory_name} is drawn, and real training is still to come.")
        theory = getattr(self, f"theory_{loss}")
        compared = (self.times >= _SETTLED) & np.isfinite(theory)
        if not compared.any():
            why = f"theory and training are compared from α = {_SETTLED:g} on, and do not both get so far"
            return cannot_tell(why, has_matrix)
        values = (getattr(self, f"train_{loss}") - theory)[compared]
        gaps = Gaps(values, getattr(self, f"train_{loss}_std")[compared] / self.runs**0.5, self.runs)
        last = self.times[compared][-1]
        if last == self.setup.timed.end:
            return verdict_on(fit, gaps, has_matrix=has_matrix)
        verdict = verdict_on(fit, gaps, f" until α = {last:.3g}", has_matrix)
        if verdict.fits:
            agreement = f"the {trained_on(fit)} are within {gaps.largest:.3f} of the theory until α = {last:.3g}"
            return cannot_tell(f"{agreement}, where one of the two curves ends", has_matrix)
        return verdict

    @property
    def elongation(self) -> float | None:
        """Return the `Fit.elongation`, if Gaussian clusters stand for the rows."""
        return self.setup.fit.elongation if self.setup.learner and self.classes else None

    @property
    def roundness(self) -> float | None:
        """Return the `Fit.roundness`, likewise."""
        return self.setup.fit.roundness if self.setup.learner and self.classes else None

    @property
    def scene(self) -> Scene | None:
        """Return the first run among its points, or None while a page waits for it."""
        return self.first_run.scene if self.first_run else None

    @property
    def ended(self) -> TableRun | None:
        """Return the first run, if it has reached its end."""
        return self.first_run if self.first_run and not self.first_run.trained.has_diverged else None

    def _in_units(self, name: str, *index: int) -> Floats | None:
        return self.setup.fit.values(getattr(self.first_run.trained, name)[index]) if self.first_run else None

    @property
    def prototypes(self) -> Floats | None:
        """Return the last prototypes of the first run, in the table's units."""
        return self._in_units("path", -1)

    @property
    def start(self) -> Floats | None:
        """Return the first prototypes of the first run, in the table's units."""
        return self._in_units("path", 0)

    @property
    def relevance_matrix(self) -> Floats | None:
        """Return the first run's last Λ, in the coordinates that are trained on."""
        matrix = self.first_run.trained.matrix if self.first_run else None
        return None if matrix is None or matrix.last_state is None else matrix_in(matrix.last_state).copy()

    @property
    def k_means(self) -> Floats | None:
        """Return the last centres of batch k-means, in the table's units."""
        return self._in_units("k_means")

    @property
    def k_means_distortion(self) -> float | None:
        """Return the distortion of the training rows under batch k-means."""
        return self.first_run.k_means_distortion if self.first_run else None

    @property
    def training_rows(self) -> Floats:
        """Return the training rows in the table's units."""
        return self.setup.fit.values(self.setup.fit.train.xi)

    @cached_property
    def prototype_labels(self) -> list[Any] | None:
        """Return the label that each prototype gives at the end of the first run, or None if it is no class's."""
        if not self.ended or not self.classes:
            return None
        return [self.classes[index] if index >= 0 else None for index in self.ended.given]

    @property
    def dead(self) -> Ints | None:
        """Return the indices of the prototypes that win no training row at the end of the first run."""
        return np.flatnonzero(self.ended.wins == 0) if self.ended else None

    @property
    def confusion(self) -> Ints | None:
        """Return the number of rows by their true and their given class."""
        return self.ended.confusion if self.ended and self.classes else None

    @property
    def roc(self) -> Floats | None:
        """Return the ROC curve, if there are two classes."""
        return self.ended.roc if self.ended else None

    @property
    def auc(self) -> float | None:
        """Return the area under the ROC curve."""
        return None if self.roc is None else float(np.trapezoid(self.roc[:, 1], self.roc[:, 0]))

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the first run's labels for new rows, or without labels the winners' numbers, counted from 0.

        X has the shape [row, column], in the table's own units. It has either the `columns` that were used, or all of
        the table's columns besides that of the labels. A missing value gets its column's mean.
        """
        if not self.ended:
            raise ScenarioError("the first run has diverged, so its prototypes predict nothing")
        fit = self.setup.fit
        winners = self.ended.winners(fit.coordinates(used_columns(X, fit)))
        labels = self.prototype_labels
        if labels is None:
            return winners
        return np.array(labels, dtype=None if len(set(map(type, labels))) == 1 else object)[winners]

    def _about_divergence(self) -> str:
        """Return the sentences on when real training diverges, and on what would keep it from that."""
        when = (
            f"α = {self.stopped_at:.3g}" if self.scenario.epochs is None else f"epoch {self.epochs.max(initial=0):.3g}"
        )
        step = self.setup.timed.fastest_rate / self.setup.fit.N
        if step > _OVERSHOOTING:
            cause = f"A step goes up to {step:.3g} times the way to its example, and overshoots; lower η."
        elif self.setup.has_matrix and step * self.setup.fit.N > _OVERSHOOTING:
            cause = "The rule pushes them away, or the matrix makes steps overshoot; lower η or ρ, or try another rule."
        elif self.scenario.rule.supervised:
            cause = "The rule pushes them away; try another rule, a narrower window or weight decay."
        else:
            cause = "Try a lower η."
        return f"In real training the prototypes diverge after {when}. {cause}"

    @property
    def message(self) -> str | None:
        sentences = []
        if self.stopped_at is not None:
            sentences.append(self._about_divergence())
        if self.any_theory and self.any_theory.message:
            sentences.append(f"In the {self.theory_name}: {self.any_theory.message}")
        return " ".join(sentences) or None

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each time. Each says so if its theory is approximate."""
        mark = {"theory_is_approximate": True} if self.theory_is_approximate else {}
        return [row | mark for row in super().rows()]

    def offer(self) -> Offer:
        """Count as lacking whatever the first run has not given by its end, such as `auc` for three classes."""
        offer = super().offer()
        lacking = set(offer.undecided) - {"stopped_at"} if self.ended else set()
        undecided = [name for name in offer.undecided if name not in lacking]
        return offer._replace(undecided=undecided, lacking={*offer.lacking, *lacking})

    def reading(self, measure: Measure) -> Reading:
        """Return for `error` the loss on the held-out rows, or on the training rows if none are."""
        rows = "test" if len(self.test_rows) else "train"
        return super().reading(measure._replace(loss=f"{rows}_{measure.loss}"))


def _theories(setup: Setup[Data], runner: Runner) -> tuple[DynamicsResult | None, DynamicsResult | MatrixTheory | None]:
    """Return the theory's whole curve, and the same run at the times that are measured, as `DataResult` takes them."""
    if setup.why_no_theory:
        return None, None
    if setup.has_matrix:
        with on_one_thread():
            return None, matrix_theory(setup, runner)
    theory = dynamics.compute(setup.on_model(Dynamics), runner)
    if theory.stopped_at is None or setup.scenario.times:
        return theory, theory
    # A run that ends early reports a grid of its own.
    return theory, dynamics.compute(setup.on_model(Dynamics, times=setup.timed.measured_times.tolist()), runner)


def compute(scenario: Data, runner: Runner) -> DataResult:
    """Train the first run, solve the theory if there is one, and train the other runs, as far as the runner allows."""
    table, setup = prepared(scenario, runner)
    curves = Curves(TableTrainer(setup))
    first, work = FirstRun(curves), 1e6 * training_estimate(scenario, setup.fit, setup.K).seconds
    one = scenario.model_copy(update={"runs": 1})
    is_quick = 1e6 * training_estimate(one, setup.fit, setup.K).seconds < PART
    trained = first.read(runner.run(TableJob(one, table, "Training", first.train, is_quick)))
    theories = _theories(setup, runner)
    tally = trained.tally if trained else NO_RUNS
    listed = [mean_and_spread(tally)[0]] if trained else []
    if trained and scenario.runs > 1:
        further = partial(curves.list_further if scenario.each_run else curves.train_further, tally=tally)
        journal = runner.run(TableJob(scenario, table, "Training again", further, work < _QUICK_RUNS))
        tally = found.numbers if (found := journal.read("tally")) else tally
        if (joined := journal.read("curves")) and (sizes := journal.read("sizes")):
            listed += np.split(joined.numbers, sizes.numbers.cumsum()[:-1].astype(np.int64))
    return DataResult(table, curves, trained, tally, listed, *theories)
