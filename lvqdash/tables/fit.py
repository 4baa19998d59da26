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
"""The number of parts into which cross-validation divides the training rows."""
_LEAST_WITHIN = 0.05
"""A column's spread within the classes counts as at least this share of its whole spread, since it may be 0."""


class Rows(NamedTuple):
    """Some rows of a table, in the coordinates of a fit."""

    xi: Floats
    """The examples ξ, with the shape [row, coordinate]."""
    classes: Ints
    """The index of each row's class."""


class Units(NamedTuple):
    """The steps that lead from a table's own units to the coordinates of a fit.

    A row x becomes `scaling.applied((x − mean) / spread / within)`. Each array has an entry for each coordinate.
    """

    mean: Floats
    spread: Floats
    within: Floats
    """Each column's spread within the classes, as a share of its whole `spread`. It is 1 without whitening."""
    scaling: Scaling

    def standardised(self, points: Floats) -> Floats:
        """Return points of the fit in standard deviations from each column's mean."""
        return self.within * self.scaling.undone(points)


@dataclass(frozen=True, eq=False)
class Fit:
    """The rows of a table in the theory's coordinates, and a spherical Gaussian cluster fitted to each class.

    Everything is estimated from the training rows alone. The origin is their mean.
    """

    choice: Choice
    split: Split
    used: Ints
    """The index in the table of the column behind each coordinate."""
    kinds: list[str]
    """The kind of each column as in `Choice.kinds`, and "constant" for one that does not vary in the training rows."""
    notes: list[str]
    units: Units
    spectrum: Spectrum
    """The spectrum of the covariance within the classes, in these coordinates."""
    train: Rows
    test: Rows

    @property
    def N(self) -> int:
        """Return the number of coordinates."""
        return len(self.used)

    @property
    def nbytes(self) -> int:
        """Return roughly the memory that its large arrays take."""
        return self.train.xi.nbytes + self.test.xi.nbytes + self.spectrum.axes.nbytes

    @cached_property
    def means(self) -> Floats:
        """Return the mean of each class's training rows, with the shape [class, coordinate]."""
        return _class_means(*self.train)

    @cached_property
    def B(self) -> Floats:
        """Return the unit vector towards each class's mean, with the shape [class, coordinate].

        A class whose mean is the origin has no direction of its own, and gets that of the first coordinate.
        """
        lengths = np.linalg.norm(self.means, axis=1, keepdims=True)
        return np.where(lengths > 1e-9, self.means / np.maximum(lengths, 1e-9), np.eye(1, self.N))

    @cached_property
    def model(self) -> dict[str, Any]:
        """Return the fitted clusters as the keys `clusters` and `overlaps` of a scenario.

        The clusters' numbers are rounded to keep a link short. The overlaps T = B Bᵀ keep more digits, since T is
        singular.
        """
        xi, classes = self.train
        lengths = np.linalg.norm(self.means, axis=1)
        counts = np.bincount(classes)
        v = (np.bincount(classes, np.einsum("ij,ij->i", xi, xi)) / counts - lengths**2) / self.N
        fields = {"p": counts / len(classes), "v": v.clip(1e-4, 1e4), "ell": lengths.clip(0, 1000)}
        clusters = [
            {key: float(f"{values[index]:.7g}") for key, values in fields.items()} | {"label": label}
            for index, label in enumerate(class_names(self.choice.groups))
        ]
        # Adding 0.0 turns −0.0 into 0.0.
        return {"clusters": clusters, "overlaps": ((self.B @ self.B.T).round(12) + 0.0).tolist()}

    @cached_property
    def elongation(self) -> float:
        """Return the variance within the classes along the line between two means, divided by the average variance.

        It is 1 for spherical clusters. Of all pairs of classes, the one whose ratio is the furthest from 1 counts.
        """
        first, second = np.triu_indices(len(self.means), 1)
        lines = self.means[first] - self.means[second]
        lines = lines[np.any(lines, axis=1)] if lines.any() else self.B[:1]
        along = self.train.xi @ lines.T - (self.means @ lines.T)[self.train.classes]
        ratios = np.mean(along**2, axis=0) / np.sum(lines**2, axis=1) / self.spectrum.average
        return float(ratios[np.abs(np.log(ratios + 1e-300)).argmax()])

    @property
    def roundness(self) -> float:
        """Return (Σλ)²/(N Σλ²) for the eigenvalues λ of the `spectrum`. It is 1 for a ball, and 1/N for a needle."""
        return float(self.spectrum.sizes.sum() ** 2 / (self.N * np.sum(self.spectrum.sizes**2)))

    @cached_property
    def held_out_sets(self) -> Ints:
        """Return for each held-out row the index of its set of equal rows. Such a set is one observation."""
        return np.unique(self.choice.splitter.originals[self.split.test], return_inverse=True)[1]

    @cached_property
    def across(self) -> Floats:
        """Return a unit vector at right angles to the means, in about the direction in which the classes spread most.

        It is the zero vector if there is no such direction.
        """
        rest = self.spectrum.axes[::-1][: len(self.B) + 1]
        rest = rest - rest @ np.linalg.pinv(self.B, rtol=1e-6) @ self.B
        lengths = np.linalg.norm(rest, axis=1)
        best = int((lengths**2 * self.spectrum.sizes[::-1][: len(rest)]).argmax())
        return rest[best] / lengths[best] if lengths[best] > 1e-6 else np.zeros(self.N)


