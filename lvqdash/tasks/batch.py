"""The task `batch`: two prototypes that are really trained on stored sets, in N dimensions."""

from functools import partial
from typing import Any

import numpy as np

from lvqdash.jobs.journal import JournalledJob
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.training_set import Batch, TrainingSet
from lvqdash.solvers.training_set.batch import measured_layout, train_all
from lvqdash.tasks import training_set
from lvqdash.tasks.result import MeanResult, Measure, Reading, plain, rows_of
from lvqdash.tasks.training_set import TrainingSetResult, loss_of

_MEASURES = ("error", "train_error", "e_train", "e_test", "match", "R", "Q")


class BatchResult(MeanResult):
    """Two prototypes after training on stored sets of each size α = P/N, as means over the sets.

    `error` and `train_error` are None for VQ and Neural Gas, and `match` is None for a supervised rule.

    Attributes:
        alphas: The sizes, in the scenario's order, with the shape [alpha].
        error: The share of new examples that are misclassified, with the shape [alpha].
        train_error: The share of the stored examples that are misclassified, with the shape [alpha].
        e_train: The rule's mean cost on the stored examples, without weight decay, with the shape [alpha].
        e_test: The same cost on new examples, with the shape [alpha].
        match: |cos| of the angle between the prototypes' axis and the line of the centres, with the shape [alpha].
        R: The overlaps w_S·B_σ, with the shape [alpha, prototype, cluster]. For VQ and Neural Gas, the first prototype
            is the one nearer to the first centre.
        Q: The overlaps w_S·w_T, with the shape [alpha, prototype, prototype].
        error_std, train_error_std, e_train_std, e_test_std, match_std, R_std, Q_std: The standard deviations of those
            over the sets, in the same shapes.
        runs: The number of sets of each size that have been trained on.
        theory: The `TrainingSetResult` of the same settings.
    """

    reported = ("alphas", *(name + end for name in _MEASURES for end in ("", "_std")))
    scenario: Batch

    def __init__(self, scenario: Batch, rows: Floats, theory: TrainingSetResult) -> None:
        """Summarise the `rows` that `train_all` has reported so far."""
        self.scenario, self.theory = scenario, theory
        layout, count = measured_layout(scenario), len(scenario.alphas)
        table = rows.reshape(-1, layout.size)
        self.complete = len(table) == count * scenario.runs and theory.complete
        self.runs = len(table) // count
        self.alphas = np.array(scenario.alphas[: len(table)])
        self._at_last_size = layout.rows(table[count - 1 :: count])
        by_size = [table[index::count] for index in range(len(self.alphas))]
        mean = layout.rows([sets.mean(axis=0) for sets in by_size])
        spread = layout.rows([sets.std(axis=0, ddof=1 if len(sets) > 1 else 0) for sets in by_size])
        absent = ("match",) if scenario.rule.supervised else ("error", "train_error")

        def summary(name: str) -> tuple[Any, Any]:
            return (None, None) if name in absent else (mean[name], spread[name])

        self.R, self.R_std = summary("R")
        self.Q, self.Q_std = summary("Q")
        self.e_train, self.e_train_std = summary("e_train")
        self.e_test, self.e_test_std = summary("e_test")
        self.error, self.error_std = summary("error")
        self.train_error, self.train_error_std = summary("train_error")
        self.match, self.match_std = summary("match")

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each α."""
        return rows_of(alpha=self.alphas, **{name: getattr(self, name) for name in self.reported[1:]})

    def reading(self, measure: Measure) -> Reading:
        """Return for `error` the loss on new examples at the last α, as a mean over the sets."""
        if measure.name != "error":
            return super().reading(measure)
        losses = [loss_of(self.scenario, measure.loss, row["R"], row["Q"]) for row in self._at_last_size]
        return Reading(self.status, (plain(float(np.mean(losses))),))


def compute(scenario: Batch, runner: Runner) -> BatchResult:
    """Solve the theory and train on the stored sets, as far as the runner allows."""
    theory = training_set.compute(scenario.as_task(TrainingSet), runner)
    job = JournalledJob(["batch", scenario.to_dict()], "Training", partial(train_all, scenario=scenario))
    found = runner.run(job).read("rows")
    return BatchResult(scenario, found.numbers if found else np.zeros(0), theory)
