"""Gaussian clusters fitted to the training rows of a table, and all its rows in the coordinates of that fit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.schema.errors import ScenarioError, listed, quoted
from lvqdash.tables.choice import LEFT_OUT, Choice, choose_from
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.labels import class_names
from lvqdash.tables.splits import Split
from lvqdash.tables.table import Table
from lvqdash.tables.whitening import Scaling, Spectrum, spectrum_of

FOLDS = 5
_LEAST_WITHIN = 0.05
"""A column's spread within the classes counts as at least this share of its whole spread, since it may be 0."""


class Rows(NamedTuple):
    xi: Floats
    """[row, column]."""
    classes: Ints


class Units(NamedTuple):
    """The way back to the table's own."""

    mean: Floats
    spread: Floats
    within: Floats
    """The share of each column's spread by which it was divided besides, before the `scaling`."""
    scaling: Scaling

    def standardised(self, points: Floats) -> Floats:
        """Return points of the fit in standard deviations from each column's mean."""
        return self.within * self.scaling.undone(points)


@dataclass(frozen=True, eq=False)
class Fit:
    choice: Choice
    split: Split
    used: Ints
    """The table's columns that are coordinates."""
    kinds: list[str]
    notes: list[str]
    units: Units
    spectrum: Spectrum
    """Of the covariance within the classes, in these coordinates."""
    train: Rows
    test: Rows

    @property
    def N(self) -> int:
        return len(self.used)

    @property
    def nbytes(self) -> int:
        return self.train.xi.nbytes + self.test.xi.nbytes + self.spectrum.axes.nbytes

    @cached_property
    def means(self) -> Floats:
        return _class_means(*self.train)

    @cached_property
    def B(self) -> Floats:
        """A class whose mean is the origin has no direction of its own, and gets the first column's."""
        lengths = np.linalg.norm(self.means, axis=1, keepdims=True)
        return np.where(lengths > 1e-9, self.means / np.maximum(lengths, 1e-9), np.eye(1, self.N))

    @cached_property
    def model(self) -> dict[str, Any]:
        """The keys `clusters` and `overlaps`, rounded for a link. T keeps its digits, since it is singular."""
        (xi, classes), lengths = self.train, np.linalg.norm(self.means, axis=1)
        counts = np.bincount(classes)
        v = (np.bincount(classes, np.einsum("ij,ij->i", xi, xi)) / counts - lengths**2) / self.N
        numbers = zip(counts / len(classes), v.clip(1e-4, 1e4), lengths.clip(0, 1000), strict=True)
        clusters = [
            {key: float(f"{value:.7g}") for key, value in zip(("p", "v", "ell"), own, strict=True)} | {"label": label}
            for own, label in zip(numbers, class_names(self.choice.groups), strict=True)
        ]
        return {"clusters": clusters, "overlaps": ((self.B @ self.B.T).round(12) + 0.0).tolist()}

    @cached_property
    def elongation(self) -> float:
        """The variance within the classes along the line between two means, over its average; of the most extreme."""
        first, second = np.triu_indices(len(self.means), 1)
        lines = self.means[first] - self.means[second]
        lines = lines[np.any(lines, axis=1)] if lines.any() else self.B[:1]
        along = self.train.xi @ lines.T - (self.means @ lines.T)[self.train.classes]
        ratios = np.mean(along**2, axis=0) / np.sum(lines**2, axis=1) / self.spectrum.average
        return float(ratios[np.abs(np.log(ratios + 1e-300)).argmax()])

    @property
    def roundness(self) -> float:
        """(Σλ)²/(N Σλ²) of that covariance: 1 for a ball, and 1/N for a needle."""
        return float(self.spectrum.sizes.sum() ** 2 / (self.N * np.sum(self.spectrum.sizes**2)))

    @cached_property
    def held_out_sets(self) -> Ints:
        """For each held-out row, the index of its set of equal rows. Such a set is one observation."""
        return np.unique(self.choice.splitter.originals[self.split.test], return_inverse=True)[1]

    @cached_property
    def across(self) -> Floats:
        """At right angles to the means, about the direction in which the classes spread most; 0 if there is none."""
        rest = self.spectrum.axes[::-1][: len(self.B) + 1]
        rest = rest - rest @ np.linalg.pinv(self.B, rtol=1e-6) @ self.B
        lengths = np.linalg.norm(rest, axis=1)
        best = int((lengths**2 * self.spectrum.sizes[::-1][: len(rest)]).argmax())
        return rest[best] / lengths[best] if lengths[best] > 1e-6 else np.zeros(self.N)


