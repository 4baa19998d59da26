"""A plane in span(B)."""

from collections.abc import Sequence

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.theory.mixture import Mixture


class Plane:
    """The plane of two of the B_σ: the first axis along one, the second at right angles towards the other."""

    def __init__(self, mixture: Mixture, clusters: Sequence[int]) -> None:
        self.mixture, self.clusters = mixture, tuple(clusters)
        first, second = mixture.B[list(clusters)]
        self.cosine = float(first @ second)
        across = second - self.cosine * first
        length = np.linalg.norm(across)
        self.axes = np.array([first, across / length if length > 1e-5 else 0 * across])
        self.centres = mixture.centres @ self.axes.T

    def coordinates(self, R: Floats) -> Floats:
        return self.mixture.positions(R) @ self.axes.T

    def moved(self, R: Floats, point: Sequence[float]) -> Floats:
        """The overlaps of a prototype after it has moved, within the plane, to a point."""
        return R + (np.array(point) - self.coordinates(R)) @ self.axes @ self.mixture.B.T
