"""Choosing each rule's setting by cross-validation on the training rows, and testing it on the held-out ones."""

from collections import deque
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.data import RUNS_A_FOLD, Ranking, Trainee, measuring_cost
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.data.trainer import Trainer
from lvqdash.solvers.data.uncertainty import standard_error
from lvqdash.tables.fit import FOLDS, Rows, fit_to
from lvqdash.tables.table import Table

TESTED = ("index", "test_error", "uncertainty", "behind", "behind_uncertainty", "train_error", "train_noise")
"""What is reported of each rule. The index is that of its setting, and the noise is a standard error over the runs."""


def _mistakes(replay: Replay, trainer: Trainer, rows: Rows, runs: int, first: int = 0) -> Floats:
    """Return the variance of the mean error due to the runs, and then for each row the share of runs that err on it.

    A run that diverges errs on all.
    """
    end, fit = trainer.stops(np.array([trainer.learner.end])), trainer.fit
    matching = 0 if trainer.learner.rule.supervised else len(fit.train.xi)
    cost = measuring_cost(trainer.K, len(rows.xi) + matching, fit.N)

    def mistaken(w: Floats) -> Floats:
        return trainer.nearest(trainer.matched(w), rows)[0].astype(float)

    def with_run(sums: Floats) -> Floats:
        wrong = trainer.follow(replay, first + int(sums[0]), end, mistaken, cost)
        wrong = wrong if len(wrong) else np.ones(len(rows.xi))
        return sums + np.concatenate([1, wrong.mean() ** 2, wrong], axis=None)

    means = deque(replay.carried(with_run, np.zeros(2 + len(rows.xi)), lambda sums: sums[0] < runs), 1)[0] / runs
    return np.append(max(means[1] - means[2:].mean() ** 2, 0) / max(runs - 1, 1), means[2:])


def rank_rules(replay: Replay, scenario: Ranking, table: Table) -> None:
    """Report `validated`, the error of each setting; and `tested`, a row of `TESTED` for each rule from the best on."""
    entrants = scenario.entrants
    settings = [setting for own in entrants.values() for setting in own]
    all_runs = FOLDS * RUNS_A_FOLD * len(settings) + 2 * scenario.runs * len(entrants)

    def trainer(setting: Mapping[str, Any], fold: int | None) -> Trainer:
        fit = fit_to(table, scenario.dataset, scenario.seed, fold)
        return Trainer(scenario.learner(fit, Trainee, **setting), fit, scenario.seed)

    def validation_rows(fold: int) -> list[int]:
        """0 where so few rows are left that they cannot be fitted."""
        replay.spend(3000 + 0.2 * table.size)
        try:
            return [len(fit_to(table, scenario.dataset, scenario.seed, fold).test.xi)]
        except ScenarioError:
            return [0]

    def validated(setting: Mapping[str, Any], fold: int) -> list[float]:
        replay.spend(1000)
        own = trainer(setting, fold)
        return [_mistakes(replay, own, own.fit.test, RUNS_A_FOLD, scenario.runs + fold * RUNS_A_FOLD)[1:].sum()]

    wrong, rows = np.zeros(len(settings)), 0.0
    for fold in range(FOLDS):
        rows += (count := replay.once(partial(validation_rows, fold))[0])
        for index, setting in enumerate(settings if count else ()):
            wrong[index] += replay.once(partial(validated, setting, fold))[0]
            replay.report(RUNS_A_FOLD * (fold * len(settings) + index + 1) / all_runs)
    owns = np.split(np.arange(len(settings)), np.cumsum(list(map(len, entrants.values())))[:-1])
    chosen = sorted((int(own[wrong[own].argmin()]) for own in owns), key=lambda index: wrong[index])
    fit = fit_to(table, scenario.dataset, scenario.seed)

    def mistakes(index: int, rows: Rows) -> Floats:
        return _mistakes(replay, trainer(settings[index], None), rows, scenario.runs)

    best = replay.once(partial(mistakes, chosen[0], fit.test))

    def on_training_rows(index: int) -> list[float]:
        own = mistakes(index, fit.train)
        return [own[1:].mean(), own[0] ** 0.5]

    def tested(index: int) -> list[float]:
        training = replay.once(partial(on_training_rows, index))
        own = best if index == chosen[0] else mistakes(index, fit.test)
        error, behind = own[1:].mean(), own[1:] - best[1:]
        uncertainty = standard_error(fit, error * (1 - error), own[0])
        behind_uncertainty = standard_error(fit, behind.var(), own[0] + best[0])
        return [index, error, float(uncertainty), behind.mean(), float(behind_uncertainty), *training]

    found = []
    for index in chosen:
        found.append(replay.once(partial(tested, index)))
        replay.report(1 - 2 * scenario.runs * (len(chosen) - len(found)) / all_runs)
    replay.report(validated=wrong / max(rows, 1), tested=found)
