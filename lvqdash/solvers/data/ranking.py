"""Choosing each rule's setting by cross-validation on the training rows, and testing it on the held-out ones."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.training import rows_price
from lvqdash.prices.training_set import TRAINER_PRICE, fold_price
from lvqdash.scenario.data import RUNS_A_FOLD, Ranking
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.data.judging import standard_error
from lvqdash.solvers.data.setup import Setup
from lvqdash.solvers.data.trainer import Probe, TableTrainer
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.tables.fit import FOLDS, Rows, fit_to
from lvqdash.tables.table import Table

TESTED = ("index", "test_error", "uncertainty", "behind", "behind_uncertainty", "train_error", "train_noise")
"""The numbers that are reported of each rule, in their order.

`index` is that of its chosen setting, and `train_noise` is the standard error of `train_error` over the runs.
`RankedRule` explains the others.
"""


class _Mistakes(NamedTuple):
    """The mistakes of several runs on one set of rows."""

    by_row: Floats
    """The share of the runs that err, for each row."""
    variance: float
    """The variance that the runs give to the mean error."""


def _mistakes(
    replay: Replay, trainer: TableTrainer, sets: Sequence[Rows], runs: int, first: int = 0
) -> list[_Mistakes]:
    """Train so many runs, numbered from `first`, and return their mistakes on each set of rows.

    A run that diverges errs on all rows.
    """
    end = trainer.stops(np.array([trainer.setup.timed.end]))
    *cuts, count = np.cumsum([len(rows.xi) for rows in sets]).tolist()
    matching = 0 if trainer.setup.rule.supervised else len(trainer.fit.train.xi)
    cost = rows_price(trainer.K, count + matching, trainer.fit.N)
    layout = RowLayout("runs", squared_errors=(len(sets),), wrong=(count,))

    probe = Probe(end, lambda w: np.hstack(trainer.judge.mistakes(w, sets)), cost)

    def with_run(sums: Floats) -> Floats:
        """Return the sums over the runs, with one more run added."""
        (wrong,) = trainer.follow(replay, first + int(layout.row(sums)["runs"]), [probe])
        wrong = wrong if len(wrong) else np.ones(count)
        squares = [own.mean() ** 2 for own in np.split(wrong, cuts)]
        return sums + layout.pack(runs=1, squared_errors=squares, wrong=wrong)

    start = np.zeros(layout.size)
    sums = deque(replay.carried(with_run, start, lambda sums: layout.row(sums)["runs"] < runs), 1)[0]
    means = layout.row(sums / runs)
    return [
        _Mistakes(by_row, max(square - by_row.mean() ** 2, 0) / max(runs - 1, 1))
        for square, by_row in zip(means["squared_errors"], np.split(means["wrong"], cuts), strict=True)
    ]


def rank_rules(replay: Replay, scenario: Ranking, table: Table) -> None:
    """Choose each rule's best setting by cross-validation, and test it on the held-out rows.

    It reports `validated`, the validation error of every setting in the order of `Ranking.entrants`, and `tested`, a
    row of `TESTED` for each rule from the best on.
    """
    entrants = scenario.entrants
    settings = [setting for own in entrants.values() for setting in own]
    all_runs = FOLDS * RUNS_A_FOLD * len(settings) + scenario.runs * len(entrants)

    def trainer(setting: Mapping[str, Any], fold: int | None) -> TableTrainer:
        fit = fit_to(table, scenario.dataset, scenario.seed, fold)
        return TableTrainer(Setup(scenario.as_task(Ranking, setting), fit))

    def validation_rows(fold: int) -> list[int]:
        """Return the number of rows that a fold holds out, or 0 if the rest are too few to be trained on."""
        replay.spend(fold_price(table.size))
        try:
            return [len(trainer(settings[0], fold).fit.test.xi)]
        except ScenarioError:
            return [0]

    def validated(setting: Mapping[str, Any], fold: int) -> list[float]:
        """Return the number of a fold's held-out rows that a setting gets wrong, as a mean over its runs."""
        replay.spend(TRAINER_PRICE)
        own = trainer(setting, fold)
        (held_out,) = _mistakes(replay, own, [own.fit.test], RUNS_A_FOLD, scenario.runs + fold * RUNS_A_FOLD)
        return [held_out.by_row.sum()]

    wrong, rows = np.zeros(len(settings)), 0.0
    for fold in range(FOLDS):
        count = replay.once(partial(validation_rows, fold))[0]
        if not count:
            continue
        rows += count
        for index, setting in enumerate(settings):
            wrong[index] += replay.once(partial(validated, setting, fold))[0]
            replay.report(RUNS_A_FOLD * (fold * len(settings) + index + 1) / all_runs)
    by_rule = np.split(np.arange(len(settings)), np.cumsum(list(map(len, entrants.values())))[:-1])
    chosen = sorted((int(indices[wrong[indices].argmin()]) for indices in by_rule), key=lambda index: wrong[index])
    fit = fit_to(table, scenario.dataset, scenario.seed)
    layout = RowLayout("train_error", "train_noise", "variance", by_row=(len(fit.test.xi),))

    def trained(index: int) -> Floats:
        """Return a setting's error on the training rows with its noise, and its `_Mistakes` on the held-out rows."""
        train, test = _mistakes(replay, trainer(settings[index], None), (fit.train, fit.test), scenario.runs)
        return layout.pack(train_error=train.by_row.mean(), train_noise=train.variance**0.5, **test._asdict())

    best = layout.row(replay.once(partial(trained, chosen[0])))

    def tested(index: int) -> Floats:
        own = best if index == chosen[0] else layout.row(trained(index))
        error = own["by_row"].mean()
        behind = own["by_row"] - best["by_row"]
        return RowLayout(*TESTED).pack(
            index=index,
            test_error=error,
            uncertainty=standard_error(fit, error * (1 - error), own["variance"]),
            behind=behind.mean(),
            behind_uncertainty=standard_error(fit, behind.var(), own["variance"] + best["variance"]),
            train_error=own["train_error"],
            train_noise=own["train_noise"],
        )

    found = []
    for index in chosen:
        found.append(replay.once(partial(tested, index)))
        replay.report(1 - scenario.runs * (len(chosen) - len(found)) / all_runs)
    replay.report(validated=wrong / max(rows, 1), tested=found)
