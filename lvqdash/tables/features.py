"""The columns that a fit learns from, which are those that vary among its training rows."""

from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.schema.errors import ScenarioError, listed, quoted
from lvqdash.tables.choice import LEFT_OUT, Choice
from lvqdash.tables.splits import Split
from lvqdash.tables.table import Table


class Features(NamedTuple):
    """The columns that are learnt from. `used`, `kinds` and `notes` are as in `Fit`, and the rest as in `Units`."""

    used: Ints
    kinds: list[str]
    notes: list[str]
    mean: Floats
    spread: Floats


def cells_of(choice: Choice, used: Ints, rows: Ints) -> Floats:
    """Return these rows of the `used` columns in the table's own units, with NaN for a missing value."""
    X = np.empty((len(rows), len(used)))
    for place, index in enumerate(used.tolist()):
        X[:, place] = choice.features[index][rows]
    return X


def _notes(table: Table, choice: Choice, kinds: list[str], used: Ints, split: Split) -> list[str]:
    """Return the sentences on the columns that are left out, on missing values, and on too few rows."""
    notes = []
    for kind, why in LEFT_OUT.items():
        if names := [name for name, own in zip(table.names, kinds, strict=True) if own == kind]:
            notes.append(f"{'Columns' if len(names) > 1 else 'Column'} left out {why}: {listed(names)}.")
    if table.is_made:
        return notes
    rows = np.union1d(*split)
    missing = {index: rows[np.isnan(choice.features[index][rows])] for index in used.tolist()}
    gaps = {index: found for index, found in missing.items() if len(found)}
    if gaps:
        index = min(gaps, key=lambda index: gaps[index][0])
        place = f"first in row {table.lines[gaps[index][0]]}, column {quoted(table.names[index])}"
        notes.append(f"Missing values get their column's mean: {sum(map(len, gaps.values())):,}, {place}.")
    if len(used) >= len(split.train):
        notes.append(f"There are {len(used):,} columns for {len(split.train):,} training rows, so expect overfitting.")
    return notes


def _moments(values: Floats) -> tuple[float, float]:
    """Return the mean and the standard deviation of the known values.

    The latter is 0 if they differ only by rounding.
    """
    known = values[~np.isnan(values)]
    size = np.abs(known).max(initial=0)
    if not size:
        return 0.0, 0.0
    mean, spread = (known / size).mean(), (known / size).std()
    return mean * size, (spread * size if spread > 1e-14 else 0.0)


def features_of(table: Table, choice: Choice, split: Split) -> Features:
    """Return the columns to learn from, and refuse a table that has none. Made points keep all their coordinates."""
    used, kinds = np.array(list(choice.features), np.int64), list(choice.kinds)
    if table.is_made:
        X = cells_of(choice, used, split.train)
        mean, spread = X.mean(axis=0), X.std(axis=0)
        spread[spread <= 1e-14 * np.abs(mean)] = 1.0
    else:
        mean, spread = np.reshape([_moments(numbers[split.train]) for numbers in choice.features.values()], (-1, 2)).T
        for index in used[spread == 0]:
            kinds[index] = "constant"
        used, mean, spread = used[spread > 0], mean[spread > 0], spread[spread > 0]
    notes = _notes(table, choice, kinds, used, split)
    if not len(used):
        raise ScenarioError(" ".join(["no column is left to learn from.", *notes]).rstrip("."))
    return Features(used, kinds, notes, mean, spread)
