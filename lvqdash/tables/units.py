"""The way from a table's own units to the coordinates that are trained on, and back."""

from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.tables.whitening import Scaling

LARGEST = 1e12
"""No value counts as larger than this, since a held-out or a new one may lie anywhere."""


def scores_of(X: Floats, mean: Floats, spread: Floats) -> Floats:
    """Return rows in standard deviations from the mean, with 0 for a missing value."""
    scores = X - mean
    with np.errstate(over="ignore"):
        scores /= spread
    return np.nan_to_num(scores, copy=False).clip(-LARGEST, LARGEST, out=scores)


class Units(NamedTuple):
    """The steps that lead from a table's own units to the coordinates of a fit.

    A row x becomes `scaling.applied((x − mean) / spread / within)`. Each array has an entry for each coordinate, and
    the methods take arrays whose last index is the coordinate.
    """

    mean: Floats
    spread: Floats
    """Each column's standard deviation, or 1 if it has none."""
    within: Floats
    """Each column's spread within the classes, as a share of its whole `spread`. It is 1 without whitening."""
    scaling: Scaling | None
    """This is None if the rows are trained on as they are, so that none of the steps is taken."""

    def coordinates(self, X: Floats) -> Floats:
        """Return rows of the table as points of the fit. A missing value gets its column's mean."""
        if self.scaling is None:
            return np.where(np.isnan(X), self.mean, X).clip(-LARGEST, LARGEST)
        return self.scaling.applied(scores_of(X, self.mean, self.spread) / self.within)

    def standardised(self, points: Floats) -> Floats:
        """Return points of the fit in standard deviations from each column's mean."""
        if self.scaling is None:
            return (points - self.mean) / self.spread
        return self.within * self.scaling.undone(points)

    def values(self, points: Floats) -> Floats:
        """Return points of the fit in the table's own units."""
        if self.scaling is None:
            return points.copy()
        return self.mean + self.spread * self.standardised(points)
