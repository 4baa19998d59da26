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
    shrinkage: float

    @property
    def average(self) -> float:
        return float(self.sizes.sum() / self.axes.shape[1])

    def whitening(self) -> Scaling:
        """By ((1 − s) S + s μ I)^(−1/2), where s is the shrinkage and μ the average eigenvalue."""
        floor = max(self.shrinkage, 1e-6) * self.average
        return Scaling(self.axes, ((1 - self.shrinkage) * self.sizes + floor) ** -0.5, floor**-0.5)

    def scaled_alike(self) -> Scaling:
        return Scaling(self.axes[:0], np.zeros(0), self.average**-0.5)

    def after(self, scaling: Scaling) -> "Spectrum":
        """One of its own, which keeps the order."""
        return self._replace(sizes=self.sizes * (scaling.factors if len(scaling.axes) else scaling.rest) ** 2)


def _shrinkage(deviations: Floats, sizes: Floats) -> float:
    """Ledoit and Wolf (2004): s = min(b/d, 1), with d = Σλ² − (Σλ)²/N and b = (⟨|x|⁴⟩ − Σλ²)/P."""
    (P, N), squares = deviations.shape, float(np.sum(sizes**2))
    b, d = (np.mean(np.einsum("ij,ij->i", deviations, deviations) ** 2) - squares) / P, squares - sizes.sum() ** 2 / N
    return float(max(b, 0) / d if d > max(b, 0) else 1.0)


def spectrum_of(deviations: Floats) -> Spectrum:
    """Of [row, column], each row from the mean of its class. No N × N matrix is formed where N exceeds the rows."""
    P, N = deviations.shape
    sizes, axes = np.linalg.eigh((deviations.T @ deviations if N <= P else deviations @ deviations.T) / P)
    sizes, axes = sizes[kept := sizes > 1e-12 * sizes[-1]], axes[:, kept].T
    if N > P:
        axes = axes @ deviations / np.sqrt(P * sizes)[:, None]
    return Spectrum(sizes, np.ascontiguousarray(axes), _shrinkage(deviations, sizes))
