"""The rows of a table in the coordinates that are trained on, and Gaussian clusters fitted to its training rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.schema.errors import ScenarioError, listed, quoted
from lvqdash.tables.bands import VARIANCE_LIMITS, Bands, as_features, bands_of, written_overlaps
from lvqdash.tables.choice import Choice, choose_from
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.features import Features, cells_of, features_of
from lvqdash.tables.labels import class_names, class_titles
from lvqdash.tables.splits import Split
from lvqdash.tables.table import Table
from lvqdash.tables.units import LARGEST, Units, scores_of
from lvqdash.tables.views import View, view_of_columns, view_of_spread
from lvqdash.tables.whitening import Spectrum, spectrum_of, unchanged

FOLDS = 5
"""The number of parts into which cross-validation divides the training rows."""
_LEAST_WITHIN = 0.05
"""A column's spread within the classes counts as at least this share of its whole spread, since it may be 0."""
_FURTHEST = 1000
"""The largest distance from the origin that a scenario allows a cluster's centre."""
_LINES_AT_ONCE = 10
"""The rows are projected on so many lines between means at a time, to bound the memory."""


class Rows(NamedTuple):
    """Some rows of a table, in the coordinates of a fit."""

    xi: Floats
    """The examples ξ, with the shape [row, coordinate]."""
    classes: Ints
    """The index of each row's class, which is 0 for all rows without labels."""


