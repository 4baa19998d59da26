"""Holding out rows. Equal rows stay on one side, since a row that was trained on is no test."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints

_BY_CHANCE = 0.02
"""Equal rows count as separate observations if two rows are equal by chance more often than this."""


class Split(NamedTuple):
    """The indices of the table's rows that are trained on, and of those that are held out."""

    train: Ints
    test: Ints


def _chance_of_a_match(codes: Ints) -> float:
    """Return the probability that two different rows, drawn at random, have the same code."""
    counts = np.bincount(codes)
    return float(counts @ (counts - 1)) / max(len(codes) * (len(codes) - 1), 1)


def originals_among(features: Sequence[Floats], rows: Ints, lines: Ints) -> tuple[Ints, list[str]]:
    """Return the index of each row's original, and a note if any row repeats another.

    Among `rows` that are equal in all `features`, one is the original and stands for them all. Any other row of the
    table is its own original. `lines` has the number by which the user knows each row of the table.
    """
    originals = np.arange(len(lines))
    # The order is random, so that a row which stands under two labels does not always count for the first.
    rows = np.random.default_rng(0).permutation(rows)
    # Two rows are of one kind if they agree in all features so far, and `chance` is how often they would by accident.
    kinds, chance = np.zeros(len(rows), np.int64), 1.0
    for numbers in features:
        codes = np.unique(numbers[rows], return_inverse=True)[1]
        chance *= _chance_of_a_match(codes)
        distinct, kinds = np.unique(kinds * len(rows) + codes, return_inverse=True)
        if len(distinct) == len(rows):
            return originals, []
    first = np.unique(kinds, return_index=True)[1]
    count = f"Rows that repeat another: {len(rows) - len(first):,} of {len(rows):,}"
    if chance > _BY_CHANCE:
        return originals, [f"{count}. The columns take so few values that each counts as a row of its own."]
    originals[rows] = rows[first][kinds]
    example = np.sort(rows[kinds == np.bincount(kinds).argmax()])
    such_as = f"such as rows {lines[example[0]]} and {lines[example[1]]}"
    return originals, [f"{count}, {such_as}. Equal rows are all trained on, or all held out."]


@dataclass(frozen=True)
class Splitter:
    """This divides a table's rows into training and held-out rows.

    Each field has an entry for each row of the table.
    """

    classes: Ints
    """The index of the row's class, or −1 if the row is left out."""
    labels: Ints
    """The index of the row's label."""
    originals: Ints
    """The index of the row that stands for this one and its equals.

    Only originals are dealt out, and the rest follow.
    """

    def originals_by_class(self, rows: Ints, seed: Sequence[int]) -> list[Ints]:
        """Return each class's originals among these rows, sorted by label and otherwise shuffled."""
        rows = np.random.default_rng(seed).permutation(rows[self.originals[rows] == rows])
        rows = rows[np.argsort(self.labels[rows], kind="stable")]
        return [rows[self.classes[rows] == index] for index in range(self.classes.max() + 1)]

    def _holding_out(self, originals: Ints, rows: Ints) -> Split:
        """Split the `rows` so that these `originals` and their equals are held out."""
        is_held_out = np.isin(self.originals[rows], originals)
        return Split(rows[~is_held_out], rows[is_held_out])

    def split(self, test_share: float, seed: int) -> Split:
        """Hold out the same share of each class, and about that share of each of its labels.

        Unless the share is 0, a class holds out at least one row, as long as two are left to train on.
        """
        used, held_out = np.flatnonzero(self.classes >= 0), [np.zeros(0, np.int64)]
        for rows in self.originals_by_class(used, [seed, 0]):
            count = min(max(round(test_share * len(rows)), 1), len(rows) - 2)
            if test_share and count > 0:
                held_out.append(rows[np.arange(count) * len(rows) // count])
        return self._holding_out(np.concatenate(held_out), used)

    def fold(self, rows: Ints, fold: int, folds: int, seed: int) -> Split:
        """Hold out one fold of these rows, for cross-validation. Each class is dealt out evenly."""
        dealt = np.concatenate(self.originals_by_class(rows, [seed, 1]))
        return self._holding_out(dealt[fold::folds], rows)
