"""The errors of runs on a table over time."""

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.training import matrix_price, rows_price
from lvqdash.simulation.matrix import matrix_in
from lvqdash.solvers.data.judging import wrong
from lvqdash.solvers.data.trainer import Probe, TableTrainer
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.solvers.tally import runs_in, with_run

LOSSES = ("error", "quantisation_error", "distortion")
_MOST_PAIRS = 50_000
"""The most pairs of a time and a training row that are measured at once.

Larger arrays are handed back to the system after each use, and fetching them anew takes as long as all the arithmetic.
"""
_FEWEST_TIMES = 20
"""A long table is still measured at so many times at once, so that it is not read anew for each."""


class Curves:
    """This measures runs at the scenario's times.

    Attributes:
        layout: The numbers that are averaged at each time. Each of the `LOSSES` has its mean over the "train" and the
            "test" rows, and those of the distances their "variance" over the latter. What does not apply is NaN.
            A learned matrix has no such variances, and ends with the columns' `relevances`.
    """

    def __init__(self, trainer: TableTrainer) -> None:
        self.trainer, fit = trainer, trainer.fit
        self.times: Floats = trainer.setup.timed.measured_times
        names = (f"{kind}_{loss}" for kind in ("train", "test", "variance") for loss in LOSSES)
        shapes = {"class_error": (max(len(fit.labels), 1),)}
        price = rows_price(trainer.K, len(fit.train.xi) + len(fit.test.xi), fit.N)
        if trainer.setup.has_matrix:
            shapes["relevances"] = (fit.N,)
            price += matrix_price(fit.N)
        self.layout = RowLayout(*names, **shapes)
        stops, self._places = np.unique(trainer.stops(self.times), return_inverse=True)
        self.probe = Probe(stops, self._measured, price)

    def _measured(self, states: Floats) -> Floats:
        """Return a row of the `layout` for each time."""
        at_once = max(_MOST_PAIRS // len(self.trainer.fit.train.xi), _FEWEST_TIMES)
        blocks = (states[first : first + at_once] for first in range(0, len(states), at_once))
        return np.concatenate([self._measured_at_once(block) for block in blocks])

    def _measured_at_once(self, states: Floats) -> Floats:
        """Return the same for a few times. The classes' errors are those of the held-out rows, if any."""
        judge, fit, has_matrix = self.trainer.judge, self.trainer.fit, self.trainer.setup.has_matrix
        found = self.layout.rows(np.full(len(states) * self.layout.size, np.nan))
        if has_matrix:
            found["relevances"] = matrix_in(states).diagonal(axis1=1, axis2=2)
        for kind, rows in ("train", fit.train), ("test", fit.test):
            if not len(rows.xi):
                continue
            nearest = judge.nearest_by_matrix(states, kind) if has_matrix else judge.nearest(states, rows.xi)
            winners, distances, quantisation_errors = nearest
            by_row = {"distortion": distances, "quantisation_error": quantisation_errors}
            if kind == "train":
                given = judge.classes_given(winners)
            if fit.is_labelled:
                by_row["error"] = wrong(given, winners, rows)
            if fit.is_labelled and (kind == "test" or not len(fit.test.xi)):
                members = rows.classes[:, None] == np.arange(len(fit.labels))
                sizes = members.sum(axis=0)
                found["class_error"] = by_row["error"] @ members / np.where(sizes, sizes, np.nan)
            for loss, values in by_row.items():
                found[f"{kind}_{loss}"] = values.mean(axis=1)
                if kind == "test" and loss != "error" and not has_matrix:
                    found[f"variance_{loss}"] = values.var(axis=1)
        return found.view(float)

    def _at_all_times(self, measured: Floats) -> Floats:
        """Return what the `probe` has measured as a flat row for each time, of which several may share a stop."""
        rows = measured.reshape(-1, self.layout.size)
        return rows[self._places[self._places < len(rows)]].ravel()

    def tallied(self, tally: Floats, measured: Floats) -> Floats:
        """Return the tally with one more run, of which the `probe` has measured these numbers."""
        return with_run(tally, self._at_all_times(measured))

    def train_further(self, replay: Replay, tally: Floats) -> None:
        """Train the runs that the tally lacks, and report the `tally` after each."""
        runs = self.trainer.setup.scenario.runs

        def with_next_run(tally: Floats) -> Floats:
            return self.tallied(tally, *self.trainer.follow(replay, runs_in(tally), [self.probe]))

        for later in replay.carried(with_next_run, tally, lambda tally: runs_in(tally) < runs):
            replay.report(runs_in(later) / runs, tally=later)

    def list_further(self, replay: Replay, tally: Floats) -> None:
        """Train the same runs, and at the end report the `tally`, the runs' `curves` in turn, and their `sizes`."""
        runs, curves = self.trainer.setup.scenario.runs, []
        for run in range(runs_in(tally), runs):
            curves.append(self._at_all_times(*self.trainer.follow(replay, run, [self.probe])))
            tally = with_run(tally, curves[-1])
            replay.report((run + 1) / runs)
        replay.report(None, tally=tally, curves=np.concatenate(curves), sizes=list(map(len, curves)))