@dataclass(frozen=True, eq=False)
class Fit:
    """The rows of a table in the coordinates that are trained on, and a Gaussian cluster for each class.

    Everything is estimated from the training rows alone. If the rows are standardised, the origin is their mean.
    Rows without labels count as one class, and have no `model`.
    """

    choice: Choice
    split: Split
    used: Ints
    """The index in the table of the column behind each coordinate."""
    columns: list[str]
    """The name of the column behind each coordinate."""
    kinds: list[str]
    """The kind of each column as in `Choice.kinds`, and "constant" for one that does not vary in the training rows."""
    notes: list[str]
    class_titles: list[str]
    """What the screen calls each class, as plain text. It is empty without labels."""
    units: Units
    train: Rows
    test: Rows
    """The held-out rows, of which there may be none."""
    is_made: bool
    """The rows are generated or drawn points. A class may then have no rows, or no variance."""
    is_whitened: bool
    has_round_clusters: bool
    """The rows get no bands, since they are whitened, or are a shape or drawn points, for which there is no theory."""
    known_spectrum: Spectrum | None
    """The `spectrum`, if scaling the rows has needed it."""

    @property
    def N(self) -> int:
        """Return the number of coordinates."""
        return len(self.used)

    @property
    def is_labelled(self) -> bool:
        return self.choice.label is not None

    @property
    def is_standardised(self) -> bool:
        return self.units.scaling is not None

    @cached_property
    def labels(self) -> list[int | str]:
        """Return the label that stands for each class in a scenario. It is empty without labels."""
        return class_names(self.choice.groups)

    @property
    def nbytes(self) -> int:
        """Return roughly the memory that its large arrays take."""
        axes = self.known_spectrum.axes.nbytes if self.known_spectrum else 0
        return self.train.xi.nbytes + self.test.xi.nbytes + axes

    def coordinates(self, X: Floats) -> Floats:
        """Return new rows of the `used` columns, given in the table's units, as examples ξ. NaN gets the mean."""
        return self.units.coordinates(np.asarray(X, float))

    def values(self, w: Floats) -> Floats:
        """Return points, whose last index is the coordinate, in the table's units. This undoes `coordinates`."""
        return self.units.values(w)

    def standard_scores(self, w: Floats) -> Floats:
        """Return points, whose last index is the coordinate, in standard deviations from each column's mean."""
        return self.units.standardised(w)

    @cached_property
    def view(self) -> View:
        """Return the plane in which the rows are shown."""
        if self.N > 2 and not self.is_made:
            return view_of_spread(self.train.xi, self.means[self.counts > 0])
        treatment = "whitened" if self.is_whitened else "standardised" if self.is_standardised else ""
        return view_of_columns(self.columns, treatment)

    @cached_property
    def counts(self) -> Ints:
        """Return the number of training rows in each class."""
        return np.bincount(self.train.classes, minlength=len(self.choice.groups))

    @cached_property
    def means(self) -> Floats:
        """Return the mean of each class's training rows as [class, coordinate]. Without rows it is the origin."""
        return _class_means(*self.train, len(self.counts))

    @cached_property
    def spectrum(self) -> Spectrum:
        """Return the spectrum of the covariance within the classes, in these coordinates."""
        return self.known_spectrum or spectrum_of(self.train.xi - self.means[self.train.classes])

    @cached_property
    def B(self) -> Floats:
        """Return the unit vector towards each class's mean, with the shape [class, coordinate].

        A class whose mean is the origin has no direction of its own, and gets that of the first coordinate.
        """
        lengths = np.linalg.norm(self.means, axis=1, keepdims=True)
        return np.where(lengths > 1e-9, self.means / np.maximum(lengths, 1e-9), np.eye(1, self.N))

    @cached_property
    def bands(self) -> Bands:
        """Return the bands of the `spectrum`. Round clusters have just one."""
        return Bands([], self.N) if self.has_round_clusters else bands_of(self.spectrum)

    @cached_property
    def variances(self) -> Floats:
        """Return each class's mean variance in each of the `bands`, with the shape [band, class]."""
        xi, classes = self.train
        squares = self.bands.squares(xi - self.means[classes])
        sums = np.array([np.bincount(classes, in_band, len(self.counts)) for in_band in squares])
        return sums / np.maximum(self.counts, 1) / self.bands.sizes[:, None]

    def covariances_along(self, directions: Floats) -> Floats:
        """Return the clusters' covariances along some [direction, coordinate], as [class, direction, direction]."""
        return np.einsum("gc,gij->cij", self.variances, self.bands.overlaps(directions))

    @cached_property
    def model(self) -> dict[str, Any]:
        """Return the fitted clusters as the keys `clusters`, `overlaps` and, unless they are round, `features`.

        The numbers are kept within a scenario's limits, and rounded to keep a link short.
        """
        xi, classes = self.train
        lengths = np.linalg.norm(self.means, axis=1)
        counts = self.counts
        squares = np.bincount(classes, np.einsum("ij,ij->i", xi, xi), len(counts))
        v = ((squares / np.maximum(counts, 1) - lengths**2) / self.N).clip(*VARIANCE_LIMITS)
        fields = {"p": counts / len(classes), "v": v, "ell": lengths.clip(0, _FURTHEST)}
        clusters = [
            {key: float(f"{values[index]:.7g}") for key, values in fields.items()} | {"label": label}
            for index, label in enumerate(self.labels)
        ]
        model = {"clusters": clusters, "overlaps": written_overlaps(self.B @ self.B.T)}
        if self.bands.axes:
            model["features"] = as_features(self.bands, self.variances / v, self.B)
        return model

    @property
    def is_beyond_limits(self) -> bool:
        """Return whether the `model` falls short of rows that lie too far out, or that spread too much or little."""
        least, most = VARIANCE_LIMITS
        v = self.bands.sizes @ self.variances / self.N
        # The factors of several bands make up for a variance that is cut off.
        power = 2 if self.bands.axes else 1
        is_too_far = np.linalg.norm(self.means, axis=1).max() > _FURTHEST
        return bool(is_too_far or v.max() > most**power or v.max() < least**power)

    @cached_property
    def lines(self) -> Floats:
        """Return the vectors between all pairs of means that differ, as [pair, coordinate]. There is at least one."""
        means = self.means[self.counts > 0]
        first, second = np.triu_indices(len(means), 1)
        lines = means[first] - means[second]
        return lines[np.any(lines, axis=1)] if lines.any() else self.B[:1]

    @cached_property
    def elongation(self) -> float:
        """Return the variance within the classes along the line between two means, divided by the average variance.

        It is 1 for spherical clusters. Of all pairs of classes, the one whose ratio is the furthest from 1 counts.
        """
        if not self.spectrum.average:
            return 1.0
        lines, variances = self.lines, []
        for some in np.split(lines, range(_LINES_AT_ONCE, len(lines), _LINES_AT_ONCE)):
            along = self.train.xi @ some.T - (self.means @ some.T)[self.train.classes]
            variances.append(np.mean(along**2, axis=0))
        ratios = np.concatenate(variances) / np.sum(lines**2, axis=1) / self.spectrum.average
        return float(ratios[np.abs(np.log(ratios + 1e-300)).argmax()])

    @property
    def roundness(self) -> float:
        """Return (Σλ)²/(N Σλ²) for the eigenvalues λ of the `spectrum`. It is 1 for a ball, and 1/N for a needle."""
        if not self.spectrum.average:
            return 1.0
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
        if not self.spectrum.average:
            return np.zeros(self.N)
        rest = self.spectrum.axes[::-1][: len(self.B) + 1]
        rest = rest - rest @ np.linalg.pinv(self.B, rtol=1e-6) @ self.B
        lengths = np.linalg.norm(rest, axis=1)
        best = int((lengths**2 * self.spectrum.sizes[::-1][: len(rest)]).argmax())
        return rest[best] / lengths[best] if lengths[best] > 1e-6 else np.zeros(self.N)


def _class_means(xi: Floats, classes: Ints, count: int) -> Floats:
    members = classes == np.arange(count)[:, None]
    return members @ xi / np.maximum(members.sum(axis=1, keepdims=True), 1)


class _Trained(NamedTuple):
    """The training rows in their new coordinates, with the way there and the spectrum that was found on it."""

    xi: Floats
    units: Units
    spectrum: Spectrum | None = None


