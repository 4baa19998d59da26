"""The task `batch`."""

from functools import partial
from typing import Any

import numpy as np

from lvqdash.jobs.journal import JournalledJob
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.training_set import Batch, TrainingSet
from lvqdash.solvers.training_set.batch import SCORES, train_all
from lvqdash.tasks import training_set
from lvqdash.tasks.result import MeanResult, Measure, Reading, cells, plain
from lvqdash.tasks.training_set import TrainingSetResult, loss_of

_MEASURES = ("error", "train_error", "e_train", "e_test", "match", "R", "Q")


class BatchResult(MeanResult):
    """For each α, means over the sets, and standard deviations under the same names with `_std`."""

    reported = ("alphas", *(name + end for name in _MEASURES for end in ("", "_std")))
    scenario: Batch

    def __init__(self, scenario: Batch, rows: Floats, theory: TrainingSetResult) -> None:
        """`rows` are those of `train_all`, as far as it has come."""
        M, count, supervised = len(scenario.clusters), len(scenario.alphas), scenario.rule.supervised
        self.scenario, self.theory = scenario, theory
        self._table = rows.reshape(-1, 2 * M + 4 + len(SCORES))
        self.complete = len(self._table) == count * scenario.runs and theory.complete
        self.runs, self.alphas = len(self._table) // count, np.array(scenario.alphas[: len(self._table)])
        groups = [self._table[index::count] for index in range(len(self.alphas))]
        mean, spread = (
            self._named(np.reshape(rows, (-1, self._table.shape[1])))
            for rows in ([g.mean(axis=0) for g in groups], [g.std(axis=0, ddof=len(g) > 1) for g in groups])
        )
        self.R, self.Q, self.e_train, self.e_test, self.R_std, self.Q_std, self.e_train_std, self.e_test_std = (
            table[name] for table in (mean, spread) for name in ("R", "Q", "e_train", "e_test")
        )
        self.error, self.train_error, self.error_std, self.train_error_std = (
            table[name] if supervised else None for table in (mean, spread) for name in ("error", "train_error")
        )
        self.match, self.match_std = (None if supervised else table["match"] for table in (mean, spread))

    def _named(self, table: Floats) -> dict[str, Floats]:
        M = len(self.scenario.clusters)
        R, Q, scores = np.split(table, [2 * M, 2 * M + 4], axis=1)
        return {"R": R.reshape(-1, 2, M), "Q": Q.reshape(-1, 2, 2)} | dict(zip(SCORES, scores.T, strict=True))

    def rows(self) -> list[dict[str, Any]]:
        series = {name: values for name in self.reported[1:] if (values := getattr(self, name)) is not None}
        return [
            cells(alpha=alpha, **{name: values[index] for name, values in series.items()})
            for index, alpha in enumerate(self.alphas)
        ]

    def reading(self, measure: Measure) -> Reading:
        """At the last α."""
        count = len(self.scenario.alphas)
        last = self._named(self._table[count - 1 :: count])
        values = list(map(partial(loss_of, self.scenario, measure.loss), last["R"], last["Q"]))
        return Reading(self.status, (plain(float(np.mean(values))),))


def compute(scenario: Batch, runner: Runner) -> BatchResult:
    theory = training_set.compute(scenario.as_task(TrainingSet), runner)
    job = JournalledJob(["batch", scenario.to_dict()], "Training", partial(train_all, scenario=scenario))
    found = runner.run(job).read("rows")
    return BatchResult(scenario, found.numbers if found else np.zeros(0), theory)
