"""The errors of many runs on a table, and the path of the first."""

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats, Ints
from lvqdash.prices.training import rows_price
from lvqdash.scenario.data import MOST_IN_PATH
from lvqdash.solvers.data.trainer import TableTrainer
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.solvers.tally import NO_RUNS, runs_in, with_run

MEASURED = ("train_error", "train_quantisation_error", "test_error", "test_quantisation_error")
TALLIED = RowLayout(*MEASURED, "variance_over_rows")
"""The numbers that are averaged at each time. The last is that of the quantisation error over the held-out rows."""


def path_indices(count: int, size: int) -> Ints:
    """Return the indices of those of `count` times at which the prototypes, which are `size` numbers, are kept."""
    kept = min(max(MOST_IN_PATH // size, 2), count)
    return np.linspace(count - 1, 0, kept).round().astype(np.int64)[::-1]


def train_runs(replay: Replay, trainer: TableTrainer, times: Floats, runs: int) -> None:
    """Train so many runs, and measure each at these times.

    It reports the `path` of the first run, which is its prototypes at the `path_indices`, and after each run the
    `tally` of the rows of `TALLIED`.
    """
    fit, stops = trainer.fit, trainer.stops(times)
    distinct, places = np.unique(stops, return_inverse=True)
    cost = rows_price(trainer.K, len(fit.train.xi) + len(fit.test.xi), fit.N)

    def errors(w: Floats) -> Floats:
        w = trainer.matched(w)
        by_row = [*trainer.nearest(w, fit.train), *trainer.nearest(w, fit.test)]
        return np.column_stack([*(each.mean(axis=1) for each in by_row), by_row[-1].var(axis=1)])

    def with_next_run(tally: Floats) -> Floats:
        found = trainer.follow(replay, runs_in(tally), distinct, errors, cost).reshape(-1, TALLIED.size)
        return with_run(tally, found[places[places < len(found)]].ravel())

    on_path = stops[path_indices(len(times), trainer.K * fit.N)]
    replay.report(path=trainer.follow(replay, 0, on_path, lambda states: states[:, : trainer.K]))
    for tally in replay.carried(with_next_run, NO_RUNS, lambda tally: runs_in(tally) < runs):
        replay.report(runs_in(tally) / runs, tally=tally)
