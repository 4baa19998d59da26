"""The task `data`: real training on a table, beside the theory of the clusters that are fitted to it."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from lvqdash.jobs.journal import Journal
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats, Ints
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.solvers.data.curves import MEASURED, TALLIED, path_indices, train_runs
from lvqdash.solvers.data.trainer import TableTrainer, standard_error
from lvqdash.solvers.tally import NO_RUNS
from lvqdash.tables.fit import Fit
from lvqdash.tables.table import Table
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.in_time import TalliedResult
from lvqdash.tasks.on_table import TableJob, TableResult, prepared
from lvqdash.tasks.result import Measure, Reading
from lvqdash.tasks.verdict import Gaps, Verdict, cannot_tell, verdict_on

_SHOWN_ROWS = 400
_SETTLED = 1.0
"""The α from which theory and training are compared. Before it, few examples have been seen."""


class Projected(NamedTuple):
    """Points, seen from the fitted clusters."""

    R: Floats
    """The points' dot products with the B, with the cluster as the last axis."""
    across: Floats
    """The points' dot products with a direction of large spread outside span(B)."""


class DataResult(TableResult, TalliedResult):
    """The errors of real training on a table, as means over the runs, which all hold out the same rows.

    Attributes:
        times: The times α, in examples per column, with the shape [time]. They end where a run diverges.
        time_unit: It is always "alpha".
        stopped_at: The last of the times if a run diverges after it, or else None.
        train_error, test_error: The shares of the training rows and of the held-out rows that are misclassified, with
            the shape [time].
        train_quantisation_error, test_quantisation_error: The means of (min_S d_S − ξ²)/2 over those rows, with the
            shape [time].
        train_error_std, test_error_std, train_quantisation_error_std, test_quantisation_error_std: The standard
            deviations of those over the runs, with the shape [time].
        test_error_uncertainty, test_quantisation_error_uncertainty: The standard errors of the means, which count the
            held-out rows as well as the runs, with the shape [time].
        theory_error, theory_quantisation_error: The theory's predictions for the training rows, with the shape [time].
            They are NaN after the theory has stopped, and None for a rule that is a function.
        fitted: The `Dynamics` scenario of the fitted clusters, or None for a rule that is a function.
        theory: The `DynamicsResult` of that scenario, or None likewise.
        model_fits: It is true if the theory describes the training rows, and None if that cannot be told.
        verdict: The same judgement in sentences.
        elongation: The classes' variance along the line between two means, over their average variance.
        roundness: The share of the directions over which the classes spread, which is near 1 for balls.
        label: The name of the column that the labels were taken from.
        classes: The labels of the classes.
        columns: The names of the columns that were used.
        prototypes: The last prototypes of the first run, in the table's units, with the shape [prototype, column].
        test_rows: The indices of the held-out rows, from 0.
        notes: A list of sentences on what was left out of the table, filled in or guessed.
        runs: The number of runs that have been made.
    """

    series = (
        "theory_error", "theory_quantisation_error", *(name + end for name in MEASURED for end in ("", "_std")),
        "test_error_uncertainty", "test_quantisation_error_uncertainty",
    )  # fmt: skip
    reported = (
        "stopped_at", "time_unit", "times", "label", "classes", *series, "fitted", "verdict", "elongation",
        "roundness", "notes", "columns", "prototypes", "test_rows",
    )  # fmt: skip
    scenario: Data

    def __init__(
        self, scenario: Data, table: Table, trainer: TableTrainer, journal: Journal, theory: DynamicsResult | None,
        compared: DynamicsResult | None,
    ) -> None:  # fmt: skip
        """`theory` is the whole curve, and `compared` the same run at the times that are measured."""
        fit = trainer.fit
        self.scenario, self.theory = scenario, theory
        self.fitted = theory.scenario if theory else None
        self.learner, self.classes = trainer.learner, trainer.learner.classes
        self.label, self.notes, self.test_rows = fit.choice.label, fit.notes, fit.split.test
        self.elongation, self.roundness, self.N = fit.elongation, fit.roundness, fit.N
        self.image = table.image
        self.complete = journal.share == 1 and all(each is None or each.complete for each in (theory, compared))
        self._read_errors(journal, fit)
        self.theory_error = self._at_own_times(compared, "error")
        self.theory_quantisation_error = self._at_own_times(compared, "quantisation_error")
        self.model_fits, self.verdict = self._judged(fit)
        self._read_path(journal, trainer, table)
        shown = np.unique(np.linspace(0, len(fit.train.xi) - 1, _SHOWN_ROWS).astype(int))
        self.sample = Projected(fit.train.xi[shown] @ fit.B.T, fit.train.xi[shown] @ fit.across)
        self.sample_classes: Ints = fit.train.classes[shown]

    def _read_errors(self, journal: Journal, fit: Fit) -> None:
        tally = journal.read("tally")
        found = self._read_tally(tally.numbers if tally else NO_RUNS, TALLIED, self.scenario.measured_times)
        self.train_error, self.train_error_std = found["train_error"]
        self.train_quantisation_error, self.train_quantisation_error_std = found["train_quantisation_error"]
        self.test_error, self.test_error_std = found["test_error"]
        self.test_quantisation_error, self.test_quantisation_error_std = found["test_quantisation_error"]
        runs, error = max(self.runs, 1), self.test_error
        self.test_error_uncertainty = standard_error(fit, error * (1 - error), self.test_error_std**2 / runs)
        self.test_quantisation_error_uncertainty = standard_error(
            fit, found["variance_over_rows"][0], self.test_quantisation_error_std**2 / runs
        )

    def _read_path(self, journal: Journal, trainer: TableTrainer, table: Table) -> None:
        """Read the prototypes of the first run, which are known at the `path_times`."""
        fit, found, wanted = trainer.fit, journal.read("path"), self.scenario.measured_times
        w = (found.numbers if found else np.zeros(0)).reshape(-1, trainer.K, fit.N)
        self.path_times = wanted[path_indices(len(wanted), trainer.K * fit.N)][: len(w)]
        self.path, self.path_Q = Projected(w @ fit.B.T, w @ fit.across), w @ w.transpose(0, 2, 1)
        self.columns, self.used = [table.names[index] for index in fit.used], fit.used
        self._w, self._units = w, fit.units

    @cached_property
    def standardised(self) -> Floats:
        """Return the first run's prototypes as [path time, prototype, column], in standard deviations from the mean."""
        return self._units.standardised(self._w)

    @cached_property
    def values(self) -> Floats:
        """Return the same as `standardised`, in the table's units."""
        return self._units.mean + self._units.spread * self.standardised

    @property
    def prototypes(self) -> Floats | None:
        """Return the last prototypes of the first run, in the table's units."""
        return self.values[-1] if len(self.values) else None

    def _at_own_times(self, theory: DynamicsResult | None, name: str) -> Floats | None:
        """Return a quantity of the theory at the times of real training, with NaN after the theory has stopped."""
        if theory is None:
            return None
        known = dict(zip(theory.times.tolist(), getattr(theory, name).tolist(), strict=True))
        return np.array([known.get(time, np.nan) for time in self.times.tolist()])

    def _judged(self, fit: Fit) -> Verdict:
        """Compare the error that is drawn, on the training rows, with the theory's."""
        loss = self.scenario.loss
        if self.theory is None:
            return cannot_tell("a rule that is a function has no theory to compare with")
        if not self.runs:
            return Verdict(None, "The theory is drawn, and real training is still to come.")
        theory = getattr(self, f"theory_{loss}")
        compared = (self.times >= _SETTLED) & np.isfinite(theory)
        if not compared.any():
            return cannot_tell(f"theory and training are compared from α = {_SETTLED:g} on, and do not both get so far")
        values = (getattr(self, f"train_{loss}") - theory)[compared]
        gaps = Gaps(values, getattr(self, f"train_{loss}_std")[compared] / self.runs**0.5, self.runs)
        last = self.times[compared][-1]
        if last == self.scenario.end:
            return verdict_on(fit, self.scenario.dataset.whiten, gaps)
        verdict = verdict_on(fit, self.scenario.dataset.whiten, gaps, f" until α = {last:.3g}")
        if verdict.fits:
            agreement = f"the training rows are within {gaps.largest:.3f} of the theory until α = {last:.3g}"
            return cannot_tell(f"{agreement}, where one of the two curves ends")
        return verdict

    @property
    def message(self) -> str | None:
        sentences = []
        if self.stopped_at is not None:
            sentences.append(f"In real training the prototypes diverge after α = {self.stopped_at:.3g}.")
        if self.theory and self.theory.message:
            sentences.append(f"In the theory: {self.theory.message}")
        return " ".join(sentences) or None

    def reading(self, measure: Measure) -> Reading:
        """Return the loss on the held-out rows."""
        return super().reading(measure._replace(loss=f"test_{measure.loss}"))


def compute(scenario: Data, runner: Runner) -> DataResult:
    """Fit clusters to the table, solve their theory, and train on the rows, as far as the runner allows."""
    table, fit, learner = prepared(scenario, runner)
    theory = dynamics.compute(scenario.learner(fit, Dynamics), runner) if scenario.rule.has_theory else None
    compared = theory
    if theory and theory.stopped_at is not None and not scenario.times:
        # A run that ends early reports a grid of its own.
        at_times = scenario.learner(fit, Dynamics, times=scenario.measured_times.tolist())
        compared = dynamics.compute(at_times, runner)
    trainer = TableTrainer(learner, fit, scenario.seed)
    runs = partial(train_runs, trainer=trainer, times=scenario.measured_times, runs=scenario.runs)
    journal = runner.run(TableJob(scenario, table, "Training", runs))
    return DataResult(scenario, table, trainer, journal, theory, compared)