def _as_they_are(X: Floats, features: Features, columns: list[str]) -> _Trained:
    """Return the training rows `X` unchanged but for their missing values, and refuse numbers that are too large."""
    if (is_huge := (np.abs(X) > LARGEST).any(axis=0)).any():
        problem = f"the column {quoted(columns[is_huge.argmax()])} holds numbers beyond {LARGEST:g}"
        raise ScenarioError(f"{problem}, which are too large to train on unless they are standardised", "standardise")
    units = Units(features.mean, features.spread, np.ones(len(columns)), None)
    return _Trained(units.coordinates(X), units)


def _standardised(table: Table, choice: Choice, split: Split, features: Features, whiten: bool) -> _Trained:
    """Return the training rows standardised, and perhaps whitened. What is found on the way is added to the notes."""
    used, _, notes, mean, spread = features
    xi = scores_of(cells_of(choice, used, split.train), mean, spread)
    plain = _Trained(xi, Units(mean, spread, np.ones(len(used)), unchanged(len(used))))
    if choice.label is None and not whiten:
        return plain
    classes = choice.splitter.classes[split.train]
    within = xi - _class_means(xi, classes, classes.max() + 1)[classes]
    if np.abs(within).max() < 1e-9:
        if table.is_made and not whiten:
            return plain
        where = "" if choice.label is None else "within each class "
        raise ScenarioError(f"{where}all training rows are the same, so there is no variance to fit")
    leaks = [table.names[index] for index in used[np.ptp(within, axis=0) < 1e-9].tolist()]
    if leaks and not table.is_made:
        notes.append(f"These columns are constant within each class, and give the labels away: {listed(leaks)}.")

    # Whitening begins by dividing each column by its spread within the classes. The whole spread counts the distance
    # between the classes too, so it would shrink the columns that tell them apart.
    shares = np.maximum(within.std(axis=0), _LEAST_WITHIN) if whiten else np.ones(len(used))
    within /= shares
    xi /= shares
    spectrum = spectrum_of(within)
    scaling = spectrum.whitening(within) if whiten else spectrum.scaled_alike()
    del within
    return _Trained(scaling.applied(xi), Units(mean, spread, shares, scaling), spectrum.after(scaling))


def treatment_of(dataset: Dataset, is_made: bool, is_labelled: bool) -> tuple[bool, bool]:
    """Return whether rows of this kind are standardised, and whether they are whitened, with the defaults filled in."""
    standardise = (bool(dataset.whiten) or not is_made) if dataset.standardise is None else dataset.standardise
    whiten = (is_labelled and not is_made) if dataset.whiten is None else dataset.whiten
    return standardise, standardise and whiten


def _fitted(table: Table, choice: Choice, split: Split, dataset: Dataset) -> Fit:
    if not len(split.train):
        raise ScenarioError("there are too few rows to hold some out for cross-validation")
    features = features_of(table, choice, split)
    used, classes = features.used, choice.splitter.classes
    columns = [table.names[index] for index in used.tolist()]
    standardise, whiten = treatment_of(dataset, table.is_made, choice.label is not None)
    if standardise:
        trained = _standardised(table, choice, split, features, whiten)
    else:
        trained = _as_they_are(cells_of(choice, used, split.train), features, columns)
    notes = choice.notes + features.notes
    if dataset.whiten and not whiten:
        notes.append("The rows are not whitened, since they are not standardised.")
    return Fit(
        choice=choice,
        split=split,
        used=used,
        columns=columns,
        kinds=features.kinds,
        notes=notes,
        class_titles=class_titles(table, choice.groups),
        units=trained.units,
        train=Rows(trained.xi, classes[split.train]),
        test=Rows(trained.units.coordinates(cells_of(choice, used, split.test)), classes[split.test]),
        is_made=table.is_made,
        is_whitened=whiten,
        has_round_clusters=whiten or (table.is_made and dataset.name != "clusters"),
        known_spectrum=trained.spectrum,
    )


def fit_to(table: Table, dataset: Dataset, seed: int, fold: int | None = None) -> Fit:
    """Return the fit to a table's training rows. The table remembers it, so asking again costs nothing.

    The `seed` chooses the held-out rows. A `fold` from 0 to `FOLDS` − 1 asks for a fit for cross-validation, which
    holds out that part of the training rows and never sees the rows that are otherwise held out.
    """
    chosen = (dataset.labelled, dataset.label, dataset.classes, dataset.leave_out, dataset.keep, dataset.decimal)

    def fitted() -> Fit:
        choice = table.remember(chosen, lambda: choose_from(table, dataset))
        split = choice.splitter.split(dataset.test_share, seed)
        if fold is not None:
            split = choice.splitter.fold(split.train, fold, FOLDS, seed)
        return _fitted(table, choice, split, dataset)

    try:
        return table.remember((chosen, dataset.standardise, dataset.whiten, dataset.test_share, seed, fold), fitted)
    except ScenarioError as error:
        raise error.within("dataset") if error.key else error from None
