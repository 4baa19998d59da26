"""The task `data`."""

from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from lvqdash.jobs.journal import Journal
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats, Ints
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.solvers.data.curves import MEASURED, path_indices, train_runs
from lvqdash.solvers.data.trainer import Trainer
from lvqdash.status import Status
from lvqdash.tables.table import Table
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult, reading_in_time, rows_in_time
from lvqdash.tasks.on_table import job_on, prepared
from lvqdash.tasks.result import Measure, Reading, Result
from lvqdash.tasks.verdict import verdict_on

_SHOWN_ROWS = 400
_SETTLED = 1.0
"""The α from which theory and training are compared. Before it, few examples have been seen."""
_CURVES = ("theory_error", "theory_quantisation_error", *(name + end for name in MEASURED for end in ("", "_std")))


class Projected(NamedTuple):
    """Points, seen from the fitted clusters."""

    R: Floats
    """Their dot products with the B."""
    across: Floats
    """That with a direction of large spread outside span(B)."""


class DataResult(Result):
    """Means over the runs, and standard deviations under the same names with `_std`. Arrays have time first."""

    reported = (
        "stopped_at", "time_unit", "times", "classes", *_CURVES, "fitted", "model_fits", "verdict", "elongation",
        "roundness", "notes", "columns", "prototypes", "test_rows",
    )  # fmt: skip
    scenario: Data
    time_unit = "alpha"

    def __init__(
        self, scenario: Data, table: Table, trainer: Trainer, journal: Journal, theory: DynamicsResult | None
    ) -> None:
        fit, self.scenario, self.theory, self.learner = trainer.fit, scenario, theory, trainer.learner
        self.fitted = theory and theory.scenario
        """The scenario of the task `dynamics`; None for a rule that is a function."""
        self.classes, self.notes, self.image = self.learner.classes, fit.notes, table.image
        self.elongation, self.roundness, self.N = fit.elongation, fit.roundness, fit.N
        self.test_rows: Ints = fit.split.test
        """The indices of the held-out rows, from 0."""
        self._read_tally(journal)
        self.complete = journal.share == 1 and (theory is None or theory.complete)
        self.model_fits, self.verdict = verdict_on(fit, scenario.dataset.whiten, *self._gaps())
        self._read_path(journal, trainer, table)
        shown = np.unique(np.linspace(0, len(fit.train.xi) - 1, _SHOWN_ROWS).astype(int))
        self.sample = Projected(fit.train.xi[shown] @ fit.B.T, fit.train.xi[shown] @ fit.across)
        self.sample_classes: Ints = fit.train.classes[shown]

    def _read_tally(self, journal: Journal) -> None:
        wanted, found = self.scenario.measured_times, journal.read("tally")
        self.runs = int(found.numbers[0]) if found else 0
        mean, squares = (found.numbers[1:] if found else np.zeros(0)).reshape(2, -1, len(MEASURED))
        count = int(np.isfinite(mean[:, 0]).sum())
        self.times, self.stopped_at = wanted[:count], None
        if found and count < len(wanted):
            self.status, self.stopped_at = Status.DIVERGED, float(self.times[-1]) if count else 0.0
        spread = np.sqrt(np.maximum(squares[:count], 0) / max(self.runs - 1, 1))
        self.train_error, self.train_quantisation_error, self.test_error, self.test_quantisation_error = mean[:count].T
        self.train_error_std, self.train_quantisation_error_std = spread.T[:2]
        self.test_error_std, self.test_quantisation_error_std = spread.T[2:]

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
        return self._units.scaling.undone(self._w)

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
        if self.theory is None:
            return None
        known = dict(zip(self.theory.times.tolist(), getattr(self.theory, name).tolist(), strict=True))
        return np.array([known.get(time, np.nan) for time in self.times.tolist()])

    @cached_property
    def theory_error(self) -> Floats | None:
        """What the theory predicts for the training rows."""
        return self._of_theory("error")

    @cached_property
    def theory_quantisation_error(self) -> Floats | None:
        return self._of_theory("quantisation_error")

    def _gaps(self) -> tuple[Floats, Floats]:
        """The error on the training rows less the theory's, and its standard error. A single run has none."""
        loss = self.scenario.loss
        if (theory := getattr(self, f"theory_{loss}")) is None or self.runs < 2:
            return np.zeros(0), np.zeros(0)
        late = (self.times >= _SETTLED) & np.isfinite(theory)
        # A quantisation error has no natural size.
        unit = np.maximum(np.abs(theory), 1)
        gaps, spread = (getattr(self, f"train_{loss}") - theory) / unit, getattr(self, f"train_{loss}_std") / unit
        return gaps[late], spread[late] / self.runs**0.5

    @property
    def message(self) -> str | None:
        if self.stopped_at is not None:
            return f"In real training the prototypes diverge after α = {self.stopped_at:.3g}."
        return self.theory.message if self.theory else None

    def rows(self) -> list[dict[str, Any]]:
        return rows_in_time(self, _CURVES)

    def reading(self, measure: Measure) -> Reading:
        """Of the held-out rows."""
        return reading_in_time(self, measure._replace(loss=f"test_{measure.loss}"))


def compute(scenario: Data, runner: Runner) -> DataResult:
    table, fit, learner = prepared(scenario, runner)
    theory = dynamics.compute(scenario.learner(fit, Dynamics), runner) if scenario.rule.has_theory else None
    trainer = Trainer(learner, fit, scenario.seed)
    runs = partial(train_runs, trainer=trainer, times=scenario.measured_times, runs=scenario.runs)
    job = job_on(scenario, table, "Training", runs)
    return DataResult(scenario, table, trainer, runner.run(job), theory)
