"""Holding out rows. Equal rows stay on one side, since a row that was trained on is no test."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints

_BY_CHANCE = 0.02
"""Where two rows are equal by chance more often than this, equal rows are separate observations."""


class Split(NamedTuple):
    """Indices of rows of the table."""

    train: Ints
    test: Ints


class Repeats(NamedTuple):
    originals: Ints
    """For each row of the table, the index of the one among its equals that stands for them all."""
    notes: list[str]


def _chance_of_a_match(codes: Ints) -> float:
    counts = np.bincount(codes)
    return float(counts @ (counts - 1)) / max(len(codes) * (len(codes) - 1), 1)


def repeats_among(features: Sequence[Floats], rows: Ints, lines: Ints) -> Repeats:
    """Find which of these `rows` are equal in all `features`. The `lines` are the rows' numbers, for the note."""
    originals, chance = np.arange(len(lines)), 1.0
    # In a random order, so that a row which stands under two labels does not always count for the first.
    rows = np.random.default_rng(0).permutation(rows)
    kinds = np.zeros(len(rows), np.int64)
    for numbers in features:
        codes = np.unique(numbers[rows], return_inverse=True)[1]
        chance *= _chance_of_a_match(codes)
        distinct, kinds = np.unique(kinds * len(rows) + codes, return_inverse=True)
        if len(distinct) == len(rows):
            return Repeats(originals, [])
    first = np.unique(kinds, return_index=True)[1]
    count = f"Rows that repeat another: {len(rows) - len(first):,} of {len(rows):,}"
    if chance > _BY_CHANCE:
        return Repeats(originals, [f"{count}. The columns take so few values that each counts as a row of its own."])
    originals[rows] = rows[first][kinds]
    example = np.sort(rows[kinds == np.bincount(kinds).argmax()])
    such_as = f"such as rows {lines[example[0]]} and {lines[example[1]]}"
    return Repeats(originals, [f"{count}, {such_as}. Equal rows are all trained on, or all held out."])


@dataclass(frozen=True)
class Splitter:
    """Each field has an entry for each row of the table."""

    classes: Ints
    """The index of the row's class, or −1 if the row is left out."""
    labels: Ints
    """The index of its label."""
    originals: Ints
    """As in `Repeats`. Only the originals are dealt out, and their equals follow them."""

    def originals_by_class(self, rows: Ints, seed: Sequence[int]) -> list[Ints]:
        """Return each class's originals among these rows, sorted by label and otherwise shuffled."""
        rows = np.random.default_rng(seed).permutation(rows[self.originals[rows] == rows])
        rows = rows[np.argsort(self.labels[rows], kind="stable")]
        return [rows[self.classes[rows] == index] for index in range(self.classes.max() + 1)]

    def _holding_out(self, originals: Ints, rows: Ints) -> Split:
        is_held_out = np.isin(self.originals[rows], originals)
        return Split(rows[~is_held_out], rows[is_held_out])

    def split(self, test_share: float, seed: int) -> Split:
        """Hold out the same share of each class, and about that share of each of its labels."""
        used, held_out = np.flatnonzero(self.classes >= 0), []
        for rows in self.originals_by_class(used, [seed, 0]):
            count = min(max(round(test_share * len(rows)), 1), len(rows) - 2)
            held_out.append(rows[np.arange(count) * len(rows) // count])
        return self._holding_out(np.concatenate(held_out), used)

    def fold(self, rows: Ints, fold: int, folds: int, seed: int) -> Split:
        """Hold out one fold of these rows, for cross-validation. Each class is dealt out evenly."""
        dealt = np.concatenate(self.originals_by_class(rows, [seed, 1]))
        return self._holding_out(dealt[fold::folds], rows)
