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
from lvqdash.tables.fit import FOLDS, fit_to
from lvqdash.tables.table import Table


def _mistakes(replay: Replay, trainer: Trainer, runs: int, first: int = 0) -> Floats:
    """The variance of the mean error due to the runs; then for each held-out row, the share of them that err on it.

    A run that diverges errs on all.
    """
    rows, end = trainer.fit.test, trainer.stops(np.array([trainer.learner.end]))
    cost = measuring_cost(trainer.K, len(rows.xi), trainer.fit.N)

    def mistaken(w: Floats) -> Floats:
        return trainer.nearest(w, rows)[0].astype(float)

    def with_run(sums: Floats) -> Floats:
        wrong = trainer.follow(replay, first + int(sums[0]), end, mistaken, cost)
        wrong = wrong if len(wrong) else np.ones(len(rows.xi))
        return sums + np.concatenate([1, wrong.mean() ** 2, wrong], axis=None)

    means = deque(replay.carried(with_run, np.zeros(2 + len(rows.xi)), lambda sums: sums[0] < runs), 1)[0] / runs
    return np.append(max(means[1] - means[2:].mean() ** 2, 0) / max(runs - 1, 1), means[2:])


def _standard_error(by_row: Floats, of_runs: float) -> float:
    """Of a mean over rows. One more mistake is allowed for, so that a few rows without any give no certainty."""
    return float(np.sqrt((np.sum((by_row - by_row.mean()) ** 2) + 1) / len(by_row) ** 2 + of_runs))


def rank_rules(replay: Replay, scenario: Ranking, table: Table) -> None:
    """Reports `validated`, the error of each setting; and `tested`, a row for each rule from the best on.

    A row is the index of its setting, its held-out error, how far that is behind the best's, and their standard errors.
    """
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
        return [_mistakes(replay, trainer(setting, fold), RUNS_A_FOLD, scenario.runs + fold * RUNS_A_FOLD)[1:].sum()]

    wrong, rows = np.zeros(len(settings)), 0.0
    for fold in range(FOLDS):
        rows += (count := replay.once(partial(validation_rows, fold))[0])
        for index, setting in enumerate(settings if count else ()):
            wrong[index] += replay.once(partial(validated, setting, fold))[0]
            replay.report(RUNS_A_FOLD * (fold * len(settings) + index + 1) / all_runs)
    owns = np.split(np.arange(len(settings)), np.cumsum(list(map(len, entrants.values())))[:-1])
    chosen = sorted((int(own[wrong[own].argmin()]) for own in owns), key=lambda index: wrong[index])
    best = replay.once(lambda: _mistakes(replay, trainer(settings[chosen[0]], None), scenario.runs))

    def tested(index: int) -> list[float]:
        own = best if index == chosen[0] else _mistakes(replay, trainer(settings[index], None), scenario.runs)
        error, behind = own[1:], own[1:] - best[1:]
        spreads = _standard_error(error, own[0]), _standard_error(behind, own[0] + best[0])
        return [index, error.mean(), behind.mean(), *spreads]

    found = []
    for index in chosen:
        found.append(replay.once(partial(tested, index)))
        replay.report(1 - scenario.runs * (len(chosen) - len(found)) / all_runs)
    replay.report(validated=wrong / max(rows, 1), tested=found)
