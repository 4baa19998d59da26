"""A plane in span(B)."""

from collections.abc import Sequence

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.theory.mixture import Mixture


class Plane:
    """The plane of two of the B_σ. Its first axis lies along one, and its second at right angles towards the other.

    Attributes:
        clusters: The indices of those two clusters.
        cosine: The cosine of the angle between their B_σ.
        axes: The two axes in the basis of `Mixture.B`, with the shape [2, dimension]. The second is 0 if the two B_σ
            are parallel.
        centres: The centres of all clusters as seen in the plane, with the shape [cluster, 2].
    """

    def __init__(self, mixture: Mixture, clusters: Sequence[int]) -> None:
        self.mixture, self.clusters = mixture, tuple(clusters)
        first, second = mixture.B[list(clusters)]
        self.cosine = float(first @ second)
        across = second - self.cosine * first
        length = np.linalg.norm(across)
        self.axes = np.array([first, across / length if length > 1e-5 else 0 * across])
        self.centres = mixture.centres @ self.axes.T

    def coordinates(self, R: Floats) -> Floats:
        """Return the points [..., 2] in the plane at which vectors with the overlaps R [..., cluster] are seen."""
        return self.mixture.positions(R) @ self.axes.T

    def moved(self, R: Floats, point: Sequence[float]) -> Floats:
        """Return the overlaps of a prototype that had the overlaps R, after it has moved along the plane to a point."""
        return R + (np.array(point) - self.coordinates(R)) @ self.axes @ self.mixture.B.T
