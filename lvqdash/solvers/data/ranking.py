"""Choosing each rule's setting by cross-validation on the training rows, and testing it on the held-out ones."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.training import (
    rows_price,
)
from lvqdash.scenario.data import RUNS_A_FOLD, Ranking, Trainee
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.data.trainer import Trainer
from lvqdash.solvers.data.uncertainty import standard_error
from lvqdash.tables.fit import FOLDS, Rows, fit_to
from lvqdash.tables.table import Table

TESTED = ("index", "test_error", "uncertainty", "behind", "behind_uncertainty", "train_error", "train_noise")
"""What is reported of each rule. The index is that of its setting, and the noise is a standard error over the runs."""


def _mistakes(replay: Replay, trainer: Trainer, sets: Sequence[Rows], runs: int, first: int = 0) -> list[Floats]:
    """Train so many runs, and measure them on each set of rows. A run that diverges errs on all.

    For each set, return the variance of the mean error due to the runs, and then each row's share of runs that err.
    """
    end, fit = trainer.stops(np.array([trainer.learner.end])), trainer.fit
    ends = np.cumsum([len(rows.xi) for rows in sets])
    matching = 0 if trainer.learner.rule.supervised else len(fit.train.xi)
    cost = rows_price(trainer.K, int(ends[-1]) + matching, fit.N)

    def mistaken(w: Floats) -> Floats:
        w = trainer.matched(w)
        return np.hstack([trainer.nearest(w, rows)[0] for rows in sets]).astype(float)

    def with_run(sums: Floats) -> Floats:
        """The sums are of the runs, of each set's squared error, and of the mistakes on each row."""
        wrong = trainer.follow(replay, first + int(sums[0]), end, mistaken, cost)
        wrong = wrong if len(wrong) else np.ones(ends[-1])
        squares = [own.mean() ** 2 for own in np.split(wrong, ends[:-1])]
        return sums + np.concatenate([1, squares, wrong], axis=None)

    start = np.zeros(1 + len(sets) + ends[-1])
    means = deque(replay.carried(with_run, start, lambda sums: sums[0] < runs), 1)[0] / runs
    _, squares, *by_row = np.split(means, [1, 1 + len(sets), *(1 + len(sets) + ends[:-1])])
    return [
        np.append(max(square - own.mean() ** 2, 0) / max(runs - 1, 1), own)
        for square, own in zip(squares, by_row, strict=True)
    ]


def rank_rules(replay: Replay, scenario: Ranking, table: Table) -> None:
    """Report `validated`, the error of each setting; and `tested`, a row of `TESTED` for each rule from the best on."""
    entrants = scenario.entrants
    settings = [setting for own in entrants.values() for setting in own]
    all_runs = FOLDS * RUNS_A_FOLD * len(settings) + scenario.runs * len(entrants)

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
        (held_out,) = _mistakes(replay, own, [own.fit.test], RUNS_A_FOLD, scenario.runs + fold * RUNS_A_FOLD)
        return [held_out[1:].sum()]

    wrong, rows = np.zeros(len(settings)), 0.0
    for fold in range(FOLDS):
        rows += (count := replay.once(partial(validation_rows, fold))[0])
        for index, setting in enumerate(settings if count else ()):
            wrong[index] += replay.once(partial(validated, setting, fold))[0]
            replay.report(RUNS_A_FOLD * (fold * len(settings) + index + 1) / all_runs)
    owns = np.split(np.arange(len(settings)), np.cumsum(list(map(len, entrants.values())))[:-1])
    chosen = sorted((int(own[wrong[own].argmin()]) for own in owns), key=lambda index: wrong[index])
    fit = fit_to(table, scenario.dataset, scenario.seed)

    def trained(index: int) -> Floats:
        """Return the error on the training rows, its standard error, and the `_mistakes` on the held-out rows."""
        train, test = _mistakes(replay, trainer(settings[index], None), (fit.train, fit.test), scenario.runs)
        return np.concatenate([train[1:].mean(), train[0] ** 0.5, test], axis=None)

    of_best = replay.once(partial(trained, chosen[0]))
    best = of_best[2:]

    def tested(index: int) -> list[float]:
        training, own = np.split(of_best if index == chosen[0] else trained(index), [2])
        error, behind = own[1:].mean(), own[1:] - best[1:]
        uncertainty = standard_error(fit, error * (1 - error), own[0])
        behind_uncertainty = standard_error(fit, behind.var(), own[0] + best[0])
        return [index, error, float(uncertainty), behind.mean(), float(behind_uncertainty), *training]

    found = []
    for index in chosen:
        found.append(replay.once(partial(tested, index)))
        replay.report(1 - scenario.runs * (len(chosen) - len(found)) / all_runs)
    replay.report(validated=wrong / max(rows, 1), tested=found)