def _class_means(xi: Floats, classes: Ints) -> Floats:
    members = classes == np.arange(classes.max() + 1)[:, None]
    return members @ xi / members.sum(axis=1, keepdims=True)


def _notes(table: Table, choice: Choice, kinds: list[str], used: Ints, split: Split) -> list[str]:
    notes = [
        f"Column{'s' * (len(names) > 1)} left out {why}: {listed(names)}."
        for kind, why in LEFT_OUT.items()
        if (names := [name for name, own in zip(table.names, kinds, strict=True) if own == kind])
    ]
    rows = np.union1d(*split)
    gaps = {index: found for index in used.tolist() if len(found := rows[np.isnan(choice.features[index][rows])])}
    if gaps:
        index = min(gaps, key=lambda index: gaps[index][0])
        place = f"first in row {table.lines[gaps[index][0]]}, column {quoted(table.names[index])}"
        notes.append(f"Missing values get their column's mean: {sum(map(len, gaps.values())):,}, {place}.")
    if len(used) >= len(split.train):
        notes.append(f"There are {len(used):,} columns for {len(split.train):,} training rows, so expect overfitting.")
    return notes


def _standardised(choice: Choice, used: Ints, rows: Ints, mean: Floats, spread: Floats) -> Floats:
    xi = np.empty((len(rows), len(used)))
    for place, index in enumerate(used.tolist()):
        xi[:, place] = (choice.features[index][rows] - mean[place]) / spread[place]
    # A held-out value may lie anywhere.
    return np.nan_to_num(xi, copy=False).clip(-1e12, 1e12, out=xi)


def _moments(values: Floats) -> tuple[float, float]:
    """The spread is 0 where only rounding makes the values differ."""
    known = values[~np.isnan(values)]
    if not (size := np.abs(known).max(initial=0)):
        return 0.0, 0.0
    mean, spread = (known / size).mean(), (known / size).std()
    return mean * size, spread * size * (spread > 1e-14)


def _fitted(table: Table, choice: Choice, split: Split, whiten: bool) -> Fit:
    numeric = np.array(list(choice.features), np.int64)
    mean, spread = np.reshape([_moments(numbers[split.train]) for numbers in choice.features.values()], (-1, 2)).T
    used, kinds = numeric[spread > 0], list(choice.kinds)
    for index in numeric[spread == 0]:
        kinds[index] = "constant"
    notes = _notes(table, choice, kinds, used, split)
    if not len(used):
        raise ScenarioError(" ".join(["no column is left to learn from.", *notes]).rstrip("."))
    mean, spread, classes = mean[spread > 0], spread[spread > 0], choice.splitter.classes[split.train]
    xi = _standardised(choice, used, split.train, mean, spread)
    within = xi - _class_means(xi, classes)[classes]
    if np.abs(within).max() < 1e-9:
        raise ScenarioError("within each class all training rows are the same, so there is no variance to fit")
    if leaks := [table.names[index] for index in used[np.ptp(within, axis=0) < 1e-9].tolist()]:
        notes.append(f"These columns are constant within each class, and give the labels away: {listed(leaks)}.")
    # The whole spread counts the distance between the classes, so it would shrink the columns that tell them apart.
    shares = np.maximum(within.std(axis=0), _LEAST_WITHIN) if whiten else np.ones(len(used))
    within /= shares
    xi /= shares
    spectrum = spectrum_of(within)
    scaling = spectrum.whitening(within) if whiten else spectrum.scaled_alike()
    del within
    train = Rows(scaling.applied(xi), classes)
    held_out = _standardised(choice, used, split.test, mean, spread) / shares
    test = Rows(scaling.applied(held_out), choice.splitter.classes[split.test])
    units = Units(mean, spread, shares, scaling)
    return Fit(choice, split, used, kinds, choice.notes + notes, units, spectrum.after(scaling), train, test)


def fit_to(table: Table, dataset: Dataset, seed: int, fold: int | None = None) -> Fit:
    """The `seed` chooses the held-out rows. A `fold` holds out a part of the training rows, and knows no others."""
    chosen = (dataset.label, dataset.classes, dataset.leave_out, dataset.keep, dataset.decimal)

    def fitted() -> Fit:
        choice = table.remember(chosen, lambda: choose_from(table, dataset))
        split = choice.splitter.split(dataset.test_share, seed)
        split = split if fold is None else choice.splitter.fold(split.train, fold, FOLDS, seed)
        return _fitted(table, choice, split, dataset.whiten)

    try:
        return table.remember((chosen, dataset.whiten, dataset.test_share, seed, fold), fitted)
    except ScenarioError as error:
        raise error.within("dataset") if error.key else error from None
