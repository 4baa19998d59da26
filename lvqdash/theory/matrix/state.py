"""The vector that is integrated, for K prototypes with N coordinates. No other module knows its layout."""

from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats


class State(NamedTuple):
    """The prototypes and the matrix at one time, or their rates of change."""

    w: Floats
    """The mean prototypes, with the shape [prototype, coordinate]."""
    omega: Floats
    """Ω, with the shape [coordinate, coordinate]. It counts only up to a factor."""
    C: Floats
    """The covariance of all prototypes' coordinates, with the shape [KN, KN]. Its block C_ST is that of w_S and w_T."""

    @classmethod
    def of(cls, vector: Floats, K: int, N: int) -> "State":
        """Return views into a `vector`."""
        w, omega, C = vector[: K * N], vector[K * N : (K + N) * N], vector[(K + N) * N :]
        return cls(w.reshape(K, N), omega.reshape(N, N), C.reshape(K * N, K * N))

    @classmethod
    def unpacked(cls, numbers: Floats, K: int, N: int) -> "State":
        """Return the state that was `packed`. It raises `ValueError` if the count of the numbers is wrong."""
        w, omega, triangle = np.split(numbers, [K * N, (K + N) * N])
        C, lower = np.empty((K * N, K * N)), np.tri(K * N, dtype=bool)
        C[lower] = C.T[lower] = triangle.reshape(K * N * (K * N + 1) // 2)
        return cls(w.reshape(K, N), omega.reshape(N, N), C)

    def vector(self) -> Floats:
        """Return all three arrays as one."""
        return np.concatenate(self, axis=None)

    def packed(self) -> Floats:
        """Return the `packed_size` numbers that determine the state. C is symmetric, so half of it is left out."""
        return np.concatenate([self.w, self.omega, self.C[np.tri(len(self.C), dtype=bool)]], axis=None)

    @property
    def scaled_omega(self) -> Floats:
        """Return Ω with the factor that makes tr ΩᵀΩ = N."""
        return self.omega * np.sqrt(len(self.omega) / np.vdot(self.omega, self.omega))

    @property
    def metric(self) -> Floats:
        """Return Λ = ΩᵀΩ, whose trace is N."""
        omega = self.scaled_omega
        return omega.T @ omega

    @property
    def lengths(self) -> Floats:
        """Return the mean squared length of each prototype."""
        return np.sum(self.w**2 + self.C.diagonal().reshape(self.w.shape), axis=1)


def packed_size(K: int, N: int) -> int:
    """Return the count of the numbers in a packed state."""
    return (K + N) * N + K * N * (K * N + 1) // 2
