"""Making the spread within the classes the same in all directions."""

from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats


class Scaling(NamedTuple):
    """A linear map that stretches along each of some orthonormal axes by its factor, and across them all by `rest`.

    `axes` has the shape [axis, coordinate], and `factors` has an entry for each axis.
    """

    axes: Floats
    factors: Floats
    rest: float

    def applied(self, points: Floats) -> Floats:
        """Return the points stretched. Their last index is the coordinate."""
        stretched = points @ self.axes.T * (self.factors - self.rest) @ self.axes
        stretched += self.rest * points
        return stretched

    def undone(self, points: Floats) -> Floats:
        """Return the points that `applied` would turn into these."""
        return Scaling(self.axes, 1 / self.factors, 1 / self.rest).applied(points)


def unchanged(N: int) -> Scaling:
    """Return the scaling that leaves points of N coordinates as they are."""
    return Scaling(np.zeros((0, N)), np.zeros(0), 1.0)


class Spectrum(NamedTuple):
    """The eigenvalues and eigenvectors of a covariance matrix S, without those of the eigenvalue 0.

    `sizes` are the eigenvalues in rising order, and `axes` has the shape [eigenvalue, coordinate].
    """

    sizes: Floats
    axes: Floats

    @property
    def average(self) -> float:
        """Return the mean variance of a coordinate, which is the mean of all eigenvalues with the zeros."""
        return float(self.sizes.sum() / self.axes.shape[1])

    def whitening(self, deviations: Floats) -> Scaling:
        """Return ((1 − s) S + s μ I)^(−1/2), where μ is the average eigenvalue.

        s is the shrinkage of Ledoit and Wolf (2004) for the `deviations` from which S was found.
        """
        from sklearn.covariance import ledoit_wolf_shrinkage

        shrinkage = float(np.clip(ledoit_wolf_shrinkage(deviations, assume_centered=True), 0, 1))
        floor = max(shrinkage, 1e-6) * self.average
        return Scaling(self.axes, ((1 - shrinkage) * self.sizes + floor) ** -0.5, floor**-0.5)

    def scaled_alike(self) -> Scaling:
        """Return the scaling that makes the average variance 1 by one factor for all directions."""
        return Scaling(self.axes[:0], np.zeros(0), self.average**-0.5)

    def after(self, scaling: Scaling) -> "Spectrum":
        """Return the spectrum of the data after a scaling from `whitening` or `scaled_alike`, which keeps the order."""
        return self._replace(sizes=self.sizes * (scaling.factors if len(scaling.axes) else scaling.rest) ** 2)


def spectrum_of(deviations: Floats) -> Spectrum:
    """Return the spectrum of the covariance within the classes.

    `deviations` has the shape [row, coordinate], and holds each row minus the mean of its class. If there are more
    coordinates N than rows P, a P × P matrix is decomposed in place of the N × N one.
    """
    P, N = deviations.shape
    sizes, axes = np.linalg.eigh((deviations.T @ deviations if N <= P else deviations @ deviations.T) / P)
    kept = sizes > 1e-12 * sizes[-1]
    sizes, axes = sizes[kept], axes[:, kept].T
    if N > P:
        axes = axes @ deviations / np.sqrt(P * sizes)[:, None]
    return Spectrum(sizes, np.ascontiguousarray(axes))