def _class_means(xi: Floats, classes: Ints) -> Floats:
    members = classes == np.arange(classes.max() + 1)[:, None]
    return members @ xi / members.sum(axis=1, keepdims=True)


def _notes(table: Table, choice: Choice, kinds: list[str], used: Ints, split: Split) -> list[str]:
    """Return the sentences on the columns that are left out, on missing values, and on too few rows."""
    notes = []
    for kind, why in LEFT_OUT.items():
        if names := [name for name, own in zip(table.names, kinds, strict=True) if own == kind]:
            notes.append(f"{'Columns' if len(names) > 1 else 'Column'} left out {why}: {listed(names)}.")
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


def _standardised(choice: Choice, used: Ints, rows: Ints, mean: Floats, spread: Floats) -> Floats:
    """Return these rows of the `used` columns in standard deviations from the mean, with 0 for a missing value."""
    xi = np.empty((len(rows), len(used)))
    for place, index in enumerate(used.tolist()):
        xi[:, place] = (choice.features[index][rows] - mean[place]) / spread[place]
    # A held-out value may lie anywhere.
    return np.nan_to_num(xi, copy=False).clip(-1e12, 1e12, out=xi)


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


def _fitted(table: Table, choice: Choice, split: Split, whiten: bool) -> Fit:
    numeric = np.array(list(choice.features), np.int64)
    mean, spread = np.reshape([_moments(numbers[split.train]) for numbers in choice.features.values()], (-1, 2)).T
    used, kinds = numeric[spread > 0], list(choice.kinds)
    for index in numeric[spread == 0]:
        kinds[index] = "constant"
    notes = _notes(table, choice, kinds, used, split)
    if not len(used):
        raise ScenarioError(" ".join(["no column is left to learn from.", *notes]).rstrip("."))

    mean, spread = mean[spread > 0], spread[spread > 0]
    classes = choice.splitter.classes[split.train]
    xi = _standardised(choice, used, split.train, mean, spread)
    within = xi - _class_means(xi, classes)[classes]
    if np.abs(within).max() < 1e-9:
        raise ScenarioError("within each class all training rows are the same, so there is no variance to fit")
    if leaks := [table.names[index] for index in used[np.ptp(within, axis=0) < 1e-9].tolist()]:
        notes.append(f"These columns are constant within each class, and give the labels away: {listed(leaks)}.")

    # Whitening begins by dividing each column by its spread within the classes. The whole spread counts the distance
    # between the classes too, so it would shrink the columns that tell them apart.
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
    """Return the fit to a table's training rows. The table remembers it, so asking again costs nothing.

    The `seed` chooses the held-out rows. A `fold` from 0 to `FOLDS` − 1 asks for a fit for cross-validation, which
    holds out that part of the training rows and never sees the rows that are otherwise held out.
    """
    chosen = (dataset.label, dataset.classes, dataset.leave_out, dataset.keep, dataset.decimal)

    def fitted() -> Fit:
        choice = table.remember(chosen, lambda: choose_from(table, dataset))
        split = choice.splitter.split(dataset.test_share, seed)
        if fold is not None:
            split = choice.splitter.fold(split.train, fold, FOLDS, seed)
        return _fitted(table, choice, split, dataset.whiten)

    try:
        return table.remember((chosen, dataset.whiten, dataset.test_share, seed, fold), fitted)
    except ScenarioError as error:
        raise error.within("dataset") if error.key else error from None
