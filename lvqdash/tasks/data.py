"""The task `data`."""

from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from lvqdash.jobs.journal import Journal
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats, Ints
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.solvers.data.curves import MEASURED, TALLIED, path_indices, train_runs
from lvqdash.solvers.data.trainer import Trainer
from lvqdash.solvers.data.uncertainty import standard_error
from lvqdash.status import Status
from lvqdash.tables.fit import Fit
from lvqdash.tables.table import Table
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult, reading_in_time, rows_in_time
from lvqdash.tasks.on_table import TableResult, job_on, prepared
from lvqdash.tasks.result import MeanResult, Measure, Reading
from lvqdash.tasks.verdict import Gaps, Verdict, cannot_tell, verdict_on

_SHOWN_ROWS = 400
_SETTLED = 1.0
"""The α from which theory and training are compared. Before it, few examples have been seen."""
_CURVES = (
    "theory_error", "theory_quantisation_error", *(name + end for name in MEASURED for end in ("", "_std")),
    "test_error_uncertainty", "test_quantisation_error_uncertainty",
)  # fmt: skip


class Projected(NamedTuple):
    """Points, seen from the fitted clusters."""

    R: Floats
    """Their dot products with the B."""
    across: Floats
    """That with a direction of large spread outside span(B)."""


class DataResult(TableResult, MeanResult):
    """The errors of real training, as means over the runs. Arrays have time first.

    A name with `_std` is the standard deviation over the runs, which all hold out the same rows. A name with
    `_uncertainty` is the standard error of the mean, which counts the held-out rows as well as the runs.
    """

    reported = (
        "stopped_at", "time_unit", "times", "label", "classes", *_CURVES, "fitted", "verdict", "elongation",
        "roundness", "notes", "columns", "prototypes", "test_rows",
    )  # fmt: skip
    made_of = ("theory",)
    scenario: Data
    time_unit = "alpha"

    def __init__(
        self, scenario: Data, table: Table, trainer: Trainer, journal: Journal, theory: DynamicsResult | None,
        compared: DynamicsResult | None,
    ) -> None:  # fmt: skip
        """`theory` is the whole curve, and `compared` the same run at the times that are measured."""
        self._compared, self.label = compared, trainer.fit.choice.label
        fit, self.scenario, self.theory, self.learner = trainer.fit, scenario, theory, trainer.learner
        self.fitted = theory and theory.scenario
        """The scenario of the task `dynamics`; None for a rule that is a function."""
        self.classes, self.notes, self.image = self.learner.classes, fit.notes, table.image
        self.elongation, self.roundness, self.N = fit.elongation, fit.roundness, fit.N
        self.test_rows: Ints = fit.split.test
        """The indices of the held-out rows, from 0."""
        self._read_tally(journal, fit)
        self.complete = journal.share == 1 and all(each is None or each.complete for each in (theory, compared))
        self.model_fits, self.verdict = self._judged(fit)
        self._read_path(journal, trainer, table)
        shown = np.unique(np.linspace(0, len(fit.train.xi) - 1, _SHOWN_ROWS).astype(int))
        self.sample = Projected(fit.train.xi[shown] @ fit.B.T, fit.train.xi[shown] @ fit.across)
        self.sample_classes: Ints = fit.train.classes[shown]

    def _read_tally(self, journal: Journal, fit: Fit) -> None:
        wanted, found = self.scenario.measured_times, journal.read("tally")
        self.runs = int(found.numbers[0]) if found else 0
        mean, squares = (found.numbers[1:] if found else np.zeros(0)).reshape(2, -1, len(TALLIED))
        count = int(np.isfinite(mean[:, 0]).sum())
        self.times, self.stopped_at = wanted[:count], None
        if found and count < len(wanted):
            self.status, self.stopped_at = Status.DIVERGED, float(self.times[-1]) if count else 0.0
        spread = np.sqrt(np.maximum(squares[:count], 0) / max(self.runs - 1, 1))
        self.train_error, self.train_quantisation_error, self.test_error, self.test_quantisation_error, over_rows = (
            mean[:count].T
        )
        self.train_error_std, self.train_quantisation_error_std = spread.T[:2]
        self.test_error_std, self.test_quantisation_error_std = spread.T[2:4]
        runs, error = max(self.runs, 1), self.test_error
        self.test_error_uncertainty = standard_error(fit, error * (1 - error), self.test_error_std**2 / runs)
        self.test_quantisation_error_uncertainty = standard_error(
            fit, over_rows, self.test_quantisation_error_std**2 / runs
        )

    def _read_path(self, journal: Journal, trainer: Trainer, table: Table) -> None:
        fit, found, wanted = trainer.fit, journal.read("path"), self.scenario.measured_times
        w = (found.numbers if found else np.zeros(0)).reshape(-1, trainer.K, fit.N)
        self.path_times = wanted[path_indices(len(wanted), trainer.K * fit.N)][: len(w)]
        """Those at which the prototypes of the first run are known."""
        self.path, self.path_Q = Projected(w @ fit.B.T, w @ fit.across), w @ w.transpose(0, 2, 1)
        self.columns, self.used = [table.names[index] for index in fit.used], fit.used
        self._w, self._units = w, fit.units

    @cached_property
    def standardised(self) -> Floats:
        """[path's time, prototype, column], in standard deviations from the column's mean."""
        return self._units.standardised(self._w)

    @cached_property
    def values(self) -> Floats:
        """The same in the table's units."""
        return self._units.mean + self._units.spread * self.standardised

    @property
    def prototypes(self) -> Floats | None:
        """[prototype, column] at the end of the first run, in the table's units."""
        return self.values[-1] if len(self.values) else None

    def _of_theory(self, name: str) -> Floats | None:
        """NaN after it has stopped."""
        if self._compared is None:
            return None
        known = dict(zip(self._compared.times.tolist(), getattr(self._compared, name).tolist(), strict=True))
        return np.array([known.get(time, np.nan) for time in self.times.tolist()])

    @cached_property
    def theory_error(self) -> Floats | None:
        """What the theory predicts for the training rows."""
        return self._of_theory("error")

    @cached_property
    def theory_quantisation_error(self) -> Floats | None:
        return self._of_theory("quantisation_error")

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

    def rows(self) -> list[dict[str, Any]]:
        return rows_in_time(self, _CURVES)

    def reading(self, measure: Measure) -> Reading:
        """Of the held-out rows."""
        return reading_in_time(self, measure._replace(loss=f"test_{measure.loss}"))


def compute(scenario: Data, runner: Runner) -> DataResult:
    table, fit, learner = prepared(scenario, runner)
    theory = dynamics.compute(scenario.learner(fit, Dynamics), runner) if scenario.rule.has_theory else None
    compared = theory
    if theory and theory.stopped_at is not None and not scenario.times:
        # A run that ends early reports a grid of its own.
        at_times = scenario.learner(fit, Dynamics, times=scenario.measured_times.tolist())
        compared = dynamics.compute(at_times, runner)
    trainer = Trainer(learner, fit, scenario.seed)
    runs = partial(train_runs, trainer=trainer, times=scenario.measured_times, runs=scenario.runs)
    job = job_on(scenario, table, "Training", runs)
    return DataResult(scenario, table, trainer, runner.run(job), theory, compared)
