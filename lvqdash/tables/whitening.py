"""Making the spread within the classes the same in all directions."""

from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats


class Scaling(NamedTuple):
    """Stretches along each of some orthonormal axes by its factor, and at right angles to them by `rest`."""

    axes: Floats
    factors: Floats
    rest: float

    def applied(self, points: Floats) -> Floats:
        stretched = points @ self.axes.T * (self.factors - self.rest) @ self.axes
        stretched += self.rest * points
        return stretched

    def undone(self, points: Floats) -> Floats:
        return Scaling(self.axes, 1 / self.factors, 1 / self.rest).applied(points)


class Spectrum(NamedTuple):
    """Of a covariance S, in rising order and without the eigenvalues 0."""

    sizes: Floats
    axes: Floats

    @property
    def average(self) -> float:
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
        return Scaling(self.axes[:0], np.zeros(0), self.average**-0.5)

    def after(self, scaling: Scaling) -> "Spectrum":
        """One of its own, which keeps the order."""
        return self._replace(sizes=self.sizes * (scaling.factors if len(scaling.axes) else scaling.rest) ** 2)


def spectrum_of(deviations: Floats) -> Spectrum:
    """Of [row, column], each row from the mean of its class. No N × N matrix is formed where N exceeds the rows."""
    P, N = deviations.shape
    sizes, axes = np.linalg.eigh((deviations.T @ deviations if N <= P else deviations @ deviations.T) / P)
    sizes, axes = sizes[kept := sizes > 1e-12 * sizes[-1]], axes[:, kept].T
    if N > P:
        axes = axes @ deviations / np.sqrt(P * sizes)[:, None]
    return Spectrum(sizes, np.ascontiguousarray(axes))
