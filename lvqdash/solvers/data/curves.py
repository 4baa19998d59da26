"""The errors of many runs on a table, and the path of the first."""

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats, Ints
from lvqdash.prices.training import (
    rows_price,
)
from lvqdash.scenario.data import MOST_IN_PATH
from lvqdash.solvers.data.trainer import Trainer

MEASURED = ("train_error", "train_quantisation_error", "test_error", "test_quantisation_error")
TALLIED = (*MEASURED, "variance of the quantisation error over the held-out rows")


def path_indices(count: int, size: int) -> Ints:
    """The times at which prototypes of `size` numbers are kept."""
    kept = min(max(MOST_IN_PATH // size, 2), count)
    return np.linspace(count - 1, 0, kept).round().astype(np.int64)[::-1]


def train_runs(replay: Replay, trainer: Trainer, times: Floats, runs: int) -> None:
    """Reports the `path`, and the `tally`: the runs, then [(mean, summed squares of deviations), time, `TALLIED`]."""
    fit, stops = trainer.fit, trainer.stops(times)
    distinct, places = np.unique(stops, return_inverse=True)
    cost = rows_price(trainer.K, len(fit.train.xi) + len(fit.test.xi), fit.N)

    def errors(w: Floats) -> Floats:
        w = trainer.matched(w)
        by_row = [*trainer.nearest(w, fit.train), *trainer.nearest(w, fit.test)]
        return np.column_stack([*(each.mean(axis=1) for each in by_row), by_row[-1].var(axis=1)])

    def with_run(tally: Floats) -> Floats:
        """Welford's method. Times after a run has diverged become NaN."""
        done, (mean, squares) = int(tally[0]), tally[1:].reshape(2, len(times), len(TALLIED))
        found = trainer.follow(replay, done, distinct, errors, cost).reshape(-1, len(TALLIED))
        table = np.pad(found, [(0, len(distinct) - len(found)), (0, 0)], constant_values=np.nan)[places]
        moved = mean + (table - mean) / (done + 1)
        return np.concatenate([done + 1, moved, squares + (table - mean) * (table - moved)], axis=None)

    replay.report(path=trainer.follow(replay, 0, stops[path_indices(len(times), trainer.K * fit.N)], np.ravel))
    for tally in replay.carried(with_run, np.zeros(1 + 2 * len(times) * len(TALLIED)), lambda tally: tally[0] < runs):
        replay.report(tally[0] / runs, tally=tally)
