"""The data and the course of training, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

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


ETA, PARAMETER, PRIORS = 0, 1, 2
"""The columns of a row of settings: η, the rule's parameter (∞ for none), then one for each prior."""


class Stage(NamedTuple):
    """A stretch of time over which every setting changes linearly."""

    begin: float
    end: float
    settings: Floats
    slopes: Floats


@dataclass(frozen=True, eq=False)
class Course:
    """How training goes: its stages, and what stays the same throughout."""

    stages: list[Stage]
    small_eta: bool = False
    """The limit η → 0: η counts as 1, and the term in η² goes."""
    drift: float = 0.0
    weight_decay: float = 0.0
    normalised: bool = False
    """The rule's parameter is scaled by v_σ / Σ p v in cluster σ."""
