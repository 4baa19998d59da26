"""The data, as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lvqdash.kernels import Floats


@dataclass(frozen=True, eq=False)
class Mixture:
    """Gaussian clusters with variances v and centres ℓ B, where T = B Bᵀ. The priors may vary, and are kept apart."""

    v: Floats
    ell: Floats
    T: Floats

    @cached_property
    def B(self) -> Floats:
        """The B_σ, as rows, in an orthonormal basis of their span."""
        if np.array_equal(self.T, np.eye(len(self.T))):
            return self.T
        sizes, axes = np.linalg.eigh(self.T)
        kept = sizes > 1e-10
        return np.ascontiguousarray(axes[:, kept] * np.sqrt(sizes[kept]))

    @cached_property
    def centres(self) -> Floats:
        return self.ell[:, None] * self.B

    def positions(self, R: Floats) -> Floats:
        """The projections on span(B) that have the overlaps R, in the same basis. Their Gram matrix is R T⁺ Rᵀ."""
        return R @ self.B / np.sum(self.B**2, axis=0)

    def in_span(self, R: Floats) -> Floats:
        """R T⁺ Rᵀ, the part of Q that lies in span(B)."""
        positions = self.positions(R)
        return positions @ np.swapaxes(positions, -1, -2)
