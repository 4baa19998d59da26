"""The data, as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lvqdash.kernels import Floats


@dataclass(frozen=True, eq=False)
class Mixture:
    """Gaussian clusters, of which the cluster σ has the variance v_σ and the centre ℓ_σ B_σ, for a unit vector B_σ.

    The priors may vary in time, and are kept apart.

    Attributes:
        v: The variances, with the shape [cluster].
        ell: The lengths ℓ of the centres, with the shape [cluster].
        T: The overlaps B_σ·B_τ, with the shape [cluster, cluster].
    """

    v: Floats
    ell: Floats
    T: Floats

    @cached_property
    def B(self) -> Floats:
        """Return the B_σ in an orthonormal basis of their span, with the shape [cluster, dimension]."""
        if np.array_equal(self.T, np.eye(len(self.T))):
            return self.T
        sizes, axes = np.linalg.eigh(self.T)
        kept = sizes > 1e-10
        return np.ascontiguousarray(axes[:, kept] * np.sqrt(sizes[kept]))

    @cached_property
    def centres(self) -> Floats:
        """Return the ℓ_σ B_σ in the same basis, with the shape [cluster, dimension]."""
        return self.ell[:, None] * self.B

    def positions(self, R: Floats) -> Floats:
        """Return the projections on span(B) of the vectors whose overlaps with the B_σ are R, in the same basis.

        R has the shape [..., cluster], and the result [..., dimension]. Their Gram matrix is R T⁺ Rᵀ.
        """
        return R @ self.B / np.sum(self.B**2, axis=0)

    def in_span(self, R: Floats) -> Floats:
        """Return R T⁺ Rᵀ, the part of Q that lies in span(B), for an R of the shape [..., prototype, cluster]."""
        positions = self.positions(R)
        return positions @ np.swapaxes(positions, -1, -2)
