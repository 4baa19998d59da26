"""A sample of N-dimensional examples, in the few coordinates that matter."""

import numpy as np
from numpy.typing import NDArray

from lvqdash.kernels import Floats, Ints
from lvqdash.simulation.coordinates import group_sizes, least_total
from lvqdash.simulation.k_means import squared_distances

KOHONEN_WINDOW = 0.2
"""The width ω of Kohonen's window, which holds the examples with min(d_S/d_T, d_T/d_S) > (1 − ω)/(1 + ω)."""
FURTHER = 2
"""The number of further coordinates in each group of features, which hold the two random directions."""
_COUNT = 3000


class ExampleSample:
    """Examples in N dimensions, kept in `size` coordinates that hold the signal and the prototypes, and a few more.

    All other coordinates are plain noise, so what is drawn has exactly the distribution that N coordinates would give.

    Args:
        variances: The variances in each group of features, with the shape [cluster, group].
        shares: Each group's share of the features.
        centres: The clusters' centres, with the shape [cluster, dimension].
        groups: The group of each of the `size` coordinates. N must leave each group `FURTHER` more, which follow.

    Attributes:
        cluster: The index of each example's cluster under the `priors`.
        xi: The examples, with the shape [example, coordinate].
        spreads: The root of each cluster's mean variance.
        noise: Each example less its centre, in units of its cluster's spread.
        random_directions: Two orthonormal directions, drawn at random in N dimensions, with the shape [2, coordinate].
    """

    def __init__(
        self, variances: Floats, shares: Floats, centres: Floats, priors: Floats, groups: Ints, N: int, seed: int
    ) -> None:
        self.size, self.seed = len(groups), seed
        self._variances, self._shares, self._groups, self._kept = variances, shares, groups, np.bincount(groups)
        G, random = len(shares), np.random.default_rng(seed)
        self.lots = random.random(_COUNT)
        """Each example's lot, from 0 to 1, which decides its cluster under any priors."""
        self._normal = random.standard_normal((_COUNT, self.size + FURTHER * G))
        self._deviations = np.sqrt(variances[:, np.append(groups, np.tile(np.arange(G), FURTHER))])
        self.spreads = np.sqrt(variances @ shares)
        self.centres = np.pad(centres, [(0, 0), (0, self._normal.shape[1] - centres.shape[1])])
        self.cluster, self.xi = self.under(priors)
        self.noise = (self._deviations / self.spreads[:, None])[self.cluster] * self._normal
        # Two normal vectors in N dimensions; in each group, their parts beyond `size` form a triangle (Bartlett's).
        vectors, beyond = random.standard_normal((2, self._normal.shape[1])), group_sizes(shares, N) - self._kept
        vectors[0, self.size :] = np.append(np.sqrt(random.chisquare(beyond)), np.zeros(G))
        vectors[1, -G:] = np.sqrt(random.chisquare(beyond - 1))
        self.random_directions = np.linalg.qr(vectors.T)[0].T

    def under(self, priors: Floats) -> tuple[NDArray[np.intp], Floats]:
        """Return `cluster` and `xi` under other priors, which move as few examples to another cluster as they must."""
        cluster = np.searchsorted(np.cumsum(priors)[:-1], self.lots)
        return cluster, self._deviations[cluster] * self._normal + self.centres[cluster]

    def window_shares(self, w: Floats, relevances: Floats, delta: float) -> tuple[Floats, Floats, Floats]:
        """Return some values of N, and for each the shares of the examples that lie in two windows.

        The first is Kohonen's, and the second is |d_T − d_S| ≤ (δ/ξ²) min d, for the two nearest prototypes S and T.
        The prototypes `w` have the shape [prototype, size]. In all squares, each group counts by its relevance.
        """
        xi, weights = self.xi[:, : self.size], relevances[self._groups]
        nearest, second = np.sort(squared_distances(xi, w, weights), axis=1).T[:2]
        least = least_total(self._shares, self._kept + 1)
        dimensions = np.unique(np.geomspace(least, max(1e4, 100 * least), 18).round())
        beyond = np.array([group_sizes(self._shares, int(N)) for N in dimensions]) - self._kept
        random = np.random.default_rng([self.seed, 1])
        # All further coordinates add the same to every squared distance of an example.
        squares = random.chisquare(beyond[..., None], (*beyond.shape, _COUNT))
        rest = np.sum((relevances * self._variances)[self.cluster].T * squares, axis=1)
        kohonen = (nearest + rest) / (second + rest) > (1 - KOHONEN_WINDOW) / (1 + KOHONEN_WINDOW)
        rescaled = second - nearest <= delta * (nearest + rest) / (np.sum(weights * xi**2, axis=1) + rest)
        return dimensions, kohonen.mean(axis=1), rescaled.mean(axis=1)
