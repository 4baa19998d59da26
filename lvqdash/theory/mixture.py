"""The data, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, Ints


def _in_own_basis(T: Floats) -> Floats:
    """Return vectors [vector, dimension] with the overlaps T, in an orthonormal basis of their span.

    The columns are orthogonal to each other. If T is 0, there are none.
    """
    if np.array_equal(T, np.eye(len(T))):
        return T
    sizes, axes = np.linalg.eigh(T)
    kept = sizes > 1e-10
    return np.ascontiguousarray(axes[:, kept] * np.sqrt(sizes[kept]))


class Group(NamedTuple):
    """Some of the N features, in all of which a cluster has the same variance."""

    share: float
    """The share φ of the features that it holds."""
    v: Floats
    """The variance of each cluster in these features."""
    T: Floats
    """The overlaps of the parts of the B_σ that lie in these features, with the shape [cluster, cluster]."""


@dataclass(frozen=True, eq=False)
class Mixture:
    """Gaussian clusters, of which the cluster σ has the centre ℓ_σ B_σ, for a unit vector B_σ.

    The features fall into groups, and round clusters have just one. The *signal space* is spanned by each group's part
    of each B_σ, so for round clusters it is span(B). The priors may vary in time, and are kept apart.

    Attributes:
        ell: The lengths ℓ of the centres, with the shape [cluster].
        groups: The groups of features. Their shares sum to 1.
    """

    ell: Floats
    groups: Sequence[Group]

    @classmethod
    def of_round_clusters(cls, v: Floats, ell: Floats, T: Floats) -> "Mixture":
        """Return clusters that have the variances v in all directions, and the overlaps T."""
        return cls(ell, [Group(1.0, v, T)])

    @property
    def is_round(self) -> bool:
        """Return whether all features form one group."""
        return len(self.groups) == 1

    @cached_property
    def shares(self) -> Floats:
        """Return each group's share φ of the features."""
        return np.array([group.share for group in self.groups])

    @cached_property
    def variances(self) -> Floats:
        """Return the variances v_σg, with the shape [group, cluster]."""
        return np.array([group.v for group in self.groups])

    @cached_property
    def v(self) -> Floats:
        """Return each cluster's variance as a mean over the features."""
        return self.shares @ self.variances

    @cached_property
    def stretch(self) -> Floats:
        """Return each variance over its cluster's mean, as [group, cluster]. It is 1 for round clusters."""
        return self.variances / self.v

    @cached_property
    def has_one_shape(self) -> bool:
        """Return whether the clusters' covariances are multiples of each other, so that one scaling rounds all."""
        return self.is_round or bool(np.allclose(self.stretch, self.stretch[:, :1], rtol=1e-12, atol=0))

    @cached_property
    def group_T(self) -> Floats:
        """Return each group's part of the overlaps, with the shape [group, cluster, cluster]."""
        return np.array([group.T for group in self.groups])

    @cached_property
    def T(self) -> Floats:
        """Return the overlaps B_σ·B_τ, with the shape [cluster, cluster]."""
        return self.group_T.sum(axis=0)

    @cached_property
    def parts_of_B(self) -> list[Floats]:
        """Return each group's part of the B_σ as [cluster, dimension]. A group without signal has no dimension."""
        return [_in_own_basis(group.T) for group in self.groups]

    @cached_property
    def B(self) -> Floats:
        """Return the B_σ in an orthonormal basis of the signal space, with the shape [cluster, dimension].

        Each vector of the basis lies in one group, and the groups follow each other.
        """
        return np.hstack(self.parts_of_B)

    @cached_property
    def group_of_dimension(self) -> Ints:
        """Return the group in which each vector of that basis lies."""
        return np.repeat(np.arange(len(self.groups)), [part.shape[1] for part in self.parts_of_B])

    @cached_property
    def centres(self) -> Floats:
        """Return the ℓ_σ B_σ in the same basis, with the shape [cluster, dimension]."""
        return self.ell[:, None] * self.B

    @cached_property
    def variances_along(self) -> Floats:
        """Return each cluster's variance along each vector of that basis, with the shape [cluster, dimension]."""
        return self.variances[self.group_of_dimension].T

    @cached_property
    def _inverse(self) -> Floats:
        """Return T⁺, the pseudo-inverse of the overlaps."""
        plain = _in_own_basis(self.T)
        dual = plain / np.sum(plain**2, axis=0)
        return dual @ dual.T

    def positions(self, R: Floats) -> Floats:
        """Return the projections on span(B) of the vectors whose overlaps with the B_σ are R, in the same basis.

        R has the shape [..., cluster], and the result [..., dimension]. Their Gram matrix is R T⁺ Rᵀ.
        """
        if self.is_round:
            return R @ self.B / np.sum(self.B**2, axis=0)
        return R @ self._inverse @ self.B

    def in_span(self, R: Floats) -> Floats:
        """Return R T⁺ Rᵀ, the part of Q that lies in span(B), for an R of the shape [..., prototype, cluster]."""
        positions = self.positions(R)
        return positions @ np.swapaxes(positions, -1, -2)

    def signal_positions(self, group_R: Floats) -> Floats:
        """Return the projections on the whole signal space, as [..., prototype, dimension].

        `group_R` holds each group's overlaps, with the shape [..., group, prototype, cluster].
        """
        parts = [group_R[..., g, :, :] @ B / np.sum(B**2, axis=0) for g, B in enumerate(self.parts_of_B)]
        return np.concatenate(parts, axis=-1)

    def shared_out(self, R: Floats, Q: Floats) -> tuple[Floats, Floats]:
        """Return each group's R [group, K, M] and Q [group, K, K], for prototypes with these sums over the groups.

        They are taken to be combinations of the B_σ, plus a rest that is spread evenly over the features.
        """
        if self.is_round:
            return R[None], Q[None]
        weights, rest = R @ self._inverse, Q - self.in_span(R)
        group_R = weights @ self.group_T
        return group_R, group_R @ weights.T + self.shares[:, None, None] * rest
