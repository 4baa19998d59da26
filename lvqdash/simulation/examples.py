"""A sample of N-dimensional examples, in the few coordinates that matter."""

import math

import numpy as np
from numpy.typing import NDArray

from lvqdash.kernels import Floats
from lvqdash.simulation.k_means import squared_distances

KOHONEN_WINDOW = 0.2
"""The width ω of Kohonen's window, which holds the examples with min(d_S/d_T, d_T/d_S) > (1 − ω)/(1 + ω)."""
_COUNT = 3000


class ExampleSample:
    """Examples in N dimensions, kept in `size` coordinates that hold span(B) and the prototypes, and in two more.

    All other coordinates are plain noise, so what is drawn has exactly the distribution that N coordinates would give.
    The arguments `v` and `priors` have the shape [cluster], and `centres` has [cluster, dimension].

    Attributes:
        cluster: The index of each example's cluster.
        xi: The examples, with the shape [example, size + 2].
        random_directions: Two orthonormal directions, drawn at random in N dimensions, with the shape [2, size + 2].
    """

    def __init__(self, v: Floats, centres: Floats, priors: Floats, size: int, N: int, seed: int) -> None:
        self.size, self.seed = size, seed
        random = np.random.default_rng(seed)
        self.lots = random.random(_COUNT)
        """Each example's lot, from 0 to 1, which decides its cluster under any priors."""
        self.noise = random.standard_normal((_COUNT, size + 2))
        self.spreads = np.sqrt(v)
        self.centres = np.pad(centres, [(0, 0), (0, size + 2 - centres.shape[1])])
        self.cluster, self.xi = self.under(priors)
        self.v = v[self.cluster]
        # Two normal vectors in N dimensions; their parts beyond our coordinates form a triangle (Bartlett's).
        vectors = random.standard_normal((2, size + 2))
        vectors[0, -2:] = math.sqrt(random.chisquare(N - size)), 0
        vectors[1, -1] = math.sqrt(random.chisquare(N - size - 1))
        self.random_directions = np.linalg.qr(vectors.T)[0].T

    def under(self, priors: Floats) -> tuple[NDArray[np.intp], Floats]:
        """Return `cluster` and `xi` under other priors, which move as few examples to another cluster as they must."""
        cluster = np.searchsorted(np.cumsum(priors)[:-1], self.lots)
        return cluster, self.spreads[cluster, None] * self.noise + self.centres[cluster]

    def window_shares(self, w: Floats, delta: float) -> tuple[Floats, Floats, Floats]:
        """Return some values of N, and for each the shares of the examples that lie in two windows.

        The first is Kohonen's, and the second is |d_T − d_S| ≤ (δ/ξ²) min d, for the two nearest prototypes S and T.
        The prototypes `w` have the shape [prototype, size].
        """
        xi = self.xi[:, : self.size]
        nearest, second = np.sort(squared_distances(xi, w), axis=1).T[:2]
        dimensions = np.unique(np.geomspace(self.size + 1, 1e4, 18).round())
        random = np.random.default_rng([self.seed, 1])
        # All further coordinates add the same to every squared distance of an example.
        rest = self.v * random.chisquare(dimensions[:, None] - self.size, (len(dimensions), _COUNT))
        kohonen = (nearest + rest) / (second + rest) > (1 - KOHONEN_WINDOW) / (1 + KOHONEN_WINDOW)
        rescaled = second - nearest <= delta * (nearest + rest) / (np.sum(xi**2, axis=1) + rest)
        return dimensions, kohonen.mean(axis=1), rescaled.mean(axis=1)
