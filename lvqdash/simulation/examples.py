"""A sample of N-dimensional examples, in the few coordinates that matter."""

import math

import numpy as np
from numpy.typing import NDArray

from lvqdash.kernels import Floats

KOHONEN_WINDOW = 0.2
"""ω in min(d_S/d_T, d_T/d_S) > (1 − ω)/(1 + ω)."""
_COUNT = 3000


class ExampleSample:
    """In `size` coordinates that hold span(B) and the prototypes, and two more.

    All others are plain noise, so what is drawn has exactly the distribution that N coordinates would give.
    """

    def __init__(self, v: Floats, centres: Floats, priors: Floats, size: int, N: int, seed: int) -> None:
        self.size, self.seed, random = size, seed, np.random.default_rng(seed)
        self.lots, self.noise = random.random(_COUNT), random.standard_normal((_COUNT, size + 2))
        """An example's lot, from 0 to 1, decides its cluster under any priors."""
        self.spreads, self.centres = np.sqrt(v), np.pad(centres, [(0, 0), (0, size + 2 - centres.shape[1])])
        self.cluster, self.xi = self.under(priors)
        self.v = v[self.cluster]
        # Two normal vectors in N dimensions; their parts beyond our coordinates form a triangle (Bartlett's).
        vectors = random.standard_normal((2, size + 2))
        vectors[0, -2:] = math.sqrt(random.chisquare(N - size)), 0
        vectors[1, -1] = math.sqrt(random.chisquare(N - size - 1))
        self.random_directions = np.linalg.qr(vectors.T)[0].T

    def under(self, priors: Floats) -> tuple[NDArray[np.intp], Floats]:
        """The examples' clusters and their coordinates. Other priors move as few to another cluster as they must."""
        cluster = np.searchsorted(np.cumsum(priors)[:-1], self.lots)
        return cluster, self.spreads[cluster, None] * self.noise + self.centres[cluster]

    def window_shares(self, w: Floats, delta: float) -> tuple[Floats, Floats, Floats]:
        """Some N, and for each the shares inside Kohonen's window and inside |d_T − d_S| ≤ (δ/ξ²) min d."""
        xi, random = self.xi[:, : self.size], np.random.default_rng([self.seed, 1])
        nearest, second = np.sort(np.sum((xi[:, None] - w) ** 2, axis=2), axis=1).T[:2]
        dimensions = np.unique(np.geomspace(self.size + 1, 1e4, 18).round())
        rest = self.v * random.chisquare(dimensions[:, None] - self.size, (len(dimensions), _COUNT))
        kohonen = (nearest + rest) / (second + rest) > (1 - KOHONEN_WINDOW) / (1 + KOHONEN_WINDOW)
        rescaled = second - nearest <= delta * (nearest + rest) / (np.sum(xi**2, axis=1) + rest)
        return dimensions, kohonen.mean(axis=1), rescaled.mean(axis=1)
